"""A `Fit` as the DataTree that ArviZ expects."""

import re
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from mcmc_helpers._checks import Array

from ..fit import Fit
from ..record import as_attributes
from .containers import AXES, FILES
from .groups import NAME
from .spelling import COUNTS, FLAGS

if TYPE_CHECKING:
    from xarray import DataTree


def as_tree(fit: Fit) -> "DataTree":
    """Arrange the draws and the statistics as groups, with the record as attributes."""
    import xarray as xr

    attributes = as_attributes(fit.record)
    groups = {}
    for prefix, part in (("", fit), ("warmup_", fit.warmup)):
        if part is None:
            continue
        axes = dict(zip(AXES, map(np.arange, part.shape), strict=True))
        posterior, labels = _posterior(part)
        groups[f"{prefix}posterior"] = xr.Dataset(posterior, axes | labels, attributes)
        if sampler := {k: (AXES, _typed(k, x)) for k, x in part.statistics.items()}:
            groups[f"{prefix}sample_stats"] = xr.Dataset(sampler, axes, attributes)
    tree = xr.DataTree.from_dict(groups)
    tree["posterior"].encoding[FILES] = fit.record.files
    return tree


def _posterior(fit: Fit) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return each variable's dimensions and draws, and each dimension's labels."""
    posterior: dict[str, Any] = {}
    labels: dict[str, Any] = {}
    for name, (values, levels) in fit.variables.items():
        key = _allowed(name, fit.variables)
        dims = [f"{key}_dim_{i}" for i in range(len(levels))]
        posterior[key] = ((*AXES, *dims), values, {} if key == name else {NAME: name})
        labels.update(zip(dims, map(_numbered, levels), strict=True))
    return posterior, labels


def _numbered(level: Sequence[str]) -> Sequence[int] | Sequence[str]:
    if all(re.fullmatch(r"0|[1-9][0-9]{0,17}", each) for each in level):
        return list(map(int, level))
    return level


def _allowed(name: str, names: Collection[str]) -> str:
    """A DataTree allows no variable named after an axis, or with a slash in it."""
    if name not in AXES and "/" not in name:
        return name
    name = name.replace("/", "\N{DIVISION SLASH}")
    while name in AXES or name in names:
        name += "_"
    return name


def _typed(name: str, values: Array) -> np.ndarray:
    # A missing value must stay NaN: as a flag or a count it would pass for a record.
    if name in FLAGS + COUNTS and (abs(values) < 2**53).all():
        return values.astype(bool if name in FLAGS else int)
    return values
