"""The result of an audit, as a notebook or a script holds it."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mcmc_helpers._checks import whole_number
from mcmc_helpers.estimators.summary import COLUMNS

from ..batch import Source
from ..checks.digits import ESTIMATES, digits
from ..checks.verdict import Verdict
from .choosing import effects_first, worst_rows
from .methods import methods_paragraph
from .outline import outline
from .panels import of_worst
from .text import as_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

HEAVY = "The tail is too heavy for a reliable mean, so report the median."


class Report:
    """What `audit` found. Print it, or end a notebook's cell with it.

    Attributes
    ----------
    problems
        Why the run did not pass, in the order in which to mend them.
    causes
        What most likely went wrong, likeliest first. Each has a ``kind``, its
        ``parameters``, its ``evidence``, a ``remedy`` and the ``code`` to type. There
        are none if the run passed, or if the evidence is unclear.
    notes
        What was not assessed, or was assessed in another way.
    """

    def __init__(self, verdict: Verdict):
        self._verdict = verdict
        self.verdict = verdict.verdict
        self.problems = verdict.problems
        self.causes = verdict.causes
        self.notes = verdict.notes

    @property
    def passed(self) -> bool:
        """Whether the run could be checked, and no problem was found."""
        return not self.problems

    @cached_property
    def table(self) -> "DataFrame":
        """The `summary` of every quantity."""
        import pandas as pd

        run = self._verdict.run
        return pd.DataFrame(run.table, run.fit.labels, list(COLUMNS))

    @cached_property
    def digits(self) -> "DataFrame":
        """What to report of each quantity, the population-level effects first.

        Each of ``mean``, ``median``, ``q2.5``, ``q97.5`` and ``p_positive`` comes
        with its MCSE, as in ``mcse_mean``, and as text, as in ``text_mean``. The text
        is rounded so that twice the MCSE is at most one unit of its last digit. It is
        empty where the run supports no digit, and ``note`` says if a tail is to blame.
        An MCSE cannot allow for a bias, so mend the run's problems first.
        """
        import pandas as pd

        run = self._verdict.run
        rows = digits(run)
        columns = {
            f"{prefix}{name}": [row[name][place] for row in rows]
            for place, prefix in enumerate(("", "mcse_", "text_"))
            for name in ESTIMATES
        }
        columns["note"] = [HEAVY if heavy else "" for heavy in run.heavy[: len(rows)]]
        return pd.DataFrame(columns, run.fit.labels).iloc[effects_first(run)]

    def methods_paragraph(self) -> str:
        """Write the sentences for a paper, with the run's problems if it has any."""
        return methods_paragraph(self._verdict)

    def plot(self, most: int = 3) -> "Figure":
        """Draw trace and rank plots of the `most` worst quantities."""
        import matplotlib.pyplot as plt

        from .figure import draw

        rows = worst_rows(self._verdict, whole_number("most", most, 1))
        if not rows:
            raise ValueError("No quantity has only finite draws, so none is plotted.")
        figure = plt.figure()
        draw(figure, of_worst(self._verdict.run, rows))
        return figure

    def to_html(self, path: str | os.PathLike[str], book: str | None = None) -> None:
        """Save the report, its plots, digits and paragraph as one printable file.

        The file holds no data and no folder's name, and group-level effects are
        numbered in place of their speakers' or words' names. It replaces nothing but
        another web page. Chapters are links if `book` gives the site's address.
        """
        from .supplement import check_target, save, section, supplement

        record, target = self._verdict.run.fit.record, Path(path).expanduser()
        check_target(target, [str(target.parent / file) for file in record.files])
        source = Source(record.files, record.name)
        save(target, supplement([section(source, self._verdict, book)]))

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return as_text(outline(self._verdict))

    def _repr_html_(self) -> str:
        from .html import as_html, stylesheet, to_notebooks

        report = as_html(outline(self._verdict), to_notebooks)
        return f"<style>{stylesheet()}</style>\n{report}"

    def _repr_markdown_(self) -> str:
        from .markdown import as_markdown

        return as_markdown(outline(self._verdict))
