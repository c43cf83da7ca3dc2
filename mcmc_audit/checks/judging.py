"""From a fit to all that the audit decides about it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..fit import Fit
from ..model import Role
from . import cures, imputations, limits
from .causes import SPOILERS, SYMPTOMS, find_causes
from .design import design_faults
from .findings import MIXING, Fact, Finding, Findings
from .measurements import Measurements, measure
from .problems import find_problems, notes_on_quantities, notes_on_source, unchecked

# Until every chain is here, R-hat and ESS say little of how long the run should be.
INCOMPLETE = {"one_chain", "chains_missing", "few_draws"}

type Diagnosis = tuple[list[Finding], list[Finding], list[Fact]]


@np.errstate(all="ignore")
def judge(fit: Fit) -> Findings:
    """Measure a fit, apply the limits, and look for the cause of any problem."""
    parts = [measure(part) for part in fit.by_imputation()]
    run = parts[0] if len(parts) == 1 else imputations.pooled(fit, parts)
    faults = design_faults(run)
    found = [_diagnosis(part, faults) for part in parts]
    problems, causes, notes = found[0]
    if run.parts:
        problems = imputations.merged(parts, [each[0] for each in found])
        causes = imputations.merged(parts, [each[1] for each in found])
        notes = list({note.name: note for each in found for note in each[2]}.values())

    named = {(cause.kind, x) for cause in causes for x in cause.parameters}
    held = [x for x in faults if any((x.kind, y) not in named for y in x.parameters)]
    notes = [Fact("held_by_its_prior", fault=fault) for fault in held] + notes
    notes += [*notes_on_quantities(run), *notes_on_source(run)]
    reached = None
    if fit.model.known:
        effects = set(run.named(run.effects))
        local = [each for each in (*problems, *causes) if each.kind != "divergences"]
        names = dict.fromkeys(x for each in local for x in each.parameters)
        reached = [name for name in names if name in effects]
    findings = Findings(run, problems, causes, notes, (), reached, unchecked(run))
    return replace(findings, outlook=list(_outlook(findings)))


def _diagnosis(run: Measurements, faults: Sequence[Finding]) -> Diagnosis:
    problems, notes = find_problems(run)
    causes = find_causes(run, problems, faults)
    for number, whole in enumerate(run.fit.whole_runs, 1):
        if whole.shape[1] > run.fit.shape[1]:
            more, why, _ = _alone(whole, number, run.least_ess // run.fit.shape[0])
            if all(each.mild for each in problems) and not all(x.mild for x in more):
                problems, causes = more, why
            else:
                kinds = {each.kind for each in problems}
                problems += [each for each in more if each.kind not in kinds]
    if causes and _may_be_different_analyses(run) and causes[0].kind == "modes":
        seen = [Fact("different_analyses"), *causes[0].seen]
        causes[0] = replace(causes[0], seen=seen)
    if causes:
        causes[-1] = cures.sparing_a_refit(run, causes)
    problems = [_with_cure(run, each, problems, causes) for each in problems]
    flat = [fault for fault in faults if fault.flat]
    for kind in dict.fromkeys(each.kind for each in flat):
        names = [x for each in flat if each.kind == kind for x in each.parameters]
        problems.insert(0, Finding(kind, [Fact(f"flat_{kind}", names=names)], names))
    return problems, causes, notes


def _alone(fit: Fit, number: int, least_ess: int) -> Diagnosis:
    """Judge all of a run that is longer than the stretch that was compared.

    It owes only its share of the ESS, and its two halves may differ by chance.
    """
    run = measure(fit)
    run = replace(run, least_ess=least_ess, effects=np.zeros_like(run.effects))
    problems = [x for x in find_problems(run)[0] if x.kind not in INCOMPLETE]
    causes = [x for x in find_causes(run, problems, []) if x.kind == "short_warmup"]
    which = Fact("whole_run", number=number, draws=fit.shape[1])

    def of_this_run(finding: Finding) -> Finding:
        return replace(finding, seen=[which, *finding.seen], run=run)

    return list(map(of_this_run, problems)), list(map(of_this_run, causes)), []


def _with_cure(
    run: Measurements, problem: Finding, problems: list[Finding], causes: list[Finding]
) -> Finding:
    """Give a problem its own cure, unless a cause or a graver problem comes first."""
    others = {x.kind for x in problems if x is not problem and not x.mild}
    # A limit on depth that was set below the default is reason enough for slow chains.
    hampered = (run.fit.record.max_depth or np.inf) < run.fit.program.default_depth
    hampered &= any(x.kind == "tree_depth" for x in problems)
    if problem.kind == "tree_depth" and hampered:
        waits = False
    elif problem.kind in MIXING:
        waits = bool(causes or others - MIXING or hampered)
        waits |= problem is not next(x for x in problems if x.kind in MIXING)
    elif problem.kind == "divergences":
        waits = bool(causes or others & SPOILERS)
    elif problem.kind in ("heavy_tail", "tree_depth", "ebfmi"):
        waits = bool(others & SYMPTOMS or (causes and problem.kind != "heavy_tail"))
    else:
        waits = problem.kind in SYMPTOMS and bool(causes)
    return problem if waits else replace(problem, cure=cures.of_problem(run, problem))


def _may_be_different_analyses(run: Measurements) -> bool:
    record = run.fit.record
    one_job = record.chains_promised == run.fit.shape[0]
    return record.pooled and not one_job and run.far_apart


def _outlook(findings: Findings) -> Iterator[Fact]:
    run, problems, causes = findings.run, findings.problems, findings.causes
    kinds = {problem.kind for problem in problems}
    if not causes and _may_be_different_analyses(run):
        yield Fact("different_analyses")
    if "one_chain" in kinds and not any(x.fact("chains_will_do") for x in causes):
        yield Fact("lacks_a_second_run" if len(kinds) == 1 else "lacks_more")
    explained = causes or kinds & (SPOILERS | INCOMPLETE)
    symptoms = kinds & SYMPTOMS - {"warmup_left_in"}
    if symptoms and findings.verdict == "unusable" and not explained:
        yield from _unclear(findings.troubled, problems)
    if findings.verdict == "usable":
        names = findings.reached
        yield Fact("usable_with_care", names=names) if names else Fact("usable")
    elif findings.reached:
        yield Fact("reached", names=findings.reached)
    elif findings.reached is not None and kinds & SYMPTOMS:
        yield Fact("may_reach")


def _unclear(run: Measurements, problems: Sequence[Finding]) -> Iterator[Fact]:
    """Give the best clue: the worst quantity that a summary shows, and its estimate."""
    yield Fact("unclear")
    failing = (run.rhat > limits.RHAT_BORDERLINE) | (run.ess < run.least_ess)
    details = run.model.has_role(Role.GROUP_LEVEL, Role.SMOOTH_BASIS, Role.OBSERVATION)
    failing &= run.in_summary
    rows = run.worst(run.rhat, failing & ~details) or run.worst(run.rhat, failing)
    for row in rows[:1]:
        points = [x[row] for x in run.interval]
        yield Fact("worst", name=run.labels[row], rhat=run.rhat[row], points=points)
    gathered = next((x.parameters for x in problems if x.kind == "divergences"), ())
    if gathered:
        side = "high" if run.lean[run.model.rows[gathered[0]]] > 0 else "low"
        yield Fact(f"gathered_{side}", name=gathered[0])
    steps = {step.name for problem in problems for step in problem.cure}
    if steps and steps.isdisjoint({"too_many_divergences", "steps_are_small"}):
        yield Fact("then_simplify")
    else:
        yield Fact("simplify" if run.fit.can_diverge else "look_at_the_traces")
