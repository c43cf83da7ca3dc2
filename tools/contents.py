"""The book's pages, as ``_toc.yml`` lists them."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[1]
# Only the site has the audit page. A chapter links to a note that stands in for it.
AUDIT_PAGE, AUDIT_STAND_IN = "../audit/index.html", "audit-page.md"
SECTION_LINK = re.compile(r"\]\((?P<page>[\w-]+\.ipynb)#(?P<anchor>[^)\s]+)")


def pages() -> list[Path]:
    """Return the source file of each page, in the book's order."""
    names = _names(yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8")))
    endings = ("", ".ipynb", ".md")
    paths = (ROOT / f"{name}{ending}" for name in names for ending in endings)
    return [path for path in paths if path.is_file()]


def notebooks() -> list[Path]:
    return [path for path in pages() if path.suffix == ".ipynb"]


def pages_called(names: list[str]) -> list[Path]:
    """Return the pages, listed or not, that begin with the names, such as 07 or 7."""
    found = []
    for name in names:
        paths = sorted(ROOT.glob(f"book/{name.zfill(2)}*"))
        if not (paths := [p for p in paths if p.suffix in (".ipynb", ".md")]):
            raise SystemExit(f"No page in book/ has a name that begins with {name}.")
        found += paths
    return found


def slug(heading: str) -> str:
    """Return the anchor that MyST gives a heading, or makes of JupyterLab's."""
    return re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-"))


def _names(entry: dict[str, Any]) -> Iterator[str]:
    for key, value in entry.items():
        if key in ("root", "file"):
            yield value
        elif key == "glob":
            found = sorted(ROOT.glob(value))
            yield from (path.relative_to(ROOT).as_posix() for path in found)
        elif isinstance(value, list):
            for child in value:
                yield from _names(child)


if __name__ == "__main__":
    print(*(path.relative_to(ROOT) for path in pages_called(sys.argv[1:])))
