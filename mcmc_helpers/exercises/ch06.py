"""Answer keys for chapter 6, Metropolis."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from .keys import Choice, Number


def _after_one_step(step: Callable[[Any], Any]) -> Any:
    """Push half-normal quantiles through a step: mean, SD, all valid, some moved."""
    before = scipy.special.ndtri(0.5 + (np.arange(120_000) + 0.5) / 240_000)
    after = step(before.copy())
    if np.shape(after) != before.shape:
        return None
    valid, moved = np.min(after) >= 0, np.mean(np.abs(after - before)) > 0.05
    return np.mean(after), np.std(after), valid, moved


KEYS = {
    "6.1": Choice(
        "b",
        {
            "a": "What happened to the proposals made during a flat stretch?",
            "c": "The repeats are draws too. Without them the target changes.",
        },
    ),
    "6.2": Number(
        0.147,
        within=0.005,
        mistakes={
            -1.916: "That is the log of the ratio. Undo the log.",
            1.334: "That is a ratio of logs. The log of a ratio is a difference.",
            0.75: "That is a ratio of logs. The log of a ratio is a difference.",
            0.012: "These are natural logs: use exp, and not a power of 10.",
            6.796: "The ratio is upside down: the proposal goes on top.",
            1: "Is this move uphill? The proposal goes on top of the ratio.",
            0.853: "That is the probability of staying.",
        },
        hint="Subtract the current log density from the proposal's, then take exp.",
    ),
    "6.3": Number(
        12.1,
        within=0.9,  # steps of 11.2 to 13 are accepted at rates of 0.46 to 0.42
        mistakes={
            2.4: "That is too small for this target. How wide is it?",
            5: "A step of one SD is accepted about 70% of the time. Go further.",
            10: "A step of two SDs is accepted half the time. Go a little further.",
            60: "The step size goes with the target's SD, not its mean or variance.",
            144: "A step size is an SD, not a variance.",
        },
        hint="For one normal parameter, how many SDs is the best step?",
    ),
    "6.4": Number(
        (0.798, 0.603, True, True),
        within=0.01,  # five standard errors, even if the step forgets its state
        mistakes={
            (0.838, 0.601, True, True): (
                "The states still drift upwards. Is 0.1 as likely to propose 2 "
                "as 2 is to propose 0.1?"
            ),
            (0.798, 0.603, True, False): "That keeps the target, but hardly moves.",
        },
        hint="Return one state for each, none negative. What is the density below 0?",
        measure=_after_one_step,
        in_r="""
            before <- qnorm(0.5 + ppoints(120000) / 2)
            after <- sapply(before, f)
            moved <- mean(abs(after - before)) > 0.05
            c(mean(after), sd(after), min(after) >= 0, moved)
        """,
    ),
}
