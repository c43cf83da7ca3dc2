"""Tables of numbers in text. NumPy parses them; we say what is wrong."""

import csv
import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import batched, dropwhile, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mcmc_helpers._checks import Array

from ..fit import Fit
from ..record import Record
from .columns import by_chain, check_positions, from_chains, named, standard
from .files import (
    NOT_UTF8,
    SAVE,
    TABLE_HEADER,
    TOP,
    Line,
    check_size,
    lines_of,
    uncommented,
)
from .sampler import SPELLING

BATCH = 200_000  # numbers parsed at a time, which bounds the text held in memory
# An empty cell is not among these: it is what a line that was cut off ends in.
WORDS = {"na": np.nan, "--": np.nan, "true": 1.0, "false": 0.0}
# A word, a set, a vector, a model as BayesTraits writes it, or a tree.
WORD = re.compile(r"[^\W\d]|[{\[']|\(.*;$")
DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+([eE][-+]?\d+)?")
# In a table of draws, the separator is whatever stands beside the name .chain.
SEPARATOR = re.compile(r'([,;\t|]) *"?\.chain\b|\.chain"? *([,;\t|])', re.IGNORECASE)


def read_table(path: Path) -> Fit:
    """Read a table from R's ``as_draws_df``: a row for each draw, of every chain."""
    # A spreadsheet may have a title or a "sep=" line above the column names.
    above = islice(lines_of(path), TOP)
    header = next((x for x in above if re.search(TABLE_HEADER, x[1])), (0, "unknown"))
    found = SEPARATOR.search(header[1])
    table = Table(path, header, (found[1] or found[2]) if found else " ")
    table.survey()
    check_positions(table.names)
    if not table.count():
        raise ValueError(f"the table has no rows. Please {SAVE}.")
    record = Record(digits=table.digits(), skipped=table.skipped)
    columns = named(table.names, table.numbers(table.rows()))
    return from_chains(by_chain(columns), record)


@dataclass
class Table:
    """The rows of a text file that lie below the line of its column names.

    Attributes
    ----------
    from_sampler
        Whether there may be comments among the rows, and a last row that is still
        being written. Reading up to such a row sets `unfinished`, and leaves it out.
    if_ragged
        The cause and the remedy of a row that is too short or too long.
    headings
        The heading of each column, which may be "".
    ignored
        The places of the columns that are not read.
    """

    path: Path
    header: Line
    separator: str = ","
    from_sampler: bool = False
    if_ragged: str = "it was cut off or damaged. Save the whole run again."

    def __post_init__(self) -> None:
        if "\N{REPLACEMENT CHARACTER}" in self.header[1]:
            raise ValueError(NOT_UTF8)
        self.headings = list(map(standard, self._rejoined(self.header[1])))
        self.decimal, self.ignored, self.unfinished = ".", set[int](), False

    @property
    def names(self) -> list[str]:
        """The names of the columns that are read."""
        return [x for i, x in enumerate(self.headings) if i not in self.ignored]

    @property
    def skipped(self) -> tuple[str, ...]:
        """The names of the columns of words."""
        return tuple(filter(None, (self.headings[i] for i in sorted(self.ignored))))

    def survey(self) -> None:
        """Learn from the top rows what R, or a spreadsheet, has done to the table."""
        rows = [self._cells(text) for _, text in islice(self.rows(), TOP)]
        spare = {len(row) - len(self.headings) for row in rows}
        if spare == {1} and not any(row[-1] for row in rows):
            self.headings.append("")  # each row ends in a separator
        elif spare == {1} and all(row[0].isdecimal() for row in rows):
            self.headings.insert(0, "")  # write.table gives the row names no heading
        elif spare == {-1} and not self.headings[-1]:
            self.headings.pop()  # only the header ends in a separator
        if any(DECIMAL_COMMA.fullmatch(cell) for row in rows for cell in row):
            self.decimal = ","
        for i, (name, *cells) in enumerate(zip(self.headings, *rows, strict=False)):
            # BEAST can log words, such as the state at the root, and a user may add
            # remarks. But a row's place and the sampler's record must not go unseen.
            needed = name.startswith(".") or name.lower() in SPELLING
            words = any(cells) and all(map(self._is_word, filter(None, cells)))
            if (words and not needed) or (not name and self._are_row_names(cells, i)):
                self.ignored.add(i)
            elif not name:
                raise ValueError(
                    f"column {i + 1} has values but no name. Name it, or remove it."
                )

    def rows(self) -> Iterator[Line]:
        """Yield the number and text of each row."""
        lines = dropwhile(lambda line: line[0] <= self.header[0], lines_of(self.path))
        for line in uncommented(lines) if self.from_sampler else lines:
            if self.from_sampler and not line[1].endswith("\n"):
                self.unfinished = True  # even its last number may be cut short
            else:
                yield line

    def count(self) -> int:
        """Count the rows and refuse too many, in a fraction of the time of parsing."""
        rows = sum(1 for _ in self.rows())
        check_size(rows, len(self.names))
        return rows

    def digits(self) -> int | None:
        """Return the most significant digits that any number in the top rows has."""
        top = islice(self.rows(), TOP)
        cells = (cell for _, text in top for cell in self._cells(text[:1000]))
        mantissas = (re.split(r"[^-+\d.,]", cell)[0] for cell in cells)
        digits = (re.sub(r"\D", "", mantissa).strip("0") for mantissa in mantissas)
        return max(map(len, digits), default=0) or None

    def numbers(self, rows: Iterator[Line]) -> Array:
        """Return the (column, row) numbers of some rows, in the order of `names`."""
        parts = [np.empty((0, len(self.headings)))]
        for batch in batched(rows, max(TOP, BATCH // len(self.headings))):  # noqa: B911
            try:
                parts.append(self._plain([text for _, text in batch]))
            except ValueError:
                parts.append(np.array([self._row(*line) for line in batch]))
        if self.ignored:
            parts = [np.delete(part, list(self.ignored), axis=1) for part in parts]
        return np.concatenate(parts).T

    def _plain(self, texts: list[str]) -> Array:
        """Parse rows that hold nothing but numbers, as nearly all do."""
        if self.decimal != ".":
            swap = str.maketrans(",.", ".,")
            texts = [text.translate(swap) for text in texts]
        return np.loadtxt(
            texts,
            delimiter=self.separator,
            comments=None,
            quotechar='"',
            converters=dict.fromkeys(self.ignored, lambda _: np.nan),
        ).reshape(len(texts), len(self.headings))

    def _row(self, number: int, text: str) -> list[float | None]:
        """Read one row cell by cell, and say what is wrong with it, if anything."""
        cells = self._cells(text)
        if len(cells) != len(self.headings) or text.count('"') % 2:
            raise ValueError(
                f"line {number} fills {len(cells)} columns, not {len(self.headings)}, "
                f"so {self.if_ragged}"
            )
        row = [0 if i in self.ignored else self._number(x) for i, x in enumerate(cells)]
        if None not in row:
            return row
        cell, name = cells[row.index(None)], self.headings[row.index(None)]
        if re.fullmatch(r"[-+]?\d+([.,]\d+)+([eE][-+]?\d+)?", cell):
            raise ValueError(
                f"line {number} has {cell[:40]!r} in the column {name!r}, but the "
                f"file's decimal mark seems to be {self.decimal!r}. Save it with one "
                "decimal mark throughout, and no mark between thousands."
            )
        found = f"{cell[:40]!r}, not a number," if cell else "an empty cell"
        raise ValueError(
            f"line {number} has {found} in the column {name!r}. The file was cut off "
            "or edited: save only the draws, all as plain numbers."
        )

    def _number(self, cell: str) -> float | None:
        if "_" in cell or (self.decimal == "," and "." in cell):
            return None
        try:
            return float(cell.replace(self.decimal, "."))
        except ValueError:
            return WORDS.get(cell.lower())

    def _is_word(self, cell: str) -> bool:
        return bool(WORD.match(cell)) and self._number(cell) is None

    def _are_row_names(self, cells: list[str], place: int) -> bool:
        """Say whether a nameless column is empty or labels the rows, and so can go."""
        numbers = [x for x in map(self._number, cells) if x is not None and x == x]
        whole = all(x.is_integer() for x in numbers)
        return whole and (place == 0 or len(set(numbers)) == len(numbers))

    def _cells(self, text: str) -> list[str]:
        rows = csv.reader([text], delimiter=self.separator, skipinitialspace=True)
        try:
            return [cell.strip() for cell in next(rows)]
        except csv.Error as error:
            raise ValueError(f"this is no table ({error}). Save it again.") from error

    def _rejoined(self, header: str) -> list[str]:
        """Mend the names that ``quote = FALSE`` lets fall apart at their commas."""
        quoted, names = set(re.findall(r'"([^"]*)"', header)), list[str]()
        for cell in self._cells(header):
            last = names[-1] if names else ""
            # A level from R's cut opens and closes with different brackets: [20,30).
            unclosed = sum(map(last.count, "[(")) > sum(map(last.count, "])"))
            if unclosed and last not in quoted and self.separator in ", ":
                names[-1] += self.separator + cell
            else:
                names.append(cell)
        return names


class Header(NamedTuple):
    """What a chain's file says above its draws.

    `analysis` has all that the chains of a run share, or None for what is not stated.
    Each key says how two chains differ that do not share it, with {} for the values.
    Of the `settings`, "job", "copy", "id" and "seed" tell which were started together.
    """

    table: Table
    settings: dict[str, Any]
    analysis: dict[str, Hashable]
