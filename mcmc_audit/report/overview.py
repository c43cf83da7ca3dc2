"""A row for each of several fits."""

from collections.abc import Sequence

from ..checks.verdict import Verdict
from .blocks import Cell, Table
from .outline import DIAGNOSTICS, found, worst_cells

HEAD = [Cell(name) for name in ("fit", *DIAGNOSTICS, "verdict")]


def row(name: str, verdict: Verdict | str) -> list[Cell]:
    """Sum up a fit under the columns of `HEAD`, or as unread if given the reason."""
    if isinstance(verdict, str):
        return [Cell(name), *[Cell("")] * len(DIAGNOSTICS), Cell("not read")]
    if verdict.causes:
        remark = f"({verdict.causes[0].kind.replace('_', ' ')})"
    elif verdict.unchecked and not verdict.problems:
        remark = "(not fully checked)"
    else:
        remark = ""
    words = found(verdict) + ("" if verdict.problems else " found")
    return [Cell(name), *worst_cells(verdict.run), Cell(words, remark)]


def overview(rows: Sequence[Sequence[Cell]]) -> Table:
    """Make a table with each verdict beside its name, where a phone will show it."""
    head, *body = ([name, verdict, *rest] for name, *rest, verdict in [HEAD, *rows])
    return Table([cell.text for cell in head], body)
