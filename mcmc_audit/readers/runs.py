"""Which of the files that hold a chain each, Stan's or BEAST's, are of one run."""

import filecmp
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from contextlib import suppress
from pathlib import Path

from ..fit import Fit
from . import logs, stan_csv
from .files import Format, blaming, format_of
from .table import Header

HEADERS = {Format.STAN_CSV: stan_csv.header_of, Format.LOG: logs.header_of}


def read_run(paths: list[Path], burn_in: float | None) -> Fit:
    """Read the chains of one run, and refuse a file that does not belong."""
    formats, headers = [], []
    for k, path in enumerate(paths):
        with blaming(path):
            formats.append(format_of(path))
            if twins := [x for x in paths[:k] if filecmp.cmp(x, path, shallow=False)]:
                raise ValueError(
                    f"the same file is given twice (it is identical to {twins[0]}). "
                    "Give each chain once."
                )
    for path in paths:
        with blaming(path):
            headers.append(_header(path))
            if difference := _difference(headers[-1], headers[0]):
                raise ValueError(
                    f"this file and {paths[0]} {difference}. Give one run's chains."
                )
    if formats[0] == Format.LOG:
        return logs.read_logs(headers, burn_in)
    return stan_csv.read_stan_csv(headers)


def _header(path: Path) -> Header:
    if (kind := format_of(path)) not in HEADERS:
        raise ValueError(
            "this is not one chain's file, as Stan and BEAST write, so it cannot be "
            "pooled with other files. Give it on its own."
        )
    return HEADERS[kind](path)


def _difference(header: Header, first: Header) -> str:
    """Say how a chain differs from the first, if they cannot be from one run."""
    if header.settings["program"] != first.settings["program"]:
        return "come from different programs"
    for difference, ours in header.analysis.items():
        theirs = first.analysis[difference]
        if ours != theirs and None not in (ours, theirs):
            return difference.format(ours, theirs)
    return ""


def runs_among(paths: list[Path]) -> list[list[Path]]:
    """Gather the chains of each run. Any other file is left by itself."""
    headers, runs = {}, defaultdict(list)
    for path in paths:
        with suppress(ValueError), blaming(path):
            headers[path] = _header(path)
    marks = _marks(headers)
    for place, path in enumerate(paths):
        runs[marks.get(path, place)].append(path)
    return list(runs.values())


def _marks(headers: Mapping[Path, Header]) -> dict[Path, Hashable]:
    """Give the files of each run a mark of their own.

    Jobs of several chains each are runs apart, while single chains need each other.
    Unless a header names its job, a job has one copy of the data and no id twice. Where
    an id recurs, the seed parts the jobs, or else the order of the files' names does.
    """
    # A refit with another target acceptance rate is a run apart.
    analyses = {
        path: (*analysis.items(), settings.get("adapt_delta"))
        for path, (_, settings, analysis) in headers.items()
    }
    chains = {path: headers[path].settings for path in sorted(headers)}
    ids = Counter((analyses[p], x.get("copy"), x.get("id")) for p, x in chains.items())
    recurring = {chain[:2] for chain, count in ids.items() if count > 1}
    jobs, seen = {}, Counter[Hashable]()
    for path, chain in chains.items():
        data = analyses[path], chain.get("copy")
        job = data, chain.get("seed") if data in recurring else None
        seen[job, chain.get("id")] += 1
        jobs[path] = data, chain.get("job") or (job, seen[job, chain.get("id")])
    sizes = Counter(jobs.values())
    return {p: job if sizes[job] > 1 else analyses[p] for p, job in jobs.items()}
