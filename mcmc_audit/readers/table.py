"""A table from R's ``as_draws_df``: one row for each draw, all chains together."""

import re
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators._not_mcmc import refuse_by_name

from ..fit import Fit
from ..record import Record
from .columns import POSITIONS, check_distinct, from_columns, standard
from .files import SAVE, TABLE_HEADER, TOP, lines_of
from .rows import check_rows, digits_of, layout_of, read_rows
from .sampler_statistics import STAN

# The separator is whatever stands beside the name .chain.
SEPARATOR = re.compile(r'([,;\t|]) *"?\.chain\b|\.chain"? *([,;\t|])', re.IGNORECASE)
# What R, readr and pandas call row names on reading them back, and what a merge with
# nuts_params leaves. A model may use these names too, so the values decide.
COUNTER = re.compile(r"X(\.\d+)?|V1|\.\.\.\d+|Unnamed: \d+|Chain|Iteration")


def read_table(path: Path) -> Fit:
    """Read a table, and arrange its rows by ``.chain`` and ``.iteration``."""
    lines = lines_of(path)
    # A spreadsheet may have a title or a "sep=" line above the column names.
    above = (text for _, text in islice(lines, TOP))
    header = next(filter(TABLE_HEADER.search, above), "unknown")
    top = list(islice(lines, TOP))
    found = SEPARATOR.search(header)
    layout = layout_of(path, header, top, (found[1] or found[2]) if found else " ")
    layout = replace(layout, names=list(map(standard, layout.names)))
    names = [layout.names[i] for i in layout.kept]
    _check_names(names)
    if not top:
        raise ValueError(f"the table has no rows. Please {SAVE}.")
    check_rows([layout])
    columns = dict(zip(names, read_rows(chain(top, lines), layout), strict=True))
    record = Record(digits=digits_of(top, layout), skipped=layout.skipped)
    return from_table(columns, record)


def _check_names(names: list[str]) -> None:
    refuse_by_name(names)
    check_distinct(names)
    for needed in (".chain", ".iteration"):
        if needed not in names:
            raise ValueError(
                f"the table has no {needed} column, so the draws cannot be put in "
                f"their chains. Please {SAVE}; or give CmdStan's files as it wrote "
                "them."
            )


def from_table(columns: dict[str, Array], record: Record) -> Fit:
    """Make a fit of a table's columns."""
    names, chains = by_chain(columns)
    if set(names) <= STAN.keys():
        raise ValueError(f"the table has no parameters. Please {SAVE}.")
    return from_columns(names, chains, (len(chains), len(chains[0][0])), 0, record)


def by_chain(columns: dict[str, Array]) -> tuple[list[str], list[list[Array]]]:
    """Arrange a table's rows by ``.chain`` and ``.iteration``, which then go."""
    _check_names(list(columns))
    order = row_order(columns[".chain"], columns[".iteration"])
    # Most tables are in order already, and then a slice saves copying them.
    in_order = (order.ravel() == np.arange(order.size)).all()
    chains = [slice(rows[0], rows[-1] + 1) if in_order else rows for rows in order]
    keep = [name for name in columns if not _is_position(name, columns)]
    return keep, [[columns[name][rows] for name in keep] for rows in chains]


def _is_position(name: str, columns: dict[str, Array]) -> bool:
    if not COUNTER.fullmatch(name):
        return name in POSITIONS
    values = columns[name]
    counts_rows = len(set(values)) == len(values) and (values == values.round()).all()
    return counts_rows or any((values == columns[c]).all() for c in POSITIONS[:2])


def row_order(chains: Array, iterations: Array) -> np.ndarray:
    """Return the number of each draw's row, in the shape (chain, draw)."""
    both = np.stack([chains, iterations])
    if not (np.isfinite(both) & (both == both.round())).all():
        raise ValueError(
            f".chain and .iteration must be whole numbers. Please {SAVE}.",
        )
    labels, lengths = np.unique(chains, return_counts=True)
    if lengths.min() != lengths.max():
        raise ValueError(
            f"the chains are of unequal length: chain {labels[lengths.argmin()]:.0f} "
            f"has {lengths.min()} draws and chain {labels[lengths.argmax()]:.0f} has "
            f"{lengths.max()}. Export the whole run, with no rows added or removed.",
        )
    order = np.lexsort((iterations, chains)).reshape(len(labels), -1)
    steps = np.diff(iterations[order])
    if (steps == 0).any():
        raise ValueError(
            "some rows have the same .chain and .iteration. Export one fit, with one "
            "row for each draw.",
        )
    if (steps != steps.max(initial=0)).any():
        raise ValueError(
            ".iteration has gaps, so draws are missing. Export the whole run, with no "
            "rows removed.",
        )
    return order
