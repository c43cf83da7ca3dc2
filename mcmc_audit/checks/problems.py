"""The problems that come of applying the limits, and the notes that fail no run."""

from collections.abc import Iterator

import numpy as np

from mcmc_helpers.estimators.ess import MIN_DRAWS

from ..model import Role
from . import limits
from .findings import MIXING, Fact, Finding
from .length import chance_of, own_ess, unsettled_draws
from .measurements import Measurements
from .movement import is_coarse, middle
from .tails import unsteady_end

# A check yields a finding for a problem, and a bare fact for a note.
type Results = Iterator[Finding | Fact]


def find_problems(run: Measurements) -> tuple[list[Finding], list[Fact]]:
    """List the problems, in the order in which to mend them, and the notes."""
    first = (_chains, _rounding, _warmup, _stillness, _copies, _divergences)
    found = [x for check in (*first, _rhat, _ess, _tails, _energy) for x in check(run)]
    mixes = not any(isinstance(x, Finding) and x.kind in MIXING for x in found)
    found += _tree_depth(run, mixes)
    problems = [each for each in found if isinstance(each, Finding)]
    return problems, [each for each in found if isinstance(each, Fact)]


def tuning_draws(run: Measurements) -> int:
    """Count the draws at the start during which the step size was still being tuned."""
    step, draws = run.fit.statistics.get("step_size"), run.fit.shape[1]
    if step is None:
        return 0
    changed = np.flatnonzero((abs(np.diff(step)) > 0).any(axis=0))
    if len(changed) < limits.TUNING_CHANGES:
        return 0
    settles = changed[-1] < draws - limits.TUNED_DRAWS or run.fit.record.jitter == 0
    return int(changed[-1]) + 1 if settles else 0


def _chains(run: Measurements) -> Results:
    """Find what keeps the diagnostics from meaning anything."""
    (chains, draws), record = run.fit.shape, run.fit.record
    if chains == 1:
        yield Finding("one_chain", [Fact("one_chain")])
    promised, ids = record.chains_promised or 0, set(record.chain_ids)
    if promised > chains:
        seen = Fact("fewer_than_promised", promised=promised, chains=chains)
        yield Finding("chains_missing", [seen])
    elif len(ids) == chains > max(promised, 1) and max(ids) <= limits.LAST_CHAIN_ID:
        first = min(ids) if chains >= limits.DEFAULT_CHAINS else 1
        if absent := sorted(set(range(first, max(ids))) - ids):
            yield Finding("chains_missing", [Fact("ids_missing", ids=absent)])
    if draws < limits.ESS_PER_CHAIN:
        seen = Fact("few_draws", draws=draws, needed=limits.ESS_PER_CHAIN)
        yield Finding("few_draws", [seen])
    if names := run.named(~run.finite & ~run.model.has_role(Role.PRIOR)):
        yield Finding("non_finite", [Fact("non_finite", count=len(names))], names)


def _collapsed(run: Measurements) -> np.ndarray:
    """Say which chains have a step size too small to move them."""
    step = run.fit.statistics.get("step_size", np.ones((run.fit.shape[0], 1)))
    return (middle(step) < limits.COLLAPSED_STEP) & ~(run.lowest_ess >= run.least_ess)


def _rounding(run: Measurements) -> Results:
    if _collapsed(run).any():  # any file's digits are coarse beside such steps
        return
    names, statistics = run.named(run.coarse), run.fit.statistics
    seen = [Fact("rounded", count=len(names))] if names else []
    for key, limit in (("energy", limits.COARSE_ENERGY), ("lp", limits.COARSE)):
        if key in statistics and is_coarse(statistics[key], limit):
            seen.append(Fact(f"rounded_{key}"))
    if seen:
        yield Finding("rounding", seen, names)


def _warmup(run: Measurements) -> Results:
    seen = []
    if tuning := tuning_draws(run):
        seen.append(Fact("still_tuning", draws=tuning))
    begins = run.far_start.any(axis=1)
    if names := run.named(begins, run.inflation):
        chains, times = run.far_start.any(axis=0), run.inflation[begins].max()
        seen.append(Fact("far_start", chains=chains, count=len(names), times=times))
    # The share that is dropped from a log is only a custom, so look closer there.
    unmarked = run.fit.record.burn_in is not None
    enough = run.fit.shape[1] >= limits.ESS_PER_CHAIN
    if not seen and unmarked and enough and run.density is not None:
        early = unsettled_draws(run.quantity(run.density))
        if early.any():
            names = [run.labels[run.density]]
            seen.append(Fact("density_unsettled", chains=early > 0))
    if seen:
        yield Finding("warmup_left_in", seen, names)


def _stillness(run: Measurements) -> Results:
    own, draws = slice(run.size), run.fit.shape[1]
    if (run.constant | run.model.has_role(Role.PRIOR))[own].all() and draws > 1:
        yield Finding("stuck", [Fact("nothing_moved")], run.named(run.constant[own]))
        return
    seen = []
    if (chains := _collapsed(run)).any():
        step = middle(run.fit.statistics["step_size"]).min()
        seen.append(Fact("step_collapsed", chains=chains, step=step))
    if count := int(run.stuck.any(axis=1).sum()):
        seen.append(Fact("never_moved", chains=run.stuck.any(axis=0), count=count))
    if count := int(run.frozen.any(axis=1).sum()):
        chains, longest = run.frozen.any(axis=0), int(run.frozen.max())
        seen.append(Fact("stood_still", chains=chains, count=count, draws=longest))
    if seen:
        still = (run.stuck * draws + run.frozen).sum(axis=1)
        yield Finding("stuck", seen, run.named(still > 0, still))


def _copies(run: Measurements) -> Results:
    seen = [
        Fact(name, chains=echo.any(axis=0), count=int(echo.any(axis=1).sum()))
        for name, echo in (("follows", run.follows), ("replays", run.replays))
        if echo.any()
    ]
    record = run.fit.record
    if record.seeds and record.chain_ids:
        streams = list(zip(record.seeds, record.chain_ids, strict=True))
        if len(set(streams)) < len(streams):
            shared = np.array([streams.count(each) > 1 for each in streams])
            seen.append(Fact("same_seed", chains=shared))
    if seen:
        names = run.named((run.follows | run.replays).any(axis=1))
        yield Finding("copies", seen, names)


def _divergences(run: Measurements) -> Results:
    if run.divergent is None:
        if run.fit.can_diverge:
            yield Finding("divergences_missing", [Fact("no_record")])
    elif count := int(run.divergent.sum()):
        lean = abs(run.lean) * run.in_summary
        limit = max(limits.LEANING, limits.GATHERED_ANYWHERE / np.sqrt(count))
        chains = run.divergent.any(axis=1)
        seen = Fact("diverged", count=count, of=run.divergent.size, chains=chains)
        yield Finding("divergences", [seen], run.named(lean > limit, lean))


def _rhat(run: Measurements) -> Results:
    above = run.rhat > limits.RHAT_LIMIT
    if not above.any():
        return
    by_chance, largest = _by_chance(run, above), np.nanmax(run.rhat)
    counts = {"count": int(above.sum()), "of": int(run.assessed.sum())}
    if not (beyond := above & ~by_chance).any():
        yield Fact("rhat_by_chance", **counts, worst=largest)
        return
    seen = [Fact("rhat", **counts, worst=largest)]
    if by_chance.any():
        seen.append(Fact("some_by_chance", count=int(by_chance.sum())))
    marginal = bool(run.rhat[beyond].max() < limits.RHAT_BORDERLINE)
    yield Finding("rhat", seen, run.named(beyond, run.rhat), marginal)


def _by_chance(run: Measurements, above: np.ndarray) -> np.ndarray:
    """Say which of these R-hats, outside the effects, a healthy run could give.

    A chain that is off lowers the pooled ESS, so the chains' own ESS is the measure.
    """
    by_chance = np.zeros_like(above)
    if run.divergences or not run.lowest_ess >= limits.ESS_BORDERLINE * run.least_ess:
        return by_chance
    allowance = limits.RHAT_FALSE_ALARMS / run.assessed.sum()
    for row in np.flatnonzero(above & ~run.effects).tolist():
        ess = max(np.nansum(own_ess(run.quantity(row))), run.least_ess)
        by_chance[row] = chance_of(run.rhat[row], ess, *run.fit.shape) > allowance
    return by_chance


def _ess(run: Measurements) -> Results:
    limit, of = run.least_ess, int(run.assessed.sum())
    for kind, ess in (("ess_bulk", run.ess_bulk), ("ess_tail", run.ess_tail)):
        if names := run.named(ess < limit, -ess):
            worst = np.nanmin(ess)
            seen = Fact(kind, limit=limit, count=len(names), of=of, worst=worst)
            marginal = bool(worst >= limits.ESS_BORDERLINE * limit)
            yield Finding(kind, [seen], names, marginal)


def _tails(run: Measurements) -> Results:
    settled = ~run.far_start.any(axis=1)
    heavy, stray = run.no_mean & settled, (run.inflation > 0) & settled & ~run.no_mean
    seen = []
    if heavy.any():
        worst = run.pareto_k[heavy].max()
        seen.append(Fact("pareto_k", count=int(heavy.sum()), worst=worst))
    if stray.any():
        times = run.inflation[stray].max()
        seen.append(Fact("strays", count=int(stray.sum()), times=times))
    if seen:
        rows = run.worst(run.pareto_k, heavy) + run.worst(run.inflation, stray)
        names = [run.labels[row] for row in rows]
        yield Finding("heavy_tail", seen + _unsteady_ends(run, rows), names)
    doubtful = run.heavy & ~run.no_mean & (run.inflation == 0)
    if names := run.named(doubtful, run.pareto_k):
        yield Fact("doubtful_tail", names=names)


def _unsteady_ends(run: Measurements, rows: list[int]) -> list[Fact]:
    """Name the quantities whose interval cannot stand in for their mean and SD."""
    ends = {row: end for row in rows if (end := unsteady_end(run.quantity(row)))}
    if not ends:
        return []
    row, end = next(iter(ends.items()))
    names, by_chain = [run.labels[row] for row in ends], middle(run.quantity(row), end)
    span = {"low": by_chain.min(), "high": by_chain.max()}
    return [Fact("unsteady_end", names=names, end=end, **span)]


def _energy(run: Measurements) -> Results:
    if (values := run.ebfmi) is None:
        return
    if np.isnan(values).any():
        yield Finding("ebfmi", [Fact("ebfmi_undefined", chains=np.isnan(values))])
    elif (worst := values.min()) < limits.EBFMI_LIMIT:
        seen = Fact("ebfmi", chains=values < limits.EBFMI_LIMIT, worst=worst)
        yield Finding("ebfmi", [seen], marginal=bool(worst >= limits.EBFMI_BORDERLINE))


def _tree_depth(run: Measurements, mixes: bool) -> Results:
    of, count = int(np.prod(run.fit.shape)), run.depth_hits
    seen = Fact("depth_hits", count=count, of=of)
    if count is None and run.depths is not None:
        deepest, default = run.deepest, run.fit.program.default_depth
        there = int((run.depths == deepest).sum())
        if deepest == default or (deepest > default and there >= limits.PILED_UP * of):
            count = there
            seen = Fact("depth_piled_up", count=count, of=of, depth=int(deepest))
        else:
            yield Fact("depth_unrecorded", depth=deepest, default=default)
    if count and mixes and count < limits.FEW_DEPTH_HITS * of:
        yield Fact("few_depth_hits", count=count, of=of)
    elif count:
        yield Finding("tree_depth", [seen])


def unchecked(run: Measurements) -> list[str]:
    """List the sampler's diagnostics that it may have had, but that are not here."""
    if run.fit.program.hamiltonian is False:
        return []
    there = {
        "divergences": run.divergent is not None,
        "tree depth": run.depth_hits is not None or run.depths is not None,
        "E-BFMI": run.ebfmi is not None,
    }
    return [name for name in there if not there[name]]


def notes_on_quantities(run: Measurements) -> Iterator[Fact]:
    """Say which quantities were not assessed, or not in the usual way."""
    record = run.fit.record
    # A family's parameter is constant only if the model fixes it, as brms does disc.
    by_design = run.model.has_role(Role.FAMILY) & run.fit.program.writes_model
    if names := run.named(run.constant & ~by_design):
        yield Fact("constant", names=names)
    for column, diagnostic in (("rhat", "R-hat"), ("ess_tail", "tail ESS")):
        filled_in = np.isnan(run.column(column)) & ~np.isnan(getattr(run, column))
        if (names := run.named(filled_in[: run.size])) and not run.far_apart:
            yield Fact("ties", diagnostic=diagnostic, names=names)
    undefined = run.assessed & np.isnan(run.ess_bulk)
    if run.fit.shape[1] >= MIN_DRAWS and (names := run.named(undefined)):
        yield Fact("middle_draw_only", names=names)
    if record.skipped:
        yield Fact("skipped", names=record.skipped)
    if record.order_assumed:
        yield Fact("order_assumed", names=record.order_assumed)


def notes_on_source(run: Measurements) -> Iterator[Fact]:
    """Say what the way in which the run was made or saved leaves unchecked."""
    record, program, (chains, draws) = run.fit.record, run.fit.program, run.fit.shape
    if record.prior_only:
        yield Fact("prior_only")
    elif program.writes_model and program.in_r and not run.fit.model.data:
        yield Fact("data_unseen")
    if run.fit.can_diverge and (record.thin or 1) != 1:
        yield Fact("thinned")
    if record.burn_in:
        yield Fact("burn_in", share=record.burn_in)
    if program.trees:
        yield Fact("trees_unchecked")
    if len(lengths := set(record.lengths)) > 1:
        yield Fact("uneven", shortest=min(lengths), longest=max(lengths), draws=draws)
    if record.unfinished:
        yield Fact("unfinished")
    if run.parts:
        yield Fact("imputations", count=len(run.parts), chains=chains // len(run.parts))
