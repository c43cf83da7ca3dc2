"""Call a student's function, and say plainly what went wrong if it gives nothing."""

import io
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from .verdict import UNANSWERED, not_yet

type Function = Callable[..., Any]

STOPPED = "Your function stopped with"
NO_RETURN = (
    "Your function returns nothing. Unlike R, Python needs the word return before "
    "the result."
)


class NoResult(Exception):
    """The function gave nothing to judge. The argument is a verdict that says why."""


def guarded(function: Function) -> Function:
    """Return `function`, raising NoResult where it fails or returns nothing."""

    def call(*arguments: Any, **options: Any) -> Any:
        try:
            result = function(*arguments, **options)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}".splitlines()[0][:200]
            raise NoResult(not_yet(f"{STOPPED} {cause}")) from error
        if result is ...:
            raise NoResult(UNANSWERED)
        if result is None:
            raise NoResult(not_yet(NO_RETURN))
        return result

    return call


def one_at_a_time(function: Function) -> Function:
    """Make a function that was written for one state work on an array of them."""

    def call(*arrays: Any) -> Any:
        states = np.broadcast(*arrays)
        # What it prints or warns of was seen when it was tried on the whole array.
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            results = [np.asarray(function(*state)).item() for state in states]
        return np.reshape(results, states.shape)

    return call
