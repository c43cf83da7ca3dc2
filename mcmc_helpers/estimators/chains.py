"""What the formulas share. Their arrays have the axes (quantity, chain, draw)."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._checks import Array


def pooled(x: NDArray[Any]) -> NDArray[Any]:
    """Put each quantity's chains end to end."""
    return x.reshape(len(x), -1)


def split(x: NDArray[Any]) -> NDArray[Any]:
    """Make each half of each chain a chain. An odd chain loses its middle draw."""
    quantities, chains, draws = x.shape
    if draws % 2:
        x = np.delete(x, draws // 2, axis=-1)
    return x.reshape(quantities, 2 * chains, draws // 2)


def centre(x: NDArray[Any]) -> tuple[Array, Array]:
    """Return each draw's deviation from its chain's mean, and the chains' means.

    The means are measured from the quantity's first draw, which keeps their digits
    under a huge offset. A stuck chain deviates by exactly zero.
    """
    first = x[..., :1].astype(float)
    deviations = x - first
    means = deviations.mean(axis=-1, keepdims=True)
    deviations -= means
    return deviations, (first - first[:, :1] + means)[..., 0]


def pooled_deviations(x: Array) -> Array:
    """Return each pooled draw, less the mean of all chains together."""
    return centre(pooled(x)[:, None])[0][:, 0]


def standard_deviation(x: Array) -> Array:
    """Return the SD of each quantity's draws, all chains together."""
    deviations = pooled_deviations(x)
    return np.sqrt(np.vecdot(deviations, deviations) / (deviations.shape[1] - 1))


def in_order(x: Array) -> Array:
    """Return each quantity's pooled draws from the smallest to the largest."""
    return np.sort(pooled(x))


def quantile(ordered: Array, prob: float) -> Array:
    """Interpolate between draws that are `in_order`, as R and NumPy do by default."""
    position = 1 + (ordered.shape[1] - 1) * prob
    low, high = (
        ordered[:, math.floor(position) - 1],
        ordered[:, math.ceil(position) - 1],
    )
    weight = position % 1
    return np.where(low == high, low, (1 - weight) * low + weight * high)
