"""Cases that run the course's two R listings in the built site, in Chromium."""

import shutil
import sys
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from .audit_page import SITE, _browser, _site, gzipped_megabytes
from .measure import Calls, Case, Cases

if TYPE_CHECKING:
    from playwright.sync_api import Locator

LISTINGS = {
    "03-ergodic-averages": "set.seed(183)",
    "08-autocorrelation": "set.seed(829)",
}


def cases(folder: Path) -> Cases:
    if not any(SITE.glob("webr-*")) or not shutil.which("chromium"):
        print("No site or no Chromium: R in the page is not timed.", file=sys.stderr)
        return
    size = f"{_megabytes():.1f} MB gzipped"
    for chapter in LISTINGS:
        name = f"chapter {int(chapter[:2])}'s course listing, after loading {size}"
        yield Case("R in the page", name, partial(_loaded, chapter), 1)


def _loaded(chapter: str) -> Calls:
    listing = _open(chapter)
    _run(listing)
    return Calls(partial(_run, listing), {"a wait": partial(time.sleep, 1)})


def _open(chapter: str) -> "Locator":
    page = _browser().new_page()
    page.goto(f"{_site()}book/{chapter}.html")
    page.evaluate("document.querySelectorAll('.r-listing').forEach(uncover)")
    box = page.locator(f"[data-text*='{LISTINGS[chapter]}'] textarea").first
    return page.locator(f".r-run:has(#{box.get_attribute('id')})")


def _run(listing: "Locator") -> None:
    # Playwright's own waiting looks ever less often, which would add to the time.
    listing.evaluate("""listing => new Promise((resolve, reject) => {
        const look = () => listing.ariaBusy === "true" ? setTimeout(look, 5)
            : listing.querySelector(".stdout") ? resolve() : reject("no output");
        listing.querySelector(".run").click();
        look();
    })""")


def _megabytes() -> float:
    """Return the gzipped size of what a first Run fetches, with a plot's fonts."""
    listing, fetched = _open(next(iter(LISTINGS))), set()
    listing.page.context.on("request", lambda request: fetched.add(request.url))
    listing.get_by_label("R code").fill("hist(rnorm(9)); 1")
    _run(listing)
    listing.page.close()
    files = [SITE / url.removeprefix(_site()) for url in fetched if _site() in url]
    return gzipped_megabytes(files)
