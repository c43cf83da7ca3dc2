"""The logs of BEAST, MrBayes, RevBayes and BayesTraits: as a rule, a file a chain."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mcmc_helpers._checks import Array

from ..fit import Fit, rows_dropped
from ..record import record_of, steps_of
from .columns import distinct, from_columns
from .files import LOG_HEADER, TOP, FileError, Line, lines_of, uncommented
from .rows import Layout, check_rows, digits_of, layout_of, read_rows

CUSTOMARY_BURN_IN = 0.1
# The columns whose sum is the log density. MrBayes logs no sum of its two parts.
DENSITIES = (("joint",), ("posterior",), ("lnl", "lnpr"), ("lnlike", "lnprior"))
# RevBayes numbers the runs that it has joined in one file.
REPLICATE = "Replicate_ID"
# Nor are BayesTraits's number of the tree in use and its running mean any parameters.
NO_PARAMETERS = {REPLICATE, "Tree No", "Harmonic Mean"}
# What may stand above the column names. Of the programs, only BEAST 1 gives a version.
NOTES = {
    "version": r"(?i)[#\[].*?\b"
    r"(?:BEAST(?: ?[X2]|\.base)?|MrBayes),? +(?:v|version )?(\d+(?:\.\d+)+)",
    "seed": r"(?:# Generated .*\[seed=|Seed:?\s+)(-?\d+)",
    "id": r"\[ID: *(\d+)\]",
    "warmup": r"Burn in:\s+(\d+)",  # which BayesTraits does not log
    "likelihood": r"(Tree No)\tLh\t",  # its columns if it only maximizes that
}
# The lines there that state the analysis: BEAST 2's XML, and BayesTraits's options.
ANALYSIS = re.compile(
    r"#\s*<|(Model|Tree File Name|Data File Name):|\s+\S+ - [a-z]|\s+(Taxa|Sites):"
)
PARAMETER = re.compile(r'#\s*<parameter id="([^".]+)[^>]*>')

CHANGING_LENGTH = (
    "its numbers cannot be matched with their names. RevBayes writes such rows where a "
    "vector changes length during the run: log the other parameters by themselves, "
    "with mnFile. If no vector does, the log is damaged."
)


class Log(NamedTuple):
    """A log's layout, the line of its column names, its top rows, and what is above."""

    layout: Layout
    header: int
    top: list[Line]
    notes: dict[str, str]
    analysis: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        return [self.layout.names[i] for i in self.layout.kept]

    @property
    def program(self) -> str:
        steps = self.names[0].lower()
        if steps == "iteration":
            return "BayesTraits" if "Lh" in self.names else "RevBayes"
        return "MrBayes" if steps == "gen" else "BEAST"

    @property
    def first_interval(self) -> float:
        """The steps from row to row. MrBayes's first and last rows may be closer."""
        steps = np.diff(read_rows(self.top, self.layout)[0]).tolist()
        return max(steps, key=steps.count)


def read_logs(paths: list[Path], burn_in: float | None) -> Fit:
    """Drop each chain's burn-in, and keep as many last rows as the shortest has.

    Where that leaves rows out, the fit has its runs in full as well.
    """
    logs = [_log(path) for path in paths]
    first = logs[0]
    for path, log in zip(paths, logs, strict=True):
        if difference := _difference(log, first):
            raise FileError(
                path,
                f"this log and {paths[0]} {difference}. Give the runs of one analysis.",
            )
    check_rows([log.layout for log in logs])
    if burn_in is None and "warmup" not in first.notes:
        burn_in = CUSTOMARY_BURN_IN

    unfinished: list[Path] = []
    runs = [run for log in logs for run in _runs(log, unfinished)]
    lengths = [run.shape[1] for run in runs]
    rows, dropped = min(lengths), rows_dropped(min(lengths), burn_in or 0)
    columns = [
        i for i, name in enumerate(first.names) if i and name not in NO_PARAMETERS
    ]
    names = distinct([first.names[i] for i in columns])
    lower = [name.lower() for name in names]
    parts = next((p for p in DENSITIES if set(p) <= set(lower)), ())
    density = [names[lower.index(part)] for part in parts]

    kept = [run[0, dropped - rows :] for run in runs]
    marked = [log.notes.get("warmup") for log in logs]
    warmups = marked if burn_in is None else [steps[0] for steps in kept]
    steps = steps_of(warmups, list(map(_interval, kept)))
    record = record_of(
        program=first.program,
        version=[log.notes.get("version") for log in logs],
        seeds=[log.notes.get("seed") for log in logs],
        digits=digits_of(first.top, first.layout),
        burn_in=burn_in,
        lengths=lengths,
        unfinished=bool(unfinished),
        log_density=" + ".join(density),
        skipped=first.layout.skipped,
        # Joined runs have had their steps numbered anew.
        **(steps if len(runs) == len(logs) else {}),
    )
    chains = (run[columns, -rows:] for run in runs)
    fit = from_columns(names, chains, (len(runs), rows), dropped, record)
    if len(set(lengths)) > 1:
        whole = (
            x[columns, None, rows_dropped(x.shape[1], burn_in or 0) :] for x in runs
        )
        fit = fit.with_whole_runs([dict(zip(names, x, strict=True)) for x in whole])
    return _with_density(fit, density)


def analysis_of(path: Path) -> Hashable:
    """Return what is the same for every run of an analysis."""
    log = _log(path)
    return (*log.names, log.first_interval, log.analysis)


def jobs_of(paths: list[Path]) -> list[Hashable]:
    """Tell which of some like runs were started together, by MrBayes's ID."""
    return [_log(path).notes.get("id") for path in paths]


def _difference(log: Log, first: Log) -> str:
    """Say how a log differs from the first, if they cannot be of one analysis."""
    if log.names != first.names:
        return "have different columns, so they come from different models"
    if log.analysis and first.analysis and log.analysis != first.analysis:
        return "state different models or data above their columns"
    ours, theirs = log.first_interval, first.first_interval
    if ours != theirs:
        return f"were written every {ours:.0f} and {theirs:.0f} steps"
    return ""


def _interval(steps: Array) -> float | None:
    """Return the steps between rows, unless a resumed run changed that among them."""
    intervals = set(np.diff(steps[1:-1] if len(steps) > 3 else steps).tolist())
    return intervals.pop() if len(intervals) == 1 else None


def _with_density(fit: Fit, parts: list[str]) -> Fit:
    if not parts:
        return fit
    with np.errstate(all="ignore"):
        lp = np.sum([fit.variables[name].values for name in parts], axis=0)
    warmup = fit.warmup and _with_density(fit.warmup, parts)
    return replace(fit, statistics=fit.statistics | {"lp": lp}, warmup=warmup)


def _log(path: Path) -> Log:
    lines, notes, analysis = lines_of(path), dict[str, str](), []
    for line in lines:
        number, text = line
        if found := LOG_HEADER.match(text):
            break
        for key, pattern in NOTES.items():
            if note := re.match(pattern, text):
                notes.setdefault(key, note[1])
        if ANALYSIS.match(text):
            analysis.append(text.strip())
    else:
        if "likelihood" in notes:
            raise FileError(
                path, "this is a maximum likelihood analysis, not MCMC. Choose MCMC."
            )
        raise FileError(path, "it has no column names. Give the log as it was written.")
    top = [line for line in islice(uncommented(lines), TOP) if line[1].endswith("\n")]
    layout = layout_of(path, text, top, separator=found[0][-1])
    log = Log(layout, number, top, notes, _without_starts(analysis, layout.names))

    lower = {name.lower() for name in log.names}
    # A table of observations may begin with a column called "sample" or "state".
    known = {"joint", "posterior", "likelihood", "prior", "lnl", "lnlike", "lh"} & lower
    steps = log.names[:1] and log.names[0].lower() == found[1].lower()
    if not (steps and len(lower) > 1 and (known or path.suffix in (".log", ".p"))):
        raise FileError(
            path,
            "this is not a log of a chain's parameters, nor a table with a .chain "
            "column. Give BEAST's .log file, MrBayes's .p files, or a fit saved in R.",
        )
    if len(top) < 2:
        raise FileError(path, "it has hardly any rows yet. Let the run go on.")
    if log.program == "RevBayes":
        return log._replace(layout=replace(layout, if_ragged=CHANGING_LENGTH))
    return log


def _without_starts(analysis: list[str], names: list[str]) -> tuple[str, ...]:
    """Take out the starting values of logged parameters, which runs ought to vary."""
    logged = {name.partition(".")[0] for name in names}
    starts = ((line, PARAMETER.match(line)) for line in analysis)
    return tuple(x[0] if x and x[1] in logged else line for line, x in starts)


def _runs(log: Log, unfinished: list[Path]) -> list[Array]:
    """Read each run's (column, row) numbers, and note a log that is being written."""
    path = log.layout.path

    def whole_lines() -> Iterator[Line]:
        for number, text in uncommented(lines_of(path)):
            if not text.endswith("\n"):  # even its last number may be cut short
                unfinished.append(path)
            elif number > log.header:
                yield number, text

    values = read_rows(whole_lines(), log.layout)
    if REPLICATE not in log.names:
        return [_in_order(values, path)]
    replicates = np.nan_to_num(values[log.names.index(REPLICATE)])
    return [_in_order(values[:, replicates == k], path) for k in np.unique(replicates)]


def _in_order(values: Array, path: Path) -> Array:
    steps = np.diff(values[0])
    if not (steps >= 0).all():
        at = int(np.argmin(steps >= 0))
        raise FileError(
            path,
            f"its steps go from {values[0, at]:.0f} back to {values[0, at + 1]:.0f}, "
            "so it is not one run in order. Give each run in a file of its own.",
        )
    # A run that is resumed may log the step where it stopped a second time.
    return values if steps.all() else values[:, np.append(True, steps > 0)]
