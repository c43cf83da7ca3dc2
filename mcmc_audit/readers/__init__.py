"""From a user's files or containers to one `Fit`.

Only R's readers are imported at once, so that the command starts quickly on a fit.
"""

import os
from collections.abc import Callable, Iterable
from functools import partial
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..fit import Fit
from .files import Format, blaming, format_of
from .r_objects import fits_in_bytes, unzipped

if TYPE_CHECKING:
    from xarray import DataTree

__all__ = [
    "as_fit",
    "fits_in",
    "fits_in_bytes",
    "group_files",
    "read_draws",
    "read_fit",
]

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
    from .datatree import as_tree, load_tree

    files = _files(paths)
    if not burn_in and _format(files) == Format.NETCDF:
        # Its other groups, such as log_likelihood, are no part of a Fit.
        with blaming(files[0]):
            return load_tree(files[0])
    return as_tree(read_fit(*files, burn_in=burn_in))


def as_fit(draws: Any) -> Fit:
    """Turn whatever a user hands over into a `Fit`."""
    from .datatree import from_container

    return draws if isinstance(draws, Fit) else from_container(draws)


def read_fit(*paths: Name, burn_in: float | None = None) -> Fit:
    """Read as `read_draws` does, but stop at the `Fit`, which needs only NumPy."""
    found = fits_in(*paths, burn_in=burn_in)
    with blaming(_files(paths)[0]):
        if len(found) > 1:
            names = ", ".join(str(x) for x, _ in found[:5]) + ", ..." * (len(found) > 5)
            raise ValueError(
                f"it holds {len(found)} fits ({names}). Save one alone, with "
                'saveRDS(fit, "fit.rds"), or give the file to mcmc-audit.'
            )
        fit = found[0][1]()
        if burn_in and fit.record.burn_in != burn_in:
            raise ValueError(
                "this file marks its own warmup, which is left out. Give no burn-in."
            )
    return fit


def fits_in(
    *paths: Name, burn_in: float | None = None
) -> list[tuple[str | None, Callable[[], Fit]]]:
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

    def finished(name: str | None, read: Callable[[], Fit]) -> Fit:
        with blaming(files[0], name):
            fit = read()
        if burn_in and not _marks_warmup(fit):
            fit = fit.without_burn_in(burn_in)
        pooled = fit.record.pooled or len(files) > 1
        return fit.noting(files=tuple(file.name for file in files), pooled=pooled)

    if (kind := _format(files)) != Format.R:
        return [(None, partial(finished, None, partial(_read, kind, files, burn_in)))]
    with blaming(files[0]):
        found = fits_in_bytes(unzipped(files[0]))
    return [(name, partial(finished, name, read)) for name, read in found]


def _format(files: list[Path]) -> Format | None:
    """Return the format of a file that is given alone."""
    with blaming(files[0]):
        return None if files[1:] else format_of(files[0])


def _read(kind: Format | None, files: list[Path], burn_in: float | None) -> Fit:
    from . import datatree, runs, table

    if kind == Format.NETCDF:
        return datatree.read_netcdf(files[0])
    if kind == Format.TABLE:
        return table.read_table(files[0])
    return runs.read_run(files, burn_in)


def group_files(paths: Iterable[Name]) -> list[list[Path]]:
    """Sort files into runs, in the order in which they first appear.

    Only their headers are read. A file that holds a whole run is a group of its own,
    and so is one that cannot be read: reading that group gives the reason.
    """
    files = [Path(os.path.expanduser(path)) for path in paths]
    if len(files) == 1:
        return [files]
    from .runs import runs_among

    return runs_among(files)


def _marks_warmup(fit: Fit) -> bool:
    """Say whether the warmup has been set apart already, as Stan and PyMC do."""
    known = fit.warmup is not None or fit.record.warmup is not None
    return fit.record.burn_in is not None or (known and fit.can_diverge)


def _files(paths: tuple[Name, ...]) -> list[Path]:
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise ValueError(
            'Give the names of the files, as in read_draws("fit.rds"). '
            "For a list of names, write read_draws(*names)."
        )
    # A star before one name, in place of a list of names, hands over its letters.
    letters = len(paths) > 2 and all(len(str(path)) == 1 for path in paths)
    if letters and not all(map(os.path.isfile, paths)):
        paths = ("".join(map(str, paths)),)
    return [Path(os.path.expanduser(path)) for path in paths]
