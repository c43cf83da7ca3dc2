"""Set a cell's outputs as parts of the book.

What it prints becomes ``paragraph.printed``, and a DataFrame ``table.computed``.
A figure with sliders loses its own copy of Vega, which the pages share, and on paper is
its still picture. A phone gets the form of each figure that ``narrow_figure.py`` drew.
"""

import re
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import docname_join
from sphinx.util.osutil import relative_uri

from mcmc_helpers.explore import page as controls

from .execution import folder_of
from .page import Page, find, html, surround, write

ALIGNED = re.compile(r"^ |\S  +\S|\t", re.MULTILINE)
NOTEBOOK_LINK = re.compile(
    # JupyterLab spells an anchor in its own way, so the page's may stand beside it.
    r'<a href="(?P<page>[\w-]+)\.ipynb[^"]*"(?: data-anchor="(?P<anchor>[\w-]+)")?>'
    r"(?P<words>.*?)</a>"
)
NUMBER = re.compile(r"[-+−<>≈ ]*[\d.,]+(e[-+]?\d+)? ?%?|NaN|-?inf|[-–—]?")


def with_minus(text: str) -> str:
    return re.sub(r"(?<![^\s(\[=])-(?=\.?\d)", "−", text)


def as_prose(block: nodes.literal_block) -> None:
    """Make a paragraph of each printed line, unless spaces line the text up."""
    if not ALIGNED.search(block.astext()):
        lines = filter(None, block.astext().splitlines())
        prose = [nodes.paragraph("", with_minus(t), classes=["printed"]) for t in lines]
        block.parent.replace(block, prose)


def read_table(markup: str) -> list[list[str]] | None:
    """Return the rows of a DataFrame that has one level of headings, these first."""
    page = BeautifulSoup(markup, "html.parser")
    table = page.select_one("table.dataframe, table[id^=T_]")
    if not table or table.select("[colspan], [rowspan], caption"):
        return None
    head, body = (
        [[cell.text.strip() for cell in row.select("th, td")] for row in rows]
        for rows in (table.select("thead tr"), table.select("tbody tr"))
    )
    table.decompose()
    if page.text.strip() or not head or not body:
        return None
    # pandas gives the index's name a row of its own.
    headings = [" / ".join(filter(None, names)) for names in zip(*head, strict=True)]
    rows = [headings, *body]
    counted = [row[0] for row in rows] == ["", *map(str, range(len(body)))]
    return [row[1:] for row in rows] if counted else rows


def as_table(rows: list[list[str]]) -> nodes.table:
    columns = list(zip(*rows[1:], strict=True))
    numeric = [all(map(NUMBER.fullmatch, column)) for column in columns]

    def row(texts: list[str]) -> nodes.row:
        entries = [nodes.entry("", nodes.paragraph("", with_minus(t))) for t in texts]
        for entry, right in zip(entries[1:], numeric[1:], strict=True):
            entry["classes"] += ["text-right"] * right
        return nodes.row("", *entries)

    group = nodes.tgroup(cols=len(columns))
    group += [nodes.colspec(colwidth=1) for _ in columns]
    group += [nodes.thead("", row(rows[0])), nodes.tbody("", *map(row, rows[1:]))]
    return nodes.table("", group, classes=["colwidths-auto", "computed"])


def link_pages(page: Page, markup: str) -> str:
    """Turn an output's links to the notebooks beside it into links to their pages."""

    def relink(link: re.Match[str]) -> str:
        if docname_join(page.name, link["page"]) not in page.app.env.found_docs:
            return link["words"]
        anchor = f"#{link['anchor']}" if link["anchor"] else ""
        return f'<a href="{link["page"]}.html{anchor}">{link["words"]}</a>'

    return NOTEBOOK_LINK.sub(relink, markup)


def set_outputs(page: Page) -> None:
    for block in find(page.tree, nodes.literal_block, "stream"):
        as_prose(block)
    for raw in find(page.tree, nodes.raw, "text_html"):
        forms = raw.parent.parent  # MyST-NB keeps each form of an output in a container
        markup, is_control, _ = raw.astext().partition(controls.NOTEBOOK_ONLY)
        if is_control:
            raw.parent[:] = [html(markup), next(forms.findall(nodes.image)).deepcopy()]
        elif rows := read_table(markup):
            forms.parent.replace(forms, as_table(rows))
        else:
            raw[:] = [nodes.Text(link_pages(page, markup))]


def offer_narrow(page: Page) -> None:
    """Put each picture that has a narrow form in a ``<picture>`` with it."""
    folder = folder_of(Path(page.app.srcdir), page.path) / "narrow"
    for image in find(page.tree, nodes.image):
        # MyST-NB too names a picture by its digest.
        if (source := folder / Path(image["uri"]).name).is_file():
            name = f"_images/narrow/{source.name}"
            write(page.app.outdir / name, source.read_bytes())
            opening = (
                '<picture><source media="screen and (max-width: 520px)" '
                f'srcset="{relative_uri(page.name, name)}">'
            )
            surround(image, html(opening), html("</picture>"))


def write_controls(app: Sphinx) -> None:
    """Write the shared files first, so that Sphinx can put their checksums in links."""
    if app.builder.format == "html":
        write(app.outdir / "_static/explore.js", controls.script())
        write(app.outdir / "_static/explore.css", controls.stylesheet())


def link_controls(page: Page, context: dict[str, Any]) -> None:
    if 'class="explore"' in page.body:
        page.app.add_js_file("explore.js", loading_method="defer")
        page.app.add_css_file("explore.css")
