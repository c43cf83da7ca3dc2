"""Turn predictions and exercises into forms, which ``questions.js`` judges."""

import json
import re
from html import escape
from itertools import takewhile
from typing import Any

from docutils import nodes
from sphinx.util import logging

from mcmc_helpers.exercises.keys import Choice, Number

from .cells import before, has_tag, metadata, tagged
from .download import notebook_links
from .page import Page, find, html

logger = logging.getLogger(__name__)

OPTION = re.compile(r"\(([a-z])\)\s+")
STATUS = '<p class="verdict" role="status"></p>'
SKIP = '<button type="button" class="skip">Skip, and show the result</button>'

type Options = dict[str, list[nodes.Node]]


def take_options(blocks: list[nodes.Node], letters: set[str]) -> Options:
    """Remove the lines "(a) ..." from the first block that has all of `letters`."""
    for block in blocks:
        if not isinstance(block, nodes.paragraph):
            continue
        question: list[nodes.Node] = []
        options: Options = {}
        line, new_line = question, True
        for child in block.children:
            # MyST makes a hard line break of two raw nodes, for HTML and for LaTeX.
            if isinstance(child, nodes.raw) and child.astext().endswith("\n"):
                new_line = True
                continue
            start = isinstance(child, nodes.Text) and OPTION.match(child.astext())
            if new_line and start:
                line = options[start[1]] = [nodes.Text(child.astext()[start.end() :])]
            else:
                line.append(child)
            new_line = child.astext() == "\n"
        if len(options) > 1 and letters <= set(options):
            block[:] = question
            if not question:
                block.parent.remove(block)
            return options
    return {}


def buttons(options: Options) -> list[nodes.Node]:
    parts: list[nodes.Node] = [html('<div class="options">')]
    for letter, words in options.items():
        name = f"({letter})" if len(letter) == 1 else letter.capitalize()
        parts += [
            html(f'<button class="option" value="{escape(letter)}">'),
            html(f'<span class="letter">{escape(name)}</span> '),
            nodes.inline("", "", *words),
            html("</button>"),
        ]
    return [*parts, html("</div>")]


def field(label: str, action: str) -> nodes.raw:
    # Not type="number", which refuses "35%" and reads commas by the browser's language.
    return html(
        f'<div class="reply"><label><span>{escape(label)}</span> <input type="text"'
        ' maxlength="100" autocomplete="off" autocapitalize="off"'
        f' spellcheck="false"></label> <button>{action}</button></div>'
    )


def form(key: dict[str, Any], body: list[nodes.Node], last: str = "") -> list[Any]:
    opening = f'<form class="question" data-key="{escape(json.dumps(key))}">'
    return [html(opening), *body, html(f"{last}{STATUS}</form>")]


def ask_prediction(box: nodes.admonition) -> None:
    given = metadata(box)["predict"]
    answer = given.get("answer") if isinstance(given, dict) else None
    name = box["stored_as"]
    if isinstance(answer, int | float):
        number = Number(answer, given.get("within", 0), {}, "").data() or {}
        box += form(number | name, [field("Your guess", "Answer")], SKIP)
    elif options := take_options(box.children[::-1], {letter := str(answer).lower()}):
        choice = Choice(letter, {other: "" for other in options if other != letter})
        box += form(choice.data() | name, buttons(options), SKIP)
    else:
        logger.warning(
            f"This prediction's answer, {answer!r}, is neither a number nor the "
            'letter of one of its options, which are lines such as "(a) ...".',
            location=box,
        )


def label_of(cell: nodes.container) -> str:
    """Return the comment beside the dots, as in ``answer = ...  # a probability``."""
    comment = re.search(r"\.\.\..*?# *(.+)", cell.astext())
    return f"Your answer: {comment[1]}" if comment else "Your answer"


def ask_exercise(cell: nodes.container, links: str) -> None:
    key = cell["key"]
    in_r = bool(find(cell.parent, nodes.literal_block, "r-starter"))
    if key and key.get("inR") and not in_r:
        key = None
    parts: list[nodes.Node] = []
    if not key or (has_tag(cell, "needs-code") and not in_r):
        then = " You can check your result here." if key else ""
        note = f"This exercise needs code: {links}.{then}"
        parts.append(html(f'<p class="needs-code">{note}</p>'))
    if not key:
        parts += cell.children  # the Python function that is to be written
    elif key.get("inR"):
        parts += form(key, [])  # running the starter hands the function in
    elif isinstance(key["right"], str):
        letters = {key["right"], *key["mistakes"]}
        since = list(takewhile(lambda b: not has_tag(b, "exercise"), before(cell)))
        bare = sorted(letters, reverse=letters == {"yes", "no"})
        options = take_options(since, letters) or {letter: [] for letter in bare}
        question = [nodes.paragraph(text=key["question"])] if "question" in key else []
        parts += form(key, [*question, *buttons(options)])
    else:
        parts += form(key, [field(label_of(cell), "Check")])
    cell[:] = parts


def ask(page: Page) -> None:
    for box in find(page.tree, nodes.admonition, "predict"):
        if "predict" in metadata(box):
            ask_prediction(box)
    for cell in tagged(page.tree, "exercise"):
        ask_exercise(cell, notebook_links(page.name))
