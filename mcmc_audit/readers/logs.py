"""The logs of BEAST, MrBayes, RevBayes and BayesTraits: as a rule, a file a chain."""

import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from mcmc_helpers._checks import Array

from ..fit import Fit, rows_dropped
from ..record import record_of, steps_of
from .columns import distinct, from_chains, named
from .files import LOG_HEADER, TOP, blaming, check_size, lines_of
from .table import Header, Table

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
    "job": r"\[ID: *(\d+)\]",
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


def read_logs(logs: list[Header], burn_in: float | None) -> Fit:
    """Drop each chain's burn-in, and keep as many last rows as the shortest has.

    Where that leaves rows out, the fit has its runs in full as well.
    """
    table, notes, _ = logs[0]
    if burn_in is None and "warmup" not in notes:
        burn_in = CUSTOMARY_BURN_IN
    sizes = []
    for log in logs:
        with blaming(log.table.path):
            sizes.append(log.table.count())
    check_size(sum(sizes), len(table.names))
    runs = [run for log in logs for run in _runs(log.table)]
    lengths = [run.shape[1] for run in runs]
    rows, dropped = min(lengths), rows_dropped(min(lengths), burn_in or 0)
    columns = [i for i, x in enumerate(table.names) if i and x not in NO_PARAMETERS]
    names = distinct([table.names[i] for i in columns])
    lower = [name.lower() for name in names]
    parts = next((p for p in DENSITIES if set(p) <= set(lower)), ())
    density = [names[lower.index(part)] for part in parts]

    kept = [run[0, dropped - rows :] for run in runs]
    marked = [log.settings.get("warmup") for log in logs]
    warmups = marked if burn_in is None else [steps[0] for steps in kept]
    steps = steps_of(warmups, list(map(_interval, kept)))
    record = record_of(
        program=notes["program"],
        version=[log.settings.get("version") for log in logs],
        seeds=[log.settings.get("seed") for log in logs],
        digits=table.digits(),
        burn_in=burn_in,
        lengths=lengths,
        unfinished=any(log.table.unfinished for log in logs),
        log_density=" + ".join(density),
        skipped=table.skipped,
        # Joined runs have had their steps numbered anew.
        **(steps if len(runs) == len(logs) else {}),
    )
    chains = (named(names, run[columns, -rows:]) for run in runs)
    fit = from_chains(chains, record, len(runs))
    if density:
        with np.errstate(all="ignore"):
            lp = np.sum([fit.variables[name].values for name in density], axis=0)
        fit = replace(fit, statistics=fit.statistics | {"lp": lp})
    if len(set(lengths)) == 1:
        return fit.after_warmup(dropped)
    whole = (x[columns, rows_dropped(x.shape[1], burn_in or 0) :] for x in runs)
    return fit.after_warmup(dropped).with_whole_runs([named(names, x) for x in whole])


def _interval(steps: Array) -> float | None:
    """Return the steps between rows, unless a resumed run changed that among them."""
    intervals = set(np.diff(steps[1:-1] if len(steps) > 3 else steps).tolist())
    return intervals.pop() if len(intervals) == 1 else None


def header_of(path: Path) -> Header:
    """Read what stands above a log's column names, and look at its top rows."""
    notes, stated = dict[str, str](), list[str]()
    for number, text in lines_of(path):
        if found := re.match(LOG_HEADER, text):
            table = Table(path, (number, text), found[0][-1], from_sampler=True)
            return _header(table, found[1].lower(), notes, stated)
        for key, pattern in NOTES.items():
            if note := re.match(pattern, text):
                notes.setdefault(key, note[1])
        if ANALYSIS.match(text):
            stated.append(text.strip())
    if "likelihood" in notes:
        raise ValueError("it is a maximum likelihood analysis, not MCMC. Choose MCMC.")
    raise ValueError("it has no column names. Give the log as it was written.")


def _header(
    table: Table, step: str, notes: dict[str, str], stated: list[str]
) -> Header:
    """Check that a table is a log. `step` is the heading of its first column."""
    table.survey()
    lower = [name.lower() for name in table.names]
    # A table of observations may begin with a column called "sample" or "state".
    known = {"joint", "posterior", "likelihood", "prior", "lnl", "lnlike", "lh"}
    logged = known.intersection(lower) or table.path.suffix in (".log", ".p")
    if not (logged and len(lower) > 1 and lower[0] == step):
        raise ValueError(
            "this is not a log of a chain's parameters, nor a table with a .chain "
            "column. Give BEAST's .log file, MrBayes's .p files, or a fit saved in R."
        )
    by_iteration = "BayesTraits" if "Lh" in table.names else "RevBayes"
    program = {"gen": "MrBayes", "iteration": by_iteration}.get(step, "BEAST")
    if program == "RevBayes":
        table.if_ragged = CHANGING_LENGTH
    intervals = np.diff(table.numbers(islice(table.rows(), TOP))[0]).tolist()
    if not intervals:
        raise ValueError("it has hardly any rows yet. Let the run go on.")
    # Runs ought to vary the starting values of the parameters that they log.
    stems = {name.partition(".")[0] for name in table.headings}
    starts = ((line, PARAMETER.match(line)) for line in stated)
    model = tuple(x[0] if x and x[1] in stems else line for line, x in starts)
    # MrBayes's first and last rows may be closer than the others.
    interval = max(intervals, key=intervals.count)
    analysis = {
        "have different columns, so they come from different models": (*table.names,),
        "state different models or data above their columns": model or None,
        "were written every {:.0f} and {:.0f} steps": interval,
    }
    return Header(table, notes | {"program": program}, analysis)


def _runs(table: Table) -> list[Array]:
    """Read the (column, row) numbers of each run in a log."""
    with blaming(table.path):
        values = table.numbers(table.rows())
        if REPLICATE not in table.names:
            return [_in_order(values)]
        runs = np.nan_to_num(values[table.names.index(REPLICATE)])
        return [_in_order(values[:, runs == k]) for k in np.unique(runs)]


def _in_order(values: Array) -> Array:
    steps = np.diff(values[0])
    if not (steps >= 0).all():
        at = int(np.argmin(steps >= 0))
        raise ValueError(
            f"its steps go from {values[0, at]:.0f} back to {values[0, at + 1]:.0f}, "
            "so it is not one run in order. Give each run in a file of its own."
        )
    # A run that is resumed may log the step where it stopped a second time.
    return values if steps.all() else values[:, np.append(True, steps > 0)]
