"""Do a few draws decide the mean? Ranks hide that, so look at the draws themselves."""

from statistics import NormalDist

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators._blocks import Block
from mcmc_helpers.estimators.ess import ess_below
from mcmc_helpers.estimators.pareto import tail_shapes

from . import limits
from .limits import K_CLEARLY, K_HEALTHY
from .movement import middle


def long_tail_shape(block: Block) -> Array:
    """Return Pareto k where a tail is long enough for it to matter, and else NaN.

    The estimate is slow, and ties or a bound can make it large in a short tail.
    """
    k = np.full(len(block.x), np.nan)
    inner = min(limits.TAIL_DRAWS, block.sorted.shape[1] // limits.TAIL_DRAWS)
    ends = block.sorted[:, [0, -1, inner, -1 - inner]]
    distance = abs(ends - block.quantile(0.5)[:, None])
    outer, near = distance[:, :2], distance[:, 2:]
    long = (outer > limits.LONG_TAIL * near) & (near > 0)
    values = np.count_nonzero(np.diff(block.sorted), axis=1, keepdims=True)
    long &= values >= limits.MANY_VALUES
    if (rows := long.any(axis=1)).any():
        shapes = tail_shapes(block.x[rows])
        shapes[~long[rows] | np.isinf(shapes)] = np.nan
        k[rows] = np.fmax(*shapes.T)
    return k


def k_limit(ess_tail: Array, chance: float) -> Array:
    """Return the k that is clearly above 0.7, given its error in a healthy tail."""
    # The estimate rests on 3 sqrt(ESS) independent draws.
    error = (1 + K_HEALTHY) / np.sqrt(3 * np.sqrt(ess_tail))
    return np.maximum(K_CLEARLY, K_HEALTHY - NormalDist().inv_cdf(chance) * error)


def strays(block: Block, table: dict[str, Array], chance: float) -> tuple[Array, Array]:
    """Find draws far beyond any that the rest of the tail would lead one to expect.

    The tail of the chains' second halves is carried on as a power law, which
    overstates any lighter tail, to where a draw has the probability `chance`. A long
    excursion may be all of that tail, but it shows in the ESS of the mean.

    Returns
    -------
    tuple
        How many times larger such draws make the SD, or 0 if there are none; and
        which chains begin with one.
    """
    quantities, chains, draws = block.x.shape
    inflation, begins = np.zeros(quantities), np.zeros((quantities, chains), dtype=bool)
    low, centre, high = map(block.quantile, (0.05, 0.5, 0.95))
    median, wide = centre[:, None], np.maximum(high - centre, centre - low)
    first = abs(block.x[..., 0] - median)
    farthest = abs(block.sorted[:, [0, -1]] - median).max(axis=1)
    odd_start = first.max(axis=1) > limits.ODD_START * wide
    rows = np.flatnonzero(odd_start | (farthest > limits.ODD_DRAW * wide))
    if chains * draws < limits.LEAST_ESS or not len(rows):
        return inflation, begins

    x = block.x[rows] - median[rows, None]
    late = np.sort(abs(x[..., draws // 2 :]).reshape(len(rows), -1))
    tenth, hundredth = (late[:, -1 - late.shape[1] // n] for n in (10, 100))
    # How much farther out lies a draw with a tenth of the chance.
    growth = np.maximum(hundredth / tenth, limits.NORMAL_GROWTH)

    def limit(among: int) -> Array:
        return hundredth * growth ** np.log10(0.01 * among / chance)

    bound = np.minimum(hundredth, limits.ODD_DRAW * wide[rows])[:, None, None]
    ratio = block.sd[rows] / x.clip(-bound, bound).std(axis=(1, 2))
    inflated = ratio > limits.INFLATED
    begins[rows] = (first[rows] > limit(chains)[:, None]) & inflated[:, None]
    found = begins[rows].any(axis=1) | (farthest[rows] > limit(chains * draws))
    by_rank = limits.EXCURSION * np.fmin(table["ess_bulk"], table["ess_tail"])
    of_the_mean = (table["sd"] / table["mcse_mean"]) ** 2
    found |= (of_the_mean < np.minimum(by_rank, limits.LEAST_ESS))[rows]
    inflation[rows] = np.where(found & inflated, ratio, 0)
    return inflation, begins


def unsteady_end(x: Array) -> float | None:
    """Say which end of the 95% interval another run would move far, if either."""
    errors, pooled = {}, x.ravel()
    for end in (0.025, 0.975):
        value = middle(pooled, end)
        (ess,) = ess_below(x[None], np.array([value]))
        reach = limits.END_REACH * np.sqrt(end * (1 - end) / np.nan_to_num(ess, nan=1))
        low, high = np.quantile(pooled, np.clip([end - reach, end + reach], 0, 1))
        mcse = (high - low) / (2 * limits.END_REACH)
        errors[end] = mcse / abs(value - middle(pooled))
    end = max(errors, key=errors.__getitem__)
    return end if errors[end] > limits.UNSTEADY_END else None
