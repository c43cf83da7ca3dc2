"""Separation: rows with one outcome, which some coefficients can move on their own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mcmc_helpers._checks import Array

from ..model import POPULATION, Quantity
from . import limits
from .findings import MAXIMUM, Cell, Fact, Finding, Level
from .measurements import Measurements
from .predictor import (
    NORMAL,
    ORDINAL,
    UNORDERED_THRESHOLDS,
    Predictor,
    all_flat,
    labels_of,
)

BINOMIAL = {"bernoulli", "binomial", "beta_binomial", "zero_inflated_binomial"}
BINOMIAL |= {"zero_inflated_beta_binomial"}
CATEGORIES = {"categorical", "multinomial", "dirichlet_multinomial"}
COUNTS = {"poisson", "negbinomial", "negbinomial2", "neg_binomial_2", "geometric"}
COUNTS |= {"zero_inflated_poisson", "zero_inflated_negbinomial", "com_poisson"}
HURDLES = {"hurdle_lognormal", "hurdle_gamma", "hurdle_poisson", "hurdle_negbinomial"}
# The mean of these, or of their logs, may be any number.
LOCATED = NORMAL | {"student", "skew_normal"}
# Under these links a probability or a rate reaches 0 only at infinity.
UNBOUNDED = {"logit", "logistic", "probit", "probit_approx", "cauchit", "softit"}
UNBOUNDED |= {"log", "loglog", "cloglog"}

# What separates the outcomes, and the effects that then run off.
type Separated = tuple[Fact, list[Quantity]]


class Outcome(NamedTuple):
    """The rows in which the response is always, or never, at some `value`.

    It may be of another `column`, or matter only to effects that differ `by_category`.
    """

    holds: np.ndarray
    value: Level
    always: bool = True
    column: str = ""
    by_category: bool = False


def separation(predictor: Predictor) -> Iterator[Finding]:
    """Find the coefficients of a linear predictor that the data cannot bound."""
    outcomes = _outcomes(predictor) if predictor.effects else []
    cells = sorted(_pure_cells(predictor, outcomes), key=lambda x: -x[0]["rows"])
    found = [x for x in cells if all_flat(x[1])]
    if not found:
        cuts = list(_cuts(predictor, outcomes))
        cuts.sort(key=lambda x: (-x[0]["moved"], -len(x[1])))
        found = [x for x in cuts if all_flat(x[1])] or cells or cuts
    # With no link to go by, the draws must be seen to run off.
    if predictor.first.nlpar:
        far = limits.RUNS_OFF_ANY_SCALE
        found = [x for x in found if reach(predictor.run, labels_of(x[1])) > far]
    if not found:
        return
    seen, covered = [], list[Quantity]()
    for fact, effects in found:
        if not set(effects) <= set(covered):
            seen.append(fact)
            covered += [each for each in effects if each not in covered]
    by_sd = defaultdict(list)
    for effect in covered:
        by_sd[_prior_sd(predictor, effect)].append(effect)
    why = Fact("uninformed" if _past_a_hurdle(predictor) else "unbounded")
    seen = [*seen[: limits.FACTS_SHOWN], why]
    cure = [Fact("give_a_prior", coefs=coefs, sd=sd) for sd, coefs in by_sd.items()]
    cure.append(Fact("keep_the_predictor"))
    names = labels_of(predictor.coefficients(covered))
    yield Finding("separation", seen, names, cure=cure, flat=all_flat(covered))


def reach(run: Measurements, labels: Sequence[str]) -> float:
    """Say how far from zero these quantities' 90% intervals go."""
    rows = [run.model.rows[label] for label in labels]
    return float(max(abs(run.column(q)[rows]).max() for q in ("q5", "q95")))


def _prior_sd(predictor: Predictor, effect: Quantity) -> float:
    """Give the SD of a weak prior, in the units of the effect's own predictor."""
    of_a_scale = effect.dpar == "disc"
    sd = limits.LOG_SCALE_PRIOR if of_a_scale else limits.COEFFICIENT_PRIOR
    x = predictor.columns[predictor.used, predictor.effects.index(effect)]
    spread = np.ptp(x) if len(np.unique(x)) <= limits.FEW_VALUES else x.std()
    usual = 1 / limits.USUAL_SPREAD <= spread <= limits.USUAL_SPREAD
    return sd if usual or not spread else float(f"{sd / spread:.1g}")


def _pure_cells(predictor: Predictor, outcomes: list[Outcome]) -> Iterator[Separated]:
    terms = dict.fromkeys(map(predictor.term, predictor.effects)) if outcomes else {}
    tables = {term: table for term in terms if (table := predictor.table(term))}
    for holds, value, always, column, by_category in outcomes:
        assert predictor.response
        name = "always" if always else "never"
        outcome = [(column or predictor.response.expression, value)]
        if holds.all():
            seen = Fact(name, rows=len(holds), cell=[], outcome=outcome)
            yield seen, predictor.effects
            return
        for term, (cells, values) in tables.items():
            rows, exceptions = np.bincount(cells), np.bincount(cells, ~holds)
            for k in np.flatnonzero((rows > 0) & (exceptions == 0)).tolist():
                effects = predictor.making(cells == k)
                if effects and (not by_category or _by_category(predictor, effects)):
                    cell, count = predictor.cell(term, values, k), int(rows[k])
                    yield Fact(name, rows=count, cell=cell, outcome=outcome), effects


def _by_category(predictor: Predictor, effects: Sequence[Quantity]) -> bool:
    return all(len(predictor.coefficients([each])) > 1 for each in effects)


def _cuts(predictor: Predictor, outcomes: list[Outcome]) -> Iterator[Separated]:
    """Find a predictor, or else the fitted sum of them, that sorts the outcomes.

    It may do so in all rows, or in a cell that has a slope of its own.
    """
    if len(outcomes) < 2 or predictor.first.dpar == "disc":
        return
    columns = predictor.columns[predictor.used]
    places = [predictor.model.rows[each.label] for each in predictor.effects]
    fitted = columns @ predictor.run.column("median")[places]
    tried = [[each] for each in predictor.effects] + [predictor.effects]
    for cell, rows, groups in _to_sort(predictor, outcomes):
        rows = rows & np.any(groups, axis=0)
        if not all((each & rows).any() for each in groups):
            continue
        for effects, x in zip(tried, [*columns.T, fitted], strict=True):
            ends = np.array([(x[y & rows].min(), x[y & rows].max()) for y in groups])
            rises, falls = (np.diff(y.ravel()) >= 0 for y in (ends, ends[::-1]))
            if not (rises.all() or falls.all()) or np.ptp(ends) == 0:
                continue
            slope, shift = predictor.making(x * rows), predictor.making(rows)
            if slope is None or shift is None:
                continue
            terms = list(dict.fromkeys(":".join(predictor.term(x)) for x in effects))
            count, moved = int(rows.sum()), np.count_nonzero(x[rows])
            seen = Fact("cut", rows=count, moved=moved, cell=cell, terms=terms)
            yield seen, list(dict.fromkeys(slope + shift))
            if all_flat(slope + shift):
                break


def _to_sort(
    predictor: Predictor, outcomes: list[Outcome]
) -> Iterator[tuple[Cell, np.ndarray, list[np.ndarray]]]:
    """Yield cells with their rows, and the groups of rows that a cut would part."""
    response = predictor.response
    assert response
    every, y = np.ones(len(predictor.x), bool), predictor.values(response.expression)
    if response.family.name in ORDINAL - {"hurdle_cumulative"}:
        yield [], every, [y == value for value in np.unique(y)]
    # A row with successes and failures is in both groups, and must lie on the cut.
    pairs = [[~outcomes[0].holds, ~outcomes[1].holds]]
    if response.family.name in CATEGORIES:
        pairs = [[x.holds, ~x.holds] for x in outcomes if y.ndim == 1]
    yield from (([], every, groups) for groups in pairs)
    tables = {}
    for term in dict.fromkeys(map(predictor.term, predictor.effects)):
        by = tuple(x for x in term if len(term) > 1 and predictor.table([x]))
        if 0 < len(by) < len(term) and (table := predictor.table(by)):
            tables[by] = table
    for by, (cells, values) in tables.items():
        for k in np.unique(cells):
            cell = predictor.cell(by, values, k)
            yield from ((cell, cells == k, groups) for groups in pairs)


def _outcomes(predictor: Predictor) -> list[Outcome]:
    """List what a cell's rows would have in common, were its predictor infinite."""
    response, dpar = predictor.response, predictor.first.dpar
    link, hurdle = predictor.first.link, _past_a_hurdle(predictor)
    if not response or response.expression not in predictor.model.data:
        return []
    name, family, data = response.expression, response.family.name, predictor.model.data
    if censored := response.additions.get("cens"):
        shifts = link in UNBOUNDED or (link == "identity" and family in LOCATED)
        return _censored(predictor, censored) if shifts and not (dpar or hurdle) else []
    if not (link in UNBOUNDED or hurdle or predictor.first.nlpar):
        return []
    y = predictor.values(name)

    def at(value: float, always: bool = True) -> Outcome:
        holds = (y == value) == always
        return Outcome(holds | np.isnan(y), predictor.level(name, value), always)

    # Under a log link, a probability reaches 1 at a finite value.
    if hurdle or (link == "log" and family in BINOMIAL and y.ndim == 1 and not dpar):
        return [at(0)]
    if family in CATEGORIES:
        return _of_categories(predictor, y)
    if y.ndim > 1:  # successes and failures
        if family not in BINOMIAL:
            return []
        return [Outcome(y[:, 0] == 0, 0), Outcome(y[:, 1] == 0, MAXIMUM)]
    if dpar in ("zi", "hu"):
        return [at(0, always=False), at(0)]
    if dpar == "zoi":
        ends = np.isin(y, (0, 1))
        return [Outcome(~ends, (0, 1), always=False), Outcome(ends, (0, 1))]
    if dpar == "coi":
        return [at(1, always=False), at(0, always=False)]
    if dpar == "disc":
        return [at(value) for value in np.unique(y[~np.isnan(y)])]
    if dpar:
        return []
    if family in BINOMIAL and (trials := response.additions.get("trials")):
        if trials in data:
            return [at(0), Outcome(y == predictor.values(trials), MAXIMUM)]
        return [at(0), at(int(trials))] if trials.isdigit() else [at(0)]
    if family not in BINOMIAL | ORDINAL:
        return [at(0)] if family in COUNTS else []
    ratings = np.unique(y).tolist() if family in UNORDERED_THRESHOLDS else []
    gaps = [at(value, always=False)._replace(by_category=True) for value in ratings]
    return [at(np.nanmin(y)), at(np.nanmax(y)), *gaps]


def _censored(predictor: Predictor, arguments: str) -> list[Outcome]:
    """Values that are all censored on one side have no bound on that side."""
    if (column := arguments.partition(",")[0]) not in predictor.model.data:
        return []
    codes = predictor.values(column)
    levels = {code: predictor.level(column, code) for code in np.unique(codes)}
    return [
        Outcome(codes == code, level, column=column)
        for code, level in levels.items()
        # brms takes any beginning of "left" and "right".
        if level in (-1, 1, "TRUE", "-1", "1") or str(level)[:1] in ("l", "r")
    ]


def _past_a_hurdle(predictor: Predictor) -> bool:
    """Say whether a predictor is of the values that are not zero, and of no others."""
    family = predictor.response.family.name if predictor.response else ""
    return family in HURDLES and not (predictor.first.dpar or predictor.first.nlpar)


def _of_categories(predictor: Predictor, y: Array) -> list[Outcome]:
    """A category's coefficients run off if it, or the reference, never occurs."""
    assert predictor.response
    model, name = predictor.model, predictor.response.expression
    absent: list[tuple[str | float, np.ndarray]]
    if y.ndim > 1:  # a count of each category
        absent = list(zip(predictor.response.family.categories, y.T == 0, strict=False))
    else:
        values = np.unique(model.data[name].values)
        absent = [(predictor.level(name, value), y != value) for value in values]
    own = model.category(predictor.first)
    coefs = (x for x in model.quantities if x.role in POPULATION)
    others = {model.category(x) for x in coefs if x.resp == predictor.first.resp}
    others.discard(own)
    return [
        Outcome(rows, level, always=False)
        for level, rows in absent
        if own and (level if isinstance(level, str) else f"{level:g}") not in others
    ]
