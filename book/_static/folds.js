// All that hides and shows: folds, the results of predictions, and the switch for code.
"use strict";

// Open whatever hides an element.
function uncover(element) {
  for (let box = element; box; box = box.parentElement) {
    if (box.matches("details") && !element.closest("summary")) box.open = true;
    if (box.matches(".outcome[hidden]")) {
      box.hidden = false;
      box.dispatchEvent(new Event("revealed"));
    }
  }
}

(() => {
  const code = document.querySelectorAll("details.code");
  if (code.length) {
    const button = Object.assign(document.createElement("button"), {
      className: "btn code-switch",
      textContent: "Code",
      title: "Show the Python code on every page",
    });
    const set = (open) => {
      button.setAttribute("aria-checked", open);
      code.forEach((fold) => (fold.open = open));
    };
    button.setAttribute("role", "switch");
    button.addEventListener("click", () => {
      // Keep the reader's place, though much may open or close above it.
      const place = [...document.querySelectorAll("article section > :is(p, h1, h2, h3)")]
        .find((block) => block.getBoundingClientRect().bottom > 60);
      const top = place?.getBoundingClientRect().top;
      const open = button.getAttribute("aria-checked") !== "true";
      set(open);
      memory.set("code", open);
      if (place) scrollBy({ top: place.getBoundingClientRect().top - top, behavior: "instant" });
    });
    document.querySelector(".article-header-buttons").prepend(button);
    set(memory.get("code") === "true");
  }

  // A result is held back only from someone who reads down to it.
  for (const outcome of document.querySelectorAll(".outcome")) {
    outcome.setAttribute("hidden", "until-found"); // the browser's own Find opens it
    outcome.addEventListener("beforematch", () => uncover(outcome));
  }

  // So a link to a section, or to anything in it, opens that section and no other.
  function arrive() {
    const target = document.querySelector(":target") ?? document.getElementById(location.hash.slice(1));
    const section = target?.closest("article section");
    if (!section) return;
    section.querySelectorAll(":scope > .outcome").forEach(uncover);
    uncover(target);
    target.scrollIntoView();
  }
  addEventListener("hashchange", arrive);
  addEventListener("DOMContentLoaded", arrive);

  // Paper is white, and nothing on it can be opened.
  let restore = null;
  function prepare(printing) {
    const { dataset } = document.documentElement;
    if (printing && !restore) {
      const { theme } = dataset;
      const shut = document.querySelectorAll("article details:not(.code, [open])");
      shut.forEach((fold) => (fold.open = true));
      dataset.theme = "light";
      restore = () => {
        shut.forEach((fold) => (fold.open = false));
        dataset.theme = theme;
      };
    } else if (!printing) {
      restore?.();
      restore = null;
    }
  }
  addEventListener("beforeprint", () => prepare(true));
  addEventListener("afterprint", () => prepare(false));
})();
