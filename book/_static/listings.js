// R listings that can be edited and run. Nothing is fetched until Run is pressed.
// tools/site/r_in_page.py marks them, and listings.R runs them under webR.
"use strict";
(() => {
  if (location.protocol === "file:") return; // a browser starts webR only over HTTP
  const { src, dataset } = document.currentScript;
  const site = new URL("..", src);
  const webr = new URL(`${dataset.webr}/`, site).href;
  const LONGEST = 20000; // characters of output
  const LETTER = 7.5; // pixels, in the output's type

  async function start(session) {
    const fetched = async (address, method) => {
      const response = await fetch(address, { method });
      if (!response.ok) throw new Error(`${address} is missing`);
      return response;
    };
    const [{ WebR, ChannelType }, source] = await Promise.all([
      import(`${webr}webr.js`),
      fetched(new URL("listings.R", src), "GET").then((response) => response.text()),
      fetched(`${webr}R.wasm`, "HEAD"), // webR would wait for ever
    ]);
    if (session !== current) return;
    // This channel needs no special headers from the server, but cannot interrupt R.
    const channelType = ChannelType.PostMessage;
    const r = (session.r = new WebR({ baseUrl: webr, repoUrl: webr, channelType, interactive: false }));
    await r.init();
    // A data file is fetched when R first reads it.
    const folder = "/home/web_user/data";
    await r.FS.mkdir(folder);
    const links = JSON.parse(dataset.files).map((name) =>
      [folder, name, new URL(`book/data/${encodeURIComponent(name)}`, site).href, true, false]);
    const link = `${JSON.stringify(links)}.forEach((file) => Module.FS.createLazyFile(...file))`;
    await r.evalRVoid("webr::eval_js(link)", { env: { link } });
    session.runner = await r.evalR(source);
  }

  // One R serves the page, a listing at a time. To stop it is to throw it away.
  let current = null;
  function session() {
    if (!current) {
      const made = (current = {});
      made.ended = new Promise((_, reject) => (made.end = (reason) => {
        made.r?.close();
        if (current === made) current = null;
        reject(reason);
      }));
      made.queue = start(made).catch(() =>
        made.end(new Error("R could not be loaded. Check the connection, and press Run again.")));
    }
    return current;
  }

  async function evaluate({ r, runner }, values, width) {
    const columns = Math.floor((width - 20) / LETTER);
    const shelter = await new r.Shelter();
    const capture = async (call) => {
      const { result, output, images } = await shelter.captureR(call, {
        env: { runner, ...values },
        captureConditions: false,
        captureGraphics: { width, height: Math.max(300, Math.round(0.6 * width)), bg: "white" },
      });
      return { value: (await result.toArray())[0], output, images };
    };
    try {
      const before = await capture("runner$prepare(code, above)");
      if (before.value) return await capture(`options(width = ${columns}); runner$run(code, measure)`);
      const cause = { type: "stderr", data: "This needs a listing above, which failed:" };
      const output = [cause, ...before.output.filter(({ type }) => type === "stderr")];
      return { value: "error", output, images: [] };
    } finally {
      await shelter.purge();
    }
  }

  function shown({ output, images }) {
    const lines = [];
    let room = LONGEST;
    for (const { type, data } of output) {
      // An error is still shown after a flood of output.
      if (room > 0 || (type === "stderr" && data === output.at(-1).data && room > -LONGEST)) {
        lines.push(element("span", { className: type }, `${data.slice(0, LONGEST)}\n`));
        room -= data.length + 1;
      }
    }
    if (room <= 0) lines.push("[The rest of the output is left out.]");
    const plots = images.slice(-12).map((image) => {
      const { width, height } = image;
      const canvas = element("canvas", { width, height, role: "img", ariaLabel: "The plot that this code drew" });
      canvas.getContext("2d").drawImage(image, 0, 0);
      return canvas;
    });
    return [...(lines.length ? [element("pre", { tabIndex: 0 }, ...lines)] : []), ...plots];
  }

  const earlier = []; // the listings that later ones may build on
  function enliven(listing, number) {
    const original = listing.querySelector("pre").textContent.trimEnd();
    const above = [...earlier];
    const starter = listing.matches(".r-starter");
    const form = starter ? listing.closest("section").querySelector(".tag_exercise form") : null;
    const key = form && JSON.parse(form.dataset.key);
    const page = location.pathname.split("/").pop().replace(/\.html$/, "");
    const name = key ? `answer:${key.id}:code` : `code:${page}:${original}`;

    const box = element("textarea", { id: `r-code-${number}`, rows: 1, spellcheck: false, autocapitalize: "off", autocomplete: "off" });
    box.setAttribute("autocorrect", "off");
    const sizer = element("div", { className: "r-box" }, box);
    const [run, stop, reset] = ["Run", "Stop", "Reset"].map((text) =>
      element("button", { type: "button", className: text.toLowerCase() }, text));
    const status = element("span", { role: "status" });
    const progress = element("progress", { hidden: true, ariaLabel: "R is at work" });
    const output = element("div", { className: "r-output", ariaLive: "polite" });
    const label = starter ? "R code: your answer is the last value" : "R code, which you can change";
    listing.nextElementSibling.remove(); // the note on how to run it elsewhere
    listing.replaceChildren(
      element("label", { htmlFor: box.id }, label),
      sizer,
      element("div", { className: "r-controls" }, run, stop, reset, progress, status),
      output,
    );
    listing.classList.add("live", "mathjax_ignore");

    function edited() {
      sizer.dataset.text = box.value;
      reset.hidden = box.value === original && !output.hasChildNodes();
    }
    function busy(now) {
      if (!now && document.activeElement === stop) run.focus();
      run.ariaDisabled = listing.ariaBusy = now;
      stop.hidden = progress.hidden = !now;
    }

    async function go() {
      if (run.ariaDisabled === "true") return;
      const running = session();
      const values = {
        code: box.value,
        // An exercise's key is for the listings as the book gives them.
        above: ["", ...above.map((each) => (listing.matches(".r-run") ? each.box.value : each.original))],
        measure: key?.inR ?? "",
      };
      busy(true);
      output.replaceChildren();
      status.textContent = running.runner ? "Running…" : "Loading R: about 14 MB, the first time…";
      const work = running.queue.then(() => {
        if (running !== current) return running.ended;
        status.textContent = "Running…";
        return evaluate(running, values, Math.max(340, listing.clientWidth));
      });
      running.queue = work.catch(() => {});
      try {
        const result = await Promise.race([running.ended, work]);
        output.replaceChildren(...shown(result));
        status.textContent = output.hasChildNodes() || form ? "" : "Done, with nothing to print.";
        form?.dispatchEvent(new CustomEvent("computed", { detail: result.value }));
      } catch (error) {
        running.end(error); // R may be in any state
        status.textContent = error.message;
      }
      busy(false);
      edited();
    }

    box.value = memory.get(name) ?? original;
    box.addEventListener("input", () => {
      memory.set(name, box.value);
      edited();
    });
    box.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) go();
    });
    run.addEventListener("click", go);
    stop.addEventListener("click", () => current?.end(new Error("Stopped.")));
    reset.addEventListener("click", () => {
      box.value = original;
      memory.remove(name);
      output.replaceChildren();
      status.textContent = "";
      run.focus();
      edited();
    });
    busy(false);
    edited();
    if (listing.matches(".r-run")) earlier.push({ box, original });
  }
  all(".r-listing").forEach(enliven);
})();
