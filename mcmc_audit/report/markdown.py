"""A report as Markdown with PNG plots, for what cannot show HTML, such as a PDF."""

import io
import re
import warnings
from base64 import b64encode
from collections.abc import Iterable
from textwrap import indent

from .blocks import Block, Code, Heading, Paragraph, Table, cited
from .figure import draw
from .panels import Plot
from .text import code, table
from .wording import printable


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    match block:
        case Heading() | Paragraph(role="passed" | "failed"):
            return f"**{_plain(block.text)}**"
        case Paragraph(text, lead, link):
            words = _plain(text + (f" See {cited(link)}." if link else ""))
            return f"**{_plain(lead)}** {words}" if lead else words
        case Code():
            return indent(code(block), "    ")
        case Table():
            return indent(table(block), "    ")
    caption = _plain(block.caption)
    return f"![{caption}](data:image/png;base64,{_png(block)})\n\n*{caption}*"


def _plain(text: str) -> str:
    """Escape every ASCII punctuation mark, as CommonMark allows."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", printable(text).strip())


def _png(plot: Plot) -> str:
    from matplotlib.figure import Figure

    figure, png = Figure(), io.BytesIO()  # not pyplot's, so it is shown only here
    draw(figure, plot)
    # A notebook asks for this form and shows the HTML, where no name lacks its font.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        figure.savefig(png, format="png", dpi=130)
    return b64encode(png.getvalue()).decode()
