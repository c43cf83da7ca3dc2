"""Did the chains move? Tell constants, stuck chains and rounded draws apart."""

from typing import Any

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators._blocks import Block

from . import limits


def middle(x: Array, share: float = 0.5) -> Any:
    """Return the value with this share below it, along the last axis.

    `np.median` would do, but its first call imports for as long as an audit takes.
    """
    return np.sort(x).take(int(share * x.shape[-1]), axis=-1)


def moves(x: np.ndarray) -> np.ndarray:
    """Count the steps at which each chain's value changes."""
    return np.count_nonzero(x[..., 1:] != x[..., :-1], axis=-1)


def is_constant(block: Block) -> np.ndarray:
    """Say which quantities vary only by rounding, in arithmetic or in a CSV file.

    Both tests are relative, so a quantity on a tiny scale is not a constant.
    """
    low, high = block.pooled.min(axis=1), block.pooled.max(axis=1)
    spread, size = high - low, np.maximum(high, -low)
    constant = spread <= limits.ARITHMETIC_ERROR * size
    # Rounded to six digits or more, a constant may flicker between a few neighbouring
    # values, the same in every chain. A large count, or a real quantity far from
    # zero, is just as narrow, but is whole or takes many values.
    for i in np.flatnonzero(~constant & (spread <= limits.SIX_DIGIT_ERROR * size)):
        values, counts = np.unique(block.x[i], return_counts=True)
        shared = (block.x[i] == values[counts.argmax()]).any(axis=1).all()
        whole = (values * block.unit[i] % 1 == 0).all()
        constant[i] = len(values) <= limits.FLICKER_VALUES and shared and not whole
    return constant


def stuck_chains(block: Block, moved: np.ndarray) -> np.ndarray:
    """Say which chains stand still where chance cannot explain it.

    A chain may well miss a rare event. It then rests at the quantity's usual value,
    which the other chains seldom leave.
    """
    stuck = moved == 0
    some = stuck.any(axis=1)
    usual = block.quantile(0.5)[some, None]
    busy = moved[some].max(axis=1, keepdims=True) >= limits.MANY_MOVES
    stuck[some] &= busy | (block.x[some, :, 0] != usual)
    return stuck


def frozen_stretches(block: Block, chance: float) -> Array:
    """Return the length of each chain's longest standstill that is no accident, or 0.

    A chain that leaves a value after h draws on average stays for h log(1 / p) draws
    with probability p.
    """
    quantities, chains, draws = block.x.shape
    size = chains * draws
    frozen = np.zeros((quantities, chains))
    holds = limits.STANDSTILL_MARGIN * np.log(size / chance)
    if draws < holds:
        return frozen

    steps = abs(np.diff(block.x))
    sample = steps.reshape(quantities, -1)[:, :: size // 64 | 1]
    still = steps <= middle(sample)[:, None, None] / limits.NO_STEP
    rows = np.flatnonzero(np.count_nonzero(still, axis=2).max(axis=1) >= holds)
    arrives = np.ones((len(rows), chains, draws), dtype=bool)
    arrives[..., 1:] = ~still[rows]
    starts = np.flatnonzero(arrives)
    lengths = np.diff(starts, append=arrives.size)
    usual = np.maximum(-1 / np.log1p(-arrives.mean(axis=(1, 2))), 1)
    longest = np.maximum(holds * usual, limits.BRIEF_STANDSTILL * draws)
    long = lengths > longest[starts // size]

    for start, length in zip(starts[long], lengths[long], strict=True):
        i, chain, draw = np.unravel_index(start, arrives.shape)
        # A value that is often returned to, as a spike at 0 is, sets its own standard.
        there = block.x[rows[i]] == block.x[rows[i], chain, draw]
        others = np.count_nonzero(there & arrives[i]) - 1
        if others < 2 * chains or length > holds * (there.sum() - length) / others:
            frozen[rows[i], chain] = max(frozen[rows[i], chain], length)
    return frozen


def grid(ordered: Array) -> tuple[Array, np.ndarray]:
    """Return the smallest gap between each row's sorted values, and their number."""
    gaps = np.diff(ordered)
    return gaps.min(axis=1, where=gaps > 0, initial=np.inf), (gaps > 0).sum(axis=1) + 1


@np.errstate(all="ignore")
def rounded_off(
    gap: Array, values: Array, size: Array, digits: int | None
) -> np.ndarray:
    """Tell the quantities whose gaps come of rounding from the discrete ones.

    A rounded quantity moves in its last decimal place. It uses all the significant
    digits of its file, or as many decimal places as the finest of the others.
    """
    place = np.log10(gap)
    decimal, whole = abs(place - place.round()) < 1e-3, place.round() == 0
    used = np.floor(np.log10(size) - place.round()) + 1
    significant = (used >= limits.ROUNDED_DIGITS) & ~whole
    if digits is not None:
        significant |= (used >= digits) & ((digits >= 3) | (place < -0.5))
    finest = gap < 1.01 * np.fmin.reduce(gap)
    fixed = finest & (place < -0.5) & (finest & (values > limits.MANY_VALUES)).any()
    return decimal & (significant | fixed)


def is_coarse(x: Array, limit: float) -> bool:
    """Say whether a statistic that is continuous by nature moves in coarse steps."""
    (gap,), _ = grid(np.sort(x.reshape(1, -1)))
    return bool(limit * x.std() < gap < abs(x).max() * limits.LAST_DIGIT)
