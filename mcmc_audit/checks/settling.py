"""How long did each chain take to reach the region where it then stayed?"""

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators._blocks import split
from mcmc_helpers.estimators.ess import effective_size
from mcmc_helpers.estimators.ranks import normal_scores

from ._order import middle

# The later draws are a poor yardstick unless they are worth many more than this.
SURE_ESS = 20
# In standard errors, and in SDs of the later draws. A chain that merely wanders, and so
# has not settled, is seldom as far as the last from where it began.
DRIFT, FAR, VERY_FAR = 6, 6, 20


def unsettled_draws(x: Array) -> np.ndarray:
    """Count the draws before each chain of a (chain, draw) array settled, if any."""
    by_half = _before(x, x.shape[1] // 2)
    return np.where(by_half > 0, by_half, _before(x, 3 * x.shape[1] // 4))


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
