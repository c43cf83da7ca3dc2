"""One page in one window, and what can be wrong with it."""

import os
import re
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.request import url2pathname

from axe_playwright_python.sync_playwright import Axe
from contents import ROOT
from playwright.sync_api import expect

# BOOK_SITE names another build to test, such as one of a few pages.
SITE = Path(os.environ.get("BOOK_SITE") or ROOT / "_build" / "html").resolve()
SCREENS = {"phone": (375, 740), "desktop": (1280, 800), "projector": (1024, 768)}
TEX = re.compile(r"\\[A-Za-z]{2,}|\\[(\[]|\$|[_^]\{|:::")

# Whatever has more to show than its box holds, or passes the edge of the screen.
CUT_OFF = """elements => elements.filter(element => {
    const unseen = "mjx-assistive-mml, mjx-math *, svg *, .visually-hidden, input";
    const box = element.getBoundingClientRect();
    if (element.closest(unseen) || !element.checkVisibility() || box.width < 2) return;
    const clips = getComputedStyle(element).overflowX !== "visible";
    return (clips && element.scrollWidth > element.clientWidth + 1)
        || box.right > document.documentElement.clientWidth + 1 || box.left < -1;
}).map(element => `${element.tagName}.${element.className}: ${
    element.textContent.trim().slice(0, 50)}`).slice(0, 8)"""


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(on_disk):
    """Serve a site. As on GitHub Pages, its address is a folder and not the root."""
    site = Path(url2pathname(on_disk.removeprefix("file://")))
    handler = partial(Handler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


def run_r(listing, code=None):
    """Press a listing's Run, after typing `code` if any, and return what it prints."""
    if code is not None:
        listing.get_by_label("R code").fill(code)
    listing.get_by_role("button", name="Run").press("Enter")
    expect(listing).to_have_attribute("aria-busy", "false", timeout=180_000)
    expect(listing.get_by_role("status")).to_have_text(re.compile("^(Done.*)?$"))
    return listing.locator(".r-output").text_content().strip()


class Visit:
    def __init__(self, browser, root, name, screen, theme, script="", **options):
        width, height = SCREENS[screen]
        self.page = browser.new_context(
            viewport={"width": width, "height": height},
            color_scheme=theme,
            has_touch=screen == "phone",
            reduced_motion="reduce",
            **options,
        ).new_page()
        if script:
            self.page.add_init_script(script)
        self.touch = screen == "phone"
        self.root, self.errors, self.outside = root, [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._log)
        self.page.route(lambda url: not url.startswith(root), self._refuse)
        self.page.goto(f"{root}{name}.html")
        if options.get("java_script_enabled", True):
            self.page.evaluate("window.MathJax?.startup.promise.then(() => {})")
            self.settle()

    def settle(self):
        """Wait for the fonts, and for the page to fit its tables and formulas."""
        self.page.evaluate("""async () => {
            for (const _ of [1, 2]) {
                await new Promise(requestAnimationFrame);
                await document.fonts.ready;
                await new Promise(setTimeout);
            }
            // Such as the sidebar's, which slides in on a wider screen.
            const moving = document.getAnimations().filter(a => a.transitionProperty);
            await Promise.allSettled(moving.map(transition => transition.finished));
        }""")

    def press(self, control):
        """Use a control as this screen's reader would: by touch, or by keyboard."""
        control.tap() if self.touch else control.press("Enter")

    def change_to(self, screen, theme):
        width, height = SCREENS[screen]
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.emulate_media(color_scheme=theme)
        self.settle()

    def _log(self, message):
        if message.type == "error":  # a file that fails to load is one of these
            self.errors.append(f"{message.text} {message.location['url']}")

    def _refuse(self, route):
        self.outside.append(route.request.url)
        route.abort()

    def skip_predictions(self):
        self.page.eval_on_selector_all(
            ".skip", "buttons => buttons.forEach(button => button.click())"
        )

    def unfold(self):
        self.skip_predictions()
        self.page.eval_on_selector_all(
            "article details", "folds => folds.forEach(fold => fold.open = true)"
        )
        self.settle()

    def raw_tex(self):
        prose = self.page.evaluate("""() => {
            const body = document.body.cloneNode(true);
            body.querySelectorAll("pre, code, script, style, mjx-container")
                .forEach(node => node.remove());
            return body.textContent;
        }""")
        # MathJax shows what it cannot parse in a box, and an unknown command in red.
        failed = self.page.locator("merror, mtext[mathcolor=red]").all_text_contents()
        near = [
            prose[found.start() : found.end() + 30] for found in TEX.finditer(prose)
        ]
        return near + failed

    def overflow(self):
        """Return how many pixels the page can be scrolled sideways."""
        return self.page.eval_on_selector(
            "html", "html => html.scrollWidth - html.clientWidth"
        )

    def cut_off(self):
        return self.page.eval_on_selector_all(
            "article *, .bd-header-article :is(.btn, svg)", CUT_OFF
        )

    def undescribed_figures(self):
        """Return the pictures with no caption, or no sentence of their own as alt."""
        pictures = self.page.eval_on_selector_all(
            "article img",
            """images => images.map(image => [image.src.slice(0, 150), image.alt,
                image.closest("figure")?.querySelector(".caption-text")?.textContent,
                image.closest(".cell_output") !== null])""",
        )
        return [
            source
            for source, alt, caption, computed in pictures
            if len(alt.split()) < 8 or alt == caption or (computed and not caption)
        ]

    def barriers(self):
        """Return what axe-core finds serious or critical, with all its rules on."""
        # Preloading would have axe-core fetch the stylesheets again, by wrong paths.
        options = {"preload": False, "resultTypes": ["violations"]}
        return [
            f"{rule['id']}: {node['target']} {node['failureSummary']}"
            for rule in Axe().run(self.page, options=options).response["violations"]
            if rule["impact"] in ("serious", "critical")
            for node in rule["nodes"][:3]
        ]

    def problems(self):
        found = {
            "raw TeX": self.raw_tex(),
            "sideways scrolling": self.overflow(),
            "cut off": self.cut_off(),
            "undescribed figures": self.undescribed_figures(),
            "barriers": self.barriers(),
            "console errors": self.errors,
            "outside requests": self.outside,
        }
        return {kind: cases for kind, cases in found.items() if cases}
