"""R's ``qbeta`` in NumPy, since a web page's Python has no SciPy."""

import numpy as np

from .._checks import Array

# The integral of a smooth, fading f from 0 to infinity is WEIGHTS @ f(NODES). This is
# the trapezoid rule, after a change of variable that flattens both ends.
_STEPS = np.arange(-36, 42) / 12
NODES = np.exp(_STEPS - np.exp(-_STEPS))
WEIGHTS = NODES * (1 + np.exp(-_STEPS)) / 12


def beta_quantile(p: Array, a: Array, b: Array) -> Array:
    """Return quantiles of Beta(a, b), for p from 0.1 to 0.9 and a and b of at least 1.

    In log odds the distribution is nearly normal. So that is the first guess, and
    Newton's method does the rest.

    Examples
    --------
    >>> beta_quantile(np.array([0.25]), np.array([2.0]), np.array([1.0])).round(6)
    array([0.5])
    """
    sd = np.sqrt(1 / a + 1 / b)
    log_odds = np.log(a / b) + sd * np.log(p / (1 - p)) / 1.67
    away = sd[..., None, None] * [-NODES, NODES]
    stretch, tilt = np.expm1(away), a[..., None, None] * away
    for _ in range(4):
        # The density to each side, as a multiple of the density at the guess.
        share = 1 / (1 + np.exp(-log_odds[..., None, None]))
        density = np.exp(tilt - (a + b)[..., None, None] * np.log1p(share * stretch))
        below, above = np.moveaxis(density @ WEIGHTS, -1, 0) * sd
        log_odds = log_odds - (below - p * (below + above))
    return 1 / (1 + np.exp(-log_odds))
