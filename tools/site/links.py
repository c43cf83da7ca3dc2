"""Make one source work in JupyterLab and on the site, and let a chapter be dropped.

A link to a dropped chapter becomes plain text. One that is misspelt fails the build.
On the site, ``[Chapter 3](03-name.ipynb "slides")`` opens the chapter's deck, and with
the title ``"one lecture"`` it opens the joint one. Anywhere else both open the chapter.
"""

import re
from difflib import get_close_matches

from docutils import nodes
from sphinx import addnodes
from sphinx.util.osutil import relative_uri

from ..contents import AUDIT_PAGE, AUDIT_STAND_IN, SECTION_LINK, slug
from .page import Page, find
from .slides import LECTURE, is_slide

# JupyterLab would show an error for each of autodoc's directives, so they are comments.
AUTODOC = re.compile(r"^<!-- eval-rst\n(.*?)^-->$", re.MULTILINE | re.DOTALL)


def respell(source: str) -> str:
    """Turn what JupyterLab needs, such as the link ``#Why-1.01?``, into the site's."""
    source = AUTODOC.sub(r"```{eval-rst}\n\1```", source)
    source = source.replace(f"]({AUDIT_STAND_IN})", f"]({AUDIT_PAGE})")
    return SECTION_LINK.sub(lambda to: f"]({to['page']}#{slug(to['anchor'])}", source)


def is_dropped(page: Page, link: nodes.Element) -> bool:
    """Say whether a link is to a page that the table of contents leaves out."""
    target = link["reftarget"].partition("#")[0]
    if link.get("refdomain") == "doc":  # the file is there
        return target not in page.app.env.found_docs
    path = page.path.parent / target
    if path.suffix != ".ipynb" or path.exists():
        return False
    # It was deleted, unless another page has its number, or much the same name.
    others = [other.stem for other in path.parent.glob("*.ipynb")]
    number, _, words = path.stem.partition("-")
    return not (
        any(other.startswith(f"{number.zfill(2)}-") for other in others)
        or any(other.partition("-")[2] == words for other in others if words)
        or get_close_matches(path.stem, others, cutoff=0.8)
    )


def own_address(page: Page, link: nodes.Element) -> str | None:
    """Return where a link leads if that is no document of Sphinx's."""
    target = link["reftarget"]
    deck = {"slides": target, "one lecture": LECTURE}.get(link.get("title"))
    if deck and any(map(is_slide, Page(page.app, target).cells)):
        return relative_uri(f"{page.name}.html", f"{deck}-slides.html")
    return target if target.endswith(AUDIT_PAGE) else None


def settle(page: Page) -> None:
    for link in find(page.tree, addnodes.pending_xref):
        if link.get("reftype") == "myst" and is_dropped(page, link):
            words = nodes.inline("", "", *link.children, classes=["dropped"])
            link.parent.replace(link, words)
        elif page.app.builder.format == "html" and (address := own_address(page, link)):
            link.replace_self(nodes.reference("", "", *link.children, refuri=address))
        elif link["reftarget"].endswith(AUDIT_PAGE):
            link.replace_self(link.children)
    # A dropped chapter also leaves the welcome page's map.
    for table in find(page.tree, nodes.table, "map"):
        body = next(table.findall(nodes.tbody))
        for row in find(body, nodes.row):
            if find(row, nodes.inline, "dropped") and not find(
                row, addnodes.pending_xref
            ):
                body.remove(row)
        if not body.children:
            table.parent.remove(table)
