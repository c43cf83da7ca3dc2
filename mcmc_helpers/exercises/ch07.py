"""Answer keys for chapter 7, R-hat."""

import numpy as np

from .keys import Choice, Number

# W = 196 / 9 and B / N = 39. Each usual slip gives these chains a different R-hat,
# which needs the number of chains to differ from the number of draws.
_CHAINS = [[1.0, 2.0, 3.0, 6.0], [2.0, 4.0, 6.0, 12.0], [9.0, 12.0, 15.0, 24.0]]

KEYS = {
    "7.1": Choice(
        "a",
        {
            "b": "Then it would be short of low ranks. Look at both ends.",
            "c": "A rank plot ignores the order of the draws. Does the trace climb?",
        },
    ),
    "7.2": Number(
        1.826,
        within=0.03,
        mistakes={
            0.908: "That is the classic R-hat. Cut each chain in half first.",
            3.333: "That is a ratio of variances. One step is left.",
            1.893: "After splitting, N is the length of a half.",
            1.958: "In the numerator, W is multiplied by (N - 1) / N.",
            2.483: "Variances divide by one less than the count, as R's var() does.",
            1.384: "B is N times the variance of the means.",
            1.620: "The variance of the four means divides by 3, as R's var() does.",
            2.179: "Variances divide by one less than the count, as R's var() does.",
        },
        hint="Make four chains of two draws. Find W and B, then use the formula.",
    ),
    "7.3": Choice(
        "c",
        {
            "a": "R-hat is never told the target's SD. Which spreads does it compare?",
            "b": "Folding finds a chain whose spread differs from the other chains'.",
        },
    ),
    "7.4": Number(
        np.sqrt(3 / 4 + 39 / (196 / 9)),
        within=0.005,
        mistakes={
            1.094: "Disagreement still counts for too little. Check B's definition.",
            1.394: "The variance of the means divides by one less than their number.",
            1.771: "A chain's variance divides by one less than its length.",
            1.53: "Both variances divide by one less than the count.",
            1.568: "N is the number of draws in a chain, not the number of chains.",
            2.541: "That is a ratio of variances. One step is left.",
        },
        hint="Compare each line with the definitions of W, B and the classic R-hat.",
        measure=lambda rhat: rhat(np.array(_CHAINS)),
        in_r="f(cbind(c(1, 2, 3, 6), c(2, 4, 6, 12), c(9, 12, 15, 24)))",
    ),
    "7.5": Choice(
        "b",
        {
            "a": "At what R-hat does brms begin to warn? Read the Rhat column itself.",
            "c": "The column is rounded. Which values would be printed as 1.01?",
        },
    ),
}
