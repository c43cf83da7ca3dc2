"""A run as files hold it: one column for each of Stan's names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from math import prod

import numpy as np

from ..fit import Fit, Variable
from ..record import Record
from .door import assemble, refuse_by_name
from .files import MAX_VALUES, TOO_LARGE
from .spelling import STAN

BOOKKEEPING = (".chain", ".iteration", ".draw")
INDEXED = re.compile(r"([^[]+)\[(.*)\]")
# One index. The comma in a level from R's cut, such as [20,30), does not end it.
INDEX = re.compile(r"(?:[\[(][^][(),]*,[^][(),]*[\])]|[^,])+")

type Grid = tuple[list[list[str]], list[int]]


def standard(name: str) -> str:
    """Undo a change of case, which would make a parameter of ``Divergent__``."""
    lower = name.lower()
    return lower if lower in STAN or lower in BOOKKEEPING else name


def check_size(*lengths: int) -> None:
    """Refuse an array of this shape if it would hold too many numbers."""
    if prod(lengths) > MAX_VALUES:
        raise ValueError(TOO_LARGE)


def check_distinct(names: list[str]) -> None:
    """Refuse columns that cannot be told apart."""
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(
                f"{count} columns are called {name!r}. Keep or rename one."
            )


def distinct(names: list[str]) -> list[str]:
    """Number the names that recur, in output where a program may well repeat one."""
    seen: Counter[str] = Counter()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return numbered


def from_columns(
    names: list[str],
    chains: Iterable[Sequence[np.ndarray] | np.ndarray],
    shape: tuple[int, int],
    warmup: int,
    record: Record,
) -> Fit:
    """Make a fit of each chain's columns, whose first `warmup` rows are warmup.

    `shape` gives the number of chains and of rows, so that `chains` can make them
    one at a time. The numbers are copied once, and the fit's arrays are views.
    """
    refuse_by_name(names)
    check_size(len(names), *shape)
    check_distinct(names)
    grids = _grids(names)
    place = np.argsort([i for _, columns in grids.values() for i in columns])
    values = np.empty((len(names), *shape))
    for chain, columns in enumerate(chains):
        if isinstance(columns, np.ndarray):
            values[place, chain] = columns
        else:
            for row, column in zip(place, columns, strict=True):
                values[row, chain] = column

    def fit_of(rows: slice) -> Fit:
        variables, start = {}, 0
        for name, (levels, members) in grids.items():
            x = values[start : start + len(members), :, rows]
            x = x.transpose(1, 2, 0).reshape(*x.shape[1:], *map(len, levels))
            variables[name], start = Variable(x, levels), start + len(members)
        return assemble(variables, {}, record)

    fit = fit_of(slice(warmup, None))
    return replace(fit, warmup=fit_of(slice(warmup))) if warmup else fit


def _grids(names: list[str]) -> dict[str, Grid]:
    """Gather columns such as ``r[s01,Intercept]`` into variables.

    Each has the labels along its axes, and its columns with the last axis varying
    fastest. Columns that do not fill a grid stay apart, under their full names.
    """
    families: dict[str, dict[tuple[str, ...], int]] = defaultdict(dict)
    for column, name in enumerate(names):
        if match := INDEXED.fullmatch(name):
            families[match[1]][_indices(match[2])] = column
        else:
            families[name][()] = column

    grids: dict[str, Grid] = {}
    for name, cells in families.items():
        levels = [list(dict.fromkeys(each)) for each in zip(*cells, strict=False)]
        axes = set(map(len, cells))
        if len(axes) == 1 and max(axes) < 30 and prod(map(len, levels)) == len(cells):
            grids[name] = (levels, [cells[cell] for cell in product(*levels)])
        else:
            grids |= {names[column]: ([], [column]) for column in cells.values()}
    return grids


def _indices(text: str) -> tuple[str, ...]:
    indices = INDEX.findall(text)
    return tuple(indices if indices and ",".join(indices) == text else text.split(","))
