"""Let a displayed formula run on to another line, which MathJax 3 cannot do itself.

It is set as several pieces side by side. A narrow page wraps them, first at a
``\\quad`` and then before a relation.
"""

import re
from html import escape

from docutils import nodes

from .page import Page, find, html

TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
OPENS = {"{", "(", "[", r"\{", r"\left", r"\begin"}
CLOSES = {"}", ")", "]", r"\}", r"\right", r"\end"}
GAPS = {r"\quad", r"\qquad"}
RELATIONS = {"=", r"\approx", r"\propto", r"\le", r"\ge", r"\sim"}
WHOLE = {"&", r"\\", r"\tag", r"\over", r"\not", "%"}  # these act on the whole line


def pieces(tex: str) -> list[list[str]]:
    """Return the clauses of a formula, each cut before its relations."""
    clauses, depth = [[""]], 0
    for token in TOKEN.findall(tex):
        depth += (token in OPENS) - (token in CLOSES)
        if depth < 0 or (depth == 0 and token in WHOLE):
            return [[tex]]
        if depth == 0 and token in GAPS:
            clauses.append([""])
        elif depth == 0 and token in RELATIONS and clauses[-1][-1].strip():
            clauses[-1].append("{}" + token)  # the braces keep the space before it
        else:
            clauses[-1][-1] += token
    return [clause for clause in clauses if clause[0].strip()]


def let_wrap(page: Page) -> None:
    for block in find(page.tree, nodes.math_block):
        clauses = pieces(block.astext())
        if sum(map(len, clauses)) < 2 or block["ids"] or block.get("nowrap"):
            continue
        markup = "".join(
            "<span>"
            + "".join(rf"\(\displaystyle {escape(piece)} \)" for piece in clause)
            + "</span>"
            for clause in clauses
        )
        classes = " ".join(["math", "pieces", *block["classes"]])
        block.parent.replace(block, html(f'<div class="{classes}">{markup}</div>'))
