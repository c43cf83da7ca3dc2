"""Write the text that ``search.js`` looks through: each section, and each entry.

Sphinx's own search ranks whole pages, and needs every word of a query to be on one.
So it cannot find a pasted warning, or tell an explanation from a mention.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

from .page import Page, kept, write

UNREAD = ["cell_input", "text_html", "needs-code", "solution", "byline"]
QUOTE = re.compile(r'["“]([^"”]+)["”]')
# These mention every term and explain none.
LOOKED_UP = ("references", "package", "teaching", "how-checked", "welcome")


def plain(tag: Tag) -> str:
    """Return a passage as words, with what can be kept of its formulas."""
    text = re.sub(r"\\hat\s*\{?R\b\}?", "R-hat", tag.get_text())
    text = re.sub(r"\\\[.*?\\\]", " ", text, flags=re.DOTALL)
    text = re.sub(r"\\\((.*?)\\\)", lambda m: "…" if "\\" in m[1] else m[1], text)
    return " ".join(text.replace("{,}", ",").split())


def bold_terms(tag: Tag) -> list[str]:
    return [plain(term).rstrip(".:") for term in tag.select("strong")]


def passages(name: str, page: BeautifulSoup) -> Iterator[dict[str, Any]]:
    """Yield a page's entries, and then its sections in reading order."""
    for unread in page(["script", "style", "svg"]) + page(class_=UNREAD):
        unread.extract()
    if not page.h1:
        return
    whole = {"page": f"{name}.html", "chapter": plain(page.h1)}
    weight = 0.3 if Path(name).name in LOOKED_UP else 1

    for entry in page.select("p.entry"):
        terms = bold_terms(entry) if weight == 1 else []
        links = [str(a["href"]) for a in entry.select("a.internal")]
        links = [link for link in links if link[0].isdigit()] or links  # a chapter's
        yield whole | {
            "anchor": entry["id"],
            "title": terms[0] if terms else "",
            "text": plain(entry.extract()),
            "terms": terms,
            "explainedIn": links and (Path(name).parent / links[0]).as_posix(),
            "weight": weight / 2,
        }
    for section in [each.extract() for each in page.select("section, .fold[id]")]:
        heading = section.find(re.compile("^(h[1-6]|summary)$"))
        title = plain(heading.extract()) if heading else ""
        is_top = title == whole["chapter"]
        quoting = section.select("li") if Path(name).name == "warnings" else []
        yield whole | {
            "anchor": "" if is_top else section["id"],
            "title": title,
            "text": plain(section),
            "terms": bold_terms(section),
            "anchors": [part["id"] for part in section.select("p[id]")],
            "quotes": [q for item in quoting for q in QUOTE.findall(plain(item))],
            "weight": weight / 2 if title.startswith("Exercise") else weight,
        }


def collect(page: Page, context: dict[str, Any]) -> None:
    page.keep("passages", list(passages(page.name, page.content)))


def write_passages(app: Sphinx) -> None:
    # A script, and not JSON, since a page on the disk can fetch nothing.
    text = json.dumps(kept(app, "passages"), separators=(",", ":"))
    write(app.outdir / "passages.js", f"const PASSAGES = {text};")
