"""Measures that give one series for each chain: running means and autocorrelations."""

import numpy as np
from numpy.typing import ArrayLike

from .._checks import Array, chains_of, whole_number
from ._blocks import Block, over_blocks
from .chains import centre


def running_mean(x: ArrayLike) -> Array:
    """Return the mean of each chain's first draw, first two draws, and so on.

    Parameters
    ----------
    x
        Draws of shape ``(draw,)`` or ``(chain, draw, ...)``.

    Returns
    -------
    numpy.ndarray
        Of the same shape.

    Examples
    --------
    >>> running_mean([1, 3, 8])
    array([1., 2., 4.])
    """
    draws = chains_of(x)
    means = np.cumsum(draws, axis=1, dtype=float)
    means /= np.arange(1.0, draws.shape[1] + 1).reshape(-1, *[1] * (draws.ndim - 2))
    return means[0] if np.ndim(x) == 1 else means


def acf(x: ArrayLike, max_lag: int) -> Array:
    r"""Estimate each chain's autocorrelation at lags 0 to `max_lag`, as R's ``acf``.

    Parameters
    ----------
    x
        Draws of shape ``(draw,)`` or ``(chain, draw, ...)``.
    max_lag
        The last lag, less than the number of draws.

    Returns
    -------
    numpy.ndarray
        Shaped like `x`, with lags in place of draws. A chain that is constant or
        has a non-finite draw gives NaN.

    Notes
    -----
    Every lag uses the mean and the sum of squares of the whole chain:

    .. math::
        \hat\rho_t = \frac{\sum_{s=1}^{S-t} (x_s - \bar x)(x_{s+t} - \bar x)}
                          {\sum_{s=1}^{S} (x_s - \bar x)^2}.

    Examples
    --------
    >>> acf([0.10, 0.12, 0.13, 0.15, 0.14, 0.18], 2).round(3)
    array([1.   , 0.22 , 0.155])
    """
    draws = chains_of(x)
    chains, length, *further = draws.shape
    lags = whole_number("max_lag", max_lag, at_least=0) + 1
    if lags > length:
        raise ValueError(
            f"max_lag is {max_lag}, but in a chain of {length} draws no two are that "
            f"far apart. Ask for at most {length - 1}, and check that the axes are "
            "(chain, draw, ...)."
        )

    def correlate(block: Block) -> Array:
        deviations, _ = centre(block.x)
        covariance = autocovariance(deviations, lags)
        return covariance / covariance[:, :1]

    # Chains are not pooled here, so each counts as a quantity of its own.
    alone = np.moveaxis(draws, 1, 0)[None]
    rho = over_blocks(correlate, [alone]).reshape(chains, *further, lags)
    return rho[0] if np.ndim(x) == 1 else np.moveaxis(rho, -1, 1)


def autocovariance(deviations: Array, lags: int) -> Array:
    """Return the sum of d[s] * d[s + t] over N, averaged over chains, for t < `lags`.

    All those sums together are the inverse Fourier transform of the power spectrum,
    which is far quicker than multiplying them out.
    """
    quantities, m, n = deviations.shape
    # Zeros stop the end of a chain from wrapping round to its beginning. The
    # transform is quickest at a length with only small factors.
    length = min(k << ((n + lags - 1) // k).bit_length() for k in (2, 6, 10, 18, 30))
    padded = np.zeros((quantities, m, length))
    padded[..., :n] = deviations

    parts = np.fft.rfft(padded).view(float)  # real, imaginary, real, ...
    squares = np.einsum("qcf,qcf->qf", parts, parts)
    power = squares[:, ::2] + squares[:, 1::2]
    return np.fft.irfft(power)[:, :lags] / (m * n)
