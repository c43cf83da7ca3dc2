"""The PDF's LaTeX has the audit's reports, and gives no diagnosis away."""

import re

import pytest
from sample_book import build, code, text, write_book

SETUP = """\
import numpy as np

import mcmc_helpers as mh
from mcmc_helpers.exercises import practice

rng = np.random.default_rng(1)
runs = practice.deal(rng)"""


def table(word, rows):
    return text("| a | b |\n|---|---|" + f"\n| {word} | {'long text ' * 10} |" * rows)


CELLS = [
    text("# 1. Title"),
    code(SETUP),
    code("mh.audit({'x': rng.normal(size=(4, 200)) + np.arange(4)[:, None]})"),
    table("brief", 7),
    table("endless", 29),
    *(
        cell
        for n in (0, 1)
        for cell in (
            text(f"## Run {n}"),
            code(f"print(runs[{n}])"),
            code(f"runs[{n}].diagnosis()"),
        )
    ),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("paper")
    write_book(root, CELLS)
    build(root, "--builder", "latex")
    return root / "_build/latex"


@pytest.fixture(scope="module")
def latex(folder):
    return (folder / "book.tex").read_text(encoding="utf-8")


def test_a_report_is_printed_as_its_text(latex):
    assert "Not usable" in latex and "<div" not in latex


def test_the_diagnoses_follow_the_last_run_on_a_new_page(latex):
    runs, diagnoses = latex.split("{The diagnoses}")
    verdict = re.compile(r"[Tt]rust it\.")
    assert not verdict.search(runs) and len(verdict.findall(diagnoses)) == 2
    assert r"\clearpage" in runs[runs.rindex("bulk ESS") :]


def test_only_a_long_table_may_run_over_a_page(latex):
    (long,) = re.findall(r"\\begin\{longtable\}.*?\\end\{longtable\}", latex, re.S)
    assert "endless" in long and "brief" not in long
