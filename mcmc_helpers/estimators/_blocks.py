"""Apply a formula to draws of any shape and size, a block at a time.

A block holds a few quantities, with the axes (quantity, chain, draw), so that one
line of NumPy serves them all and the work stays within the processor's cache. It may
be the caller's own array, so nothing ever writes to one.
"""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._checks import Array, chains_of
from .chains import in_order, pooled, quantile, split, standard_deviation
from .ranks import Ranking, rank

BLOCK_VALUES = 128_000
MOST_THREADS = 4  # each works in under 20 MB


class Block:
    """The draws of a few quantities, and what is worked out from them only once.

    Everything here is in multiples of `unit`. That is 1, unless the draws' powers
    might overflow or vanish. Then it is a power of two, so that dividing is exact.
    A quantity that is not `finite` is held as zeros.
    """

    def __init__(self, x: Array) -> None:
        self.pooled = pooled(x)
        self.unit, self.finite = np.ones(len(x)), np.ones(len(x), dtype=bool)
        squares = np.vecdot(self.pooled, self.pooled)
        if not ((squares > 1e-100) & (squares < 1e100)).all():
            largest = np.abs(self.pooled).max(axis=1)
            self.unit = np.ldexp(0.5, np.frexp(largest)[1])
            self.finite = np.isfinite(largest)
            self.pooled = self.pooled / self.unit[:, None]
            self.pooled[~self.finite] = 0
        self.x: Array = self.pooled.reshape(x.shape)

    @cached_property
    def mean(self) -> Array:
        first = self.pooled[:, :1]  # so that a constant's mean is exact
        return first[:, 0] + (self.pooled - first).mean(axis=1)

    @cached_property
    def sd(self) -> Array:
        return standard_deviation(self.x)

    @cached_property
    def halves(self) -> Array:
        return split(self.x)

    @cached_property
    def ranking(self) -> Ranking:
        return rank(self.halves)

    @cached_property
    def scores(self) -> Array:
        """The normal scores of the split chains."""
        return self.ranking.scores()

    @cached_property
    def sorted(self) -> Array:
        if "ranking" in vars(self) and self.halves.size == self.x.size:
            return self.ranking.values  # already sorted, with no draw left out
        return in_order(self.x)

    def quantile(self, prob: float) -> Array:
        return quantile(self.sorted, prob)


def per_quantity(
    formula: Callable[[Array], Array], x: ArrayLike, has_units: bool = False
) -> Any:
    """Apply a formula for (quantity, chain, draw) arrays to a user's draws.

    The result is a float, or an array over the draws' further axes.
    """

    def estimate(block: Block) -> Array:
        return formula(block.x) * (block.unit if has_units else 1)

    draws = chains_of(x)
    result = over_blocks(estimate, [draws])
    return result.reshape(draws.shape[2:]) if draws.ndim > 2 else float(result[0])


def over_blocks(
    formula: Callable[[Block], NDArray[Any]], arrays: Sequence[NDArray[Any]]
) -> Array:
    """Apply `formula` to (chain, draw, ...) arrays; row i is quantity i's result."""

    # Where an estimate is undefined its formula gives 0 / 0, and NaN is the answer.
    @np.errstate(all="ignore")
    def apply(pieces: list[NDArray[Any]]) -> Array:
        block = Block(_join(pieces))
        result = np.array(formula(block), dtype=float)
        result[~block.finite] = np.nan
        return result

    blocks = list(_pack(arrays))
    if len(blocks) > 1:
        # Linux's malloc hands freed memory back to the system, and fetching it again
        # for each block doubles the time. It keeps twice the largest array ever freed.
        np.empty(16 * BLOCK_VALUES)
    threads = min(len(blocks) // 2, _cores(), MOST_THREADS)
    if threads < 2:
        return np.concatenate([apply(pieces) for pieces in blocks])

    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        return np.concatenate(list(pool.map(apply, blocks)))


def _cores() -> int:
    if sys.platform == "emscripten":  # Python in a web page has no threads
        return 1
    if hasattr(os, "sched_getaffinity"):  # a cluster job may use only some cores
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _pack(arrays: Sequence[NDArray[Any]]) -> Iterator[list[NDArray[Any]]]:
    """Yield the views that make up each block, filling blocks across the arrays."""
    chains, draws = arrays[0].shape[:2]
    size = max(1, BLOCK_VALUES // (chains * draws))
    pieces, room = [], size
    for rest in _quantities_first(arrays):
        while len(rest):
            pieces.append(rest[:room])
            rest, room = rest[room:], room - len(pieces[-1])
            if room == 0:
                yield pieces
                pieces, room = [], size
    if pieces:
        yield pieces


def _quantities_first(arrays: Iterable[NDArray[Any]]) -> Iterator[NDArray[Any]]:
    """Yield (quantity, chain, draw) views of the arrays, copying nothing."""
    for array in arrays:
        if array.ndim > 3 and not array.flags.c_contiguous:
            yield from _quantities_first(np.moveaxis(array, 2, 0))
        else:
            yield array.reshape(*array.shape[:2], -1).transpose(2, 0, 1)


def _join(pieces: list[NDArray[Any]]) -> Array:
    if len(pieces) > 1 or not pieces[0].flags.c_contiguous:
        # This copy reads memory in order; it is then turned within the cache.
        pieces = [np.concatenate(pieces)]
    return np.ascontiguousarray(pieces[0], dtype=float)
