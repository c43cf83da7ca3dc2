"""Cases in the built site, in headless Chromium: the audit page, and R's listings."""

import atexit
import gzip
import os
import sys
import time
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from threading import Thread
from typing import Any

from ..site import serve
from .in_r import FRESH_R, fresh_r, has_brms, saved_fit
from .measure import Calls, Case, Cases

SITE = Path(os.environ.get("BOOK_SITE") or serve.SITE)
QUIET = ["--disable-background-networking", "--disable-component-update"]
LISTINGS = {"03-ergodic-averages": "seed(183)", "08-autocorrelation": "seed(829)"}
# Playwright's own waiting looks ever less often, which would add to the time.
FINISH = """(box, result) => new Promise((resolve, reject) => {
    const look = () => box.ariaBusy === "true" ? setTimeout(look, 5)
        : box.querySelector(result) ? resolve() : reject(`no ${result}`);
    box.querySelector(".run")?.click();
    look();
})"""


def cases(folder: Path) -> Cases:
    if not (SITE / "audit").exists() or not serve.chromium():
        print("No site or no Chromium: no page is timed.", file=sys.stderr)
        return
    if has_brms():
        files = [f for f in SITE.glob("audit/**/*.*") if f.parent.name != "examples"]
        cold = f"that fit, and {_gzipped(files)} of gzipped page"
        work = "the audit page, from a cold start"
        yield Case(work, cold, FRESH_R, 1, lambda: (_audit, fresh_r()))
    loading = f"after loading {_gzipped(_fetched_by_r())} gzipped"
    for chapter in LISTINGS:
        name = f"chapter {int(chapter[:2])}'s course listing, {loading}"
        yield Case("R in the page", name, "a wait", 1, partial(_loaded, chapter))


@cache
def _browser_and_address() -> tuple[Any, str]:
    from playwright.sync_api import sync_playwright

    site = serve.server(SITE, 0)
    Thread(target=site.serve_forever, daemon=True).start()
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    browser = playwright.chromium.launch(executable_path=serve.chromium(), args=QUIET)
    return browser, f"http://127.0.0.1:{site.server_port}/"


def _open(name: str) -> Any:
    """Open a window with an empty cache. The site is local, so no network slows it."""
    browser, address = _browser_and_address()
    page = browser.new_page()
    page.goto(f"{address}{name}.html")
    return page


def _audit() -> None:
    page = _open("audit/index")
    page.locator("input[type=file]").set_input_files(saved_fit())
    page.locator("#report").evaluate(FINISH, ".methods")
    page.close()


def _listing(chapter: str) -> Any:
    page = _open(f"book/{chapter}")
    page.evaluate("document.querySelectorAll('.r-listing').forEach(uncover)")
    box = page.locator(f"[data-text*='{LISTINGS[chapter]}'] textarea").first
    return page.locator(f".r-run:has(#{box.get_attribute('id')})")


def _loaded(chapter: str) -> Calls:
    run = partial(_listing(chapter).evaluate, FINISH, ".stdout")
    run()  # untimed, to load R
    return run, partial(time.sleep, 1)


def _fetched_by_r() -> list[Path]:
    """Return the files that a first Run fetches, with a plot's fonts."""
    listing, fetched = _listing(next(iter(LISTINGS))), set()
    listing.page.context.on("request", lambda request: fetched.add(request.url))
    listing.get_by_label("R code").fill("hist(rnorm(9)); 1")
    listing.evaluate(FINISH, ".stdout")
    listing.page.close()
    _, address = _browser_and_address()
    return [SITE / url.removeprefix(address) for url in fetched if address in url]


def _gzipped(files: Iterable[Path]) -> str:
    size = sum(len(gzip.compress(file.read_bytes(), 6)) for file in files)
    return f"{size / 1e6:.1f} MB"
