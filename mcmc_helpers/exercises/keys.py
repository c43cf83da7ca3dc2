"""The two kinds of answer key. Each judges in a notebook, and is data for the page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._checks import Array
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
        return not_understood(self._form())

    def data(self) -> dict[str, Any]:
        """Return all that the page needs to give the same verdicts."""
        mistakes = dict(self.mistakes)
        return {"right": self.right, "mistakes": mistakes, "form": self._form()}

    def _form(self) -> str:
        letters = ", ".join(f'"{c}"' for c in sorted([self.right, *self.mistakes]))
        return f"Answer with one of {letters}."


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
    measure: Callable[[Any], Any] | None = None
    in_r: str = ""
    unit: float = 1

    def judge(self, answer: Any) -> Verdict:
        if self.measure:
            return self._judge_function(answer, self.measure)
        size = np.size(self.right)
        if isinstance(answer, str):
            values = typed.readings(answer, size, self._in_percent())
            return self._compare([np.array(value) for value in values])
        values_given = self._numbers(answer)
        if not values_given and size == 1 and _split_by_commas(answer):
            return not_understood(COMMA)
        return self._compare(values_given)

    def data(self) -> dict[str, Any] | None:
        """Return all that the page needs to give the same verdicts, if it can."""
        if self.measure and not self.in_r:
            return None
        return {
            "right": np.ravel(self.right).tolist(),
            "within": self._tolerance(self.right).tolist(),
            "mistakes": [
                {"value": value.tolist(), "within": within.tolist(), "hint": hint}
                for value, within, hint in self._known()
            ],
            "hint": self.hint,
            "form": self._form(),
            "inPercent": self._in_percent(),
            "unit": self.unit,
            "inR": self.in_r,
        }

    def _form(self) -> str:
        size = np.size(self.right)
        return "Give one number." if size == 1 else f"Give {size} numbers."

    def _in_percent(self) -> bool:
        return bool(np.max(np.abs(self.right)) > 1)

    def _numbers(self, answer: Any) -> list[Array]:
        """Return `answer` as the only reading, or none if it has the wrong form."""
        try:
            values = np.asarray(answer, dtype=float).reshape(np.size(self.right))
        except (TypeError, ValueError, OverflowError):
            return []
        return [] if answer is None else [values]

    def _tolerance(self, value: Any) -> Array:
        """Widen `within` by a rounding error, so that its very edge is inside."""
        return np.ravel(self.within) + 1e-12 * np.abs(np.ravel(value))

    def _known(self) -> list[tuple[Array, Array, str]]:
        """List each mistake's value, how near an answer must be, and its hint."""
        known = []
        for wrong, hint in self.mistakes.items():
            value = np.ravel(wrong).astype(float)
            alike = np.where(value == 0, np.inf, LIKENESS * np.abs(value))
            known.append((value, np.minimum(self._tolerance(value), alike), hint))
        if not (self.measure or self._in_percent()):
            value, within = np.ravel(self.right), self._tolerance(self.right)
            known.append((100 * value, 100 * within, PERCENTAGE))
        return known

    def _compare(self, readings: list[Array]) -> Verdict:
        """Judge the reading that does best."""
        if not readings:
            return not_understood(self._form())
        readings = [*readings, *(value / self.unit for value in readings)]
        tolerance = self._tolerance(self.right)
        if any((np.abs(value - self.right) <= tolerance).all() for value in readings):
            return RIGHT
        near = [
            (np.abs(value - wrong).sum(), hint)
            for value in readings
            for wrong, within, hint in self._known()
            if (np.abs(value - wrong) <= within).all()
        ]
        return not_yet(min(near, key=lambda pair: pair[0])[1] if near else self.hint)

    def _judge_function(self, function: Any, measure: Function) -> Verdict:
        if not callable(function):
            return not_understood("Give the function itself: its name, with no ().")

        def attempt(version: Function) -> tuple[int, Verdict]:
            """Return how much the verdict has to say, and the verdict."""
            try:
                result = measure(version)
            except NoResult as failure:
                return 0, failure.verdict
            except (TypeError, ValueError, IndexError, AttributeError):
                result = None  # it returned something that cannot be measured
            if not (values := self._numbers(result)):
                return 0, not_yet(self.hint)
            verdict = self._compare(values)
            return 3 if verdict else 1 if verdict == not_yet(self.hint) else 2, verdict

        whole = attempt(guarded(function))
        if whole[1] in (RIGHT, UNANSWERED):
            return whole[1]
        singly = attempt(one_at_a_time(guarded(function)))
        return max(whole, singly, key=lambda pair: pair[0])[1]


def _split_by_commas(answer: Any) -> bool:
    """Say whether `answer` is what Python makes of ``190,000`` or ``0,355``."""
    return isinstance(answer, tuple) and all(type(n) is int for n in answer[:-1])
