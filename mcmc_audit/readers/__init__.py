"""From a user's files or containers to one `Fit`."""

import filecmp
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from ..fit import Fit
from . import logs, r_objects, stan_csv
from .datatree import as_fit, as_tree
from .files import FileError, Format, blaming, format_of
from .netcdf import load_tree, read_netcdf
from .r_objects import Found
from .table import read_table

if TYPE_CHECKING:
    from xarray import DataTree

__all__ = [
    "Fit",
    "as_fit",
    "fits_in",
    "fits_in_bytes",
    "group_files",
    "read_draws",
    "read_fit",
]

type Fits = list[tuple[str | None, Callable[[], Fit]]]
type Name = str | os.PathLike[str]


def read_draws(*paths: Name, burn_in: float | None = None) -> "DataTree":
    r"""Read one run from its files: brms, Stan, PyMC, BEAST, MrBayes and others.

    Parameters
    ----------
    *paths
        One ``.rds`` or ``.RData`` file from R; or one ArviZ netCDF file; or one table
        with ``.chain`` and ``.iteration`` columns, as ``posterior::as_draws_df``
        makes; or a file for each chain, from CmdStan, rstan, BEAST, MrBayes,
        RevBayes or BayesTraits.
    burn_in
        The share to drop from the start of each chain, for files that do not mark
        their warmup. It is 0.1 for BEAST, MrBayes and RevBayes unless given.

    Returns
    -------
    xarray.DataTree
        The groups ``posterior`` and ``sample_stats``, under ArviZ's names. Saved
        warmup is in ``warmup_posterior`` and ``warmup_sample_stats``. Columns such
        as ``theta[1]``, ``theta[2]`` become one variable, labelled 1, 2. All of it
        is in memory, so the files may then be changed or overwritten. The model
        and data of a fit from R go along for `audit`, but are never saved with it.

    Raises
    ------
    ValueError
        If the files are not one whole run of MCMC, or pass 250 million numbers.
        The message gives the file, the cause and the remedy.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "fit.csv")
    ...     _ = path.write_text("mu,.chain,.iteration\n0.1,1,1\n0.4,2,1\n")
    ...     fit = read_draws(path)
    >>> fit["posterior"]["mu"].values.tolist()
    [[0.1], [0.4]]
    """
    files = _files(paths)
    if len(files) == 1 and not burn_in and format_of(files[0]) == Format.NETCDF:
        # Its other groups, such as log_likelihood, are no part of a Fit.
        with blaming(files[0]):
            return load_tree(files[0])
    return as_tree(read_fit(*paths, burn_in=burn_in))


def read_fit(*paths: Name, burn_in: float | None = None) -> Fit:
    """Read as `read_draws` does, but stop at the `Fit`, which needs only NumPy."""
    found = fits_in(*paths, burn_in=burn_in)
    if len(found) > 1:
        names = ", ".join(str(name) for name, _ in found[:5])
        raise FileError(
            _files(paths)[0],
            f"it holds {len(found)} fits ({names}{', ...' * (len(found) > 5)}). Save "
            'one alone, with saveRDS(fit, "fit.rds"), or give the file to mcmc-audit.',
        )
    fit = found[0][1]()
    if burn_in and fit.record.burn_in != burn_in:
        raise FileError(
            _files(paths)[0],
            "this file marks its own warmup, which is left out. Give no burn-in.",
        )
    return fit


def fits_in(*paths: Name, burn_in: float | None = None) -> Fits:
    """List the fits in the files of one run, each with a function that reads it.

    There is one, with the name None, unless a file from R holds fits within something.
    `burn_in` is ignored for a file that marks its own warmup.
    """
    if burn_in is not None and not (isinstance(burn_in, Real) and 0 <= burn_in < 1):
        raise ValueError(
            f"The burn-in must be a share of each chain, from 0 to below 1, not "
            f"{burn_in!r}. For 25%, give 0.25."
        )
    files = _files(paths)
    kind = _one_format(files)
    readers: dict[Format, Callable[[], Fit]] = {
        Format.STAN_CSV: partial(stan_csv.read_stan_csv, files),
        Format.LOG: partial(logs.read_logs, files, burn_in),
        Format.NETCDF: partial(read_netcdf, files[0]),
        Format.TABLE: partial(read_table, files[0]),
    }

    def finished(each: Found) -> Fit:
        with blaming(files[0], each.name):
            fit = _named(each)
        if burn_in and not _marks_warmup(fit):
            fit = fit.without_burn_in(burn_in)
        names, pooled = [file.name for file in files], fit.record.pooled or files[1:]
        record = replace(fit.record, files=tuple(names), pooled=bool(pooled))
        return replace(fit, record=record)

    if kind in readers:
        return [(None, partial(finished, Found("", "", readers[kind])))]
    with blaming(files[0]):
        found = r_objects.fits_in_bytes(r_objects.unzipped(files[0]))
    return [(each.name or None, partial(finished, each)) for each in found]


def fits_in_bytes(data: bytes | bytearray) -> Fits:
    """List the fits in what R's ``serialize`` gives, as `fits_in` does for a file."""
    found = r_objects.fits_in_bytes(data)
    return [(each.name or None, partial(_named, each)) for each in found]


def group_files(paths: Iterable[Name]) -> list[list[Path]]:
    """Sort files into runs, in the order in which they first appear.

    Only their headers are read. A file that holds a whole run is a group of its own,
    and so is one that cannot be read: reading that group gives the reason. Jobs of
    several chains each are analyses apart, while single chains need each other.
    """
    files = [Path(os.path.expanduser(path)) for path in paths]
    analyses = defaultdict(list)
    for place, file in enumerate(files):
        analyses[_analysis_of(file) or (None, place)].append(place)
    groups: list[list[int]] = []
    for (reader, _), places in analyses.items():
        jobs = reader.jobs_of([files[place] for place in places]) if reader else [None]
        sizes, runs = Counter(jobs), defaultdict(list)
        for place, job in zip(places, jobs, strict=True):
            runs[job if sizes[job] > 1 else None].append(place)
        groups += runs.values()
    return [[files[place] for place in group] for group in sorted(groups)]


def _analysis_of(file: Path) -> tuple[ModuleType | None, Hashable] | None:
    """Return a chain's reader, and what its header shows of the analysis."""
    with suppress(ValueError):
        if reader := {Format.STAN_CSV: stan_csv, Format.LOG: logs}.get(format_of(file)):
            return reader, reader.analysis_of(file)
    return None


def _named(found: Found) -> Fit:
    fit = found.read()
    if not found.name:
        return fit
    return replace(fit, record=replace(fit.record, name=found.name, place=found.place))


def _marks_warmup(fit: Fit) -> bool:
    """Say whether the warmup has been set apart already, as Stan and PyMC do."""
    known = fit.warmup is not None or fit.record.warmup is not None
    return fit.record.burn_in is not None or (known and fit.can_diverge)


def _one_format(files: list[Path]) -> Format:
    """Return the files' format, if they may be the chains of one run."""
    formats = [format_of(file) for file in files]
    for first, second in combinations(files, 2):
        if filecmp.cmp(first, second, shallow=False):
            raise FileError(
                second,
                f"the same file is given twice (it is identical to {first}). "
                "Give each chain once.",
            )
    for file, kind in zip(files, formats, strict=True):
        if len(files) > 1 and kind not in (Format.STAN_CSV, Format.LOG):
            raise FileError(
                file,
                "this is not one chain's file, as Stan and BEAST write, so it "
                "cannot be pooled with other files. Give it on its own.",
            )
        if kind != formats[0]:
            raise FileError(
                file, f"this and {files[0]} come from different programs. Give one run."
            )
    return formats[0]


def _files(paths: tuple[Name, ...]) -> list[Path]:
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise ValueError(
            'Give the names of the files, as in read_draws("fit.rds"). '
            "For a list of names, write read_draws(*names)."
        )
    # A star before one name, in place of a list of names, hands over its letters.
    if len(paths) > 2 and all(isinstance(x, str) and len(x) == 1 for x in paths):
        name = "".join(map(str, paths))
        if not all(map(os.path.isfile, paths)):
            return [Path(os.path.expanduser(name))]
    return [Path(os.path.expanduser(path)) for path in paths]
