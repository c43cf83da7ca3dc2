"""The numbers that a paper reports, rounded to what the run supports."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators._blocks import Block, over_blocks, split
from mcmc_helpers.estimators.ess import effective_size, ess_tail
from mcmc_helpers.estimators.mcse import mcse_mean, mcse_quantile

from .measuring import Measured

QUANTILES = {"median": 0.5, "q2.5": 0.025, "q97.5": 0.975}
ESTIMATES = ("mean", *QUANTILES, "p_positive")
HEAVY = "The tail is too heavy for a reliable mean, so report the median."


class Estimate(NamedTuple):
    """A value, its MCSE, and the value as it may be printed: "" if not at all."""

    value: float
    mcse: float
    text: str


type Digits = dict[str, Estimate]


def digits(run: Measured, rows: Sequence[int] | None = None) -> list[Digits]:
    """Estimate each of `ESTIMATES` for the quantities in `rows`, or for them all."""
    fit = run.fit
    arrays = fit.arrays if rows is None else [fit.quantity(row) for row in rows]
    if not arrays:
        return []
    table = over_blocks(lambda block: _measure(block, fit.record.imputations), arrays)
    heavy = run.heavy[: len(fit.labels)] if rows is None else run.heavy[list(rows)]
    return [_written(*each) for each in zip(table.tolist(), heavy, strict=True)]


def supported(value: float, mcse: float) -> str:
    """Round so that twice the MCSE is at most one unit of the last digit.

    >>> supported(140.27, 0.42), supported(-0.2041, 0.009), supported(1234.5, 20)
    ('140', '-0.2', '1200')
    >>> supported(1.2345e-20, 3e-23)
    '1.23e-20'
    """
    if not math.isfinite(mcse):
        return ""
    if mcse == 0:  # a whole number, say, that no other run would change
        return f"{value:z.6g}"
    last = math.ceil(math.log10(2 * mcse))  # the last digit's power of ten
    if last > 0 and 2 * mcse < abs(value) <= 10**last / 2:
        last -= 1  # a bare "0" would hide that it stands for 470
    value = round(value, -last)
    if -7 < last < 7:
        return f"{value:z.{max(-last, 0)}f}"
    first = math.floor(math.log10(abs(value))) if value else last
    return f"{value:z.{max(first - last, 0)}e}"


def supported_share(share: float, mcse: float, ess: float) -> str:
    """Round a probability likewise, but never to a certainty.

    If no draw fell on one side, that side may still hold about 3 / ESS of the
    posterior, by the rule of three.

    >>> supported_share(0.9712, 0.003, 2000), supported_share(1, np.nan, 2000)
    ('0.97', '> 0.99')
    """
    error = 3 / ess if share in (0, 1) else 2 * mcse
    if not error <= 0.1:
        return ""
    decimals = math.floor(-math.log10(error))
    unit, text = 10.0**-decimals, f"{share:.{decimals}f}"
    bounds = {0.0: f"< {unit:.{decimals}f}", 1.0: f"> {1 - unit:.{decimals}f}"}
    return bounds.get(float(text), text)


def _written(row: list[float], heavy: bool) -> Digits:
    *numbers, ess = row
    pairs = dict(
        zip(ESTIMATES, zip(numbers[:5], numbers[5:], strict=True), strict=True)
    )
    texts = {name: supported(*pairs[name]) for name in ESTIMATES[:-1]}
    texts["p_positive"] = supported_share(*pairs["p_positive"], ess)
    if heavy:
        texts["mean"] = ""
    elif texts["mean"]:
        # A discrete quantity's largest value has no MCSE, as no draw lies above it.
        texts |= {k: supported(pairs[k][0], 0) for k in QUANTILES if not texts[k]}
    return {name: Estimate(*pairs[name], texts[name]) for name in ESTIMATES}


def _measure(block: Block, imputations: int) -> Array:
    """Return columns of the estimates, then of their MCSEs, then the tail ESS."""
    quantiles = [block.quantile(prob) * block.unit for prob in QUANTILES.values()]
    positive = block.x > 0
    values = [block.mean * block.unit, *quantiles, positive.mean(axis=(1, 2))]
    if imputations == 1:
        errors = [mcse_mean(block)]
        errors += [mcse_quantile(block, prob) for prob in QUANTILES.values()]
    else:
        errors = [_mcse_within(block.x, imputations) * block.unit]
        errors += [_quantile_within(block, p, imputations) for p in QUANTILES.values()]
    errors.append(_mcse_within(positive, imputations))
    ess = sum(ess_tail(Block(x)) for x in np.split(block.x, imputations, axis=1))
    return np.column_stack([*values, *errors, ess])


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
