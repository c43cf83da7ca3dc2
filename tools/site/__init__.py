"""The book's Sphinx extension: every step of the build, in the order that it is taken.

A page's source is prepared and parsed, and its tree is arranged for any format. Once
all pages are read, each is dressed for the site or for paper.
"""

from collections.abc import Callable, Iterator
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from . import (
    answers,
    audit_page,
    cells,
    download,
    entries,
    execution,
    folds,
    formulas,
    links,
    outputs,
    paper,
    printouts,
    questions,
    r_in_page,
    r_package,
    search,
    slides,
    titles,
)
from .page import Page

ARRANGE = (
    links.settle,
    r_in_page.mark,
    cells.arrange,
    answers.name_questions,
    outputs.set_outputs,
    titles.add_line,
    entries.anchor,
    paper.note_diagnoses,
)
DRESS: dict[str, list[Callable[[Page], None]]] = {
    "html": [
        r_package.fill_in_address,
        entries.lead_links,
        answers.add_to_map,
        r_in_page.add_notes,
        questions.ask,
        formulas.let_wrap,
        outputs.offer_narrow,
        folds.fold,
        printouts.set_printouts,
    ],
    "latex": [r_package.fill_in_address, paper.prepare],
}
# These see the finished HTML of a page, and what the theme will put around it.
FRAME = (
    download.offer,
    slides.write_deck,
    search.collect,  # which takes the page's content apart
    outputs.link_controls,
    r_in_page.serve,
)
# These write the files that belong to no one page.
FINISH = (
    download.write_files,
    search.write_passages,
    slides.copy_reveal,
    audit_page.write_page,
    r_package.write_repository,
    r_in_page.copy_data,
)


def prepare(app: Sphinx, name: str, source: list[str]) -> None:
    page = Page(app, name)
    source[0] = cells.prepare(page, titles.retitle(page, links.respell(source[0])))


def arrange(app: Sphinx, tree: nodes.document) -> None:
    page = Page(app, app.env.docname, tree)
    page.notes["nosearch"] = True  # spare Sphinx an index that search.py replaces
    for step in ARRANGE:
        step(page)


def pages_to_write(app: Sphinx, env: BuildEnvironment) -> set[str]:
    """Write every page again if one has changed what the others link to or list."""
    outline = {
        name: (env.titles[name].astext(), {**env.metadata[name], "wordcount": None})
        for name in env.found_docs
    }
    same, env.outline = getattr(env, "outline", None) == outline, outline  # type: ignore[attr-defined]
    # With no page at all, Sphinx would not write the audit page or the archive either.
    return {app.config.root_doc} if same else env.found_docs


def dress(app: Sphinx, tree: nodes.document, name: str) -> None:
    for step in DRESS.get(app.builder.format, []):
        step(Page(app, name, tree))


def frame(app: Sphinx, name: str, _: str, context: dict[str, Any], tree: Any) -> None:
    if tree:
        page = Page(app, name, tree, context["body"])
        for step in FRAME:
            step(page, context)


def finish(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    for step in FINISH:
        step(app)
    yield slides.one_lecture(app)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", titles.name_book, priority=400)
    app.connect("config-inited", download.name_repository)
    app.connect("builder-inited", outputs.write_controls)
    app.connect("env-before-read-docs", execution.run_notebooks)
    app.connect("source-read", prepare)
    app.connect("doctree-read", arrange, priority=400)  # before images are collected
    app.connect("env-updated", pages_to_write)
    app.connect("doctree-resolved", dress)
    app.connect("html-page-context", frame, priority=600)  # after the theme's buttons
    app.connect("html-collect-pages", finish)
