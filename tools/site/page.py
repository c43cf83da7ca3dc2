"""A page of the book as each step of the build sees it, and tools for its tree."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import docname_join
from sphinx.util.docutils import new_document

# What serves a reader at the page, and neither a slide nor a search.
FOLDED_CODE = re.compile(r'<details class="code.*?</details>', re.DOTALL)
CONTROLS = ["headerlink", "r-note", "reply", "skip", "verdict"]


@dataclass
class Page:
    """A page, by Sphinx's name. It is parsed into `tree`, and written as `body`."""

    app: Sphinx
    name: str
    tree: nodes.document = field(default_factory=lambda: new_document(""))
    body: str = ""

    @property
    def path(self) -> Path:
        return Path(self.app.env.doc2path(self.name))

    @cached_property
    def cells(self) -> list[Any]:
        """The notebook's cells as its author wrote them. Markdown has none."""
        is_notebook = self.path.suffix == ".ipynb" and self.path.is_file()
        return json.loads(self.path.read_bytes())["cells"] if is_notebook else []

    @cached_property
    def content(self) -> BeautifulSoup:
        """The finished HTML, without the folded code and the things to press."""
        soup = BeautifulSoup(FOLDED_CODE.sub("", self.body), "html.parser")
        for control in soup.find_all(class_=CONTROLS):
            control.extract()
        return soup

    @property
    def notes(self) -> dict[str, Any]:
        """What the page tells the others about itself, once all have been read."""
        return self.app.env.metadata[self.name]

    def notes_at(self, link: nodes.Element) -> dict[str, Any]:
        """Return the notes of the page that `link` leads to, if it names no place."""
        name = docname_join(self.name, link.get("refuri", "").removesuffix(".html"))
        return self.app.env.metadata.get(name, {})

    def keep(self, kind: str, items: list[Any]) -> None:
        """Store what the page gives to the site, for builds that leave it as it is."""
        path = Path(self.app.doctreedir, kind, f"{self.name}.json")
        write(path, json.dumps(items))


def kept(app: Sphinx, kind: str) -> list[Any]:
    """Return all that the pages have stored, in the book's order."""
    names = app.env.collect_relations()
    paths = (Path(app.doctreedir, kind, f"{name}.json") for name in names)
    return [x for path in paths if path.exists() for x in json.loads(path.read_bytes())]


def write(path: Path, content: str | bytes) -> None:
    """Write a file, and make its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def find[T: nodes.Element](tree: nodes.Node, kind: type[T], name: str = "") -> list[T]:
    """List the nodes of a kind, and of the class `name` if one is given."""
    return [node for node in tree.findall(kind) if not name or name in node["classes"]]


def html(text: str) -> nodes.raw:
    return nodes.raw(text=text, format="html")


def surround(node: nodes.Element, opening: nodes.raw, closing: nodes.raw) -> None:
    node.parent.replace(node, [opening, node, closing])
