"""Name each question by what it asks, so that a stored answer follows it.

A question keeps its name when it is renumbered or moved within its chapter. It gets a
new one when its words, or its right answer, change. The welcome page's map lists the
exercises by these names, and ``questions.js`` shows which of them are solved.
"""

import hashlib
import json
import re
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes

from ..listings import statement
from .cells import metadata, tagged
from .page import Page, find, html

# The first release stored answers under other names: an exercise's number, or a
# prediction's words. This gives the old name of each question as it then stood.
FORMERLY = json.loads(Path(__file__).with_name("former_names.json").read_bytes())


def names(docname: str, words: str, right: Any) -> dict[str, str]:
    """Return a question's ``id``, and ``formerly`` if it was released under another."""
    content = json.dumps([docname, words.split(), right])
    name = hashlib.sha256(content.encode()).hexdigest()[:16]
    return {"id": name} | ({"formerly": FORMERLY[name]} if name in FORMERLY else {})


def words_of(cells: list[Any], index: int) -> str:
    """Return what the exercise in cell `index` asks, without its number or links."""
    setting = [cells[i] for i in statement(cells, index)]
    text = "\n".join("".join(cell["source"]) for cell in setting)
    if "needs-code" in cells[index]["metadata"]["tags"]:  # any starter will do
        prose = (c["source"] for c in setting if c["cell_type"] == "markdown")
        text = re.sub(r"(?s)```r\n.*?```", "", "\n".join(map("".join, prose)))
    text = re.split(r"(?m)^#+ Exercise [\d.]+", text)[-1]
    return re.sub(r"\[([^][]*)\]\([^()]*\)", r"\1", text)


def name_questions(page: Page) -> None:
    """Name the page's questions, and note the exercises that can be answered in it."""
    for box in find(page.tree, nodes.admonition, "predict"):
        given = metadata(box).get("predict")
        right = given.get("answer") if isinstance(given, dict) else None
        box["stored_as"] = names(page.name, box.astext(), right)
    listed = page.notes["exercises"] = []
    for cell in tagged(page.tree, "exercise"):
        if key := cell["key"]:
            # A practice run brings its own question, and is named by its draws.
            if page.cells and "question" not in key:
                words = words_of(page.cells, cell["cell_index"])
                key |= names(page.name, words, key["right"])
            listed.append({k: key[k] for k in ("id", "formerly") if k in key})


def add_to_map(page: Page) -> None:
    for table in find(page.tree, nodes.table, "map"):
        for link in find(table, nodes.reference):
            if exercises := page.notes_at(link).get("exercises"):
                listed = escape(json.dumps(exercises))
                place = f'<span class="done" data-exercises="{listed}"></span>'
                link.parent.append(html(place))
