"""Everything that an audit measures, in one pass over the draws."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import prod

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators._blocks import Block, over_blocks
from mcmc_helpers.estimators.chains import split
from mcmc_helpers.estimators.ess import MIN_DRAWS, effective_size
from mcmc_helpers.estimators.ranks import normal_scores
from mcmc_helpers.estimators.rhat import classic_rhat
from mcmc_helpers.estimators.summary import COLUMNS, columns

from ..fit import Fit
from ..model import Model, Role
from . import limits, movement, tails
from .copies import echoes, echoes_in_pairs


@dataclass(frozen=True, eq=False)
class Measurements:
    """A fit and its measurements.

    Arrays have a row for each of `labels`, and some have a column for each chain.
    Where a quantity is not `assessed` they hold NaN, 0 or False.

    Attributes
    ----------
    fit, size
        The fit, with its log density as a last quantity unless it was one already;
        and how many quantities it had without that.
    table
        Its `summary`, as an array.
    least_ess
        The ESS that each quantity needs.
    effects
        The quantities whose R-hat is never put down to chance.
    finite, constant
        Whether every draw is finite, and whether all are the same but for rounding.
    assessed
        Whether a quantity is finite, varies, and is no draw from the prior.
    rhat, ess_bulk, ess_tail
        The values that are judged, filled in for a discrete quantity where the table
        has none.
    error_scale
        How many times larger an MCSE is than the draws make it seem: 1, unless their
        order was assumed.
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
        Whether a quantity was rounded too coarsely.
    lean
        The mean normal score of the quantity's divergent draws.
    parts
        The measurements of each imputed data set's chains, if there are several.
    """

    fit: Fit
    size: int
    table: Array
    least_ess: int
    effects: np.ndarray
    finite: np.ndarray
    constant: np.ndarray
    assessed: np.ndarray
    rhat: Array
    ess_bulk: Array
    ess_tail: Array
    error_scale: Array
    stuck: np.ndarray
    frozen: Array
    follows: np.ndarray
    replays: np.ndarray
    pareto_k: Array
    no_mean: np.ndarray
    inflation: Array
    far_start: np.ndarray
    coarse: np.ndarray
    lean: Array
    parts: Sequence["Measurements"] = ()

    @property
    def labels(self) -> list[str]:
        return self.fit.labels

    @property
    def model(self) -> Model:
        return self.fit.model

    @property
    def density(self) -> int | None:
        """The row of the log density, if it was recorded."""
        if "lp" not in self.fit.statistics:
            return None
        return self.labels.index(self.fit.record.log_density or "lp")

    @cached_property
    def ess(self) -> Array:
        """The smaller of the bulk and the tail ESS."""
        return np.fmin(self.ess_bulk, self.ess_tail)

    @property
    def lowest_ess(self) -> float:
        return np.fmin.reduce(self.ess)

    @property
    def believable_ess(self) -> float:
        """The ESS below which a run is too slow to say how much longer it should be."""
        return limits.BELIEVABLE_ESS * self.least_ess

    @property
    def far_apart(self) -> bool:
        """Whether the chains plainly disagree on some quantity."""
        return bool((self.rhat > limits.FAR_APART).any())

    @cached_property
    def in_summary(self) -> np.ndarray:
        """Whether a quantity is neither the log density nor the program's workings."""
        return ~self.model.has_role(Role.WORKINGS, Role.LOG_DENSITY)

    @cached_property
    def heavy(self) -> np.ndarray:
        """Whether the median should be reported in place of the mean."""
        loose = self.column("mcse_sd") > limits.UNSTEADY_SD * self.column("sd")
        loose &= ~np.isnan(self.pareto_k)
        return (self.pareto_k > limits.K_LIMIT) | (self.inflation > 0) | loose

    @cached_property
    def divergent(self) -> np.ndarray | None:
        """The (chain, draw) flags, or None if they are not all there."""
        return _divergent(self.fit)

    @property
    def divergences(self) -> int:
        return 0 if self.divergent is None else int(self.divergent.sum())

    @property
    def depth_hits(self) -> int | None:
        """The number of draws that reached the limit on tree depth, if recorded."""
        reached = self.fit.statistics.get("reached_max_treedepth")
        if reached is None:
            return None
        count = int((reached > 0).sum())
        # A gap in the record hides no hit, but it forbids saying that there was none.
        return None if not count and np.isnan(reached).any() else count

    @cached_property
    def depths(self) -> Array | None:
        """Each draw's tree depth, from its number of steps if need be."""
        statistics = self.fit.statistics
        if "tree_depth" in statistics:
            return statistics["tree_depth"]
        # NUTS's longest paths have 2^d - 1 steps. Paths of a fixed length are no trees.
        steps = statistics.get("n_steps")
        if steps is None or not np.log2(steps.max() + 1).is_integer():
            return None
        return np.ceil(np.log2(steps + 1))

    @property
    def deepest(self) -> float:
        return 0 if self.depths is None else np.fmax.reduce(self.depths, axis=None)

    @property
    def ebfmi(self) -> Array | None:
        energy = self.fit.statistics.get("energy")
        return None if energy is None else ebfmi(energy)

    def column(self, name: str) -> Array:
        """Return a column of the table."""
        return self.table[:, COLUMNS.index(name)]

    @property
    def interval(self) -> list[Array]:
        """The 5% point, the median and the 95% point."""
        return [self.column(name) for name in ("q5", "median", "q95")]

    def quantity(self, which: int | str) -> Array:
        """Return the draws of the quantity with this row or label."""
        row = self.model.rows[which] if isinstance(which, str) else which
        return self.fit.quantity(row)

    def worst(self, badness: Array, among: np.ndarray | bool = True) -> list[int]:
        """List the rows worst first, leaving out those whose badness is undefined."""
        rows = np.flatnonzero(among & ~np.isnan(badness))
        return rows[np.argsort(-badness[rows], kind="stable")].tolist()

    def named(self, chosen: np.ndarray, badness: Array | None = None) -> list[str]:
        """List the names of the chosen quantities, worst first, but workings last."""
        if not chosen.any():
            return []
        rows = self.worst(np.zeros(len(chosen)) if badness is None else badness, chosen)
        workings = self.model.has_role(Role.WORKINGS)
        return [self.labels[row] for row in sorted(rows, key=workings.__getitem__)]


@np.errstate(all="ignore")
def measure(fit: Fit) -> Measurements:
    """Measure chains that all have the same target."""
    size, fit = len(fit.labels), fit.with_lp()
    (chains, draws), model = fit.shape, fit.model
    chance = limits.FALSE_ALARMS / len(fit.labels)
    least_ess = max(limits.LEAST_ESS, limits.ESS_PER_CHAIN * chains)
    found = _by_name(partial(_inspect, _divergent(fit), chance), fit.arrays)
    table = dict(zip(COLUMNS, found["table"].T, strict=True))

    mixes = ~(found["rhat"] > limits.RHAT_LIMIT)
    mixes &= ~(table["ess_bulk"] < limits.ESS_PER_CHAIN * chains)
    prior = model.has_role(Role.PRIOR)
    coarse = _coarse(found | table, mixes, fit.record.digits)
    finite = ~np.isnan(found["constant"])
    constant = (found["constant"] == 1) & ~coarse & ~prior
    assessed = finite & ~constant & ~prior

    def kept(x: Array, otherwise: float = 0) -> Array:
        return np.where(assessed, x.T, otherwise).T

    # A shared seed shows in every quantity, and best in one with many values.
    follows, richest = kept(found["follows"]) > 0, int(kept(found["values"]).argmax())
    if not follows.any():
        follows[richest] = echoes_in_pairs(fit.quantity(richest), chance)

    # A rare event excuses no chain in which nothing moved, or only out and back once.
    idle = ~kept(found["moved"]).any(axis=0)
    stuck = (kept((found["stuck"] == 1) | idle) > 0) & (draws > 1)
    k_limit = tails.k_limit(np.minimum(found["ess_tail"], chains * draws), chance)
    run = Measurements(
        fit,
        size,
        found["table"],
        least_ess,
        effects=np.append(model.effects[:size], not model.known)[: len(finite)],
        finite=finite,
        constant=constant,
        assessed=assessed,
        rhat=kept(found["rhat"], np.nan),
        ess_bulk=kept(table["ess_bulk"], np.nan),
        ess_tail=kept(found["ess_tail"], np.nan),
        error_scale=np.ones(len(finite)),
        stuck=stuck,
        frozen=kept(found["frozen"]) * ~stuck,
        follows=follows,
        replays=kept(found["replays"]) > 0,
        pareto_k=kept(found["pareto_k"], np.nan),
        no_mean=kept(found["pareto_k"]) > k_limit,
        inflation=kept(found["inflation"]),
        far_start=kept(found["far_start"]) > 0,
        coarse=coarse & assessed,
        lean=kept(found["lean"]),
    )
    return _without_credit_for_order(run) if fit.record.order_assumed else run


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


def _by_name(
    inspect: Callable[[Block], dict[str, np.ndarray]], arrays: Sequence[np.ndarray]
) -> dict[str, Array]:
    """Apply `inspect` to every block, and join the results that have the same name."""
    shapes: dict[str, tuple[int, ...]] = {}

    def side_by_side(block: Block) -> Array:
        found = inspect(block)
        shapes.update({name: x.shape[1:] for name, x in found.items()})
        return np.column_stack(list(found.values()))

    joined = over_blocks(side_by_side, arrays)
    pieces = np.split(joined, np.cumsum([*map(prod, shapes.values())])[:-1], axis=1)
    return {
        name: piece.reshape(-1, *shape)
        for (name, shape), piece in zip(shapes.items(), pieces, strict=True)
    }


def _inspect(
    divergent: np.ndarray | None, chance: float, block: Block
) -> dict[str, np.ndarray]:
    table = columns(block)
    lean = np.zeros(len(block.x))
    if divergent is not None and divergent.any():
        lean = normal_scores(block.x)[:, divergent].mean(axis=1)
    named = dict(zip(COLUMNS, table.T, strict=True))
    rhat, ess_tail = _allowing_for_ties(block, named)
    inflation, far_start = tails.strays(block, named, chance)
    follows, replays = echoes(block, chance)
    gap, values = movement.grid(block.sorted)
    moves = movement.moves(block.x)
    return {
        "table": table,
        "rhat": rhat,
        "ess_tail": ess_tail,
        "lean": lean,
        "pareto_k": tails.long_tail_shape(block),
        "inflation": inflation,
        "far_start": far_start,
        "follows": follows,
        "replays": replays,
        "gap": gap * block.unit,
        "values": values,
        "constant": movement.is_constant(block),
        "moved": moves >= (limits.LEAST_MOVES if block.x.shape[-1] >= MIN_DRAWS else 1),
        "stuck": movement.stuck_chains(block, moves),
        "frozen": movement.frozen_stretches(block, chance),
    }


def _allowing_for_ties(block: Block, table: dict[str, Array]) -> tuple[Array, Array]:
    """Return R-hat and the tail ESS, supplying those that ties leave undefined."""
    rhat, tail = table["rhat"].copy(), table["ess_tail"].copy()
    # Two values, equally common, are equally far from the median, so folding leaves
    # a constant. Their ranks are then just the values in other units.
    if (rows := np.isnan(rhat)).any():
        rhat[rows] = classic_rhat(block.halves[rows])
    # If the 95% quantile is the largest value, every draw is at or below it. Asking
    # whether a draw is strictly below it still tests that tail.
    if (rows := np.isnan(tail) & ~np.isnan(table["ess_bulk"])).any():
        low, high = (block.quantile(p)[rows, None, None] for p in (0.05, 0.95))
        x = split(block.x[rows])
        tail[rows] = np.fmin(effective_size(x <= low), effective_size(x < high))
    return rhat, tail


def _coarse(
    found: dict[str, Array], mixes: np.ndarray, digits: int | None
) -> np.ndarray:
    """Say which quantities were rounded to steps that are large beside their SD."""
    gap, values, mean, sd = (found[name] for name in ("gap", "values", "mean", "sd"))
    # A constant may flicker between two rounded values, and a computed 1 around 1. But
    # if it takes more values, or the chains differ in it, it may be no constant at all.
    flickers = (values <= 2) & mixes
    flickers |= abs(mean - 1) + sd < limits.SIX_DIGIT_ERROR / 2
    flickers |= sd < limits.ARITHMETIC_ERROR * abs(mean)
    rounded = movement.rounded_off(gap, values, abs(mean) + sd, digits)
    return rounded & (gap > limits.COARSE * sd) & ~flickers


def _without_credit_for_order(run: Measurements) -> Measurements:
    """Give draws whose order was assumed no more ESS than the slowest effect has.

    Shuffled draws look perfectly mixed, however slowly the chains moved.
    """
    rows = [run.model.rows[label] for label in run.fit.record.order_assumed]
    slowest = run.effects & ~run.model.has_role(Role.OWN)
    table, scale = run.table.copy(), run.error_scale.copy()
    ess = {"ess_bulk": run.ess_bulk.copy(), "ess_tail": run.ess_tail.copy()}
    for name, values in ess.items():
        cap = np.fmin.reduce(values[slowest], initial=np.inf)
        scale[rows] = np.fmax(scale[rows], np.sqrt(values[rows] / cap))
        table[rows, COLUMNS.index(name)] = values[rows] = np.minimum(values[rows], cap)
    for name in ("mcse_mean", "mcse_sd"):
        table[rows, COLUMNS.index(name)] *= scale[rows]
    bulk, tail = ess.values()
    return replace(run, table=table, error_scale=scale, ess_bulk=bulk, ess_tail=tail)
