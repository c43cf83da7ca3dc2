"""Monte Carlo standard errors: how far would an estimate move in another run?"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._checks import Array, number_between
from ._beta import beta_quantile
from ._blocks import per_quantity
from .chains import in_order, pooled_deviations, quantile, split, standard_deviation
from .ess import effective_size, ess_below

ONE_SE = np.array([[0.1586553], [0.8413447]])  # the normal CDF at -1 and 1


def mcse_mean(x: ArrayLike) -> Any:
    r"""Estimate the Monte Carlo standard error of the mean of the draws.

    Parameters
    ----------
    x
        Draws of shape ``(draw,)`` or ``(chain, draw, ...)``.

    Returns
    -------
    float or numpy.ndarray
        One value for each quantity, in its units. It is NaN where `ess_mean` is.

    Notes
    -----
    .. math:: \mathrm{MCSE} = \mathrm{SD} / \sqrt{\mathrm{ESS}}.

    Examples
    --------
    >>> x = np.random.default_rng(1).normal(size=(4, 2500))
    >>> round(mcse_mean(x), 2)
    0.01
    """
    return per_quantity(mean_error, x, has_units=True)


def mean_error(chains: Array) -> Array:
    """Return the MCSE of the mean of (quantity, chain, draw) values."""
    return standard_deviation(chains) / np.sqrt(effective_size(split(chains)))


def mcse_sd(x: ArrayLike) -> Any:
    """Estimate the Monte Carlo standard error of the draws' standard deviation.

    It takes and returns the same shapes as `mcse_mean`.

    Notes
    -----
    The variance is the mean of the squared deviations, so it has the MCSE of a
    mean. Taking its square root divides a small error by twice the SD.

    Examples
    --------
    >>> x = np.random.default_rng(1).normal(size=(4, 2500))
    >>> round(mcse_sd(x), 3)
    0.007
    """
    return per_quantity(sd_error, x, has_units=True)


def sd_error(chains: Array) -> Array:
    """Return the MCSE of their SD."""
    squares = pooled_deviations(chains) ** 2
    ess = effective_size(split(squares.reshape(chains.shape)))
    variance = squares.mean(axis=1)
    mcse_of_variance = squares.std(axis=1) / np.sqrt(ess)
    return mcse_of_variance / (2 * np.sqrt(variance))


def mcse_quantile(x: ArrayLike, prob: float) -> Any:
    """Estimate the Monte Carlo standard error of a quantile of the draws.

    It takes and returns the same shapes as `mcse_mean`.

    Parameters
    ----------
    x
        Draws of shape ``(draw,)`` or ``(chain, draw, ...)``.
    prob
        Which quantile, strictly between 0 and 1.

    Notes
    -----
    The share of the target below the estimated quantile is uncertain, like any
    proportion based on ESS trials. A beta distribution gives that share an interval
    of one standard error each way. The MCSE is half the distance between the sorted
    draws at the interval's two ends (Vehtari et al., 2021).

    Examples
    --------
    >>> x = np.random.default_rng(1).normal(size=(4, 2500))
    >>> mcse_quantile(x, 0.99) > mcse_quantile(x, 0.5)
    True
    """
    prob = number_between("prob", prob, 0, 1)
    return per_quantity(lambda chains: quantile_error(chains, prob), x, has_units=True)


def quantile_error(chains: Array, prob: float) -> Array:
    """Return the MCSE of one of their quantiles."""
    ordered = in_order(chains)
    ess = ess_below(chains, quantile(ordered, prob))
    below, above = beta_quantile(ONE_SE, ess * prob + 1, ess * (1 - prob) + 1)

    quantities, size = ordered.shape
    ranks = np.fmax([np.floor(below * size), np.ceil(above * size)], 1).astype(int)
    low, high = ordered[np.arange(quantities), ranks - 1]
    return np.where(np.isnan(ess), np.nan, (high - low) / 2)
