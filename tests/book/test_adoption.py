"""A lecturer's ordinary edits break house style at most: the book still builds.

She drops every chapter from a copy of the project, and adds the starter and a careless
one of her own.
"""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest
import yaml
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tools.contents import ROOT, pages

MINE, STARTER = "book/99-mine.ipynb", "19-twice-the-draws.ipynb"
CELLS = [
    new_markdown_cell("# 99. Mine\n\nA **zeugma**, as Nobody (1999) says."),
    new_markdown_cell("See [Nobody (1999)](references.md) and [this](dropped.ipynb)."),
    new_code_cell("import matplotlib.pyplot as plt\nplt.plot( [1,2] )\nplt.show()"),
    new_code_cell(
        "%time x=1\nprint('fresh', x)",
        execution_count=7,
        outputs=[new_output("stream", text="stale output")],
    ),
    new_markdown_cell("## Exercises\n\n### Exercise 1.1: no solution"),
    new_code_cell("answer = ...", metadata={"tags": ["exercise"]}),
    new_markdown_cell("### Exercise 1.2: half a solution"),
    new_code_cell("worked = 1", metadata={"tags": ["solution"]}),
]


def write(path, cells):
    kernel = {"name": "python3", "display_name": "Python", "language": "python"}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, path)


@pytest.fixture(scope="module")
def hers(tmp_path_factory):
    root = tmp_path_factory.mktemp("adopted") / "project"
    shutil.copytree(ROOT, root, ignore=shutil.ignore_patterns(".*", "_build", "*.pyc*"))
    shutil.copy(ROOT / ".python-version", root)
    write(root / MINE, CELLS)
    write(root / "book/dropped.ipynb", [new_code_cell("assert False")])
    shutil.copy(ROOT / "docs/starter" / STARTER, root / "book")
    shutil.copy(ROOT / "docs/starter/ch19.py", root / "mcmc_helpers/exercises")
    config = yaml.safe_load((root / "_config.yml").read_text("utf-8"))
    config |= {"title": "Chains & Co", "author": "A. Lecturer"}
    (root / "_config.yml").write_text(yaml.safe_dump(config))
    (root / "book/references.md").touch()
    first, *rest = (page.relative_to(ROOT) for page in pages())
    kept = [MINE, f"book/{STARTER}"]
    kept += [page.as_posix() for page in rest if page.suffix == ".md"]
    part = {"caption": "Mine", "chapters": [{"file": name} for name in kept]}
    toc = {"format": "jb-book", "root": first.as_posix(), "parts": [part]}
    (root / "_toc.yml").write_text(yaml.safe_dump(toc, sort_keys=False))
    return root


def python(root, *words, succeeds=True):
    env = os.environ | {"PYTHONPATH": str(root), "BOOK_PDF": ""}
    command = [sys.executable, *words]
    done = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True)
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done.stdout


def test_her_chapter_is_tested_and_no_dropped_one(hers):
    others = ["tests/book/test_docs.py", "tests/book/test_r_to_python.py"]
    assert f"{MINE} .... " in python(hers, "-m", "pytest", "book", *others)


def test_the_site_builds_and_a_link_to_a_dropped_chapter_is_text(hers):
    python(hers, "-m", "tools.site.build")
    html = (hers / "_build/html/book/99-mine.html").read_text("utf-8")
    page = BeautifulSoup(html, "html.parser")
    assert "fresh 1" in page.text and "stale output" not in page.text
    assert "and this." in page.text and not page.select("a[href*=dropped]")
    for name in ("book/welcome", "book/19-twice-the-draws-slides", "audit/index"):
        html = (hers / f"_build/html/{name}.html").read_text("utf-8")
        words = BeautifulSoup(html, "html.parser").text
        assert "Chains & Co" in words and "A. Lecturer" in words
        assert "Monte Carlo for Linguists" not in words


def test_house_style_objects_and_tidy_mends_what_it_can(hers):
    pytest.importorskip("ruff")
    style = ["-m", "pytest", "tests/style/test_chapters.py", "-k", "mine"]
    before = python(hers, *style, succeeds=False)
    for rule in ("no_output_is", "figures_have", "each_exercise_has"):
        assert f"FAILED tests/style/test_chapters.py::test_{rule}" in before
    python(hers, "-m", "tools.checks.tidy")
    cells = nbformat.read(hers / MINE, as_version=4).cells
    assert "plt.plot([1, 2])" in cells[2].source
    assert cells[3].source.startswith("%time") and not cells[3].outputs
