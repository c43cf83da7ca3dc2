"""Draws that R holds without Stan's objects: posterior's, coda's and MCMCglmm's."""

from collections.abc import Hashable, Sequence
from itertools import product
from math import prod
from typing import Any

import numpy as np

from mcmc_helpers.estimators.ess import ess_bulk
from mcmc_helpers.estimators.mcse import mcse_mean

from ..fit import Fit
from ..record import Record, record_of, steps_of
from .columns import check_size, distinct, from_columns
from .r_model import deparse
from .rds import RObject
from .rds_bytes import DamagedError
from .sampler_statistics import SPELLING
from .table import by_chain, from_table

# The names of the columns, and each chain's columns.
type Columns = tuple[list[str], Sequence[Any]]

# Runs of one analysis that each have this ESS throughout are not, by chance, this many
# Monte Carlo standard errors apart in their mean deviance.
SETTLED_ESS, OTHER_DATA = 100, 6


def from_draws(draws: RObject) -> Fit:
    """Read any of posterior's five formats, or a table or an array laid out so."""
    if "data.frame" not in draws.classes:
        return fit_of(columns_of(draws), Record())
    columns = _table(draws)
    text = tuple(name for name, _ in draws.items() if name not in columns)
    if unseen := [name for name in text if name.lower() in SPELLING]:
        raise ValueError(f"its column {unseen[0]} holds text. Save it as numbers.")
    return from_table(columns, Record(skipped=text))


def _table(frame: RObject) -> dict[str, np.ndarray]:
    check_size(sum(x.size() for x in frame.elements()))
    columns = {name: x.numbers() for name, x in frame.items() if x.size()}
    if len({len(x) for x in columns.values()}) != 1:
        raise DamagedError
    return columns


def columns_of(draws: RObject) -> Columns:
    """Return the columns of any of posterior's formats, or of an array."""
    if "data.frame" in draws.classes:
        return by_chain(_table(draws))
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
        return side_by_side([_rvar(name, x) for name, x in draws.items()])
    values = array(draws)
    names = _names(draws, values.ndim - 1, values.shape[-1])
    if values.ndim == 3:
        return _checked(names, values.transpose(1, 2, 0))
    return _checked(names, _unstacked(values, draws))


def _rvar(name: str, x: RObject) -> Columns:
    values = array(draws := x.attr("draws"))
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


def from_coda(chains: list[RObject], program: str = "coda") -> Fit:
    """Read the chains of an ``mcmc.list``."""
    columns = _together([_mcmc(chain) for chain in chains])
    return fit_of(columns, record_of(program=program, **_steps(chains)))


def from_bugs(fit: RObject) -> Fit:
    """Read what R2jags and R2OpenBUGS return, whose other arrays are shuffled."""
    said = {"warmup": fit["n.burnin"].scalar(), "thin": fit["n.thin"].scalar()}
    return fit_of(columns_of(fit["sims.array"]), record_of(**said))


def from_mcmcglmm(fits: list[RObject]) -> Fit:
    """Read one or more runs of one MCMCglmm model, each of which is a chain."""
    keys = ("Sol", "VCV", "CP", "Lambda")
    names, chains = _together(
        [side_by_side([_mcmc(fit[key]) for key in keys if fit[key]]) for fit in fits]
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
        **_steps([fit["Sol"] for fit in fits]),
    )
    return fit_of((names, chains), record)


def analysis_of(run: RObject) -> Hashable:
    """Return all that a run of MCMCglmm, or a chain of coda, shows of its analysis.

    MCMCglmm keeps its design matrices, but neither the response nor the priors.
    """
    chains = [run["Sol"], run["VCV"]] if "MCMCglmm" in run.classes else [run]
    names = [x for each in chains for x in each.attr("dimnames").elements()[1:]]
    design = [run[key].attr(slot).numbers() for key in "XZ" for slot in "ipx"]
    return (
        *(chain.size() for chain in chains),
        *(tuple(x.strings()) for x in (*names, run["Residual"]["original.family"])),
        *(deparse(run[part]["formula"]) for part in ("Fixed", "Random", "Residual")),
        *(x.tobytes() for x in design),
    )


def of_other_data(run: RObject, other: RObject) -> bool:
    """Say whether like runs of MCMCglmm had different responses, or different priors.

    Their deviance is the one trace of those. It tells only if each run mixed well,
    since otherwise it may be the chains of one analysis that disagree.
    """
    parts = [x[key] for x in (run, other) for key in ("Deviance", "Sol", "VCV")]
    if not all(part.size() for part in parts):
        return False
    ours, theirs = run["Deviance"].numbers(), other["Deviance"].numbers()
    error = np.hypot(mcse_mean(ours), mcse_mean(theirs))
    apart = error > 0 and abs(ours.mean() - theirs.mean()) > OTHER_DATA * error
    # A fixed variance has no ESS, and so counts against neither run.
    slow = (np.any(ess_bulk(array(part)[None]) < SETTLED_ESS) for part in parts)
    return apart and not any(slow)


def _mcmc(chain: RObject) -> Columns:
    values = array(chain)
    values = values.reshape(len(values), -1)
    return _checked(_names(chain, 1, values.shape[1]), [values.T])


def _steps(chains: list[RObject]) -> dict[str, Any]:
    """coda records the first and the last step that were kept, and the thinning."""
    if any(chain.attr("mcpar").size() != 3 for chain in chains):
        return {}
    first, _, thin = np.transpose([x.attr("mcpar").numbers() for x in chains])
    # JAGS keeps step warmup + thin first, and MCMCglmm step warmup + 1.
    with np.errstate(all="ignore"):
        warmup = first - np.where(first % thin == 0, thin, 1)
    steps = steps_of(warmup.tolist(), thin.tolist())
    return steps if warmup.any() else steps | {"warmup": None}


def array(x: RObject) -> np.ndarray:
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


def side_by_side(parts: list[Columns]) -> Columns:
    """Join columns that have the same chains. A name that recurs is numbered."""
    if len({len(chains) for _, chains in parts}) != 1:
        raise DamagedError
    names = distinct([name for each, _ in parts for name in each])
    chains = zip(*(chains for _, chains in parts), strict=True)
    return _checked(names, [[x for part in c for x in part] for c in chains])


def fit_of(columns: Columns, record: Record) -> Fit:
    """Make a fit of columns that hold no warmup."""
    names, chains = columns
    lengths = {len(column) for chain in chains for column in chain}
    if len(lengths) != 1 or not min(lengths):
        raise ValueError(
            f"its chains are of unequal length or empty, with {min(lengths)} to "
            f"{max(lengths)} draws. Save the whole run."
        )
    return from_columns(names, chains, (len(chains), min(lengths)), 0, record)
