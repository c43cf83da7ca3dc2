"""A report as HTML, the same in a notebook, the book, the audit page and a file."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

from .explanation import Link
from .outline import Block, Code, Heading, Headline, Paragraph, Table
from .svg import figure
from .text import Address, cited
from .wording import printable

CLASSES = {"passed": "passed", "usable": "failed usable", "unusable": "failed"}


def as_html(blocks: Iterable[Block], address: Address) -> str:
    """Write the blocks as one element, which needs the `stylesheet`."""
    inner = "\n".join(_block(block, address) for block in blocks)
    # The other two classes keep MathJax from reading a $ in a name as mathematics.
    return f'<div class="mcmc-report tex2jax_ignore mathjax_ignore">\n{inner}\n</div>'


def styled(blocks: Iterable[Block], address: Address) -> str:
    """Write the blocks with their styles, to stand within any web page."""
    return f"<style>{stylesheet()}</style>\n{as_html(blocks, address)}"


def stylesheet(name: str = "report.css") -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def to_notebooks(link: Link) -> str | None:
    """Link to a chapter if it lies in the working folder, as it does for the book."""
    notebook = f"{link.chapter}.ipynb"
    if not Path(notebook).is_file():
        return None
    return f"{notebook}#{link.section.replace(' ', '-')}"  # as Jupyter names a heading


def plain(text: str) -> str:
    """Make a user's text safe to put between tags or quotes."""
    return escape(printable(text))


def _block(block: Block, address: Address) -> str:
    match block:
        case Headline(text, verdict):
            return f'<p class="{CLASSES[verdict]}">{plain(text)}</p>'
        case Heading():
            # A real heading would enter the contents of the notebook around it.
            heading = 'class="head" role="heading" aria-level="3"'
            return f"<p {heading}>{plain(block.text)}</p>"
        case Paragraph(text, lead, link, role):
            words = plain(text)
            if lead:
                words = f"<strong>{plain(lead)}</strong> {words}"
            if link:
                words += f" See {_link(link, address)}."
            return f'<p class="{role}">{words}</p>' if role else f"<p>{words}</p>"
        case Code():
            return f"<pre>{plain(block.text)}</pre>"
        case Table():
            return _table(block)
    return figure(block)


def _link(link: Link, address: Address) -> str:
    words, url = plain(cited(link)), address(link)
    if not url:
        return words
    # The site's build takes the second anchor when it turns notebooks into pages.
    return f'<a href="{escape(url)}" data-anchor="{link.anchor}">{words}</a>'


def _table(table: Table) -> str:
    head = "".join(f'<th scope="col">{plain(name)}</th>' for name in table.head)
    rows = "\n".join(
        f'<tr><th scope="row">{plain(name)}</th>'
        + "".join(f"<td>{plain(cell)}</td>" for cell in rest)
        + "</tr>"
        for name, *rest in table.rows
    )
    return (
        f'<div class="wide" tabindex="0"><table><thead><tr>{head}</tr></thead>\n'
        f"<tbody>{rows}</tbody></table></div>"
    )
