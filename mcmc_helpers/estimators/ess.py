"""Effective sample size: how many independent draws is a run worth?"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._checks import Array
from ._blocks import per_quantity
from .acf import autocovariance
from .chains import centre, in_order, quantile, split
from .ranks import normal_scores

# In a shorter chain Geyer's rule has no pair of lags to look at in either half.
MIN_DRAWS = 12


def ess_mean(x: ArrayLike) -> Any:
    r"""Estimate the effective sample size for the mean.

    Parameters
    ----------
    x
        Draws of shape ``(draw,)`` or ``(chain, draw, ...)``.

    Returns
    -------
    float or numpy.ndarray
        One value for each quantity. It is NaN if the quantity is constant, has a
        non-finite draw, or has under 12 draws a chain.

    Notes
    -----
    .. math:: \mathrm{ESS} = \frac{S}{1 + 2\sum_{t \ge 1} \rho_t},

    where :math:`\rho_t` is estimated from the split chains together, so that
    chains which disagree lower the ESS. Geyer's rule cuts the sum off, and the
    result is at most :math:`S \log_{10} S` (Vehtari et al., 2021).

    Examples
    --------
    Two chains that drift are worth very little:

    >>> round(ess_mean([np.arange(500), np.arange(500)]))
    3
    """
    return per_quantity(lambda chains: effective_size(split(chains)), x)


def ess_bulk(x: ArrayLike) -> Any:
    """Estimate the effective sample size for the centre of the distribution.

    This is `ess_mean` of the draws' normal scores, so it is defined even where the
    target has no mean. It takes and returns the same shapes.

    Examples
    --------
    >>> x = np.random.default_rng(1).normal(size=(4, 1000))
    >>> ess_bulk(x) == ess_bulk(np.exp(x))
    True
    """
    return per_quantity(lambda chains: effective_size(normal_scores(split(chains))), x)


def ess_tail(x: ArrayLike) -> Any:
    """Estimate the effective sample size for the 5% and 95% quantiles.

    This is the smaller `ess_mean` of two indicators: whether a draw is at or below
    the 5% quantile, and the same for the 95% quantile. It takes and returns the
    same shapes. It is also NaN where an indicator is constant, as for many
    discrete quantities.

    Examples
    --------
    >>> ess_tail([0, 1, 1, 0] * 100)
    nan
    """
    return per_quantity(tail_ess, x)


def tail_ess(chains: Array) -> Array:
    """Return the smaller ESS of the 5% and the 95% quantile."""
    ordered = in_order(chains)
    low, high = quantile(ordered, 0.05), quantile(ordered, 0.95)
    return np.minimum(ess_below(chains, low), ess_below(chains, high))


def ess_below(chains: Array, value: Array) -> Array:
    """Return the ESS of whether a draw is at or below a value."""
    return effective_size(split(chains <= value[:, None, None]))


def effective_size(halves: NDArray[Any]) -> Array:
    """Return the ESS for the mean of split (quantity, chain, draw) values."""
    quantities, m, n = halves.shape
    if 2 * n < MIN_DRAWS:
        return np.full(quantities, np.nan)
    deviations, means = centre(halves)
    covariance = autocovariance(deviations, lags=2 * (n // 2 - 1))

    within = n / (n - 1) * covariance[:, :1]
    between = n * means.var(axis=1, ddof=1, keepdims=True)
    total = (n - 1) / n * within + between / n
    rho = 1 - (within - covariance) / total
    rho[:, 0] = 1

    tau = np.maximum(geyer_sum(rho), 1 / math.log10(m * n))
    return m * n / tau


def geyer_sum(rho: Array) -> Array:
    """Return tau = 1 + 2 * (rho_1 + rho_2 + ...), up to where noise takes over.

    For a reversible chain the pairs rho_0 + rho_1, rho_2 + rho_3, ... are positive
    and falling. So each pair is held to the smallest so far, and the sum stops at the
    first that is not positive.
    """
    pairs = rho[:, ::2] + rho[:, 1::2]
    falling = np.minimum.accumulate(pairs[:, :-1], axis=1)
    tau = 2 * np.maximum(falling, 0).sum(axis=1) - 1

    # Two details follow R's posterior. The next even lag is added once, which helps
    # chains that alternate; and if not even one pair is positive, the sum is 2.
    rows, stop = np.arange(len(rho)), (falling > 0).sum(axis=1)
    even = rho[rows, 2 * stop]
    tau += np.where(pairs[rows, stop] >= 0, even, np.maximum(even, 0))
    return np.where(pairs[:, 0] <= 0, 2, tau)
