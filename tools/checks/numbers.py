"""List the numbers in a chapter's prose that nothing in the chapter bears out.

A decimal or a percentage in the text, a caption or the speaker's notes is borne out by
a number that rounds to it in an output, in the code (but for plotting code), in an R
listing or in the chapter's file in ``tests/r``. An exercise that is answered by a
number is held to more: every number in its question must be in its own code, which
works out the answer and hands it to the key.

A number that is invented, quoted from a source or plain arithmetic is declared in its
cell's metadata, as in ``"given": ["0.59", "12%"]``.
"""

import ast
import contextlib
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import nbformat
import numpy as np
from nbformat import NotebookNode

from tools.checks.notebooks import parse
from tools.contents import ROOT
from tools.site.execution import refresh, with_outputs

# Zero, the usual intervals' levels and ends, and the usual limits of R-hat.
CONVENTIONS = {"0", "2.5%", "5%", "90%", "95%", "97.5%", "100%", "1.00", "1.01", "1.05"}
NUMBER = re.compile(r"(?<![\w.])(\d+(?:,\d{3})*(?:\.\d+)?)(?!\.?\d)(%?)")
COUNTS = ["three", "four", "five", "six", "seven", "eight", "nine", "ten"]
COUNT = re.compile(rf"(?i)\b({'|'.join(COUNTS)})\b(?! decimal| significant| numbers)")
PRINTED = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?")
FENCE = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
NOT_A_QUANTITY = re.compile(
    r"""`[^`\n]*` | \]\([^)]*\) | ^\#.* | [_^]\{?\d+(?![.\d]) | \b(?:19|20)\d\d(?=[)\]])
    | \b(?i:exercises?|solution|chapters?|chains?|sections?|brms|r?stan|cmdstanr?|beast
      |arviz)\ \d[\d.]*(?:\ (?:and|to)\ \d[\d.]*)?(?<=\d)(?![\d.]*%)""",
    re.MULTILINE | re.VERBOSE,
)
ARITHMETIC = {"np": np, "math": math} | {
    function.__name__: function for function in (abs, round, min, max, sum, int, float)
}


def is_arithmetic(node: ast.AST) -> bool:
    """Say whether an expression is made of literals alone, with no result in it."""
    names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
    return names <= ARITHMETIC.keys()


def idle_assertions(source: str) -> Iterator[str]:
    """Yield the assertions, or their parts, that no change to the book can fail."""
    for node in ast.walk(parse(source)):
        if isinstance(node, ast.Assert):
            parts = (
                node.test.values if isinstance(node.test, ast.BoolOp) else [node.test]
            )
            yield from (ast.unparse(part) for part in parts if is_arithmetic(part))


def unsupported(cells: list[NotebookNode], r_checks: str = "") -> Iterator[str]:
    """Describe each number that is not borne out, given a chapter's executed cells."""
    in_chapter = [*_printed(r_checks), *_evidence(cells)]
    for at, cell in enumerate(cells):
        prose, given = _prose(cell), set(cell.metadata.get("given", []))
        own = _numeric_exercise(cells, at)
        evidence = list(_evidence(own)) if own else in_chapter
        if own:
            prose = COUNT.sub(
                lambda word: str(3 + COUNTS.index(word[1].lower())), prose
            )
        found = list(NUMBER.finditer(prose))
        for match in found:
            if match[0] in given | CONVENTIONS or not (own or {".", "%"} & {*match[0]}):
                continue
            if not _rounds_to(match[1], bool(match[2]), evidence):
                around = prose[max(match.start() - 40, 0) : match.end() + 25].split()
                where = "is not in its exercise's code" if own else "is not borne out"
                yield f"cell {at + 1}: {match[0]} {where}: …{' '.join(around)}…"
        for stale in sorted(given - {match[0] for match in found}):
            yield f"cell {at + 1}: {stale} is listed as given, and is not in the cell"


def _rounds_to(written: str, percent: bool, evidence: Iterable[float]) -> bool:
    value = float(written.replace(",", ""))
    half = 0.5001 * 10.0 ** -len(written.partition(".")[2])
    if not percent and "." not in written:
        half = 0  # a count, which is exact
    scales = (1, 100) if percent else (1,)
    return any(abs(k * abs(x) - value) <= half for x in evidence for k in scales)


def _tags(cell: NotebookNode) -> list[str]:
    return list(cell.metadata.get("tags", []))


def _prose(cell: NotebookNode) -> str:
    described = cell.metadata.get("mystnb", {})
    parts = [
        FENCE.sub("", cell.source) if cell.cell_type == "markdown" else "",
        described.get("figure", {}).get("caption", ""),
        cell.metadata.get("notes", ""),
    ]
    plain = "\n".join(parts).replace("{,}", ",").replace("\\%", "%")
    return NOT_A_QUANTITY.sub(" ", plain)


def _numeric_exercise(cells: list[NotebookNode], at: int) -> list[NotebookNode]:
    """Return an exercise's cells, if cell `at` asks its question and wants a number."""
    starts = [
        k for k, cell in enumerate(cells) if cell.source.startswith("### Exercise")
    ]
    first = max((k for k in starts if k <= at), default=len(cells))
    last = min((k for k in starts if k > at), default=len(cells))
    question = cells[first:last]
    forms = [k for k in range(at, last) if "exercise" in _tags(cells[k])]
    lettered = any(re.search(r"^\(a\) ", c.source, re.MULTILINE) for c in question)
    return (
        question if forms and not lettered and cells[at].cell_type == "markdown" else []
    )


def _evidence(cells: list[NotebookNode]) -> Iterator[float]:
    for cell in cells:
        if cell.cell_type == "markdown":
            yield from _printed(" ".join(FENCE.findall(cell.source)))
            continue
        if "hide-input" not in _tags(cell):
            yield from _constants(cell.source)
        for output in cell.get("outputs", []) if "explore" not in _tags(cell) else []:
            shown = output.get("data", {})
            if not any(kind.startswith("image/") for kind in shown):
                text = output.get("text") or shown.get("text/plain", "")
                yield from _printed("".join(text))


def _printed(text: str) -> Iterator[float]:
    return (float(number.replace(",", "")) for number in PRINTED.findall(text))


def _constants(source: str) -> Iterator[float]:
    """Yield the code's literal numbers, and the values of arithmetic on them."""
    for node in ast.walk(parse(source)):
        computed = isinstance(node, ast.Constant | ast.BinOp | ast.Call)
        if computed and is_arithmetic(node):
            with contextlib.suppress(TypeError, ValueError, ArithmeticError):
                value = eval(ast.unparse(node), dict(ARITHMETIC))
                if isinstance(value, int | float | str):
                    yield from _printed(str(value))


def faults(path: Path) -> list[str]:
    """List a chapter's unsupported numbers and idle assertions."""
    refresh(ROOT, [path])
    notebook = with_outputs(ROOT, path, nbformat.read(path, as_version=4))
    cells = notebook["cells"]
    r_checks = ROOT / "tests" / "r" / f"{path.stem}.R"
    in_r = r_checks.read_text("utf-8") if r_checks.exists() else ""
    found = list(unsupported(cells, in_r))
    return found + [
        f"cell {at + 1}: arithmetic on literals: assert {test}"
        for at, cell in enumerate(cells)
        if cell.cell_type == "code"
        for test in idle_assertions(cell.source)
    ]
