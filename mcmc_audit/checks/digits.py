"""The numbers that a paper reports, rounded to what the run supports."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators._blocks import Block, over_blocks
from mcmc_helpers.estimators.chains import split
from mcmc_helpers.estimators.ess import effective_size
from mcmc_helpers.estimators.mcse import quantile_error

from .findings import Findings

QUANTILES = {"median": 0.5, "q2.5": 0.025, "q97.5": 0.975}
ESTIMATES = ("mean", "sd", *QUANTILES, "p_positive")
# If no draw falls on one side of zero, that side may still hold this many effective
# draws' worth of the posterior: the rule of three.
UNSEEN = 3
# The ESS that supports "> 0.99".
USUAL_ESS = 100 * UNSEEN


class Estimate(NamedTuple):
    """A value, its MCSE, and the value as it may be printed: "" if not at all."""

    value: float
    mcse: float
    text: str


type Digits = dict[str, Estimate]


def digits(findings: Findings, rows: Sequence[int] | None = None) -> list[Digits]:
    """Estimate each of `ESTIMATES` for the quantities in `rows`, or for them all."""
    run = findings.run
    fit, imputations = run.fit, run.fit.record.imputations
    arrays = fit.arrays if rows is None else [fit.quantity(row) for row in rows]
    if not arrays:
        return []
    chosen = list(range(len(fit.labels)) if rows is None else rows)
    moments = [run.column(c)[chosen] for c in ("mean", "mcse_mean", "sd", "mcse_sd")]
    others = over_blocks(partial(_quantiles_and_sign, imputations), arrays)
    others[:, 1::2] *= run.error_scale[chosen, None]
    pairs = np.column_stack([*moments, others]).reshape(len(chosen), -1, 2).tolist()

    ess = np.fmin(run.column("ess_bulk"), run.column("ess_tail")) * imputations
    # The effects share one bound on P(>0), or a weak one that mixes well would look
    # more certain than a strong one that mixes slowly.
    slowest = np.fmin.reduce(ess[fit.model.effects], initial=np.inf)
    shared = max(slowest, USUAL_ESS)
    found, no_interval = [], findings.unsteady
    for each, row in zip(pairs, chosen, strict=True):
        left_out = {"mean", "sd"} if run.heavy[row] else set()
        if fit.labels[row] in no_interval:
            left_out |= {"q2.5", "q97.5"}
        found.append(_written(each, left_out, float(ess[row]), float(shared)))
    return found


def last_digit(mcse: float) -> int:
    """Return the largest power of ten at which rounding moves at most two MCSEs.

    Rounding moves a value by up to half a unit, so the unit is at most four MCSEs.

    >>> last_digit(0.42), last_digit(0.009), last_digit(20)
    (0, -2, 1)
    """
    return math.floor(math.log10(4 * mcse))


def rounded_to(last: int, value: float, mcse: float) -> str:
    """Round to a power of ten, or further if a value that is not zero would look it.

    >>> rounded_to(0, 140.27, 0.42), rounded_to(1, 1234.5, 20), rounded_to(-2, -0.2, 0)
    ('140', '1230', '-0.20')
    >>> rounded_to(0, 0.42, 0.1), rounded_to(0, 0.42, 0.3)
    ('0.4', '0')
    >>> rounded_to(-22, 1.2345e-20, 3e-23)
    '1.23e-20'
    """
    while abs(value) > 2 * mcse and round(value, -last) == 0:
        last -= 1
    value = round(value, -last)
    if -7 < last < 7 or value == 0:
        return f"{value:z.{-last if -7 < last < 0 else 0}f}"
    first = int(f"{value:.14e}".partition("e")[2])
    return f"{value:.{first - last}e}"


def probability(share: float, ess: float, shared_ess: float = math.inf) -> str:
    """Round a probability by its own MCSE, and give a bound in place of certainty.

    The bound is what the lesser of `ess` and `shared_ess` supports.

    >>> probability(0.9712, 1000), probability(0.9712, 4000), probability(1, 1000)
    ('0.97', '0.971', '> 0.99')
    >>> probability(0.0121, 4000), probability(0, 4000), probability(0, 4000, 500)
    ('0.012', '< 0.001', '< 0.01')
    """
    if not ess >= 10 * UNSEEN:
        return ""
    contrary = min(share, 1 - share)
    places = math.floor(math.log10(min(ess, shared_ess) / UNSEEN))
    if contrary < (bound := 10.0**-places):
        return f"< {bound:.{places}f}" if share < 0.5 else f"> {1 - bound:.{places}f}"
    # All the shares that would round alike take the precision that the most extreme
    # of them needs, so that fewer contrary draws never print as more.
    places = 1
    while True:
        least = max(round(contrary, places) - 10.0**-places / 2, 0)
        if 10.0**-places <= 4 * math.sqrt(least * (1 - least) / ess):
            return f"{share:.{places}f}"
        places += 1


def _written(
    pairs: list[list[float]], left_out: set[str], ess: float, shared_ess: float
) -> Digits:
    """Write one quantity's values, each given with its MCSE, at one precision."""
    found = dict(zip(ESTIMATES, pairs, strict=True))
    texts = {"p_positive": probability(found["p_positive"][0], ess, shared_ess)}
    _, error = found["median" if "mean" in left_out else "mean"]
    for name in found.keys() - texts.keys() - left_out:
        if error == 0:  # the median of a count, which no other run would change
            texts[name] = f"{found[name][0]:z.6g}"
        elif math.isfinite(error):
            texts[name] = rounded_to(last_digit(error), *found[name])
    return {k: Estimate(x, mcse, texts.get(k, "")) for k, (x, mcse) in found.items()}


def _quantiles_and_sign(imputations: int, block: Block) -> Array:
    """Return a column for each quantile and for P(>0), each followed by its MCSE."""
    columns = []
    for prob in QUANTILES.values():
        columns.append(block.quantile(prob) * block.unit)
        if imputations == 1:
            columns.append(quantile_error(block.x, prob) * block.unit)
        else:
            columns.append(_quantile_within(block, prob, imputations))
    positive = block.x > 0
    columns += [positive.mean(axis=(1, 2)), _mcse_within(positive, imputations)]
    return np.column_stack(columns)


def _mcse_within(x: np.ndarray, imputations: int) -> Array:
    """Return the MCSE of a mean over equal groups of chains, each with its target."""
    groups = np.split(x.astype(float), imputations, axis=1)
    if groups[0][0].size < 2:
        return np.full(len(x), np.nan)
    variances = [g.var(axis=(1, 2), ddof=1) / effective_size(split(g)) for g in groups]
    # A group that never changes adds no error, but some group must give an estimate.
    total = np.nansum(variances, axis=0)
    return np.where(total > 0, np.sqrt(total) / imputations, np.nan)


def _quantile_within(block: Block, prob: float, imputations: int) -> Array:
    """Carry the error of the share below a quantile over to the quantile itself."""
    error = _mcse_within(block.x <= block.quantile(prob)[:, None, None], imputations)
    shares = np.clip(prob + np.outer(np.nan_to_num(error), [-1, 1]), 0, 1)
    places = np.rint(shares * (block.sorted.shape[1] - 1)).astype(int)
    low, high = np.take_along_axis(block.sorted, places, axis=1).T
    return np.where(np.isnan(error), np.nan, (high - low) / 2 * block.unit)
