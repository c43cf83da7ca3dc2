"""Were the draws saved with too few digits for the diagnostics to be trusted?"""

import numpy as np

from mcmc_helpers._checks import Array

# Rounding to a step of g adds noise of variance g² / 12. At half an SD that is 2% of
# the variance, which is as much as an R-hat of 1.01 stands for. At a quarter, it adds
# 0.01 to the E-BFMI.
COARSE, COARSE_ENERGY = 1 / 2, 1 / 4


def grid(ordered: Array) -> tuple[Array, np.ndarray]:
    """Return the smallest gap between each row's sorted values, and their number."""
    gaps = np.diff(ordered)
    return gaps.min(axis=1, where=gaps > 0, initial=np.inf), (gaps > 0).sum(axis=1) + 1


@np.errstate(all="ignore")
def rounded_off(
    gap: Array, values: Array, size: Array, digits: int | None
) -> np.ndarray:
    """Tell the quantities whose gaps come of rounding from the discrete ones.

    A rounded quantity moves in its last decimal place. It uses all the significant
    digits of its file, or as many decimal places as the finest of the others.
    """
    place = np.log10(gap)
    decimal, whole = abs(place - place.round()) < 1e-3, place.round() == 0
    used = np.floor(np.log10(size) - place.round()) + 1
    significant = (used >= 4) & ~whole
    if digits is not None:
        significant |= (used >= digits) & ((digits >= 3) | (place < -0.5))
    finest = gap < 1.01 * np.fmin.reduce(gap)
    fixed = finest & (place < -0.5) & (finest & (values > 50)).any()
    return decimal & (significant | fixed)


def coarse_step(x: Array, limit: float) -> float | None:
    """Return the step of a statistic that is continuous by nature, if it is coarse."""
    (gap,), _ = grid(np.sort(x.reshape(1, -1)))
    return gap if limit * x.std() < gap < abs(x).max() / 100 else None
