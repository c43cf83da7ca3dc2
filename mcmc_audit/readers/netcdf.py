"""ArviZ's netCDF files, as PyMC and Bambi save them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mcmc_helpers.estimators._containers import AXES, GROUPS, NAME, Group, Variable

from ..fit import Fit
from .datatree import FILES, WHOLE_RUNS, from_container, from_groups
from .files import FileError, blaming, check_size
from .sampler import SPELLING

if TYPE_CHECKING:
    from xarray import DataTree

REMEDY = 'Save the whole fit again, with fit.to_netcdf("fit.nc").'


def read_netcdf(path: Path) -> Fit:
    """Read the draws and their statistics alone, and without xarray if possible."""
    with suppress(NotImplementedError):
        return _whole(from_groups(_groups(path)))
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
