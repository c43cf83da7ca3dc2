"""A slip in a cell's tags or metadata is named, and not passed over."""

import pytest
from sample_book import box, code, text

from tools.site.cells import faults

QUESTION = box("Predict", "(a) Up.\\\n(b) Down.", "tip")


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (code("1", "slides"), "no cell tag 'slides'. Is it 'slide'?"),
        (text("", "Run-R"), "Is it 'run-r'?"),
        (text("", "zzz"), "no cell tag 'zzz'"),
        (text(QUESTION), "Predict box has no answer"),
        (text(QUESTION, predcit={"answer": "b"}), "Predict box has no answer"),
    ],
)
def test_a_slip_is_named(cell, words):
    (fault,) = faults(cell)
    assert words in fault


def test_good_cells_pass():
    asked = text(QUESTION, "lecture", predict={"answer": "b"})
    for cell in (asked, text(box("Predictive checks", "")), code("1", "stored-run")):
        assert not list(faults(cell))
