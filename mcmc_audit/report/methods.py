"""The paragraph for a paper's methods section, from what the fit records."""

import numpy as np

from ..checks.digits import digits
from ..checks.measuring import Measured
from ..checks.verdict import Problem, Verdict
from ..fit import Fit
from ..model import population_level
from ..record import Record
from .wording import counted, listed, printable, quantities, two_digits
from .worst import worst

SENTENCES = {
    "rhat": "The largest R-hat was {}.",
    "ess_bulk": "The smallest bulk ESS was {}.",
    "ess_tail": "The smallest tail ESS was {}.",
    "divergences": "There were no divergent transitions among these draws.",
    "tree_depth": "No transition hit the maximum tree depth.",
    "ebfmi": "The smallest E-BFMI was {}.",
}
# A heavy tail spoils only that quantity's mean, and deep trees only cost time.
HARMLESS_TO_MCSE = {"heavy_tail", "tree_depth"}


def methods_paragraph(verdict: Verdict) -> str:
    run, problems = verdict.run, verdict.problems
    sentences = [
        _software(run.fit.record),
        _sampling(run.fit),
        _assessed(run),
        *diagnostics(run, but={problem.kind for problem in problems}),
        _precision(run),
    ]
    if verdict.unchecked:
        sentences.append(f"We could not check {listed(verdict.unchecked, 'or')}.")
    if not problems:
        which = "The other" if verdict.unchecked else "These"
        sentences.append(f"{which} checks found no problem.")
    else:
        marginal = all(problem.marginal for problem in problems)
        by = ", though the shortfall was marginal" if marginal else ""
        sentences.append(f"The run did not pass our checks{by}.")
        sentences += [_stated(problem, run) for problem in problems]
    return printable(" ".join(filter(None, sentences)))


def _stated(problem: Problem, run: Measured) -> str:
    """Say what was seen, but not where divergences lay: that only helps to mend."""
    if problem.kind != "divergences" or run.divergent is None:
        return problem.seen
    count = int(run.divergent.sum())
    return (
        f"Of {run.divergent.size:,} transitions, {count:,} "
        f"{'was' if count == 1 else 'were'} divergent."
    )


def has_sound_errors(verdict: Verdict) -> bool:
    """Say whether the MCSEs mean something: not if chains disagree, or are biased."""
    return all(p.marginal or p.kind in HARMLESS_TO_MCSE for p in verdict.problems)


def diagnostics(run: Measured, but: set[str]) -> list[str]:
    """State the worst of each diagnostic, `but` for the kinds reported as problems."""
    found = worst(run)
    for kind in ("divergences", "tree_depth"):
        if kind in found and found[kind].value:
            del found[kind]
    return [
        sentence.format(found[kind].text)
        for kind, sentence in SENTENCES.items()
        if kind in found and kind not in but
    ]


def software(record: Record) -> list[str]:
    """Name each program with its version, from the user's down to Stan."""
    versions = {record.program: record.version, record.backend: record.backend_version}
    if record.stan_version and "CmdStan" not in versions:
        versions["Stan"] = record.stan_version
    return [f"{name} {v or ''}".rstrip() for name, v in versions.items() if name]


def _software(record: Record) -> str:
    programs = software(record)
    if not programs or record.program in ("coda", "posterior"):  # these only hold draws
        return ""
    sentence = f"We fitted the model with {programs[0]}"
    if programs[1:]:
        sentence += f" ({', '.join(programs[1:])})"
    if record.sampler:
        names = {"NUTS": "the No-U-Turn sampler (NUTS)"}
        sentence += f", using {names.get(record.sampler, record.sampler)}"
    settings = []
    if record.adapt_delta is not None:
        name = "adapt_delta" if record.from_stan else "target_accept"
        settings.append(f"{name} = {record.adapt_delta:g}")
    if record.max_depth is not None:
        settings.append(f"a maximum tree depth of {record.max_depth}")
    if settings:
        sentence += f"{'' if record.sampler else ','} with {listed(settings)}"
    return f"{sentence}."


def _sampling(fit: Fit) -> str:
    (chains, draws), record = fit.shape, fit.record
    each = counted(chains // record.imputations, "chain")
    sentence = f"We analysed {each} of {counted(draws, 'draw')}"
    if record.imputations > 1:
        sentence += f" for each of {record.imputations:,} imputed data sets"
    if record.burn_in is not None and len(set(record.lengths)) > 1:
        sentence += (
            ", taking from the end of each chain as many as the shortest had after a "
            f"burn-in of {100 * record.burn_in:g}%"
        )
    elif record.burn_in is not None:
        sentence += f", after discarding the first {100 * record.burn_in:g}% as burn-in"
    elif record.warmup is not None:
        sentence += (
            f", after {counted(record.warmup, 'warmup iteration')} in each chain"
        )
    if record.thin == 1:
        sentence += ", without thinning"
    elif record.thin:
        sentence += f", keeping one draw in {record.thin:,}"
    return f"{sentence}."


def _assessed(run: Measured) -> str:
    own = len(run.fit.labels)
    assessed = ~np.isnan(run.ess_bulk)
    sentences = []
    if assessed[:own].any():
        sentences.append(
            "We computed rank-normalized split R-hat and bulk and tail effective "
            "sample sizes (ESS; Vehtari et al., 2021) for "
            + quantities(int(assessed.sum()))
            + (", the log density among them" if assessed[own:].any() else "")
            + (", within each data set." if run.fit.record.imputations > 1 else ".")
        )
    if constants := int(run.constant[:own].sum()):
        sentences.append(f"We left out {quantities(constants)} that did not vary.")
    return " ".join(sentences)


def _precision(run: Measured) -> str:
    """State the largest MCSE: of the effects if those are known, else beside an SD."""
    own = len(run.fit.labels)
    usable = (run.finite & ~run.constant & ~run.heavy)[:own]
    opening = "Monte Carlo standard error (MCSE) of a posterior mean was"
    effects = digits(run, np.flatnonzero(usable & population_level(run.fit)).tolist())
    means = [each["mean"].mcse for each in effects]
    ends = [each[end].mcse for each in effects for end in ("q2.5", "q97.5")]
    if effects and np.isfinite(means + ends).all():
        return (
            f"Among the population-level effects, the largest {opening} "
            f"{two_digits(max(means))}, and that of an end of a 95% interval "
            f"{two_digits(max(ends))}."
        )
    mcse, sd = (run.column(name)[usable] for name in ("mcse_mean", "sd"))
    if np.isnan(mcse).all():
        return ""
    return f"The largest {opening} {np.nanmax(mcse / sd):.1%} of its posterior SD."
