"""Answer keys for chapter 4, Burn-in."""

import numpy as np

from .keys import Choice, Number

# Four chains that differ and keep rising, so that every other cut has another mean.
_CHAINS = np.arange(4)[:, None] + (np.arange(500) / 100) ** 2

KEYS = {
    "4.1": Choice(
        "c",
        {
            "a": "Cover the first half of the plot. Do the chains agree now?",
            "b": "What would decide how much weight each mode gets?",
        },
    ),
    "4.2": Number(
        459,
        within=0.5,
        mistakes={
            100: "After 100 steps the weight is still 0.99^100. Work that out.",
            44: "That is the answer for rho = 0.9.",
            45: "That is the answer for rho = 0.9.",
            458: "After 458 steps the weight is still just above 1%. Round up.",
            460: "One step too many: the first state takes no step to reach.",
        },
        hint="After t steps the weight is rho^t. Take logarithms to solve for t.",
    ),
    "4.3": Number(
        36,
        within=0.5,
        mistakes={
            15: "That is the best cut from -4. Set the start to -40.",
            37: "One too many: the first position is a cut of 0.",
            0.1: "If that is the smallest MSE, give the cut at which it occurs.",
        },
        hint="Compute the MSE from -40 for every cut from 0 to 199. Which is least?",
    ),
    "4.4": Number(
        _CHAINS[:, 100:].mean(),
        within=0.001,
        mistakes={
            _CHAINS.ravel()[100:].mean(): "Only the first chain has lost its start.",
            _CHAINS.mean(): "Nothing has been dropped yet.",
            _CHAINS[:, 99:].mean(): "One early draw is left. Drop all 100.",
            _CHAINS[:, 101:].mean(): "That drops 101 draws, one too many.",
            _CHAINS[:, :100].mean(): "Those are the draws to drop.",
            _CHAINS[:, -100:].mean(): "Those are only the last 100 draws.",
        },
        hint="Drop the first 100 draws of each chain. Then take one mean.",
        measure=lambda mean: mean(_CHAINS.copy()),
        in_r="f(outer((0:499 / 100)^2, 0:3, '+'))",
    ),
    "4.5": Number(
        10_000,
        within=0.5,
        mistakes={
            12_000: "The 3,000 iterations include the warmup.",
            14_000: "The 3,000 iterations include the warmup, which is left out.",
            11_500: "Every chain has a warmup of its own.",
            6000: "Half is only the default. Here the warmup is 500.",
            2500: "That is one chain. The summary uses all four.",
        },
        hint="Work out how many draws one chain keeps.",
    ),
}
