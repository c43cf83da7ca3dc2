// What every page does: its folds, its header, and fitting itself to the screen.
"use strict";
const article = document.querySelector("article");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const typeset = new Promise((parsed) => addEventListener("DOMContentLoaded", parsed))
  .then(() => window.MathJax?.startup?.promise);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Folds

// Open whatever hides an element.
function uncover(part) {
  for (let box = part; box; box = box.parentElement) {
    if (box.matches("details") && !part.closest("summary")) box.open = true;
    if (box.matches(".outcome[hidden]")) {
      box.hidden = false;
      box.dispatchEvent(new Event("revealed"));
    }
  }
}

const codeFolds = all("details.code");
if (codeFolds.length) {
  const title = "Show the Python code on every page";
  const button = element("button", { className: "btn code-switch", role: "switch", title }, "Code");
  const set = (open) => {
    button.ariaChecked = open;
    codeFolds.forEach((fold) => (fold.open = open));
  };
  button.addEventListener("click", () => {
    // Keep the reader's place, though much may open or close above it.
    const place = all("section > :is(p, h1, h2, h3)", article)
      .find((block) => block.getBoundingClientRect().bottom > 60);
    const top = place?.getBoundingClientRect().top;
    set(button.ariaChecked !== "true");
    memory.set("code", button.ariaChecked);
    if (place) scrollBy({ top: place.getBoundingClientRect().top - top, behavior: "instant" });
  });
  document.querySelector(".article-header-buttons").prepend(button);
  set(memory.get("code") === "true");
}

// A result is held back only from someone who reads down to it.
for (const outcome of all(".outcome")) {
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

// Paper is white.
addEventListener("beforeprint", () => {
  const { dataset } = document.documentElement;
  if (dataset.theme !== "dark") return;
  dataset.theme = "light";
  addEventListener("afterprint", () => (dataset.theme = "dark"), { once: true });
});

// The header, and links

// On a phone the theme shows each sidebar in a dialog, and leaves it open.
for (const drawer of all("dialog[id$=sidebar-modal]")) {
  drawer.addEventListener("click", ({ target }) => target.closest("a[href]") && drawer.close());
}

// From the disk, a browser would show the notebook's file and not save it.
const notebookSource = document.getElementById("notebook-source");
for (const link of notebookSource ? all("a[href*='_sources/']") : []) {
  link.download = decodeURIComponent(link.pathname.split("/").pop());
  link.removeAttribute("target");
  if (location.protocol === "file:") {
    const notebook = new Blob([JSON.parse(notebookSource.textContent)], { type: "application/x-ipynb+json" });
    link.href = URL.createObjectURL(notebook);
  }
}

// Only the browser knows the address of this copy of the site, and so of its R package.
if (location.protocol.startsWith("http")) {
  const { origin, pathname } = new URL(`${document.documentElement.dataset.content_root}r`, location);
  for (const text of all(".r-install pre span")) {
    text.textContent = text.textContent.replace(/^".*\/r"$/, `"${origin}${pathname}"`);
  }
}

// Mark what was searched for: whole words, without changing the page, so that nothing opens.
typeset.then(() => {
  const words = new URLSearchParams(location.search).get("mark")?.match(/[\p{L}\d_-]{3,}/gu);
  if (!words || !article || !CSS.highlights) return;
  const pattern = new RegExp(`(?<!\\p{L})(${words.join("|")})(e?s)?(?!\\p{L})`, "giu");
  const texts = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  const marks = CSS.highlights.set("searched", new Highlight()).get("searched");
  for (let text; (text = texts.nextNode()); ) {
    for (const { index, 0: word } of text.data.matchAll(pattern)) {
      const ends = { startOffset: index, endOffset: index + word.length };
      marks.add(new StaticRange({ startContainer: text, endContainer: text, ...ends }));
    }
  }
});

// Fit to the column what CSS cannot: a table too wide to wrap, and a long formula

const SMALLEST = 0.7; // a formula that needs more than this scrolls

function room(part) {
  let box = part.parentElement;
  while (!box.matches("p, li, div, dd, figure, section, article, button")) box = box.parentElement;
  const style = getComputedStyle(box);
  return box.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
}

// First with smaller type. If that fails, each row becomes a list under its first cell.
function fitTable(table) {
  table.classList.remove("tight", "stacked");
  const tooWide = () => Math.max(table.offsetWidth, table.scrollWidth) > room(table) + 1;
  if (tooWide()) table.classList.add("tight");
  if (!tooWide()) return;
  table.classList.add("stacked");
  if (table.querySelector(".heading") || !table.tHead) return;
  const headings = table.tHead.rows[0].cells;
  for (const cell of table.querySelectorAll("tbody :is(td, th)")) {
    const heading = headings[cell.cellIndex]?.cloneNode(true).childNodes ?? [];
    cell.append(element("span", { className: "heading" }, ...heading), element("div", {}, ...cell.childNodes));
  }
}

function fit() {
  all("article table").forEach(fitTable);
  const formulas = all("article mjx-container > mjx-math");
  formulas.forEach((formula) => (formula.style.fontSize = ""));
  const scales = formulas.map((formula) => room(formula) / (formula.offsetWidth + 2));
  formulas.forEach((formula, i) => {
    if (scales[i] < 1 && !formula.closest("table")) {
      formula.style.fontSize = `${Math.max(scales[i], SMALLEST)}em`;
    }
  });
}

// The switch opens many folds at once, and one fitting serves them all.
let fitting;
function fitSoon() {
  cancelAnimationFrame(fitting);
  fitting = requestAnimationFrame(fit);
}

let fittedTo = innerWidth;
addEventListener("resize", () => fittedTo !== (fittedTo = innerWidth) && fitSoon());
for (const opened of ["toggle", "revealed"]) {
  addEventListener(opened, ({ target }) => target.matches(".code") || fitSoon(), true);
}
typeset.then(() => document.fonts.ready).then(fit);
