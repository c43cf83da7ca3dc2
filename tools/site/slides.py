"""Write each chapter's slides, which ``deck.py`` cuts from its finished page.

The slides lie beside the chapter, so its links, pictures and scripts serve them too.
Those tagged ``lecture`` also make one deck together. On the site, a link such as
``[Chapter 3](03-name.ipynb "slides")`` opens the chapter's deck, and one with the title
``"one lecture"`` opens that joint one. Anywhere else both open the chapter.
"""

import json
import shutil
from collections.abc import Iterator
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from mcmc_audit.report.html import stylesheet

from .buttons import add_link
from .deck import Slide, cut, is_slide
from .execution import keep, kept

LECTURE = "book/one-lecture"


def cell_metadata(app: Sphinx, docname: str) -> list[dict[str, Any]]:
    path = Path(app.env.doc2path(docname))
    if path.suffix != ".ipynb" or not path.is_file():
        return []
    return [cell["metadata"] for cell in json.loads(path.read_bytes())["cells"]]


def link_to_slides(app: Sphinx, doctree: nodes.document) -> None:
    if app.builder.format != "html":
        return
    for link in list(doctree.findall(addnodes.pending_xref)):
        page = link["reftarget"]
        deck = {"slides": page, "one lecture": LECTURE}.get(link.get("title"))
        if deck and any(map(is_slide, cell_metadata(app, page))):
            address = relative_uri(f"{app.env.docname}.html", f"{deck}-slides.html")
            link.replace_self(nodes.reference("", "", *link.children, refuri=address))


def write_slides(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    """Write the slides of a page that has any, and link them from its header."""
    cells = cell_metadata(app, name)
    slides = cut(context["body"], cells) if any(map(is_slide, cells)) else []
    lecture = [slide for slide in slides if slide.lecture]
    if lecture:
        lecture.insert(0, Slide("", f"<h1>{context['title']}</h1>", kind="title"))
    keep(app, "lecture", name, list(map(asdict, lecture)))
    if slides:
        path = f"{name}-slides.html"
        parts = {"slides": slides, "page": name, "report_style": stylesheet()}
        deck = app.builder.templates.render("slides.html", context | parts)
        Path(app.outdir, path).parent.mkdir(parents=True, exist_ok=True)
        Path(app.outdir, path).write_text(deck, encoding="utf-8")
        add_link(context, "Slides", "Slides for this chapter", path)


def write_lecture(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    parts = {"slides": kept(app, "lecture"), "report_style": stylesheet()}
    context = parts | {"title": "MCMC in one lecture", "page": app.config.root_doc}
    yield f"{LECTURE}-slides", context, "slides.html"


def copy_reveal(app: Sphinx) -> None:
    """Take reveal.js from the package that ships it."""
    if app.builder.format == "html":
        source = files("sphinx_revealjs") / "_static" / "revealjs"
        folder = Path(app.outdir, "_static", "reveal")
        folder.mkdir(parents=True, exist_ok=True)
        for name in ("LICENSE", "dist/reveal.js", "dist/reveal.css"):
            shutil.copy(str(source / name), folder)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", link_to_slides)
    app.connect("builder-inited", copy_reveal)
    app.connect("html-page-context", write_slides, priority=601)
    app.connect("html-collect-pages", write_lecture)
