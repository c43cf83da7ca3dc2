"""The ``mcmc-audit`` command: `read_draws` and `audit`, from a terminal."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .batch import Source, attempts
from .checks.verdict import Verdict
from .readers import group_files
from .report.blocks import Cell
from .report.methods import methods_paragraph
from .report.outline import outline
from .report.overview import HEAD, row
from .report.text import aligned, as_text, width

if TYPE_CHECKING:
    from .report.supplement import Section

PASSED, PROBLEMS, FAILED, INTERRUPTED = 0, 1, 2, 130


@dataclass
class Result:
    """What is kept of one fit once its draws are let go."""

    code: int
    row: list[Cell]
    data: dict[str, Any]
    report: str = ""
    methods: str = ""
    section: "Section | None" = None


def main(arguments: Sequence[str] | None = None) -> int:
    """Print the audit of the files named in `arguments`, and return the exit code."""
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that cannot show a name in IPA should still show the report.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(options)
    except BrokenPipeError:  # the reader, such as head, has seen enough
        _abandon(sys.stdout)
    except OSError as error:
        _abandon(sys.stdout)
        _complain(f"the report could not be written: {error.strerror or error}.")
    except MemoryError:
        _complain("this computer ran out of memory.")
    except ValueError as error:
        _complain(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    return FAILED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mcmc-audit",
        description="Check MCMC runs, and explain any problem. Files that are chains "
        "of one run are one fit; every other file is a fit of its own.",
        epilog="Exit code, the worst of all fits: 0 no problem found, 1 problems "
        "found, 2 a file could not be read or the report could not be written.",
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
    results = _audit_each(runs, options)
    read = any(result.code != FAILED for result in results)
    saved = _save(options.html, results) if options.html and read else True

    if options.json:
        import json

        print(json.dumps([r.data for r in results], indent=1, allow_nan=False))
    else:
        _print_reports(results)
    print(end="", flush=True)  # so that a failure to write shows here, not on leaving
    for result in results:
        if result.code == FAILED:
            _complain(result.data["error"])
    return max(result.code for result in results) if saved else FAILED


def _matches(path: str) -> list[str]:
    path = os.path.expanduser(path)
    return [path] if os.path.exists(path) else sorted(glob(path)) or [path]


def _audit_each(runs: list[list[str]], options: argparse.Namespace) -> list[Result]:
    """Audit the runs in turn. If there are several, print each fit's row at once."""
    results: list[Result] = []
    live = len(runs) > 1 and not options.json
    # Folders are shown only where they are needed to tell two files apart.
    bare = len({Path(files[0]).name for files in runs}) == len(runs)
    names = [_name(Source(files), bare) for files in runs]
    if live:
        _print_rows([HEAD], names)
    for number, files in enumerate(runs, 1):
        _progress(f"Auditing {number} of {len(runs)}" if runs[1:] else "")
        found = list(attempts(files, options.burn_in, partial(_result, options, bare)))
        _progress("")
        if live:
            _print_rows([result.row for result in found], names)
        results += found
    if not live and not options.json and len(results) > 1:  # one file held them all
        rows = [result.row for result in results]
        _print_rows([HEAD, *rows], [name.text for name, *_ in rows])
    return results


def _name(source: Source, bare: bool) -> str:
    return str(source.without_folders() if bare else source)


def _print_rows(rows: Sequence[Sequence[Cell]], names: list[str]) -> None:
    widths = [max(map(width, names)), *(len(cell.text) for cell in HEAD[1:])]
    for cells in rows:
        print(aligned([" ".join(cell).strip() for cell in cells], widths), flush=True)


def _result(
    options: argparse.Namespace, bare: bool, source: Source, verdict: Verdict | str
) -> Result:
    result = Result(FAILED, row(_name(source, bare), verdict), {"files": source.files})
    if source.name:
        result.data["name"] = source.name
    if options.html:
        from .report.supplement import section

        result.section = section(source, verdict, options.book)
    if isinstance(verdict, str):
        result.data["error"] = verdict
        return result

    if options.burn_in is not None and verdict.run.fit.record.burn_in is None:
        _complain(f"--burn-in was not applied to {source}, which marks its own warmup.")
    result.code = PROBLEMS if verdict.problems else PASSED
    if options.json:
        from .report.data import as_data

        result.data |= as_data(verdict)
    else:
        result.report = as_text(outline(verdict), options.book)
        result.methods = methods_paragraph(verdict) if options.methods else ""
    return result


def _print_reports(results: list[Result]) -> None:
    """Print a lone fit's report. Among several, a pass has said enough in its row."""
    for result in results:
        report = "" if results[1:] and result.code == PASSED else result.report
        if text := "\n\n".join(filter(None, [report, result.methods])):
            name = result.row[0].text
            print(f"\n\n{name}\n{'=' * width(name)}\n\n{text}" if results[1:] else text)


def _save(path: Path, results: list[Result]) -> bool:
    from .report.supplement import save, supplement

    try:
        save(path, supplement([result.section for result in results if result.section]))
    except OSError as error:
        _complain(f"{path} could not be written: {error.strerror}.")
        return False
    return True


def _progress(text: str) -> None:
    """Show a line on a terminal until the next one, or an empty one, replaces it."""
    if sys.stderr and sys.stderr.isatty():
        print(f"{text:40}", end="\r", file=sys.stderr, flush=True)


def _complain(message: str) -> None:
    try:
        print(f"mcmc-audit: {message}", file=sys.stderr, flush=True)
    except OSError:
        _abandon(sys.stderr)


def _abandon(stream: Any) -> None:
    """Send what is still unwritten nowhere, or Python would try again on leaving."""
    with suppress(OSError), open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
