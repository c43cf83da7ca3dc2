// The audit page's controls. Every word and number of a report comes from Python.
"use strict";

const settings = document.body.dataset;
const [input, report, overview, statusLine, progress, cancel, download, words, dropped] = [
  "#files", "#report", "#overview", "#status", "progress", "#cancel", "#download", "#words", "#dropped",
].map((selector) => document.querySelector(selector));

// Each file that was given, as { name, data, example }, by its name. A section of the report
// has those that it was made from in `files`, and Python's answer in `fit`.
const files = new Map();
const sections = () => [...report.querySelectorAll("section.fit")];
const isCurrent = (file) => files.get(file.name) === file;
const byNumber = new Intl.Collator("en", { numeric: true }).compare; // chain 2 comes before chain 10
const isShown = (file) => sections().some((section) => section.files.includes(file));

// Python

let python = null; // { worker, ready, loaded, reject }
const jobs = new Map(); // what waits its turn; a control's newest job replaces its older one
let working = false;

class Cancelled extends Error {}

function startPython() {
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  const setup = {
    page: location.href,
    version: settings.version,
    runtime: settings.runtime,
    title: settings.title,
    chapters: settings.chapters.split(" "),
    book: local ? "" : new URL("..", location.href).href,
  };
  // Only a worker made from a blob inherits this page's content security policy.
  const script = new URL(`worker.js?v=${settings.version}`, location.href);
  const source = `import(${JSON.stringify(script)})
    .then((worker) => worker.start(${JSON.stringify(setup)}))
    .catch((error) => postMessage({ failure: String(error) }))`;
  const blob = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const started = { worker: new Worker(blob, { type: "module" }), loaded: false };
  started.ready = reply(started).then(() => (started.loaded = true));
  python = started;
}

function reply(from) {
  return new Promise((resolve, reject) => {
    from.reject = reject;
    from.worker.onmessage = ({ data }) => ("failure" in data ? reject(new Error(data.failure)) : resolve(data.answer));
    from.worker.onerror = (event) => reject(new Error(event.message ?? "no worker"));
  });
}

function stopPython() {
  python?.worker.terminate();
  python?.reject(new Cancelled());
  python = null;
}

async function ask(doing, request, given = []) {
  if (!python) startPython();
  if (!python.loaded) say("Loading Python, which is slow only the first time…", true);
  await python.ready;
  say(doing, true);
  python.worker.postMessage({ request, blobs: given.map(({ name, data }) => ({ name, data })) });
  return reply(python);
}

// Do one job at a time. Each may return what the status line should say at the end.
async function enqueue(key, job) {
  jobs.set(key, job);
  if (working) return;
  working = true;
  say("Working…", true);
  let said;
  for (const [key, job] of jobs) {
    jobs.delete(key);
    try {
      said = (await job()) ?? said;
    } catch (error) {
      const what = python?.loaded ? "The audit stopped, perhaps for lack of memory" : "Python could not be loaded";
      said = error instanceof Cancelled ? "Cancelled." : `${what} (${error.message}). Try again, or audit it in R.`;
      stopPython();
      jobs.clear();
      // What is finished stays. The rest would only start again with the next drop.
      forget((file) => !isShown(file));
    }
  }
  working = false;
  say(said ?? "Done.");
}

// The page

function say(text, busy = false) {
  statusLine.textContent = text;
  progress.hidden = !busy;
  cancel.hidden = !(busy && working);
  report.ariaBusy = String(!cancel.hidden);
  download.hidden = !cancel.hidden || !sections().some(({ fit }) => fit.picker);
}

function button(text, onclick, more = {}) {
  return Object.assign(document.createElement("button"), { type: "button", textContent: text, onclick }, more);
}

function addCopyButtons(parent) {
  for (const text of parent.querySelectorAll("pre, .methods")) {
    const label = text.matches("pre") ? "Copy the code" : "Copy the paragraph";
    const copy = async ({ target }) => {
      try {
        await navigator.clipboard.writeText(text.textContent);
        target.textContent = "Copied";
      } catch {
        getSelection().selectAllChildren(text); // a site without HTTPS has no clipboard
        target.textContent = "Selected: now copy it";
      }
    };
    text.after(button(label, copy, { className: "copy" }));
  }
}

// A chapter opens in a new tab, as leaving this one would lose the report.
function fill(parent, html) {
  parent.innerHTML = html;
  parent.querySelectorAll("a").forEach((link) => (link.target = "_blank"));
  addCopyButtons(parent);
}

// Let go of the chosen files, and of every report that rests on a file no longer here.
function forget(chosen) {
  for (const file of files.values()) if (chosen(file)) files.delete(file.name);
  removeSections((section) => !section.files.every(isCurrent));
  dropped.hidden = !files.size;
  words.hidden = true;
  dropped.querySelector("ul").replaceChildren(
    ...[...files.values()].map((file) => {
      const item = Object.assign(document.createElement("li"), { textContent: file.name });
      item.append(button("×", () => remove((each) => each === file), { ariaLabel: `Remove ${file.name}` }));
      return item;
    }),
  );
}

function removeSections(chosen) {
  for (const section of sections().filter(chosen)) {
    section.remove();
    overview.replaceChildren();
  }
}

function remove(chosen) {
  forget(chosen);
  (dropped.querySelector("li button") ?? input).focus({ preventScroll: files.size > 0 });
  enqueue("files", auditFiles);
}

function addSection(template, given, fit) {
  const section = document.getElementById(template).content.firstElementChild.cloneNode(true);
  report.append(Object.assign(section, { files: given, fit, burnIn: null }));
  overview.replaceChildren();
  return section;
}

function add(chosen, example = false) {
  const given = new Map();
  for (const data of chosen) {
    // Files of one name that come together are from different folders, and must stay apart.
    const twins = [...given.values()].filter((file) => file.data.name === data.name).length;
    const name = (twins ? `${twins + 1}/` : "") + data.name;
    given.set(name, { name, data, example });
  }
  given.forEach((file, name) => files.set(name, file));
  forget((file) => file.example && given.get(file.name) !== file);
  enqueue("files", auditFiles);
  statusLine.closest("#results").scrollIntoView();
}

async function refusal({ data }) {
  const opens = await data.slice(0, 1).arrayBuffer().then(() => true, () => false);
  return !opens ? "no-file" : data.size > settings.limit * 1e6 ? "too-large" : null;
}

// Bring the reports into line with the files: audit each run that has none yet.
async function auditFiles() {
  for (const file of [...files.values()].filter((file) => !isShown(file))) {
    file.refusal = await refusal(file);
    if (!file.refusal || !isCurrent(file)) continue;
    const section = addSection(file.refusal, [file], { row: [file.name], section: file.name });
    section.querySelectorAll(".file").forEach((place) => (place.textContent = file.name));
  }
  const readable = new Map([...files].filter(([, file]) => !file.refusal));
  if (!readable.size) return files.size ? "Nothing was audited." : "Ready.";

  const groups = await ask("Reading…", { task: "group", files: [...readable.keys()] }, [...readable.values()]);
  const runs = groups
    .map((names) => names.sort(byNumber).map((name) => readable.get(name)))
    .filter((run) => !sections().some(({ files }) => files.length === run.length && run.every((x) => files.includes(x))));
  for (const [done, run] of runs.entries()) {
    if (jobs.has("files")) return; // they have changed again
    const doing = `Auditing ${run[0].name}${runs.length > 1 ? ` (${done + 1} of ${runs.length})` : ""}…`;
    const fits = await ask(doing, { task: "audit", files: run.map(({ name }) => name) }, run);
    if (!run.every(isCurrent)) continue;
    removeSections((section) => section.files.some((file) => run.includes(file)));
    for (const fit of fits) {
      const section = addSection("fit", run, fit);
      section.querySelector("h2").textContent = fit.title;
      fill(section.querySelector(".slider"), fit.slider);
      fill(section.querySelector(".shown"), fit.report);
      fill(section.querySelector(".picker"), fit.picker);
    }
  }
  await showOverview();
}

async function showOverview() {
  const shown = sections();
  if (shown.length < 2) return;
  const html = await ask("Comparing…", { task: "overview", rows: shown.map(({ fit }) => fit.row) });
  if (!shown.every((section) => section.isConnected)) return;
  fill(overview, html);
  overview.querySelectorAll("tbody th").forEach((name, place) => {
    const heading = Object.assign(shown[place].querySelector("h2"), { tabIndex: -1 });
    const goTo = () => {
      heading.focus({ preventScroll: true });
      heading.scrollIntoView();
    };
    name.replaceChildren(button(name.textContent, goTo));
  });
}

const source = (section) => ({
  files: section.files.map(({ name }) => name),
  burn_in: section.burnIn,
  name: section.fit.name,
});

async function changeBurnIn(section, burnIn) {
  const [fit] = await ask("Auditing again…", { task: "audit", ...source(section), burn_in: burnIn }, section.files);
  Object.assign(section, { fit, burnIn });
  fill(section.querySelector(".shown"), fit.report);
  await plot(section);
  await showOverview();
  return section.querySelector(".passed, .failed").textContent;
}

async function plot(section) {
  const row = section.querySelector("select").value;
  const request = { task: "plot", ...source(section), row: Number(row) };
  fill(section.querySelector(".quantity"), row && (await ask("Drawing…", request, section.files)));
}

async function saveSupplement() {
  const request = { task: "supplement", sections: sections().map(({ fit }) => fit.section) };
  const answer = await ask("Writing the supplement…", request);
  const href = URL.createObjectURL(new Blob([answer.html], { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download: "mcmc-audit.html" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  Object.assign(words, { hidden: false, textContent: answer.words });
  words.scrollIntoView({ block: "center" });
}

async function tryExample(names) {
  say("Fetching the example…", true);
  statusLine.closest("#results").scrollIntoView();
  if (!python) startPython();
  const asked = python;
  const fetched = async (name) => {
    const response = await fetch(`examples/${name}`);
    if (!response.ok) throw new Error(response.status);
    return new File([await response.blob()], name);
  };
  const chosen = await Promise.all(names.map(fetched)).catch((error) => error);
  if (python !== asked) throw new Cancelled();
  if (chosen instanceof Error) return `The example could not be fetched (${chosen.message}).`;
  add(chosen, true);
}

function listen() {
  input.onchange = () => {
    if (input.files.length) add([...input.files]);
    input.value = ""; // so that a refit saved under the same name can be chosen again
  };
  // The whole page takes a drop, or a near miss would make the browser leave it.
  document.ondragover = (event) => {
    event.preventDefault();
    document.body.classList.add("dragging");
  };
  document.ondragleave = () => document.body.classList.remove("dragging");
  document.ondrop = (event) => {
    event.preventDefault();
    document.ondragleave();
    if (event.dataTransfer.files.length) add([...event.dataTransfer.files]);
  };
  for (const example of document.querySelectorAll("#examples button")) {
    example.onclick = () => enqueue("example", () => tryExample(example.dataset.files.split(" ")));
  }
  report.oninput = ({ target }) => {
    const section = target.closest("section");
    if (target.matches("select")) return enqueue(target, () => plot(section));
    section.querySelector("output").value = `${target.value}%`;
    enqueue(target, () => changeBurnIn(section, target.value / 100));
  };
  download.onclick = () => enqueue("download", saveSupplement);
  dropped.querySelector("#remove-all").onclick = () => remove(() => true);
  cancel.onclick = () => {
    stopPython();
    statusLine.focus({ preventScroll: true });
  };
}

try {
  document.documentElement.dataset.theme = localStorage.getItem("mode") ?? "auto"; // the book's
} catch {
  // Storage is switched off, so the system's theme holds.
}
const install = document.querySelector("#install");
install.textContent = install.textContent.replace("ADDRESS/", new URL("..", location.href).href);
addCopyButtons(document.querySelector(".before"));
if (location.protocol === "file:") {
  document.querySelector("#from-disk").hidden = false;
  document.querySelector("#controls").hidden = true;
} else {
  listen();
  startPython();
  say("Loading Python while you read…", true);
  python.ready.then(
    () => working || files.size || say("Ready."),
    (error) => {
      if (working || error instanceof Cancelled) return;
      stopPython();
      say(`Python could not be loaded (${error.message}). Drop a file to try again.`);
    },
  );
}
