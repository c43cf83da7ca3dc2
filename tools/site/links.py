"""Make one link work both in a notebook and on the site, and let a chapter be dropped.

A link to a dropped chapter becomes plain text. One that is misspelt fails the build.
"""

from difflib import get_close_matches
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from ..contents import AUDIT_PAGE, AUDIT_STAND_IN, SECTION_LINK, slug


def respell(app: Sphinx, docname: str, source: list[str]) -> None:
    """Turn the links that JupyterLab needs, such as ``#Why-1.01?``, into the site's."""
    text = source[0].replace(f"]({AUDIT_STAND_IN})", f"]({AUDIT_PAGE})")
    source[0] = SECTION_LINK.sub(
        lambda to: f"]({to['page']}#{slug(to['anchor'])}", text
    )


def is_dropped(app: Sphinx, link: nodes.Element) -> bool:
    """Say whether a link is to a page that the table of contents leaves out."""
    root, target = Path(app.srcdir), link["reftarget"].partition("#")[0]
    if link.get("refdomain") == "doc":  # the file is there
        return target not in app.env.found_docs
    path = (root / app.env.docname).parent / target
    if path.suffix != ".ipynb" or path.exists():
        return False
    # It was deleted, unless another page has its number, or much the same name.
    others = [page.stem for page in path.parent.glob("*.ipynb")]
    number, _, words = path.stem.partition("-")
    return not (
        any(other.startswith(f"{number.zfill(2)}-") for other in others)
        or any(other.partition("-")[2] == words for other in others if words)
        or get_close_matches(path.stem, others, cutoff=0.8)
    )


def unlink(app: Sphinx, doctree: nodes.document) -> None:
    for link in list(doctree.findall(addnodes.pending_xref)):
        if link.get("reftype") == "myst" and is_dropped(app, link):
            words = nodes.inline("", "", *link.children, classes=["dropped"])
            link.parent.replace(link, words)


def setup(app: Sphinx) -> None:
    app.connect("source-read", respell, priority=100)
    app.connect("doctree-read", unlink, priority=300)
