"""Which of the files that hold a chain each, Stan's or BEAST's, are of one run."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .files import blaming
from .table import Table


class Header(NamedTuple):
    """What a chain's file says above its draws.

    `analysis` has all that the chains of a run share, or None for what is not stated.
    Each key says how two chains differ that do not share it, with {} for the values.
    Of the `settings`, "job", "copy", "id" and "seed" tell which were started together.
    """

    table: Table
    settings: dict[str, Any]
    analysis: dict[str, Hashable]


def one_run(paths: list[Path], header_of: Callable[[Path], Header]) -> list[Header]:
    """Read the files' headers, and refuse any that differs from the first."""
    headers = []
    for path in paths:
        with blaming(path):
            headers.append(header_of(path))
            for difference, ours in headers[-1].analysis.items():
                theirs = headers[0].analysis[difference]
                if ours != theirs and None not in (ours, theirs):
                    raise ValueError(
                        f"this file and {paths[0]} {difference.format(ours, theirs)}. "
                        "Give the chains of one run."
                    )
    return headers


def runs_of(headers: Mapping[Path, Header]) -> dict[Path, Hashable]:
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
