"""Is a run only too short, and if so, how long should it be?

In a healthy run of M chains, each split in two, R-hat² - 1 is about 2M / ESS times a
chi-squared variable with 2M - 1 degrees of freedom, divided by that number.
"""

from math import erfc

import numpy as np
from numpy.typing import ArrayLike

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators._blocks import split
from mcmc_helpers.estimators.ess import effective_size
from mcmc_helpers.estimators.ranks import normal_scores

from ..report.dialects import round_up
from ._order import middle
from .measuring import ESS_PER_CHAIN, RHAT_LIMIT, Measured

# The chance that the longer run is still flagged, and the allowance for an ESS that a
# short run overstates.
RISK, MARGIN = 0.02, 1.3


def own_ess(x: Array) -> Array:
    """Return each chain's ESS when it is taken alone, for its centre or its spread.

    The ESS of all the chains together collapses when they disagree. These do not.
    """
    both = np.array([x, abs(x - middle(x.ravel()))])
    halves = split(normal_scores(both).reshape(-1, 1, x.shape[1]))
    return np.fmin(*effective_size(halves).reshape(2, -1))


def chance_of(rhat: ArrayLike, ess: ArrayLike, chains: int) -> Array:
    """Return the chance of so high an R-hat in healthy chains with this ESS."""
    freedom = 2 * chains - 1
    ratio = (np.square(rhat) - 1).clip(0) * np.asarray(ess) / (2 * chains)
    # Wilson and Hilferty: the cube root of a chi-squared variable is nearly normal.
    variance = 2 / (9 * freedom)
    z = (np.cbrt(ratio) - 1 + variance) / np.sqrt(variance)
    return np.vectorize(erfc, otypes=[float])(z / np.sqrt(2)) / 2


def draws_needed(run: Measured) -> int:
    """Return the draws in each chain with which every R-hat and ESS should pass."""
    chains, draws = run.fit.shape
    ess = np.fmin(run.ess_bulk, run.ess_tail) / MARGIN
    ess = ess[ess > 0]
    times = max(1.5, 1.5 * ESS_PER_CHAIN * chains / ess.min(initial=np.inf))
    while (
        chance_of(RHAT_LIMIT, times * ess[times * ess < 5000 * chains], chains).sum()
        > RISK
    ):
        times *= 1.1
    return round_up(times * draws)
