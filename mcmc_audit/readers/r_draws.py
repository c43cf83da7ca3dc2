"""Draws that R holds without Stan's objects: posterior's, coda's and MCMCglmm's."""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any

import numpy as np

from ..fit import Fit
from ..record import Record, record_of
from .columns import check_size, distinct, from_columns
from .r_model import deparse
from .r_table import from_table
from .rds import RObject
from .rds_bytes import DamagedError
from .spelling import SPELLING

# The names of the columns, and each chain's columns.
type Columns = tuple[list[str], Sequence[Any]]


def from_draws(draws: RObject) -> Fit:
    """Read any of posterior's five formats, or a table or an array laid out so."""
    if "data.frame" in draws.classes:
        check_size(sum(x.size() for x in draws.elements()))
        columns = {name: x.numbers() for name, x in draws.items() if x.size()}
        if len({len(x) for x in columns.values()}) != 1:
            raise DamagedError
        text = tuple(name for name, _ in draws.items() if name not in columns)
        if unseen := [name for name in text if name.lower() in SPELLING]:
            raise ValueError(f"its column {unseen[0]} holds text. Save it as numbers.")
        return from_table(columns, Record(skipped=text))
    return _fit(array_columns(draws), Record())


def array_columns(draws: RObject) -> Columns:
    """Return the columns of draws that are not in a table."""
    if "draws_list" in draws.classes:
        chains = draws.elements()
        check_size(sum(x.size() for chain in chains for x in chain.elements()))
        return _together(
            [
                (x.attr("names").strings(), [[e.numbers() for e in x.elements()]])
                for x in chains
            ]
        )
    if "draws_rvars" in draws.classes:
        return _side_by_side([_rvar(name, x) for name, x in draws.items()])
    values = _array(draws)
    names = _names(draws, values.ndim - 1, values.shape[-1])
    if values.ndim == 3:
        return _checked(names, values.transpose(1, 2, 0))
    return _checked(names, _unstacked(values, draws))


def _rvar(name: str, x: RObject) -> Columns:
    values = _array(draws := x.attr("draws"))
    axes = [_names(draws, k, size, "") for k, size in enumerate(values.shape) if k]
    names = [f"{name}[{','.join(each)}]" for each in product(*axes)]
    flat = values.reshape(len(values), -1)
    return _checked([name] if axes == [["1"]] else names, _unstacked(flat, x))


def _unstacked(values: np.ndarray, owner: RObject) -> np.ndarray:
    """Part the rows of a matrix into the chains that lie one after another in it."""
    chains: Any = owner.attr("nchains").scalar() or 1
    if values.ndim != 2 or chains not in range(1, len(values) + 1):
        raise DamagedError
    if len(values) % (count := int(chains)):
        raise ValueError("its chains are of unequal length. Save the whole run.")
    return values.reshape(count, -1, values.shape[1]).transpose(0, 2, 1)


def from_coda(chains: list[RObject]) -> Fit:
    """Read the chains of an ``mcmc.list``."""
    columns = _together([_mcmc(chain) for chain in chains])
    return _fit(columns, record_of(program="coda", **_steps(chains[0])))


def from_mcmcglmm(fits: list[RObject]) -> Fit:
    """Read one or more runs of one MCMCglmm model, each of which is a chain."""
    keys = ("Sol", "VCV", "CP", "Lambda")
    names, chains = _together(
        [_side_by_side([_mcmc(fit[key]) for key in keys if fit[key]]) for fit in fits]
    )
    first = fits[0]
    fixed: Any = first["Fixed"]["nfl"].scalar()
    count = int(fixed) if fixed in range(len(names) + 1) else 0
    formula = deparse(first["Fixed"]["formula"])
    if formula and (random := deparse(first["Random"]["formula"])):
        formula += f", random = {random}"
    record = record_of(
        program="MCMCglmm",
        formula=formula,
        family=first["Residual"]["original.family"].strings(),
        population=names[:count],
        **_steps(first["Sol"]),
    )
    return _fit((names, chains), record)


def _mcmc(chain: RObject) -> Columns:
    values = _array(chain)
    values = values.reshape(len(values), -1)
    return _checked(_names(chain, 1, values.shape[1]), [values.T])


def _steps(chain: RObject) -> dict[str, Any]:
    """coda records the first and the last step that were kept, and the thinning."""
    if chain.attr("mcpar").size() != 3:
        return {}
    first, last, thin = chain.attr("mcpar").numbers().tolist()
    # JAGS keeps step warmup + thin first, and MCMCglmm step warmup + 1.
    warmup = first - (thin if thin > 0 and first % thin == 0 else 1)
    return {
        "thin": thin,
        "warmup": warmup or None,
        "iterations": last - first + thin + warmup,
    }


def _array(x: RObject) -> np.ndarray:
    """Return an array with R's axes, the first of which varies fastest."""
    dim = x.attr("dim")
    shape = dim.numbers().tolist() if 0 < dim.size() < 30 else [x.size()]
    if not x.size():
        raise ValueError("it holds no draws. Save the whole run.")
    if prod(shape) != x.size() or any(size < 1 or size % 1 for size in shape):
        raise DamagedError
    check_size(x.size())
    return x.numbers().reshape([int(size) for size in shape], order="F")


def _names(x: RObject, axis: int, size: int, stem: str = "var") -> list[str]:
    given = x.attr("dimnames").elements()[axis : axis + 1]
    names = given[0].strings() if given else []
    return names or [f"{stem}{i + 1}" for i in range(size)]


def _checked(names: list[str], chains: Sequence[Any] | np.ndarray) -> Columns:
    if not names or any(len(chain) != len(names) for chain in chains):
        raise DamagedError
    return names, list(chains)


def _together(parts: list[Columns]) -> Columns:
    """Join chains that have the same columns."""
    if not parts:
        raise ValueError("it holds no chains. Save the whole run.")
    if any(names != parts[0][0] for names, _ in parts):
        raise ValueError(
            "its chains have different columns, so they come from different models. "
            "Save the chains of one model."
        )
    return _checked(parts[0][0], [chain for _, chains in parts for chain in chains])


def _side_by_side(parts: list[Columns]) -> Columns:
    """Join columns that have the same chains. A name that recurs is numbered."""
    if len({len(chains) for _, chains in parts}) != 1:
        raise DamagedError
    names = distinct([name for each, _ in parts for name in each])
    chains = zip(*(chains for _, chains in parts), strict=True)
    return _checked(names, [[x for part in c for x in part] for c in chains])


def _fit(columns: Columns, record: Record) -> Fit:
    names, chains = columns
    lengths = {len(column) for chain in chains for column in chain}
    if len(lengths) != 1 or not min(lengths):
        raise ValueError(
            f"its chains are of unequal length or empty, with {min(lengths)} to "
            f"{max(lengths)} draws. Save the whole run."
        )
    return from_columns(names, chains, (len(chains), min(lengths)), 0, record)
