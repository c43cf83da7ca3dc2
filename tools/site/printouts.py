"""Make a printout of ``summary(fit)`` fit a phone, and let its parts be pressed.

A table's columns about the run move below the others where they do not fit beside
them, as they do in a narrow R console. In a cell with the metadata ``printout: true``,
words become buttons if an item of a list on that page begins with them, set as code.
Each opens its item as a popover. The notebook and the PDF have the text and the lists.
"""

import re
from html import escape
from itertools import takewhile

from docutils import nodes

from .cells import metadata
from .page import Page, find, html

# A table's line of headings, and its rows as far as the next empty line. A table that
# R has itself wrapped is left as it is.
TABLE = re.compile(r"^(.* Est\.Error .* Rhat .* Tail_ESS(?:\n.+)*)\n?", re.MULTILINE)


def explained(doctree: nodes.document) -> dict[nodes.paragraph, list[str]]:
    """Return each list item that begins with code, and those pieces of code."""

    def leads(node: nodes.Node) -> bool:
        return isinstance(node, nodes.literal) or node.astext() in ("", ", ", " and ")

    found = {}
    for item in doctree.findall(nodes.list_item):
        if isinstance(paragraph := item[0], nodes.paragraph):
            lead = takewhile(leads, paragraph.children)
            found[paragraph] = [
                n.astext() for n in lead if isinstance(n, nodes.literal)
            ]
    return {paragraph: words for paragraph, words in found.items() if words}


def with_buttons(text: str, targets: dict[str, str]) -> str:
    """Escape `text`, and make a button of each of the words that have a target."""
    words = "|".join(map(re.escape, sorted(targets, key=len, reverse=True)))
    parts = re.split(f"({words})", text) if words else [text]
    return "".join(
        f'<button type="button" popovertarget="{targets[part]}">{escape(part)}</button>'
        if part in targets
        else escape(part)
        for part in parts
    )


def as_html(printout: str, targets: dict[str, str]) -> str:
    def halves(table: str) -> str:
        lines = table.splitlines()
        cut = lines[0].index(" Rhat ")
        width = max(len(line.split()[0]) for line in lines[1:])
        first = with_buttons("\n".join(line[:cut] for line in lines), targets)
        second = "\n".join(
            f'<span class="row">{escape(line[:width])}</span>'
            + with_buttons(line[cut:], targets)
            for line in lines
        )
        both = f"<pre>{first}</pre><pre>{second}</pre>"
        return f'<div class="halves" style="--columns: {cut}">{both}</div>'

    # A browser drops the first newline in a <pre>, so each is given one to drop.
    return "".join(
        halves(part) if k % 2 else f"<pre>\n{with_buttons(part, targets)}</pre>"
        for k, part in enumerate(TABLE.split(printout.rstrip()))
        if part
    )


def set_printouts(page: Page) -> None:
    for block in find(page.tree, nodes.literal_block):
        pressed = metadata(block).get("printout")
        if not (pressed or TABLE.search(block.astext())):
            continue
        box = nodes.container(classes=["printout", *block["classes"]])
        targets: dict[str, str] = {}
        for paragraph, words in explained(page.tree).items() if pressed else ():
            if words[0] in block.astext():
                name = nodes.make_id(f"about {words[0]}")
                targets |= dict.fromkeys(words, name)
                copy = paragraph.deepcopy()
                for part in copy.findall(nodes.Element):
                    part["ids"] = []  # links still lead to the list
                box += [html(f'<div id="{name}" popover>'), copy, html("</div>")]
        box.insert(0, html(as_html(block.astext(), targets)))
        block.parent.replace(block, box)
