"""The last step of every reader: named arrays and a record become a `Fit`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from ..fit import Fit, Variable
from ..record import Record, record_of
from .spelling import SPELLING, STAN, among_quantities, respelled

# Names that only these programs write.
SIGNATURES = {
    "brms": r"lprior$|b_(\w+_)?Intercept(\[|$)|(sd|cor)_.+__.|r_.+\[.+,[A-Za-z].*\]$"
    r"|bsp_m[oei].|simo_mo.+\[|sds_(\w+_)?(s|t2).+_\d+$|sdgp_.",
    "rstanarm": r"log-posterior$|mean_PPD$|b\[.+ .+:.+\]$|Sigma\[.+:.+,.+\]$",
}
BRMS_POPULATION = re.compile(r"b(s|sp|cs)?_")
RSTANARM_OTHER = re.compile(
    r"(b|Sigma|s|smooth_sd)\[|(sigma|shape|lambda|reciprocal_dispersion|aux|mean_PPD"
    r"|log-fit_ratio|R2|alpha|\(phi\))$|mean_PPD"
)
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
APPROXIMATE = {
    "log_g__": "variational",
    "log_q__": "laplace",
    "path__": "pathfinder",
    **dict.fromkeys(("lp_approx__", "log_p__", "lp_approx"), "approximation"),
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
    for name, what in APPROXIMATE.items():
        if name in names:
            raise not_mcmc(what)
    if ".log_weight" in names:
        raise ValueError(
            "these draws have weights (.log_weight), which the diagnostics do not "
            "allow for. Save the sampler's own draws."
        )


def assemble(
    variables: dict[str, Variable],
    recorded: Mapping[str, np.ndarray],
    record: Record,
    *,
    keep_all: bool = False,
) -> Fit:
    """Part the quantities from the statistics, and complete the record from both.

    `recorded` holds what the source itself sets apart as the sampler's. With
    `keep_all`, a statistic that stands among the variables stays there too.
    """
    refuse_by_name([*variables, *recorded])
    arrays = {name: variable.values for name, variable in variables.items()}
    found, only = among_quantities(arrays)
    recorded = {**recorded} | {k: arrays[k] for k in found if k not in recorded}
    if not keep_all:
        variables = {k: v for k, v in variables.items() if k not in only}
    if not variables:
        raise ValueError(
            "these draws hold no variables, or no parameters beside the sampler's "
            "record. Give at least one."
        )
    _check_shapes(variables, recorded)

    statistics = respelled(recorded, record.max_depth)
    fit = Fit(variables, statistics, record)
    record = _completed(record, fit, list(recorded))
    # Stan writes an lp__ of 0 when it has not sampled.
    if record.from_stan and "lp" in statistics and not statistics["lp"].any():
        if "acceptance_rate" in statistics and not statistics["acceptance_rate"].any():
            raise not_mcmc("fixed_param")
        if len(statistics) == 1:
            raise not_mcmc("no density")
    return Fit(variables, statistics, record)


def _check_shapes(
    variables: dict[str, Variable], recorded: Mapping[str, np.ndarray]
) -> None:
    first, (values, _) = next(iter(variables.items()))
    shape = values.shape[:2]
    for name, (values, _) in variables.items():
        if values.shape[:2] != shape:
            raise ValueError(
                f"{name} has (chain, draw) = {values.shape[:2]}, but {first} has "
                f"{shape}. Pass variables from one run."
            )
    for name, values in recorded.items():
        if name.lower() in SPELLING and values.shape[:2] != shape:
            raise ValueError(
                f"{name} has (chain, draw) = {values.shape[:2]}, but the draws have "
                f"{shape}. Pass the sampler's record of these very draws."
            )


def _completed(record: Record, fit: Fit, recorded: list[str]) -> Record:
    """Add what the names and the statistics tell, and drop what no longer holds."""
    program = record.program
    stans = record.from_stan or any(name.lower() in STAN for name in recorded)
    if program in (None, "Stan", "coda"):
        # One label of each variable is enough, and far quicker than all.
        names = recorded + [
            f"{name}[{','.join(str(each[0]) for each in levels)}]" if levels else name
            for name, (_, levels) in fit.variables.items()
        ]
        for writer, signature in SIGNATURES.items():
            if any(map(re.compile(signature).match, names)):
                program, stans = writer, True
    if stans and program in (None, "coda"):
        program = "Stan"

    population = record.population
    if program == "brms":
        population = tuple(filter(BRMS_POPULATION.match, fit.labels))
    elif program == "rstanarm":
        population = tuple(x for x in fit.labels if not RSTANARM_OTHER.match(x))
    elif population:
        population = tuple(filter(set(fit.labels).__contains__, population))

    limits = set(np.ravel(fit.statistics.get("max_treedepth", [])).tolist())
    limit = record_of(max_depth=list(limits)).max_depth
    densities = [name for name in recorded if SPELLING.get(name.lower()) == "lp"]
    density = next((x for x in densities if x != "potential_energy"), None)
    # A user may have taken some chains out of a DataTree since it was read.
    chains = fit.shape[0]
    whole = len(record.chain_ids) in (0, chains) and len(record.seeds) in (0, chains)
    several = whole and record.imputations > 0 and chains % record.imputations == 0
    return replace(
        record,
        program=program,
        from_stan=stans,
        population=population,
        max_depth=record.max_depth or limit,
        log_density=record.log_density or density,
        seeds=record.seeds if whole else (),
        chain_ids=record.chain_ids if whole else (),
        imputations=record.imputations if several else 1,
    )
