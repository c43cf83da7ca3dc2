"""Ranks: where each draw stands among the draws of all chains."""

from functools import lru_cache
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._checks import Array, one_quantity, whole_number
from .chains import pooled


def rank_histogram(x: ArrayLike, bins: int = 10) -> NDArray[np.intp]:
    """Count each chain's draws in equal bins of rank, from low to high.

    Tied draws share their average rank. Where the chains agree and nothing is tied,
    every count is near the number of draws in a chain divided by `bins`.

    Examples
    --------
    >>> rank_histogram([[1, 2, 3, 7], [4, 5, 6, 8]], bins=2).tolist()
    [[3, 1], [1, 3]]
    """
    draws = one_quantity(x)
    bins = whole_number("bins", bins, at_least=1)
    if np.isnan(draws).any():
        raise ValueError("x holds a NaN, which has no rank. Pass complete draws.")
    _, value, ties = np.unique(draws.ravel(), return_inverse=True, return_counts=True)
    share_below = (ties.cumsum() - ties / 2) / draws.size
    places = (share_below * bins).astype(int)[value].reshape(draws.shape)
    return np.array([np.bincount(chain, minlength=bins) for chain in places])


def normal_scores(x: Array) -> Array:
    """Replace (quantity, chain, draw) values by the normal quantiles of their ranks."""
    return rank(x).scores()


def score(ranks: Array, size: int) -> Array:
    """Return what a draw of each rank typically is, in a standard normal sample."""
    shares = (ranks - 3 / 8) / (size + 1 / 4)
    return np.fromiter(map(NormalDist().inv_cdf, memoryview(shares)), float)


@lru_cache(maxsize=2)
def score_table(size: int, step: float) -> Array:
    """Score the ranks from 1 to `size` by `step`. The upper half mirrors the lower."""
    ranks = np.arange(1.0, size + step, step)
    lower = score(ranks[: (len(ranks) + 1) // 2], size)
    return np.concatenate([lower, -lower[: len(ranks) // 2][::-1]])


class Ranking(NamedTuple):
    """Each quantity's values in rising order, and their places in the flat block."""

    values: Array
    places: NDArray[np.intp]
    shape: tuple[int, ...]

    def scores(self) -> Array:
        """Return the block, with each draw's normal score in its place."""
        values, places, shape = self
        size = values.shape[1]
        scores = np.empty(values.size)
        scores[places] = score_table(size, 1)

        # Tied values share their average rank. Each run of ties is found by its edges.
        repeats = np.zeros(values.size + 1, dtype=bool)
        repeats[:-1].reshape(values.shape)[:, 1:] = values[:, 1:] == values[:, :-1]
        first, last = np.flatnonzero(repeats[1:] != repeats[:-1]).reshape(-1, 2).T
        if len(first):
            sums = first % size + last % size
            few = len(sums) < size / 10
            shared = score(sums / 2 + 1, size) if few else score_table(size, 0.5)[sums]
            tied = places.ravel()[repeats[1:] | repeats[:-1]]
            scores[tied] = np.repeat(shared, last - first + 1)
        return scores.reshape(shape)

    def folded(self, median: Array) -> "Ranking":
        """Rank the same draws by their distance from the median."""
        # Taken in order, the distances fall and then rise. A stable sort sees those
        # two runs and merely merges them.
        distances = rank(np.abs(self.values - median[:, None]), kind="stable")
        return Ranking(distances.values, self.places.take(distances.places), self.shape)


def rank(x: Array, kind: Literal["stable"] | None = None) -> Ranking:
    """Sort each quantity's values, and remember where each came from."""
    values = pooled(x)
    places = values.argsort(axis=1, kind=kind)
    places += values.shape[1] * np.arange(len(x))[:, None]
    return Ranking(values.take(places), places, x.shape)
