"""Answer keys for chapter 19. This file belongs in ``mcmc_helpers/exercises/``."""

from mcmc_helpers.exercises.keys import Number

KEYS = {
    "19.1": Number(
        400_000,
        within=1000,
        mistakes={40_000: "Ten times the draws divide the error by only about 3."},
        hint="The error falls with the square root of the number of draws.",
    ),
    "19.2": Number(
        0.124,
        within=0.008,  # five standard errors of an SD from 4,000 values, and rounding
        mistakes={0.1: "That is the error of the mean. The median's is larger."},
        hint="The standard error is the SD of the simulated medians.",
    ),
}
