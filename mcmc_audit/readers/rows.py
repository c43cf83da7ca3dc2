"""Rows of text as an array of numbers. NumPy parses them; we say what is wrong."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import batched, islice
from pathlib import Path

import numpy as np

from mcmc_helpers._checks import Array

from .files import (
    MAX_VALUES,
    NOT_UTF8,
    TOO_LARGE,
    TOP,
    FileError,
    Line,
    lines_of,
    uncommented,
)
from .sampler_statistics import SPELLING

BATCH = 200_000  # numbers parsed at a time, which bounds the text held in memory
# An empty cell is not among these: it is what a line that was cut off ends in.
WORDS = {"na": np.nan, "--": np.nan, "true": 1.0, "false": 0.0}
# A word, a set, a vector, a model as BayesTraits writes it, or a tree.
WORD = re.compile(r"[^\W\d]|[{\[']|\(.*;$")
DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+([eE][-+]?\d+)?")
MANTISSA = re.compile(r"(?<![\d.,eE])(?<![eE][-+])\d+(?:[.,]\d*)?")


@dataclass(frozen=True)
class Layout:
    """How a file's rows are written. A column without a name holds row names.

    `if_ragged` is the cause and the remedy of a row that is too short or too long.
    """

    path: Path
    names: list[str]
    separator: str = ","
    decimal: str = "."
    ignored: frozenset[int] = frozenset()
    if_ragged: str = "it was cut off or damaged. Save the whole run again."

    @property
    def skipped(self) -> tuple[str, ...]:
        """The names of the columns of words."""
        return tuple(self.names[i] for i in sorted(self.ignored))

    @property
    def kept(self) -> list[int]:
        """The places of the columns that are read."""
        return [i for i, x in enumerate(self.names) if x and i not in self.ignored]


def cells_of(path: Path, text: str, separator: str) -> list[str]:
    """Split one line into its cells."""
    try:
        line = text.rstrip("\n")
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise FileError(
            path, f"this is not a table ({error}). Save it again."
        ) from error
    return [cell.strip() for cell in cells]


def layout_of(path: Path, header: str, top: list[Line], separator: str) -> Layout:
    """Find the column names, and from the top rows the decimal mark and any words."""
    if "\N{REPLACEMENT CHARACTER}" in header:
        raise FileError(path, NOT_UTF8)
    names = _rejoined(cells_of(path, header, separator), header, separator)
    rows = [cells_of(path, text, separator) for _, text in top]
    if rows and all(len(row) == len(names) + 1 for row in rows):
        if not any(row[-1] for row in rows):
            names = [*names, ""]  # each row ends in a separator
        elif all(row[0].isdecimal() for row in rows):
            names = ["", *names]  # write.table gives the row names no heading
    elif rows and not names[-1] and all(len(row) == len(names) - 1 for row in rows):
        names.pop()  # only the header does
    cells = (cell for row in rows for cell in row)
    decimal = "," if any(map(DECIMAL_COMMA.fullmatch, cells)) else "."
    # BEAST can log words, such as the state at the root, and a user may add remarks.
    # But the sampler's record, and a row's place in its chain, must not go unseen.
    words = frozenset(
        i
        for i, (name, *column) in enumerate(zip(names, *rows, strict=False))
        if name and name[0] != "." and name.lower() not in SPELLING
        if any(column) and all(_is_word(cell) for cell in column if cell)
    )
    return Layout(path, names, separator, decimal, words)


def _is_word(cell: str) -> bool:
    return bool(WORD.match(cell)) and _number(cell, ".") is None


def _rejoined(cells: list[str], header: str, separator: str) -> list[str]:
    """Mend the names that ``quote = FALSE`` lets fall apart at their commas."""
    quoted = set(re.findall(r'"([^"]*)"', header))
    names: list[str] = []
    for cell in cells:
        last = names[-1] if names else ""
        # A level from R's cut opens and closes with different brackets: [20,30).
        unclosed = sum(map(last.count, "[(")) > sum(map(last.count, "])"))
        if unclosed and last not in quoted and separator in ", ":
            names[-1] += separator + cell
        else:
            names.append(cell)
    return names


def check_rows(layouts: list[Layout]) -> None:
    """Refuse files with too many numbers, in a small part of the time of parsing."""
    # A number takes two bytes or more, and zipping shrinks it a thousandfold at most.
    if sum(each.path.stat().st_size for each in layouts) * 500 <= MAX_VALUES:
        return
    room = MAX_VALUES // len(layouts[0].names)
    for each in layouts:
        room -= sum(1 for _ in islice(uncommented(lines_of(each.path)), 1, room + 2))
        if room < 0:
            raise FileError(each.path, TOO_LARGE)


def digits_of(top: list[Line], layout: Layout) -> int | None:
    """Return the most significant digits that any number in the top rows has."""
    share = 20_000 // max(1, len(top))
    cells = " ".join(text[:share].replace(layout.separator, " ") for _, text in top)
    if layout.separator == layout.decimal:
        cells = " ".join(text[:share].replace('","', " ") for _, text in top)
    digits = (re.sub(r"\D", "", x).strip("0") for x in MANTISSA.findall(cells))
    return max(map(len, digits), default=0) or None


def read_rows(lines: Iterable[Line], layout: Layout) -> Array:
    """Return the (column, row) numbers of the columns that are kept."""
    kept = layout.kept
    nameless = [i for i, name in enumerate(layout.names) if not name]
    parts = [np.empty((0, len(kept)))]
    for batch in batched(lines, max(TOP, BATCH // len(layout.names))):  # noqa: B911
        numbers = _plain(batch, layout)
        if numbers is None:
            numbers = np.array([_row(line, layout) for line in batch])
        for i in nameless:
            if not _row_names(numbers[:, i], i):
                raise FileError(layout.path, _nameless(i))
        parts.append(numbers[:, kept] if len(kept) < len(layout.names) else numbers)
    return (parts[1] if len(parts) == 2 else np.concatenate(parts)).T


def _plain(lines: tuple[Line, ...], layout: Layout) -> Array | None:
    """Parse rows that hold nothing but numbers, as nearly all do; else give None."""
    texts = [text for _, text in lines]
    if layout.decimal == ",":
        if layout.separator == "," or any("." in text for text in texts):
            return None
        texts = [text.replace(",", ".") for text in texts]
    if not layout.names[-1]:
        end = layout.separator + "\n"
        texts = [text.replace(end, layout.separator + "nan\n") for text in texts]
    try:
        numbers = np.loadtxt(
            texts, delimiter=layout.separator, comments=None, quotechar='"', ndmin=2
        )
    except ValueError:
        return None
    return numbers if numbers.shape == (len(lines), len(layout.names)) else None


def _number(cell: str, decimal: str) -> float | None:
    """Return the number that a cell holds, if it holds one."""
    if "_" in cell or (decimal == "," and "." in cell):
        return None
    try:
        return float(cell.replace(decimal, "."))
    except ValueError:
        return WORDS.get(cell.lower())


def _row(line: Line, layout: Layout) -> list[float]:
    """Read one row cell by cell, and say what is wrong with it, if anything."""
    number, text = line
    cells = cells_of(layout.path, text, layout.separator)
    if len(cells) != len(layout.names) or text.count('"') % 2:
        raise FileError(
            layout.path,
            f"line {number} fills {len(cells)} columns, not {len(layout.names)}, so "
            f"{layout.if_ragged}",
        )
    values = []
    for i, (name, cell) in enumerate(zip(layout.names, cells, strict=True)):
        value = _number(cell, layout.decimal)
        if value is None and i not in layout.ignored and (name or (i and cell)):
            fault = _no_number(number, name, cell, layout) if name else _nameless(i)
            raise FileError(layout.path, fault)
        values.append(np.nan if value is None else value)
    return values


def _row_names(column: Array, position: int) -> bool:
    """Say whether a nameless column is empty or labels the rows, and so can go."""
    values = column[~np.isnan(column)]
    whole = bool((values == values.round()).all())
    return whole and (position == 0 or len(set(values)) == len(values))


def _nameless(position: int) -> str:
    return f"column {position + 1} has values but no name. Name it, or remove it."


def _no_number(number: int, name: str, cell: str, layout: Layout) -> str:
    if re.fullmatch(r"[-+]?\d+([.,]\d+)+([eE][-+]?\d+)?", cell):
        return (
            f"line {number} has {cell[:40]!r} in the column {name!r}, but the file's "
            f"decimal mark seems to be {layout.decimal!r}. Save it with one decimal "
            "mark throughout, and no mark between thousands."
        )
    found = f"{cell[:40]!r}, not a number," if cell else "an empty cell"
    return (
        f"line {number} has {found} in the column {name!r}. The file was cut off or "
        "edited: save only the draws, all as plain numbers."
    )
