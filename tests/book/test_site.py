"""Build a one-chapter book with the real configuration, and read what comes out."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from contents import ROOT
from IPython.core.inputtransformer2 import TransformerManager
from sample_book import CHAPTER, REPOSITORY, box, build, code, text, write_book
from sphinx.util.inventory import InventoryFile

import mcmc_helpers
from tools.site.build import tex_faults
from tools.site.download import ARCHIVE, FOLDER, SETUP
from tools.site.execution import is_fresh
from tools.site.formulas import pieces
from tools.site.outputs import read_table, with_minus

CONTROL = code(
    "import numpy as np\nfrom mcmc_helpers import explore\n"
    "explore.thinning(np.random.default_rng(1))",
    "explore",
)
CONTROL.metadata.mystnb = {
    "figure": {"caption": "A caption."},
    "image": {"alt": "Bars & a curve."},
}


def read(root, name="one"):
    html = (root / f"_build/html/book/{name}.html").read_text(encoding="utf-8")
    return BeautifulSoup(html, "html.parser")


def links(page):
    return [link["href"] for link in page.select(".article-header-buttons a")]


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    root = tmp_path_factory.mktemp("book")
    write_book(root, [*CHAPTER, CONTROL], ["book/package"])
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


def test_controls_share_their_script_and_keep_caption_and_alt_text(book):
    page, site = read(book), book / "_build/html"
    figure = page.select_one("figure:has(.explore)")
    assert len(str(figure)) < 100_000 and "A caption." in figure.figcaption.text
    assert figure.select_one(".explore + img")["alt"] == "Bars & a curve."
    assert (site / "book" / figure.img["src"]).exists()
    for asset in ("explore.js", "explore.css"):
        assert asset in str(page) and (site / "_static" / asset).exists()
        assert asset not in str(read(book, "welcome"))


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
    packed = zipfile.ZipFile(site / ARCHIVE).namelist()
    assert f"{FOLDER}/book/one.ipynb" in packed
    assert f"{FOLDER}/book/unlisted.md" not in packed


def test_no_page_names_the_themes_default_author_or_year(book):
    assert not read(book).select(".component-author, .copyright")


def test_the_reference_has_every_public_name(book):
    with open(book / "_build/html/objects.inv", "rb") as stream:
        kinds = InventoryFile.load(stream, "", os.path.join)
    documented = {name for names in kinds.values() for name in names}
    assert {f"mcmc_helpers.{name}" for name in mcmc_helpers.__all__} <= documented


def test_print_has_solutions_and_outputs_but_no_folded_code(book):
    assert "Ran book/" not in build(book, "--builder", "latex")
    latex = (book / "_build/latex/book.tex").read_text(encoding="utf-8")
    for wanted in (
        r"\chapter{Markov Chain Monte Carlo for Linguists}",
        "{First part}",
        "first value",
        "theta",
        "mine",
    ):
        assert wanted in latex
    assert latex.count(r"\sphinxincludegraphics") == 1 and "A caption." in latex
    for folded in ("drawing", "total", "worked"):
        assert folded not in latex
    assert latex.index("Which way?") < latex.index(r"\bookpause") < latex.index("zebra")
    assert r"\subsubsection*{Solution 1.1}" in latex  # and so not inside a frame


def make_book(root, succeeds=True, **settings):
    done = subprocess.run(
        [sys.executable, "-m", "tools.site.build"],
        cwd=root,
        env=os.environ | {"BOOK_REPOSITORY": "", "BOOK_PDF": ""} | settings,
        capture_output=True,
        text=True,
    )
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return (done.stdout + done.stderr).splitlines()


@pytest.fixture
def root(tmp_path):
    """A book that `make book` has built once."""
    root = tmp_path / "project"
    root.mkdir()
    # A lecturer's plot, with no caption and no alt text, is no bar to a build.
    plot = code("import matplotlib.pyplot as plt\nplt.plot([1, 2]);")
    reads = code("import mine\nprint(open('data/value.txt').read(), mine.WORD)")
    write_book(root, [text("# 1. Title"), reads, plot])
    shutil.copytree(ROOT / "r", root / "r")
    (root / "book/mine.py").write_text("WORD = 'kept'")
    assert len(make_book(root)) == 2
    assert read(root).select("picture source[srcset*=narrow]")
    return root


@pytest.mark.weekly
def test_a_rebuild_shows_new_data_and_new_settings(root):
    (root / "book/data/value.txt").write_text("second value")
    assert make_book(root)[0].startswith("Ran book/one.ipynb")
    assert "second value kept" in read(root).text

    (root / "made.pdf").write_text("the PDF")
    settings = {"BOOK_REPOSITORY": REPOSITORY, "BOOK_PDF": str(root / "made.pdf")}
    assert make_book(root, **settings) == ["Built _build/html/index.html."]
    binder = (
        "https://mybinder.org/v2/gh/OWNER/NAME/HEAD?urlpath=lab/tree/book/one.ipynb"
    )
    assert {binder, REPOSITORY, "../mcmc-for-linguists.pdf"} <= set(links(read(root)))
    assert (root / "_build/html/mcmc-for-linguists.pdf").read_text() == "the PDF"


def test_a_run_holds_until_its_files_change_and_a_failed_build_keeps_the_site(root):
    notebook = root / "book/one.ipynb"
    for name in ("book/unused.py", "book/data/unused.txt"):
        (root / name).touch()
    for used in (root / "book/mine.py", root / "book/data/value.txt"):
        assert is_fresh(root, notebook)
        before = used.read_text()
        used.write_text("WORD = 'changed'")
        assert not is_fresh(root, notebook)
        used.write_text(before)

    def rewrite(*cells):
        chapter = nbformat.read(notebook, as_version=4)
        chapter.cells = [text("# 1. Title"), *cells]
        nbformat.write(chapter, notebook)

    rewrite(text("## Part"), code("x = 0.5\nassert abs(x - 1) < 0.1"))
    assert make_book(root, succeeds=False)[-4:] == [
        "book/one.ipynb, cell 3, under “Part”:",
        "AssertionError: line 2 is false: assert abs(x - 1) < 0.1",
        "    abs(x - 1) is 0.5",
        "    x is 0.5",
    ]
    assert "first value" in read(root).text

    rewrite(
        text("[gone](missing.md), [misspelt](onee.ipynb) and [short](7-rhat.ipynb)"),
        code("import warnings; warnings.warn('careful')"),
        text(box("Predict", "(a) Up.\\\n(b) Down.", "tip"), predict={"answer": "c"}),
    )
    shutil.copy(notebook, root / "book/07-rhat.ipynb")
    log = "\n".join(make_book(root, succeeds=False))
    for message in ("missing.md", "onee.ipynb", "7-rhat", "answer", "stderr"):
        assert message in log
    assert "book/one.ipynb, cell 3, under “1. Title”: WARNING: stderr" in log


def test_a_download_is_plain_markdown_with_its_solutions_folded(book):
    notebook = nbformat.read(book / "_build/html/_sources/book/one.ipynb", as_version=4)
    sources = [cell.source for cell in notebook.cells]
    assert not [source for source in sources if ":::" in source]
    (fold,) = [source for source in sources if "worked = 1" in source]
    assert fold.startswith("<details>\n<summary>Solution 1.1</summary>")
    assert fold.endswith("</details>")


def test_under_an_old_python_the_first_cell_says_so(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 10, 0))
    with pytest.raises(SystemExit, match="its kernel has 3.10"):
        exec(SETUP.partition("if os.path")[0], {})


def test_tex_faults_are_lost_glyphs_and_real_overruns():
    lost = "Missing character: There is no ʃ (U+0283) in font cmr10!"
    wide = "Overfull \\hbox (40.2pt too wide) in paragraph at lines 7--8\n[]a long word"
    slight = "Overfull \\hbox (0.8pt too wide) in paragraph at lines 1--2\n[]a word"
    assert tex_faults("\n".join([slight, lost, lost, wide])) == [lost, wide]
