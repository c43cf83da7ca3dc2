"""Mend what a program can: drop saved outputs, respell links and format the code."""

import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import nbformat

from .. import contents
from ..contents import AUDIT_PAGE, AUDIT_STAND_IN, SECTION_LINK, slug


def drop_outputs(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    ran = [c for c in notebook.cells if c.get("outputs") or c.get("execution_count")]
    for cell in ran:
        cell.outputs, cell.execution_count = [], None
        cell.metadata.pop("execution", None)  # when it was run
    if ran:
        nbformat.write(notebook, path)


@cache
def anchors(notebook: Path) -> dict[str, str]:
    """Return JupyterLab's anchor for each of a notebook's headings, by its slug."""
    cells = nbformat.read(notebook, as_version=4).cells if notebook.exists() else []
    text = "\n".join(c.source for c in cells if c.cell_type == "markdown")
    # A Markdown link cannot hold these characters as they are.
    headings = re.findall(r'^#+ ([^\n()"$\\]+)$', text, re.MULTILINE)
    return {slug(h): re.sub("[`*]", "", h).replace(" ", "-") for h in headings[::-1]}


def for_jupyterlab(page: Path) -> str:
    """Return a page's text with its links as JupyterLab can follow them."""

    def respell(link: re.Match[str]) -> str:
        known = anchors(page.with_name(link["page"]))
        return f"]({link['page']}#{known.get(slug(link['anchor']), link['anchor'])}"

    text = page.read_text("utf-8").replace(f"]({AUDIT_PAGE})", f"]({AUDIT_STAND_IN})")
    return SECTION_LINK.sub(respell, text)


def main() -> None:
    for path in contents.pages():
        if (text := for_jupyterlab(path)) != path.read_text("utf-8"):
            path.write_text(text, "utf-8")
    for path in contents.notebooks():
        drop_outputs(path)
    # Of the lint rules only the order of imports is mended: no code is taken out.
    for command in (["check", "--select", "I", "--fix-only"], ["format"]):
        subprocess.check_call([sys.executable, "-m", "ruff", *command, contents.ROOT])


if __name__ == "__main__":
    main()
