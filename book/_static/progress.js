// On the welcome page's map: a dot for each exercise, filled once it is solved.
"use strict";
(() => {
  const places = [...document.querySelectorAll(".done[data-exercises]")];
  const forget = Object.assign(document.createElement("button"), {
    className: "forget",
    textContent: "Forget my answers",
  });

  function draw() {
    for (const place of places) {
      const exercises = JSON.parse(place.dataset.exercises);
      exercises.forEach(memory.migrate);
      const marks = exercises.map(({ id }) => memory.get(`right:${id}`));
      const solved = marks.filter((mark) => mark === "true").length;
      place.title = `${solved} of ${marks.length} exercises solved`;
      place.setAttribute("role", "img");
      place.setAttribute("aria-label", place.title);
      place.replaceChildren(...marks.map((mark) =>
        Object.assign(document.createElement("i"), { className: mark === "true" ? "solved" : "" })));
    }
  }

  forget.addEventListener("click", () => {
    if (!confirm("Forget all your answers and predictions in this book?")) return;
    memory.forget("answer");
    memory.forget("right");
    draw();
  });
  places.at(-1)?.closest("section").append(forget);
  addEventListener("pageshow", draw); // also on coming back to the page
  addEventListener("storage", draw);
  draw();
})();
