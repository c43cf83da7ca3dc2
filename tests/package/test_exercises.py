"""The answer keys tell right from wrong, and the verdicts say something useful."""

from dataclasses import replace

import numpy as np
import pytest
from answer_keys import KEYS

from mcmc_helpers.exercises import check
from mcmc_helpers.exercises.keys import Choice, Number

NUMBERS = [number for number, key in KEYS.items() if isinstance(key, Number)]


def exactly(right):
    return Number(right, within=1e-9, mistakes={}, hint="Wrong.")


@pytest.mark.parametrize("number", NUMBERS)
def test_no_known_mistake_lies_within_the_tolerance(number):
    key = KEYS[number]
    for wrong in key.mistakes:
        assert (np.abs(np.subtract(wrong, key.right)) > key.within).any(), wrong


@pytest.mark.parametrize("number", KEYS)
def test_each_usual_mistake_fails_with_its_own_hint(number):
    key = KEYS[number]
    if isinstance(key, Number):
        key = replace(key, measure=None)
    assert key.judge(key.right)
    assert key.mistakes
    for wrong, hint in key.mistakes.items():
        verdict = key.judge(wrong)
        assert not verdict
        assert hint in verdict.message


@pytest.mark.parametrize("number", KEYS)
def test_an_untouched_answer_is_not_called_wrong(number):
    untouched = (lambda *_: ...) if getattr(KEYS[number], "measure", None) else ...
    assert check(number, untouched).message.startswith("Not answered yet")


@pytest.mark.parametrize("number", KEYS)
@pytest.mark.parametrize("answer", [None, "", np.nan, np.zeros((7, 11)), {"a": 1}])
def test_nonsense_is_never_right(number, answer):
    assert not check(number, answer)


def test_a_letter_may_be_typed_as_it_is_printed():
    key = Choice("b", {"a": "No."})
    assert all(key.judge(letter) for letter in ["b", "B", "(b)", " b. "])
    assert '"a", "b"' in key.judge("z").message


def test_a_number_may_come_in_any_container():
    key = Number(0.5, within=0.01, mistakes={}, hint="")
    assert all(key.judge(x) for x in [0.5, np.float32(0.505), [0.5], np.array([[0.5]])])
    assert "Give one number" in key.judge([0.5, 0.5]).message


def test_a_verdict_stays_text_in_html():
    verdict = Choice("b", {"a": "Is x <b> y?"}).judge("a")
    assert "x &lt;b&gt; y" in verdict._repr_html_()


@pytest.mark.parametrize("number", ["3.9", "99.1", "three", None])
def test_an_unknown_exercise_is_named(number):
    with pytest.raises(ValueError, match="no exercise"):
        check(number, 1)


@pytest.mark.parametrize(
    ("right", "forms"),
    [
        (0.355, ["35.5%", "35,5 %", "0,355", ".355", "3.55E-1", "71/200", "(0.355)"]),
        (190_000, ["190,000", "190 000", "190\u202f000", "190.000", "190000 draws"]),
        (1.826, ["1,826", "1.826", "+1.826 "]),
        (1234.5, ["1,234.5", "1.234,5", "1'234.5"]),
        (-0.25, ["−0.25", "–0,25", "-25%", "-1/4"]),
        (3e7, ["30 million", "about 30 million steps.", "30000k"]),
        (5000, ["iter = 5000", "iter <- 5,000", "5 thousand", "5000 iterations"]),
        (0.35, ["about 0.35", "0.35.", "~0.35", "p = about 35%"]),
        (2 / 3, ["2 thirds"]),
        ((1, 2), ["mean = 1, SD = 2", "about (1, 2)."]),
        (11, ["11%", "11 per cent"]),
        ((0.5, 0.0125), ["0.5,0.0125", "0,5; 0,0125", "0,5 0,0125", "c(.5, 1.25%)"]),
        ((62, 0), ["62,0", "62 and 0", "[62 0]"]),
        ((1000, 2), ["1,000, 2", "1 000; 2", "1 000, 2"]),
    ],
)
def test_a_number_may_be_typed_as_people_write_it(right, forms):
    assert [typed for typed in forms if not exactly(right).judge(typed)] == []


@pytest.mark.parametrize(
    ("right", "typed"),
    [(0.355, "0.355%"), (355, "0,355"), (2, "2k"), (2, "2 million"), (12, "1 2")],
)
def test_reading_generously_does_not_make_a_wrong_answer_right(right, typed):
    assert not exactly(right).judge(typed)


@pytest.mark.parametrize("typed", ["2 dozen", "2 squared", "2m", "two", "1 + 1 = 2"])
def test_what_is_not_understood_is_not_called_wrong(typed):
    assert exactly(2).judge(typed).message == "Not understood. Give one number."
    assert Choice("b", {"a": ""}).judge(typed).message.startswith("Not understood")


def test_an_answer_in_millions_may_be_given_in_full():
    key = replace(exactly(30), unit=1e6)
    assert all(key.judge(x) for x in [30, 3e7, "30", "30 million", "30,000,000"])
    assert not key.judge("30 thousand")


def test_a_missing_key_names_its_file():
    with pytest.raises(ValueError, match="create mcmc_helpers/exercises/ch123.py"):
        check("123.1", ...)
    with pytest.raises(ValueError, match="KEYS in mcmc_helpers/exercises/ch03.py"):
        check("3.99", ...)


def test_a_percentage_and_pythons_commas_have_their_own_hints():
    assert "percentage" in exactly(0.355).judge(35.5).message
    assert "comma" in exactly(0.355).judge((0, 355)).message
    assert "comma" in exactly(190_000).judge((190, 000)).message


def test_a_mistakes_hint_is_not_given_for_another_mistake():
    key = Number(190_000, 5000, {10_000: "Dependence."}, "Something else.")
    assert "Dependence" in key.judge(10_100).message
    assert "Something else" in key.judge(7600).message


def spread_of_noise(step):
    return np.std(step(np.zeros(2000)))


STEP = Number(1, 0.1, {2: "Too strong."}, "Look again.", measure=spread_of_noise)


def test_a_function_may_be_written_for_one_state_or_for_arrays(rng):
    assert STEP.judge(lambda x: x + rng.normal(size=len(x)))
    assert STEP.judge(lambda x: x + rng.normal())  # on an array, one noise for all
    assert STEP.judge(lambda x: x + rng.normal() if x >= 0 else x)  # there, an error
    assert "Too strong" in STEP.judge(lambda x: x + 2 * rng.normal()).message
    assert "Look again" in STEP.judge(lambda x: x).message


@pytest.mark.parametrize("number", [n for n in NUMBERS if KEYS[n].measure])
def test_a_function_that_fails_gets_a_short_plain_message(number):
    assert "return" in check(number, lambda *_: None).message
    message = check(number, lambda *_: {}["rho"]).message
    assert "KeyError: 'rho'" in message and len(message) < 100
    assert not check(number, lambda *_: "text")
