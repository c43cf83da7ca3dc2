"""Dropping the start of chains whose files do not say where their warmup ends."""

from dataclasses import replace
from numbers import Real

from ..fit import Fit


def check_share(burn_in: object) -> None:
    """Refuse a `burn_in` that is neither None nor a share."""
    if burn_in is not None and not (
        isinstance(burn_in, Real) and 0 <= float(burn_in) < 1
    ):
        raise ValueError(
            f"The burn-in must be a share of each chain, from 0 to below 1, not "
            f"{burn_in!r}. For 25%, give 0.25."
        )


def rows_dropped(rows: int, share: float) -> int:
    """Round down, as BEAST's LogAnalyser does, though 0.29 * 100 is just under 29."""
    return min(rows - 1, int(rows * share + 1e-9))


def marks_warmup(fit: Fit) -> bool:
    """Say whether the sampler itself set its warmup apart, as Stan and PyMC do."""
    known = fit.warmup is not None or fit.record.warmup is not None
    return known and fit.can_diverge


def without_burn_in(fit: Fit, share: float) -> Fit:
    """Move a share of each chain from the kept draws to the warmup."""
    chains, rows = fit.shape
    dropped, record = rows_dropped(rows, share), fit.record
    if record.warmup is not None:
        record = replace(record, warmup=record.warmup + dropped * (record.thin or 1))
    return replace(
        fit.part(draws=slice(dropped, None)),
        record=replace(record, burn_in=float(share), lengths=(rows,) * chains),
        warmup=fit.part(draws=slice(dropped)) if dropped else None,
    )
