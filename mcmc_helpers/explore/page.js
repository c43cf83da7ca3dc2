// Connects each control's sliders and buttons to its chart. Python has computed every
// frame, number and sentence already, so this only chooses which to show.
function start(root) {
  const data = JSON.parse(root.querySelector("script").textContent);
  const playable = data.story.length > 0;
  const sliders = data.sliders.map(([name, texts], s) => `<label><span>${name}:
    <b aria-hidden="true"></b></span><input type="range" max="${texts.length - 1}"
    value="${playable ? 0 : data.still[s + 1]}" autocomplete="off"></label>`);
  const buttons = (playable ? ["Play", "Step", "Fast"] : ["Run"]).map(
    (name) => `<button type="button" data-do="${name.toLowerCase()}">${name}</button>`,
  );
  const numbers = data.numbers.map(([name]) => `<span>${name}: <b></b></span>`);
  root.innerHTML = `<div class="explore-sliders">${sliders.join("")}
    <div class="explore-buttons">${buttons.join("")}</div></div>
    <div role="status"><div class="explore-story"></div>
    <div class="explore-numbers">${numbers.join("")}</div></div>
    <div class="explore-chart" role="img"><div aria-hidden="true"></div></div>`;
  const inputs = [...root.querySelectorAll("input")];
  const chart = root.querySelector(".explore-chart");
  const button = (name) => root.querySelector(`[data-do=${name}]`);
  chart.ariaLabel = root.parentNode.querySelector("img").alt;
  if (playable) button("fast").ariaPressed = false;
  let view, width, timer;
  let run = 0;
  let queue = Promise.resolve(); // so that one drawing ends before the next begins
  const then = (job) => (queue = queue.then(job));

  async function update() {
    const at = [run, ...inputs.map((input) => input.valueAsNumber)];
    root.querySelectorAll("label b").forEach((text, s) => {
      text.textContent = inputs[s].ariaValueText = data.sliders[s][1][at[s + 1]];
    });
    root.querySelectorAll(".explore-numbers b").forEach((text, n) => {
      text.textContent = at.reduce((table, i) => table[i], data.numbers[n][1]);
    });
    root.querySelector(".explore-story").textContent = data.story[at[1]] ?? "";
    if (data.runs > 1) {
      button("run").textContent = `Another run (${run + 1} of ${data.runs})`;
    }
    if (!view) return;
    at.forEach((position, axis) => view.signal(`axis${axis}`, position));
    await view.runAsync();
    root.dataset.frame = at;
  }

  // Panels stand side by side where there is room, then in pairs, then in a column.
  async function draw() {
    if (!root.clientWidth || root.clientWidth === width) return;
    width = root.clientWidth;
    const { spec, axisRoom } = data;
    const panels = spec.concat.length;
    spec.columns = [panels, panels / 2, 1].find(
      (n) => n === 1 || (Number.isInteger(n) && width >= 210 * n),
    );
    spec.config.view.continuousWidth = (width - 16) / spec.columns - axisRoom;
    spec.config.view.continuousHeight = spec.columns > 1 ? 190 : 125;
    view?.finalize();
    const options = { actions: false, renderer: "svg" };
    ({ view } = await vegaEmbed(chart.firstChild, spec, options));
    await update();
  }

  const atEnd = () => inputs[0].value === inputs[0].max;
  function step() {
    inputs[0].value = atEnd() ? 0 : inputs[0].valueAsNumber + 1;
    return then(update);
  }
  function play(on) {
    clearTimeout(timer);
    timer = undefined;
    button("play").textContent = on ? "Pause" : "Play";
    // A screen reader could not keep up with the sentences.
    root.querySelector("[role=status]").ariaLive = on ? "off" : "polite";
    if (!on) return;
    const pause = button("fast").ariaPressed === "true" ? 25 : 700;
    const mine = (timer = setTimeout(async () => {
      await step();
      // It stops at the end, and when it is taken off the screen, as a slide is.
      if (timer === mine) play(!atEnd() && root.clientWidth > 0);
    }, pause));
  }
  const actions = {
    run: () => ((run = (run + 1) % data.runs), then(update)),
    play: () => play(!timer),
    step: () => (play(false), step()),
    fast: (target) => (target.ariaPressed = target.ariaPressed !== "true"),
  };

  new ResizeObserver(() => requestAnimationFrame(() => then(draw))).observe(root);
  root.addEventListener("click", ({ target }) => actions[target.dataset.do]?.(target));
  root.addEventListener("input", () => {
    if (timer) play(false);
    then(update);
  });
  // JupyterLab and slide shows have their own uses for these keys, and for a swipe.
  root.addEventListener("keydown", (event) => {
    const own = event.target.matches("input") ? /^(Arrow|Page|Home|End)/ : /^( |Enter)$/;
    if (own.test(event.key)) event.stopPropagation();
  });
  root.dataset.preventSwipe = "";
  // After a drag or a click on a slide, the keys turn the slides again.
  root.addEventListener("pointerup", ({ target }) => {
    if (root.closest(".reveal")) setTimeout(() => target.blur());
  });
}

window.startControls = () =>
  document.querySelectorAll(".explore > script").forEach((s) => start(s.parentNode));
