"""From a fit to all that the audit decides about it."""

from dataclasses import replace

import numpy as np

from ..fit import Fit
from ..report.notes import take_notes, unchecked
from ..report.wording import grouped
from .causes import SPOILERS, SYMPTOMS, find_causes, separation
from .length import draws_needed
from .measuring import Measured, measure
from .problems import GATHERED, MIXING, find_problems
from .verdict import Cause, Problem, Verdict

# Whatever quantities these problems name, the trouble is confined to them.
LOCAL = MIXING | {"heavy_tail", "non_finite", "tree_depth"}


@np.errstate(all="ignore")
def judge(fit: Fit) -> Verdict:
    run = measure(fit)
    problems, causes = _by_imputation(run) if run.parts else _diagnosed(run)
    reached = None
    if population := set(fit.record.population):
        named = [each.parameters for each in problems if each.kind != "divergences"]
        named += [cause.parameters for cause in causes]
        reached = list(
            dict.fromkeys(x for names in named for x in names if x in population)
        )
    outlook = _outlook(run, problems, causes, reached)
    notes = take_notes(run)
    # The sampler often copes with separation, but the estimate still says little.
    if not causes and run.fit.record.family and (cause := separation(run)):
        notes.insert(0, f"Look for separation. {cause.evidence} {cause.remedy}")
    return Verdict(run, problems, causes, outlook, reached, unchecked(run), notes)


def _diagnosed(run: Measured) -> tuple[list[Problem], list[Cause]]:
    problems = find_problems(run)
    causes = find_causes(run, {problem.kind for problem in problems})
    if causes:
        problems = [
            _explained(problem, causes[0]) if problem.kind in SYMPTOMS else problem
            for problem in problems
        ]
    return problems, causes


def _explained(problem: Problem, cause: Cause) -> Problem:
    """Leave the remedy to the cause, and point to no rival of it."""
    advice, seen = problem.advice._replace(remedy="", code=""), problem.seen
    if problem.kind == "divergences":
        advice = advice._replace(link=cause.link)
        if not set(problem.parameters[:1]) <= set(cause.parameters):
            seen = seen.partition(GATHERED)[0]
    return replace(problem, seen=seen, advice=advice)


def _by_imputation(run: Measured) -> tuple[list[Problem], list[Cause]]:
    """Judge each imputation's chains, and give each kind of finding once."""
    problems: dict[str, list[tuple[int, Problem]]] = {}
    causes: dict[str, Cause] = {}
    # The one that needs the longest run goes first, so that its length is given.
    parts = sorted(enumerate(run.parts, 1), key=lambda part: -draws_needed(part[1]))
    for number, part in parts:
        found, named = _diagnosed(part)
        for problem in found:
            problems.setdefault(problem.kind, []).append((number, problem))
        for cause in named:
            evidence = f"Imputation {number}: {cause.evidence}"
            causes.setdefault(
                cause.kind,
                replace(cause, evidence=evidence, code=_with_data(cause.code)),
            )

    merged = []
    for each in problems.values():
        number, worst = min(each, key=lambda pair: pair[1].marginal)
        seen = f"Imputation {number}: {worst.seen}"
        if others := sorted(other for other, _ in each if other != number):
            seen += (
                f" Other imputations with this problem: {', '.join(map(str, others))}."
            )
        names = list(
            dict.fromkeys(x for _, problem in each for x in problem.parameters)
        )
        advice = worst.advice._replace(code=_with_data(worst.advice.code))
        merged.append(replace(worst, seen=seen, parameters=names, advice=advice))
    return merged, list(causes.values())


def _with_data(code: str) -> str:
    """brms updates a fit of imputed data only if it is given them all again."""
    if "newdata" in code:
        return ""
    return code.replace("update(fit, ", "update(fit, newdata = imputed, ")


def _outlook(
    run: Measured,
    problems: list[Problem],
    causes: list[Cause],
    reached: list[str] | None,
) -> list[str]:
    kinds, said = {problem.kind for problem in problems}, []
    if kinds == {"one_chain"}:
        said.append(
            "Judged on its two halves, this run passes every other check. A second run "
            "is all that it lacks."
        )
    elif "one_chain" in kinds:
        said.append(
            "A second run is not all that this one lacks: judged on its two halves, it "
            "has other problems."
        )
    if kinds & SYMPTOMS - {"warmup_left_in"} and not causes and not kinds & SPOILERS:
        said.append(
            "The cause is unclear: the evidence points to none that we can name."
        )
    if reached:
        said.append(
            "The trouble reaches the population-level effects, which are what you "
            f"report: {grouped(reached)}."
        )
    elif (
        reached is not None
        and kinds
        and kinds <= LOCAL
        and not any(cause.kind in ("modes", "short_warmup") for cause in causes)
    ):
        said.append(
            "The trouble does not reach the population-level effects: each of them "
            "passes every check."
        )
    elif reached is not None and kinds & SYMPTOMS:
        said.append(
            "The population-level effects pass their own R-hat and ESS, but trouble of "
            "this kind can bias any estimate, so it may reach them too."
        )
    return said
