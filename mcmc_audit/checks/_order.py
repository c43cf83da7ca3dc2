"""Picking from values in their order."""

import numpy as np

from mcmc_helpers._checks import Array


def middle(x: Array, share: float = 0.5) -> Array:
    """Return the value with this share below it, along the last axis.

    `np.median` would do, but its first call imports for as long as an audit takes.
    """
    return np.sort(x)[..., int(share * x.shape[-1])]


def worst_rows(badness: Array, most: int, among: np.ndarray | bool = True) -> list[int]:
    """List the `most` worst rows, leaving out those whose badness is undefined."""
    rows = np.flatnonzero(among & ~np.isnan(badness))
    return rows[np.argsort(-badness[rows], kind="stable")[:most]].tolist()
