"""The user's own quantities, which R holds beside a fit: contrasts and the like."""

from collections.abc import Callable, Iterator, Sequence
from math import erfc, sqrt
from typing import NamedTuple

import numpy as np

from mcmc_helpers._checks import Array

from ..fit import Fit
from .columns import distinct
from .files import check_size
from .r_fits import from_draws
from .rds import LIST, DamagedError, RObject

TAKEN = (
    "Give the result of hypothesis(), emmeans or marginaleffects, a draws object or "
    "rvar from posterior, or a named vector or matrix with a row for each draw. "
    "Several fits go in a list, as in list(m1, m2)."
)
# By emmeans's names for the scales. "log.o.r." is that of a contrast of logits.
INVERSE_LINKS: dict[str, Callable[[Array], Array]] = {
    "identity": np.positive,
    "log": np.exp,
    "log.o.r.": np.exp,
    "log2": np.exp2,
    "log10": lambda x: 10**x,
    "logit": lambda x: np.exp(-np.logaddexp(0, -x)),
    "probit": np.vectorize(lambda x: erfc(-x / sqrt(2)) / 2),
}


class Contrasts(NamedTuple):
    """One object's quantities.

    Attributes
    ----------
    values
        A (draw, quantity) matrix, with the chains one after another.
    stem, rows
        What the object calls its quantities as a whole, and one by one.
    chains
        How many chains the object says that it has; or None if it is computed
        from the fit's draws in their order.
    """

    values: Array
    stem: str
    rows: Sequence[str]
    chains: int | None = None


def with_contrasts(fit: Fit, contrasts: RObject) -> Fit:
    """Add to a fit the quantities in one R object, or in a list of them."""
    own = []
    for name, x in _objects("", contrasts):
        try:
            found = _read(x)
            _check_draws(found, *fit.shape)
            labels = _labels(name, found)
        except ValueError as error:
            which = name or "a quantity given beside the fit"
            raise ValueError(f"{which} cannot be audited: {error}") from error
        for label, values in zip(labels, found.values.T, strict=True):
            column = values.astype(float).reshape(fit.shape)
            # A draws object often holds the fit's own quantities beside the new ones.
            row = fit.model.rows.get(label)
            if row is None or not np.array_equal(column, fit.quantity(row)):
                own.append((label, column, found.chains))
    named = dict(zip(distinct([label for label, _, _ in own]), own, strict=True))
    # Without chains, nothing shows the draws' order.
    assumed = [label for label, (_, _, chains) in named.items() if chains == 1]
    return fit.with_own({label: x for label, (_, x, _) in named.items()}, assumed)


def _objects(name: str, x: RObject) -> Iterator[tuple[str, RObject]]:
    """Take plain lists apart, and those that ``emmeans(fit, pairwise ~ x)`` gives."""
    if x.kind != LIST or x.classes not in ([], ["list"], ["emm_list", "list"]):
        yield name, x
        return
    keys = x.names or [""] * len(x.elements())
    for key, part in zip(keys, x.elements(), strict=False):
        yield from _objects(".".join(filter(None, (name, key))), part)


def _read(x: RObject) -> Contrasts:
    classes = x.classes
    if "brmshypothesis" in classes:
        return _from_hypothesis(x)
    if "emmGrid" in classes:
        return _from_emmeans(x)
    if x.attr("marginaleffects") or x.attr("posterior_draws"):
        return _from_marginaleffects(x)
    if "rvar" in classes:
        rows, values = x.attr("draws").matrix()
        return Contrasts(values, "", rows, int(x.attr("nchains").scalar() or 1))
    if "draws" in classes or x[".chain"]:
        draws = from_draws(x)
        columns = [draws.quantity(row).ravel() for row in range(len(draws.labels))]
        return Contrasts(np.column_stack(columns), "", draws.labels, draws.shape[0])
    if x.size() and "factor" not in classes:
        rows, values = x.matrix()
        return Contrasts(values, "", rows, 1)
    if "summary_emm" in classes:
        raise ValueError("it is a summary. Give emmeans's result without summary().")
    raise ValueError(f"it is no quantity that we can read. {TAKEN}")


def _check_draws(found: Contrasts, chains: int, each: int) -> None:
    """Refuse draws that are not those of a fit with so many in each chain."""
    count = len(found.values)
    if count < chains * each:
        raise ValueError(
            f"it has {count:,} draws, and the fit has {chains * each:,}. A subset, as "
            "from ndraws =, is in no order and has lost its chains, so its R-hat and "
            "ESS would mean nothing. Compute it from all the draws, one to a row."
        )
    if count > chains * each or found.chains not in (None, 1, chains):
        raise ValueError(
            f"its {count:,} rows are not the fit's {chains} × {each:,} draws. Compute "
            "it from this fit, with one row for each draw."
        )


def _labels(name: str, found: Contrasts) -> list[str]:
    """Name each quantity. Levels go in brackets, where a supplement numbers them."""
    if len(found.rows) != found.values.shape[1]:
        raise DamagedError
    if name and len(found.rows) == 1:
        return [name]
    stem = name or found.stem
    if not stem and not all(row.strip("0123456789,") for row in found.rows):
        raise ValueError("it has no name. Give it one, as in ms = my_draws.")
    return [
        f"{stem}[{row or number}]" if stem else row
        for number, row in enumerate(found.rows, start=1)
    ]


def _from_hypothesis(x: RObject) -> Contrasts:
    """Read what brms's ``hypothesis`` gives: each left side less its right side."""
    samples = [column.numbers() for column in x["samples"].elements()]
    if len({len(column) for column in samples}) != 1:
        raise ValueError(f"it holds no draws. {TAKEN}")
    table = x["hypothesis"]
    rows = _texts(table["Hypothesis"])
    if groups := _texts(table["Group"]):
        rows = [f"{row}[{group}]" for row, group in zip(rows, groups, strict=True)]
    return Contrasts(np.column_stack(samples), "", rows)


def _from_emmeans(x: RObject) -> Contrasts:
    """Compute an emmGrid's draws, on the scale on which it prints them."""
    if x.attr("post.beta").size() < 2:
        raise ValueError("this emmeans result does not come from a Bayesian fit.")
    slots = ("post.beta", "linfct", "nbasis")
    draws, weights, null_space = (x.attr(slot).matrix()[1] for slot in slots)
    grid, misc = x.attr("grid"), x.attr("misc")
    estimated = np.isfinite(x.attr("bhat").numbers())
    if weights.shape[1] != len(estimated):
        raise DamagedError
    check_size(len(draws), len(weights))
    values = draws @ weights[:, estimated].T
    if grid[".offset."]:
        values = values + grid[".offset."].numbers()
    factors = [column for name, column in grid.items() if not name.startswith(".")]
    stem, rows = misc["estName"].scalar(), _rows(factors)

    if misc["tran"] and misc["predict.type"].scalar() in ("response", "mu", "unlink"):
        inverse = INVERSE_LINKS.get(str(misc["tran"].scalar()))
        if not inverse or any(misc[k] for k in ("tran2", "tran.mult", "tran.offset")):
            raise ValueError(
                "we cannot undo its transformation. Put regrid() around it."
            )
        values, stem = inverse(values), misc["inv.lbl"].scalar() or "response"
        if misc["log.contrast"]:
            rows = [row.replace(" - ", " / ") for row in rows]

    # emmeans shows no estimate for a cell that a nested or incomplete design lacks.
    shown = np.ones(len(weights), bool)
    if misc["display"]:
        shown &= misc["display"].numbers() == 1
    if np.isfinite(null_space).all():
        shown &= np.isclose(weights @ null_space, 0, atol=1e-4).all(axis=1)
    rows = [row for row, kept in zip(rows, shown, strict=True) if kept]
    return Contrasts(values[:, shown], str(stem or "emmean"), rows)


def _from_marginaleffects(x: RObject) -> Contrasts:
    """Read predictions, comparisons, slopes or hypotheses."""
    about = x.attr("marginaleffects")
    draws = about.attr("draws") if about else x.attr("posterior_draws")
    if not draws.size():
        raise ValueError("this marginaleffects result holds no draws.")
    values = draws.matrix()[1].T
    if not _summarises(x["estimate"].numbers(), values):
        raise ValueError(
            "its rows do not match its draws, as happens when rows are picked or "
            "sorted. Give the result as marginaleffects returned it."
        )
    # The other columns may be the user's data, row by row.
    naming = {"term", "group", "hypothesis"}
    for slot in ("variable_names_by", "variable_names_datagrid"):
        naming.update(about.attr(slot).strings())
    rows = _rows(
        [part for key, part in x.items() if key in naming or key.startswith("contrast")]
    )
    if len(set(rows)) != values.shape[1]:
        rows = [""] * values.shape[1]
    # brms shuffles the draws whenever it is given their number, even the full one.
    arguments = about.attr("call").cells().names
    picked = not {"ndraws", "draw_ids", "draws"}.isdisjoint(arguments)
    return Contrasts(values, x.classes[0], rows, 1 if picked else None)


def _summarises(estimates: Array, values: Array) -> bool:
    """Say whether each estimate is its column's median or mean."""
    if len(estimates) != values.shape[1]:
        return False
    low, high = (np.quantile(values, 0.5, 0, method=m) for m in ("lower", "higher"))
    differ = (estimates < low) | (estimates > high)
    return np.allclose(estimates[differ], values.mean(axis=0)[differ])


def _rows(columns: list[RObject]) -> list[str]:
    """Describe each row of a table by its values in some columns."""
    return [", ".join(row) for row in zip(*map(_texts, columns), strict=False)]


def _texts(column: RObject) -> list[str]:
    if levels := column.attr("levels").strings():
        coded = dict(enumerate(levels, start=1))
        return [coded.get(code, "NA") for code in column.numbers().tolist()]
    return column.strings() or [f"{x:g}" for x in column.numbers()]
