"""How long did the chains take to settle, and how long should they run?

In a healthy run of M chains of N draws, each split in two, R-hat² - 1 + 2 / N is about
2M / ESS times a chi-squared variable with 2M - 1 degrees of freedom, divided by that
number.
"""

from math import ceil, erfc

import numpy as np
from numpy.typing import ArrayLike

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators.chains import split
from mcmc_helpers.estimators.ess import effective_size
from mcmc_helpers.estimators.ranks import normal_scores

from . import limits
from .limits import DRIFT, FAR, SURE_ESS, VERY_FAR
from .measurements import Measurements
from .movement import middle


def unsettled_draws(x: Array) -> np.ndarray:
    """Count the draws before each chain of a (chain, draw) array settled, if any."""
    by_half = _before(x, x.shape[1] // 2)
    early = np.where(by_half > 0, by_half, _before(x, 3 * x.shape[1] // 4))
    # A chain that began well and strayed later was on no way in.
    for chain in np.flatnonzero(early):
        y = x[chain, : early[chain]] - middle(x[chain, early[chain] :])
        opening = y[: ceil(limits.OPENING * len(y))]
        early[chain] *= abs(opening.mean()) >= limits.AS_FAR * abs(y.mean())
    return early


def _before(x: Array, cut: int) -> np.ndarray:
    """Compare every opening stretch with the draws after `cut`, as Geweke did one."""
    scores = normal_scores(x[:, None])[:, 0]
    late = scores[:, cut:]
    # A slow chain can look brisk for a while, so the others' pace caps its own.
    ess = np.nan_to_num(effective_size(split(late[:, None])), nan=1)
    ess = np.minimum(ess, middle(ess))[:, None]
    lengths = np.arange(1, cut + 1)
    gap = scores[:, :cut].cumsum(axis=1) / lengths - late.mean(axis=1, keepdims=True)
    variance = np.minimum(late.shape[1] / ess / lengths, 1) + 1 / ess
    z = abs(gap) / late.std(axis=1, keepdims=True) / np.sqrt(variance)
    doubt = 1 + SURE_ESS / ess[:, 0]
    drifts = z.max(axis=1) > DRIFT * doubt

    # Ranks hide a short way in from a far start.
    y = x - middle(x[:, cut:])[:, None]
    start, spread = abs(y[:, 0]), y[:, cut:].std(axis=1)
    far = start > np.minimum(FAR * doubt**2, VERY_FAR) * spread
    far &= (spread > 0) & (start > 2 * abs(y[:, cut:]).max())
    arrival = (y * y[:, :1] <= 0).argmax(axis=1)
    return np.maximum(drifts * (z.argmax(axis=1) + 1), (drifts | far) * arrival)


def own_ess(x: Array) -> Array:
    """Return each chain's ESS when it is taken alone, for its centre or its spread.

    The ESS of all the chains together collapses when they disagree. These do not.
    """
    both = np.array([x, abs(x - middle(x.ravel()))])
    halves = split(normal_scores(both).reshape(-1, 1, x.shape[1]))
    return np.fmin(*effective_size(halves).reshape(2, -1))


def chance_of(rhat: ArrayLike, ess: ArrayLike, chains: int, draws: float) -> Array:
    """Return the chance of so high an R-hat in healthy chains with this ESS."""
    freedom = 2 * chains - 1
    ratio = (np.square(rhat) - 1 + 2 / draws).clip(0) * np.asarray(ess) / (2 * chains)
    # Wilson and Hilferty: the cube root of a chi-squared variable is nearly normal.
    variance = 2 / (9 * freedom)
    z = (np.cbrt(ratio) - 1 + variance) / np.sqrt(variance)
    return np.vectorize(erfc, otypes=[float])(z / np.sqrt(2)) / 2


def draws_needed(run: Measurements, chains: int) -> int:
    """Return the draws in each of `chains` with which R-hat and ESS should pass."""
    had, draws = run.fit.shape
    ess = run.ess[run.ess > 0] * chains / had / limits.OVERSTATED
    times = max(1, limits.ESS_MARGIN * run.least_ess / ess.min(initial=np.inf))
    while times < limits.MOST_LENGTHENING:
        flagged = chance_of(limits.RHAT_LIMIT, times * ess, chains, times * draws)
        if flagged.sum() <= limits.RISK:
            break
        times *= 1.1
    if chains == had:
        times = max(times, limits.ESS_MARGIN)
    return min(round_up(times * draws), limits.MOST_LENGTHENING * draws)


def round_up(n: float) -> int:
    """Round a length up to one that a person would type.

    >>> round_up(4120), round_up(12_300), round_up(730)
    (4500, 15000, 750)
    """
    step = max(10 ** int(np.log10(max(n, 1))) // 2, 1)
    return int(np.ceil(n / step)) * step
