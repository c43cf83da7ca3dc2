"""Everything that an audit measures, in one pass over the draws."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators._blocks import Block, over_blocks, split
from mcmc_helpers.estimators.ess import MIN_DRAWS, effective_size, ess_bulk, ess_tail
from mcmc_helpers.estimators.ranks import normal_scores
from mcmc_helpers.estimators.rhat import rhat
from mcmc_helpers.estimators.summary import COLUMNS, columns

from ..fit import Fit
from .dependence import echoes, echoes_in_pairs
from .movement import frozen_stretches, is_constant, moves, stuck_chains
from .rounding import COARSE, grid, rounded_off
from .tails import K_LIMIT, k_limit, long_tail_shape, strays

RHAT_LIMIT, ESS_PER_CHAIN = 1.01, 100
# The share of healthy runs that one of our own checks may flag. A run's quantities
# share it out, so that a large model is flagged no more often than a small one.
FALSE_ALARMS = 0.001


@dataclass(frozen=True, eq=False)
class Measured:
    """A fit and its measurements.

    Arrays have a row for each of `labels`, and some have a column for each chain.

    Attributes
    ----------
    judged
        The fit with its log density as a last quantity.
    table
        The fit's `summary`, as an array. It has no row for the log density.
    finite, constant
        Whether every draw is finite, and whether all are the same but for rounding.
    rhat, ess_bulk, ess_tail
        The values that are judged: NaN for a constant, and filled in for a discrete
        quantity where the table has none.
    stuck, frozen
        Whether a chain never moves, and for how many draws on end it stands still.
    follows, replays
        Whether a chain echoes another, or itself.
    pareto_k, no_mean
        The shape of a long tail (NaN if there is none), and whether it is too heavy.
    inflation, far_start
        How many times larger a few stray draws make the SD (0 if there are none), and
        whether a chain begins with one.
    coarse
        The step to which a quantity was rounded, if that is too coarse; else 0.
    divergent
        The (chain, draw) flags, or None if they are not all there.
    lean
        The mean normal score of the quantity's divergent draws.
    parts
        The measurements of each imputed data set's chains, if there are several.
    """

    fit: Fit
    judged: Fit
    table: Array
    finite: np.ndarray
    constant: np.ndarray
    rhat: Array
    ess_bulk: Array
    ess_tail: Array
    stuck: np.ndarray
    frozen: Array
    follows: np.ndarray
    replays: np.ndarray
    pareto_k: Array
    no_mean: np.ndarray
    inflation: Array
    far_start: np.ndarray
    coarse: Array
    divergent: np.ndarray | None
    lean: Array
    parts: tuple["Measured", ...] = ()

    @property
    def labels(self) -> list[str]:
        return self.judged.labels

    @property
    def density(self) -> int | None:
        """The row of the log density, if it was recorded."""
        if len(self.labels) > len(self.table):
            return len(self.table)
        if "lp" not in self.fit.statistics:
            return None
        return self.labels.index(self.fit.record.log_density or "lp")

    @property
    def heavy(self) -> np.ndarray:
        """Whether the median should be reported in place of the mean."""
        return (self.pareto_k > K_LIMIT) | (self.inflation > 0)

    @property
    def depth_hits(self) -> int | None:
        """The number of draws that reached the limit on tree depth, if recorded."""
        reached = self.fit.statistics.get("reached_max_treedepth")
        if reached is None:
            return None
        count = int((reached > 0).sum())
        # A gap in the record hides no hit, but it forbids saying that there was none.
        return None if not count and np.isnan(reached).any() else count

    @property
    def ebfmi(self) -> Array | None:
        energy = self.fit.statistics.get("energy")
        return None if energy is None else ebfmi(energy)

    def column(self, name: str) -> Array:
        """Return a column of the table."""
        return self.table[:, COLUMNS.index(name)]

    def quantity(self, row: int) -> Array:
        return self.judged.quantity(row)

    def named(self, chosen: np.ndarray, badness: Array | None = None) -> list[str]:
        """List the names of the chosen quantities, worst first."""
        rows = np.flatnonzero(chosen)
        if badness is not None:
            rows = rows[np.argsort(-badness[rows], kind="stable")]
        return [self.labels[row] for row in rows]


@np.errstate(all="ignore")
def measure(fit: Fit) -> Measured:
    if fit.record.imputations > 1:
        return _pooled(fit, [measure(part) for part in fit.by_imputation()])
    judged, (chains, draws) = fit.with_lp(), fit.shape
    divergent, chance = _divergent(fit), FALSE_ALARMS / len(judged.labels)
    rows = over_blocks(partial(_inspect, divergent, chance), judged.arrays)
    table, each, by_chain = np.split(rows, [len(COLUMNS), -6 * chains], axis=1)
    constant, agreement, tail, k, inflation, gap, values, lean = each.T
    moved, stuck, frozen, follows, replays, far_start = np.split(by_chain, 6, axis=1)
    mean, sd, bulk = (table[:, COLUMNS.index(c)] for c in ("mean", "sd", "ess_bulk"))

    # A constant may flicker between two rounded values, and a computed 1 around 1. But
    # if it takes more values, or the chains differ in it, it may be no constant at all.
    mixes = ~(agreement > RHAT_LIMIT) & ~(bulk < ESS_PER_CHAIN * chains)
    flickers = (
        (values <= 2) & mixes | (abs(mean - 1) + sd < 1e-5) | (sd < 1e-14 * abs(mean))
    )
    coarse = rounded_off(gap, values, abs(mean) + sd, fit.record.digits)
    coarse &= (gap > COARSE * sd) & ~flickers

    finite, constant = ~np.isnan(constant), (constant == 1) & ~coarse
    assessed = finite & ~constant

    def kept(x: Array, otherwise: float = 0) -> Array:
        return np.where(assessed, x.T, otherwise).T

    # A shared seed shows in every quantity, and best in one with many values.
    row = int(kept(values).argmax())
    if not kept(follows).any():
        follows[row] = echoes_in_pairs(judged.quantity(row), chance)

    # A rare event excuses no chain in which nothing moved, or only out and back once.
    never = kept((stuck == 1) | ~kept(moved).any(axis=0)) * (draws > 1) > 0
    return Measured(
        fit,
        judged,
        table[: len(fit.labels)],
        finite,
        constant,
        rhat=kept(agreement, np.nan),
        ess_bulk=kept(bulk, np.nan),
        ess_tail=kept(tail, np.nan),
        stuck=never,
        frozen=kept(frozen) * ~never,
        follows=kept(follows) > 0,
        replays=kept(replays) > 0,
        pareto_k=kept(k, np.nan),
        no_mean=kept(k) > k_limit(np.minimum(tail, chains * draws), chance),
        inflation=kept(inflation),
        far_start=kept(far_start) > 0,
        coarse=np.where(coarse, gap, 0),
        divergent=divergent,
        lean=kept(lean),
    )


def ebfmi(energy: Array) -> Array:
    r"""Return each chain's E-BFMI: how far a step moves the energy, against its spread.

    .. math:: \frac{\sum_s (E_s - E_{s-1})^2}{\sum_s (E_s - \bar E)^2}

    Examples
    --------
    >>> ebfmi(np.array([[1.0, 2.0, 3.0]]))
    array([1.])
    """
    with np.errstate(all="ignore"):
        deviations = energy - energy.mean(axis=1, keepdims=True)
        return (np.diff(energy, axis=1) ** 2).sum(axis=1) / (deviations**2).sum(axis=1)


def _divergent(fit: Fit) -> np.ndarray | None:
    flags = fit.statistics.get("diverging")
    return None if flags is None or np.isnan(flags).any() else flags != 0


def _inspect(divergent: np.ndarray | None, chance: float, block: Block) -> Array:
    table = columns(block)
    lean = np.zeros(len(block.x))
    if divergent is not None and divergent.any():
        whole = block.halves.size == block.x.size  # splitting left no middle draw out
        scores = (
            block.scores.reshape(block.x.shape) if whole else normal_scores(block.x)
        )
        lean = scores[:, divergent].mean(axis=1)
    inflation, far_start = strays(block, chance)
    gap, values = grid(block.sorted)
    each = [is_constant(block), *_allowing_for_ties(block), long_tail_shape(block)]
    each += [inflation, gap * block.unit, values, lean]
    moved = moves(block.x)
    least = 3 if block.x.shape[-1] >= MIN_DRAWS else 1
    by_chain = [moved >= least, stuck_chains(block, moved)]
    by_chain += [frozen_stretches(block, chance), *echoes(block, chance), far_start]
    return np.column_stack([table, *each, *by_chain])


def _allowing_for_ties(block: Block) -> tuple[Array, Array]:
    """Return R-hat and the tail ESS, supplying those that ties leave undefined."""
    agreement, tail = rhat(block), ess_tail(block).copy()
    # Two values, equally common, are equally far from the median, so folding leaves
    # a constant. Their ranks are then just the values in other units.
    if np.isnan(agreement).any():
        agreement = np.where(np.isnan(agreement), rhat(block, "split"), agreement)
    # If the 95% quantile is the largest value, every draw is at or below it. Asking
    # whether a draw is strictly below it still tests that tail.
    if (rows := np.isnan(tail) & ~np.isnan(ess_bulk(block))).any():
        low, high = (block.quantile(p)[rows, None, None] for p in (0.05, 0.95))
        x = split(block.x[rows])
        tail[rows] = np.fmin(effective_size(x <= low), effective_size(x < high))
    return agreement, tail


def _pooled(fit: Fit, parts: list[Measured]) -> Measured:
    """Pool the imputations' estimates, and keep the worst of their diagnostics.

    Their posteriors differ by design, so chains are compared only within each.
    """

    def all_of(name: str) -> np.ndarray:
        return np.array([getattr(part, name) for part in parts])

    table, tables = over_blocks(columns, fit.arrays), all_of("table")
    for i, name in enumerate(COLUMNS):
        if name.startswith("mcse"):
            table[:, i] = np.hypot.reduce(tables[..., i]) / len(parts)
        elif name == "rhat" or name.startswith("ess"):
            table[:, i] = (np.fmax if name == "rhat" else np.fmin).reduce(
                tables[..., i]
            )
    largest = ("rhat", "pareto_k", "no_mean", "inflation", "coarse")
    smallest = ("finite", "constant", "ess_bulk", "ess_tail")
    by_chain = ("stuck", "frozen", "follows", "replays", "far_start")
    return replace(
        parts[0],
        fit=fit,
        judged=fit.with_lp(),
        table=table,
        divergent=_divergent(fit),
        lean=all_of("lean").mean(axis=0),
        parts=tuple(parts),
        **{name: np.fmax.reduce(all_of(name)) for name in largest},
        **{name: np.fmin.reduce(all_of(name)) for name in smallest},
        **{name: np.hstack(list(all_of(name))) for name in by_chain},
    )
