"""A report as plain text, for a terminal."""

from collections.abc import Iterable, Sequence
from textwrap import fill, indent
from unicodedata import combining, east_asian_width

from .blocks import Address, Block, Code, Heading, Paragraph, Table, cited, on_site
from .wording import printable

WIDTH = 79


def as_text(blocks: Iterable[Block], book: str | None = None) -> str:
    """Write all but the plots, with links to the site at `book` if that is given."""
    address = on_site(book)
    return "\n\n".join(filter(None, (_block(block, address) for block in blocks)))


def table(block: Table) -> str:
    rows = [list(block.head)]
    rows += [[printable(" ".join(cell).strip()) for cell in row] for row in block.rows]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    # A long name takes a line to itself, so that the numbers stay in their columns.
    widths[0] = min(widths[0], max(WIDTH - sum(w + 2 for w in widths[1:]), 8))
    lines = []
    for first, *rest in rows:
        if width(first) > widths[0]:
            lines.append(first)
            first = ""
        lines.append(aligned([first, *rest], widths))
    return "\n".join(lines)


def aligned(cells: Sequence[str], widths: Sequence[int]) -> str:
    padded = (c + " " * (w - width(c)) for c, w in zip(cells, widths, strict=True))
    return "  ".join(padded).rstrip()


def width(text: str) -> int:
    """Count a terminal's columns: two for a Chinese character, none for an accent.

    >>> width("b_tone"), width("b_声调")
    (6, 6)
    """
    return sum(1 + (east_asian_width(c) in "WF") for c in text if not combining(c))


def code(block: Code) -> str:
    return "\n".join(map(printable, block.text.split("\n")))


def _block(block: Block, address: Address) -> str:
    match block:
        case Heading():
            title = printable(block.text)
            return f"{title}\n{'-' * min(width(title), WIDTH)}"
        case Paragraph(role="passed" | "failed"):
            return block.text  # never wrapped, so that the first line is all of it
        case Paragraph(text, lead, link):
            words = f"{lead} {text}".strip()
            if link:
                url = address(link)
                words += f" See {cited(link)}" + (f": {url}" if url else ".")
            return fill(
                printable(words), WIDTH, break_long_words=False, break_on_hyphens=False
            )
        case Code():
            return indent(code(block), "    ")
        case Table():
            return table(block)
    return ""
