"""A number in a chapter's prose is borne out by that chapter's code or outputs."""

import pytest
from nbformat import v4

from tools.checks.numbers import faults, idle_assertions, unsupported
from tools.contents import notebooks


@pytest.mark.parametrize("path", notebooks(), ids=lambda path: path.stem)
def test_the_prose_is_borne_out(path):
    found = faults(path)
    assert not found, "\n".join(found)


def text(source, **metadata):
    return v4.new_markdown_cell(source, metadata=metadata)


def code(source, *tags, printed=""):
    outputs = [v4.new_output("stream", text=printed)]
    return v4.new_code_cell(source, metadata={"tags": list(tags)}, outputs=outputs)


def listed(*cells, in_r=""):
    return [fault.split()[2] for fault in unsupported(list(cells), in_r)]


@pytest.mark.parametrize(
    "evidence",
    [
        code("assert round(error, 3) == 0.177"),
        code("assert np.isclose(error, 1 / np.sqrt(32))"),
        code("print(error)", printed="It is 0.17678."),
        text("```r\nerror <- 0.177\n```"),
    ],
)
def test_a_changed_decimal_or_percentage_is_listed(evidence):
    assert listed(text(r"It is $0.177$, or $18\%$."), evidence) == []
    assert listed(text(r"It is $0.771$, or $81\%$."), evidence) == ["0.771", "81%"]


def test_the_r_checks_count_and_plotting_code_does_not():
    assert listed(text("It is 0.35."), in_r="stopifnot(round(x, 2) == 0.35)") == []
    assert listed(text("It is 0.35."), code("f(alpha=0.35)", "hide-input")) == ["0.35"]


def test_notes_and_captions_are_prose():
    described = {"figure": {"caption": "It is 0.3."}}
    assert listed(text("", notes="It is 0.4.", mystnb=described)) == ["0.3", "0.4"]


def test_names_of_things_are_not_quantities():
    assert not listed(text("In [exercise 3.2](a-1.5.md), brms 2.23 has `x = 0.3`."))


def test_a_given_number_must_be_in_its_cell():
    assert listed(text("It is 0.59.", given=["0.59"])) == []
    assert listed(text("It is 0.95.", given=["0.59"])) == ["0.95", "0.59"]


@pytest.mark.parametrize(
    ("question", "wrong"),
    [
        ("Five chains keep 1,000 draws. Answer to three decimals.", []),
        ("Five chains keep 2,000 draws.", ["2,000"]),
        ("Six chains keep 1,000 draws.", ["6"]),
    ],
)
def test_a_question_cannot_be_edited_without_its_solution(question, wrong):
    cells = [
        code("chains, draws = 6, 2000"),
        text(f"### Exercise 1.1: count\n\n{question}"),
        code("check('1.1', ...)", "exercise"),
        code("assert check('1.1', 5 * 1000)", "solution"),
    ]
    assert listed(*cells) == wrong


def test_arithmetic_on_literals_is_no_assertion():
    source = "assert round(np.sqrt(2), 1) == 1.4 and x > 1\nassert check('1.1', 2)"
    assert list(idle_assertions(source)) == ["round(np.sqrt(2), 1) == 1.4"]
