"""ArviZ's groups, whether they come from a DataTree or straight from netCDF."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..fit import Fit, Variable
from ..record import ATTRIBUTE, from_attributes, record_of
from .door import assemble, refuse_algorithm, refuse_by_name
from .spelling import SPELLING

GROUPS = ("posterior", "sample_stats", "warmup_posterior", "warmup_sample_stats")
# The attribute that holds a variable's own name, if a DataTree does not allow it.
NAME = "original_name"
HMC_PROGRAMS = {"Bambi", "BlackJAX", "NumPyro", "nutpie", "PyMC", "Pyro"}
# pymc-extras adds these groups to what its approximations return.
APPROXIMATE = {
    "pathfinder": "pathfinder",
    "lbfgs": "pathfinder",
    "fit": "approximation",
    "optimizer_result": "approximation",
}


@dataclass(frozen=True)
class Group:
    """A group's variables, the names of any that were left out, and its attributes."""

    variables: dict[str, Variable] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)
    attributes: dict[str, Any] = field(default_factory=dict)


def is_wanted(group: str, name: str, dtype: np.dtype, size: int) -> bool:
    """Say whether a variable holds numbers, and if it is a statistic, one we know."""
    known = group.endswith("posterior") or name.lower() in SPELLING
    return known and dtype.kind in "biuf" and size > 0


def from_groups(
    groups: dict[str, Group],
    names: Collection[str],
    above: Mapping[str, Any],
    *,
    keep_all: bool = False,
) -> Fit:
    """Make a fit of the posterior and its statistics.

    `names` lists all of the source's groups, and `above` has its own attributes.
    """
    posterior, sampler = groups["posterior"], groups.get("sample_stats", Group())
    attributes = {**above, **sampler.attributes, **posterior.attributes}
    _refuse_approximations(posterior, sampler, attributes, names)
    record = from_attributes(attributes)
    if record.program in HMC_PROGRAMS and not (sampler.variables or sampler.others):
        record = replace(record, hamiltonian=True)
    if posterior.others:
        record = replace(record, skipped=tuple(posterior.others))

    def fit_of(prefix: str) -> Fit:
        recorded = groups.get(f"{prefix}sample_stats", Group()).variables
        arrays = {name: variable.values for name, variable in recorded.items()}
        variables = groups[f"{prefix}posterior"].variables
        return assemble(variables, arrays, record, keep_all=keep_all)

    fit = fit_of("")
    if "warmup_posterior" in groups:
        # The kept draws are judged whatever has become of the warmup.
        with suppress(ValueError):
            warmup = fit_of("warmup_")
            if warmup.shape[0] == fit.shape[0] and warmup.labels == fit.labels:
                return replace(fit, warmup=warmup)
    return fit


def _refuse_approximations(
    posterior: Group, sampler: Group, attributes: dict[str, Any], names: Collection[str]
) -> None:
    recorded = {*sampler.variables, *sampler.others}
    if "log_marginal_likelihood" in recorded or {"beta", "accept_rate"} <= recorded:
        refuse_algorithm("smc")
    refuse_by_name(recorded | posterior.variables.keys())
    # ArviZ 0.x keeps CmdStan's settings as attributes, with one value for each chain.
    for key in ("method", "algorithm", "inference_method"):
        refuse_algorithm(record_of(sampler=attributes.get(key)).sampler)
    if sampler.variables.keys() - {"lp", "logp"}:  # a sampler ran, whatever else did
        return
    for name, what in APPROXIMATE.items():
        if name in names:
            refuse_algorithm(what)
    # PyMC's samplers say how long they ran. Its approximations give one bare "chain".
    timed = attributes.keys() & {"sampling_time", "tuning_steps", ATTRIBUTE}
    single = all(len(values) == 1 for values, _ in posterior.variables.values())
    pymc = str(attributes.get("inference_library")).startswith("pymc")
    if pymc and single and "posterior" in names and not (timed or recorded):
        refuse_algorithm("approximation")
