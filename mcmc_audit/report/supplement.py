"""Reports as one HTML file that can go to a reviewer: no data, paths or scripts."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..fit import Fit
from .explanation import Voice
from .html import as_html, plain, stylesheet
from .outline import Block
from .overview import Row, overview
from .text import on_site
from .wording import printable, some_of

BOOK = "Markov Chain Monte Carlo for Linguists"
MOST_LEVELS = 12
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
<footer>
{words}<p>Made by the audit of the book <cite>{book}</cite>, whose chapters are cited
above. ESS is effective sample size, MCSE is Monte Carlo standard error, and E-BFMI is
the estimated Bayesian fraction of missing information.</p></footer>
</body>
</html>
"""


class Section(NamedTuple):
    """All that a supplement keeps of a fit. JSON can hold it.

    `words` has the levels that were not numbered, by the name of their factor.
    """

    row: Row
    html: str
    words: dict[str, Sequence[str]] = {}


def numbering(fit: Fit) -> Voice:
    """Return the voice that numbers every level but those of the design."""
    model = fit.model

    def label(name: str) -> str:
        if name not in model.rows:  # the log density, or a variable that holds text
            return name.partition("[")[0]
        numbered = model.numbered[name]
        return name if numbered == model[name].shown else numbered

    return Voice(label=label, level=model.numbered_level, files=fit.record.files)


def section_html(name: str, blocks: Iterable[Block], book: str | None) -> str:
    html = as_html(blocks, on_site(book))
    return f'<section class="fit"><h2>{plain(name)}</h2>\n{html}</section>'


def document(sections: Sequence[Section], numbered: bool, title: str = BOOK) -> str:
    """Join the sections in a web page, which says so if their levels are `numbered`."""
    parts = [each.html for each in sections]
    if len(sections) > 1:
        rows = [each.row for each in sections]
        parts.insert(0, as_html(overview(rows), on_site(None)))
    return DOCUMENT.format(
        style=stylesheet("document.css") + stylesheet(),
        body="\n".join(parts),
        words=f"<p>{plain(remaining_words(sections))}</p>\n" if numbered else "",
        book=plain(title),
    )


def remaining_words(sections: Sequence[Section]) -> str:
    """Say which words from the data a supplement still holds."""
    factors = dict.fromkeys(
        f"{factor} ({some_of(levels, MOST_LEVELS)})"
        for section in sections
        for factor, levels in section.words.items()
    )
    sentence = (
        "In the supplement, speakers, words and other levels are numbered. It does "
        "show the names of files, variables and parameters, the formula, the priors, "
        "and any level that a coefficient is named after"
    )
    if factors:
        sentence += f". So it may show these levels: {'; '.join(factors)}"
    return printable(f"{sentence}.")


def check_target(path: Path, inputs: Iterable[str | Path]) -> None:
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


def save(path: Path, sections: Sequence[Section]) -> None:
    """Write the whole document or, if the disk is full, leave the old one as it was."""
    data = document(sections, numbered=True).encode("utf-8", errors="replace")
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
