"""From a user's files or containers to one `Fit`."""

import filecmp
import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

from ..fit import Fit
from .burn_in import check_share, marks_warmup, without_burn_in
from .containers import as_fit
from .files import FileError, Format, blaming, format_of
from .grouping import group_files

if TYPE_CHECKING:
    from xarray import DataTree

__all__ = ["Fit", "as_fit", "fits_in", "group_files", "read_draws", "read_fit"]

type Name = str | os.PathLike[str]


def read_draws(*paths: Name, burn_in: float | None = None) -> "DataTree":
    r"""Read one run from its files: brms, Stan, PyMC, BEAST, MrBayes and others.

    Parameters
    ----------
    *paths
        One ``.rds`` or ``.RData`` file from R; or one ArviZ netCDF file; or one table
        with ``.chain`` and ``.iteration`` columns, as ``posterior::as_draws_df``
        makes; or a file for each chain, from CmdStan, rstan, BEAST or MrBayes.
    burn_in
        The share to drop from the start of each chain, for files that do not mark
        their warmup. It is 0.1 for BEAST and MrBayes unless given.

    Returns
    -------
    xarray.DataTree
        The groups ``posterior`` and ``sample_stats``, under ArviZ's names. Saved
        warmup is in ``warmup_posterior`` and ``warmup_sample_stats``. Columns such
        as ``theta[1]``, ``theta[2]`` become one variable, labelled 1, 2. All of it
        is in memory, so the files may then be changed or overwritten.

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
    from .tree import as_tree

    files = _files(paths)
    if len(files) == 1 and not burn_in and format_of(files[0]) == Format.NETCDF:
        from .netcdf import load_tree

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


def fits_in(
    *paths: Name, burn_in: float | None = None
) -> list[tuple[str | None, Callable[[], Fit]]]:
    """List the fits in the files of one run, each with a function that reads it.

    There is one, with the name None, unless a file from R holds a workspace or a list.
    `burn_in` is ignored for a file that marks its own warmup.
    """
    check_share(burn_in)
    files = _files(paths)
    kind = _one_format(files)

    def finished(name: str | None, read: Callable[[], Fit]) -> Fit:
        with blaming(files[0], name):
            fit = read()
        if burn_in and kind in (Format.TABLE, Format.R) and not marks_warmup(fit):
            fit = without_burn_in(fit, burn_in)
        names, name = tuple(file.name for file in files), name or fit.record.name
        return replace(fit, record=replace(fit.record, files=names, name=name))

    with blaming(files[0]):
        found = _readers(files, kind, burn_in)
    return [(name, partial(finished, name, read)) for name, read in found]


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
                "this is not one chain's file from Stan, BEAST or MrBayes, so it "
                "cannot be pooled with other files. Give it on its own.",
            )
        if kind != formats[0]:
            raise FileError(
                file, f"this and {files[0]} come from different programs. Give one run."
            )
    return formats[0]


def _readers(
    files: list[Path], kind: Format, burn_in: float | None
) -> list[tuple[str | None, Callable[[], Fit]]]:
    # Each format's code is imported only for a file that needs it.
    if kind == Format.R:
        from .r_files import fits_in

        return fits_in(files[0])
    if kind == Format.STAN_CSV:
        from .stan_csv import read_stan_csv

        return [(None, partial(read_stan_csv, files))]
    if kind == Format.LOG:
        from .logs import read_logs

        return [(None, partial(read_logs, files, burn_in))]
    if kind == Format.NETCDF:
        from .netcdf import read_netcdf

        return [(None, partial(read_netcdf, files[0]))]
    from .r_table import read_r_table

    return [(None, partial(read_r_table, files[0]))]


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
