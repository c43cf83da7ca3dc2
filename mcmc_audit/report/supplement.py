"""Reports as one HTML file that can go to a reviewer: no data, paths or scripts."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..batch import Source
from ..checks.verdict import Verdict
from .anonymity import anonymous
from .blocks import BOOK, Cell, Paragraph, on_site
from .html import as_html, plain, stylesheet
from .outline import outline
from .overview import overview, row

DOCUMENT = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Checks of the MCMC sampling</title>
<style>
{style}</style>
</head>
<body>
<main>
<h1>Checks of the MCMC sampling</h1>
{body}
</main>
<footer><p>Made by the audit of the book <cite>{book}</cite>, whose chapters are cited
above. ESS is effective sample size, MCSE is Monte Carlo standard error, and E-BFMI is
the estimated Bayesian fraction of missing information.</p></footer>
</body>
</html>
"""


class Section(NamedTuple):
    """All that a supplement keeps of a fit: its row in the overview, and its report."""

    row: list[Cell]
    html: str


def section(source: Source, verdict: Verdict | str, book: str | None = None) -> Section:
    """Write the section for a fit, given its verdict or the reason why it has none."""
    name = str(source.without_folders())
    address = on_site(book)
    if isinstance(verdict, str):
        # The reason is left out, since it may quote the file or its folder.
        html = as_html([Paragraph("This could not be read.", role="failed")], address)
    else:
        html = as_html(outline(verdict, full=True), address)
        html = anonymous(html, verdict.run.fit)
    html = f'<section class="fit"><h2>{plain(name)}</h2>\n{html}</section>'
    return Section(row(name, verdict), html)


def supplement(sections: Sequence[Section]) -> str:
    parts = [each.html for each in sections]
    if len(sections) > 1:
        table = overview([each.row for each in sections])
        parts.insert(0, as_html([table], on_site(None)))
    style = stylesheet("document.css") + stylesheet()
    return DOCUMENT.format(style=style, body="\n".join(parts), book=BOOK)


def check_target(path: Path, inputs: Iterable[str] = ()) -> None:
    """Refuse to write where a fit, or anything but a web page, would be lost."""
    if path.is_dir() or not path.resolve().parent.is_dir():
        raise ValueError(f"{path}: give a file's name, in a folder that exists.")
    if not path.is_file():
        return
    if any(os.path.exists(file) and path.samefile(file) for file in inputs):
        raise ValueError(f"{path} is a file to be audited. Give the report a new name.")
    if path.stat().st_size and path.resolve().suffix.lower() not in (".html", ".htm"):
        raise ValueError(
            f"{path} exists and is no web page, so it is left as it is. Give the "
            "report a name of its own, such as audit.html."
        )


def save(path: Path, document: str) -> None:
    """Write the whole document or, if the disk is full, leave the old one as it was."""
    data = document.encode("utf-8", errors="replace")
    if path.exists() and not path.is_file():  # a pipe, say
        path.write_bytes(data)
        return
    target = path.resolve()
    draft = target.with_name(f".audit-{os.urandom(6).hex()}")
    try:
        draft.write_bytes(data)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
