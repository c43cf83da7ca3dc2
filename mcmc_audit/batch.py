"""Audit many fits, for the command, the audit page and the R package alike.

Whatever goes wrong with one fit spares the others. HTML is imported only where it is
written, so that the command starts quickly.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .checks.findings import Findings
from .checks.judging import judge
from .fit import Fit
from .readers import fits_in, fits_in_bytes
from .readers.files import SHRINK
from .report import methods
from .report.explanation import Voice
from .report.outline import Block, Headline, Paragraph, outline
from .report.overview import Row, overview, row_of
from .report.report import as_data, digit_columns, variable_of
from .report.text import as_text, on_site
from .report.wording import printable

if TYPE_CHECKING:
    from .report.supplement import Section

UNREAD = Headline("This could not be read.", "unusable")


@dataclass(frozen=True)
class Audit:
    """The findings on one fit, or the `error` that kept it from having any.

    `name` is its name in R, if the files hold several fits or there are no files.
    `variable` is what the suggested code calls it.
    """

    files: Sequence[str]
    name: str | None = None
    findings: Findings | None = None
    error: str | None = None
    variable: str = "fit"

    @property
    def voice(self) -> Voice:
        return Voice(fit=self.variable, files=self.files)

    def title(self, folders: bool = False) -> str:
        """Name the fit by its first file.

        >>> Audit(["vot_1.csv", "vot_2.csv"]).title(), Audit(["a.RData"], "m1").title()
        ('vot_1.csv and 1 more', 'm1 in a.RData')
        """
        parts = [self.name] if self.name else []
        if self.files:
            first, *rest = self.files
            more = f" and {len(rest):,} more" if rest else ""
            parts.append((first if folders else Path(first).name) + more)
        return printable(" in ".join(parts)) or "The run"

    def blocks(self, full: bool = False, slider: bool = False) -> list[Block]:
        """Lay the report out, for a page that has a `slider` for the burn-in or not."""
        if self.findings is None:
            return [UNREAD, *map(Paragraph, str(self.error).split("\n"))]
        return list(outline(self.findings, self.voice._replace(slider=slider), full))

    def text(self, book: str | None = None) -> str:
        return as_text(self.blocks(), book)

    def html(self, book: str | None = None) -> str:
        """Write the report with its plots and styles, to stand within a web page."""
        return _styled(self.blocks(), book)

    def paragraph(self) -> str:
        return methods.paragraph(self.findings, self.voice) if self.findings else ""

    def data(self) -> dict[str, Any]:
        """Give the fit's object in the command's JSON."""
        source: dict[str, Any] = {"files": list(self.files)}
        if self.name:
            source["name"] = self.name
        if self.findings is None:
            return source | {"error": self.error}
        return source | as_data(self.findings, self.voice)

    def digits(self) -> dict[str, list[Any]]:
        """Give the columns of `Report.digits`, and its labels under "quantity"."""
        return digit_columns(self.findings) if self.findings else {}

    def row(self, folders: bool = False) -> Row:
        name = self.title(folders)
        return row_of(name, self.findings) if self.findings else Row(name)

    def section(self, book: str | None = None) -> "Section":
        """Write the fit's part of a supplement, in which levels are numbered."""
        from .report.supplement import Section, numbering, section_html

        if self.findings is None:
            # Its name in a list, and the reason, may quote the data or a folder.
            name = Audit(self.files, self.name and "A fit").title()
            return Section(Row(name), section_html(name, [UNREAD], book))
        fit = self.findings.run.fit
        place = fit.record.place
        name = Audit(self.files, place and f"Fit {place}").title()
        html = section_html(name, outline(self.findings, numbering(fit), True), book)
        return Section(row_of(name, self.findings), html, fit.model.design_factors)


def from_files(
    files: Sequence[str], burn_in: float | None = None, only: str | None = None
) -> Iterator[Audit]:
    """Audit each fit in the files of one run, or `only` the one of that name.

    Each is read when it is asked for, so one at a time need be in memory.
    """
    try:
        found = fits_in(*files, burn_in=burn_in)
    except Exception as error:
        yield Audit(files, error=_reason(error, files))
        return
    for name, read in found:
        if only in (None, name):
            yield _audit(files, name, read)


def from_r(data: bytes, variable: str = "fit") -> list[Audit]:
    """Audit each fit in the object that R has serialized and knows as `variable`.

    Raises
    ------
    ValueError
        If it holds no fit that can be read.
    """
    found = fits_in_bytes(data)
    audits = [_audit([], variable + (name or ""), read) for name, read in found]
    if all(audit.error for audit in audits):
        raise ValueError(audits[0].error)
    return audits


def overview_text(audits: Sequence[Audit]) -> str:
    return as_text(overview([audit.row() for audit in audits]))


def overview_html(audits: Sequence[Audit]) -> str:
    return _styled(list(overview([audit.row() for audit in audits])), None)


def page(audits: Sequence[Audit], book: str | None = None) -> str:
    """Write the full reports as a web page for the user's own eyes, with real names."""
    from .report.supplement import Section, document, section_html

    sections = [
        Section(audit.row(), section_html(audit.title(), audit.blocks(True), book))
        for audit in audits
    ]
    return document(sections, numbered=False)


def save_supplement(
    audits: Sequence[Audit], path: str | os.PathLike[str], book: str | None = None
) -> str:
    """Write the supplement, and say which words from the data it holds."""
    from .report.supplement import check_target, remaining_words, save

    target = Path(path).expanduser()
    check_target(target, [target.parent / x for each in audits for x in each.files])
    sections = [audit.section(book) for audit in audits]
    save(target, sections)
    return remaining_words(sections)


def _styled(blocks: list[Block], book: str | None) -> str:
    from .report.html import styled

    return styled(blocks, on_site(book))


def _audit(files: Sequence[str], name: str | None, read: Callable[[], Fit]) -> Audit:
    try:
        return Audit(files, name, judge(read()), variable=variable_of(name))
    except Exception as error:  # Python's own exit code, 1, would mean "problems found"
        return Audit(files, name, error=_reason(error, files))


def _reason(error: Exception, files: Sequence[str]) -> str:
    """Say why a fit was not audited, and name its file."""
    match error:
        case ValueError():
            reason = str(error)
        case MemoryError():
            reason = f"the run does not fit in this computer's memory. {SHRINK}"
        case ImportError():  # in a web page, for netCDF of a rarer kind
            reason = (
                f"reading it needs {error.name}, which is not at hand here. Install "
                "the book's package with pip install . and give the file to mcmc-audit."
            )
        case _:
            reason = f"the audit could not finish ({type(error).__name__}: {error})."
    if files and not any(Path(file).name in reason for file in files):
        reason = f"{files[0]}: {reason}"
    return "\n".join(map(printable, reason.split("\n")))
