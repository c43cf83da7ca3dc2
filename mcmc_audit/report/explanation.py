"""Findings in words: the one place where data become sentences."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..checks.findings import Findings
from ..checks.verdict import Cause, Link, Picture, Problem

__all__ = ["Cause", "Explanation", "Link", "Picture", "Problem", "Voice", "explain"]


class Voice(NamedTuple):
    """How a report names things, which depends on where it will be read."""

    fit: str = "fit"
    label: Callable[[str], str] = str
    level: Callable[[str, str], str] = lambda column, level: level
    files: Sequence[str] = ()
    slider: bool = False


class Explanation(NamedTuple):
    problems: list[Problem]
    causes: list[Cause]
    outlook: list[str]
    notes: list[str]


def explain(findings: Findings, voice: Voice | None = None) -> Explanation:
    """Word the findings."""
    return Explanation(
        findings.problems, findings.causes, findings.outlook, findings.notes
    )
