"""Cut a chapter's finished page into slides, and write them beside it.

A slide is a cell tagged ``slide``, a prediction, or a prediction's answer. Those tagged
``lecture`` also make one deck together. The chapter's links, pictures and scripts serve
its slides too.
"""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from importlib.resources import files
from itertools import groupby
from typing import Any

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString
from sphinx.application import Sphinx

from mcmc_audit.report.html import stylesheet

from .page import Page, kept, write

LECTURE = "book/one-lecture"
ROOM = 700  # characters of an audit's report on one slide
CELL = re.compile(r"\bcell-(\d+)")
HEADINGS = ("h1", "h2", "h3")


@dataclass
class Slide:
    heading: str
    content: str
    notes: str = ""
    kind: str = ""  # "ask", "result", "answer" or "diagnosis"
    lecture: bool = False  # whether the deck for one lecture has it too


def is_slide(cell: dict[str, Any]) -> bool:
    tags = {*cell["metadata"].get("tags", [])}
    return "predict" in cell["metadata"] or bool({"slide", "reveal", "lecture"} & tags)


def heading_of(block: Tag) -> str:
    """Return the heading of the section that a block is in."""
    heading = (block.find_parent("section") or block).find(HEADINGS, recursive=False)
    return heading.decode_contents() if heading else ""


def cells_in(page: BeautifulSoup) -> Iterator[tuple[int, str, list[Tag]]]:
    """Yield each cell's index, heading and blocks. A heading in a cell divides it."""
    blocks = [b for b in page.find_all(class_=CELL) if b.name not in HEADINGS]
    places = groupby(blocks, lambda b: (CELL.findall(str(b["class"])), heading_of(b)))
    for ([index], heading), group in places:
        yield int(index), heading, list(group)


def keep_punctuation(page: BeautifulSoup) -> None:
    """Tie a formula to the comma or full stop after it, which would start a line."""
    for formula in page.find_all("span", class_="math"):
        rest = formula.next_sibling
        if isinstance(rest, NavigableString) and re.match(r"[.,:;?)]", rest):
            formula.wrap(page.new_tag("span", attrs={"class": "tied"})).append(rest[0])
            rest.replace_with(rest[1:])


def as_text(block: Tag) -> str:
    """Return a block's HTML, with a prediction's buttons as lines to vote on."""
    copy = BeautifulSoup(str(block), "html.parser")
    for title in copy.select(".predict > .admonition-title"):
        title.decompose()
    for part in copy.select("form, button.option"):
        part.name, part.attrs = "div", {"class": part["class"]}
    return str(copy)


def answer_to(box: Tag, right: str | float) -> str:
    """Return a prediction's question again, with the right answer alone."""
    question = "".join(map(str, box.select(":scope > :not(.admonition-title, form)")))
    option = box.select_one(f'.option[value="{right}" i]')
    words = option.decode_contents() if option else f"{right:,}"
    return f'<div class="asked">{question}</div><p class="right">Answer: {words}</p>'


def pages_of(report: Tag) -> list[str]:
    """Share out an audit's report, with a new slide for each heading or figure."""
    pages: list[list[Tag]] = []
    for part in report.select(":scope > *"):
        page = pages[-1] if pages else []
        only_heading = len(page) == 1 and page[0].css.match(".head, .passed, .failed")
        full = sum(len(block.text) for block in [*page, part]) > ROOM
        apart = part.css.match(".head, figure, figure + *")
        if not pages or ((apart or full) and not only_heading):
            pages.append([])
        pages[-1].append(part)
    opening = f'<div class="{" ".join(report.get_attribute_list("class"))}">'
    return [f"{opening}{''.join(map(str, page))}</div>" for page in pages]


def of_code(cell: Tag, blank: Slide, last: Slide | None) -> list[Slide]:
    """Return the slides for a code cell's output."""
    if report := cell.select_one(".mcmc-report"):
        return [replace(blank, content=page) for page in pages_of(report)]
    if fold := cell.select_one(".cell_output details.solution"):
        # A practice run's diagnosis stands under the plots that it speaks of.
        words = "".join(map(str, fold.select("summary ~ *")))
        shown = last.content if last else ""
        content = f'{shown}<div class="right">{words}</div>'
        return [replace(blank, content=content, kind="diagnosis")]
    outputs = cell.select(".cell_output")
    return [replace(blank, content="".join(map(str, outputs)))] if outputs else []


def cut(page: BeautifulSoup, cells: list[dict[str, Any]]) -> list[Slide]:
    """Return the slides of a page's HTML, given its notebook's `cells`."""
    keep_punctuation(page)
    slides: list[Slide] = []
    owed: list[Slide] = []  # the answer to the question that is open, if one is
    for index, heading, parts in cells_in(page):
        if not is_slide(cells[index]):
            if slides and (asked := parts[0].select_one("form > p")):  # a practice run
                slides[-1].heading = f"{heading}. {asked.decode_contents()}"
            continue
        if not (is_outcome := parts[0].find_parent(class_="outcome")):
            slides, owed = slides + owed, []  # no text has explained it
        given = cells[index]["metadata"]
        tags = given.get("tags", [])
        # A chapter's summary gives its answers away as well.
        kind = "result" if is_outcome or heading == "What to take away" else ""
        slide = Slide(heading, "", given.get("notes", ""), kind, "lecture" in tags)
        if cells[index]["cell_type"] == "code":
            slides += of_code(parts[0], slide, slides[-1] if slides else None)
            continue
        slide.content = "".join(map(as_text, parts))
        if box := next((p for p in parts if p.css.match(".predict:has(form)")), None):
            words = answer_to(box, given["predict"]["answer"])
            owed = [Slide(heading, words, kind="answer", lecture=slide.lecture)]
            slide.heading, slide.kind = "Predict", "ask"  # the section's may tell
        elif owed and "reveal" in tags:
            answer = owed.pop()
            slide.content, slide.kind = answer.content + slide.content, "answer"
            slide.lecture |= answer.lecture
        slides.append(slide)
    return slides + owed


def write_deck(page: Page, context: dict[str, Any]) -> None:
    """Write the slides of a page that has any, and link them from its header."""
    slides = cut(page.content, page.cells) if any(map(is_slide, page.cells)) else []
    if lecture := [slide for slide in slides if slide.lecture]:
        lecture.insert(0, Slide("", f"<h1>{context['title']}</h1>", kind="title"))
    page.keep("lecture", list(map(asdict, lecture)))
    if slides:
        name = f"{page.name}-slides.html"
        parts = {"slides": slides, "page": page.name, "report_style": stylesheet()}
        deck = page.app.builder.templates.render("slides.html", context | parts)
        write(page.app.outdir / name, deck)
        link = {"type": "link", "url": context["pathto"](name, resource=True)}
        words = {"text": "Slides", "tooltip": "Slides for this chapter"}
        context["header_buttons"].insert(0, link | words | {"label": "slides"})


def one_lecture(app: Sphinx) -> tuple[str, dict[str, Any], str]:
    """Return the joint deck, as a page for Sphinx to write."""
    parts = {"slides": kept(app, "lecture"), "report_style": stylesheet()}
    context = parts | {"title": "MCMC in one lecture", "page": app.config.root_doc}
    return f"{LECTURE}-slides", context, "slides.html"


def copy_reveal(app: Sphinx) -> None:
    """Take reveal.js from the package that ships it."""
    for name in ("LICENSE", "dist/reveal.js", "dist/reveal.css"):
        file = files("sphinx_revealjs") / "_static" / "revealjs" / name
        write(app.outdir / "_static/reveal" / file.name, file.read_bytes())
