"""The paragraph for a paper's methods section, from what the fit records."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..checks.findings import Finding, Findings
from ..checks.limits import EBFMI_LIMIT, RHAT_LIMIT
from ..checks.measurements import Measurements
from ..fit import Fit
from ..model import Quantity, Role
from ..record import Record
from .explanation import Voice, explain
from .wording import counted, listed, printable, quantities, rounded, some_of

# What a paper calls a quantity that has a prior.
PRIORS_ON = {
    Role.INTERCEPT: "intercept",
    Role.EFFECT: "coefficient",
    Role.THRESHOLD: "threshold",
    Role.GROUP_SD: "group-level SD",
    Role.CORRELATION: "group-level correlation",
    Role.SMOOTH_SD: "smoothing SD",
    Role.SMOOTH_BASIS: "spline coefficient",
}
# The problems that a usable run may have.
CAVEATS = {
    "rhat": "R-hat was just above the recommended limit",
    "ess_bulk": "the bulk ESS was just below the recommended minimum",
    "ess_tail": "the tail ESS was just below the recommended minimum",
    "tree_depth": "the limit on tree depth made the sampler inefficient",
    "heavy_tail": "{} had a tail too heavy for a reliable mean",
}


class Diagnostic(NamedTuple):
    value: float
    text: str


def worst(run: Measurements) -> dict[str, Diagnostic]:
    """Give each diagnostic under its kind of problem, but none that is undefined."""
    found = {}
    for kind, values, pick, decimals, limit in (
        ("rhat", run.rhat, np.nanmax, 3, RHAT_LIMIT),
        ("ess_bulk", run.ess_bulk, np.nanmin, 0, run.least_ess),
        ("ess_tail", run.ess_tail, np.nanmin, 0, run.least_ess),
        ("ebfmi", run.ebfmi, np.nanmin, 2, EBFMI_LIMIT),
    ):
        if values is not None and not np.isnan(values).all():
            value = float(pick(values))
            found[kind] = Diagnostic(value, rounded(value, decimals, limit))
    for kind, count in (
        ("divergences", None if run.divergent is None else run.divergences),
        ("tree_depth", run.depth_hits),
    ):
        if count is not None:
            found[kind] = Diagnostic(count, f"{count:,}")
    return found


def paragraph(findings: Findings, voice: Voice) -> str:
    """Write a sentence each on the model, the run, its diagnostics and the verdict."""
    run = findings.run
    checked = diagnostics(run, cite=True)
    if findings.unchecked:
        checked += f"; we could not check {listed(findings.unchecked, 'or')}"
    sentences = [_model(run.fit, voice), _sampling(run.fit), checked]
    sentences.append(_verdict(findings, voice))
    return printable(" ".join(f"{each}." for each in sentences if each))


def diagnostics(run: Measurements, cite: bool = False) -> str:
    """State the worst R-hat and ESS, and count the transitions that went wrong."""
    found, clauses = worst(run), []
    if "rhat" in found:
        kind = "rank-normalized split " if cite else ""
        clauses.append(f"the largest {kind}R-hat was {found['rhat'].text}")
    else:
        clauses.append("the R-hat was undefined")
    if "ess_bulk" in found and "ess_tail" in found:
        clauses.append(
            "the smallest bulk and tail effective sample sizes (ESS"
            f"{'; Vehtari et al., 2021' if cite else ''}) were "
            f"{found['ess_bulk'].text} and {found['ess_tail'].text}"
        )
    total = f"{np.prod(run.fit.shape):,} transitions"
    if "divergences" in found:
        count = run.divergences
        were = f"{count:,} of {total} {'was' if count == 1 else 'were'} divergent"
        clauses.append(were if count else "there were no divergent transitions")
    if run.depth_hits:
        clauses.append(f"{run.depth_hits:,} of {total} hit the maximum tree depth")
    *first, last = clauses
    sentence = f"{', '.join(first)}, and {last}" if first else last
    if run.parts:
        return f"Within the imputed data sets, {sentence}"
    if run.fit.whole_runs:
        return f"In the stretches that were compared, {sentence}"
    return sentence[0].upper() + sentence[1:]


def details(run: Measurements) -> str:
    """State the settings and diagnostics that the paragraph has no room for."""
    record, found, own = run.fit.record, worst(run), run.size
    assessed = ~np.isnan(run.ess_bulk)
    sentences = [f"R-hat and ESS were checked for {quantities(int(assessed.sum()))}"]
    if assessed[own:].any():
        sentences[0] += ", the log density among them"
    if constants := int(run.constant[:own].sum()):
        sentences.append(f"We left out {quantities(constants)} that did not vary")
    if record.sampler:
        sentences.append(f"The sampler was {record.sampler}")
    if record.max_depth is not None:
        sentences.append(f"The maximum tree depth was {record.max_depth}")
    if run.depth_hits == 0:
        sentences.append("No transition hit the maximum tree depth")
    if "ebfmi" in found:
        sentences.append(f"The smallest E-BFMI was {found['ebfmi'].text}")
    return f"{'. '.join(sentences)}."


def software(record: Record) -> list[str]:
    """Name each program with its version, from the user's down to Stan."""
    versions = {record.program: record.version, record.backend: record.backend_version}
    if record.stan_version and "CmdStan" not in versions:
        versions["Stan"] = record.stan_version
    return [f"{name} {v or ''}".rstrip() for name, v in versions.items() if name]


def shown(quantity: Quantity, voice: Voice) -> str:
    """Name a quantity as its program's summary does, unless the voice renames it."""
    name = voice.label(quantity.label)
    return quantity.shown if name == quantity.label else name


def which_run(finding: Finding) -> str:
    """Name the longer run, if something was seen only in the whole of that."""
    if not finding.run:
        return ""
    found = worst(finding.run).get(finding.kind)
    words = f" in the whole of run {finding.seen[0]['number']}"
    return f"{words} ({found.text})" if found else words


def _model(fit: Fit, voice: Voice) -> str:
    record, model = fit.record, "the model"
    families: list[tuple[str | None, str | None]] = [
        (each.family.name, each.family.links.get(""))
        for each in fit.model.responses.values()
    ] or [(record.family, record.link)]
    named = [
        f"{name} family" + (f", {link} link" if link else "")
        for name, link in dict.fromkeys(families)
        if name
    ]
    if named:
        model += f" ({'; '.join(named)})"
    if record.prior_only:
        sentence = f"We sampled from the prior alone, ignoring the data, of {model}"
    elif fit.program.fits_models:
        sentence = f"We fitted {model}"
    else:
        return ""
    if fit.program.fits_models:
        program, *beneath = software(record)
        sentence += f" in {program}" + (f" ({', '.join(beneath)})" if beneath else "")
    return sentence + _priors(fit, voice)


def _priors(fit: Fit, voice: Voice) -> str:
    """Give each prior once, with all that it was put on."""
    by_role: dict[Role, dict[str, list[Quantity]]] = {}
    for each in fit.model.quantities:
        if each.prior is not None:
            by_role.setdefault(each.role, {}).setdefault(each.prior, []).append(each)
    targets = defaultdict(list)
    for role, priors in by_role.items():
        *rarer, commonest = sorted(priors, key=lambda prior: len(priors[prior]))
        for prior in (*rarer, commonest):
            if prior == commonest and role in PRIORS_ON:
                target = f"the {'other ' if rarer else ''}{PRIORS_ON[role]}"
                target += "s" if priors[prior][1:] else ""
            else:
                target = some_of([shown(each, voice) for each in priors[prior]])
            targets[prior or "flat"].append(target)
    clauses = [f"{prior} on {listed(on)}" for prior, on in targets.items()]
    unknown = (each.role for each in fit.model.quantities if each.prior is None)
    needed = {Role.FAMILY, Role.UNKNOWN, *PRIORS_ON} - {Role.SMOOTH_BASIS}
    opening = "these priors:" if needed.isdisjoint(unknown) else "priors that include"
    return f", with {opening} {'; '.join(clauses)}" if clauses else ""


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
    elif warmup := _setting(record.warmup, record.warmups):
        sentence += f", after {warmup} warmup iterations"
        sentence += " respectively" if len(set(record.warmups)) > 1 else " per chain"
    if (thin := _setting(record.thin, record.thins)) == "1":
        sentence += ", without thinning"
    elif thin:
        sentence += f", keeping one draw in {thin}"
        sentence += " respectively" if len(set(record.thins)) > 1 else ""
    if record.adapt_delta is not None:
        sentence += f", with {fit.program.acceptance_setting} = {record.adapt_delta:g}"
    if fit.whole_runs:
        sentence += "; each longer run was also checked whole"
    return sentence


def _setting(shared: int | None, by_chain: Sequence[int]) -> str:
    """Write a setting once, or for each chain if they differ; "" if it is unknown."""
    if len(set(by_chain)) > 1:
        return listed([f"{value:,}" for value in by_chain])
    value = by_chain[0] if by_chain else shared
    return "" if value is None else f"{value:,}"


def _verdict(findings: Findings, voice: Voice) -> str:
    run = findings.run
    if findings.verdict == "unusable":
        titles = (each.advice.title for each in explain(findings, voice).problems)
        faults = "; ".join(
            title[0].lower() + title[1:] + which_run(problem)
            for title, problem in zip(titles, findings.problems, strict=True)
        )
        return f"The run did not pass our checks, and should not be relied on: {faults}"
    if findings.verdict == "usable":
        caveats = [
            CAVEATS[each.kind].format(quantities(len(each.parameters)))
            + which_run(each)
            for each in findings.problems
        ]
        if count := len(findings.unsteady):
            caveats.append(f"the interval of {count:,} of these was unsteady too")
        sentence = f"We judged the run usable, although {listed(caveats)}"
    else:
        sentence = f"{'The other' if findings.unchecked else 'These'} checks found no "
        sentence += "problem"
        if (run.rhat > RHAT_LIMIT).any():
            sentence += " (among so many quantities, chance gives such an R-hat)"
    return sentence + _precision(run)


def _precision(run: Measurements) -> str:
    """State the largest MCSE of an effect's mean, beside its posterior SD."""
    model = run.model
    sound = model.effects & run.finite & ~run.constant & ~run.heavy
    shares = (run.column("mcse_mean") / run.column("sd"))[sound]
    if np.isnan(shares).all():
        return ""
    of = "an effect's mean" if model.known else "a mean"
    return (
        f"; the largest Monte Carlo standard error of {of} was "
        f"{np.nanmax(shares):.1%} of its SD"
    )
