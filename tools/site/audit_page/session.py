"""The audit page's Python, which runs in the browser's worker beside the package.

Each public method answers one of the page's requests. The page keeps the answers, so
that cancelling, which ends the worker, loses no finished report.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mcmc_audit.batch import Audit, from_files
from mcmc_audit.readers import group_files
from mcmc_audit.readers.files import Format, format_of
from mcmc_audit.report.explanation import Link
from mcmc_audit.report.html import as_html, plain
from mcmc_audit.report.outline import Block, Paragraph, Traces, in_reading_order, trace
from mcmc_audit.report.overview import Row, overview
from mcmc_audit.report.supplement import Section, document, remaining_words

SLIDER = """\
<p class="control"><label>Burn-in
<input type="range" min="0" max="90" value="{percent}"></label>
<output>{percent}%</output></p>"""
PICKER = """\
<h3>Look at any quantity</h3>
<p class="control"><label>Quantity
<select aria-label="Quantity"><option value="">Choose one</option>{options}</select>
</label></p>
<div class="quantity"></div>"""
CHANGED = "If the file has changed since, drop it again."


class Session:
    """Answers for the page. Only one fit is in memory at a time.

    Parameters
    ----------
    chapters
        Those that the site has.
    book, title
        The site's public address, if it has one, and its title, for the supplement.
    """

    def __init__(self, chapters: list[str], book: str, title: str):
        self._chapters, self._book, self._title = chapters, book, title
        self._held: tuple[object, Audit] | None = None

    def answer(self, request: str) -> str:
        arguments = json.loads(request)
        return json.dumps(getattr(self, arguments.pop("task"))(**arguments))

    def group(self, files: list[str]) -> list[list[str]]:
        """Sort the files into runs."""
        return [list(map(str, run)) for run in group_files(files)]

    def audit(
        self, files: list[str], burn_in: float | None = None, name: str | None = None
    ) -> list[dict[str, Any]]:
        """Report on each fit in the files of one run, or on the one of that `name`."""
        self._held = None
        with _at_hand(files):
            return list(map(self._shown, from_files(files, burn_in, name)))

    def plot(
        self, files: list[str], burn_in: float | None, name: str | None, row: int
    ) -> str:
        """Plot a quantity. Its fit is held until another is plotted or audited."""
        source = files, burn_in, name
        if not self._held or self._held[0] != source:
            self._held = None
            with _at_hand(files):
                self._held = source, next(from_files(*source))
        audit = self._held[1]
        if audit.findings is None:
            block: Block = Paragraph(f"{audit.error} {CHANGED}")
        elif audit.findings.run.finite[row]:
            block = Traces([trace(audit.findings.run, row)], autocorrelation=True)
        else:
            block = Paragraph("Some of its draws are not finite, so it has no plot.")
        return as_html([block], self._address)

    def overview(self, rows: list[list[Any]]) -> str:
        return as_html(overview([Row(*row) for row in rows]), self._address)

    def supplement(self, sections: list[Any]) -> dict[str, str]:
        """Join the fits' sections. A file that the page refused has only its name."""
        kept = [
            Audit([each]).section()
            if isinstance(each, str)
            else Section(Row(*each[0]), *each[1:])
            for each in sections
        ]
        html = document(kept, numbered=True, title=self._title)
        return {"html": html, "words": remaining_words(kept)}

    def _address(self, link: Link) -> str | None:
        return f"../{link.address}" if link.chapter in self._chapters else None

    def _shown(self, audit: Audit) -> dict[str, Any]:
        slider, picker = "", ""
        if audit.findings:
            run = audit.findings.run
            if (share := run.fit.record.burn_in) is not None:
                slider = SLIDER.format(percent=round(100 * share))
            picker = PICKER.format(
                options="".join(
                    f'<option value="{row}">{plain(run.labels[row])}'
                    for row in in_reading_order(run)
                )
            )
        blocks = audit.blocks(full=True, slider=bool(slider))
        return {
            "name": audit.name,
            "title": audit.title(folders=True),
            "slider": slider,
            "report": as_html(blocks, self._address),
            "picker": picker,
            "row": audit.row(folders=True),
            "section": audit.section(self._book),
        }


@contextmanager
def _at_hand(files: Sequence[str]) -> Iterator[None]:
    """Work on a copy of a netCDF file, as pyfive cannot map a dropped one."""
    path = Path(files[0])
    with ExitStack() as stack:
        with suppress(ValueError, OSError):  # the reader will meet these, and explain
            if format_of(path) == Format.NETCDF:
                folder = stack.enter_context(TemporaryDirectory())
                Path(folder, path).parent.mkdir(exist_ok=True)
                Path(folder, path).write_bytes(path.read_bytes())
                stack.enter_context(chdir(folder))
        yield
