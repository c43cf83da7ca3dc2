"""The ``mcmc-audit`` command: `read_draws` and `audit`, from a terminal."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from .batch import Audit, from_files
from .readers import group_files
from .report.overview import Row, like_runs, overview
from .report.text import WIDTH, as_text

if TYPE_CHECKING:
    from .report.supplement import Section

PASSED, PROBLEMS, FAILED, INTERRUPTED = 0, 1, 2, 130


class Result(NamedTuple):
    """What the options ask for of one fit, so that its draws can be let go."""

    code: int
    error: str | None
    row: Row
    data: dict[str, Any]
    report: str
    paragraph: str
    section: "Section | None"


def main(arguments: Sequence[str] | None = None) -> int:
    """Print the audit of the files named in `arguments`, and return the exit code."""
    gc.freeze()  # the modules stay, so the collector need not search them
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that cannot show a name in IPA should still show the report.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(options)
    except OSError as error:
        sys.stdout = io.StringIO()  # or Python would try again on leaving
        if not isinstance(error, BrokenPipeError):  # head, say, has seen enough
            _tell(f"the report could not be written: {error.strerror or error}.")
    except MemoryError:
        _tell("this computer ran out of memory.")
    except ValueError as error:
        _tell(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    return FAILED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mcmc-audit",
        description="Check MCMC runs, and explain any problem. Files that are chains "
        "of one run are one fit; every other file is a fit of its own.",
        epilog="Exit code, the worst of all fits: 0 passed, 1 usable or not "
        "usable, 2 a file could not be read or the report could not be written.",
    )
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        metavar="FILE",
        help="a fit saved from R (.rds, .RData), Stan's CSV files, a table of draws, "
        "ArviZ netCDF, or the logs of BEAST (.log) or MrBayes (.p)",
    )
    add("--methods", action="store_true", help="add the paragraph for a paper")
    add(
        "--html",
        type=Path,
        metavar="FILE",
        help="also write a supplement, with the plots, digits and paragraphs",
    )
    add("--json", action="store_true", help="print JSON, with an object for each fit")
    add(
        "--burn-in",
        type=_share,
        metavar="SHARE",
        help="how much to drop from the start of files that do not mark their warmup "
        "(default: 0.1 for BEAST and MrBayes)",
    )
    add("--book", metavar="ADDRESS", help="the book's site, to make chapters links")
    return parser


def _share(text: str) -> float:
    with suppress(ValueError):
        share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        if 0 <= share < 1:
            return share
    raise argparse.ArgumentTypeError(
        f"{text!r} is not a share from 0 to below 1. For a quarter, give 0.25 or 25%."
    )


def _run(options: argparse.Namespace) -> int:
    # A shell on Windows leaves models/*.rds for the program to expand.
    paths = [found for path in options.files for found in _matches(path)]
    if options.html:
        from .report.supplement import check_target

        check_target(options.html, paths)
    runs = [list(map(str, files)) for files in group_files(paths)]
    # Folders are shown only where they are needed to tell two files apart.
    folders = len({Path(files[0]).name for files in runs}) < len(runs)
    results: list[Result] = []
    for number, files in enumerate(runs, 1):
        _progress(f"Auditing {number} of {len(runs)}" if runs[1:] else "")
        audits = from_files(files, options.burn_in)
        results += map(partial(_result, options, folders), audits)
    _progress("")
    read = any(result.code != FAILED for result in results)
    saved = _save(options.html, results) if options.html and read else True

    if output := _json(results) if options.json else _text(results):
        print(output, flush=True)  # so that a failure shows here, and not on leaving
    for error in filter(None, (result.error for result in results)):
        _tell(error)
    return max(result.code for result in results) if saved else FAILED


def _matches(path: str) -> list[str]:
    path = os.path.expanduser(path)
    return [path] if os.path.exists(path) else sorted(glob(path)) or [path]


def _result(options: argparse.Namespace, folders: bool, audit: Audit) -> Result:
    code, row = FAILED, audit.row(folders)
    if findings := audit.findings:
        code = PASSED if findings.verdict == "passed" else PROBLEMS
        if options.burn_in is not None and findings.run.fit.record.burn_in is None:
            _tell(f"--burn-in was not applied to {row.name}, which marks its warmup.")
    return Result(
        code,
        audit.error,
        row,
        audit.data() if options.json else {},
        audit.text(options.book) if findings and not options.json else "",
        audit.paragraph() if options.methods else "",
        audit.section(options.book) if options.html else None,
    )


def _json(results: list[Result]) -> str:
    import json

    for place, remark in like_runs([result.row for result in results]).items():
        results[place].data["notes"].append(remark)
    return json.dumps([result.data for result in results], indent=1, allow_nan=False)


def _text(results: list[Result]) -> str:
    """Give a lone fit's report. Among several, a pass has said enough in its row."""
    if len(results) == 1:
        return "\n\n".join(filter(None, [results[0].report, results[0].paragraph]))
    parts = [as_text(overview([result.row for result in results]))]
    for result in results:
        report = result.report if result.code == PROBLEMS else ""
        if report or result.paragraph:
            parts += [f"\n{result.row.name}\n{'=' * WIDTH}", report, result.paragraph]
    return "\n\n".join(filter(None, parts))


def _save(path: Path, results: list[Result]) -> bool:
    from .report.supplement import remaining_words, save

    sections = [result.section for result in results if result.section]
    try:
        save(path, sections)
    except OSError as error:
        _tell(f"{path} could not be written: {error.strerror}.")
        return False
    _tell(f"wrote {path}. {remaining_words(sections)}")
    return True


def _progress(text: str) -> None:
    """Show a line on a terminal until the next one, or an empty one, replaces it."""
    if sys.stderr and sys.stderr.isatty():
        print(f"{text:40}", end="\r", file=sys.stderr, flush=True)


def _tell(message: str) -> None:
    try:
        print(f"mcmc-audit: {message}", file=sys.stderr, flush=True)
    except OSError:
        sys.stderr = io.StringIO()  # or Python would try again on leaving
