"""A report as plain text, for a terminal."""

from collections.abc import Callable, Iterable, Sequence
from textwrap import fill
from unicodedata import combining, east_asian_width

from .explanation import Link
from .outline import Block, Code, Heading, Headline, Paragraph, Table
from .wording import printable

WIDTH = 79

# Where a section of the book can be reached from this report, if it can.
type Address = Callable[[Link], str | None]


def as_text(blocks: Iterable[Block], book: str | None = None) -> str:
    """Write all but the plots, with links to the site at `book` if that is given."""
    address = on_site(book)
    return "\n\n".join(filter(None, (_block(block, address) for block in blocks)))


def cited(link: Link) -> str:
    return f'chapter {link.number}, "{link.section}"'


def on_site(book: str | None) -> Address:
    """Link to the site at the address `book`, or nowhere if there is none."""
    root = (book or "").removesuffix("index.html").rstrip("/")
    return lambda link: f"{root}/{link.address}" if root else None


def _block(block: Block, address: Address) -> str:
    match block:
        case Headline():
            return block.text  # never wrapped, so that the first line is all of it
        case Heading():
            title = printable(block.text)
            return f"{title}\n{'-' * min(_width(title), WIDTH)}"
        case Paragraph(text, lead, link):
            words = f"{lead} {text}".strip()
            if link:
                url = address(link)
                words += f" See {cited(link)}" + (f": {url}" if url else ".")
            return fill(
                printable(words), WIDTH, break_long_words=False, break_on_hyphens=False
            )
        case Code():
            return f"    {printable(block.text)}"
        case Table():
            return _table(block)
    return ""


def _table(block: Table) -> str:
    rows = [list(map(printable, row)) for row in (block.head, *block.rows)]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    # A long name takes a line to itself, so that the numbers stay in their columns.
    room = max(WIDTH - sum(w + 2 for w in widths[1:]), 40)
    widths[0] = min(widths[0], room)
    lines = []
    for first, *rest in rows:
        if _width(first) > widths[0]:
            lines.append(first)
            first = ""
        lines.append(_aligned([first, *rest], widths))
    return "\n".join(lines)


def _aligned(cells: Sequence[str], widths: Sequence[int]) -> str:
    padded = (c + " " * (w - _width(c)) for c, w in zip(cells, widths, strict=True))
    return "  ".join(padded).rstrip()


def _width(text: str) -> int:
    """Count a terminal's columns: two for a Chinese character, none for an accent.

    >>> _width("b_tone"), _width("b_声调")
    (6, 6)
    """
    return sum(1 + (east_asian_width(c) in "WF") for c in text if not combining(c))
