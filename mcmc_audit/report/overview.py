"""Several fits side by side: a row for each, and whether like runs agree."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ..checks.findings import Findings
from ..checks.limits import APART
from .methods import which_run
from .outline import (
    DIAGNOSTICS,
    VERDICTS,
    Block,
    Paragraph,
    Table,
    reported,
    worst_cells,
)
from .wording import some_of

# The kinds of finding whose names are not words.
KINDS = {"rhat": "R-hat", "ess_bulk": "ESS", "ess_tail": "ESS", "ebfmi": "E-BFMI"}


class Row(NamedTuple):
    """What is kept of a fit for the overview. JSON can hold all of it.

    Like runs have the same `signature`, which is made of their program and the names
    of their quantities. They also have the same `posterior`, unless their files show
    other formulas, families, priors or data. `means` has the mean and MCSE of each
    quantity that a paper reports.
    """

    name: str
    cells: Sequence[str] = ("not read", "", "", "")
    signature: int | None = None
    posterior: int | None = None
    means: dict[str, Sequence[float]] = {}


def row_of(name: str, findings: Findings) -> Row:
    """Sum up a fit."""
    run, record = findings.run, findings.run.fit.record
    remarks = ["prior alone"] if record.prior_only else []
    if findings.problems:
        first = (findings.causes or findings.problems)[0]
        remarks.append(KINDS.get(first.kind, first.kind.replace("_", " ")))
        remarks[-1] += which_run(first)
    elif findings.unchecked:
        remarks.append("not fully checked")
    verdict = VERDICTS[findings.verdict] + (f" ({', '.join(remarks)})" * bool(remarks))

    mean, mcse = run.column("mean").tolist(), run.column("mcse_mean").tolist()
    means: dict[str, Sequence[float]] = {
        run.model.numbered[run.labels[row]]: (mean[row], mcse[row])
        for row in reported(run)
        if mcse[row] > 0 and not run.heavy[row]
    }
    names = record.program, record.prior_only, sorted(run.labels[: run.size])
    data, groups = run.model.data, run.model.groups
    sums = [f"{np.nansum(data[x].values):.6g}" for x in data if x not in groups]
    model = record.formula, record.family, record.link, run.fit.specification.priors
    signature, posterior = (crc32(ascii(x).encode()) for x in (names, (model, sums)))
    return Row(name, [verdict, *worst_cells(run)], signature, posterior, means)


def overview(rows: Sequence[Row]) -> Iterator[Block]:
    """Yield a table of the verdicts, and what there is to say of like runs."""
    yield Table(["fit", "verdict", *DIAGNOSTICS], [[x.name, *x.cells] for x in rows])
    for remark in dict.fromkeys(like_runs(rows).values()):
        yield Paragraph(remark)


def like_runs(rows: Sequence[Row]) -> dict[int, str]:
    """Give a remark for the place of each row that has the quantities of another."""
    places = defaultdict(list)
    for place, row in enumerate(rows):
        if row.signature is not None:
            places[row.signature].append(place)
    remarks: dict[int, str] = {}
    for alike in places.values():
        if alike[1:]:
            remarks |= dict.fromkeys(alike, _compared([rows[i] for i in alike]))
    return remarks


def _compared(rows: list[Row]) -> str:
    opening = (
        f"{some_of([row.name for row in rows])} have the same quantities, but were "
        "kept apart and judged as separate analyses."
    )
    if len({row.posterior for row in rows}) == len(rows):
        return f"{opening} Their models or their data differ."
    sharing = defaultdict(list)
    for row in rows:
        for name in row.means:
            sharing[row.posterior, name].append(row)
    gaps = [_widest_gap(name, each) for (_, name), each in sharing.items() if each[1:]]
    if not gaps:
        return f"{opening} Their means could not be compared."
    gap, name, low, high = max(gaps)
    if gap <= APART:
        whose = "Their means"
        if len({row.posterior for row in rows}) > 1:
            whose = "Where the models and data are the same, the means"
        return f"{opening} {whose} agree, within Monte Carlo error."
    return (
        f"{opening} They disagree: the means of {name} in {low} and {high} are "
        f"{gap:,.0f} Monte Carlo standard errors apart. If the model, the priors and "
        "the data were the same, do not trust either, whatever its own verdict."
    )


def _widest_gap(name: str, rows: list[Row]) -> tuple[float, str, str, str]:
    """Count the standard errors between the surest low and high means of a quantity."""

    def reach(row: Row, side: int) -> float:
        mean, mcse = row.means[name]
        return mean + side * APART / math.sqrt(2) * mcse

    low, *others = sorted(rows, key=lambda row: reach(row, +1))
    high = max(others, key=lambda row: reach(row, -1))
    (first, first_mcse), (second, second_mcse) = low.means[name], high.means[name]
    gap = abs(second - first) / math.hypot(first_mcse, second_mcse)
    return gap, name, low.name, high.name
