"""What the model and its data show: parameters that the data cannot inform or bound.

These are facts about the design, which hold whatever the sampler did.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mcmc_helpers._checks import Array

from ..model import ALL_ROWS, POPULATION, Factor, Model, Quantity, Role, Rows
from . import limits
from .findings import MAXIMUM, Cell, Fact, Finding, Level
from .measurements import Measurements

ORDINAL = {"cumulative", "sratio", "cratio", "acat", "hurdle_cumulative"}
BINOMIAL = {"bernoulli", "binomial", "beta_binomial", "zero_inflated_binomial"}
BINOMIAL |= {"zero_inflated_beta_binomial"}
CATEGORIES = {"categorical", "multinomial", "dirichlet_multinomial"}
COUNTS = {"poisson", "negbinomial", "negbinomial2", "neg_binomial_2", "geometric"}
COUNTS |= {"zero_inflated_poisson", "zero_inflated_negbinomial", "com_poisson"}
HURDLES = {"hurdle_lognormal", "hurdle_gamma", "hurdle_poisson", "hurdle_negbinomial"}
# These add a normal residual to the linear predictor.
NORMAL = {"gaussian", "lognormal", "shifted_lognormal", "exgaussian"}
# Under these links a probability or a rate reaches 0 only at infinity.
UNBOUNDED = {"logit", "logistic", "probit", "probit_approx", "cauchit", "softit"}
UNBOUNDED |= {"log", "loglog", "cloglog"}

# What separates the outcomes, and the effects that then run off.
type Separated = tuple[Fact, list[Quantity]]


class Outcome(NamedTuple):
    """The rows in which the response is always, or never, at some `value`."""

    holds: np.ndarray
    value: Level
    always: bool = True


class Predictor:
    """One linear predictor, such as that of the mean or of sigma, on some rows.

    `effects` are those of its coefficients that are free and that the data explain.
    """

    def __init__(self, run: Measurements, coefs: Sequence[Quantity], rows: Rows):
        self.run, self.model, self.rows = run, run.model, rows
        self.first, self.response = coefs[0], self.model.responses.get(coefs[0].resp)
        free = [each for each in coefs if not run.constant[self.model.rows[each.label]]]
        self.intercepts = [each for each in free if each.role != Role.EFFECT]
        # An effect that differs by category has several coefficients, but one column.
        by_column = {each.coef: each for each in free}
        self.factors: dict[Quantity, list[Factor]] = {
            each: factors
            for each in by_column.values()
            if (factors := self.model.factors(each, rows))
        }
        self.effects = list(self.factors)

    @cached_property
    def columns(self) -> Array:
        columns = [np.prod([f.values for f in x], 0) for x in self.factors.values()]
        return np.column_stack(columns).astype(float)

    @cached_property
    def used(self) -> np.ndarray:
        """Say which rows have no missing predictor."""
        return np.isfinite(self.columns).all(axis=1)

    @cached_property
    def x(self) -> Array:
        """The effects' columns, with a length of 1, and centred beside an intercept."""
        x = self.columns[self.used]
        if self.intercepts:
            x = (x - x.mean(axis=0)) * (np.ptp(x, axis=0) > 0)
        lengths = np.linalg.norm(x, axis=0)
        return x / np.where(lengths > 0, lengths, 1)

    @cached_property
    def inverse(self) -> Array:
        return np.linalg.pinv(self.x, limits.ALIASED)

    def making(self, column: np.ndarray) -> list[Quantity] | None:
        """List the effects whose columns add up to this one; None if none do."""
        target = column - column.mean() if self.intercepts else column.astype(float)
        weights, size = self.inverse @ target, np.linalg.norm(target)
        if np.linalg.norm(self.x @ weights - target) > limits.NEGLIGIBLE * size:
            return None
        needed = np.flatnonzero(abs(weights) > limits.NEGLIGIBLE * size)
        return [self.effects[k] for k in needed]

    def correlations(self, labels: list[str]) -> tuple[list[int], Array]:
        """Find the effects among `labels`, and their correlations by least squares."""
        own = {each.label: k for k, each in enumerate(self.effects)}
        places = [k for k, label in enumerate(labels) if label in own]
        rows = self.inverse[[own[labels[k]] for k in places]]
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        return places, np.nan_to_num(rows @ rows.T)

    def numeric(self) -> Iterator[tuple[Quantity, str, Array]]:
        """Yield each effect's numeric columns, and the values it makes of them."""
        for effect, factors in self.factors.items():
            for factor in factors:
                for column in factor.columns:
                    if not self.model.data[column].levels:
                        yield effect, column, factor.values

    def term(self, effect: Quantity) -> tuple[str, ...]:
        return tuple(factor.expression for factor in self.factors[effect])

    def values(self, expression: str) -> Array:
        return self.model.data[expression].values[self.rows][self.used]

    def level(self, expression: str, value: float) -> str | float:
        levels = self.model.data[expression].levels
        return levels[int(value)] if levels else float(value)

    def table(self, term: Sequence[str]) -> tuple[np.ndarray, list[Array]] | None:
        """Number each row's cell, and list each factor's values; None if no factors."""
        found = [np.unique(self.values(x), return_inverse=True) for x in term]
        for expression, (values, codes) in zip(term, found, strict=True):
            numeric = not self.model.data[expression].levels
            if codes.ndim > 1 or (numeric and len(values) > limits.FEW_VALUES):
                return None
        cells = np.zeros(len(found[0][1]), dtype=int)
        for values, codes in found:
            cells = cells * len(values) + codes
        return cells, [values for values, _ in found]

    def cell(self, term: Sequence[str], values: list[Array], number: int) -> Cell:
        place = np.unravel_index(number, [len(x) for x in values])
        return [
            (expression, self.level(expression, each[k]))
            for expression, each, k in zip(term, values, place, strict=True)
        ]


def predictors(run: Measurements, most_rows: int) -> list[Predictor]:
    """List the linear predictors that have effects, on so many rows at most."""
    model, coefs = run.model, defaultdict(list)
    if not model.data or run.fit.record.prior_only:
        return []
    for each in model.quantities:
        if each.role in POPULATION:
            coefs[each.resp, each.dpar, each.nlpar].append(each)
    rows: Rows = ALL_ROWS
    if (size := _size(model)) > most_rows:
        # Steps of the golden ratio fall in with the period of no design.
        rows = (np.arange(most_rows) * (5**0.5 - 1) / 2 % 1 * size).astype(int)
    found = (Predictor(run, each, rows) for each in coefs.values())
    return [each for each in found if each.effects and each.used.any()]


def _size(model: Model) -> int:
    return len(next(iter(model.data.values())).values)


def design_faults(run: Measurements) -> list[Finding]:
    """Find the faults, reading no more rows than it takes to rule them out."""
    if not run.model.data or run.fit.record.prior_only:
        return []
    rows = limits.SCREENED_ROWS
    while True:
        faults = [
            fault
            for predictor in predictors(run, rows)
            for rule in (_aliased, _free_scale, _separation)
            for fault in rule(predictor)
        ]
        if not faults or rows >= _size(run.model):
            return _joined(faults) + list(_repeated_intercepts(run.model))
        rows *= limits.MORE_ROWS


def _joined(faults: list[Finding]) -> list[Finding]:
    """Make one of the faults that several predictors have for the same reason."""
    joined: dict[object, Finding] = {}
    for fault in faults:
        first = fault.seen[0]
        key = fault.flat, first.name, str(first.values.get("cell", id(first)))
        if old := joined.get(key):
            names = [*old.parameters, *fault.parameters]
            more = [x for x in old.cure if repr(x) not in map(repr, fault.cure)]
            fault = replace(old, parameters=names, cure=[*more, *fault.cure])
        joined[key] = fault
    return list(joined.values())


def _labels(quantities: Sequence[Quantity]) -> list[str]:
    return list(dict.fromkeys(each.label for each in quantities))


def _flat(quantities: Sequence[Quantity]) -> bool:
    return all(each.prior == "" for each in quantities)


def _aliased(predictor: Predictor) -> Iterator[Finding]:
    """Find columns that are empty, or are sums of earlier ones."""
    effects, columns = predictor.effects, np.linalg.qr(predictor.x, mode="r")
    basis, kept = np.empty((len(columns), 0)), list[int]()
    partners: dict[Quantity, list[Quantity]] = {}
    for k, column in enumerate(columns.T):
        rest = column - basis @ (column @ basis)
        rest -= basis @ (rest @ basis)  # a second pass removes the first's rounding
        if (length := np.linalg.norm(rest)) > limits.ALIASED:
            basis = np.column_stack([basis, rest / length])
            kept.append(k)
        else:
            weights = np.linalg.lstsq(columns[:, kept], column)[0]
            needed = np.flatnonzero(abs(weights) > limits.NEGLIGIBLE)
            partners[effects[k]] = [effects[kept[j]] for j in needed]
    if not partners:
        return
    # One fact for each term is enough: its other columns fail for the same reason.
    firsts = {predictor.term(each): each for each in reversed(partners)}
    seen = [_why(predictor, each, partners[each]) for each in reversed(firsts.values())]
    names = _labels([*partners, *(x for others in partners.values() for x in others)])
    flat = any(_flat([x, *others]) for x, others in partners.items())
    seen, cure = seen[: limits.FACTS_SHOWN], _without(predictor, [*partners])
    yield Finding("unidentified", seen, names, cure=cure, flat=flat)


def _why(predictor: Predictor, effect: Quantity, partners: list[Quantity]) -> Fact:
    """Say why a column is aliased: an empty cell, a constant, or other predictors."""
    term = predictor.term(effect)
    own = [(factor.expression, factor.level) for factor in predictor.factors[effect]]
    if not partners and all(level is not None for _, level in own):
        return Fact("empty_cell", cell=own, name=effect.label)
    within = all(set(predictor.term(other)) <= set(term) for other in partners)
    if within and (table := predictor.table(term)):
        cells, values = table
        counts = np.bincount(cells, minlength=np.prod([len(x) for x in values]))
        if not counts.all():
            cell = predictor.cell(term, values, int(counts.argmin()))
            return Fact("empty_cell", cell=cell, name=effect.label)
    if not partners:
        return Fact("constant_predictor", name=effect.label)
    return Fact("aliased", name=effect.label, others=_labels(partners))


def _without(predictor: Predictor, aliased: list[Quantity]) -> list[Fact]:
    """Drop the terms of which nothing can be estimated, or else just these columns."""
    lost = dict.fromkeys(map(predictor.term, aliased))
    stay = {predictor.term(x) for x in predictor.effects if x not in aliased}
    whole = not any(set(term) <= set(other) for term in lost for other in stay)
    if whole and _in_main_formula(predictor.model, predictor.first):
        return [Fact("drop_terms", terms=[":".join(term) for term in lost])]
    return [Fact("fix_at_zero", coefs=aliased)]


def _in_main_formula(model: Model, quantity: Quantity) -> bool:
    formula = model.formula(quantity)
    return formula is not None and not (formula.resp or formula.dpar or formula.nlpar)


def _free_scale(predictor: Predictor) -> Iterator[Finding]:
    """Find an ordinal model in which no level of disc is held fixed."""
    first, response = predictor.first, predictor.response
    if first.dpar != "disc" or not response or response.family.name not in ORDINAL:
        return
    # A threshold or an effect that is fixed away from zero sets the scale too.
    fixed = predictor.run.constant & (predictor.run.column("mean") != 0)
    if (fixed & predictor.model.has_role(*POPULATION)).any():
        return
    free = predictor.intercepts or predictor.making(np.ones(len(predictor.x)))
    if free and (formula := predictor.model.formula(first)):
        names, intercept = _labels(free), bool(predictor.intercepts)
        cure = [Fact("fix_the_scale", formula=formula, intercept=intercept)]
        # In these families every rating stays possible as disc falls to 0.
        runs_off = response.family.name in ("sratio", "cratio", "acat")
        if runs_off and _flat(predictor.effects) and not formula.resp:
            every = [predictor.effects[0]._replace(coef="")]
            cure.append(Fact("bound_disc", coefs=every, sd=limits.LOG_SCALE_PRIOR))
        seen = Fact("free_scale", names=names)
        yield Finding("unidentified", [seen], names, cure=cure, flat=_flat(free))


def _repeated_intercepts(model: Model) -> Iterator[Finding]:
    """Find varying intercepts that repeat the residual, or a fixed factor."""
    sds = [each for each in model.quantities if each.role == Role.GROUP_SD]
    for sd in sds:
        group = model.groups.get(sd.group)
        if not (group and group.plain and sd.coef.strip("()") == "Intercept"):
            continue
        terms = (model.factors(each, slice(1)) or [] for each in model.siblings(sd))
        fixed = sum([x.expression for x in term] == [sd.group] for term in terms)
        sigma = _normal_residual(model, sd) if group.levels == _size(model) else None
        if sigma is None and fixed < max(group.levels - 1, 1):
            continue
        name = "fixed_and_varying" if sigma is None else "one_row_a_level"
        seen = Fact(name, group=sd.group, rows=group.levels, sd=sd.label)
        # A term that also has varying slopes cannot go as a whole.
        alone = sum(x.group == sd.group for x in sds) == 1
        term = alone and _in_main_formula(model, sd) and model.group_term(sd)
        cure = Fact("drop_group", group=sd.group)
        if term:
            cure = Fact("drop_terms", terms=[term.own], within=term)
        names = _labels([sd, *(sigma or [])[:1]])
        yield Finding("unidentified", [seen], names, cure=[cure])


def _normal_residual(model: Model, sd: Quantity) -> list[Quantity] | None:
    """List sigma's parameters, if a free normal residual is added to this SD's term."""
    response = model.responses.get(sd.resp)
    if not response or response.family.name not in NORMAL or sd.dpar or sd.nlpar:
        return None
    sigma = [
        each
        for each in model.quantities
        if "sigma" in (each.kind, each.dpar, each.label) and each.resp == sd.resp
    ]
    fixed = "sigma" in response.family.fixed or "se" in response.additions
    fixed |= any((each.prior or "").startswith("constant") for each in sigma)
    return None if fixed else sigma


def _separation(predictor: Predictor) -> Iterator[Finding]:
    """Find rows with one outcome, which some coefficients can move on their own."""
    outcomes = _outcomes(predictor)
    found = list(_pure_cells(predictor, outcomes)) or list(_cuts(predictor, outcomes))
    found = [each for each in found if _flat(each[1])] or found
    if not found:
        return
    seen, covered = [], list[Quantity]()
    for fact, effects in sorted(found, key=lambda each: -each[0]["rows"]):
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
    yield Finding("separation", seen, _labels(covered), cure=cure, flat=_flat(covered))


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
    for holds, value, always in outcomes:
        assert predictor.response
        name = "always" if always else "never"
        outcome = [(predictor.response.expression, value)]
        if holds.all():
            seen = Fact(name, rows=len(holds), cell=[], outcome=outcome)
            yield seen, predictor.effects
            return
        for term, (cells, values) in tables.items():
            rows, exceptions = np.bincount(cells), np.bincount(cells, ~holds)
            for k in np.flatnonzero((rows > 0) & (exceptions == 0)).tolist():
                if effects := predictor.making(cells == k):
                    cell, count = predictor.cell(term, values, k), int(rows[k])
                    yield Fact(name, rows=count, cell=cell, outcome=outcome), effects


def _cuts(predictor: Predictor, outcomes: list[Outcome]) -> Iterator[Separated]:
    """Find a predictor, or else the fitted sum of them, that sorts the outcomes."""
    response, dpar = predictor.response, predictor.first.dpar
    if len(outcomes) < 2 or not response or not predictor.intercepts or dpar == "disc":
        return
    groups = [outcomes[0].holds, outcomes[1].holds]
    if response.family.name in ORDINAL - {"hurdle_cumulative"}:
        y = predictor.values(response.expression)
        groups = [y == value for value in np.unique(y)]
    if (np.sum(groups, axis=0) != 1).any() or any(each.all() for each in groups):
        return
    rows = [predictor.model.rows[each.label] for each in predictor.effects]
    columns = predictor.columns[predictor.used]
    fitted = columns @ predictor.run.column("median")[rows]
    tried = [[each] for each in predictor.effects] + [predictor.effects]
    for effects, x in zip(tried, [*columns.T, fitted], strict=True):
        ends = np.array([(x[each].min(), x[each].max()) for each in groups])
        rises, falls = (np.diff(y.ravel()) >= 0 for y in (ends, ends[::-1]))
        if (rises.all() or falls.all()) and np.ptp(x) > 0:
            terms = dict.fromkeys(":".join(predictor.term(each)) for each in effects)
            yield Fact("cut", rows=len(x), terms=list(terms)), effects
            return


def _outcomes(predictor: Predictor) -> list[Outcome]:
    """List what a cell's rows would have in common, were its predictor infinite."""
    response, dpar = predictor.response, predictor.first.dpar
    link, hurdle = predictor.first.link, _past_a_hurdle(predictor)
    if not response or not (link in UNBOUNDED or hurdle):
        return []
    name, family, data = response.expression, response.family.name, predictor.model.data
    if name not in data or {"cens", "subset", "mi"} & set(response.additions):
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
    if family in BINOMIAL | ORDINAL:
        return [at(np.nanmin(y)), at(np.nanmax(y))]
    return [at(0)] if family in COUNTS else []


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
