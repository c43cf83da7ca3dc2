"""Mend what a program can: drop saved outputs, respell links and format the code."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat

from ..contents import (
    AUDIT_PAGE,
    AUDIT_STAND_IN,
    ROOT,
    SECTION_LINK,
    notebooks,
    pages,
    slug,
)


def drop_outputs(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    ran = [c for c in notebook.cells if c.get("outputs") or c.get("execution_count")]
    for cell in ran:
        cell.outputs, cell.execution_count = [], None
        cell.metadata.pop("execution", None)  # when it was run
    if ran:
        nbformat.write(notebook, path)


def for_jupyterlab(page: Path) -> str:
    """Return a page's text with its links as JupyterLab can follow them."""

    def respell(link: re.Match[str]) -> str:
        if (target := page.with_name(link["page"])).exists():
            cells = nbformat.read(target, as_version=4).cells
            text = "\n".join(c.source for c in cells if c.cell_type == "markdown")
            # A Markdown link cannot hold these characters as they are.
            for heading in re.findall(r'^#+ ([^\n()"$\\]+)$', text, re.MULTILINE):
                if slug(heading) == slug(link["anchor"]):
                    anchor = re.sub("[`*]", "", heading).replace(" ", "-")
                    return f"]({link['page']}#{anchor}"
        return link[0]

    text = page.read_text("utf-8").replace(f"]({AUDIT_PAGE})", f"]({AUDIT_STAND_IN})")
    return SECTION_LINK.sub(respell, text)


def main() -> None:
    for path in pages():
        if (text := for_jupyterlab(path)) != path.read_text("utf-8"):
            path.write_text(text, "utf-8")
    for path in notebooks():
        drop_outputs(path)
    # Of the lint rules only the order of imports is mended: no code is taken out.
    for command in (["check", "--select", "I", "--fix-only"], ["format"]):
        subprocess.run([sys.executable, "-m", "ruff", *command, ROOT], check=True)


if __name__ == "__main__":
    main()
