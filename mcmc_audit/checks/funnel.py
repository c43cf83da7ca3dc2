"""The funnel as a cause: which group SD it is, and the picture that shows it."""

import numpy as np

from mcmc_helpers.estimators.ranks import normal_scores

from .. import model as roles
from ..report import remedies
from ..report.wording import counted, printable
from ._order import middle, worst_rows
from .measuring import Measured
from .verdict import Cause, Picture

# So few groups say little of their SD, and so few divergences little of their place.
FEW_LEVELS, FEW_DIVERGENCES = 6, 10


def funnel(run: Measured, kinds: set[str]) -> Cause | None:
    """Find a group SD that ranges widely, and that the sampler's trouble points to."""
    if run.divergent is None or not kinds & {"divergences", "ebfmi"}:
        return None
    low, high, labels = run.column("q5"), run.column("q95"), run.fit.labels
    power = np.where([name.startswith("Sigma[") for name in labels], 2, 1)  # variances
    sds = roles.group_sds(run.fit) & (low > 0)
    wide = sds & (high > 3.0**power * low)
    count, lean = int(run.divergent.sum()), run.lean[: len(labels)]
    levels = roles.group_sizes(run.fit, wide)
    few = (levels > 0) & (levels <= FEW_LEVELS)
    gathered = wide & (abs(lean) > 0.3) & (abs(lean) * np.sqrt(count) > 2) & (count > 2)
    gathered |= (
        sds & (high > 1.5**power * low) & (abs(lean) > 1) & (count > FEW_DIVERGENCES)
    )

    # A handful of divergences may fall at the end of any SD by chance.
    if gathered.any() and (count > FEW_DIVERGENCES or not (few & ~gathered).any()):
        (row,) = worst_rows(abs(lean), 1, gathered)
        x, small = run.quantity(row), bool(lean[row] < 0)
        there = ((x < middle(x.ravel())) == small)[run.divergent].sum()
        evidence = (
            f"Of {counted(count, 'divergence')}, {there:,} came where "
            f"{printable(labels[row])} was {'below' if small else 'above'} its median."
        )
    elif few.any() and 0 < count <= FEW_DIVERGENCES:
        row, small = worst_rows(lean, 1, few)[0], False
        evidence = (
            "So few divergences cannot show where the trouble lies, but the likeliest "
            f"place is {printable(labels[row])}, which rests on only {levels[row]} "
            "groups."
        )
    elif "ebfmi" in kinds and (leads := _leads_the_density(run, wide)).any():
        row, small = worst_rows(-run.ess_bulk[: len(labels)], 1, leads)[0], True
        evidence = (
            f"The log density rose as {printable(labels[row])} fell, and both moved "
            "slowly."
        )
    else:
        return None
    return Cause(
        "funnel",
        "A funnel: a group SD that the data leave open",
        [labels[row]],
        f"{evidence} The data leave it anywhere from {low[row]:.2g} to "
        f"{high[row]:.3g}, and no one step size suits both ends.",
        _funnel_picture(run, row),
        *remedies.through_the_funnel(run.fit, labels[row], small),
    )


def _leads_the_density(run: Measured, sds: np.ndarray) -> np.ndarray:
    """Say which SDs all but decide the log density, as that of centred effects does."""
    leads = np.zeros(len(sds), dtype=bool)
    if "lp" in run.fit.statistics:
        for row in worst_rows(-run.ess_bulk[: len(sds)], 10, sds):
            pair = np.array([run.quantity(row), run.fit.statistics["lp"]])
            leads[row] = np.mean(normal_scores(pair).prod(axis=0)) < -0.7
    return leads


def _funnel_picture(run: Measured, row: int) -> Picture:
    """Plot against an SD the effect whose spread it widens most."""
    name, sd = run.labels[row], run.quantity(row)
    caption = "The marked draws, if any, were divergent."
    ess = run.ess_tail[: len(run.table)].copy()
    ess[row] = np.nan
    if (effects := roles.group_level(run.fit)).any():
        ess[~effects] = np.nan
    if not (rows := worst_rows(-ess, 30)):
        return Picture(caption, name, sd, marked=run.divergent)
    size = np.log(sd.clip(sd[sd > 0].min()))

    def widening(other: int) -> float:
        y = run.quantity(other)
        return np.corrcoef(abs(y - middle(y.ravel())).ravel(), size.ravel())[0, 1]

    other = max(rows, key=widening)
    caption = f"The effect spreads out as the SD grows. {caption}"
    y, across = run.quantity(other), f"log of {name}"
    return Picture(caption, run.labels[other], y, across, size, run.divergent)
