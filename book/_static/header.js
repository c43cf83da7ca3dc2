// The drawers, the download menu, and the marks on what was searched for.
"use strict";
(() => {
  // On a phone the theme shows each sidebar in a dialog, and leaves it open.
  for (const drawer of document.querySelectorAll("dialog[id$=sidebar-modal]")) {
    drawer.addEventListener("click", ({ target }) => target.closest("a[href]") && drawer.close());
  }

  // Whole words only, and without changing the page, so that nothing opens.
  const words = new URLSearchParams(location.search).get("mark")?.match(/[\p{L}\d_-]{3,}/gu);
  const article = document.querySelector("article");
  if (words && article && CSS.highlights) {
    const pattern = new RegExp(`(?<!\\p{L})(${words.join("|")})(e?s)?(?!\\p{L})`, "giu");
    const texts = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
    addEventListener("load", async () => {
      await window.MathJax?.startup?.promise;
      const marks = CSS.highlights.set("searched", new Highlight()).get("searched");
      for (let text; (text = texts.nextNode()); ) {
        for (const { index, 0: word } of text.data.matchAll(pattern)) {
          const ends = { startOffset: index, endOffset: index + word.length };
          marks.add(new StaticRange({ startContainer: text, endContainer: text, ...ends }));
        }
      }
    });
  }

  // From the disk, a browser would show the notebook's file and not save it.
  const source = document.getElementById("notebook-source");
  for (const link of source ? document.querySelectorAll("a[href*='_sources/']") : []) {
    link.download = decodeURIComponent(link.pathname.split("/").pop());
    link.removeAttribute("target");
    if (location.protocol === "file:") {
      const notebook = new Blob([JSON.parse(source.textContent)], { type: "application/x-ipynb+json" });
      link.href = URL.createObjectURL(notebook);
    }
  }
})();
