"""Refuse draws that no Markov chain made, of which R-hat and ESS would say nothing."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._containers import Group

# The attribute in which `read_draws` keeps a run's settings.
RECORD = "mcmc_helpers"

ADVI = "a variational approximation (ADVI)"
OPTIMIZER = "an optimizer, or a Laplace approximation around its optimum"
ALGORITHMS = {
    **dict.fromkeys(("variational", "meanfield", "fullrank", "advi", "vi"), ADVI),
    **dict.fromkeys(("optimize", "optimizing"), OPTIMIZER),
    "laplace": "a Laplace approximation",
    "pathfinder": "Pathfinder, a variational approximation",
    "approximation": "a Laplace or a variational (ADVI, Pathfinder) approximation",
    "smc": "sequential Monte Carlo (SMC), whose draws are particles",
    "fixed_param": "Stan's fixed_param mode, which only simulates",
    "no density": "a variational or a fixed_param run of Stan, since lp__ is always 0",
}
# Only Stan's approximations write these columns.
APPROXIMATE_COLUMNS = {
    "log_g__": "variational",
    "log_q__": "laplace",
    "path__": "pathfinder",
    **dict.fromkeys(("lp_approx__", "log_p__", "lp_approx"), "approximation"),
}
# pymc-extras adds these groups to what its approximations return.
APPROXIMATE_GROUPS = {
    "pathfinder": "pathfinder",
    "lbfgs": "pathfinder",
    "fit": "approximation",
    "optimizer_result": "approximation",
}


def not_mcmc(algorithm: str) -> ValueError:
    """Return the refusal of draws that no Markov chain made."""
    return ValueError(
        f"these draws come from {ALGORITHMS[algorithm]}. That is not MCMC, so there is "
        "no Markov chain to check. Fit the model by sampling, with Stan's sample "
        "method or the default of brms or PyMC."
    )


def refuse_algorithm(name: object) -> None:
    """Refuse a run if this, its source's name for the method, is not MCMC."""
    if str(name).lower() in ALGORITHMS:
        raise not_mcmc(str(name).lower())


def refuse_by_name(columns: Iterable[str]) -> None:
    """Refuse draws whose very names show that they are no plain Markov chain."""
    names = {name.lower() for name in columns}
    for name, what in APPROXIMATE_COLUMNS.items():
        if name in names:
            raise not_mcmc(what)
    if ".log_weight" in names:
        raise ValueError(
            "these draws have weights (.log_weight), which the diagnostics do not "
            "allow for. Save the sampler's own draws."
        )


def refuse_unsampled(statistics: Mapping[str, np.ndarray]) -> None:
    """Refuse a run of Stan whose log density is always 0: it has not sampled."""
    density = statistics.get("lp__", statistics.get("lp"))
    if density is None or density.any():
        return
    acceptance = statistics.get("accept_stat__", statistics.get("acceptance_rate"))
    if acceptance is not None and not acceptance.any():
        raise not_mcmc("fixed_param")
    if len(statistics) == 1:
        raise not_mcmc("no density")


def refuse_approximations(groups: Mapping[str, Group]) -> None:
    """Refuse ArviZ's groups if their names, attributes or statistics show no MCMC."""
    posterior, sampler = groups["posterior"], groups.get("sample_stats", Group())
    attributes = attributes_of(groups)
    recorded = {*sampler.variables, *sampler.others}
    if "log_marginal_likelihood" in recorded or {"beta", "accept_rate"} <= recorded:
        raise not_mcmc("smc")
    refuse_by_name(recorded | posterior.variables.keys())
    # ArviZ 0.x keeps CmdStan's settings as attributes, with one value for each chain.
    for key in ("method", "algorithm", "inference_method"):
        for name in np.ravel(attributes.get(key, [])):
            refuse_algorithm(str(name).removesuffix(" (Default)"))

    library = str(attributes.get("inference_library")).lower()
    stans = {k: x.values for k, x in posterior.variables.items() if k.endswith("__")}
    if stans or "stan" in library or "stan_version" in attributes:
        refuse_unsampled(stans | {k: x.values for k, x in sampler.variables.items()})
    if sampler.variables.keys() - {"lp", "logp", "logq"}:  # a sampler ran as well
        return
    for name, what in APPROXIMATE_GROUPS.items():
        if name in groups:
            raise not_mcmc(what)
    # PyMC's samplers say how long they ran. Its approximations give one bare "chain".
    timed = attributes.keys() & {"sampling_time", "tuning_steps", RECORD}
    single = all(len(values) == 1 for values, _ in posterior.variables.values())
    if library.startswith("pymc") and single and not (timed or recorded):
        raise not_mcmc("approximation")


def attributes_of(groups: Mapping[str, Group]) -> dict[str, Any]:
    """Return what the tree, its statistics and its posterior say, in rising rank."""
    telling = (groups.get(name, Group()) for name in ("", "sample_stats", "posterior"))
    return {key: value for group in telling for key, value in group.attributes.items()}
