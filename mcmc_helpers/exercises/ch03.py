"""Answer keys for chapter 3, Ergodic averages."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from .keys import Choice, Number


def _after_one_step(step: Callable[[Any], Any]) -> Any:
    """Push the target's quantiles through a step: mean, SD, and how far they move."""
    before = 0.4 + scipy.special.ndtri((np.arange(60_000) + 0.5) / 60_000)
    after = step(before.copy())
    return np.mean(after), np.std(after), np.std(after - before)


KEYS = {
    "3.1": Choice(
        "b",
        {
            "a": "Then the estimates would not reach the dashed lines later on.",
            "c": "The late draws are just as dependent, and their average is fine.",
        },
    ),
    "3.2": Number(
        0.35,
        within=0.01,  # one draw more or fewer makes 0.05
        mistakes={
            0.25: "Count both tails: draws above 1 and draws below -1.",
            0.1: "Count both tails: draws above 1 and draws below -1.",
            0.2: "That is the share below 0. Which draws are beyond 1 or -1?",
            0.3: "Count again, and measure from 0, not from the mean.",
            0.43: "That is the mean. Apply g to each draw first, then average.",
            0.88: "That is the average size. What share of the sizes exceed 1?",
            0.65: "That is the share of draws between -1 and 1.",
            7: "That is how many draws. What share of the twenty are they?",
        },
        hint="Score each draw 1 if it is beyond 1 or -1, and 0 if not. Then average.",
    ),
    "3.3": Number(
        190_000,
        within=500,
        mistakes={
            10_000: "That would do for independent draws. Allow for the dependence.",
            7600: "That makes 0.05 one standard error. It has to be five.",
            38_000: "The 5 has to be squared too: the MCSE must be 0.01.",
            171_000: "That is how many more to keep. Give the total.",
            191_000: "That is how many to run. The first 1,000 are not kept.",
            194_560: "Nearly: 0.032 is rounded. Start from sqrt(19 / S).",
            1900: "S is under a square root, so the 0.01 has to be squared.",
        },
        hint="The MCSE is sqrt(19 / S), and five of them must come to 0.05.",
    ),
    "3.4": Number(
        (0.4, 1, np.sqrt(2 * (1 - 0.9))),
        within=0.01,  # over five standard errors: only the step's noise is random
        mistakes={
            (0.76, 1, 0.447): "The mean still drifts up. What should rho shrink?",
            (0.36, 1, 0.447): "Now the chain is pulled towards 0, and not towards mu.",
            (0.4, 0.92, 0.215): "The noise is too weak: take the square root.",
            (0.4, 0.954, 0.332): "The noise is too weak: square rho under the root.",
            (0.4, 0.9, 0.1): "Without noise, the draws all shrink towards mu.",
            (0.4, 1, 0): "That keeps the target, but never moves.",
            (0.4, 1, 1.414): "Those draws are independent. Keep rho at 0.9.",
            (0.4, 1.345, 1.005): "The noise is too strong: scale it.",
        },
        hint="Draws from Normal(0.4, 1) should still be so after a step at rho = 0.9.",
        measure=_after_one_step,
        in_r="""
            before <- qnorm(ppoints(60000), 0.4)
            after <- sapply(before, f)
            c(mean(after), sd(after), sd(after - before))
        """,
    ),
    "3.5": Choice(
        "b",
        {
            "a": "Mirror the whole of Normal(0.4, 1) about 0.4. What do you get?",
            "c": "Try another function. What share of its draws are above 0?",
        },
    ),
}
