"""Did the chains move? Tell constants, stuck chains and frozen stretches apart.

The functions work on blocks of (quantity, chain, draw) values.
"""

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators._blocks import Block

from ._order import middle

# A chain does not stand still by chance beside one that goes out and back this often.
MANY_MOVES = 30


def moves(x: np.ndarray) -> np.ndarray:
    """Count the steps at which each chain's value changes."""
    return np.count_nonzero(x[..., 1:] != x[..., :-1], axis=-1)


def is_constant(block: Block) -> np.ndarray:
    """Say which quantities vary only by rounding, in arithmetic or in a CSV file.

    Both tests are relative, so a quantity on a tiny scale is not a constant.
    """
    low, high = block.pooled.min(axis=1), block.pooled.max(axis=1)
    spread, size = high - low, np.maximum(high, -low)
    constant = spread <= 1e-14 * size
    # Rounded to six digits or more, a constant may flicker between a few neighbouring
    # values, the same in every chain. A large count, or a real quantity far from
    # zero, is just as narrow, but is whole or takes many values.
    for i in np.flatnonzero(~constant & (spread <= 2e-5 * size)):
        values, counts = np.unique(block.x[i], return_counts=True)
        shared = (block.x[i] == values[counts.argmax()]).any(axis=1).all()
        whole = (values * block.unit[i] % 1 == 0).all()
        constant[i] = len(values) <= 8 and shared and not whole
    return constant


def stuck_chains(block: Block, moved: np.ndarray) -> np.ndarray:
    """Say which chains stand still where chance cannot explain it.

    A chain may well miss a rare event. It then rests at the quantity's usual value,
    which the other chains seldom leave.
    """
    stuck = moved == 0
    some = stuck.any(axis=1)
    usual = block.quantile(0.5)[some, None]
    busy = moved[some].max(axis=1, keepdims=True) >= 2 * MANY_MOVES
    stuck[some] &= busy | (block.x[some, :, 0] != usual)
    return stuck


def frozen_stretches(block: Block, chance: float) -> Array:
    """Return the length of each chain's longest standstill that is no accident, or 0.

    A chain that leaves a value after h draws on average stays for h log(1 / p) draws
    with probability p. Three times that allows for values that hold it longer.
    """
    quantities, chains, draws = block.x.shape
    size = chains * draws
    frozen = np.zeros((quantities, chains))
    holds = 3 * np.log(size / chance)
    if draws < holds:
        return frozen

    # A step a thousand times smaller than is usual is as good as none.
    steps = abs(np.diff(block.x))
    sample = steps.reshape(quantities, -1)[:, :: size // 64 | 1]
    still = steps <= middle(sample)[:, None, None] / 1000
    rows = np.flatnonzero(np.count_nonzero(still, axis=2).max(axis=1) >= holds)
    arrives = np.ones((len(rows), chains, draws), dtype=bool)
    arrives[..., 1:] = ~still[rows]
    starts = np.flatnonzero(arrives)
    lengths = np.diff(starts, append=arrives.size)
    usual = np.maximum(-1 / np.log1p(-arrives.mean(axis=(1, 2))), 1)
    long = lengths > np.maximum(holds * usual, draws / 100)[starts // size]

    for start, length in zip(starts[long], lengths[long], strict=True):
        i, chain, draw = np.unravel_index(start, arrives.shape)
        # A value that is often returned to, as a spike at 0 is, sets its own standard.
        there = block.x[rows[i]] == block.x[rows[i], chain, draw]
        others = np.count_nonzero(there & arrives[i]) - 1
        if others < 2 * chains or length > holds * (there.sum() - length) / others:
            frozen[rows[i], chain] = max(frozen[rows[i], chain], length)
    return frozen
