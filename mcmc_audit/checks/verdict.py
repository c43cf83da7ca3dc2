"""What an audit decides, as plain data for a report to show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mcmc_helpers._checks import Array

from ..report.wording import grouped
from .measuring import Measured


class Link(NamedTuple):
    """A section of the book, by its chapter's file name and its heading.

    Examples
    --------
    >>> link = Link("07-rhat", "Why 1.01?")
    >>> link.number, link.address
    (7, 'book/07-rhat.html#why-1-01')
    """

    chapter: str
    section: str

    @property
    def number(self) -> int:
        return int(self.chapter[:2])

    @property
    def anchor(self) -> str:
        return "-".join(re.findall("[a-z0-9]+", self.section.lower()))

    @property
    def address(self) -> str:
        """Its address, from the site's root."""
        return f"book/{self.chapter}.html#{self.anchor}"


class Advice(NamedTuple):
    """What a problem means, and what to do about it in the program that made the fit.

    The remedy is empty where a cause gives a better one.
    """

    title: str
    meaning: str
    remedy: str
    link: Link
    code: str = ""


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
        Its title, meaning, remedy, code and link.
    parameters
        All the quantities concerned, worst first.
    marginal
        Whether even the worst of them is only just past the limit.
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


@dataclass(frozen=True, repr=False, eq=False)
class Cause:
    """What most likely went wrong.

    Attributes
    ----------
    kind
        ``"too_short"``, ``"short_warmup"``, ``"funnel"``, ``"separation"``,
        ``"ridge"`` or ``"modes"``.
    parameters
        The quantities at fault, which need not be those with the worst diagnostics.
    evidence, picture
        Why this cause is named.
    remedy, code
        What to do, and what to type in the program that made the fit, if it is known.
    """

    kind: str
    title: str
    parameters: Sequence[str]
    evidence: str
    picture: Picture
    remedy: str
    code: str
    link: Link

    @property
    def section(self) -> str:
        return self.link.address

    def __repr__(self) -> str:
        return f"{self.title}: {self.evidence} {self.remedy} {self.code}".rstrip()


@dataclass(frozen=True, eq=False)
class Verdict:
    """All that an audit decides about a fit.

    Attributes
    ----------
    run
        The fit and its measurements.
    problems, causes
        In the order in which to mend them, and likeliest first.
    outlook
        Sentences to follow the causes: that the evidence for a cause is unclear,
        whether the trouble reaches the population-level effects, and whether a second
        chain is all that the run lacks.
    reached
        The population-level effects that a problem names; None if the names do not
        say which quantities those are.
    unchecked
        The checks that could not be made, such as ``"divergences"``.
    notes
        What was assessed in another way, or not at all.
    """

    run: Measured
    problems: list[Problem]
    causes: list[Cause]
    outlook: list[str]
    reached: list[str] | None
    unchecked: list[str]
    notes: list[str]

    @property
    def verdict(self) -> str:
        """One of ``"passed"``, ``"usable"`` and ``"unusable"``."""
        if not self.problems:
            return "passed"
        mild = all(
            p.kind in ("heavy_tail", "tree_depth") or (p.marginal and p.kind != "ebfmi")
            for p in self.problems
        )
        return "usable" if mild else "unusable"
