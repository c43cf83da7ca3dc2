"""Fit the book to paper. ``book.sty`` beside this file has the type and the layout."""

from itertools import groupby

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.texescape import escape

from .cells import drop, folds_in, has_tag, is_code, is_prediction, tagged
from .r_in_page import runnable

LINE = 80  # characters that fit across a table
LINES = 30  # a table with more may run over a page's end


def tex(text: str) -> nodes.raw:
    return nodes.raw(text=text, format="latex")


def divide_into_parts(app: Sphinx, doctree: nodes.document) -> None:
    """Make the welcome page a chapter, and head each part with its caption."""
    welcome = next(doctree.findall(nodes.section))
    # Sphinx takes the first title for the whole document's, and does not print it.
    book = nodes.section("", nodes.title(text=app.config.project))
    welcome.parent.replace(welcome, book)
    book += welcome
    parts = [
        node
        for node in welcome.findall(nodes.compound)
        if "toctree-wrapper" in node["classes"]
    ]
    listed = app.config.external_site_map.root.subtrees
    for part, entry in zip(parts, listed, strict=True):
        part.parent.remove(part)
        heading = rf"\bookpart{{{escape(entry.caption)}}}"
        book += [tex(heading), part]


def share_width(table: nodes.table) -> None:
    """Let a wide table wrap within the margins and a long one run over pages."""
    rows = [[entry.astext() for entry in row] for row in table.findall(nodes.row)]
    columns = list(zip(*rows, strict=True))
    longest = [max(map(len, column)) + 3 for column in columns]
    if sum(longest) <= LINE:
        return
    # Each column gets room for its longest word, and a share of what is left.
    words = [max(map(len, " ".join(c).split()), default=0) + 3 for c in columns]
    spare = max(LINE - sum(words), 0) / max(sum(longest) - sum(words), 1)
    specs = table.findall(nodes.colspec)
    for spec, word, text in zip(specs, words, longest, strict=True):
        spec["colwidth"] = round(word + spare * (text - word))
    widths = [spec["colwidth"] for spec in table.findall(nodes.colspec)]
    lines = sum(
        1 + max(len(text) // width for text, width in zip(row, widths, strict=True))
        for row in rows
    )
    table["classes"] = ["colwidths-given"] + ["longtable"] * (lines > LINES)


def unfold(doctree: nodes.document) -> None:
    """Print each fold as plain text, and the solutions after the last exercise.

    TeX cannot safely break a page inside code that is itself inside a frame.
    """
    for fold in folds_in(doctree):
        title, *body = fold.children
        opened = [nodes.rubric("", "", *title.children), *body]
        if tagged(fold, "solution"):
            fold.parent.parent.extend(opened)
            fold.parent.remove(fold)
        else:
            fold.replace_self(nodes.container("", *opened, tex(r"\bookfoldend")))


def needs_code(exercise: nodes.Element) -> bool:
    """Say whether an exercise needs code, and has no form in R."""
    key = exercise["key"]
    wanted = has_tag(exercise, "needs-code") or not key or key.get("inR")
    return bool(wanted) and not runnable(exercise.parent, "starter")


def shut_code(doctree: nodes.document) -> None:
    """Keep the code that the site leaves open, and the solutions that are code."""
    exercise = None
    for cell in list(doctree.findall(nodes.container)):
        if not is_code(cell) or has_tag(cell, "lesson"):
            continue
        if has_tag(cell, "exercise"):
            exercise = cell
            if not needs_code(cell) or (cell["key"] and not cell["key"].get("inR")):
                drop(cell, "cell_input")
            if needs_code(cell):
                words = "This exercise needs the chapter\u2019s notebook."
                cell += nodes.paragraph("", "", nodes.emphasis(text=words))
        elif not (has_tag(cell, "solution") and exercise and needs_code(exercise)):
            drop(cell, "cell_input")


def note_diagnoses(app: Sphinx, doctree: nodes.document) -> None:
    """Note what an output's HTML keeps folded, while the tree has all its forms."""
    for cell in filter(is_code, doctree.findall(nodes.container)):
        markup = "".join(raw.astext() for raw in cell.findall(nodes.raw))
        if "<details" in markup:
            page = BeautifulSoup(markup, "html.parser")
            cell["folded"] = [p.text for p in page.select("details.solution > p")]


def hold_back_diagnoses(doctree: nodes.document) -> None:
    """Print the practice runs' diagnoses on a new page, after the last run."""
    cells = [cell for cell in doctree.findall(nodes.container) if cell.get("folded")]
    for chapter, group in groupby(cells, lambda cell: cell.parent.parent):
        diagnoses = nodes.section("", nodes.title(text="The diagnoses"))
        for cell in group:
            run, words = cell.parent, nodes.Text(" ".join(cell["folded"]))
            name = nodes.strong(text=f"{run[0].astext()}. ")
            diagnoses += nodes.paragraph("", "", name, words)
            run.remove(cell)
            # Its numbers, stranded under the run before, would be read as that run's.
            chapter.insert(chapter.index(run), tex(r"\bookroom{0.48}"))
        chapter.insert(chapter.index(run) + 1, [tex(r"\clearpage"), diagnoses])


def keep_whole(block: nodes.Element) -> None:
    place = block.parent.index(block)
    block.parent.insert(place + 1, tex(r"\end{bookwhole}"))
    block.parent.insert(place, tex(r"\begin{bookwhole}"))


def prepare(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format != "latex":
        return
    divide_into_parts(app, doctree)
    shut_code(doctree)
    unfold(doctree)
    hold_back_diagnoses(doctree)
    for table in list(doctree.findall(nodes.table)):
        share_width(table)
        if isinstance(table[0], nodes.title) and "longtable" not in table["classes"]:
            keep_whole(table)
    for box in list(filter(is_prediction, doctree.findall(nodes.admonition))):
        keep_whole(box)
    for part in list(doctree.findall(nodes.container)):
        if "outcome" in part["classes"]:
            part.insert(0, tex(r"\bookpause"))
        # Outputs get no shading, so that they can be told from the code above them.
        if "cell_output" in part["classes"]:
            # A control's still picture has small type, and needs the whole line.
            width = 1 if has_tag(part.parent, "explore") else 0.8
            part.insert(0, tex(rf"\begin{{bookoutput}}{{{width}}}"))
            part.append(tex(r"\end{bookoutput}"))


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", note_diagnoses)
    app.connect("doctree-resolved", prepare)
