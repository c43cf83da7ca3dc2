"""The audit page's Python, which runs in the browser's worker beside the package.

Each public method answers one of the page's requests, by `tell`-ing it HTML to show.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from mcmc_audit.batch import Source, attempts, guarded
from mcmc_audit.checks.judging import judge
from mcmc_audit.checks.verdict import Link, Verdict
from mcmc_audit.readers import fits_in, group_files
from mcmc_audit.readers.files import Format, format_of
from mcmc_audit.report.blocks import Block, Paragraph
from mcmc_audit.report.choosing import effects_first
from mcmc_audit.report.html import as_html, plain
from mcmc_audit.report.outline import outline
from mcmc_audit.report.overview import overview
from mcmc_audit.report.panels import of_quantity
from mcmc_audit.report.supplement import Section, section, supplement

SLIDER = """\
<p class="control"><label for="burn-in-{number}">Burn-in</label>
<input id="burn-in-{number}" type="range" min="0" max="90" value="{percent}">
<output for="burn-in-{number}">{percent}%</output></p>"""
PICKER = """\
<h3>Look at any quantity</h3>
<p class="control"><label for="quantity-{number}">Quantity</label>
<select id="quantity-{number}"><option value="">Choose one</option>{options}
</select></p>
<div class="quantity"></div>"""
COPY = '<p><button type="button" class="copy">Copy the paragraph</button></p>'


@dataclass
class Entry:
    """What is kept of a fit once its draws are let go."""

    source: Source
    section: Section
    burn_in: float | None = None


class Session:
    """The fits of the latest drop. Only one of them is in memory at a time.

    Parameters
    ----------
    post
        Sends JSON to the page.
    chapters
        Those that the site has.
    book
        The site's public address, for the supplement's links, if it has one.
    """

    def __init__(self, post: Callable[[str], None], chapters: list[str], book: str):
        self._post, self._chapters, self._book = post, chapters, book
        self._entries: list[Entry] = []
        self._held: tuple[int, Verdict] | None = None

    def answer(self, request: str) -> None:
        arguments = json.loads(request)
        getattr(self, arguments.pop("task"))(**arguments)

    def audit(self, files: list[str], refused: list[str]) -> None:
        """Report on each fit in `files`. The page has spoken of the `refused` ones."""
        self._held = None
        self._entries = [
            Entry(Source([name]), section(Source([name]), "")) for name in refused
        ]
        runs = [list(map(str, run)) for run in group_files(files)] if files else []
        for done, run in enumerate(runs):
            self._tell("progress", name=str(Source(run)), done=done, of=len(runs))
            self._held = None
            with _at_hand(run):
                for entry in attempts(run, None, self._add):
                    self._entries.append(entry)
        self._tell_overview()

    def burn(self, number: int, share: float) -> None:
        self._held, entry = None, self._entries[number]
        entry.burn_in = share
        verdict = self._verdict(number)
        entry.section = section(entry.source, verdict, self._book)
        self._tell("report", number=number, html=self._report(verdict))
        self._tell_overview()

    def plot(self, number: int, row: int) -> None:
        verdict = self._verdict(number)
        if isinstance(verdict, str):
            block: Block = Paragraph(verdict)
        elif verdict.run.finite[row]:
            block = of_quantity(verdict.run, row)
        else:
            block = Paragraph("Some of its draws are not finite, so it has no plot.")
        self._tell("quantity", number=number, html=as_html([block], self._address))

    def download(self) -> None:
        self._tell("supplement", html=supplement([e.section for e in self._entries]))

    def _tell(self, news: str, **details: object) -> None:
        self._post(json.dumps({"news": news, **details}))

    def _address(self, link: Link) -> str | None:
        return f"../{link.address}" if link.chapter in self._chapters else None

    def _add(self, source: Source, verdict: Verdict | str) -> Entry:
        number, before, after = len(self._entries), "", ""
        if not isinstance(verdict, str):
            run = verdict.run
            if (share := run.fit.record.burn_in) is not None:
                before = SLIDER.format(number=number, percent=round(100 * share))
            rows = [*effects_first(run), *range(len(run.fit.labels), len(run.labels))]
            options = (f'<option value="{r}">{plain(run.labels[r])}' for r in rows)
            after = PICKER.format(number=number, options="".join(options))
        entry = Entry(source, section(source, verdict, self._book))
        html = (
            f'<section class="fit" data-number="{number}"><h2>{plain(str(source))}</h2>'
            f'{before}<div class="shown">{self._report(verdict)}</div>{after}</section>'
        )
        self._tell("fit", html=html, read=not isinstance(verdict, str))
        self._held = (
            None if isinstance(verdict, str) or source.name else (number, verdict)
        )
        return entry

    def _report(self, verdict: Verdict | str) -> str:
        if isinstance(verdict, str):
            blocks = [
                Paragraph("This could not be read.", role="failed"),
                Paragraph(verdict),
            ]
            return as_html(blocks, self._address)
        return as_html(outline(verdict, full=True), self._address) + COPY

    def _tell_overview(self) -> None:
        rows = [entry.section.row for entry in self._entries]
        html = as_html([overview(rows)], self._address) if rows[1:] else ""
        self._tell("overview", html=html)

    def _verdict(self, number: int) -> Verdict | str:
        """Return a fit's verdict, reading its files again unless it is the one held."""
        if self._held and self._held[0] == number:
            return self._held[1]
        self._held, entry = None, self._entries[number]
        verdict = guarded(entry.source.files, partial(_read_again, entry))
        if isinstance(verdict, str):
            return f"{verdict} If the file has changed since, drop it again."
        self._held = number, verdict
        return verdict


def _read_again(entry: Entry) -> Verdict:
    with _at_hand(entry.source.files):
        found = dict(fits_in(*entry.source.files, burn_in=entry.burn_in))
        return judge(found[entry.source.name]())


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
