"""Which of a fit's quantities a report shows."""

import re
from collections import Counter

import numpy as np

from ..checks.measuring import Measured
from ..checks.verdict import Cause, Problem, Verdict
from ..fit import Fit
from ..model import group_level, population_level

# Past this size an array is taken for values of single speakers, words or tokens.
LARGEST_ARRAY = 30
# brms's log prior density, and its intercept with the predictors centred.
BOOKKEEPING = {"lprior", "Intercept"}
# brms's imputed and latent values, and the usual names for a value of each observation.
OBSERVATION = re.compile(r"(Ymi|Yl|Xme|log_lik|y_?(rep|pred|hat|new)).*\[")


def effects_first(run: Measured) -> list[int]:
    """List every quantity's row, the population-level effects before the rest."""
    return np.argsort(~population_level(run.fit), kind="stable").tolist()


def individual(fit: Fit) -> np.ndarray:
    """Say which quantities belong to a single speaker, word or observation."""
    # MCMCglmm calls a factor's variance speaker, and its effects speaker.Maria.
    factors = set(fit.labels) if fit.record.program == "MCMCglmm" else set()

    def single(label: str) -> bool:
        array, bracket, _ = label.partition("[")
        stem, dot, _ = label.partition(".")
        bambi = bracket and "|" in array  # as in 1|speaker[Maria]
        return bool(bambi or OBSERVATION.match(label) or (dot and stem in factors))

    others = np.array(list(map(single, fit.labels))) & ~population_level(fit)
    return group_level(fit) | others


def reported_rows(run: Measured) -> list[int]:
    """Choose what a paper might report: the effects, then the model's parameters."""
    fit = run.fit
    effects, single = population_level(fit), individual(fit)
    arrays = [label.partition("[")[0] for label in fit.labels]
    sizes = Counter(arrays)
    unwanted = BOOKKEEPING if fit.record.program == "brms" else ()

    def wanted(row: int) -> bool:
        small = sizes[arrays[row]] <= LARGEST_ARRAY
        return small and not single[row] and arrays[row] not in unwanted

    return [
        row
        for row in effects_first(run)
        if run.finite[row] and not run.constant[row] and (effects[row] or wanted(row))
    ]


def worst_rows(verdict: Verdict, most: int) -> list[int]:
    """Choose each finding's worst quantity, then its next; then by lowest ESS."""
    run = verdict.run
    row_of = {name: row for row, name in enumerate(run.labels)}
    findings: list[Cause | Problem] = [*verdict.causes, *verdict.problems]
    named = [
        row_of[name]
        for place in range(most)
        for finding in findings
        for name in finding.parameters[place : place + 1]
        if name in row_of
    ]
    by_ess = np.argsort(np.fmin(run.ess_bulk, run.ess_tail)).tolist()
    rows = [row for row in named + by_ess if run.finite[row]]
    if run.fit.record.program == "brms":
        rows.sort(key=lambda row: run.labels[row] in BOOKKEEPING)
    return list(dict.fromkeys(rows))[:most]
