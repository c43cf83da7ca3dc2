"""What a page's header offers: the notebook, an archive, the PDF and the repository.

A downloaded notebook is in plain Markdown, which any Jupyter and Colab can show. It
begins with a cell that looks for the package and the data, which are in the archive.

``BOOK_REPOSITORY`` is the repository's address, and ``BOOK_PDF`` is the PDF that
``make pdf`` has just made. Where one is not set, its buttons are left out.
"""

import os
import re
import zipfile
from functools import partial
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
from sphinx.application import Sphinx
from sphinx.config import Config

from ..contents import AUDIT_STAND_IN
from .page import Page, write

FOLDER = "mcmc-for-linguists"
ARCHIVE, PDF = f"{FOLDER}.zip", f"{FOLDER}.pdf"
PACKED = (
    *("book/*.py", f"book/{AUDIT_STAND_IN}", "book/data/**/*", "tools/data/stan/*"),
    *("mcmc_*/**/*", "pyproject.toml", "environment.yml", "README.md"),
)
ADMONITION = re.compile(
    r"^(?P<fence>:{3,})\{admonition\} (?P<title>.*)\n(?P<options>(?::\w+:.*\n)*)"
    r"(?P<body>(?s:.*?))^(?P=fence)[ \t]*$",
    re.MULTILINE,
)
INTRODUCTION = f"""\
**Before you start.** This notebook needs Python 3.12 or later, and the book's own \
package and data. Get `{ARCHIVE}` from the download menu of the book's site, \
and put it beside this notebook. On Colab, upload it under *Files*. The next cell \
then unpacks it, and installs the package with the libraries that it uses."""
SETUP = f"""\
import importlib.util
import os
import shutil
import sys

if sys.version_info < (3, 12):
    raise SystemExit(
        "This notebook needs Python 3.12 or later, and its kernel has %d.%d. "
        "Choose a newer kernel, or use Binder." % sys.version_info[:2]
    )
if os.path.exists("{ARCHIVE}") and not os.path.isdir("{FOLDER}"):
    shutil.unpack_archive("{ARCHIVE}")
if os.path.isdir("{FOLDER}/book"):
    os.chdir("{FOLDER}/book")
if os.path.isdir("../mcmc_helpers") and not importlib.util.find_spec("mcmc_helpers"):
    %pip install --quiet "..[notebooks]"
    importlib.invalidate_caches()
    if not importlib.util.find_spec("mcmc_helpers"):
        raise SystemExit("The package could not be installed. The reason is above.")

missing = [name for name in NEEDED if not os.path.exists(name)]
if not importlib.util.find_spec("mcmc_helpers"):
    missing.append("the package mcmc_helpers")
if missing:
    raise SystemExit(
        f"This notebook needs {{' and '.join(missing)}}. Put {ARCHIVE}, from "
        "the download menu of the book's site, beside it and run this cell again."
    )"""


def plain_markdown(text: str) -> str:
    """Write MyST's folds as ``<details>``, and its other boxes as quotations."""

    def plain(box: re.Match[str]) -> str:
        body = plain_markdown(box["body"]).strip()
        if "dropdown" in box["options"]:
            title = re.sub("`(.+?)`", r"<code>\1</code>", escape(box["title"], False))
            return f"<details>\n<summary>{title}</summary>\n\n{body}\n\n</details>"
        return re.sub("(?m)^", "> ", f"**{box['title']}**\n\n{body}")

    # Only some readers of Markdown take a backslash for the end of a line.
    return re.sub(r"(?m)(?<!\\)\\$", "  ", ADMONITION.sub(plain, text))


def plain_notebook(path: Path) -> Any:
    """Return a notebook without outputs or MyST, and with its solutions folded."""
    notebook = nbformat.read(path, as_version=4)
    cells: list[Any] = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = plain_markdown(cell.source)
        elif cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
        if "solution" not in cell.metadata.get("tags", []):
            cells.append(cell)
        elif cells[-1].source.endswith("</details>"):
            opened = cells[-1].source.removesuffix("</details>")
            cells[-1].source = f"{opened}```python\n{cell.source}\n```\n\n</details>"
    notebook.cells = cells
    return notebook


def standalone(path: Path) -> str:
    """Return a plain notebook with the two cells that set it up."""
    notebook = plain_notebook(path)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    needed = ["data"] if re.search(r"[\"']data[/\"']", code) else []
    needed += [
        module.name
        for module in sorted(path.parent.glob("*.py"))
        if re.search(rf"(from|import) {module.stem}\b", code)
    ]
    for cell in notebook.cells:  # the other pages will be where the archive unpacks
        link = r"\]\((?=[\w-]+\.(?:ipynb|md)\b)"
        cell.source = re.sub(link, f"]({FOLDER}/book/", cell.source)
    added = [
        nbformat.v4.new_markdown_cell(INTRODUCTION, id="before-you-start"),
        nbformat.v4.new_code_cell(SETUP.replace("NEEDED", repr(needed)), id="set-up"),
    ]
    if notebook.nbformat_minor < 5:  # cells had no ids then
        for cell in added:
            del cell["id"]
    notebook.cells[:0] = added
    return nbformat.writes(notebook)


def repository() -> str:
    return os.environ.get("BOOK_REPOSITORY", "").rstrip("/").removesuffix(".git")


def name_repository(app: Sphinx, config: Config) -> None:
    """Give the theme what it needs for its launch button."""
    if repository():
        config.html_theme_options |= {
            "repository_url": repository(),
            "repository_branch": "HEAD",  # the default branch, whatever its name
            "launch_buttons": {
                "binderhub_url": "https://mybinder.org",
                "notebook_interface": "jupyterlab",
            },
        }


def notebook_links(docname: str) -> str:
    """Return HTML that says how to get from a page to its notebook."""
    address = "../" * docname.count("/") + f"_sources/{quote(docname)}.ipynb"
    link = f'<a href="{escape(address)}" download>download the notebook</a>'
    if repository():
        return f"{link}, or open it on Binder with the rocket at the top of the page"
    return link


def offer(page: Page, context: dict[str, Any]) -> None:
    """Fill the download menu. The repository is there, as a phone's header is full."""

    def link(text: str, icon: str, url: str) -> dict[str, str]:
        return {"type": "link", "text": text, "icon": f"fas fa-{icon}", "url": url}

    groups = {group["label"]: group for group in context["header_buttons"]}
    if not (menu := groups.get("download-buttons", {}).get("buttons")):
        return
    within = partial(context["pathto"], resource=True)
    source, printing = menu[-2:]
    menu[:] = [
        link("All notebooks and data", "file-zipper", within(ARCHIVE)),
        printing | {"text": "Print this page", "icon": "fas fa-print"},
    ]
    if page.cells:
        name, context["notebook"] = f"_sources/{page.name}.ipynb", standalone(page.path)
        write(page.app.outdir / name, context["notebook"])
        menu.insert(0, source | {"text": "This notebook", "url": within(name)})
    if os.environ.get("BOOK_PDF"):
        menu.append(link("The whole book as PDF", "file-pdf", within(PDF)))
    if repository():
        menu.append(link("The repository", "code-branch", repository()))


def write_files(app: Sphinx) -> None:
    if made := os.environ.get("BOOK_PDF"):
        write(app.outdir / PDF, Path(made).read_bytes())
    root = Path(app.srcdir)
    paths = [Path(app.env.doc2path(docname)) for docname in app.env.found_docs]
    paths += [path for pattern in PACKED for path in root.glob(pattern)]
    with zipfile.ZipFile(app.outdir / ARCHIVE, "w", zipfile.ZIP_DEFLATED) as out:
        for path in sorted(set(paths)):
            name = f"{FOLDER}/{path.relative_to(root).as_posix()}"
            if path.suffix == ".ipynb":
                out.writestr(name, nbformat.writes(plain_notebook(path)))
            elif path.is_file() and "__pycache__" not in path.parts:
                out.write(path, name, compresslevel=1)
