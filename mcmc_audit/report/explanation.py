"""Findings in words: the one place where data become sentences."""

import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from string import Formatter
from typing import Any, NamedTuple

import numpy as np

from mcmc_helpers._checks import Array

from ..checks.findings import MAXIMUM, Cell, Fact, Finding, Findings, Level
from . import advice, wording
from .advice import Advice, Link
from .refit import refit
from .wording import counted, grouped, listed, printable

__all__ = ["Cause", "Explanation", "Link", "Picture", "Problem", "Voice", "explain"]


class Voice(NamedTuple):
    """How a report names things, which depends on where it will be read.

    Attributes
    ----------
    fit
        The fit's variable in R.
    label, level
        What to show for a quantity's label, and for a column's level.
    files
        The run's files, as a command would be given them.
    slider
        Whether the burn-in is set with a slider, and not on the command line.
    """

    fit: str = "fit"
    label: Callable[[str], str] = str
    level: Callable[[str, str], str] = lambda column, level: level
    files: Sequence[str] = ()
    slider: bool = False


class Picture(NamedTuple):
    """The (chain, draw) values `y`, as traces, or as points against `x` if it is given.

    The draws that are `marked` were divergent.
    """

    caption: str
    y_label: str
    y: Array
    x_label: str = "draw"
    x: Array | None = None
    marked: np.ndarray | None = None


@dataclass(frozen=True, repr=False)
class Problem:
    """One reason why a run did not pass.

    Attributes
    ----------
    kind
        A short name, such as ``"rhat"`` or ``"divergences"``.
    seen
        What was seen, in a sentence or two.
    advice
        Its title, meaning and link, with its `remedy` and `code`. Those are empty
        where a cause or another problem has the cure.
    parameters
        All the quantities concerned, worst first.
    marginal
        Whether even the worst of them is borderline.
    """

    kind: str
    seen: str
    advice: Advice
    parameters: Sequence[str] = ()
    marginal: bool = False

    @property
    def remedy(self) -> str:
        return self.advice.remedy

    @property
    def code(self) -> str:
        return self.advice.code

    @property
    def section(self) -> str:
        return self.advice.link.address

    def __repr__(self) -> str:
        where = f" Where: {grouped(self.parameters)}." if self.parameters else ""
        return f"{self.advice.title}: {self.seen}{where}"


@dataclass(frozen=True, repr=False, eq=False)
class Cause:
    """What most likely went wrong.

    Attributes
    ----------
    kind
        ``"too_short"``, ``"short_warmup"``, ``"funnel"``, ``"separation"``,
        ``"unidentified"``, ``"unscaled"``, ``"ridge"`` or ``"modes"``.
    parameters
        The quantities at fault, which need not be those with the worst diagnostics.
    evidence, picture
        Why this cause is named.
    remedy, code
        What to do, and what to type. One line of code has all of a report's changes.
    """

    kind: str
    title: str
    parameters: Sequence[str]
    evidence: str
    picture: Picture | None
    remedy: str
    code: str
    link: Link

    @property
    def section(self) -> str:
        return self.link.address

    def __repr__(self) -> str:
        return f"{self.title}: {self.evidence} {self.remedy} {self.code}".rstrip()


class Explanation(NamedTuple):
    problems: list[Problem]
    causes: list[Cause]
    outlook: list[str]
    notes: list[str]


def explain(findings: Findings, voice: Voice | None = None) -> Explanation:
    """Word the findings."""
    writer = Writer(findings, voice or Voice())
    return Explanation(
        list(map(writer.problem, findings.problems)),
        list(map(writer.cause, findings.causes)),
        [writer.said([fact], advice.OUTLOOK) for fact in findings.outlook],
        [writer.said([fact], advice.NOTES) for fact in findings.notes],
    )


class Writer(Formatter):
    """Fills the templates in. A format specification names one of its `styles`."""

    def __init__(self, findings: Findings, voice: Voice):
        self.findings, self.voice, self.fit = findings, voice, findings.run.fit

    @property
    def styles(self) -> dict[str, Callable[[Any], str]]:
        return {
            "name": self.voice.label,
            "names": self.names,
            "coefs": lambda coefs: self.names(x.label for x in coefs),
            "cell": self.cell,
            "never": lambda cell: self.cell(cell, "is never"),
            "where": lambda cell: f" where {self.cell(cell)}" if cell else "",
            "evidence": lambda finding: self.said(finding.seen, advice.SEEN),
            "chains": wording.chain_numbers,
            "quantities": wording.quantities,
            "value": wording.three_digits,
            "correlation": wording.short_of_one,
            "places": wording.places,
            "list": lambda items: listed(list(map(str, items))),
            "sum": " + ".join,
            "was": lambda count: counted(count, "was", "were"),
            "times": lambda times: f"{times:,.1f}".removesuffix(".0") + " times",
            "percent": lambda share: f"{100 * share:g}%",
        }

    def format_field(self, value: Any, format_spec: str) -> str:
        """Also write ``#noun`` as a count, and ``beside DIGITS LIMIT`` as `rounded`."""
        if style := self.styles.get(format_spec):
            return style(value)
        if format_spec.startswith("#"):
            return counted(value, format_spec[1:])
        if format_spec.startswith("beside"):
            _, digits, limit = format_spec.split()
            return wording.rounded(value, int(digits), float(limit))
        return format(value, format_spec)

    def said(self, facts: Iterable[Fact], table: Mapping[str, str]) -> str:
        setting = self.fit.program.acceptance_setting
        said = (self.format(table[x.name], setting=setting, **x.values) for x in facts)
        return printable(" ".join(dict.fromkeys(said)))

    def labels(self, labels: Iterable[str]) -> list[str]:
        return list(map(self.voice.label, labels))

    def names(self, labels: Iterable[str]) -> str:
        shown = self.labels(labels)
        return listed(shown) if len(shown) <= 3 else grouped(shown)

    def cell(self, cell: Cell, verb: str = "is") -> str:
        return listed([f"{name} {verb} {self.level(name, x)}" for name, x in cell])

    def level(self, column: str, level: Level) -> str:
        if isinstance(level, str):
            return self.voice.level(column, level)
        if level == MAXIMUM:
            return "at its maximum"
        return listed([f"{each:g}" for each in np.ravel(level)], "or")

    def problem(self, problem: Finding) -> Problem:
        title, meaning, link, *_ = advice.PROBLEMS[problem.kind]
        if problem.marginal:
            title += " (borderline)"
        # These problems have no section but that of their cause.
        causes = self.findings.causes
        for cause in [x for x in causes if problem.kind in (x.kind, "divergences")][:1]:
            link = self.link(cause, advice.CAUSES[cause.kind][1])
        link = self.link(problem, link)
        told = Advice(title, meaning, link, self.remedy(problem), self.code(problem))
        names = self.labels(problem.parameters)
        return Problem(problem.kind, self.seen(problem), told, names, problem.marginal)

    def cause(self, cause: Finding) -> Cause:
        title, link = advice.CAUSES[cause.kind]
        return Cause(
            cause.kind,
            _variant(cause, advice.TITLES, title),
            self.labels(cause.parameters),
            self.seen(cause),
            self.picture(cause) if cause.parameters else None,
            self.remedy(cause),
            self.code(cause),
            self.link(cause, link),
        )

    def seen(self, finding: Finding) -> str:
        seen = self.said(finding.seen, advice.SEEN)
        if not finding.parts:
            return seen
        first, *others = (str(part + 1) for part in finding.parts)
        likewise = f" Likewise in {listed(others)}." if others else ""
        return f"Imputation {first}: {seen}{likewise}"

    def link(self, finding: Finding, usual: Link) -> Link:
        link, program = _variant(finding, advice.LINKS, usual), self.fit.program
        if program.trees:
            return advice.FOR_TREES.get(link, link)
        return advice.FOR_FORMULAS.get(link, link) if program.writes_model else link

    def remedy(self, finding: Finding) -> str:
        on_a_page = advice.WITH_A_SLIDER if self.voice.slider else {}
        return self.said(finding.cure, advice.CURES | on_a_page)

    def code(self, finding: Finding) -> str:
        """Give the line with every change, if this finding is the first to have one."""
        voice, every = self.voice, (*self.findings.causes, *self.findings.problems)
        if (step := finding.fact("more_burn_in")) and not voice.slider:
            files = shlex.join(voice.files or self.fit.record.files)
            command = f"mcmc-audit --burn-in {step['share']:g} {files}"
            return printable(command) if files else ""

        def line(findings: Iterable[Finding]) -> str:
            steps = (step for each in findings for step in each.cure)
            return printable(refit(self.fit, steps, voice.fit, voice.label))

        first = next((each for each in every if line([each])), None)
        return line(every) if finding is first else ""

    def picture(self, cause: Finding) -> Picture:
        run = cause.run or self.findings.run
        run = run.parts[cause.parts[0]] if cause.parts else run
        caption, first = advice.CAPTIONS[cause.kind], cause.parameters[0]
        x, x_label = run.quantity(first), self.voice.label(first)
        marked = run.divergent if cause.kind == "funnel" else None
        if not cause.against:
            return Picture(caption, x_label, x, marked=marked)
        y, y_label = run.quantity(cause.against), self.voice.label(cause.against)
        if cause.kind == "funnel":
            x, x_label = np.log(x.clip(x[x > 0].min())), f"log of {x_label}"
            caption = f"The effect spreads out as the SD grows. {caption}"
        return Picture(caption, y_label, y, x_label, x, marked)


def _variant[T](finding: Finding, variants: Mapping[str, T], usual: T) -> T:
    return next((variants[name] for name in variants if finding.fact(name)), usual)
