// Runs a deck with reveal.js. The speaker's view is the same deck in a second window.
"use strict";
(() => {
  const SIZES = { largest: 34, smallest: 22 }; // the least that a room can read
  const byId = (id) => document.getElementById(id);
  const content = () => Reveal.getCurrentSlide().querySelector(".content");
  const tooFull = (box) =>
    box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
  const speaking = location.search === "?speaker";
  const deck = location.pathname.split("/").pop();
  let partner = speaking ? opener : null;

  // Shrink the type until the slide fits. If it never does, as on a phone, it scrolls.
  function fit() {
    const box = content();
    for (let size = SIZES.largest; size >= SIZES.smallest; size -= 1) {
      box.style.setProperty("--size", size);
      if (!tooFull(box)) break;
    }
    if (tooFull(box)) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }

  function describe() {
    const slide = Reveal.getCurrentSlide();
    const next = Reveal.getSlides()[Reveal.getIndices().h + 1];
    const words = next?.querySelector(".right, .caption-text, .content p:not(.admonition-title)");
    const reveals = next?.matches(".answer, .diagnosis, .ask + .result");
    const opening = reveals ? "The next key reveals the answer." : "Next:";
    byId("said").textContent = slide.querySelector(".note")?.textContent ?? "";
    byId("coming").classList.toggle("reveals", !!reveals);
    byId("coming").textContent = next
      ? `${opening} “${next.querySelector("h1, h2").textContent}”. ${words?.textContent ?? ""}`
      : "This is the last slide.";
    byId("place").textContent = `${Reveal.getIndices().h + 1} / ${Reveal.getTotalSlides()}`;
  }

  function toggleNotes() {
    byId("show-notes").ariaPressed = document.body.classList.toggle("with-notes");
    Reveal.layout();
  }

  // Pages on a disk have no origin to name, so each window knows the other by identity.
  const tell = (message) => partner?.postMessage({ deck, ...message }, "*");
  const controls = () => [...document.querySelectorAll(".explore :is(input, button)")];
  function openSpeakerView() {
    if (speaking) return;
    if (partner && !partner.closed) return partner.focus();
    partner = open(`?speaker${location.hash}`, "", "width=1100,height=620");
  }
  function follow({ source, data }) {
    // The speaker's view is still ours after a reload, or once another deck is opened.
    if (source !== partner && source?.opener !== window) return;
    partner = source;
    if (data.deck !== deck) {
      if (!speaking) return tell({ slide: Reveal.getIndices().h });
      return location.replace(`./${data.deck}?speaker#/${data.slide ?? 0}`);
    }
    if ("paused" in data) Reveal.togglePause(data.paused);
    if ("slide" in data) Reveal.slide(data.slide, 0, undefined, "partner");
    const control = controls()[data.control];
    if (control?.matches("button")) control.click();
    else if (control) {
      control.value = data.value;
      control.dispatchEvent(new Event("input", { bubbles: true }));
    }
  }
  function share({ type, target, isTrusted }) {
    const control = controls().indexOf(target);
    if (isTrusted && control >= 0 && target.matches(type === "click" ? "button" : "input")) {
      tell({ control, value: target.value });
    }
  }

  function startClock() {
    const start = Date.now();
    const show = () => {
      byId("clock").textContent = `${Math.floor((Date.now() - start) / 60_000)} min`;
    };
    show();
    setInterval(show, 5000);
  }

  // A button keeps Space and Enter, and a slide that scrolls keeps Up and Down.
  function isForReveal({ key, target }) {
    if (/^( |Enter)$/.test(key)) return !target.matches("button, a");
    if (!/^Arrow(Up|Down)$/.test(key) || !tooFull(content())) return true;
    content().scrollBy(0, key === "ArrowUp" ? -80 : 80);
    return false;
  }

  addEventListener("load", async () => {
    await MathJax.startup.promise;
    await Reveal.initialize({
      width: 1280,
      height: 720,
      margin: 0.02,
      maxScale: 4,
      center: false,
      controls: false,
      display: "flex",
      embedded: true, // so that the notes and the buttons can have room of their own
      hash: true,
      keyboard: { 78: toggleNotes, 83: openSpeakerView }, // N and S
      keyboardCondition: isForReveal,
      navigationMode: "linear",
      postMessage: false,
      transition: "none",
      scrollActivationWidth: null,
    });
    // Printing would not wait for the fonts of formulas that have not been in view.
    await Promise.all([...document.fonts].map((font) => font.load()));
    const actions = {
      previous: Reveal.prev,
      next: Reveal.next,
      "show-notes": toggleNotes,
      speaker: openSpeakerView,
      print: () => print(),
      "print-notes": () => (document.body.classList.add("lecturers"), print()),
    };
    for (const [id, action] of Object.entries(actions)) {
      byId(id).addEventListener("click", ({ detail, currentTarget }) => {
        if (detail) currentTarget.blur(); // after a pointer, Space turns the slide again
        action();
      });
    }
    addEventListener("afterprint", () => document.body.classList.remove("lecturers"));
    for (const type of ["paused", "resumed"]) {
      Reveal.on(type, () => tell({ paused: type === "paused" }));
    }
    Reveal.on("slidechanged", ({ indexh, origin }) => {
      fit();
      describe();
      if (origin !== "partner") tell({ slide: indexh });
    });
    // A control is drawn only once its slide is in view.
    const watcher = new ResizeObserver(() => requestAnimationFrame(fit));
    document.querySelectorAll(".reveal, .explore").forEach((box) => watcher.observe(box));
    addEventListener("message", follow);
    for (const type of ["click", "input"]) addEventListener(type, share);
    if (speaking) {
      document.body.classList.add("speaker");
      document.title = `Speaker’s view. ${document.title}`;
      toggleNotes();
      startClock();
      setInterval(() => tell({}), 500); // so that a newly opened deck hears of this view
    }
    fit();
    describe();
    document.body.classList.add("ready");
  });
})();
