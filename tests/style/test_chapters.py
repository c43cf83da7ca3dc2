"""Every chapter keeps the conventions that the site, slides and sweep rely on."""

import ast
import re

import nbformat
import pytest

from tools.checks.notebooks import code_cells, parse
from tools.contents import ROOT, notebooks

every_notebook = pytest.mark.parametrize("path", notebooks(), ids=lambda p: p.stem)
every_chapter = pytest.mark.parametrize(
    "path", [p for p in notebooks() if p.name[0].isdigit()], ids=lambda p: p.stem
)

MOST_WORDS = 38_500  # in the numbered chapters, without their code
TAGS = {
    *("slide", "lesson", "hide-input", "explore", "reveal", "keen", "notebook-only"),
    *("exercise", "needs-code", "solution", "remove-input"),
    *("remove-cell", "remove-output", "lecture", "run-r", "stored-run"),
}


def tags(cell):
    return cell.metadata.get("tags", [])


def cells(path, tag=None):
    found = nbformat.read(path, as_version=4).cells
    return [cell for cell in found if tag is None or tag in tags(cell)]


def asserts(cell):
    return any(isinstance(node, ast.Assert) for node in ast.walk(parse(cell.source)))


def test_every_notebook_is_in_the_table_of_contents():
    found = (ROOT / "book").rglob("*.ipynb")
    assert {p for p in found if ".ipynb_checkpoints" not in p.parts} == {*notebooks()}


@every_notebook
def test_no_output_is_committed(path):
    saved = [c for c in cells(path) if c.get("outputs") or c.get("execution_count")]
    assert not saved, "`make tidy` drops them"


@every_notebook
def test_no_tag_is_misspelt_and_no_cell_is_excused(path):
    assert {tag for cell in cells(path) for tag in tags(cell)} <= TAGS
    marks = path.read_text(encoding="utf-8").lower().replace("_", "-")
    for excuse in ("nbval-skip", "raises-exception", "skip-execution", "allow-errors"):
        assert excuse not in marks


@every_notebook
def test_randomness_comes_only_from_a_seeded_default_rng(path):
    for _, tree in code_cells(path):
        code = ast.unparse(tree)
        assert not re.search(r"np\.random\.(?!default_rng\([^)])", code)
        assert not re.search(r"\brandom import|import random", code)


@every_notebook
def test_figures_have_a_caption_and_alt_text(path):
    figures = [c for c in cells(path) if "plt.show()" in c.source]
    for cell in figures + cells(path, "explore"):
        described = cell.metadata.get("mystnb", {})
        caption = described.get("figure", {}).get("caption", "")
        alt = described.get("image", {}).get("alt", "")
        assert len(caption.split()) >= 5 and len(alt.split()) >= 10, cell.source


@every_chapter
def test_no_claim_is_hidden_with_the_plotting_code(path):
    assert not [cell.source for cell in cells(path, "hide-input") if asserts(cell)]


@every_chapter
def test_a_few_short_cells_are_left_open_and_hold_no_assertion(path):
    lessons = cells(path, "lesson")
    assert len(lessons) <= 3
    for cell in lessons:
        assert cell.cell_type == "code" and not asserts(cell), cell.source


@every_chapter
def test_no_sentence_points_at_folded_code(path):
    pointer = r"(?i)\bthe (?:next|last|previous) (?:cell|assertion)|\bthe assertion"
    for cell in cells(path):
        if cell.cell_type == "markdown" and "notebook-only" not in tags(cell):
            assert not re.search(pointer, cell.source), cell.source


@every_chapter
def test_each_prediction_is_a_cell_with_an_answer_and_a_reveal(path):
    waiting = None
    for cell in cells(path):
        if re.search(r"\{admonition\} Predict\b", cell.source):
            assert not waiting, f"no cell is tagged reveal after {waiting}"
            waiting = cell.source.strip()
            assert waiting.startswith(":::") and waiting.endswith(":::"), waiting
            key = cell.metadata.get("predict", {})
            if options := re.findall(r"^\(([a-z])\) ", waiting, re.MULTILINE):
                assert key.get("answer") in options, waiting
            else:
                assert {"answer", "within"} <= key.keys(), waiting
            continue
        assert "predict" not in cell.metadata, cell.source
        if waiting and cell.cell_type == "markdown":
            prose = re.sub(r"```.*?```", "", cell.source, flags=re.DOTALL)
            assert not re.search(r"^#+ ", prose, re.MULTILINE), f"a heading: {waiting}"
        if "reveal" in tags(cell):
            assert waiting, f"no prediction comes before {cell.source}"
            waiting = None
    assert not waiting, f"no cell is tagged reveal after {waiting}"


@every_chapter
def test_cells_for_the_keen_follow_their_fold(path):
    found = cells(path)
    for before, cell in zip(found, found[1:], strict=False):
        if "keen" in tags(cell):
            assert "keen" in tags(before) or "For the keen" in before.source


@every_chapter
def test_three_exercises_can_be_answered_without_running_code(path):
    assert sum("needs-code" not in tags(cell) for cell in cells(path, "exercise")) >= 3


@every_chapter
def test_each_exercise_has_a_folded_solution_that_is_checked_both_ways(path):
    exercises, solutions = cells(path, "exercise"), cells(path, "solution")
    assert len(exercises) == len(solutions) <= 6
    for k, (exercise, solution) in enumerate(zip(exercises, solutions, strict=True)):
        call = f"check('{int(path.name[:2])}.{k + 1}',"
        assert call in ast.unparse(parse(exercise.source))
        code = ast.unparse(parse(solution.source))
        assert f"assert {call}" in code
        assert f"assert not {call}" in code
        assert "print(" not in code
        assert solution.metadata.jupyter.source_hidden


def test_the_book_has_not_grown():
    """A better book is seldom a longer one: to add a passage, cut another."""
    words = {
        path.stem: sum(
            len(re.sub(r"```.*?```", "", cell.source, flags=re.DOTALL).split())
            for cell in cells(path)
            if cell.cell_type == "markdown"
        )
        for path in notebooks()
        if path.name[0].isdigit()
    }
    assert sum(words.values()) <= MOST_WORDS, words
