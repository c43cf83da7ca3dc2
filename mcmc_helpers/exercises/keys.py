"""The two kinds of answer key. Each judges in a notebook, and is data for the page."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import typed
from .functions import Function, NoResult, guarded, one_at_a_time
from .verdict import RIGHT, UNANSWERED, Verdict, not_understood, not_yet

# An answer gets a mistake's hint only if it is within this share of the mistake.
LIKENESS = 0.15
PERCENTAGE = "That looks like a percentage. Give it as a proportion: divide by 100."
COMMA = (
    "Python reads a comma as the start of another number. Write thousands without "
    "one, as in 25000, and decimals with a point, as in 0.25."
)


@dataclass(frozen=True)
class Choice:
    """A question answered by a letter. Each wrong letter has its own hint."""

    right: str
    mistakes: Mapping[str, str]

    def judge(self, answer: Any) -> Verdict:
        letter = typed.letter(answer) if isinstance(answer, str) else ""
        if letter == self.right:
            return RIGHT
        if letter in self.mistakes:
            return not_yet(self.mistakes[letter])
        return not_understood(self.data()["form"])

    def data(self) -> dict[str, Any]:
        """Return all that the page needs to give the same verdicts."""
        letters = ", ".join(f'"{c}"' for c in sorted([self.right, *self.mistakes]))
        form = f"Answer with one of {letters}."
        return {"right": self.right, "mistakes": dict(self.mistakes), "form": form}


@dataclass(frozen=True)
class Number:
    """A question answered by a number, or by a tuple of numbers.

    Attributes
    ----------
    right
        The exact answer.
    within
        How far off an answer may be: enough for rounding, and for five standard
        errors where it may come from a simulation.
    mistakes
        The values that the usual mistakes lead to, each with its hint.
    hint
        The hint for any other wrong answer.
    measure
        Where the answer is a function, what turns it into the numbers to compare.
        It may call the function on arrays: one written for a single state is then
        applied to each element.
    in_r
        What `measure` does, as R code that calls the function ``f``. The page runs it
        under a fixed seed.
    unit
        What `right` counts: with 1e6, both 30 and "30 million" are read as 30.
    """

    right: float | tuple[float, ...]
    within: float | tuple[float, ...]
    mistakes: Mapping[Any, str]
    hint: str
    measure: Function | None = None
    in_r: str = ""
    unit: float = 1

    def judge(self, answer: Any) -> Verdict:
        key = self._rules()
        size = len(key["right"])
        if self.measure:
            return _judge_function(key, answer, self.measure)
        if isinstance(answer, str):
            return _compare(key, typed.readings(answer, size, key["inPercent"]))
        values = _numbers(answer, size)
        # This is what Python makes of 190,000 or 0,355.
        commas = isinstance(answer, tuple) and all(type(n) is int for n in answer[:-1])
        if commas and size == 1 and not values:
            return not_understood(COMMA)
        return _compare(key, values)

    def data(self) -> dict[str, Any] | None:
        """Return all that the page needs to give the same verdicts, if it can."""
        return None if self.measure and not self.in_r else self._rules()

    def _rules(self) -> dict[str, Any]:
        """State the right answer and each mistake, with how near an answer must be."""

        def tolerance(value: Any) -> Any:
            """Widen `within` by a rounding error, so that its very edge is inside."""
            return np.ravel(self.within) + 1e-12 * np.abs(value)

        right, size, known = np.ravel(self.right), np.size(self.right), []
        for wrong, hint in self.mistakes.items():
            value = np.ravel(wrong).astype(float)
            alike = np.where(value == 0, np.inf, LIKENESS * np.abs(value))
            known.append((value, np.minimum(tolerance(value), alike), hint))
        in_percent = bool(np.abs(right).max() > 1)
        if not (self.measure or in_percent):
            known.append((100 * right, 100 * tolerance(right), PERCENTAGE))
        return {
            "right": right.tolist(),
            "within": tolerance(right).tolist(),
            "mistakes": [
                {"value": value.tolist(), "within": within.tolist(), "hint": hint}
                for value, within, hint in known
            ],
            "hint": self.hint,
            "form": "Give one number." if size == 1 else f"Give {size} numbers.",
            "inPercent": in_percent,
            "unit": self.unit,
            "inR": self.in_r,
        }


def ask(key: Choice | Number, answer: Any, **names: str) -> Verdict:
    """Judge `answer`, and send the key along under the `names` that the page uses."""
    verdict = UNANSWERED if answer is ... else key.judge(answer)
    data = key.data()
    return replace(verdict, key=data and data | names)


def _numbers(answer: Any, size: int) -> list[Any]:
    """Return `answer` as the only reading, or none if it has the wrong form."""
    try:
        return [] if answer is None else [np.asarray(answer, dtype=float).reshape(size)]
    except (TypeError, ValueError, OverflowError):
        return []


def _compare(key: dict[str, Any], readings: list[Any]) -> Verdict:
    """Judge the reading that does best."""
    if not readings:
        return not_understood(key["form"])
    values = np.vstack([readings, np.divide(readings, key["unit"])])
    if (np.abs(values - key["right"]) <= key["within"]).all(axis=1).any():
        return RIGHT
    near = [
        (gaps.sum(), mistake["hint"])
        for value in values
        for mistake in key["mistakes"]
        if ((gaps := np.abs(value - mistake["value"])) <= mistake["within"]).all()
    ]
    return not_yet(min(near, key=lambda pair: pair[0])[1] if near else key["hint"])


def _judge_function(key: dict[str, Any], function: Any, measure: Function) -> Verdict:
    """Try a function on whole arrays, and then on one state at a time."""
    if not callable(function):
        return not_understood("Give the function itself: its name, with no ().")
    wrong = not_yet(key["hint"])

    def attempt(version: Function) -> tuple[int, Verdict]:
        """Return how much the verdict has to say, and the verdict."""
        try:
            values = _numbers(measure(version), len(key["right"]))
        except NoResult as failure:
            return 0, failure.args[0]
        except (TypeError, ValueError, IndexError, AttributeError):
            values = []  # it returned something that cannot be measured
        if not values:
            return 0, wrong
        verdict = _compare(key, values)
        return 3 if verdict else 1 if verdict == wrong else 2, verdict

    whole = attempt(guarded(function))
    if whole[1] in (RIGHT, UNANSWERED):
        return whole[1]
    singly = attempt(one_at_a_time(guarded(function)))
    return max(whole, singly, key=lambda pair: pair[0])[1]
