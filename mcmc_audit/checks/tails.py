"""Do a few draws decide the mean? Ranks hide that, so look at the draws themselves."""

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators._blocks import Block
from mcmc_helpers.estimators._distributions import normal_quantile
from mcmc_helpers.estimators.pareto import tail_shapes

K_LIMIT, K_CLEARLY = 0.7, 0.75
# The heaviest tails that must pass. brms's default priors, Student's t with three
# degrees of freedom, have a k of a third.
K_HEALTHY = 0.35
# A normal variable's 1% distance from its median is this many times its 10% distance.
NORMAL_GROWTH = 1.6


def long_tail_shape(block: Block) -> Array:
    """Return Pareto k where a tail is long enough for it to matter, and else NaN.

    The estimate is slow, and ties or a bound can make it large in a short tail.
    """
    k = np.full(len(block.x), np.nan)
    inner = min(20, block.sorted.shape[1] // 20)
    ends = block.sorted[:, [0, -1, inner, -1 - inner]]
    distance = abs(ends - block.quantile(0.5)[:, None])
    long = (distance[:, :2] > 3 * distance[:, 2:]) & (distance[:, 2:] > 0)
    long &= np.count_nonzero(np.diff(block.sorted), axis=1, keepdims=True) >= 50
    if (rows := long.any(axis=1)).any():
        shapes = tail_shapes(Block(block.x[rows]))
        shapes[~long[rows] | np.isinf(shapes)] = np.nan
        k[rows] = np.fmax(*shapes.T)
    return k


def k_limit(ess_tail: Array, chance: float) -> Array:
    """Return the k that is clearly above 0.7, given its error in a healthy tail."""
    # The estimate rests on 3 sqrt(ESS) independent draws.
    error = (1 + K_HEALTHY) / np.sqrt(3 * np.sqrt(ess_tail))
    return np.maximum(
        K_CLEARLY, K_HEALTHY - normal_quantile(np.array([chance])) * error
    )


def strays(block: Block, chance: float) -> tuple[Array, np.ndarray]:
    """Find draws far beyond any that the rest of the tail would lead one to expect.

    The tail of the chains' second halves is carried on as a power law, which
    overstates any lighter tail, to where a draw has the probability `chance`.

    Returns
    -------
    tuple
        How many times larger such draws make the SD, or 0 if there are none; and
        which chains begin with one.
    """
    quantities, chains, draws = block.x.shape
    inflation, begins = np.zeros(quantities), np.zeros((quantities, chains), dtype=bool)
    median = block.quantile(0.5)[:, None]
    wide = np.maximum(block.quantile(0.95) - median.T, median.T - block.quantile(0.05))[
        0
    ]
    first = abs(block.x[..., 0] - median)
    farthest = abs(block.sorted[:, [0, -1]] - median).max(axis=1)
    rows = np.flatnonzero((first.max(axis=1) > 2 * wide) | (farthest > 8 * wide))
    if chains * draws < 400 or not len(rows):
        return inflation, begins

    x = block.x[rows] - median[rows, None]
    late = np.sort(abs(x[..., draws // 2 :]).reshape(len(rows), -1))
    tenth, hundredth = (late[:, -1 - late.shape[1] // n] for n in (10, 100))
    growth = np.maximum(hundredth / tenth, NORMAL_GROWTH)  # for a tenth of the chance

    def limit(among: int) -> Array:
        return hundredth * growth ** np.log10(0.01 * among / chance)

    bound = hundredth[:, None, None]
    ratio = block.sd[rows] / x.clip(-bound, bound).std(axis=(1, 2))
    begins[rows] = (first[rows] > limit(chains)[:, None]) & (ratio > 1.1)[:, None]
    found = begins[rows].any(axis=1) | (farthest[rows] > limit(chains * draws))
    inflation[rows] = np.where(found & (ratio > 1.1), ratio, 0)
    return inflation, begins
