"""Fold code and dropdown admonitions into ``<details>``, which needs no script."""

import ast
from itertools import groupby

from docutils import nodes

from .cells import drop, has_tag, is_code
from .page import Page, find, html


def mark_assertions(code: nodes.Element) -> bool:
    """Highlight the assertions in a cell's input, and say whether it has any."""
    block = next(code.findall(nodes.literal_block))
    try:
        tree = ast.parse(block.astext())
    except SyntaxError:  # it has one of IPython's commands, such as %time
        return False
    lines = [
        line
        for node in ast.walk(tree)
        if isinstance(node, ast.Assert)
        for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)
    ]
    block["highlight_args"] = {"hl_lines": lines}
    return bool(lines)


def is_folded(node: nodes.Node) -> bool:
    return is_code(node) and not (has_tag(node, "lesson") or has_tag(node, "exercise"))


def fold_run(cells: list[nodes.container]) -> None:
    """Put the code of neighbouring cells behind one mark, above their outputs."""
    inputs = [code for cell in cells for code in drop(cell, "cell_input")]
    if not inputs:
        return
    checked = sum(map(mark_assertions, inputs))
    kind, name = ("code checked", "checked") if checked else ("code", "code")
    if checked and any(has_tag(cell, "stored-run") for cell in cells):
        name = "checked on one stored run"
    tip = "Show the code" + (" and the assertions that check this" if checked else "")
    parent = cells[0].parent
    opening = html(f'<details class="{kind}"><summary title="{tip}">{name}</summary>')
    parent.insert(parent.index(cells[0]), [opening, *inputs, html("</details>")])
    for cell in cells:
        if not cell.children:
            parent.remove(cell)


def fold_admonition(admonition: nodes.admonition) -> None:
    title, *body = admonition.children
    kind = "fold solution" if "solution" in admonition["classes"] else "fold"
    anchor = nodes.make_id(f"fold {title.astext()}")  # a link to it opens it
    admonition.parent.replace(
        admonition,
        [
            html(f'<details class="{kind}" id="{anchor}"><summary>'),
            nodes.inline("", "", *title.children),
            html("</summary>"),
            nodes.container("", *body, ids=admonition["ids"]),
            html("</details>"),
        ],
    )


def fold(page: Page) -> None:
    parents = {id(cell.parent): cell.parent for cell in page.tree.findall(is_code)}
    for parent in parents.values():
        for folded, run in groupby(list(parent.children), is_folded):
            if folded:
                fold_run([cell for cell in run if isinstance(cell, nodes.container)])
    for admonition in find(page.tree, nodes.admonition, "dropdown"):
        fold_admonition(admonition)
