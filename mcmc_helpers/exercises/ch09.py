"""Answer keys for chapter 9, Effective sample size."""

from collections.abc import Callable
from typing import Any

from ..sampling.ar1 import ar1
from ..sampling.r_generator import RGenerator
from .keys import Choice, Number


def _on_a_fixed_run(mcse: Callable[[Any], Any]) -> Any:
    """Apply a student's function to a run like the chapter's, the same every time."""
    return mcse(ar1(1000, rho=0.85, mu=140, sd=10, chains=4, rng=RGenerator(9)))


KEYS = {
    "9.1": Choice(
        "b",
        {
            "a": "Look at the shortest runs. Are they on the dashed line?",
            "c": "Intervals that were too wide would cover more often than promised.",
        },
    ),
    "9.2": Number(
        (0.0009, 3),
        within=(0.00015, 0),  # the printed SD is rounded, and the draws give 0.001
        mistakes={
            (0.00047, 3): "Divide by the root of the ESS, not of the number of draws.",
            (0.000024, 4): "Divide by the square root of the ESS.",
            (0.000024, 5): "Divide by the square root of the ESS.",
            (0.03, 1): "Est.Error is the posterior SD. The MCSE is much smaller.",
            (0.03, 2): "Est.Error is the posterior SD. The MCSE is much smaller.",
            (0.004, 2): "Start from the Est.Error, and not from the Estimate.",
            (
                0.0009,
                2,
            ): "The MCSE is right. Rounding to 0.01 can move a mean by 0.005.",
            (0.0009, 4): "The MCSE is right. Is a coarser unit within four MCSEs?",
        },
        hint="The MCSE is the posterior SD over the square root of the ESS. Then "
        "find the largest power of ten within four times that.",
    ),
    "9.3": Number(
        64_000,
        within=500,
        mistakes={
            60_000: "That is how many more you need. How many are there in all?",
            6400: "That is the ESS you need. How many draws is each effective one?",
            16_000: "Aim for twice the MCSE to be 0.1, and square the ratio of MCSEs.",
            8000: "Aim for twice the MCSE to be 0.1, and square the ratio of MCSEs.",
        },
        hint="Find the MCSE that you have and the one that you want, and compare.",
    ),
    "9.4": Number(
        0.0164,
        within=0.0008,
        mistakes={
            0.0058: "This still treats the draws as independent.",
            0.0206: "Close, but that is the ESS of x. Which series is being averaged?",
        },
        hint="The probability is the mean of the series x > 150. What is its MCSE?",
        measure=_on_a_fixed_run,
        in_r="""
            set.seed(9)  # the same draws as RGenerator(9) gives
            first <- rnorm(4)
            noise <- sqrt(1 - 0.85^2) * matrix(rnorm(4 * 999), ncol = 4)
            x <- stats::filter(rbind(first, noise), 0.85, method = "recursive")
            f(140 + 10 * matrix(x, ncol = 4))
        """,
    ),
    "9.5": Choice(
        "b",
        {
            "a": "Which of the two ESS columns speaks for the centre? Is it under 400?",
            "c": "An ESS below the number of draws is usual. What is the limit?",
        },
    ),
}
