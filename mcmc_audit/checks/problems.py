"""The audit's limits, and the problems that come of applying them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..model import bookkeeping
from ..report.advice import MEND_FIRST, advise
from ..report.wording import chain_numbers, counted, grouped, quantities, rounded
from .measuring import ESS_PER_CHAIN, RHAT_LIMIT, Measured
from .rounding import COARSE, COARSE_ENERGY, coarse_step
from .settling import unsettled_draws
from .tails import K_LIMIT
from .verdict import Problem

RHAT_MARGINAL, ESS_MARGINAL = 1.02, 80
EBFMI_LIMIT, EBFMI_MARGINAL = 0.3, 0.27
# The share of draws at the greatest depth that marks it as an unrecorded limit.
PILED_UP = 0.2
MIXING = {"rhat", "ess_bulk", "ess_tail"}
GATHERED = " They gathered at"


class Finding(NamedTuple):
    kind: str
    seen: str
    parameters: Sequence[str] = ()
    marginal: bool = False


def find_problems(run: Measured) -> list[Problem]:
    """List the problems in the order in which to mend them."""
    checks = (_chains, _rounding, _warmup, _stillness, _copies, _divergences)
    checks_after = (_rhat, _ess, _tails, _energy, _tree_depth)
    found = [each for check in (*checks, *checks_after) for each in check(run)]
    troubled = {name for f in found if f.kind in MIXING for name in f.parameters}
    problems = []
    for kind, seen, names, marginal in found:
        advice = advise(kind, run.fit, marginal)
        if kind == "heavy_tail" and (
            not troubled.isdisjoint(names)
            or any(f.kind in ("divergences", "stuck") for f in found)
        ):
            remedy = f"{MEND_FIRST} If this one stays, report the median and interval."
            advice = advice._replace(remedy=remedy)
        problems.append(Problem(kind, seen, advice, names, marginal))
    return problems


def default_depth(run: Measured) -> int:
    """Return the limit on tree depth that holds unless the user sets another."""
    return 15 if run.fit.record.program == "rstanarm" else 10


def tree_depths(run: Measured) -> np.ndarray | None:
    """Return each draw's tree depth, from its number of steps if need be."""
    statistics = run.fit.statistics
    if "tree_depth" in statistics:
        return statistics["tree_depth"]
    # NUTS's longest paths have 2^d - 1 steps. Paths of a fixed length are no trees.
    steps = statistics.get("n_steps")
    if steps is None or not np.log2(steps.max() + 1).is_integer():
        return None
    return np.ceil(np.log2(steps + 1))


def tuning_draws(run: Measured) -> int:
    """Count the draws at the start during which the step size was still being tuned."""
    step, draws = run.fit.statistics.get("step_size"), run.fit.shape[1]
    if step is None:
        return 0
    changed = np.flatnonzero((abs(np.diff(step)) > 0).any(axis=0))
    # Jitter changes the step size to the very end; joining two runs changes it once.
    settles = len(changed) and changed[-1] < draws - 20 or run.fit.record.jitter == 0
    return int(changed[-1]) + 1 if len(changed) >= 5 and settles else 0


def _chains(run: Measured) -> Iterator[Finding]:
    """Find what keeps the diagnostics from meaning anything."""
    chains, draws = run.fit.shape
    if chains == 1:
        yield Finding("one_chain", "There was only one chain.")
    if (promised := run.fit.record.chains_promised or 0) > chains:
        seen = (
            f"The run had {promised:,} chains, but only {chains:,} of them came here."
        )
        yield Finding("chains_missing", seen)
    if draws < ESS_PER_CHAIN:
        had = counted(draws, "draw")
        yield Finding(
            "few_draws", f"Each chain had only {had}; {ESS_PER_CHAIN} are needed."
        )
    if names := run.named(~run.finite):
        seen = f"Some draws of {quantities(len(names))} were infinite or missing (NaN)."
        yield Finding("non_finite", seen, names)


def _rounding(run: Measured) -> Iterator[Finding]:
    names = run.named(run.coarse > 0)
    said = [quantities(len(names))] if names else []
    for key, name, limit in (
        ("energy", "the energy", COARSE_ENERGY),
        ("lp", "the log density", COARSE),
    ):
        if key in run.fit.statistics and coarse_step(run.fit.statistics[key], limit):
            said.append(name)
    if said:
        seen = (
            f"For {' and '.join(said)}, the draws were rounded to steps that are large "
            "beside their SD."
        )
        yield Finding("rounding", seen, names)


def _warmup(run: Measured) -> Iterator[Finding]:
    seen = []
    if tuning := tuning_draws(run):
        seen.append(f"The step size was being tuned in the first {tuning:,} draws.")
    begins = run.far_start.any(axis=1)
    if names := run.named(begins, run.inflation):
        seen.append(
            f"In {chain_numbers(run.far_start.any(axis=0))}, the draws of "
            f"{quantities(len(names))} began far from all later ones, which made an SD "
            f"{run.inflation[begins].max():,.1f} times as large."
        )
    # The share that is dropped from a log is only a custom, so look closer there.
    unmarked = run.fit.record.burn_in is not None and run.fit.shape[1] >= ESS_PER_CHAIN
    if not seen and unmarked and run.density is not None:
        early = unsettled_draws(run.quantity(run.density))
        if early.any():
            names = [run.labels[run.density]]
            which = chain_numbers(early > 0)
            seen.append(
                f"In {which}, the log density had not settled after the burn-in."
            )
    if seen:
        yield Finding("warmup_left_in", " ".join(seen), names)


def _stillness(run: Measured) -> Iterator[Finding]:
    if run.constant[: len(run.table)].all() and run.fit.shape[1] > 1:
        yield Finding("stuck", "Nothing moved in any chain.", run.fit.labels)
        return
    seen = []
    if count := int(run.stuck.any(axis=1).sum()):
        which = chain_numbers(run.stuck.any(axis=0))
        seen.append(
            f"In {which}, the draws of {quantities(count)} never or hardly ever moved."
        )
    if count := int(run.frozen.any(axis=1).sum()):
        seen.append(
            f"In {chain_numbers(run.frozen.any(axis=0))}, the values of "
            f"{quantities(count)} stood still, or nearly, for up to "
            f"{run.frozen.max():,.0f} draws on end."
        )
    if seen:
        still = (run.stuck * run.fit.shape[1] + run.frozen).sum(axis=1)
        yield Finding("stuck", " ".join(seen), run.named(still > 0, still))


def _copies(run: Measured) -> Iterator[Finding]:
    seen = []
    for echo, what in (
        (run.follows, "repeated or closely followed another chain's"),
        (run.replays, "replayed an earlier stretch"),
    ):
        if count := int(echo.any(axis=1).sum()):
            which = chain_numbers(echo.any(axis=0))
            seen.append(f"In {which}, the draws of {quantities(count)} {what}.")
    record = run.fit.record
    if record.seeds and record.chain_ids:
        streams = list(zip(record.seeds, record.chain_ids, strict=True))
        if len(set(streams)) < len(streams):
            shared = np.array([streams.count(each) > 1 for each in streams])
            seen.append(
                f"The seed and the id were the same in {chain_numbers(shared)}."
            )
    if seen:
        names = run.named((run.follows | run.replays).any(axis=1))
        yield Finding("copies", " ".join(seen), names)


def _divergences(run: Measured) -> Iterator[Finding]:
    if run.divergent is None:
        if run.fit.can_diverge:
            seen = "The sampler's record of divergences was missing or incomplete."
            yield Finding("divergences_missing", seen)
    elif count := int(run.divergent.sum()):
        # Name a quantity only if its divergent draws are well off centre: by more than
        # half an SD, and by more than four standard errors.
        lean = run.lean[: len(run.table)] * ~bookkeeping(run.fit)
        names = run.named(abs(lean) > max(0.5, 4 / np.sqrt(count)), abs(lean))
        seen = (
            f"Of {run.divergent.size:,} transitions, {count:,} "
            f"{'was' if count == 1 else 'were'} divergent, in "
            f"{chain_numbers(run.divergent.any(axis=1))}."
        )
        if names:
            side = "high" if lean[abs(lean).argmax()] > 0 else "low"
            seen += f"{GATHERED} {side} values of {grouped(names[:1])}."
        yield Finding("divergences", seen, names)


def _rhat(run: Measured) -> Iterator[Finding]:
    if names := run.named(run.rhat > RHAT_LIMIT, run.rhat):
        worst = np.nanmax(run.rhat)
        seen = (
            f"R-hat was above {RHAT_LIMIT} for {_share(names, run)}; the largest was "
            f"{rounded(worst, 3, RHAT_LIMIT)}."
        )
        yield Finding("rhat", seen, names, bool(worst < RHAT_MARGINAL))


def _ess(run: Measured) -> Iterator[Finding]:
    chains = run.fit.shape[0]
    limit = ESS_PER_CHAIN * chains
    for kind, name in (("ess_bulk", "Bulk"), ("ess_tail", "Tail")):
        ess = getattr(run, kind)
        if names := run.named(ess < limit, -ess):
            worst = np.nanmin(ess)
            seen = (
                f"{name} ESS was below {limit:,} for {_share(names, run)}; the "
                f"smallest was {rounded(worst, 0, limit)}."
            )
            yield Finding(kind, seen, names, bool(worst >= ESS_MARGINAL * chains))


def _tails(run: Measured) -> Iterator[Finding]:
    settled = ~run.far_start.any(axis=1)
    heavy, stray = run.no_mean & settled, (run.inflation > 0) & settled & ~run.no_mean
    seen = []
    if heavy.any():
        seen.append(
            f"Pareto k was clearly above {K_LIMIT} for {quantities(int(heavy.sum()))}; "
            f"the largest was {run.pareto_k[heavy].max():.2f}."
        )
    if stray.any():
        seen.append(
            f"In {quantities(int(stray.sum()))}, a few draws far from all the rest "
            f"made an SD {run.inflation[stray].max():,.1f} times as large."
        )
    if seen:
        names = run.named(heavy, run.pareto_k) + run.named(stray, run.inflation)
        yield Finding("heavy_tail", " ".join(seen), names)


def _energy(run: Measured) -> Iterator[Finding]:
    if (values := run.ebfmi) is None:
        return
    if np.isnan(values).any():
        which = chain_numbers(np.isnan(values))
        seen = f"E-BFMI was undefined in {which}: the energy was constant or missing."
        yield Finding("ebfmi", seen)
    elif values.min() < EBFMI_LIMIT:
        seen = (
            f"E-BFMI was below {EBFMI_LIMIT} in {chain_numbers(values < EBFMI_LIMIT)}; "
            f"the smallest was {rounded(values.min(), 2, EBFMI_LIMIT)}."
        )
        yield Finding("ebfmi", seen, marginal=bool(values.min() >= EBFMI_MARGINAL))


def _tree_depth(run: Measured) -> Iterator[Finding]:
    total = f"Of {np.prod(run.fit.shape):,} transitions"
    if count := run.depth_hits:
        yield Finding("tree_depth", f"{total}, {count:,} hit the maximum tree depth.")
    elif count is None and (depth := tree_depths(run)) is not None:
        deepest, default = np.fmax.reduce(depth.ravel()), default_depth(run)
        there = depth == deepest
        seen = f"{total}, {there.sum():,} reached a tree depth of {deepest:.0f}"
        if deepest == default:
            seen += ", which is the maximum unless it was raised"
        elif deepest >= 10 and there.mean() >= PILED_UP:
            seen += " and none went deeper, so that looks like the maximum"
        else:
            return
        yield Finding("tree_depth", f"{seen}; the limit was not recorded.")


def _share(names: list[str], run: Measured) -> str:
    return f"{len(names):,} of {quantities(int((run.finite & ~run.constant).sum()))}"
