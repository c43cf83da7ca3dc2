"""What a report says, and in what order: verdict, cause, remedy, then the details."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from mcmc_helpers._checks import Array

from ..checks.digits import Digits, digits
from ..checks.findings import Findings
from ..checks.measurements import Measurements
from ..model import POPULATION, Role
from . import methods
from .explanation import Cause, Link, Picture, Problem, Voice, explain
from .wording import counted, grouped, listed, quantities, some_of, two_digits

VERDICTS = {"passed": "passed", "usable": "usable", "unusable": "not usable"}
LIMITS_OF_A_PASS = (
    "This is no proof of convergence: chains can agree and all miss the same region. "
    "Nor does it check the model or the data."
)
ON_DIGITS = Link("09-effective-sample-size", "How many digits")
FEW_ROWS, MANY_ROWS = 8, 100
DIAGNOSTICS = ("max R-hat", "min ESS", "divergences")
# What papers report, in the order of the table of digits.
REPORTED = (
    (Role.OWN,),
    (Role.INTERCEPT, Role.EFFECT),
    (Role.THRESHOLD,),
    (Role.GROUP_SD, Role.CORRELATION, Role.SMOOTH_SD, Role.FAMILY, Role.UNKNOWN),
)


class Headline(NamedTuple):
    text: str
    verdict: str


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    """Text, perhaps with a few bold words before it and a link to the book after it."""

    text: str
    lead: str = ""
    link: Link | None = None
    role: Literal["", "aside", "methods"] = ""


class Code(NamedTuple):
    text: str


class Table(NamedTuple):
    head: Sequence[str]
    rows: Sequence[Sequence[str]]


class Trace(NamedTuple):
    """The (chain, draw) values of one quantity, and which draws were divergent."""

    name: str
    draws: Array
    divergent: np.ndarray | None

    @property
    def compared(self) -> Array:
        """The chains to rank. A lone one's ranks are level whatever it does."""
        if len(self.draws) > 1 or self.draws.size == 1:
            return self.draws
        half = self.draws.size // 2
        return np.vstack([self.draws[0, :half], self.draws[0, -half:]])


class Traces(NamedTuple):
    """Trace and rank plots of some quantities, perhaps with their autocorrelation."""

    traces: Sequence[Trace]
    autocorrelation: bool = False


type Block = Headline | Heading | Paragraph | Code | Table | Picture | Traces


def outline(findings: Findings, voice: Voice, full: bool = False) -> Iterator[Block]:
    """Yield a report. A `full` one always has plots, digits and the paragraph."""
    run, said = findings.run, explain(findings, voice)
    yield Headline(headline(findings), findings.verdict)
    yield Paragraph(_source(run, voice), role="aside")
    outlook = [Paragraph(" ".join(said.outlook))] if said.outlook else []
    for place, cause in enumerate(said.causes):
        yield Heading("Another likely cause" if place else "The likely cause")
        yield from _cause(cause)
        yield from [] if place else outlook
        yield from [cause.picture] if cause.picture else []
    yield from [] if said.causes else outlook

    if said.problems:
        yield Heading("What the checks found")
    else:
        yield Paragraph(f"{methods.diagnostics(run)}. {LIMITS_OF_A_PASS}")
    for number, problem in enumerate(said.problems, 1):
        yield from _problem(problem, number)
    if run.parts:
        yield Paragraph("The worst values for each imputed data set:")
        rows = [[str(k), *worst_cells(part)] for k, part in enumerate(run.parts, 1)]
        yield Table(["data set", *DIAGNOSTICS], rows)
    suspects = most_suspect(findings, 2 if said.causes and not full else 3)
    plots = [Traces([trace(findings.troubled, row, voice.label) for row in suspects])]
    yield from plots if suspects and said.problems else []
    for note in said.notes:
        yield Paragraph(note, role="aside")

    if full or findings.verdict != "unusable":
        yield from _digits(findings, voice, full)
    if full and suspects and not said.problems:
        yield Heading("The chains")
        yield from plots
    if full:
        yield Heading("For the methods section")
        yield Paragraph(methods.paragraph(findings, voice), role="methods")
        yield Paragraph(methods.details(run), "Further details.", role="aside")


def headline(findings: Findings) -> str:
    """Give the verdict in a line, with what it does not cover."""
    fit, count = findings.run.fit, len(findings.problems)
    chains, draws = fit.shape
    line = f"{VERDICTS[findings.verdict].capitalize()}: "
    line += counted(count, "problem") if count else "No problem"
    line += f" found in {counted(chains, 'chain')} of {counted(draws, 'draw')}"
    if fit.record.prior_only:
        line += " from the prior alone"
    if findings.unchecked:
        line += f"; not checked: {', '.join(findings.unchecked)}"
    return f"{line}."


def worst_cells(run: Measurements) -> list[str]:
    """Give the run's worst value of each of the `DIAGNOSTICS`."""
    values = methods.worst(run)
    ess = [values[kind] for kind in ("ess_bulk", "ess_tail") if kind in values]
    return [
        values["rhat"].text if "rhat" in values else "undefined",
        min(ess).text if ess else "undefined",
        values["divergences"].text if "divergences" in values else "no record",
    ]


def in_reading_order(run: Measurements) -> list[int]:
    """List every quantity's row: the user's own, then the effects, then the rest."""
    place = {role: i for i, roles in enumerate(REPORTED) for role in roles}
    places = [place.get(each.role, len(REPORTED)) for each in run.model.quantities]
    return np.argsort(places, kind="stable").tolist()


def reported(run: Measurements) -> list[int]:
    """List the rows of the quantities that a paper might report."""
    model = run.model
    wanted = model.has_role(*(role for roles in REPORTED for role in roles))
    wanted &= model.effects | ~model.in_large_array
    wanted &= run.finite & ~run.constant
    return [row for row in in_reading_order(run) if wanted[row]]


def most_suspect(findings: Findings, most: int) -> list[int]:
    """List the rows of each finding's worst quantity, then its next; then by ESS."""
    run = findings.run
    suspects = [each.parameters for each in (*findings.causes, *findings.problems)]
    labels = (x[place] for place in range(most) for x in suspects if x[place:])
    named = [run.model.rows[label] for label in labels if label in run.model.rows]
    # A constant may be a copy of the data, and its plot would show nothing else.
    others = [row for row in np.argsort(run.ess).tolist() if not run.constant[row]]
    workings = set(np.flatnonzero(run.model.has_role(Role.WORKINGS, Role.PRIOR)))
    rows = [row for row in dict.fromkeys(named + others) if run.finite[row]]
    return sorted(rows, key=workings.__contains__)[:most]


def trace(run: Measurements, row: int, label: Callable[[str], str] = str) -> Trace:
    """Return what is plotted of a quantity."""
    name = label(run.labels[row])
    if run.parts:  # the imputations differ by design, so show one: the worst
        part = int(np.argmin([each.ess_bulk[row] for each in run.parts]))
        run, name = run.parts[part], f"{name}, in data set {part + 1}"
    return Trace(name, run.quantity(row), run.divergent)


def _source(run: Measurements, voice: Voice) -> str:
    """Say which fit this is, so that no report can be taken for another's."""
    record = run.fit.record
    judged = quantities(len(run.labels))
    if density := run.labels[run.size :]:
        judged += f", counting the log density ({density[0]})"
    facts = [judged, *methods.software(record)[:1]]
    if record.formula:
        facts.append(record.formula + (f", {record.family}" if record.family else ""))
    names = [voice.fit] if voice.fit != Voice().fit else []
    names += [some_of(record.files)] if record.files else []
    return (f"{' in '.join(names)}: " if names else "") + f"{'; '.join(facts)}."


def _cause(cause: Cause) -> Iterator[Block]:
    yield Paragraph(cause.evidence, f"{cause.title}.", cause.link)
    yield Paragraph(cause.remedy, "Try:")
    if cause.code:
        yield Code(cause.code)


def _problem(problem: Problem, number: int) -> Iterator[Block]:
    """Yield a problem; briefly, if a cause or an earlier problem has its cure."""
    advice, names, sentences = problem.advice, problem.parameters, [problem.seen]
    if names and problem.remedy:
        sentences.append(f"Where: {grouped(names, most=4)}.")
    elif names and problem.kind not in ("divergences", "separation", "unidentified"):
        sentences.append(f"Worst: {listed(names[:3])}.")
    if problem.remedy:
        sentences.append(advice.meaning)
    yield Paragraph(" ".join(sentences), f"{number}. {advice.title}.", advice.link)
    if problem.remedy:
        yield Paragraph(problem.remedy, "Try:")
    if problem.code:
        yield Code(problem.code)


def _digits(findings: Findings, voice: Voice, full: bool) -> Iterator[Block]:
    run = findings.run
    model, rows = run.model, reported(run)
    if not full:
        rows = [row for row in rows if model.effects[row] or run.heavy[row]] or rows
    room = MANY_ROWS if full else min(FEW_ROWS + len(run.fit.record.own), MANY_ROWS)
    shown = rows[:room]
    estimates = digits(findings, shown)
    if not any(each["median"].text for each in estimates):
        return

    yield Heading("The digits that this run supports")
    if findings.verdict == "unusable":
        yield Paragraph(
            "An MCSE cannot allow for the problems above, so they may be wrong.",
            "Do not report these yet.",
        )
    names = {row: methods.shown(model[row], voice) for row in shown}
    head = ["quantity", "mean", "SD", "2.5%", "97.5%", "P(>0)", "MCSE"]
    cells = [
        [names[row], *_cells(each, run.heavy[row], model[row].role)]
        for row, each in zip(shown, estimates, strict=True)
    ]
    filled = [i for i in range(len(head)) if any(row[i] for row in cells)]
    yield Table([head[i] for i in filled], [[row[i] for i in filled] for row in cells])

    remarks = [
        "MCSE is the Monte Carlo standard error of the mean, and sets the row's "
        "precision. That of an interval's end is usually two or three times as large."
    ]
    if run.fit.record.prior_only:
        remarks.insert(0, "These describe the prior, and not the data.")
    if run.parts:
        remarks.append("It leaves out what other imputations would change.")
    if heavy := [names[row] for row in shown if run.heavy[row]]:
        remarks.append(
            f"The median and its MCSE are given for {some_of(heavy)}, because the "
            "tail is too heavy for a reliable mean or SD."
        )
    if blank := [names[row] for row in shown if run.labels[row] in findings.unsteady]:
        remarks.append(f"The interval of {some_of(blank)} is too unsteady to report.")
    if left := len(rows) - len(shown):
        remarks.append(f"Left out for room: {quantities(left)}.")
    yield Paragraph(" ".join(remarks), link=ON_DIGITS, role="aside")


def _cells(estimates: Digits, heavy: bool, role: Role) -> list[str]:
    centre, share = estimates["median" if heavy else "mean"], estimates["p_positive"]
    # That an SD is positive is no finding.
    signed = role in (Role.OWN, *POPULATION) or 0 < share.value < 1
    return [
        f"median {centre.text}" if heavy else centre.text,
        *(estimates[name].text for name in ("sd", "q2.5", "q97.5")),
        share.text.replace(" ", "") if signed else "",  # so that no line breaks there
        two_digits(centre.mcse) if centre.mcse > 0 else "",
    ]
