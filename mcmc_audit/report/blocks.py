"""The few kinds of thing that a report is made of, in no particular format."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from ..checks.verdict import Link
from .panels import Plot

BOOK = "Markov Chain Monte Carlo for Linguists"


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    """Text, perhaps with a few bold words before it and a link to the book after it."""

    text: str
    lead: str = ""
    link: Link | None = None
    role: Literal["", "passed", "failed", "aside", "methods"] = ""


class Code(NamedTuple):
    text: str


class Cell(NamedTuple):
    """An entry in a table, with a remark in smaller type."""

    text: str
    remark: str = ""


class Table(NamedTuple):
    head: Sequence[str]
    rows: Sequence[Sequence[Cell]]


type Block = Heading | Paragraph | Code | Table | Plot
# Where a section of the book can be reached from this report, if it can.
type Address = Callable[[Link], str | None]


def cited(link: Link) -> str:
    return f'chapter {link.number}, "{link.section}"'


def on_site(book: str | None) -> Address:
    """Link to the site at the address `book`, or nowhere if there is none."""
    root = (book or "").removesuffix("index.html").rstrip("/")
    return lambda link: f"{root}/{link.address}" if root else None
