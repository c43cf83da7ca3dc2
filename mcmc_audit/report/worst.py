"""A run's worst diagnostics, which every form of the report quotes."""

from typing import NamedTuple

import numpy as np

from ..checks.limits import EBFMI_LIMIT, RHAT_LIMIT
from ..checks.measurements import Measurements
from .wording import rounded


class Diagnostic(NamedTuple):
    value: float
    text: str


def worst(run: Measurements) -> dict[str, Diagnostic]:
    """Give each diagnostic under its kind of problem, but none that is undefined."""
    found = {}
    for kind, values, pick, decimals, limit in (
        ("rhat", run.rhat, np.nanmax, 3, RHAT_LIMIT),
        ("ess_bulk", run.ess_bulk, np.nanmin, 0, run.least_ess),
        ("ess_tail", run.ess_tail, np.nanmin, 0, run.least_ess),
        ("ebfmi", run.ebfmi, np.nanmin, 2, EBFMI_LIMIT),
    ):
        if values is not None and not np.isnan(values).all():
            value = float(pick(values))
            found[kind] = Diagnostic(value, rounded(value, decimals, limit))
    for kind, count in (
        ("divergences", None if run.divergent is None else int(run.divergent.sum())),
        ("tree_depth", run.depth_hits),
    ):
        if count is not None:
            found[kind] = Diagnostic(count, f"{count:,}")
    return found
