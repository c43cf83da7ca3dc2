// Predictions and exercises, whose forms tools/site/questions.py writes, and their map.
"use strict";

function show(form, typed, verdict) {
  for (const option of form.querySelectorAll(".option")) {
    option.setAttribute("aria-pressed", option.value === typed);
  }
  form.querySelectorAll("input").forEach((input) => (input.value = typed));
  form.dataset.right = verdict.right;
  form.querySelector(".verdict").textContent = verdict.message;
}

// Call `answer` with the option that is pressed, or with what is typed.
function listen(form, answer) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const input = form.querySelector("input");
    if (input && !input.value.trim()) input.focus();
    else answer(input ? input.value : event.submitter.value);
  });
}

function exercise(form, key) {
  function answer(typed) {
    const verdict = judge(key, typed);
    show(form, typed, verdict);
    // Once it is solved, another answer only shows its hint.
    if (verdict.right || (verdict.right === false && memory.get(`right:${key.id}`) !== "true")) {
      memory.set(`answer:${key.id}`, typed);
      memory.set(`right:${key.id}`, verdict.right);
    }
  }
  listen(form, answer);

  // The value of the R code above, as listings.R gives it.
  form.addEventListener("computed", ({ detail }) => {
    const unjudged = {
      error: "Your code stopped with an error, so there is no answer to judge.",
      unanswered: "Not answered yet. Replace the NA, and run it again.",
      other: `Not understood. ${key.inR ? "End with the function itself, and have it return numbers." : key.form}`,
    }[detail];
    if (unjudged) show(form, "", { right: null, message: unjudged });
    else if (key.inR && judge(key, detail).right === null) show(form, "", judge.notYet(key.hint));
    else answer(detail);
  });
  const earlier = memory.get(`answer:${key.id}`);
  if (earlier) answer(earlier);
}

function prediction(form, key, outcome) {
  const name = `answer:${key.id}`;
  const truth = Array.isArray(key.right)
    ? (key.within[0] > 1e-9 * Math.abs(key.right[0]) ? "about " : "") +
      key.right[0].toLocaleString("en", { maximumSignificantDigits: 6 }).replace("-", "−")
    : `(${key.right})`;

  function answer(typed) {
    if (form.matches(".settled")) return; // a guess cannot be rewritten
    const verdict = judge(key, typed);
    if (verdict.right === null) return show(form, typed, verdict);
    // A guess of 11 for a share of 0.11 is a good guess.
    const right = verdict.right || (key.inPercent === false && judge(key, `${typed}%`).right === true);
    const message = `${right ? "✓ Yes" : "Not this time"}: it is ${truth}.`;
    show(form, typed, { right, message });
    form.querySelector(`.option[value="${key.right}"]`)?.classList.add("truth");
    form.classList.add("settled");
    form.querySelectorAll("button").forEach((button) => (button.ariaDisabled = true));
    form.querySelectorAll("input").forEach((input) => (input.readOnly = true));
    memory.set(name, typed);
    uncover(outcome);
  }

  listen(form, answer);
  form.querySelector(".skip").addEventListener("click", () => {
    memory.set(name, "");
    uncover(outcome);
    outcome.tabIndex = -1;
    outcome.focus({ preventScroll: true });
  });
  const earlier = memory.get(name);
  if (earlier) answer(earlier);
  else if (earlier === "") uncover(outcome);
}

function forgetButton(words, question, forget) {
  return element("button", { className: "forget", onclick: () => confirm(question) && forget() }, words);
}

const questions = all("form.question").map((form) => {
  const key = JSON.parse(form.dataset.key);
  const box = form.closest(".predict");
  memory.migrate(key);
  if (box) prediction(form, key, box.nextElementSibling);
  else exercise(form, key);
  return key.id;
});
if (questions.length) {
  const question = "Forget your answers and predictions in this chapter?";
  article.append(forgetButton("Start over: forget my answers in this chapter", question, () => {
    questions.flatMap((id) => [`answer:${id}`, `answer:${id}:code`, `right:${id}`]).forEach(memory.remove);
    history.scrollRestoration = "manual";
    location.replace(location.href.split(/[?#]/)[0]); // a link would open its section
  }));
}

// On the welcome page's map: a dot for each exercise, filled once it is solved.
function drawMap() {
  for (const place of all(".done")) {
    const exercises = JSON.parse(place.dataset.exercises);
    exercises.forEach(memory.migrate);
    const solved = exercises.map(({ id }) => memory.get(`right:${id}`) === "true");
    const title = `${solved.filter(Boolean).length} of ${solved.length} exercises solved`;
    Object.assign(place, { title, role: "img", ariaLabel: title });
    place.replaceChildren(...solved.map((is) => element("i", { className: is ? "solved" : "" })));
  }
}
all(".done").at(-1)?.closest("section").append(
  forgetButton("Forget my answers", "Forget all your answers and predictions in this book?", () => {
    ["answer", "right"].forEach(memory.forget);
    drawMap();
  }),
);
addEventListener("pageshow", drawMap); // also on coming back to the page
addEventListener("storage", drawMap);
drawMap();
