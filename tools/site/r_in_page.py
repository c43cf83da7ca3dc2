"""Mark the R listings that ``listings.js`` lets a reader run, and serve R for them."""

import json
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from ..listings import listings
from .cells import html
from .runtimes import Unavailable
from .webr import runtime

logger = logging.getLogger(__name__)

SMALL = 1_000_000  # bytes. R can read the data files up to this size.
# The script takes this away where it can run the listing.
NOTE = (
    '<p class="r-note">To run this, copy it into R, after the listings above it. It '
    "also runs here, if the book comes from a web server and JavaScript is on.</p>"
)


def mark(app: Sphinx, doctree: nodes.document) -> None:
    """Give each listing the class ``r-run``, ``r-starter`` or ``r-solution``."""
    waiting = listings(Path(app.env.doc2path(app.env.docname)))
    for block in doctree.findall(nodes.literal_block):
        same = (each for each in waiting if each.code.strip() == block.astext().strip())
        if block.get("language", "").lower() == "r" and (listing := next(same, None)):
            waiting.remove(listing)
            if listing.role != "copy":
                block["classes"] += ["r-listing", f"r-{listing.role}"]


def runnable(tree: nodes.Element, role: str = "listing") -> list[nodes.literal_block]:
    blocks = tree.findall(nodes.literal_block)
    return [block for block in blocks if f"r-{role}" in block["classes"]]


def add_notes(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format == "html":
        for block in runnable(doctree):
            block.parent.insert(block.parent.index(block) + 1, html(NOTE))


def small_data(app: Sphinx) -> list[Path]:
    files = sorted(Path(app.srcdir, "book", "data").glob("*.*"))
    return [file for file in files if file.is_file() and file.stat().st_size <= SMALL]


def serve(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    """Give the script to a page that needs it, and the site what the script fetches."""
    if not (doctree and runnable(doctree)):
        return
    try:
        webr = runtime()
    except (Unavailable, OSError) as error:
        logger.warning(f"R for the listings could not be fetched: {error}", once=True)
        return
    if not Path(app.outdir, webr.name).exists():
        shutil.copytree(webr, Path(app.outdir, webr.name))
    settings: dict[str, Any] = {
        "data-webr": webr.name,
        "data-files": json.dumps([file.name for file in small_data(app)]),
    }
    app.add_js_file("listings.js", priority=900, loading_method="defer", **settings)


def copy_data(app: Sphinx) -> list:
    shutil.rmtree(folder := Path(app.outdir, "book", "data"), ignore_errors=True)
    folder.mkdir(parents=True)
    for file in small_data(app):
        shutil.copyfile(file, folder / file.name)
    return []  # no page of Sphinx's


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", mark, priority=390)  # before any block is moved
    app.connect("doctree-resolved", add_notes)
    app.connect("html-page-context", serve)
    app.connect("html-collect-pages", copy_data)
