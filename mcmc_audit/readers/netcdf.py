"""ArviZ's netCDF files, as PyMC and Bambi save them."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mcmc_helpers.estimators._containers import AXES, GROUPS, NAME, Group, Variable

from ..fit import Fit
from .columns import check_size
from .datatree import FILES, WHOLE_RUNS, as_fit, from_groups
from .sampler_statistics import SPELLING

if TYPE_CHECKING:
    from xarray import DataTree

REMEDY = 'Save the whole fit again, with fit.to_netcdf("fit.nc").'


class EncodedError(Exception):
    """Packed numbers, dates, odd axes and uneven runs are left to xarray."""


def read_netcdf(path: Path) -> Fit:
    """Read the draws and their statistics alone, and without xarray if possible."""
    import h5netcdf

    with path.open("rb") as raw:
        if raw.read(3) == b"CDF":  # the older format, which is not HDF5
            return as_fit(load_tree(path))
    # Where there is no h5py, as in a web page, pyfive reads HDF5 in plain Python.
    options = {} if find_spec("h5py") else {"backend": "pyfive"}
    with _undamaged():
        file = h5netcdf.File(str(path), "r", decode_vlen_strings=True, **options)
    try:
        with _undamaged():
            names = list(file.groups)
            if WHOLE_RUNS in names:
                raise EncodedError
            nodes = {name: file[name] for name in GROUPS if name in names}
            if "posterior" not in nodes and "draw" in file.dimensions:
                nodes = {"posterior": file}
            held = [x for node in nodes.values() for x in node.variables.values()]
            size = sum(prod(x.shape) for x in held if x.name.split("/")[-1] not in AXES)
            axes = {axis for x in held for axis in x.dimensions}
        _check_layout("posterior" in nodes, axes, size)
        with _undamaged():
            groups = {name: Group(attributes=dict(file[name].attrs)) for name in names}
            groups[""] = Group(attributes=dict(file.attrs))
            groups |= {name: _group(name, node) for name, node in nodes.items()}
    except EncodedError:
        return as_fit(load_tree(path))
    finally:
        file.close()
    return _whole(from_groups(groups))


def load_tree(path: Path) -> "DataTree":
    """Load every group, so that nothing depends on the file afterwards."""
    import xarray as xr

    with _undamaged():
        tree = xr.open_datatree(path)
    with tree as opened:
        if "posterior" not in tree.children and "draw" in tree.dims:
            tree = xr.DataTree.from_dict({"posterior": opened.to_dataset()})
        size = sum(x.size for node in tree.subtree for x in node.data_vars.values())
        there = "posterior" in tree.children
        _check_layout(there, set(tree["posterior"].dims) if there else set(), size)
        with _undamaged():
            tree.load()
    tree["posterior"].encoding[FILES] = (path.name,)
    fit = _whole(as_fit(tree))
    # az.diagnose looks for hits of the limit on tree depth under this name alone.
    name = "reached_max_treedepth"
    if name in fit.statistics and "sample_stats" in tree.children:
        reached = fit.statistics[name]
        if name not in tree["sample_stats"] and not np.isnan(reached).any():
            tree["sample_stats"][name] = xr.DataArray(reached > 0, dims=AXES)
    return tree


@contextmanager
def _undamaged() -> Iterator[None]:
    try:
        yield
    except (MemoryError, ImportError, EncodedError):
        raise
    except Exception as error:  # the readers of HDF5 raise errors of every kind
        raise ValueError(f"this netCDF file is damaged or cut off. {REMEDY}") from error


def _check_layout(has_posterior: bool, axes: set[Any], size: int) -> None:
    if not has_posterior:
        raise ValueError(f"it has no posterior group. {REMEDY}")
    if "chain" not in axes:
        raise ValueError(f"its draws have no chain dimension. {REMEDY}")
    check_size(size)  # a small compressed file can hold any number of values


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
            raise EncodedError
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
                raise EncodedError
            return [v.decode() if isinstance(v, bytes) else v for v in values]
        node = node.parent
    return range(size)


def _decoded(x: Any, attributes: dict[str, Any]) -> np.ndarray:
    packed = attributes.keys() & {"scale_factor", "add_offset", "missing_value"}
    if packed or " since " in str(attributes.get("units")):
        raise EncodedError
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
