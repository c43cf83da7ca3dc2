"""What the model and its data show: parameters that the data cannot inform or bound.

These are facts about the design, which hold whatever the sampler did.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..model import POPULATION, Model, Quantity, Role
from . import limits
from .findings import Fact, Finding
from .measurements import Measurements
from .predictor import (
    NORMAL,
    ORDINAL,
    UNORDERED_THRESHOLDS,
    Predictor,
    all_flat,
    is_fixed,
    labels_of,
    predictors,
)
from .separation import separation


def design_faults(run: Measurements) -> list[Finding]:
    """Find the faults, reading no more rows than it takes to rule them out."""
    if not run.model.data or run.fit.record.prior_only:
        return []
    rows = limits.SCREENED_ROWS
    while True:
        faults = [
            fault
            for predictor in predictors(run, rows)
            for rule in (_aliased, _free_scale, separation)
            for fault in rule(predictor)
        ]
        if not faults or rows >= run.model.observations:
            return _joined([*faults, *_repeated_intercepts(run)])
        rows *= limits.MORE_ROWS


def _joined(faults: list[Finding]) -> list[Finding]:
    """Make one of the faults that several predictors have for the same reason."""
    joined: dict[object, Finding] = {}
    for fault in faults:
        first = fault.seen[0]
        place = first.values.get("cell", first.values.get("group", id(first)))
        key = fault.flat, first.name, str(place)
        if old := joined.get(key):
            names = [*old.parameters, *fault.parameters]
            more = [x for x in old.cure if repr(x) not in map(repr, fault.cure)]
            fault = replace(old, parameters=names, cure=[*more, *fault.cure])
        joined[key] = fault
    return list(joined.values())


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
            others = [effects[kept[j]] for j in needed]
            if all(
                x.exact for y in (effects[k], *others) for x in predictor.factors[y]
            ):
                partners[effects[k]] = others
    if not partners:
        return
    # One fact for each term is enough: its other columns fail for the same reason.
    firsts = {predictor.term(each): each for each in reversed(partners)}
    seen = [_why(predictor, each, partners[each]) for each in reversed(firsts.values())]
    names = labels_of([*partners, *(x for others in partners.values() for x in others)])
    flat = any(all_flat([x, *others]) for x, others in partners.items())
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
    return Fact("aliased", name=effect.label, others=labels_of(partners))


def _without(predictor: Predictor, aliased: list[Quantity]) -> list[Fact]:
    """Drop the terms of which nothing can be estimated, or else just these columns."""
    lost = dict.fromkeys(map(predictor.term, aliased))
    stay = {predictor.term(x) for x in predictor.effects if x not in aliased}
    whole = not any(set(term) <= set(other) for term in lost for other in stay)
    # A smooth's linear part is no term of its own.
    whole &= all(each.role == Role.EFFECT for each in aliased)
    if whole and predictor.model.in_main_formula(predictor.first):
        return [Fact("drop_terms", terms=[":".join(term) for term in lost])]
    return [Fact("fix_at_zero", coefs=aliased)]


def _free_scale(predictor: Predictor) -> Iterator[Finding]:
    """Find an ordinal model in which no level of disc is held fixed."""
    first, response = predictor.first, predictor.response
    if first.dpar != "disc" or not response or response.family.name not in ORDINAL:
        return
    # A threshold, an effect or an SD that is fixed away from zero sets the scale too.
    fixed = predictor.run.constant & (predictor.run.column("mean") != 0)
    if (fixed & predictor.model.has_role(*POPULATION, Role.GROUP_SD)).any():
        return
    free = predictor.intercepts or predictor.making(np.ones(len(predictor.x)))
    if free and (formula := predictor.model.formula(first)):
        names, intercept = labels_of(free), bool(predictor.intercepts)
        cure = [Fact("fix_the_scale", formula=formula, intercept=intercept)]
        if formula.resp:  # update() cannot change a formula of several responses
            cure = [Fact("fix_disc", coefs=free[:1])]
        # In these families every rating stays possible as disc falls to 0.
        runs_off = response.family.name in UNORDERED_THRESHOLDS
        if runs_off and predictor.effects and all_flat(predictor.effects):
            every = [predictor.effects[0]._replace(coef="")]
            cure.append(Fact("bound_disc", coefs=every, sd=limits.LOG_SCALE_PRIOR))
        seen = Fact("free_scale", names=names)
        yield Finding("unidentified", [seen], names, cure=cure, flat=all_flat(free))


def _repeated_intercepts(run: Measurements) -> Iterator[Finding]:
    """Find varying intercepts that repeat the residual, or a fixed factor."""
    model = run.model
    sds = [each for each in model.quantities if each.role == Role.GROUP_SD]
    for sd in (each for each in sds if not is_fixed(run, each)):
        group = model.groups.get(sd.group)
        if not (group and group.plain and sd.coef.strip("()") == "Intercept"):
            continue
        terms = (model.factors(each, slice(1)) or [] for each in model.siblings(sd))
        fixed = sum([x.expression for x in term] == [sd.group] for term in terms)
        one_each = group.levels == model.observations
        sigma = _normal_residual(model, sd) if one_each else None
        if sigma is None and fixed < max(group.levels - 1, 1):
            continue
        name = "fixed_and_varying" if sigma is None else "one_row_a_level"
        seen = Fact(name, group=sd.group, rows=group.levels, sd=sd.label)
        # A term that also has varying slopes cannot go as a whole.
        alone = sum(x.group == sd.group for x in sds) == 1
        term = alone and model.in_main_formula(sd) and model.group_term(sd)
        cure = Fact("drop_group", group=sd.group, coefs=[sd])
        if term:
            cure = Fact("drop_terms", terms=[term.own], within=term)
        names = labels_of([sd, *(sigma or [])[:1]])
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
