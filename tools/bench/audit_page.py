"""Cases that drop files on the built site's audit page, in headless Chromium."""

import atexit
import gzip
import os
import shutil
import sys
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from ..contents import ROOT
from . import saved_fits
from .measure import Calls, Case, Cases

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

SITE = Path(os.environ.get("BOOK_SITE") or ROOT / "_build" / "html")
QUIET = ["--disable-background-networking", "--disable-component-update"]


def cases(folder: Path) -> Cases:
    if not (SITE / "audit").exists() or not shutil.which("chromium"):
        print("No site or no Chromium: the audit page is not timed.", file=sys.stderr)
        return
    if saved_fits.has_brms():
        files = [f for f in SITE.glob("audit/**/*.*") if f.parent.name != "examples"]
        cold = f"that fit, and {gzipped_megabytes(files):.1f} MB of gzipped page"
        yield Case("the audit page, from a cold start", cold, partial(_cold, folder), 1)


def _cold(folder: Path) -> Calls:
    """Time a window with an empty cache. The site is local, so no network slows it."""
    _site(), _browser()
    peers = saved_fits.beside_r(folder).peers
    return Calls(lambda: _loaded(saved_fits.saved_fit()).close(), peers)


def gzipped_megabytes(files: Sequence[Path]) -> float:
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1e6


def _loaded(file: str) -> "Page":
    page = _browser().new_page()
    page.set_default_timeout(300_000)
    page.goto(f"{_site()}audit/index.html")
    _drop(page, [file])
    return page


def _drop(page: "Page", files: Sequence[str]) -> None:
    page.locator("input[type=file]").set_input_files(files)
    # Playwright's own waiting looks ever less often, which would add to the time.
    page.evaluate("""() => new Promise((resolve, reject) => {
        const look = () => document.querySelector("#report").ariaBusy === "true"
            ? setTimeout(look, 10)
            : document.querySelector(".methods") ? resolve() : reject("no report");
        look();
    })""")


@cache
def _site() -> str:
    from ..site.serve import server

    site = server(SITE, 0)
    Thread(target=site.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{site.server_port}/"


@cache
def _browser() -> "Browser":
    from playwright.sync_api import sync_playwright

    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    program = shutil.which("chromium")
    return playwright.chromium.launch(executable_path=program, args=QUIET)
