"""Pareto k: are the tails so heavy that a few draws decide the mean?"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._checks import Array
from ._blocks import per_quantity
from .chains import in_order
from .ess import tail_ess

FEWEST = 5  # draws in a tail


def pareto_k(x: ArrayLike) -> Any:
    r"""Estimate the shape of the heavier tail, as R's ``posterior::pareto_khat``.

    Parameters
    ----------
    x
        Draws of shape ``(draw,)`` or ``(chain, draw, ...)``.

    Returns
    -------
    float or numpy.ndarray
        One value for each quantity. It is NaN if the quantity has a non-finite
        draw or under 6 draws, if both tails are constant, or if it has over 225
        draws and no `ess_tail`. As in R, it is infinite if a quarter of a tail is
        tied at its inner edge, as counts often are. That says nothing of the tail.

    Notes
    -----
    Far enough out, the chance of exceeding :math:`u` falls like :math:`u^{-1/k}`
    in a heavy tail. The target has a variance only if :math:`k < 1/2`, and a mean
    only if :math:`k < 1`. Above 0.7, the mean of the draws is unreliable for any
    practical length of run. A normal tail gives a value near 0 or below.

    Examples
    --------
    A ratio of normal variables has no mean:

    >>> a, b = np.random.default_rng(1).normal(size=(2, 4, 1000))
    >>> pareto_k(a) < 0.5, pareto_k(a / b) > 0.7
    (True, True)
    """
    return per_quantity(lambda chains: np.fmax(*tail_shapes(chains).T), x)


def tail_shapes(chains: Array) -> Array:
    """Return the shapes of the left and right tails, with a row for each quantity."""
    ordered = in_order(chains)
    quantities, size = ordered.shape
    if size <= FEWEST:
        return np.full((quantities, 2), np.nan)

    # Dependent draws say less, so more of them count as the tail, up to half.
    wanted = 3 * np.sqrt(size / (tail_ess(chains) / size)) if size > 225 else size / 5
    wanted = np.ceil(np.broadcast_to(wanted, quantities))
    n = np.fmax(np.minimum(wanted, size // 2), FEWEST).astype(int)
    # Where R's half is not a whole number, its rounding skips the outermost draw.
    skipped = (wanted > size / 2) & (size % 2 == 1)
    cutoff = size - skipped - n - 1

    # The tails differ in length, so they lie end to end: tail i starts at starts[i].
    starts = n.cumsum() - n
    row = np.repeat(np.arange(quantities), n)
    column = np.arange(n.sum()) + (cutoff + 1 - starts)[row]
    sides = ordered[:, ::-1], ordered
    excess = np.abs([side[row, column] - side[row, cutoff[row]] for side in sides])

    constant = excess[:, starts] == excess[:, starts + n - 1]
    return np.where(constant | np.isnan(wanted), np.nan, _fit(excess, starts, n)).T


def _fit(excess: Array, starts: NDArray[np.int_], n: NDArray[np.int_]) -> Array:
    """Fit a generalized Pareto distribution to each tail's rising excesses.

    Given theta, which is -k over the scale, the best k is a mean of logarithms. The
    thetas of a grid are averaged, each weighted by its likelihood.
    """

    def best_k(theta: Array) -> Array:
        logs = np.log1p(np.repeat(-theta, n, axis=1) * excess)
        return np.add.reduceat(logs, starts, axis=1) / n

    largest, quartile = excess[:, starts + n - 1], excess[:, starts + (n + 2) // 4 - 1]
    points = 30 + np.sqrt(n).astype(int)
    j = np.arange(1, points.max() + 1)[:, None, None]
    theta = 1 / largest + (1 - np.sqrt(points / (j - 0.5))) / 3 / quartile
    k = np.array([best_k(each) for each in theta])

    log_likelihood = np.where(j <= points, n * (np.log(-theta / k) - k - 1), -np.inf)
    weights = np.exp(log_likelihood - log_likelihood.max(axis=0))
    k = best_k((weights * theta).sum(axis=0) / weights.sum(axis=0))

    k = (n * k + 10 * 0.5) / (n + 10)  # a weak prior: ten draws' worth at 0.5
    return np.where(np.isnan(k), np.inf, k)
