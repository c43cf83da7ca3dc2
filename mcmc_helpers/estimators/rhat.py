"""R-hat: do the chains agree with one another?"""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .._checks import Array
from ._blocks import BLOCK_VALUES, per_quantity
from .chains import centre, in_order, quantile, split
from .ranks import normal_scores


def rhat(x: ArrayLike, method: Literal["rank", "split", "classic"] = "rank") -> Any:
    r"""Compare the spread of all chains together with the spread within each.

    Parameters
    ----------
    x
        Draws of shape ``(draw,)`` or ``(chain, draw, ...)``.
    method
        ``"classic"`` compares whole chains, and ``"split"`` their halves.
        ``"rank"`` (Vehtari et al., 2021) is the larger of the split R-hat of the
        draws' normal scores and that of their distances from the median.

    Returns
    -------
    float or numpy.ndarray
        One value for each quantity. It is NaN if the quantity is constant, has a
        non-finite draw or too few draws, and infinite if every chain is stuck at
        a value of its own. As in R, the rank R-hat is also NaN if all draws are
        equally far from the median, as two equally common values are.

    Notes
    -----
    For chains of :math:`N` draws, let :math:`W` be the mean of their variances and
    :math:`B` be :math:`N` times the variance of their means. Then

    .. math:: \hat R = \sqrt{\frac{\frac{N - 1}{N} W + \frac{1}{N} B}{W}}.

    Examples
    --------
    >>> round(rhat([[1, 2, 3], [3, 4, 5]], method="classic"), 3)
    1.633
    """
    formulas = {"rank": rank_rhat, "split": split_rhat, "classic": classic_rhat}
    if method not in list(formulas):
        raise ValueError(
            f"method must be one of 'rank', 'split' and 'classic', not {method!r}."
        )
    return per_quantity(formulas[method], x)


def classic_rhat(chains: Array) -> Array:
    """Return the classic R-hat of (quantity, chain, draw) values."""
    quantities, m, n = chains.shape
    if m < 2 or n < 2:
        return np.full(quantities, np.nan)
    deviations, means = centre(chains)
    variances = np.vecdot(deviations, deviations) / (n - 1)

    within = variances.mean(axis=1)
    between = n * means.var(axis=1, ddof=1)
    total = (n - 1) / n * within + between / n
    return np.sqrt(total / within)


def split_rhat(chains: Array) -> Array:
    """Compare the chains' halves, so that a drifting chain disagrees with itself."""
    return classic_rhat(split(chains))


def rank_rhat(chains: Array) -> Array:
    """Compare where the halves lie and how wide they are, and return the worse."""
    halves, median = split(chains), quantile(in_order(chains), 0.5)
    if halves.size > 4 * BLOCK_VALUES:
        # The order within a half does not matter, and sorted ones are quicker to rank.
        halves = np.sort(halves)
    bulk = classic_rhat(normal_scores(halves))
    tails = classic_rhat(normal_scores(abs(halves - median[:, None, None])))
    return np.maximum(bulk, tails)
