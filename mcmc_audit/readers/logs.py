"""BEAST's ``.log`` and MrBayes's ``.p``: one file a chain, with no warmup marked."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mcmc_helpers._checks import Array

from ..fit import Fit
from ..record import record_of
from .burn_in import rows_dropped
from .columns import distinct, from_columns
from .files import LOG_HEADER, TOP, FileError, Line, lines_of, uncommented
from .rows import Layout, check_rows, digits_of, layout_of, read_rows

CUSTOMARY = 0.1
# The columns whose sum is the log density. MrBayes logs no sum of its two parts.
DENSITIES = (("joint",), ("posterior",), ("lnl", "lnpr"), ("lnlike", "lnprior"))
# What may stand above the column names. Of the programs, only BEAST 1 gives a version.
NOTES = {
    "version": r"(?i)[#\[].*?\b"
    r"(?:BEAST(?: ?[X2]|\.base)?|MrBayes),? +(?:v|version )?(\d+(?:\.\d+)+)",
    "seed": r"# Generated .*\[seed=(-?\d+)\]",
    "id": r"\[ID: *(\d+)\]",
}


class Log(NamedTuple):
    """A log's layout, the line of its column names, its top rows, and its notes."""

    layout: Layout
    header: int
    top: list[Line]
    notes: dict[str, str]

    @property
    def names(self) -> list[str]:
        return [self.layout.names[i] for i in self.layout.kept]

    @property
    def program(self) -> str:
        return "MrBayes" if self.names[0].lower() == "gen" else "BEAST"

    @property
    def thin(self) -> float:
        """The steps from row to row. MrBayes's first and last rows may be closer."""
        steps = np.diff(read_rows(self.top, self.layout)[0]).tolist()
        return max(steps, key=steps.count)


def read_logs(paths: list[Path], burn_in: float | None) -> Fit:
    """Drop each chain's burn-in, and keep as many last rows as the shortest has."""
    share = CUSTOMARY if burn_in is None else burn_in
    logs = [_log(path) for path in paths]
    first = logs[0]
    for path, log in zip(paths, logs, strict=True):
        if log.names != first.names:
            difference = "have different columns, so they come from different models"
        elif log.thin != first.thin:
            difference = f"were written every {log.thin:.0f} and {first.thin:.0f} steps"
        else:
            continue
        raise FileError(
            path,
            f"this log and {paths[0]} {difference}. Give the runs of one analysis.",
        )
    check_rows([log.layout for log in logs])

    unfinished: list[Path] = []
    chains = [_values(log, unfinished) for log in logs]
    lengths = [values.shape[1] for values in chains]
    rows, dropped = min(lengths), rows_dropped(min(lengths), share)
    chains = [values[:, -rows:] for values in chains]
    names = distinct(first.names[1:])
    lower = [name.lower() for name in names]
    parts = next((p for p in DENSITIES if set(p) <= set(lower)), ())
    density = [names[lower.index(part)] for part in parts]
    record = record_of(
        program=first.program,
        version=[log.notes.get("version") for log in logs],
        seeds=[log.notes.get("seed") for log in logs],
        iterations=[steps[-1] for steps, *_ in chains],
        warmup=[steps[dropped] for steps, *_ in chains],
        thin=first.thin,
        digits=digits_of(first.top, first.layout),
        burn_in=share,
        lengths=lengths,
        unfinished=bool(unfinished),
        log_density=" + ".join(density),
        skipped=first.layout.skipped,
    )
    columns = (values[1:] for values in chains)
    return _with_density(
        from_columns(names, columns, (len(paths), rows), dropped, record), density
    )


def run_of(path: Path) -> tuple[Hashable, str | None]:
    """Return what is the same for every run of an analysis, and MrBayes's ID."""
    log = _log(path)
    return (*log.names, log.thin), log.notes.get("id")


def _with_density(fit: Fit, parts: list[str]) -> Fit:
    if not parts:
        return fit
    with np.errstate(all="ignore"):
        lp = np.sum([fit.variables[name].values for name in parts], axis=0)
    warmup = fit.warmup and _with_density(fit.warmup, parts)
    return replace(fit, statistics=fit.statistics | {"lp": lp}, warmup=warmup)


def _log(path: Path) -> Log:
    lines, notes = lines_of(path), dict[str, str]()
    for line in lines:
        number, text = line
        if found := LOG_HEADER.match(text):
            break
        for key, pattern in NOTES.items():
            if note := re.match(pattern, text):
                notes.setdefault(key, note[1])
    else:
        raise FileError(path, "it has no column names. Give the log as it was written.")
    top = [line for line in islice(uncommented(lines), TOP) if line[1].endswith("\n")]
    layout = layout_of(path, text, top, separator=found[0][-1])
    log = Log(layout, number, top, notes)

    lower = {name.lower() for name in log.names}
    # A table of observations may begin with a column called "sample" or "state".
    known = {"joint", "posterior", "likelihood", "prior", "lnl", "lnlike"} & lower
    steps = log.names[:1] and log.names[0].lower() == found[1].lower()
    if not (steps and len(lower) > 1 and (known or path.suffix in (".log", ".p"))):
        raise FileError(
            path,
            "this is not a log of a chain's parameters, nor a table with a .chain "
            "column. Give BEAST's .log file, MrBayes's .p files, or a fit saved in R.",
        )
    if len(top) < 2:
        raise FileError(path, "it has hardly any rows yet. Let the run go on.")
    return log


def _values(log: Log, unfinished: list[Path]) -> Array:
    """Read a log's (column, row) numbers, and note it if it is still being written."""
    path = log.layout.path

    def whole_lines() -> Iterator[Line]:
        for number, text in uncommented(lines_of(path)):
            if not text.endswith("\n"):  # even its last number may be cut short
                unfinished.append(path)
            elif number > log.header:
                yield number, text

    values = read_rows(whole_lines(), log.layout)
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
