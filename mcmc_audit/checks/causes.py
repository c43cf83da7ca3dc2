"""Name what most likely went wrong: the draws point, and the model confirms.

Each rule returns a cause only on evidence that the other causes do not give. If no rule
does, the cause is unclear: a confident wrong cause is worse than none.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators.ranks import normal_scores

from ..model import Role
from . import cures, limits
from .findings import MIXING, Fact, Finding
from .length import chance_of, own_ess, unsettled_draws
from .measurements import Measurements
from .movement import middle
from .predictor import Predictor, predictors
from .problems import tuning_draws
from .separation import UNBOUNDED, reach

# The problems that a cause can explain, and those that leave no evidence to trust.
SYMPTOMS = MIXING | {"divergences", "stuck", "ebfmi", "tree_depth", "warmup_left_in"}
SPOILERS = {"copies", "rounding"}


class Case:
    """A run with problems, and what several rules ask of it."""

    def __init__(self, run: Measurements, problems: Sequence[Finding]):
        self.run = run
        self.kinds = {each.kind for each in problems}
        self.slow = {x for p in problems if p.kind in MIXING for x in p.parameters}
        depth = 0 if run.depths is None else np.nanmean(run.depths)
        self.deep = "tree_depth" in self.kinds or bool(depth >= limits.DEEP_TREES)

    @cached_property
    def predictors(self) -> list[Predictor]:
        return predictors(self.run, limits.SCREENED_ROWS * limits.MORE_ROWS)

    def points_to(self, fault: Finding) -> bool:
        """Say whether the sampler's trouble is of the sort that this fault gives."""
        slow = not self.slow.isdisjoint(fault.parameters)
        if fault.kind == "separation":  # a prior that is too wide to hold it
            far = reach(self.run, fault.parameters) > limits.RUNS_OFF
            return far and (slow or self.run.divergences > 0)
        if fault.seen[0].name in ("free_scale", "one_row_a_level", "fixed_and_varying"):
            return slow or bool(self.kinds & {"divergences", "ebfmi"})
        return len(fault.parameters) > 1 and self.deep


def find_causes(
    run: Measurements, problems: Sequence[Finding], faults: Sequence[Finding]
) -> list[Finding]:
    """List the causes of these problems, likeliest first."""
    case = Case(run, problems)
    certain = [fault for fault in faults if fault.flat]
    if not case.kinds & SYMPTOMS or case.kinds & SPOILERS or tuning_draws(run):
        return certain
    if run.fit.shape[1] < limits.LEAST_DRAWS_FOR_A_CAUSE or not run.assessed.any():
        return certain
    # A run that had no time to adapt shows the signs of every other cause as well.
    if cause := _unadapted(case):
        return [*certain, cause]
    # So does a parameter that runs off, or one on the wrong scale.
    grave = not all(each.mild for each in problems) or case.deep
    found = certain or [x for x in faults if grave and case.points_to(x)]
    found += filter(None, [_unscaled(case)])
    # Chains that take no steps, or run off, show nothing of the posterior's shape.
    if any(each.fact("step_collapsed") for each in problems) or _runs_off(case):
        return found
    for rules in ([_modes, _ridge], [_funnel, _drift], [_too_short]):
        found = found or [cause for rule in rules if (cause := rule(case))]
    return found or list(filter(None, [_unadapted(case, for_want_of_another=True)]))


def _runs_off(case: Case) -> bool:
    """Say whether a coefficient with no prior has gone past all that its link means."""
    slow = (case.run.model[label] for label in case.slow)
    free = [x.label for x in slow if x.prior == "" and x.link in UNBOUNDED]
    return bool(free) and reach(case.run, free) > limits.RUNS_OFF_ANY_SCALE


def _unadapted(case: Case, for_want_of_another: bool = False) -> Finding | None:
    """Find a Hamiltonian sampler whose warmup was too short to tune it."""
    run = case.run
    warmup, step = run.fit.record.warmup, run.fit.statistics.get("step_size")
    if warmup is None or warmup >= limits.FULL_WARMUP or step is None:
        return None
    sizes, drift = middle(step), _drift(case)
    uneven = sizes.max() > limits.UNEVEN_STEPS * sizes.min()
    none = warmup < limits.HARDLY_ANY_WARMUP
    if not (drift or uneven or none or for_want_of_another):
        return None
    seen = [Fact("untuned", warmup=warmup)]
    seen += [Fact("uneven_steps", low=sizes.min(), high=sizes.max())] if uneven else []
    seen += drift.seen if drift else []
    names = drift.parameters if drift else run.named(run.assessed, run.rhat)[:1]
    return Finding("short_warmup", seen, names, cure=cures.longer_warmup(run, 0))


def _drift(case: Case) -> Finding | None:
    """Find chains that were still on their way in when the kept draws began."""
    run = case.run
    # Where the posterior defeats the sampler, no warmup is long enough to settle it.
    defeated = case.deep or run.divergences or "stuck" in case.kinds
    if defeated and (run.fit.record.warmup or 0) >= limits.FULL_WARMUP:
        return None
    density = [] if run.density is None else [run.density]
    strays = run.worst(run.inflation, run.far_start.any(axis=1))[: limits.DRIFTERS]
    # A frozen stretch would pass for a way in.
    moving = run.assessed & ~run.frozen.any(axis=1)
    worst = run.worst(run.rhat)[: limits.DRIFTERS]
    rows = [row for row in (*density, *strays, *worst) if moving[row]]
    early = {row: unsettled_draws(run.quantity(row)) for row in rows}
    early = {row: draws for row, draws in early.items() if draws.any()}
    # A Hamiltonian chain that is on its way in is also climbing the log density.
    climbs = not (density and run.fit.can_diverge) or run.density in early
    if not early or not (climbs or strays):
        return None
    names, most = [run.labels[row] for row in early], int(np.max([*early.values()]))
    chains = next(iter(early.values())) > 0
    seen = Fact("drifting", chains=chains, name=names[0], draws=most)
    return Finding("short_warmup", [seen], names, cure=cures.longer_warmup(run, most))


def _unscaled(case: Case) -> Finding | None:
    """Find numeric predictors whose units leave their coefficients far from 1."""
    run, data = case.run, case.run.model.data
    labours = case.deep or "stuck" in case.kinds or run.far_apart
    names: dict[str, str] = {}
    for predictor in case.predictors:
        for effect, column, values in predictor.numeric():
            spread = np.nanstd(data[column].values)
            low, high = (middle(run.quantity(effect.label), p) for p in (0.16, 0.84))
            size = min(spread, np.nanstd(values))  # its log may be all that is used
            narrow = (high - low).min() / 2 < limits.TINY_COEFFICIENT
            large = size > (limits.LARGE_PREDICTOR if narrow else limits.HUGE_PREDICTOR)
            tiny = max(spread, np.nanstd(values)) < limits.TINY_PREDICTOR
            if ((large or tiny) and labours) or (tiny and effect.label in case.slow):
                names.setdefault(column, effect.label)
    if not names:
        return None
    ends = ((x, np.nanmin(data[x].values), np.nanmax(data[x].values)) for x in names)
    seen = [Fact("range", column=x, low=low, high=high) for x, low, high in ends]
    seen.append(Fact("out_of_scale"))
    cure = [cures.transformed(case.predictors, "scale", list(names))]
    # Their partners in a product may be far from zero as well.
    if (ridge := _ridge(case)) and (centre := ridge.fact("centre")):
        rest = [column for column in centre["columns"] if column not in names]
        cure += [cures.transformed(case.predictors, "centre", rest)] if rest else []
    return Finding("unscaled", seen, list(names.values()), cure=cure)


def _modes(case: Case) -> Finding | None:
    """Find chains that each mix well alone, but in different places."""
    run, apart = case.run, {}
    # Chains that keep diverging are held by a wall, and only seem to mix.
    if run.divergences > limits.MANY_DIVERGENCES * np.prod(run.fit.shape):
        return None
    suspects = run.worst(run.rhat, run.rhat > limits.FAR_APART)[: limits.SUSPECTS]
    mixes = {row: own_ess(run.quantity(row)) > limits.MIXES_ALONE for row in suspects}
    for row in suspects:
        # A chain that creeps in most of them is in no mode, however brisk in this one.
        settled = np.mean([*mixes.values()], axis=0) >= 1 / 2
        x = run.quantity(row)
        mixing = np.flatnonzero(mixes[row] & settled & (run.frozen[row] == 0))
        if len(mixing) < 2 or len(mixing) <= len(x) / 2:
            continue
        low, centre, high = (middle(x[mixing], p) for p in (0.16, 0.5, 0.84))
        order = centre.argsort()
        spread = (high - low)[order] / 2
        gaps = np.diff(centre[order]) / np.maximum(spread[1:], spread[:-1])
        if len(cuts := np.flatnonzero(gaps > limits.MODE_GAP)):
            apart[row] = gaps.max(), np.split(mixing[order], cuts + 1)
    if not apart:
        return None
    rows = sorted(apart, key=lambda row: (not run.in_summary[row], -apart[row][0]))
    x, names = run.quantity(rows[0]), [run.labels[row] for row in rows]
    masks = (np.isin(np.arange(len(x)), group) for group in apart[rows[0]][1])
    places = [(middle(x[mask].ravel()), mask) for mask in masks]
    seen = Fact("apart", name=names[0], places=places)
    return Finding("modes", [seen], names, cure=cures.one_mode(run, names))


def _ridge(case: Case) -> Finding | None:
    """Find two coefficients that move as one, in a sampler that labours."""
    run, model = case.run, case.run.model
    if run.depths is not None and not case.deep:
        return None
    rows = run.worst(-run.ess_bulk, _may_form_a_ridge(run))[: limits.RIDGE_SUSPECTS]
    if len(rows) < 2:
        return None
    x = np.array([run.quantity(row) for row in rows])
    x -= x.mean(axis=2, keepdims=True)  # chains in different modes are no ridge
    r: Array = np.atleast_2d(np.nan_to_num(np.corrcoef(x.reshape(len(rows), -1))))
    # A quantity that is computed from another moves with it, and is no ridge.
    strength = abs(r) if model.known else np.where(r < limits.ALIASED - 1, 0, -r)
    labels = [run.labels[row] for row in rows]
    for predictor in case.predictors:
        places, implied = predictor.correlations(labels)
        block = np.ix_(places, places)
        r[block] = np.where(abs(implied) > strength[block], implied, r[block])
        strength[block] = abs(r[block]) * (abs(implied) > limits.RIDGE_BY_DESIGN)
    i, j = np.unravel_index(np.triu(strength, 1).argmax(), r.shape)
    if i == j or strength[i, j] < limits.RIDGE:
        return None
    one, other = (model[row] for row in sorted((rows[i], rows[j])))
    seen = [Fact("correlated", one=one.label, other=other.label, r=r[i, j])]
    if run.depths is not None:
        seen.append(Fact("deep_trees", depth=np.nanmean(run.depths)))
    cure = cures.off_the_ridge(case.predictors, one, other)
    names = [one.label, other.label]
    return Finding("ridge", seen, names, cure=[cure], against=other.label)


def _may_form_a_ridge(run: Measurements) -> np.ndarray:
    model = run.model
    if model.known:
        # The sampler saw the intercept of the centred predictors, and not this one.
        sampled = np.array([x.kind == "b" for x in model.quantities])
        sampled |= not model.program.writes_model
        chosen = model.has_role(Role.EFFECT) | model.has_role(Role.INTERCEPT) & sampled
    else:
        # Shares that sum to 1 are opposed by definition.
        share = (run.column("q5") >= 0) & (run.column("q95") <= 1)
        chosen = ~share & ~model.has_role(Role.OWN, Role.LOG_DENSITY)
        chosen &= not model.program.trees
    return chosen & (run.ess_bulk < run.least_ess) if run.depths is None else chosen


def _funnel(case: Case) -> Finding | None:
    """Find a group SD that ranges widely, and that the sampler's trouble points to."""
    run, count = case.run, case.run.divergences
    if run.divergent is None or not case.kinds & {"divergences", "ebfmi"}:
        return None
    # A chain that never moved shows only its start, and steps that were set larger
    # than is usual diverge in any posterior.
    if run.stuck.any() or (run.fit.record.adapt_delta or 1) < limits.DEFAULT_ACCEPTANCE:
        return None
    low, _, high = run.interval
    power = [2 if each.is_variance else 1 for each in run.model.quantities]
    ratio = np.where(low > 0, high / low, 0) ** np.reciprocal(power, dtype=float)
    sds = run.model.has_role(Role.GROUP_SD, Role.SMOOTH_SD, Role.UNKNOWN)
    rows = np.flatnonzero(sds & (ratio > limits.FAIRLY_WIDE_SD)).tolist()
    rows.sort(key=lambda row: -abs(run.lean[row]) if count else run.ess_bulk[row])
    rows = [row for row in rows[: limits.SUSPECTS] if _is_an_sd(run, row)]
    wide = [row for row in rows if ratio[row] > limits.WIDE_SD]

    groups = {row: run.model.groups.get(run.model[row].group) for row in rows}
    levels = {row: group.levels for row, group in groups.items() if group}
    few = [row for row in wide if levels.get(row, np.inf) <= limits.FEW_LEVELS]
    gathered = {x: fact for x in rows if (fact := _gathering(run, x, x in wide))}
    handful = 0 < count <= limits.FEW_DIVERGENCES
    # A handful of divergences may fall at the end of any SD by chance.
    if gathered and not (handful and few and set(few).isdisjoint(gathered)):
        row = next(row for row in (*few, *rows) if row in gathered)
        seen, small = [gathered[row]], bool(run.lean[row] < 0)
    elif few and handful:
        row, small = max(few, key=lambda row: run.lean[row]), False
        seen = [Fact("likeliest_place", name=run.labels[row])]
    elif "ebfmi" in case.kinds and (leads := [x for x in wide if _leads(run, x)]):
        row, small = leads[0], True
        seen = [Fact("leads_the_density", name=run.labels[row])]
    else:
        return None
    sd = run.model[row]
    if row in few:
        seen.append(Fact("few_levels", levels=levels[row], group=sd.group))
    ends = np.array([low[row], high[row]]) ** (1 / power[row])
    seen.append(Fact("wide_sd", low=ends[0], high=ends[1]))
    cure = cures.through_the_funnel(run, sd, small, row in few)
    members, _ = _widening(run, row)
    against = run.labels[members[0]] if members else ""
    return Finding("funnel", seen, [sd.label], cure=cure, against=against)


def _gathering(run: Measurements, row: int, wide: bool) -> Fact | None:
    """Say how many divergences lie at one end of an SD, if too many for chance."""
    count, lean = run.divergences, run.lean[row]
    many = count > limits.FEW_DIVERGENCES
    if not (wide or (many and abs(lean) > limits.FAR_OUT)):
        return None
    # Divergences that lie farther out in a parameter of the family are about that.
    if many and (abs(run.lean[run.model.has_role(Role.FAMILY)]) > abs(lean)).any():
        return None
    x = run.quantity(row)
    there = int(((x < middle(x.ravel())) == (lean < 0))[run.divergent].sum())
    if count < limits.LEAST_DIVERGENCES or there < limits.ONE_SIDED * count:
        return None
    if abs(lean) * np.sqrt(count) < limits.GATHERED:
        return None
    name = "gathered_below" if lean < 0 else "gathered_above"
    return Fact(name, count=count, there=there, name=run.labels[row])


def _is_an_sd(run: Measurements, row: int) -> bool:
    """Where the model does not say, ask whether other quantities spread out with it."""
    if run.model[row].role != Role.UNKNOWN:
        return True
    _, correlations = _widening(run, row)
    return bool((correlations > limits.WIDENING).sum() >= limits.GROUP_MEMBERS)


def _widening(run: Measurements, row: int) -> tuple[list[int], Array]:
    """List some quantities by how far they spread out as this one grows."""
    model, size = run.model, normal_scores(run.quantity(row)[None]).ravel()
    sd = model[row]
    among = run.model.has_role(Role.UNKNOWN, Role.GROUP_LEVEL, Role.SMOOTH_BASIS)
    if sd.group:
        among &= [x.group == sd.group for x in model.quantities]
    among[row] = False
    rows, correlations = run.worst(-run.ess_tail, among)[: limits.RIDGE_SUSPECTS], []
    for other in rows:
        y = run.quantity(other).ravel()
        # What merely rises with it spreads out on one side only.
        sides = (y > middle(y), y <= middle(y))
        each = [np.corrcoef(abs(y - middle(y))[x], size[x])[0, 1] for x in sides]
        correlations.append(np.nan_to_num(np.min(each)))
    order = np.argsort(correlations)[::-1]
    return [rows[k] for k in order], np.array(correlations)[order]


def _leads(run: Measurements, row: int) -> bool:
    """Say whether an SD all but decides the log density, as centred effects' does."""
    if "lp" not in run.fit.statistics:
        return False
    pair = np.array([run.quantity(row), run.fit.statistics["lp"]])
    return bool(normal_scores(pair).prod(axis=0).mean() < limits.LEADS_THE_DENSITY)


def _too_short(case: Case) -> Finding | None:
    """Find chains that differ no more than each one's own ESS would have them."""
    run, (chains, draws) = case.run, case.run.fit.shape
    # A funnel would look much the same, if its divergences were not there to see.
    if case.kinds & (SYMPTOMS - MIXING | {"divergences_missing", "chains_missing"}):
        return None
    if not run.lowest_ess >= run.believable_ess:
        return None
    allowance = limits.FALSE_ALARMS / run.assessed.sum()
    for row in run.worst(run.rhat, run.rhat > limits.RHAT_LIMIT)[: limits.SUSPECTS]:
        own = np.nansum(own_ess(run.quantity(row))) / limits.OVERSTATED_ALONE
        if chance_of(run.rhat[row], own, chains, draws) < allowance:
            return None
    failing = np.isin(run.labels, list(case.slow))
    # Separation looks like this, where no data are at hand to confirm it.
    low, median, high = run.interval
    short, long = np.sort([median - low, high - median], axis=0)
    runs_off = failing & run.model.has_role(Role.EFFECT)
    runs_off &= long > limits.LOPSIDED * short
    runs_off &= np.fmax(-low, high) > limits.RUNS_OFF
    if runs_off.any() and not run.model.data:
        return None
    familiar = failing & run.in_summary
    rows = dict.fromkeys(run.worst(-run.ess, familiar) + run.worst(-run.ess, failing))
    row, names = next(iter(rows)), [run.labels[row] for row in rows]
    slow_pace = run.ess[row] < min(limits.SLOW * chains * draws, run.least_ess)
    if slow_pace and not _slow_by_nature(run, row):
        return None
    if run.lowest_ess >= run.least_ess:
        seen = [Fact("chance", count=int(run.assessed.sum()))]
    else:
        slow = Fact("slow", name=names[0], draws=chains * draws, ess=run.ess[row])
        seen = [Fact("chains_agree" if chains > 1 else "halves_agree"), slow]
    return Finding("too_short", seen, names, cure=cures.longer_run(run))


def _slow_by_nature(run: Measurements, row: int) -> bool:
    """A linear hierarchy mixes slowly. In the rest of a model, that is a symptom."""
    model, slowest = run.model, run.model[row]
    if not model.data:  # any sampler may have made these draws
        return True
    linear = slowest.role not in (Role.FAMILY, Role.UNKNOWN) and not slowest.nlpar
    return linear and bool(model.has_role(Role.GROUP_SD, Role.SMOOTH_SD).any())
