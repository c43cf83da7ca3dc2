"""ArviZ's groups, in memory or in netCDF: to a `Fit`, and back for `read_draws`."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators._containers import (
    AXES,
    GROUPS,
    NAME,
    Group,
    Variable,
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
from .files import FileError, blaming, check_size
from .sampler import COUNTS, FLAGS, SPELLING, settings_in

if TYPE_CHECKING:
    from xarray import DataTree

# A group's encoding stays in memory and is never saved. So that of the posterior
# carries what must not be: the files' names, and the model with its data.
FILES, SPECIFICATION = "files", "specification"
# The group that has runs of unequal length in full, as (row, quantity) arrays.
WHOLE_RUNS = "whole_runs"
REMEDY = 'Save the whole fit again, with fit.to_netcdf("fit.nc").'


def from_container(draws: Any) -> Fit:
    """Make a fit of draws in memory, with what `as_tree` has put beside them."""
    fit, nodes = _from_groups(groups_of(draws)), nodes_of(draws)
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


def _from_groups(groups: Mapping[str, Group]) -> Fit:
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


def read_netcdf(path: Path) -> Fit:
    """Read the draws and their statistics alone, and without xarray if possible."""
    with suppress(NotImplementedError):
        return _whole(_from_groups(_groups(path)))
    return from_container(load_tree(path))


def load_tree(path: Path) -> "DataTree":
    """Load every group, so that nothing depends on the file afterwards."""
    import xarray as xr

    with _undamaged(), xr.open_datatree(path) as tree:
        if "posterior" not in tree.children and "draw" in tree.dims:
            tree = xr.DataTree.from_dict({"posterior": tree.to_dataset()})
        size = sum(x.size for node in tree.subtree for x in node.data_vars.values())
        there = "posterior" in tree.children
        _check_layout(path, there, there and "chain" in tree["posterior"].dims, size)
        tree.load()
    tree["posterior"].encoding[FILES] = (path.name,)
    # az.diagnose looks for hits of the limit on tree depth under this name alone.
    name = "reached_max_treedepth"
    reached = _whole(from_container(tree)).statistics.get(name, np.nan)
    if "sample_stats" in tree.children and not np.isnan(reached).any():
        recorded = tree["sample_stats"]
        recorded[name] = recorded.get(name, xr.DataArray(reached > 0, dims=AXES))
    return tree


@contextmanager
def _undamaged() -> Iterator[None]:
    try:
        yield
    except (FileError, MemoryError, ImportError, NotImplementedError):
        raise
    except Exception as error:  # the readers of HDF5 raise errors of every kind
        raise ValueError(f"this netCDF file is damaged or cut off. {REMEDY}") from error


def _check_layout(path: Path, posterior: bool, chains: bool, size: int) -> None:
    with blaming(path):
        if not posterior:
            raise ValueError(f"it has no posterior group. {REMEDY}")
        if not chains:
            raise ValueError(f"its draws have no chain dimension. {REMEDY}")
        check_size(size)  # a small compressed file can hold any number of values


def _groups(path: Path) -> dict[str, Group]:
    """Read a plain file's groups.

    Raises
    ------
    NotImplementedError
        For what is left to xarray: the older format, which is not HDF5, and packed
        numbers, dates, odd axes and uneven runs.
    """
    import h5netcdf

    with path.open("rb") as raw:
        if raw.read(3) == b"CDF":
            raise NotImplementedError
    # Where there is no h5py, as in a web page, pyfive reads HDF5 in plain Python.
    options = {} if find_spec("h5py") else {"backend": "pyfive"}
    opened = partial(h5netcdf.File, str(path), "r", decode_vlen_strings=True, **options)
    with _undamaged(), opened() as file:
        if WHOLE_RUNS in file.groups:
            raise NotImplementedError
        nodes = {name: file[name] for name in GROUPS if name in file.groups}
        if "posterior" not in nodes and "draw" in file.dimensions:
            nodes = {"posterior": file}
        held = [x for node in nodes.values() for x in node.variables.values()]
        size = sum(prod(x.shape) for x in held if x.name.split("/")[-1] not in AXES)
        chains = any("chain" in x.dimensions for x in held)
        _check_layout(path, "posterior" in nodes, chains, size)
        every = {"": file, **file.groups}
        groups = {name: Group(attributes=dict(x.attrs)) for name, x in every.items()}
        return groups | {name: _group(name, node) for name, node in nodes.items()}


def _group(group: str, node: Any) -> Group:
    attributes = dict(node.attrs)
    stored = {key: (x, dict(x.attrs)) for key, x in node.variables.items()}
    extra = [attributes, *(attrs for _, attrs in stored.values())]
    labels = {name for a in extra for name in str(a.get("coordinates", "")).split()}
    variables, others = {}, []
    for key, (x, attrs) in stored.items():
        axes = x.dimensions
        if key in labels or axes == (key,):
            continue
        name = str(attrs.get(NAME, key))
        wanted = group.endswith("posterior") or name.lower() in SPELLING
        if not (wanted and np.dtype(x.dtype).kind in "biuf" and prod(x.shape)):
            others.append(name)
            continue
        if not set(AXES) <= set(axes):
            raise NotImplementedError
        rest = [axis for axis in axes if axis not in AXES]
        values = _decoded(x, attrs).transpose([axes.index(a) for a in (*AXES, *rest)])
        sizes = zip(rest, values.shape[2:], strict=True)
        variables[name] = Variable(values, [_levels(node, *each) for each in sizes])
    return Group(variables, others, attributes)


def _levels(node: Any, axis: str, size: int) -> Any:
    while node is not None:  # an axis may belong to a group further up
        if axis in node.variables:
            x = node.variables[axis]
            values = _decoded(x, dict(x.attrs))
            if values.ndim != 1:
                raise NotImplementedError
            return [v.decode() if isinstance(v, bytes) else v for v in values]
        node = node.parent
    return range(size)


def _decoded(x: Any, attributes: dict[str, Any]) -> np.ndarray:
    packed = attributes.keys() & {"scale_factor", "add_offset", "missing_value"}
    if packed or " since " in str(attributes.get("units")):
        raise NotImplementedError
    values = np.asarray(x[...])
    if attributes.get("dtype") == "bool":
        return values.astype(bool)
    missing = attributes.get("_FillValue", np.nan)
    if values.dtype.kind in "iuf" and not np.isnan(missing):
        return np.where(values == missing, np.nan, values)
    return values


def _whole(fit: Fit) -> Fit:
    # Joining chains of unequal length, xarray fills the shorter ones up with NaN.
    last = [np.isnan(x[:, -1]).reshape(len(x), -1).all(axis=1) for x in fit.arrays]
    ended = np.all(last, axis=0)
    if ended.any() and not ended.all():
        raise ValueError(
            f"the chains are of unequal length: chain {ended.argmax() + 1} ends in "
            "missing values. Let the run finish, or run it again."
        )
    return fit
