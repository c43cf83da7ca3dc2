"""The sampler's statistics and settings, from every library's names to ours."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mcmc_helpers._checks import Array

# Stan allows no parameter to end in __ or to have a hyphen, so these mean the same
# wherever they stand. max_treedepth__ is not Stan's own: an export from R may add it.
STAN = {
    "lp__": "lp",
    "log-posterior": "lp",  # rstanarm
    "accept_stat__": "acceptance_rate",
    "stepsize__": "step_size",
    "treedepth__": "tree_depth",
    "n_leapfrog__": "n_steps",
    "int_time__": "int_time",
    "divergent__": "diverging",
    "n_divergent__": "diverging",
    "energy__": "energy",
    "max_treedepth__": "max_treedepth",
}
# ArviZ's name first; then PyMC's, nutpie's, NumPyro's, BlackJAX's and Turing's.
OTHERS = {
    "lp": "lp logp model_logp logdensity log_density potential_energy",
    "diverging": "diverging divergent is_divergent diverged divergence numerical_error"
    " divergences is_diverging",
    "energy": "energy hamiltonian_energy",
    "tree_depth": "tree_depth treedepth depth num_trajectory_expansions",
    "n_steps": "n_steps tree_size num_steps num_integration_steps n_leapfrog",
    "step_size": "step_size stepsize adapt_state.step_size",
    "acceptance_rate": "acceptance_rate mean_tree_accept accept_prob accept_stat",
    "reached_max_treedepth": (
        "reached_max_treedepth maxdepth_reached reached_max_tree_depth"
    ),
    "max_treedepth": "max_treedepth",
    "int_time": "int_time",
}
SPELLING = STAN | {name: ours for ours in OTHERS for name in OTHERS[ours].split()}
FLAGS = ("diverging", "reached_max_treedepth")
COUNTS = ("tree_depth", "n_steps", "max_treedepth")
# The record's settings, as CmdStan, rstan, cmdstanr, PyMC, nutpie and NumPyro say them.
SETTINGS = {
    "warmup": "num_warmup iter_warmup warmup tuning_steps num_tune",
    "thin": "thin num_thin",
    "adapt_delta": "adapt_delta delta target_accept",
    "max_depth": "max_treedepth max_depth max_tree_depth maxdepth",
    "jitter": "stepsize_jitter",
    "sampler": "sampler_t engine sampler",
}


def setting(chains: Sequence[Mapping[str, Any]], names: str) -> list[Any]:
    """Give each chain's value under the first of some names that has one, or None."""
    found = []
    for chain in chains:
        values = (chain.get(name) for name in names.split())
        value: Any = next((x for x in values if x is not None), None)
        found += np.ravel(value).tolist()  # ArviZ 0.x has one for each chain
    return found


def settings_in(chains: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Return the fields of a record that what is said of each chain gives."""
    said = {ours: setting(chains, names) for ours, names in SETTINGS.items()}
    # rstan adds the metric, as in NUTS(diag_e). CmdStan's other engine is "static".
    samplers = (str(x or "").partition("(")[0] for x in said["sampler"])
    said["sampler"] = [{"nuts": "NUTS", "static": "HMC"}.get(x, x) for x in samplers]
    parts = [setting(chains, f"stan_version_{x}") for x in ("major", "minor", "patch")]
    return said | {"stan_version": list(map(dotted, zip(*parts, strict=False)))}


def dotted(parts: Sequence[Any]) -> str | None:
    """Write a version's numbers, such as 2.39.0, if all are known."""
    texts = [str(part).removesuffix(".0") for part in parts]
    return ".".join(texts) if texts and all(map(str.isdecimal, texts)) else None


def among_quantities(arrays: Mapping[str, np.ndarray]) -> tuple[list[str], list[str]]:
    """Find the statistics that stand among the quantities, as in a table.

    A model may have a parameter called ``energy`` or ``depth``. So a name that is not
    Stan's must hold the right kind of values, and stand beside a divergence flag that
    is not Stan's either. Where the values cannot tell, it is both.

    Returns
    -------
    tuple
        The names that are statistics, and those of them that are nothing else.
    """
    only = [name for name in arrays if name.lower() in STAN]
    others = {
        name: SPELLING[name.lower()]
        for name, x in arrays.items()
        if name.lower() in SPELLING and name not in only and x.ndim == 2
    }
    flags = [
        name
        for name, ours in others.items()
        if ours in FLAGS and set(np.nan_to_num(arrays[name]).flat) <= {0, 1}
    ]
    both = []
    for name, ours in others.items() if flags else ():
        x = np.nan_to_num(arrays[name])
        if name in flags or ours == "step_size" or ours in COUNTS and not (x % 1).any():
            only.append(name)
        elif ours in ("lp", "energy", "acceptance_rate"):
            both.append(name)
    return only + both, only


def respelled(
    recorded: Mapping[str, np.ndarray], max_depth: int | None
) -> dict[str, Array]:
    """Return the statistics as (chain, draw) floats under our names."""
    statistics: dict[str, Array] = {}
    for name, values in recorded.items():
        ours = SPELLING[name.lower()]
        # PyMC has a running count of divergences beside its flags.
        if name == "divergences" and "diverging" in recorded:
            continue
        x = _one_sampler(ours, values.reshape(*values.shape[:2], -1).astype(float))
        if name.lower() == "potential_energy":
            x = -x
        if ours in FLAGS and ours in statistics:  # a flag under either name counts
            x = statistics[ours] = np.maximum(x, statistics[ours])
        statistics.setdefault(ours, x)

    depth, limit = statistics.get("tree_depth"), statistics.get("max_treedepth")
    if depth is None and "n_steps" in statistics and max_depth is not None:
        # A tree of depth d has at most 2^d - 1 steps.
        with np.errstate(all="ignore"):
            depth = np.ceil(np.log2(statistics["n_steps"] + 1))
    if limit is None and max_depth is not None and depth is not None:
        limit = np.full_like(depth, max_depth)
    if depth is not None and limit is not None:
        reached = np.where(np.isnan(depth + limit), np.nan, depth >= limit)
        statistics.setdefault("reached_max_treedepth", reached)
    return statistics


def _one_sampler(name: str, x: Array) -> Array:
    """PyMC adds an axis when samplers share the parameters out. Keep the worst."""
    if name != "energy" or x.shape[2] == 1:
        return x.max(axis=2)
    with np.errstate(all="ignore"):
        pace = (np.diff(x, axis=1) ** 2).sum(axis=1) / x.var(axis=1)
    return x[np.arange(len(x)), :, pace.argmin(axis=1)]
