"""What the table of contents lists."""

import re

import nbformat
import pytest

from tools.contents import ROOT, pages

# Names such as "book/04-burn-in".
PAGES = [path.relative_to(ROOT).with_suffix("").as_posix() for path in pages()]
NOTEBOOKS = [page for page in PAGES if (ROOT / f"{page}.ipynb").exists()]


def tagged(name, tag):
    """Return the cells of a listed notebook that carry `tag`."""
    cells = nbformat.read(ROOT / f"{name}.ipynb", as_version=4).cells
    return [cell for cell in cells if tag in cell.metadata.get("tags", [])]


def weekly_but(cases, *always):
    """Leave the cases to the weekly run, but for those at the given places."""
    weekly = [pytest.mark.weekly]
    return [
        pytest.param(case, marks=[] if place in always else weekly)
        for place, case in enumerate(cases)
    ]


def code_rows(markdown):
    """Return each table row that begins with code, as the code in each of its cells."""
    rows = [line for line in markdown.splitlines() if line.startswith("| `")]
    return [[re.findall("`(.+?)`", cell) for cell in row.split(" | ")] for row in rows]
