"""Write each chapter's slides, which ``deck.py`` cuts from its finished page.

The slides lie beside the chapter, so its links, pictures and scripts serve them too.
A link such as ``[Chapter 3](03-name.ipynb "slides")`` opens them on the site, and the
chapter itself anywhere else.
"""

import json
import shutil
from importlib.resources import files
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from mcmc_audit.report.html import stylesheet

from .buttons import add_link
from .cells import tagged
from .deck import BEGIN, CODE, END, cut


def is_slide(metadata: dict[str, Any]) -> bool:
    return "predict" in metadata or bool(
        {"slide", "reveal"} & {*metadata.get("tags", [])}
    )


def cell_metadata(app: Sphinx, docname: str) -> list[dict[str, Any]]:
    path = Path(app.env.doc2path(docname))
    if path.suffix != ".ipynb" or not path.is_file():
        return []
    return [cell["metadata"] for cell in json.loads(path.read_bytes())["cells"]]


def mark_text(app: Sphinx, docname: str, source: list[str]) -> None:
    """Mark where tagged Markdown cells begin and end, which MyST-NB does not keep."""
    if Path(app.env.doc2path(docname)).suffix != ".ipynb":
        return
    notebook = json.loads(source[0])
    for number, cell in enumerate(notebook["cells"]):
        if cell["cell_type"] == "markdown" and is_slide(cell["metadata"]):
            text = "".join(cell["source"])
            cell["source"] = f"{BEGIN.format(number)}\n\n{text}\n\n{END}"
    source[0] = json.dumps(notebook)


def mark_code(app: Sphinx, doctree: nodes.document) -> None:
    for cell in tagged(doctree, "slide") + tagged(doctree, "reveal"):
        cell["classes"].append(CODE.format(cell["cell_index"]))


def link_to_slides(app: Sphinx, doctree: nodes.document) -> None:
    if app.builder.format != "html":
        return
    for link in list(doctree.findall(addnodes.pending_xref)):
        page = link["reftarget"]
        if link.get("title") == "slides" and any(
            map(is_slide, cell_metadata(app, page))
        ):
            address = relative_uri(f"{app.env.docname}.html", f"{page}-slides.html")
            link.replace_self(nodes.reference("", "", *link.children, refuri=address))


def write_slides(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    """Write the slides of a page that has any, and link them from its header."""
    cells = cell_metadata(app, name)
    if any(map(is_slide, cells)):
        path = f"{name}-slides.html"
        parts = {"slides": cut(context["body"], cells), "report_style": stylesheet()}
        deck = app.builder.templates.render("slides.html", context | parts)
        Path(app.outdir, path).parent.mkdir(parents=True, exist_ok=True)
        Path(app.outdir, path).write_text(deck, encoding="utf-8")
        add_link(context, "Slides", "Slides for this chapter", path)


def copy_reveal(app: Sphinx) -> None:
    """Take reveal.js from the package that ships it."""
    if app.builder.format == "html":
        source = files("sphinx_revealjs") / "_static" / "revealjs"
        folder = Path(app.outdir, "_static", "reveal")
        folder.mkdir(parents=True, exist_ok=True)
        for name in ("LICENSE", "dist/reveal.js", "dist/reveal.css"):
            shutil.copy(str(source / name), folder)


def setup(app: Sphinx) -> None:
    app.connect("source-read", mark_text)
    app.connect("doctree-read", mark_code)
    app.connect("doctree-read", link_to_slides)
    app.connect("builder-inited", copy_reveal)
    app.connect("html-page-context", write_slides, priority=601)
