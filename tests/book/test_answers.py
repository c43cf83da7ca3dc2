"""A stored answer follows its question, and never passes to another."""

import pytest
from sample_book import code, r, text

from tools.site.answers import FORMERLY, names, words_of

ASKED = "What share lies beyond [one SD](#a-figure)?"


def name(number="3.2", asked=ASKED, right=0.35, before=(), tags=(), page="book/03"):
    cells = [
        *before,
        text(f"## Exercises\n\n### Exercise {number}: tails\n\n{asked}"),
        code(f'check("{number}", ...)', "exercise", *tags),
    ]
    return names(page, words_of(cells, len(cells) - 1), [right])["id"]


@pytest.mark.parametrize(
    "edit",
    [
        {"number": "3.7"},
        {"asked": "What share lies\nbeyond one SD?"},
        {"before": [text("More prose."), code("x = 1")]},
        {"asked": ASKED + r("NA"), "tags": ["needs-code"]},
    ],
)
def test_the_same_question_keeps_its_name(edit):
    assert name(**edit) == name()


@pytest.mark.parametrize(
    "edit",
    [
        {"asked": ASKED.replace("one SD", "two SDs")},
        {"asked": ASKED + r("sd <- 2")},
        {"right": 0.3},
        {"page": "book/04"},
    ],
)
def test_another_question_has_another(edit):
    assert name(**edit) != name()


def test_a_released_exercise_is_known_by_its_number_only_while_it_is_unchanged():
    asked = (
        "### Exercise 5.2: plan the study\n\nWith 7 pairs the posterior SD is 0.5. "
        "How many pairs in all would bring it down to 0.2?"
    )
    page, released = "book/05-role-table", [text(asked), code("", "exercise")]
    assert names(page, words_of(released, 1), [49])["formerly"] == "5.2"
    assert "formerly" not in names(page, words_of(released, 1) + " Why?", [49])
    assert len(set(FORMERLY.values())) == len(FORMERLY)
