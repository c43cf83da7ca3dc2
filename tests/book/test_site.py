"""Build a one-chapter book with the real configuration, and read what comes out."""

import os
import shutil
import zipfile
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from IPython.core.inputtransformer2 import TransformerManager
from sample_book import CHAPTER, REPOSITORY, box, build, code, text, write_book
from sphinx.util.inventory import InventoryFile

import mcmc_helpers
from tools.site.download import ARCHIVE, FOLDER
from tools.site.formulas import pieces
from tools.site.outputs import read_table, with_minus
from tools.site.pdf import faults


def read(root, name="one"):
    html = (root / f"_build/html/book/{name}.html").read_text(encoding="utf-8")
    return BeautifulSoup(html, "html.parser")


def links(page):
    return [link["href"] for link in page.select(".article-header-buttons a")]


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    root = tmp_path_factory.mktemp("book")
    write_book(root, CHAPTER, ["book/package"])
    build(root)
    return root


def test_one_closed_fold_holds_a_solutions_reasoning_and_code(book):
    (fold,) = read(book).select("details.solution:not([open])")
    assert fold.summary.text == "Solution 1.1"
    assert "The reasoning." in fold.text and "worked = 1" in fold.text


def test_the_page_omits_what_is_for_notebooks_and_what_the_lecturer_removed(book):
    shown = read(book).article.text
    for words in ("Shift+Enter", "Not answered yet", "orphan", "stale output"):
        assert words not in shown


def test_neighbouring_cells_share_a_mark_that_says_if_they_assert(book):
    (checked,) = read(book).select("details.checked")
    assert len(checked.select(".cell_input")) == 2
    assert not read(book).select("details.hide, details .tag_lesson")


def test_keen_cells_lie_in_their_fold(book):
    fold = read(book).find(string="For the keen: why").find_parent("details")
    assert fold.select_one(".printed").text == "A keen result."
    assert "A keen remark." in fold.text


def test_outputs_are_set_as_prose_and_tables(book):
    first, second = read(book).select(".outcome")
    assert first.select_one("p.printed").text == "The mean <i>fell</i> to −0.25."
    rows = [row.text.split() for row in second.select("table.computed tr")]
    assert rows == [["chain", "draws"], ["a", "1900"], ["b", "20"]]


def test_a_table_loses_only_an_index_that_counts_its_rows():
    frame = pd.DataFrame({"x": [5, 6]})
    assert read_table(frame._repr_html_()) == [["x"], ["5"], ["6"]]
    named = frame.rename_axis("lag")._repr_html_()
    assert read_table(named) == [["lag", "x"], ["0", "5"], ["1", "6"]]
    assert read_table(f"<p>A report.</p>{named}") is None


def test_only_a_numbers_own_hyphen_becomes_a_minus():
    assert with_minus("-1 to (-.5), lag-1, 1e-05") == "−1 to (−.5), lag-1, 1e-05"


def test_a_formula_is_cut_only_at_its_own_level():
    assert pieces(r"a = f(b = c) \qquad d^{e=1}") == [
        ["a ", "{}= f(b = c) "],
        [" d^{e=1}"],
    ]
    for whole in (r"\begin{aligned} a &= b \\ c &= d \end{aligned}", r"a = b \\ c"):
        assert pieces(whole) == [[whole]]


def test_a_dropped_chapter_leaves_its_words_and_no_row_in_the_map(book):
    assert "See the next chapter." in read(book).article.text
    rows = read(book, "welcome").select("table.map tbody tr")
    assert [row.a["href"] for row in rows] == ["one.html"]


def test_slides_are_the_tagged_cells_and_the_predictions_in_order(book):
    title, *slides = read(book, "one-slides").select("section")
    assert title.h1.text == "1. Title"
    assert {slide.h2.text for slide in slides} == {"Section", "Predict"}
    wanted = ["On a slide", "first value", "Down", "fell", "zebra", "How many?"]
    wanted.append("Answer: 1,900")
    for words, slide in zip(wanted, slides, strict=True):
        assert words in slide.text and not slide.select(".cell_input, input")


def test_without_an_address_or_a_pdf_nothing_links_to_them(book):
    downloads = ["../_sources/book/one.ipynb", f"../{ARCHIVE}"]
    assert links(read(book)) == ["one-slides.html", *downloads]


def test_a_downloaded_notebook_finds_its_data_or_says_how(book, tmp_path, monkeypatch):
    site = book / "_build/html"
    notebook = nbformat.read(site / "_sources/book/one.ipynb", as_version=4)
    nbformat.validate(notebook)
    set_up = TransformerManager().transform_cell(notebook.cells[1].source)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=f"needs data. Put {ARCHIVE}"):
        exec(set_up, {})
    shutil.copy(site / ARCHIVE, tmp_path)
    exec(set_up, {})
    assert Path("data/value.txt").read_text() == "first value"
    exec(set_up, {})  # a second time does no harm
    assert f"{FOLDER}/book/one.ipynb" in zipfile.ZipFile(site / ARCHIVE).namelist()


def test_no_page_names_the_themes_default_author_or_year(book):
    assert not read(book).select(".component-author, .copyright")


def test_the_reference_has_every_public_name(book):
    with open(book / "_build/html/objects.inv", "rb") as stream:
        kinds = InventoryFile.load(stream, "", os.path.join)
    documented = {name for names in kinds.values() for name in names}
    assert {f"mcmc_helpers.{name}" for name in mcmc_helpers.__all__} <= documented


def test_print_has_solutions_and_outputs_but_no_folded_code(book):
    assert "Using cached notebook" in build(book, "--builder", "latex")
    latex = (book / "_build/latex/book.tex").read_text(encoding="utf-8")
    for wanted in (
        r"\chapter{Welcome}",
        "{First part}",
        "first value",
        "theta",
        "mine",
    ):
        assert wanted in latex
    for folded in ("drawing", "total", "worked"):
        assert folded not in latex
    assert latex.index("Which way?") < latex.index(r"\bookpause") < latex.index("zebra")
    assert r"\subsubsection*{Solution 1.1}" in latex  # and so not inside a frame


def test_a_second_build_has_the_new_outputs_and_the_new_buttons(tmp_path):
    # A lecturer's plot, with no caption and no alt text, is no bar to a build.
    plot = code("import matplotlib.pyplot as plt\nplt.plot([1, 2]);")
    write_book(tmp_path, [*CHAPTER, plot])
    build(tmp_path)
    (tmp_path / "book/data/value.txt").write_text("second value")
    (tmp_path / "made.pdf").write_text("the PDF")
    build(tmp_path, BOOK_REPOSITORY=REPOSITORY, BOOK_PDF=str(tmp_path / "made.pdf"))
    page = read(tmp_path)
    assert "second value" in page.text and "first value" not in page.text
    binder = (
        "https://mybinder.org/v2/gh/OWNER/NAME/HEAD?urlpath=lab/tree/book/one.ipynb"
    )
    assert {binder, REPOSITORY, "../mcmc-for-linguists.pdf"} <= set(links(page))
    assert (tmp_path / "_build/html/mcmc-for-linguists.pdf").read_text() == "the PDF"


@pytest.mark.parametrize(
    "name", ["mcmc_helpers/ess.py", "mcmc_helpers/explore/page.js", "book/cases.py"]
)
def test_a_change_to_what_chapters_import_discards_their_outputs(tmp_path, name):
    path = tmp_path / name
    path.parent.mkdir(parents=True)
    path.write_text("1")
    before = fingerprint(tmp_path)
    assert fingerprint(tmp_path) == before
    path.write_text("2")
    assert fingerprint(tmp_path) != before


def test_a_false_assertion_fails_the_build(tmp_path):
    write_book(tmp_path, [text("# Title"), code("assert 1 == 2")])
    assert "AssertionError" in build(tmp_path, succeeds=False)


def test_so_do_a_warning_a_broken_link_and_a_prediction_with_no_such_option(tmp_path):
    cells = [
        text("# Title\n\n[gone](missing.md) and [misspelt](onee.ipynb)"),
        code("import warnings; warnings.warn('careful')"),
        text(box("Predict", "(a) Up.\\\n(b) Down.", "tip"), predict={"answer": "c"}),
    ]
    write_book(tmp_path, cells)
    log = build(tmp_path, succeeds=False)
    for message in ("stderr", "missing.md", "onee.ipynb", "prediction's answer"):
        assert message in log


def test_tex_faults_are_lost_glyphs_and_real_overruns():
    lost = "Missing character: There is no ʃ (U+0283) in font cmr10!"
    wide = "Overfull \\hbox (40.2pt too wide) in paragraph at lines 7--8\n[]a long word"
    slight = "Overfull \\hbox (0.8pt too wide) in paragraph at lines 1--2\n[]a word"
    assert faults("\n".join([slight, lost, lost, wide])) == [lost, wide]
