"""A run in the one form that every reader gives."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from math import prod
from typing import Any

import numpy as np

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators._containers import Variable

from .model import Model
from .programs import Program, program_named
from .record import Record
from .specification import Specification

# Only Hamiltonian samplers record these.
HMC_STATISTICS = {"diverging", "energy", "n_steps", "step_size", "tree_depth"}


@dataclass(frozen=True, eq=False)
class Fit:
    """The kept draws of one run, the sampler's statistics, and the run's record.

    Attributes
    ----------
    variables
        The quantities. `labels` and `arrays` list them flat.
    statistics
        (chain, draw) floats, NaN where missing, under whichever of these names were
        recorded: ``lp``, ``diverging``, ``energy``, ``tree_depth``, ``n_steps``,
        ``step_size``, ``acceptance_rate`` and ``reached_max_treedepth``. The last is
        worked out from the depth if the limit is known.
    record
        What the source says about the run.
    warmup
        The rows just before the kept ones, if the source has them: saved warmup, or
        the burn-in that was dropped.
    specification
        The formulas, priors and data, if the source holds them. Ask `model` for them.
    whole_runs
        If the runs differ in length, each of them alone, with all that it has after
        its burn-in. The fit itself has as many draws of each as the shortest.
    """

    variables: dict[str, Variable]
    statistics: dict[str, Array]
    record: Record
    warmup: "Fit | None" = None
    specification: Specification = field(default_factory=Specification)
    whole_runs: Sequence["Fit"] = ()

    @property
    def program(self) -> Program:
        """What is known of the program that made the fit."""
        return program_named(self.record.program)

    @cached_property
    def model(self) -> Model:
        """What each quantity is, and the data."""
        return Model(self.labels, self.record, self.specification)

    @cached_property
    def labels(self) -> list[str]:
        """The name of each quantity, such as ``r_speaker[s01,Intercept]``."""
        return [each for name, v in self.variables.items() for each in v.labels(name)]

    @cached_property
    def arrays(self) -> list[np.ndarray]:
        """Each variable's (chain, draw, ...) array, in the order of `labels`."""
        return [variable.values for variable in self.variables.values()]

    @property
    def shape(self) -> tuple[int, int]:
        """The number of chains, and of draws in each."""
        return self.arrays[0].shape[:2]

    @property
    def can_diverge(self) -> bool:
        """Whether there are signs of a sampler that reports divergences."""
        return (
            self.record.from_stan
            or not HMC_STATISTICS.isdisjoint(self.statistics)
            or self.record.hamiltonian
            # ArviZ turns lp__ into lp. With no program named, that may well be Stan's.
            or (not self.program.name and "lp" in self.statistics)
        )

    def quantity(self, index: int) -> Array:
        """Return the (chain, draw) values of the quantity with this row number."""
        which = int(np.searchsorted(self._starts, index, side="right")) - 1
        array = self.arrays[which]
        place = np.unravel_index(index - self._starts[which], array.shape[2:])
        element: Any = (..., *place)
        return array[element].astype(float)

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.array([0, *accumulate(prod(x.shape[2:]) for x in self.arrays)])

    def noting(self, **said: Any) -> "Fit":
        """Return the fit with some fields of its record changed."""
        return replace(self, record=replace(self.record, **said))

    def with_lp(self) -> "Fit":
        """Add the log density as a last quantity, unless it is among them already."""
        name = self.record.log_density or "lp"
        if "lp" not in self.statistics:
            return self
        if name in self.variables:
            lp, theirs = self.statistics["lp"], self.variables[name].values
            if np.array_equal(theirs, lp, equal_nan=True):
                return self
            name += " (the log density)"
        added = {name: Variable(self.statistics["lp"])}
        return replace(self, variables=self.variables | added).noting(log_density=name)

    def with_own(
        self, own: Mapping[str, Array], order_assumed: Collection[str] = ()
    ) -> "Fit":
        """Put the user's own quantities, as (chain, draw) arrays, before the model's.

        `order_assumed` names those whose source does not show the order of its draws.
        """
        taken = {*self.variables, *self.labels}
        names = {name: name for name in own}
        for name in own:
            while names[name] in taken:
                names[name] += " (yours)"
        added = {names[name]: Variable(values) for name, values in own.items()}
        assumed = (*map(names.__getitem__, order_assumed), *self.record.order_assumed)
        fit = replace(self, variables=added | self.variables)
        return fit.noting(own=(*added, *self.record.own), order_assumed=assumed)

    def part(self, chains: slice = slice(None), draws: slice = slice(None)) -> "Fit":
        """Return some of the chains or draws, without copying and without warmup."""
        record = self.record
        return Fit(
            {
                name: Variable(values[chains, draws], levels)
                for name, (values, levels) in self.variables.items()
            },
            {name: x[chains, draws] for name, x in self.statistics.items()},
            replace(
                record, seeds=record.seeds[chains], chain_ids=record.chain_ids[chains]
            ),
            specification=self.specification,
        )

    def after_warmup(self, rows: int) -> "Fit":
        """Move each chain's first rows from the kept draws to the warmup."""
        warmup = self.part(draws=slice(rows)) if rows else None
        return replace(self.part(draws=slice(rows, None)), warmup=warmup)

    def without_burn_in(self, share: float) -> "Fit":
        """Move a share of each chain to the warmup, and record that."""
        (chains, rows), record = self.shape, self.record
        dropped = rows_dropped(rows, share)
        steps = dropped * (record.thin or 1)
        pairs = zip(record.warmups, record.thins, strict=False)
        return self.after_warmup(dropped).noting(
            burn_in=float(share),
            lengths=(rows,) * chains,
            warmup=None if record.warmup is None else record.warmup + steps,
            warmups=tuple(warmup + dropped * thin for warmup, thin in pairs),
        )

    def with_whole_runs(self, runs: Sequence[Mapping[str, Array]]) -> "Fit":
        """Add each chain's run in full, given as the draws of each label."""
        whole = []
        for chain, run in enumerate(runs):
            record = self.part(slice(chain, chain + 1)).record
            lengths = record.lengths[chain : chain + 1]
            variables = {k: Variable(run[k][None]) for k in self.labels if k in run}
            if not variables:
                return self
            whole.append(Fit(variables, {}, record).noting(lengths=lengths))
        return replace(self, whole_runs=whole)

    def by_imputation(self) -> list["Fit"]:
        """Return a fit for each imputed data set; for most fits, just this one."""
        if self.record.imputations == 1:
            return [self]
        each = self.shape[0] // self.record.imputations
        fits = []
        for start in range(0, self.shape[0], each):
            chains = slice(start, start + each)
            fit = self.part(chains).noting(imputations=1, chains_promised=None)
            fits.append(replace(fit, warmup=self.warmup and self.warmup.part(chains)))
        return fits


def rows_dropped(rows: int, share: float) -> int:
    """Round down, as BEAST's LogAnalyser does, though 0.29 * 100 is just under 29."""
    return min(rows - 1, int(rows * share + 1e-9))
