"""Fit the book to paper. ``book.sty`` beside this file has the type and the layout."""

from itertools import groupby

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.util.texescape import escape

from .cells import drop, has_tag, is_code, tagged
from .page import Page, find, surround

LINE = 80  # characters that fit across a table
LINES = 30  # a table with more may run over a page's end


def tex(text: str) -> nodes.raw:
    return nodes.raw(text=text, format="latex")


def divide_into_parts(page: Page) -> None:
    """Make the welcome page a chapter, and head each part with its caption."""
    welcome = next(page.tree.findall(nodes.section))
    # Sphinx takes the first title for the whole document's, and does not print it.
    book = nodes.section("", nodes.title(text=page.app.config.project))
    welcome.parent.replace(welcome, book)
    book += welcome
    parts = find(welcome, nodes.compound, "toctree-wrapper")
    listed = page.app.config.external_site_map.root.subtrees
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
    widths = [round(w + spare * (n - w)) for w, n in zip(words, longest, strict=True)]
    for spec, width in zip(table.findall(nodes.colspec), widths, strict=True):
        spec["colwidth"] = width
    lines = sum(
        1 + max(len(text) // width for text, width in zip(row, widths, strict=True))
        for row in rows
    )
    table["classes"] = ["colwidths-given"] + ["longtable"] * (lines > LINES)


def unfold(doctree: nodes.document) -> None:
    """Print each fold as plain text, and the solutions after the last exercise.

    TeX cannot safely break a page inside code that is itself inside a frame.
    """
    for fold in find(doctree, nodes.admonition, "dropdown"):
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
    return bool(wanted) and not find(exercise.parent, nodes.literal_block, "r-starter")


def shut_code(doctree: nodes.document) -> None:
    """Keep the code that the site leaves open, and the solutions that are code."""
    exercise = None
    for cell in filter(is_code, find(doctree, nodes.container)):
        if has_tag(cell, "lesson"):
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


def note_diagnoses(page: Page) -> None:
    """Note what an output's HTML keeps folded, while the tree has all its forms."""
    for cell in find(page.tree, nodes.container, "cell"):
        markup = "".join(raw.astext() for raw in cell.findall(nodes.raw))
        if "<details" in markup:
            soup = BeautifulSoup(markup, "html.parser")
            cell["folded"] = [p.text for p in soup.select("details.solution > p")]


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


def enclose(block: nodes.Element, environment: str, arguments: str = "") -> None:
    opening, closing = rf"\begin{{{environment}}}{arguments}", rf"\end{{{environment}}}"
    surround(block, tex(opening), tex(closing))


def prepare(page: Page) -> None:
    divide_into_parts(page)
    shut_code(page.tree)
    unfold(page.tree)
    hold_back_diagnoses(page.tree)
    for table in find(page.tree, nodes.table):
        share_width(table)
        if isinstance(table[0], nodes.title) and "longtable" not in table["classes"]:
            enclose(table, "bookwhole")
    for box in find(page.tree, nodes.admonition, "predict"):
        enclose(box, "bookwhole")
    for outcome in find(page.tree, nodes.container, "outcome"):
        outcome.insert(0, tex(r"\bookpause"))
    # Outputs get no shading, so that they can be told from the code above them.
    for output in find(page.tree, nodes.container, "cell_output"):
        # A control's still picture has small type, and needs the whole line.
        width = "{1}" if has_tag(output.parent, "explore") else "{0.8}"
        enclose(output, "bookoutput", width)
