"""Cut a chapter's finished page into slides.

A slide is a cell tagged ``slide``, a prediction, or a prediction's answer.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

ROOM = 700  # characters of an audit's report on one slide
UNSHOWN = ".headerlink, details.code, .r-note, .reply, .skip, .verdict"


@dataclass(frozen=True)
class Slide:
    heading: str
    content: str
    notes: str = ""
    kind: str = ""  # "ask", "result", "answer" or "diagnosis"
    lecture: bool = False  # whether the deck for one lecture has it too


def is_slide(metadata: dict[str, Any]) -> bool:
    tags = metadata.get("tags", [])
    return "predict" in metadata or bool({"slide", "reveal", "lecture"} & {*tags})


def blocks(parent: Tag) -> Iterator[Tag]:
    """Yield a page's headings, paragraphs and cells, and each outcome as it ends."""
    for child in parent.find_all(recursive=False):
        classes = child.get_attribute_list("class")
        if child.name == "section" or "outcome" in classes:
            yield from blocks(child)
            if "outcome" in classes:
                yield child
        elif "fold" in classes:
            yield from blocks(child.find_all(recursive=False)[-1])
        else:
            yield child


def cell_of(block: Tag) -> int | None:
    """Return the index of the cell that a block came from, if that has metadata."""
    if "outcome" in block.get_attribute_list("class") or block.name in (
        "h1",
        "h2",
        "h3",
    ):
        return None
    # The theme wraps a table in a box of its own.
    classes = f"{block.get('class')} {block.table and block.table.get('class')}"
    index = re.search(r"'cell-(\d+)'", classes)
    return int(index[1]) if index else None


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


def cut(body: str, cells: list[dict[str, Any]]) -> list[Slide]:
    """Return the slides of a page's HTML, given the metadata of its `cells`."""
    page = BeautifulSoup(body, "html.parser")
    for unshown in page.select(UNSHOWN):
        unshown.decompose()
    keep_punctuation(page)
    slides: list[Slide] = []
    heading = ""
    answer: Slide | None = None  # to the question that is open
    for index, group in groupby(blocks(page), cell_of):
        parts = list(group)
        cell = {} if index is None else cells[index]
        if not is_slide(cell):
            for part in parts:
                if part.name in ("h1", "h2", "h3"):
                    heading = part.decode_contents()
                elif answer and "outcome" in part.get_attribute_list("class"):
                    slides.append(replace(answer, heading=heading))  # unexplained
                    answer = None
                elif slides and (form := part.find("form")) and form.get("data-key"):
                    key = json.loads(str(form["data-key"]))
                    if question := key.get("question"):  # about a practice run
                        slides[-1] = replace(
                            slides[-1], heading=f"{heading}. {question}"
                        )
            continue
        tags = cell.get("tags", [])
        # A chapter's summary gives its answers away as well.
        tells = parts[0].find_parent(class_="outcome") or heading == "What to take away"
        kind = "result" if tells else ""
        slide = Slide(heading, "", cell.get("notes", ""), kind, "lecture" in tags)
        if "cell" in parts[0].get_attribute_list("class"):
            slides += of_code(parts[0], slide, slides[-1] if slides else None)
            continue
        slide = replace(slide, content="".join(map(as_text, parts)))
        box = next((p for p in parts if p.css.match(".predict:has(form)")), None)
        if box:  # its section's heading may give it away
            slide = replace(slide, heading="Predict", kind="ask")
            words = answer_to(box, cell["predict"]["answer"])
            answer = Slide(heading, words, kind="answer", lecture=slide.lecture)
        elif answer and "reveal" in tags:
            content, lecture = (
                answer.content + slide.content,
                answer.lecture or slide.lecture,
            )
            slide = replace(slide, content=content, kind="answer", lecture=lecture)
            answer = None
        slides.append(slide)
    return slides
