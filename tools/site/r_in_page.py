"""Mark the R listings that ``listings.js`` lets a reader run, and serve R for them."""

import json
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from ..listings import listings
from . import runtimes
from .page import Page, find, html, write

SMALL = 1_000_000  # bytes. R can read the data files up to this size.
# The script takes this away where it can run the listing.
NOTE = (
    '<p class="r-note">To run this, copy it into R, after the listings above it. It '
    "also runs here, if the book comes from a web server and JavaScript is on.</p>"
)


def mark(page: Page) -> None:
    """Give each listing the class ``r-run``, ``r-starter`` or ``r-solution``."""
    waiting = listings(page.path)
    for block in page.tree.findall(nodes.literal_block):
        same = (each for each in waiting if each.code.strip() == block.astext().strip())
        if block.get("language", "").lower() == "r" and (listing := next(same, None)):
            waiting.remove(listing)
            if listing.role != "copy":
                block["classes"] += ["r-listing", f"r-{listing.role}"]


def add_notes(page: Page) -> None:
    for block in find(page.tree, nodes.literal_block, "r-listing"):
        block.parent.insert(block.parent.index(block) + 1, html(NOTE))


def serve(page: Page, context: dict[str, Any]) -> None:
    """Give the script to a page that needs it, and the site what the script fetches."""
    app = page.app
    if NOTE in page.body and (webr := runtimes.serve(runtimes.webr, app.outdir)):
        names = json.dumps([file.name for file in small_data(app)])
        settings: dict[str, Any] = {"data-webr": webr, "data-files": names}
        app.add_js_file("listings.js", priority=900, loading_method="defer", **settings)


def small_data(app: Sphinx) -> list[Path]:
    files = sorted(app.srcdir.glob("book/data/*.*"))
    return [file for file in files if file.is_file() and file.stat().st_size <= SMALL]


def copy_data(app: Sphinx) -> None:
    shutil.rmtree(folder := app.outdir / "book/data", ignore_errors=True)
    for file in small_data(app):
        write(folder / file.name, file.read_bytes())
