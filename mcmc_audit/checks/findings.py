"""What an audit decides, as plain data for a report to word."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .measurements import Measurements

MIXING = {"rhat", "ess_bulk", "ess_tail"}
# A heavy tail spoils only that quantity's mean, and deep trees only cost time.
HARMLESS = {"heavy_tail", "tree_depth"}

# A factor's level, a number, any of a few numbers, or a count's greatest value.
type Level = str | float | tuple[float, ...]
MAXIMUM = float("inf")
# Some rows of the data: each column's name, and its level in those rows.
type Cell = Sequence[tuple[str, Level]]


class Fact:
    """One thing that was seen, or one step of a cure: its name, and its values.

    Quantities are given by their labels, chains by a mask, and levels in a `Cell`.

    Examples
    --------
    >>> Fact("diverged", count=3, of=4000)["count"]
    3
    """

    def __init__(self, name: str, /, **values: Any):
        self.name, self.values = name, values

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    def __repr__(self) -> str:
        return f"Fact({self.name!r}, {self.values})"


@dataclass(frozen=True, eq=False)
class Finding:
    """A problem, or the cause of some problems.

    Attributes
    ----------
    kind
        A short name, such as ``"rhat"`` or ``"funnel"``.
    seen, cure
        The evidence, and what to do. A problem leaves its cure to the cause, if one
        is named.
    parameters
        The labels of the quantities concerned, worst first.
    marginal
        Whether even the worst of them is borderline.
    flat
        Whether it is a fault of the design that no prior makes up for.
    against
        A quantity to plot against the first parameter, in place of that one's trace.
    run
        The whole of one longer run, if it was seen only there.
    parts
        The imputations that show it, from 0. The evidence is from the first listed.
    """

    kind: str
    seen: Sequence[Fact]
    parameters: Sequence[str] = ()
    marginal: bool = False
    cure: Sequence[Fact] = ()
    flat: bool = False
    against: str = ""
    run: Measurements | None = None
    parts: Sequence[int] = ()

    @property
    def mild(self) -> bool:
        """Whether the effects can be reported in spite of this problem."""
        return self.kind in HARMLESS or (self.kind in MIXING and self.marginal)

    def fact(self, name: str) -> Fact | None:
        """Return the piece of evidence or the step of the cure that has this name."""
        return next((f for f in (*self.cure, *self.seen) if f.name == name), None)


@dataclass(frozen=True, eq=False)
class Findings:
    """All that an audit decides about a fit.

    Attributes
    ----------
    run
        The fit and its measurements.
    problems, causes
        In the order in which to mend them, and likeliest first.
    notes
        What deserves a look, or was assessed in another way, but fails no run.
    outlook
        What follows from the problems together: that their cause is unclear, say,
        or that they reach the effects.
    reached
        The effects that a problem or a cause names; None if the file does not say
        which quantities are effects.
    unchecked
        The checks that could not be made, such as ``"divergences"``.
    """

    run: Measurements
    problems: Sequence[Finding]
    causes: Sequence[Finding] = ()
    notes: Sequence[Fact] = ()
    outlook: Sequence[Fact] = ()
    reached: list[str] | None = None
    unchecked: list[str] = field(default_factory=list)

    @property
    def troubled(self) -> Measurements:
        """The run to look at: a whole longer one, if a problem was seen only there."""
        return next((each.run for each in self.problems if each.run), self.run)

    @property
    def unsteady(self) -> set[str]:
        """The quantities whose interval another run would move far."""
        facts = (problem.fact("unsteady_end") for problem in self.problems)
        return {label for fact in facts if fact for label in fact["names"]}

    @property
    def verdict(self) -> str:
        """One of ``"passed"``, ``"usable"`` and ``"unusable"``."""
        if not self.problems:
            return "passed"
        return "usable" if all(each.mild for each in self.problems) else "unusable"
