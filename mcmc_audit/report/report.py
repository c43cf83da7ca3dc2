"""The result of an audit, as a notebook or a script holds it."""

import math
import os
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mcmc_helpers._checks import whole_number
from mcmc_helpers.estimators.summary import COLUMNS

from ..checks.digits import ESTIMATES, digits
from ..checks.findings import Findings
from . import methods
from .explanation import Voice, explain
from .outline import in_reading_order, most_suspect, outline, reported, trace
from .text import as_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

HEAVY = "The tail is too heavy for a reliable mean, so report the median."
UNSTEADY = f"{HEAVY} The ends of the interval are too unsteady to report."
# The keys of the JSON for the worst value of each diagnostic.
EXTREMES = {
    "max_rhat": "rhat",
    "min_ess_bulk": "ess_bulk",
    "min_ess_tail": "ess_tail",
    "min_ebfmi": "ebfmi",
    "divergences": "divergences",
    "tree_depth_hits": "tree_depth",
}


class Report:
    """What `audit` found. Print it, or end a notebook's cell with it.

    Attributes
    ----------
    verdict
        ``"passed"`` if no problem was found; ``"usable"`` if there was one, but the
        effects can be reported as the report says; or else ``"unusable"``.
    problems
        Why the run did not pass, in the order in which to mend them.
    causes
        What most likely went wrong, likeliest first. Each has a ``kind``, its
        ``parameters``, its ``evidence``, a ``remedy`` and the ``code`` to type. There
        are none if the run passed, or if the evidence is unclear.
    notes
        What is worth knowing but is no problem, such as what was not assessed.
    """

    def __init__(self, findings: Findings):
        self._findings, self.verdict = findings, findings.verdict
        self._voice = Voice(variable_of(findings.run.fit.record.name))
        said = explain(findings, self._voice)
        self.problems, self.causes, self.notes = said.problems, said.causes, said.notes

    @property
    def passed(self) -> bool:
        """Whether the run could be checked, and no problem was found."""
        return self.verdict == "passed"

    @cached_property
    def table(self) -> "DataFrame":
        """The `summary` of every quantity."""
        import pandas as pd

        run = self._findings.run
        return pd.DataFrame(run.table, run.labels, list(COLUMNS))[: run.size]

    @cached_property
    def digits(self) -> "DataFrame":
        """What to report of each quantity, your own and the effects first.

        Each of ``mean``, ``sd``, ``median``, ``q2.5``, ``q97.5`` and ``p_positive``
        comes with its MCSE, as in ``mcse_mean``, and as text, as in ``text_mean``. A
        row has one precision: the coarsest at which rounding cannot move the mean by
        more than twice its MCSE. A text is empty where the run supports no digit, and
        ``note`` says if a tail is to blame. An MCSE cannot allow for a bias, so mend
        the run's problems first.
        """
        import pandas as pd

        columns = digit_columns(self._findings)
        labels = columns.pop("quantity")
        return pd.DataFrame(columns, labels)

    def methods_paragraph(self) -> str:
        """Write the sentences for a paper, with the run's problems if it has any."""
        return methods.paragraph(self._findings, self._voice)

    def plot(self, most: int = 3) -> "Figure":
        """Draw trace and rank plots of the `most` worst quantities."""
        import matplotlib.pyplot as plt

        from mcmc_helpers.plots import plot_ranks, plot_trace
        from mcmc_helpers.style import TARGET, as_text

        rows = most_suspect(self._findings, whole_number("most", most, 1))
        if not rows:
            raise ValueError(
                "No quantity has finite draws that vary, so none is drawn."
            )
        figure = plt.figure(figsize=(7, 0.6 + 1.8 * len(rows)), layout="constrained")
        axes = figure.subplots(len(rows), 2, squeeze=False, width_ratios=[3, 2])
        for row, (first, second) in zip(rows, axes, strict=True):
            each = trace(self._findings.run, row)
            plot_trace(each.draws, name="", ax=first)
            first.set_title(as_text(each.name), loc="left")
            plot_ranks(each.compared, ax=second)
            if each.divergent is not None and each.divergent.any():
                steps, values = each.divergent.nonzero()[1], each.draws[each.divergent]
                first.plot(steps + 1, values, "v", color=TARGET, mec="white")
                first.set_xlabel("draw (triangles mark divergences)")
        return figure

    def to_html(self, path: str | os.PathLike[str], book: str | None = None) -> str:
        """Save the report, its plots, digits and paragraph as one printable file.

        The file holds no data and no folder's name, and speakers, words and other
        levels are numbered. The sentence that is returned says which words from the
        data remain. It replaces nothing but another web page. Chapters are links if
        `book` gives the site's address.
        """
        from ..batch import Audit, save_supplement

        record = self._findings.run.fit.record
        audit = Audit(record.files, record.name, self._findings)
        return save_supplement([audit], path, book)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return as_text(outline(self._findings, self._voice))

    def _repr_html_(self) -> str:
        from .html import styled, to_notebooks

        return styled(outline(self._findings, self._voice), to_notebooks)


def variable_of(name: str | None) -> str:
    """Say what R code should call a fit that was saved under this name.

    A list that was saved by itself has no name, so neither have the fits in it. Nor has
    one whose place is told in words, as in "x (attribute model)".

    >>> variable_of("m1"), variable_of("fits$a"), variable_of("$a"), variable_of(None)
    ('m1', 'fits$a', 'fit', 'fit')
    """
    return name if name and name[0] not in "$[@(" and " (" not in name else Voice().fit


def digit_columns(findings: Findings) -> dict[str, list[Any]]:
    """Give the columns of `Report.digits`, and its labels under "quantity"."""
    run = findings.run
    order, found = in_reading_order(run)[: run.size], digits(findings)
    columns: dict[str, list[Any]] = {"quantity": [run.labels[row] for row in order]}
    for place, prefix in enumerate(("", "mcse_", "text_")):
        for name in ESTIMATES:
            columns[prefix + name] = [found[row][name][place] for row in order]
    notes = {run.labels[row]: HEAVY for row in order if run.heavy[row]}
    notes |= dict.fromkeys(findings.unsteady, UNSTEADY)
    return columns | {"note": [notes.get(label, "") for label in columns["quantity"]]}


def as_data(findings: Findings, voice: Voice) -> dict[str, Any]:
    """Give only what strict JSON can hold: what is undefined or infinite is None."""
    run, said = findings.run, explain(findings, voice)
    values = {kind: diagnostic.value for kind, diagnostic in methods.worst(run).items()}
    rows = reported(run)

    def fields(finding: Any, *names: str) -> dict[str, Any]:
        keys = ("kind", *names, "parameters", "remedy", "code", "section")
        return {key: getattr(finding, key) for key in keys}

    return {
        "verdict": findings.verdict,
        "passed": findings.verdict == "passed",
        "chains": run.fit.shape[0],
        "draws": run.fit.shape[1],
        "quantities": run.size,
        "imputations": run.fit.record.imputations,
        **{key: _number(values.get(kind, math.nan)) for key, kind in EXTREMES.items()},
        "unchecked": findings.unchecked,
        "problems": [fields(each, "seen", "marginal") for each in said.problems],
        "causes": [fields(each, "evidence") for each in said.causes],
        "effects_reached": findings.reached,
        "notes": said.outlook + said.notes,
        "digits": {
            run.labels[row]: {
                name: {"value": _number(value), "mcse": _number(mcse), "text": text}
                for name, (value, mcse, text) in estimates.items()
            }
            for row, estimates in zip(rows, digits(findings, rows), strict=True)
        },
        "methods": methods.paragraph(findings, voice),
    }


def _number(value: float) -> float | None:
    return value if math.isfinite(value) else None
