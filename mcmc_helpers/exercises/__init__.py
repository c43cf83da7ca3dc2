"""The checks behind the book's exercises. Chapter 3's keys are in ``ch03.py``."""

import re
from importlib import import_module, invalidate_caches
from importlib.util import find_spec
from typing import Any

from . import habits
from .keys import Choice, Number, ask
from .verdict import Verdict

__all__ = ["check"]

habits.watch()


def check(exercise: str, answer: Any) -> Verdict:
    """Say whether `answer` solves an exercise, with a hint if it does not.

    Parameters
    ----------
    exercise
        The exercise's number, such as ``"3.1"``.
    answer
        What the exercise asks for. ``...`` means that it is not answered yet.
        A number may also be text, such as ``"35.5%"``.

    Examples
    --------
    >>> check("3.1", ...)
    Not answered yet. Replace the dots and run the cell.
    """
    return ask(key_of(exercise), answer, id=str(exercise))


def key_of(exercise: str) -> Choice | Number:
    """Find an exercise's key, or say where it should be written."""
    number = re.fullmatch(r"(\d+)\.\d+", str(exercise))
    if not number:
        raise ValueError(
            f'There is no exercise {exercise!r}. Give its number, such as "3.1".'
        )
    name = f"ch{int(number[1]):02}"
    module, file = f"{__name__}.{name}", f"mcmc_helpers/exercises/{name}.py"
    invalidate_caches()  # the file may be newer than this kernel
    exists = find_spec(module)
    keys = getattr(import_module(module), "KEYS", {}) if exists else {}
    if number[0] not in keys:
        step = f"add it to KEYS in {file}" if exists else f"create {file}, with KEYS"
        raise ValueError(
            f"There is no exercise {exercise!r}. If it is new, it needs a key: {step}. "
            "In a notebook, restart the kernel afterwards."
        )
    return keys[number[0]]
