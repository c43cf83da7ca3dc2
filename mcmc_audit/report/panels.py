"""The numbers behind each plot, which `svg` and `figure` both draw."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators._blocks import split
from mcmc_helpers.estimators.acf import acf
from mcmc_helpers.estimators.ranks import rank_histogram

from ..checks.measuring import Measured
from ..checks.verdict import Picture
from .wording import printable

BINS, LAGS = 10, 40


class Panel(NamedTuple):
    """The (chain, point) values `y`, which the title names, against `x`.

    The points that are `marked` were divergent, and `level` is where a healthy run
    would lie.
    """

    kind: Literal["lines", "points", "bars"]
    title: str
    x_label: str
    x: Array
    y: Array
    marked: np.ndarray | None = None
    level: float | None = None


class Plot(NamedTuple):
    caption: str
    rows: Sequence[Sequence[Panel]]


def of_cause(picture: Picture) -> Plot:
    title, x_label = printable(picture.y_label), printable(picture.x_label)
    if picture.x is None:
        panel = _trace(title, picture.y, picture.marked)._replace(x_label=x_label)
    else:
        panel = Panel("points", title, x_label, picture.x, picture.y, picture.marked)
    return Plot(picture.caption, [[panel]])


def of_worst(run: Measured, rows: list[int]) -> Plot:
    return Plot(
        "The quantities that most need a look. In a healthy run the traces overlap, "
        "and each chain's ranks lie level with the dashed line.",
        [_trace_and_ranks(run, row) for row in rows],
    )


def of_quantity(run: Measured, row: int) -> Plot:
    trace, ranks = _trace_and_ranks(run, row)
    rho = acf(trace.y, min(LAGS, trace.y.shape[1] - 1))
    lags = np.broadcast_to(np.arange(rho.shape[1], dtype=float), rho.shape)
    memory = Panel("lines", "autocorrelation", "lag", lags, rho, level=0)
    return Plot(
        "In a healthy run the traces overlap, each chain's ranks lie level with the "
        "dashed line, and the autocorrelation soon falls to zero.",
        [[trace], [ranks, memory]],
    )


def _trace_and_ranks(run: Measured, row: int) -> list[Panel]:
    name = printable(run.labels[row])
    if run.parts:  # the imputations differ by design, so show one: the worst
        worst = int(np.argmin([part.ess_bulk[row] for part in run.parts]))
        run, name = run.parts[worst], f"{name}, in data set {worst + 1}"
    x = run.quantity(row)
    return [_trace(name, x, run.divergent), _ranks(x)]


def _ranks(x: Array) -> Panel:
    across = "chain"
    if len(x) == 1 and x.size > 1:  # one chain's ranks are level whatever it does
        x, across = split(x[None])[0], "half of the chain"
    chains, draws = x.shape
    # Each chain's histogram stands around its number, with a gap before the next.
    places = np.arange(1, chains + 1)[:, None] + np.linspace(-0.38, 0.38, BINS)
    counts = rank_histogram(x, BINS).astype(float)
    return Panel("bars", "its ranks", across, places, counts, level=draws / BINS)


def _trace(title: str, y: Array, marked: np.ndarray | None) -> Panel:
    steps = np.broadcast_to(np.arange(1.0, y.shape[1] + 1), y.shape)
    return Panel("lines", title, "draw", steps, y, marked)
