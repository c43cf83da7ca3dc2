"""A linear predictor's design, rebuilt from its coefficients' names and the data."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from mcmc_helpers._checks import Array

from ..model import ALL_ROWS, POPULATION, Factor, Quantity, Role, Rows
from . import limits
from .findings import Cell
from .measurements import Measurements

UNORDERED_THRESHOLDS = {"sratio", "cratio", "acat"}
ORDINAL = UNORDERED_THRESHOLDS | {"cumulative", "hurdle_cumulative"}
# These add a normal residual to the linear predictor.
NORMAL = {"gaussian", "lognormal", "shifted_lognormal", "exgaussian"}


class Predictor:
    """One linear predictor, such as that of the mean or of sigma, on some rows.

    `effects` are those of its coefficients that are free and that the data explain.
    """

    def __init__(self, run: Measurements, coefs: Sequence[Quantity], rows: Rows):
        self.run, self.model, self.rows = run, run.model, rows
        self.first, self.response = coefs[0], self.model.responses.get(coefs[0].resp)
        self.free = [each for each in coefs if not is_fixed(run, each)]
        self.intercepts = [
            x for x in self.free if x.role in (Role.INTERCEPT, Role.THRESHOLD)
        ]
        # An effect that differs by category has several coefficients, but one column.
        by_column = {each.coef: each for each in self.free}
        self.factors: dict[Quantity, list[Factor]] = {
            each: factors
            for each in by_column.values()
            if (factors := self.model.factors(each, rows))
        }
        self.effects = list(self.factors)

    @cached_property
    def columns(self) -> Array:
        columns = [np.prod([f.values for f in x], 0) for x in self.factors.values()]
        none = np.empty((self.model.observations, 0))[self.rows]
        return np.column_stack([none, *columns])

    @cached_property
    def used(self) -> np.ndarray:
        """Say which rows are in the response's subset, with no missing predictor."""
        used = np.isfinite(self.columns).all(axis=1)
        if self.response and (subset := self.response.additions.get("subset")):
            data = self.model.data
            used &= subset in data and data[subset].values[self.rows] > 0
        return used

    @cached_property
    def x(self) -> Array:
        """The effects' columns, with a length of 1, and centred beside an intercept."""
        x = self.columns[self.used]
        if self.intercepts:
            x = (x - x.mean(axis=0)) * (np.ptp(x, axis=0) > 0)
        lengths = np.linalg.norm(x, axis=0)
        return x / np.where(lengths > 0, lengths, 1)

    @cached_property
    def inverse(self) -> Array:
        return np.linalg.pinv(self.x, limits.ALIASED)

    def making(self, column: np.ndarray) -> list[Quantity] | None:
        """List the effects whose columns add up to this one; None if none do."""
        target = column - column.mean() if self.intercepts else column.astype(float)
        weights, size = self.inverse @ target, np.linalg.norm(target)
        if np.linalg.norm(self.x @ weights - target) > limits.NEGLIGIBLE * size:
            return None
        needed = np.flatnonzero(abs(weights) > limits.NEGLIGIBLE * size)
        return [self.effects[k] for k in needed]

    def correlations(self, labels: list[str]) -> tuple[list[int], Array]:
        """Find the effects among `labels`, and their correlations by least squares."""
        own = {each.label: k for k, each in enumerate(self.effects)}
        places = [k for k, label in enumerate(labels) if label in own]
        rows = self.inverse[[own[labels[k]] for k in places]]
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        return places, np.nan_to_num(rows @ rows.T)

    def numeric(self) -> Iterator[tuple[Quantity, str, Array]]:
        """Yield each effect's numeric columns, and the values it makes of them."""
        for effect, factors in self.factors.items():
            for factor in factors:
                for column in factor.columns:
                    if not self.model.data[column].levels:
                        yield effect, column, factor.values

    def coefficients(self, effects: Sequence[Quantity]) -> list[Quantity]:
        """List these effects, with one for each category where they differ by it."""
        return [x for effect in effects for x in self.free if x.coef == effect.coef]

    def term(self, effect: Quantity) -> tuple[str, ...]:
        return tuple(factor.expression for factor in self.factors[effect])

    def values(self, expression: str) -> Array:
        return self.model.data[expression].values[self.rows][self.used]

    def level(self, expression: str, value: float) -> str | float:
        levels = self.model.data[expression].levels
        return levels[int(value)] if levels else float(value)

    def table(self, term: Sequence[str]) -> tuple[np.ndarray, list[Array]] | None:
        """Number each row's cell, and list each factor's values; None if no factors."""
        if not all(expression in self.model.data for expression in term):
            return None
        found = [np.unique(self.values(x), return_inverse=True) for x in term]
        for expression, (values, codes) in zip(term, found, strict=True):
            numeric = not self.model.data[expression].levels
            if codes.ndim > 1 or (numeric and len(values) > limits.FEW_VALUES):
                return None
        cells = np.zeros(len(found[0][1]), dtype=int)
        for values, codes in found:
            cells = cells * len(values) + codes
        return cells, [values for values, _ in found]

    def cell(self, term: Sequence[str], values: list[Array], number: int) -> Cell:
        place = np.unravel_index(number, [len(x) for x in values])
        return [
            (expression, self.level(expression, each[k]))
            for expression, each, k in zip(term, values, place, strict=True)
        ]


def predictors(run: Measurements, most_rows: int) -> list[Predictor]:
    """List the linear predictors, on so many rows at most."""
    model, coefs = run.model, defaultdict(list)
    if not model.data or run.fit.record.prior_only:
        return []
    # A smooth comes first, so that a term that repeats its linear part goes.
    for each in sorted(model.quantities, key=lambda x: x.role != Role.SMOOTH_BASIS):
        if each.role in POPULATION or each.kind == "b":
            coefs[each.resp, each.dpar, each.nlpar].append(each)
    rows: Rows = ALL_ROWS
    if (size := model.observations) > most_rows:
        # Steps of the golden ratio fall in with the period of no design.
        rows = (np.arange(most_rows) * (5**0.5 - 1) / 2 % 1 * size).astype(int)
    found = (Predictor(run, each, rows) for each in coefs.values())
    return [each for each in found if each.used.any()]


def is_fixed(run: Measurements, quantity: Quantity) -> bool:
    # An intercept is fixed at the predictors' means, so its draws may still vary.
    by_its_prior = (quantity.prior or "").startswith("constant")
    return by_its_prior or bool(run.constant[run.model.rows[quantity.label]])


def labels_of(quantities: Sequence[Quantity]) -> list[str]:
    return list(dict.fromkeys(each.label for each in quantities))


def all_flat(quantities: Sequence[Quantity]) -> bool:
    return all(each.prior == "" for each in quantities)
