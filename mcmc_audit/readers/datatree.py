"""From ArviZ's groups to a `Fit`, and from a `Fit` to the DataTree of `read_draws`."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators._containers import (
    AXES,
    NAME,
    Group,
    groups_of,
    nodes_of,
)
from mcmc_helpers.estimators._not_mcmc import (
    RECORD,
    attributes_of,
    refuse_approximations,
)

from ..fit import Fit
from ..model import POPULATION
from ..programs import PYMC, program_named
from ..record import Record, record_of
from .columns import assemble, named
from .sampler import COUNTS, FLAGS, settings_in

if TYPE_CHECKING:
    from xarray import DataTree

# A group's encoding stays in memory and is never saved. So that of the posterior
# carries what must not be: the files' names, and the model with its data.
FILES, SPECIFICATION = "files", "specification"
# The group that has runs of unequal length in full, as (row, quantity) arrays.
WHOLE_RUNS = "whole_runs"


def from_container(draws: Any) -> Fit:
    """Make a fit of draws in memory, with what `as_tree` has put beside them."""
    fit, nodes = from_groups(groups_of(draws)), nodes_of(draws)
    unsaved = nodes["posterior"].encoding if nodes else {}
    fit = replace(fit, specification=unsaved.get(SPECIFICATION, fit.specification))
    fit = fit.noting(files=unsaved.get(FILES, ()))
    if WHOLE_RUNS not in nodes:
        return fit
    runs = [x.values for x in nodes[WHOLE_RUNS].data_vars.values()]
    # They no longer stand for the fit if the user has taken chains or draws out of it.
    if not runs or fit.shape != (len(runs), min(map(len, runs))):
        return fit
    labels = nodes[WHOLE_RUNS]["quantity"].values.tolist()
    return fit.with_whole_runs([named(labels, x.T) for x in runs])


def from_groups(groups: Mapping[str, Group]) -> Fit:
    """Make a fit of the posterior and its statistics."""
    refuse_approximations(groups)
    record, sampler = _record(groups), groups.get("sample_stats", Group())
    program = program_named(record.program)
    unrecorded = not (sampler.variables or sampler.others)
    if program.hamiltonian and not program.stan and unrecorded:
        record = replace(record, hamiltonian=True)
    if skipped := groups["posterior"].others:
        record = replace(record, skipped=tuple(skipped))

    def fit_of(prefix: str) -> Fit:
        recorded = groups.get(f"{prefix}sample_stats", Group()).variables
        arrays = {name: variable.values for name, variable in recorded.items()}
        return assemble(groups[f"{prefix}posterior"].variables, arrays, record)

    fit = fit_of("")
    if "warmup_posterior" in groups:
        # The kept draws are judged whatever has become of the warmup.
        with suppress(ValueError):
            warmup = fit_of("warmup_")
            if warmup.shape[0] == fit.shape[0] and {*warmup.labels} <= {*fit.labels}:
                return replace(fit, warmup=warmup)
    return fit


def _record(groups: Mapping[str, Group]) -> Record:
    """Read our own record, or else what ArviZ's converters and PyMC wrote."""
    attributes = attributes_of(groups)
    with suppress(KeyError, TypeError, ValueError, RecursionError):
        return record_of(**json.loads(attributes[RECORD]))

    # nutpie writes its settings as one piece of JSON, at several depths.
    nutpie = str(attributes.get("inference_library_settings", ""))
    found = re.findall(r'"(num_tune|maxdepth|target_accept)": *([\d.]+)', nutpie)
    settings = settings_in([dict(found) | attributes])

    def signed(said: Mapping[str, Any], key: str) -> tuple[str | None, Any]:
        name = record_of(program=said.get(key)).program
        return program_named(name).name or None, said.get(f"{key}_version")

    library = signed(attributes, "inference_library")
    front = signed(attributes, "modeling_interface")
    # Where PyMC leaves the sampling to another library, it signs only the data.
    if not front[0] and library[0] not in (None, PYMC.name):
        others = (signed(x.attributes, "inference_library") for x in groups.values())
        front = next((each for each in others if each[0] == PYMC.name), front)
    program, version = front if front[0] else library
    settings["stan_version" if program == "Stan" else "version"] = version
    if front[0]:
        settings["backend"], settings["backend_version"] = library
    stan = "stan" in str(library[0]).lower() or "stan_version" in attributes
    return record_of(program=program, from_stan=stan, **settings)


def as_tree(fit: Fit) -> "DataTree":
    """Arrange the draws and the statistics as groups, with the record as attributes."""
    import xarray as xr

    attributes = _attributes(fit)
    groups = {}
    for prefix, part in (("", fit), ("warmup_", fit.warmup)):
        if part is None:
            continue
        axes = dict(zip(AXES, map(np.arange, part.shape), strict=True))
        posterior, labels = _posterior(part)
        groups[f"{prefix}posterior"] = xr.Dataset(posterior, axes | labels, attributes)
        if sampler := {k: (AXES, _typed(k, x)) for k, x in part.statistics.items()}:
            groups[f"{prefix}sample_stats"] = xr.Dataset(sampler, axes, attributes)
    if fit.whole_runs:
        runs = {
            f"run_{k}": ((f"row_{k}", "quantity"), _rows(run))
            for k, run in enumerate(fit.whole_runs, 1)
        }
        groups[WHOLE_RUNS] = xr.Dataset(runs, {"quantity": fit.whole_runs[0].labels})
    tree = xr.DataTree.from_dict(groups)
    unsaved = {FILES: fit.record.files, SPECIFICATION: fit.specification}
    tree["posterior"].encoding.update(unsaved)
    return tree


def _rows(run: Fit) -> Array:
    return np.column_stack([x.reshape(run.shape[1], -1) for x in run.arrays])


def _attributes(fit: Fit) -> dict[str, str | int]:
    """Write the record as netCDF can hold it, with ArviZ's own attributes beside."""
    effects = (x for x in fit.model.quantities if x.role in POPULATION)
    flat = tuple(x.label for x in effects if x.prior == "")
    # Once the draws are saved again, they are no longer in the same files.
    record, blank = replace(fit.record, files=(), flat_priors=flat), Record()
    known = {
        k: value for k, value in vars(record).items() if value != getattr(blank, k)
    }
    stan = record.from_stan
    attributes = {
        "inference_library": "Stan" if stan else record.program,
        "inference_library_version": record.stan_version if stan else record.version,
        "sampler": record.sampler,
        "num_warmup": record.warmup,
        "thin": record.thin,
        "max_depth": record.max_depth,
        RECORD: json.dumps(known),
    }
    return {key: value for key, value in attributes.items() if value is not None}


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
