"""Name each question by what it asks, so that a stored answer follows it.

A question keeps its name when it is renumbered or moved within its chapter. It gets a
new one when its words, or its right answer, change.
"""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from ..listings import statement
from .cells import is_prediction, metadata, tagged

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


def name_questions(app: Sphinx, doctree: nodes.document) -> None:
    docname = app.env.docname
    for box in filter(is_prediction, doctree.findall(nodes.admonition)):
        given = metadata(box).get("predict")
        right = given.get("answer") if isinstance(given, dict) else None
        box["stored_as"] = names(docname, box.astext(), right)
    if (path := Path(app.env.doc2path(docname))).suffix != ".ipynb":
        return
    cells = json.loads(path.read_bytes())["cells"]
    for cell in tagged(doctree, "exercise"):
        # A practice run brings its own question, and is named by its draws.
        if (key := cell["key"]) and "question" not in key:
            key |= names(docname, words_of(cells, cell["cell_index"]), key["right"])


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", name_questions, priority=410)  # once they are arranged
