"""What an audit did not assess, or not in the usual way. No note fails a run."""

from collections.abc import Iterator

import numpy as np

from mcmc_helpers.estimators.ess import MIN_DRAWS

from ..checks.measuring import Measured
from ..checks.problems import default_depth, tree_depths
from ..checks.tails import K_LIMIT
from .dialects import TREE_PROGRAMS
from .wording import counted, grouped


def unchecked(run: Measured) -> list[str]:
    """List the sampler's diagnostics that it may have had, but that are not here."""
    if run.fit.record.program in (*TREE_PROGRAMS, "MCMCglmm"):
        return []
    there = {
        "divergences": run.divergent is not None,
        "tree depth": run.depth_hits is not None or tree_depths(run) is not None,
        "E-BFMI": run.ebfmi is not None,
    }
    return [name for name in there if not there[name]]


def take_notes(run: Measured) -> list[str]:
    return [*_on_quantities(run), *_on_sampler(run), *_on_source(run)]


def _on_quantities(run: Measured) -> Iterator[str]:
    if names := run.named(run.constant):
        yield (
            f"Not assessed, because constant to within rounding: {grouped(names)}. "
            "That is right for a fixed value, such as the diagonal of a correlation "
            "matrix, but not for a parameter that you meant to estimate."
        )
    for column, name in (("rhat", "R-hat"), ("ess_tail", "tail ESS")):
        judged = getattr(run, column)[: len(run.table)]
        if names := run.named(np.isnan(run.column(column)) & ~np.isnan(judged)):
            yield (
                f"Ties, as in a discrete quantity, leave the table's {name} undefined "
                f"for: {grouped(names)}. A version that allows for ties was checked."
            )
    undefined = run.finite & ~run.constant & np.isnan(run.ess_bulk)
    if run.fit.shape[1] >= MIN_DRAWS and (names := run.named(undefined)):
        yield (
            "Not assessed, because only a middle draw differs, and splitting a chain "
            f"leaves that out: {grouped(names)}."
        )
    if names := run.named(
        run.heavy & ~run.no_mean & (run.inflation == 0), run.pareto_k
    ):
        yield (
            f"Pareto k was above {K_LIMIT}, but within its own error, for: "
            f"{grouped(names)}. The median is safer to report than the mean."
        )
    if skipped := run.fit.record.skipped:
        yield f"Not assessed, because text or empty: {grouped(skipped)}."


def _on_sampler(run: Measured) -> Iterator[str]:
    if absent := unchecked(run):
        yield f"Not recorded, and so not checked: {', '.join(absent)}."
    if run.fit.can_diverge and (run.fit.record.thin or 1) != 1:
        yield (
            "The run was thinned, so any divergences among the dropped draws went "
            "unrecorded. See chapter 12."
        )
    if run.depth_hits is None and (depth := tree_depths(run)) is not None:
        yield (
            f"The limit on tree depth is not recorded. The default is "
            f"{default_depth(run)}, and the greatest depth here was {depth.max():.0f}."
        )


def _on_source(run: Measured) -> Iterator[str]:
    record, (chains, draws) = run.fit.record, run.fit.shape
    if record.burn_in:
        yield (
            "Such files do not mark their warmup, so the first "
            f"{100 * record.burn_in:g}% of each chain was dropped as burn-in."
        )
    if record.program in TREE_PROGRAMS:
        yield "Only the logged numbers were checked, and not the trees."
    if len(set(record.lengths)) > 1:
        yield (
            f"The runs differ in length, from {min(record.lengths):,} to "
            f"{max(record.lengths):,} rows, so the last {counted(draws, 'draw')} "
            "of each were compared."
        )
    if record.unfinished:
        yield "A log ended in the middle of a line, which was left out."
    if run.parts:
        yield (
            f"Each of the {len(run.parts)} imputations was judged by itself, on its "
            f"{counted(chains // len(run.parts), 'chain')}. Their data differ, so an "
            "R-hat over all of them, which brms prints, may be high with nothing wrong."
        )
