"""Answer keys for chapter 5, The role table."""

import numpy as np
import scipy

from .keys import Choice, Number

# Evenly spaced quantiles of Normal(0.7, 0.5) stand in for a long run.
_DRAWS = 0.7 + 0.5 * scipy.special.ndtri((np.arange(10_000) + 0.5) / 10_000)

KEYS = {
    "5.1": Choice(
        "a",
        {
            "b": "The posterior is the dashed curve. Compare it in the two panels.",
            "c": "Which chain gets round the whole target in fewer steps?",
        },
    ),
    "5.2": Number(
        49,
        within=0.5,
        mistakes={
            50: "Nearly: the prior already counts as one pair.",
            42: "That is how many more. Give the total.",
            44: "Scaling up the 7 pairs leaves out the prior, which counts as one.",
            24: "The variance is 2 / (n + 1), and not 1 / (n + 1).",
            9: "The 0.2 is an SD. Square it to get the variance.",
        },
        hint="Set the posterior SD, sqrt(2 / (n + 1)), equal to 0.2.",
    ),
    "5.3": Number(
        (0.5, 0.0125),
        within=(0.02, 0.0006),
        mistakes={
            (0.125, 0.0125): "No new data came in. Can the posterior have narrowed?",
            (0.5, 0.003125): "The MCSE falls with the square root of the length.",
            (0.0125, 0.5): "Give the posterior SD first, and then the MCSE.",
            (0.5, 0.05): "One of the two describes the run, and the run has changed.",
        },
        hint="Ask of each number whether it belongs to the target or to the run.",
    ),
    "5.4": Number(
        (-0.122, 1.522),
        within=0.005,
        mistakes={
            (0.692, 0.708): "This still shrinks with the number of draws.",
            (-0.28, 1.68): "That is a 95% interval. Leave 5% in each tail.",
            (0.059, 1.341): "That is an 80% interval. Leave 5% in each tail.",
        },
        hint="Return two values that have 90% of the draws between them.",
        measure=lambda interval: interval(_DRAWS.copy()),
        in_r="f(qnorm(ppoints(10000), 0.7, 0.5))",
    ),
}
