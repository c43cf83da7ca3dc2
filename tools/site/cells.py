"""What a cell's tags and metadata do to it, in every format.

Once a page is read, each block has its cell's ``cell_metadata`` and, if there is any,
the class ``cell-N``, where N is the cell's index. The tree has these parts for the
site, slides and PDF to dress:

``admonition.dropdown``
    A fold. It holds its ``keen`` cells, or its ``solution`` cell. A solution's fold
    also has the class ``solution``.
``admonition.predict``
    A prediction. ``container.outcome`` follows it, with everything up to the end of
    the cell tagged ``reveal``.
``container.tag_exercise``
    An exercise's code, without its output. Its ``key`` is the answer key, or None.
"""

import json
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import takewhile
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.util import logging

from .execution import with_outputs
from .page import Page, find

logger = logging.getLogger(__name__)

# The book's own (see docs/publishing.md), and then Jupyter Book's and nbval's.
TAGS = (
    *("exercise", "explore", "keen", "lecture", "lesson", "needs-code"),
    *("notebook-only", "reveal", "run-r", "slide", "solution", "stored-run"),
    *("hide-cell", "hide-input", "hide-output", "remove-cell", "remove-input"),
    *("remove-output", "remove-stderr", "remove-stdout", "raises-exception"),
    *("skip-execution", "full-width", "margin", "scroll-input", "scroll-output"),
    *("output_scroll", "nbval-skip", "nbval-ignore-output", "nbval-raises-exception"),
)
PREDICT = re.compile(r"\{admonition\} +Predict\b")
LINES = 10_000  # MyST-NB numbers the lines of cell N, counted from 1, from N times this
# Docutils refuses an admonition with no text, but a fold may hold only keen cells.
EMPTY_FOLD = re.compile(r"^(:class: dropdown\s*\n)(:::+)[ \t]*$", re.MULTILINE)


def metadata(node: nodes.Node) -> dict[str, Any]:
    """Return the metadata of the cell that a block came from."""
    return node.get("cell_metadata", {}) if isinstance(node, nodes.Element) else {}


def has_tag(node: nodes.Node, tag: str) -> bool:
    return tag in metadata(node).get("tags", [])


def is_code(node: nodes.Node | None) -> bool:
    return isinstance(node, nodes.container) and node.get("nb_element") == "cell_code"


def tagged(doctree: nodes.Element, tag: str) -> list[nodes.container]:
    """Return the code cells that carry `tag`."""
    return find(doctree, nodes.container, f"tag_{tag}")


def drop(cell: nodes.Element, part: str) -> list[nodes.container]:
    """Remove and return the ``"cell_input"`` or the ``"cell_output"`` of a cell."""
    parts = find(cell, nodes.container, part)
    for child in parts:
        child.parent.remove(child)
    return parts


def is_fold(node: nodes.Node | None) -> bool:
    """Say whether `node` is an admonition with the class ``dropdown``."""
    return isinstance(node, nodes.admonition) and "dropdown" in node["classes"]


def before(node: nodes.Element) -> list[nodes.Node]:
    """Return the siblings before `node`, nearest first."""
    return node.parent.children[: node.parent.index(node)][::-1]


def after(node: nodes.Element) -> list[nodes.Node]:
    """Return the siblings after `node`, as far as the next heading."""
    rest = node.parent.children[node.parent.index(node) + 1 :]
    return list(takewhile(lambda block: not isinstance(block, nodes.section), rest))


def move(blocks: list[nodes.Node], home: nodes.Element) -> None:
    for block in blocks:
        block.parent.remove(block)
        home.append(block)


def faults(cell: dict[str, Any]) -> Iterator[str]:
    """Say what in a cell's tags and metadata would otherwise be passed over."""
    tags = cell["metadata"].get("tags", [])
    for tag in tags:
        if tag not in TAGS:
            near = get_close_matches(tag.lower(), TAGS, 1)
            advice = f"Is it {near[0]!r}?" if near else "See docs/publishing.md."
            yield f"There is no cell tag {tag!r}. {advice}"
    asks = cell["cell_type"] == "markdown" and PREDICT.search("".join(cell["source"]))
    if asks and "predict" not in cell["metadata"] and "notebook-only" not in tags:
        yield (
            "This Predict box has no answer. Give it in the cell's metadata, as in "
            '"predict": {"answer": "b"}.'
        )


def prepare(page: Page, source: str) -> str:
    """Return a notebook's source as MyST-NB should see it: checked, and already run."""
    if page.path.suffix != ".ipynb":
        if re.search(r"^(```|:::)+\{code-cell\}|\} Predict|^\+\+\+", source, re.M):
            print(
                f"{page.name}.md is Markdown, so it gets no slides or answer buttons, "
                "and `make test` does not run it. `.venv/bin/mystnb-to-jupyter` makes "
                "a notebook of it, which has all three."
            )
        return source
    notebook = with_outputs(Path(page.app.srcdir), page.path, json.loads(source))
    notebook["metadata"].setdefault("mystnb", {})["execution_mode"] = "off"
    notebook["metadata"].setdefault("language_info", {"name": "ipython3"})
    notebook["metadata"].pop("source_map", None)  # it would number lines in another way
    for number, cell in enumerate(notebook["cells"], start=1):
        for fault in faults(cell):
            logger.warning(fault, location=(page.name, number * LINES))
        if cell["cell_type"] == "markdown":
            cell["source"] = EMPTY_FOLD.sub(r"\1<!-- -->\n\2", "".join(cell["source"]))
        tags = cell["metadata"].get("tags", [])
        if "notebook-only" in tags:
            tags.append("remove-cell")
        if "hide-input" in tags:
            tags.remove("hide-input")  # or MyST-NB would add a fold to the book's own
    return json.dumps(notebook)


def blocks(parent: nodes.Element) -> Iterator[nodes.Element]:
    """Yield a page's paragraphs, cells and so on, in reading order."""
    for child in parent.children:
        if isinstance(child, nodes.section):
            yield from blocks(child)
        elif isinstance(child, nodes.Element):
            yield child


def trace_to_cells(page: Page) -> None:
    """Give each block its cell's metadata, which MyST-NB keeps only for code."""
    cells = dict(enumerate(cell["metadata"] for cell in page.cells))
    for block in blocks(page.tree):
        if given := cells.get(index := (block.line or 0) // LINES - 1):
            block["cell_metadata"] = given
            block["classes"].append(f"cell-{index}")


def take_key(cell: nodes.container) -> None:
    """Drop an exercise's "Not answered yet", and keep the key that came with it."""
    cell["key"] = None
    for output in drop(cell, "cell_output"):
        for raw in output.findall(nodes.raw):
            page = BeautifulSoup(raw.astext(), "html.parser")
            if verdict := page.select_one("[data-key]"):
                cell["key"] = json.loads(str(verdict["data-key"]))


def join_solution(cell: nodes.container) -> None:
    """Put a solution's code with its reasoning. If that was removed, so is the code."""
    since = takewhile(lambda block: not has_tag(block, "exercise"), before(cell))
    fold = next(filter(is_fold, since), None)
    cell.parent.remove(cell)
    if isinstance(fold, nodes.Element):
        fold.append(cell)
        fold["classes"].append("solution")


def join_keen(fold: nodes.admonition) -> None:
    def belongs(block: nodes.Node) -> bool:
        title = block[0].astext() if isinstance(block, nodes.admonition) else ""
        return has_tag(block, "keen") and not title.startswith("For the keen")

    move(list(takewhile(belongs, after(fold))), fold)


def is_prediction(node: nodes.Node) -> bool:
    if not isinstance(node, nodes.admonition):
        return False
    return "predict" in metadata(node) or bool(re.match(r"Predict\b", node[0].astext()))


def gather_outcome(box: nodes.admonition) -> None:
    """Wrap what would give a prediction away: with no ``reveal``, all the section."""
    rest = list(takewhile(lambda block: not is_prediction(block), after(box)))
    ends = [i for i, block in enumerate(rest) if has_tag(block, "reveal")]
    outcome = nodes.container(classes=["outcome"])
    move(rest[: ends[-1] + 1] if ends else rest, outcome)
    box.parent.insert(box.parent.index(box) + 1, outcome)


def arrange(page: Page) -> None:
    trace_to_cells(page)
    for cell in tagged(page.tree, "exercise"):
        take_key(cell)
    for cell in tagged(page.tree, "solution"):
        join_solution(cell)
    for fold in find(page.tree, nodes.admonition, "dropdown"):
        join_keen(fold)
    for box in filter(is_prediction, find(page.tree, nodes.admonition)):
        box["classes"].append("predict")
        if "predict" in metadata(box):
            gather_outcome(box)
