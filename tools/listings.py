"""A page's R listings and what each is for, for the site and ``make r-test``."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal

from markdown_it import MarkdownIt

MARK = "<!-- run-r -->"  # in a Markdown page, which has no cells to tag


@dataclass
class Listing:
    """The code in an R fence.

    Attributes
    ----------
    role
        ``run`` needs only base R, and ``copy`` needs more. A ``starter`` and a
        ``solution`` belong to the exercise whose number is `exercise`.
    """

    code: str
    role: Literal["copy", "run", "starter", "solution"]
    exercise: str = ""


def listings(page: Path) -> list[Listing]:
    """Return a page's R listings, in order."""
    if page.suffix != ".ipynb":
        return list(_fences(page.read_text("utf-8")))
    cells = json.loads(page.read_bytes())["cells"]
    found = [list(_fences(_text(cell), "run-r" in _tags(cell))) for cell in cells]
    for index, cell in enumerate(cells):
        number = re.search(r"check\(\s*[\"'](.+?)[\"']", "".join(cell["source"]))
        if not (number and {"exercise", "needs-code"} <= _tags(cell)):
            continue
        before = [each for i in statement(cells, index) for each in found[i]]
        after = [each for i in _solution(cells, index) for each in found[i]]
        if before:
            before[-1].role, before[-1].exercise = "starter", number[1]
        if after:
            after[-1].role, after[-1].exercise = "solution", number[1]
    return [listing for in_cell in found for listing in in_cell]


def statement(cells: list[Any], index: int) -> list[int]:
    """Return the cells that set the exercise in cell `index`, from its heading on."""
    start = index
    while start and not {"exercise", "solution"} & _tags(cells[start - 1]):
        start -= 1
        tokens = MarkdownIt().parse(_text(cells[start]))
        if any(token.type == "heading_open" for token in tokens):
            break
    return [i for i in range(start, index) if "notebook-only" not in _tags(cells[i])]


def _solution(cells: list[Any], index: int) -> list[int]:
    """Return the cell that explains the exercise in cell `index`, if there is one."""
    rest = range(index + 1, len(cells))
    own = takewhile(lambda i: "exercise" not in _tags(cells[i]), rest)
    return [i for i in own if "{admonition} Solution" in _text(cells[i])][:1]


def _tags(cell: Any) -> set[str]:
    return set(cell["metadata"].get("tags", []))


def _text(cell: Any) -> str:
    return "".join(cell["source"]) if cell["cell_type"] == "markdown" else ""


def _fences(text: str, runs: bool = False) -> Iterator[Listing]:
    marked = False
    for token in MarkdownIt().parse(text):
        language = token.info.strip().lower()
        if token.type == "fence" and language in ("r", "{code-block} r"):
            yield Listing(token.content, "run" if runs or marked else "copy")
        elif token.type == "fence" and language.startswith("{"):  # a directive's body
            yield from _fences(token.content, runs)
        marked = token.content.strip() == MARK
