"""The last steps of every reader: named columns or arrays become a `Fit`."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import product
from math import prod

import numpy as np

from mcmc_helpers.estimators._containers import Variable, check_one_run
from mcmc_helpers.estimators._not_mcmc import refuse_by_name, refuse_unsampled

from ..fit import Fit
from ..model import program_behind
from ..programs import program_named
from ..record import Record, record_of
from .files import SAVE, check_size
from .sampler import SPELLING, STAN, among_quantities, respelled

# The columns that say where a draw belongs.
POSITIONS = (".chain", ".iteration", ".draw")
# What R, readr and pandas call row names on reading them back, and what a merge with
# nuts_params leaves. A model may use these names too, so the values decide.
COUNTER = r"X(\.\d+)?|V1|\.\.\.\d+|Unnamed: \d+|Chain|Iteration"
INDEXED = re.compile(r"([^[]+)\[(.*)\]")
# One index. The comma in a level from R's cut, such as [20,30), does not end it.
INDEX = re.compile(r"(?:[\[(][^][(),]*,[^][(),]*[\])]|[^,])+")

type Chain = dict[str, np.ndarray]  # each column's draws, by its name
type Grid = tuple[list[list[str]], list[str]]


def standard(name: str) -> str:
    """Undo a change of case, which would make a parameter of ``Divergent__``."""
    lower = name.lower()
    return lower if lower in STAN or lower in POSITIONS else name


def named(names: Collection[str], columns: Collection[np.ndarray]) -> Chain:
    """Give columns their names, and refuse any that cannot be told apart."""
    if len(names) != len(columns):
        raise ValueError("its columns and their names do not match. Save it again.")
    chain = dict(zip(names, columns, strict=True))
    if len(chain) < len(names):
        [(name, count)] = Counter(names).most_common(1)
        raise ValueError(f"{count} columns are called {name!r}. Keep or rename one.")
    return chain


def distinct(names: list[str]) -> list[str]:
    """Number the names that recur, in output where a program may well repeat one."""
    seen: Counter[str] = Counter()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return numbered


def one_length(lengths: Iterable[tuple[float, float]]) -> int:
    """Return the length of every chain, given each one's number and its length."""
    chains = {length: number for number, length in lengths}
    if not chains or not all(0 < length < np.inf for length in chains):
        raise ValueError("it holds no draws after warmup. Save the whole run.")
    least, most = min(chains), max(chains)
    if least != most:
        raise ValueError(
            f"the chains are of unequal length: chain {chains[least]:.0f} has "
            f"{least:.0f} draws and chain {chains[most]:.0f} has {most:.0f}. Save one "
            "whole run, with nothing added to it or removed."
        )
    return int(least)


def check_positions(names: Collection[str]) -> None:
    """Refuse a table whose rows cannot be put in their chains."""
    refuse_by_name(names)
    for needed in POSITIONS[:2]:
        if needed not in names:
            raise ValueError(
                f"the table has no {needed} column, so the draws cannot be put in "
                f"their chains. Please {SAVE}; or give CmdStan's files as it wrote "
                "them."
            )


def row_order(table: Chain) -> np.ndarray:
    """Return the number of each draw's row in a table, in the shape (chain, draw)."""
    check_positions(table)
    both = chains, iterations = table[".chain"], table[".iteration"]
    if not all((np.isfinite(x) & (x == x.round())).all() for x in both):
        raise ValueError(f".chain and .iteration must be whole numbers. Please {SAVE}.")
    draws = one_length(zip(*np.unique(chains, return_counts=True), strict=True))
    order = np.lexsort((iterations, chains)).reshape(-1, draws)
    steps = np.diff(iterations[order])
    if (steps == 0).any():
        raise ValueError(
            "some rows have the same .chain and .iteration. Export one fit, with one "
            "row for each draw."
        )
    if (steps != steps.max(initial=0)).any():
        raise ValueError(
            ".iteration has gaps, so draws are missing. Export the whole run, with no "
            "rows removed."
        )
    return order


def by_chain(table: Chain) -> list[Chain]:
    """Arrange a table's rows by ``.chain`` and ``.iteration``, which then go."""
    order = row_order(table)
    # Most tables are in order already, and then a slice saves copying them.
    in_order = (order.ravel() == np.arange(order.size)).all()
    chains = [slice(rows[0], rows[-1] + 1) if in_order else rows for rows in order]
    keep = [name for name in table if not _is_position(name, table)]
    return [{name: table[name][rows] for name in keep} for rows in chains]


def _is_position(name: str, table: Chain) -> bool:
    if not re.fullmatch(COUNTER, name):
        return name in POSITIONS
    values = table[name]
    counts_rows = len(set(values)) == len(values) and (values == values.round()).all()
    return counts_rows or any((values == table[c]).all() for c in POSITIONS[:2])


def from_chains(chains: Iterable[Chain], record: Record, count: int = 0) -> Fit:
    """Make a fit of each chain's columns.

    Given their `count`, the chains may be made one at a time. The numbers are copied
    once, and the fit's arrays are views.
    """
    if not count:
        chains = list(chains)
        one_length((k, len(x)) for k, c in enumerate(chains, 1) for x in c.values())
        count = len(chains)
    for k, chain in enumerate(chains):
        if not k:
            names, rows = list(chain), max(map(len, chain.values()), default=0)
            refuse_by_name(names)
            check_size(len(names), count, rows)
            grids, values = _grids(names), np.empty((len(names), count, rows))
            order = [name for _, members in grids.values() for name in members]
        if list(chain) != names:
            raise ValueError(
                "its chains have different columns, so they come from different "
                "models. Save the chains of one model."
            )
        for row, name in enumerate(order):
            values[row, k] = chain[name]
    variables, start = {}, 0
    for name, (levels, members) in grids.items():
        x = values[start : (start := start + len(members))].transpose(1, 2, 0)
        variables[name] = Variable(x.reshape(count, rows, *map(len, levels)), levels)
    return assemble(variables, {}, record)


def _grids(names: list[str]) -> dict[str, Grid]:
    """Gather columns such as ``r[s01,Intercept]`` into variables.

    Each has the labels along its axes, and its columns with the last axis varying
    fastest. Columns that do not fill a grid stay apart, under their full names.
    """
    families: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
    for name in names:
        match = INDEXED.fullmatch(name)
        stem, indices = (match[1], _indices(match[2])) if match else (name, ())
        families[stem][indices] = name

    grids: dict[str, Grid] = {}
    for name, cells in families.items():
        levels = [list(dict.fromkeys(each)) for each in zip(*cells, strict=False)]
        axes = set(map(len, cells))
        if len(axes) == 1 and max(axes) < 30 and prod(map(len, levels)) == len(cells):
            grids[name] = (levels, [cells[cell] for cell in product(*levels)])
        else:
            grids |= {column: ([], [column]) for column in cells.values()}
    return grids


def _indices(text: str) -> tuple[str, ...]:
    indices = INDEX.findall(text)
    return tuple(indices if indices and ",".join(indices) == text else text.split(","))


def assemble(
    variables: dict[str, Variable], recorded: Mapping[str, np.ndarray], record: Record
) -> Fit:
    """Part the quantities from the statistics, and complete the record from both.

    `recorded` holds what the source itself sets apart as the sampler's.
    """
    arrays = {name: variable.values for name, variable in variables.items()}
    found, only = among_quantities(arrays)
    recorded = {name: x for name, x in recorded.items() if name.lower() in SPELLING}
    recorded |= {name: arrays[name] for name in found if name not in recorded}
    variables = {name: x for name, x in variables.items() if name not in only}
    check_one_run(variables)
    shape = next(iter(variables.values())).values.shape[:2]
    for name, values in recorded.items():
        if values.shape[:2] != shape:
            raise ValueError(
                f"{name} has (chain, draw) = {values.shape[:2]}, but the draws have "
                f"{shape}. Pass the sampler's record of these very draws."
            )

    fit = Fit(variables, respelled(recorded, record.max_depth), record)
    fit = _completed(fit, list(recorded))
    if fit.record.from_stan:
        refuse_unsampled(fit.statistics)
    return fit


def _completed(fit: Fit, recorded: list[str]) -> Fit:
    """Add what the names and the statistics tell, and drop what no longer holds."""
    record, program = fit.record, fit.program
    stans = record.from_stan or any(name.lower() in STAN for name in recorded)
    if not program.fits_models or program.name == "Stan":
        # One label of each variable is enough, and far quicker than all.
        names = recorded + [
            f"{name}[{','.join(str(each[0]) for each in levels)}]" if levels else name
            for name, (_, levels) in fit.variables.items()
        ]
        program = program_behind(names) or (program_named("Stan") if stans else program)

    limits = set(np.ravel(fit.statistics.get("max_treedepth", [])).tolist())
    limit = record_of(max_depth=list(limits)).max_depth
    densities = [name for name in recorded if SPELLING.get(name.lower()) == "lp"]
    density = next((x for x in densities if x != "potential_energy"), None)
    # A user may have taken some chains out of a DataTree since it was read.
    chains = fit.shape[0]
    whole = len(record.chain_ids) in (0, chains) and len(record.seeds) in (0, chains)
    several = whole and record.imputations > 0 and chains % record.imputations == 0
    return fit.noting(
        program=program.name or None,
        from_stan=stans or program.stan,
        max_depth=record.max_depth or limit,
        log_density=record.log_density or density,
        seeds=record.seeds if whole else (),
        chain_ids=record.chain_ids if whole else (),
        imputations=record.imputations if several else 1,
    )
