"""Fits of several imputed data sets, whose chains are compared only within each."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mcmc_helpers.estimators._blocks import over_blocks
from mcmc_helpers.estimators.summary import COLUMNS, columns

from ..fit import Fit
from .findings import Finding
from .measurements import Measurements

LARGEST = ("rhat", "pareto_k", "no_mean", "inflation", "coarse", "error_scale")
SMALLEST = ("finite", "constant", "assessed", "ess_bulk", "ess_tail")
BY_CHAIN = ("stuck", "frozen", "follows", "replays", "far_start")


def pooled(fit: Fit, parts: Sequence[Measurements]) -> Measurements:
    """Pool the imputations' estimates, and keep the worst of their diagnostics."""

    def all_of(name: str) -> np.ndarray:
        return np.array([getattr(part, name) for part in parts])

    fit = fit.with_lp()
    table, tables = over_blocks(columns, fit.arrays), all_of("table")
    for name in ("rhat", "ess_bulk", "ess_tail"):
        worst, column = np.fmax if name in LARGEST else np.fmin, COLUMNS.index(name)
        table[:, column] = worst.reduce(tables[..., column])
    for column in map(COLUMNS.index, ("mcse_mean", "mcse_sd")):
        table[:, column] = np.hypot.reduce(tables[..., column]) / len(parts)
    worst_of: dict[str, Any] = {name: np.fmax.reduce(all_of(name)) for name in LARGEST}
    worst_of |= {name: np.fmin.reduce(all_of(name)) for name in SMALLEST}
    worst_of |= {name: np.hstack(list(all_of(name))) for name in BY_CHAIN}
    lean = all_of("lean").mean(axis=0)
    return replace(parts[0], fit=fit, table=table, lean=lean, parts=parts, **worst_of)


def merged(
    parts: Sequence[Measurements], found: Sequence[list[Finding]]
) -> list[Finding]:
    """Give each kind of finding once, with the evidence of its worst imputation."""
    kinds: dict[str, list[tuple[int, Finding]]] = {}
    # The slowest goes first, so that it sets the length of the next run.
    slowest = np.argsort([part.lowest_ess for part in parts]).tolist()
    for number in slowest:
        for finding in found[number]:
            kinds.setdefault(finding.kind, []).append((number, finding))
    result = []
    for each in kinds.values():
        first, worst = min(each, key=lambda pair: pair[1].marginal)
        others = sorted({number for number, _ in each} - {first})
        names = dict.fromkeys(x for _, finding in each for x in finding.parameters)
        result.append(replace(worst, parameters=list(names), parts=[first, *others]))
    return result
