"""The draws and settings in each of R's classes of fit."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from mcmc_helpers.estimators._not_mcmc import refuse_algorithm

from ..fit import Fit
from ..record import Record, record_of, steps_of
from .columns import Chain, by_chain, distinct, from_chains, named, one_length
from .r_model import deparse, specification_of_brms, specification_of_rstanarm
from .rds import SYMBOL, DamagedError, RObject
from .sampler import SPELLING, dotted, setting, settings_in

SAVE_OBJECT = 'Save it with fit$save_object("fit.rds"), or give the CSV files.'


def from_draws(draws: RObject) -> Fit:
    """Read any of posterior's five formats, or a table or an array laid out so."""
    table = "data.frame" in draws.classes
    text = tuple(name for name, x in draws.items() if table and not x.size())
    if unseen := [name for name in text if name.lower() in SPELLING]:
        raise ValueError(f"its column {unseen[0]} holds text. Save it as numbers.")
    return from_chains(_chains(draws), Record(skipped=text))


def _chains(draws: RObject) -> list[Chain]:
    """Return the chains of any of posterior's formats, of coda's, or of an array."""
    if "data.frame" in draws.classes:
        return by_chain(columns_of(draws))
    if "draws_list" in draws.classes:
        return list(map(columns_of, draws.elements()))
    if "draws_rvars" in draws.classes:
        return _side_by_side([_rvar(name, x) for name, x in draws.items()])
    if len(shape := draws.attr("dim").numbers()) == 3:
        return _unstacked(*draws.matrix(2, "var"), shape[1])
    return _unstacked(*draws.matrix(1, "var"), draws.attr("nchains").scalar() or 1)


def columns_of(table: RObject) -> Chain:
    """Return the columns of numbers in a data frame or a list."""
    columns = {name: x.numbers() for name, x in table.items() if x.size()}
    if len(set(map(len, columns.values()))) != 1:
        raise DamagedError
    return columns


def _rvar(name: str, x: RObject) -> list[Chain]:
    labels, values = x.attr("draws").matrix()
    names = [name] if labels == ["1"] else [f"{name}[{label}]" for label in labels]
    return _unstacked(names, values, x.attr("nchains").scalar() or 1)


def _unstacked(names: list[str], values: np.ndarray, chains: Any) -> list[Chain]:
    """Part the rows of a matrix into the chains that lie one after another in it."""
    if chains not in range(1, len(values) + 1):
        raise DamagedError
    return [named(names, part.T) for part in np.array_split(values, int(chains))]


def _side_by_side(parts: list[list[Chain]]) -> list[Chain]:
    """Join columns that have the same chains. A name that recurs is numbered."""
    if len(set(map(len, parts))) != 1:
        raise DamagedError
    names = distinct([name for chains in parts for name in chains[0]])
    chains = zip(*parts, strict=True)
    return [named(names, [x for part in c for x in part.values()]) for c in chains]


def from_coda(runs: list[RObject], program: str = "coda") -> Fit:
    """Read the chains of an ``mcmc.list``."""
    chains = [chain for run in runs for chain in _chains(run)]
    return from_chains(chains, record_of(program=program, **_steps(runs)))


def _steps(chains: list[RObject]) -> dict[str, Any]:
    """coda records the first and the last step that were kept, and the thinning."""
    if {chain.attr("mcpar").size() for chain in chains} != {3}:
        return {}
    first, _, thin = np.transpose([x.attr("mcpar").numbers() for x in chains])
    # JAGS keeps step warmup + thin first, and MCMCglmm step warmup + 1.
    with np.errstate(all="ignore"):
        warmup = first - np.where(first % thin == 0, thin, 1)
    steps = steps_of(warmup.tolist(), thin.tolist())
    return steps if warmup.any() else steps | {"warmup": None}


def from_bugs(fit: RObject) -> Fit:
    """Read what R2jags and R2OpenBUGS return, whose other arrays are shuffled."""
    said = {"warmup": fit["n.burnin"].scalar(), "thin": fit["n.thin"].scalar()}
    return from_chains(_chains(fit["sims.array"]), record_of(**said))


def from_mcmcglmm(fits: list[RObject]) -> Fit:
    """Read one or more runs of one MCMCglmm model, each of which is a chain."""
    keys, first = ("Sol", "VCV", "CP", "Lambda"), fits[0]
    runs = ([_chains(fit[key]) for key in keys if fit[key]] for fit in fits)
    chains = [chain for parts in runs for chain in _side_by_side(parts)]
    fixed: Any = first["Fixed"]["nfl"].scalar()
    count = int(fixed) if fixed in range(len(chains[0]) + 1) else 0
    formula = deparse(first["Fixed"]["formula"])
    if formula and (random := deparse(first["Random"]["formula"])):
        formula += f", random = {random}"
    record = record_of(
        program="MCMCglmm",
        formula=formula,
        family=first["Residual"]["original.family"].strings(),
        population=[*chains[0]][:count],
        **_steps([fit["Sol"] for fit in fits]),
    )
    return from_chains(chains, record)


def from_stanfit(fit: RObject, **said: Any) -> Fit:
    """Read rstan's object. `said` is what a program around it adds to the record."""
    sim, given = fit.attr("sim"), fit.attr("stan_args").elements()
    samples = sim["samples"].elements()
    for key in ("method", "algorithm") if given else ():
        refuse_algorithm(given[0][key].scalar())
    if fit.attr("mode").scalar() != 0 or not samples or not sim["fnames_oi"]:
        raise ValueError(
            "this fit holds no draws: its sampling failed, or was never run. Fit the "
            "model again, and save it when it has finished."
        )
    chains, settings = [], []
    for k, x in enumerate(samples):
        columns = [column.numbers() for column in x.elements()]
        sampler = {key: y.numbers() for key, y in x.attr("sampler_params").items()}
        chains.append(named(sim["fnames_oi"].strings(), columns) | sampler)
        # Versions and backends put a setting in different places.
        places = [*given[k : k + 1], x.attr("args")]
        settings.append(_scalars(*places, *(y["control"] for y in places), sim))
    saved = zip(sim["n_save"].numbers(), sim["warmup2"].numbers(), strict=False)
    kept = one_length(enumerate((float(n) - float(w) for n, w in saved), 1))
    # The statistics may have rows of warmup that the draws lack, so count from the end.
    rows = min(len(x) for chain in chains for x in chain.values())
    if rows < kept:
        raise DamagedError
    chains = [{name: x[-rows:] for name, x in chain.items()} for chain in chains]

    recorded = settings_in(settings) | {"program": "rstan"} | said
    record = record_of(
        **recorded,
        from_stan=True,
        seeds=setting(settings, "random_seed seed"),
        chain_ids=setting(settings, "chain_id id"),
    )
    limits = recorded["max_depth"]
    if record.max_depth is None and all(isinstance(x, float) for x in limits):
        # combine_models joins runs whose limits differ.
        for chain, limit in zip(chains, limits, strict=True):
            chain["max_treedepth__"] = np.full(rows, limit)
    return from_chains(chains, record).after_warmup(rows - kept)


def _scalars(*lists: RObject) -> dict[str, Any]:
    """Gather the single values in some lists. Later lists count before earlier ones."""
    values = ((key, x.scalar()) for each in lists for key, x in each.items())
    return {key: value for key, value in values if value is not None}


def from_brms(fit: RObject) -> Fit:
    """Read a brmsfit, from either backend and from ``brm_multiple`` too."""
    refuse_algorithm(fit["algorithm"].scalar())
    backend = fit["backend"].scalar() or "rstan"
    versions, model = fit["version"], specification_of_brms(fit)
    # A mixture's mean has no link, but that of each of its components has.
    links = (each for family in model.families for each in family.links.items())
    run = from_stanfit(
        fit["fit"],
        program="brms",
        version=_version(versions["brms"]),
        backend=backend,
        backend_version=_version(versions[str(backend)]),
        stan_version=_version(versions["cmdstan"]),
        formula=_joined([formula.text for formula in model.formulas]),
        family=_joined([family.name for family in model.families]),
        link=_joined([link for dpar, link in links if re.fullmatch(r"|mu\d+", dpar)]),
        prior_only=fit["prior"].attr("sample_prior").scalar() == "only",
    )
    return replace(run, specification=model).noting(imputations=_imputations(fit, run))


def _imputations(fit: RObject, run: Fit) -> int:
    if "brmsfit_multiple" not in fit.classes:
        return 1
    # Older versions do not give the number, but each data set has its chain 1.
    ids = run.record.chain_ids
    count = fit.attr("nimp").scalar() or (ids.count(ids[0]) if ids else 1)
    if count not in range(1, run.shape[0] + 1) or run.shape[0] % int(count):
        raise ValueError(
            "its chains cannot be shared out among its imputed data sets. Run "
            "brm_multiple with combine = FALSE, and save the list that it returns."
        )
    return int(count)


def _version(version: RObject) -> str | None:
    return dotted([n for x in version.elements()[:1] for n in x.numbers()[:4]])


def _joined(texts: list[str]) -> str | None:
    return ", ".join(dict.fromkeys(texts)) if all(texts) else None


def from_rstanarm(fit: RObject) -> Fit:
    """Read a stanreg."""
    refuse_algorithm(fit["algorithm"].scalar())
    family, only = fit["family"], fit["call"].cells()["prior_PD"]
    run = from_stanfit(
        fit["stanfit"],
        program="rstanarm",
        backend="rstan",
        backend_version=_version(fit["rstan_version"]),
        formula=deparse(fit["formula"]),
        # stan_polr gives just the name of its link.
        family="cumulative" if family.scalar() else family["family"].scalar(),
        link=fit["method"].scalar() if family.scalar() else family["link"].scalar(),
        prior_only=only.value == "T" if only.kind == SYMBOL else only.scalar() == 1,
    )
    return replace(run, specification=specification_of_rstanarm(fit, run.record))


def from_cmdstanr(fit: RObject) -> Fit:
    """Read what cmdstanr's ``save_object`` saves."""
    private = fit[".__enclos_env__"]["private"]
    if not private["draws_"] or not private["sampler_diagnostics_"]:
        raise ValueError(
            "this cmdstanr fit only points to its CSV files, and does not hold its "
            f"draws. {SAVE_OBJECT}"
        )
    said, draws = private["metadata_"], _chains(private["draws_"])
    # It reads a variable only when asked for it. An rvar does not tell x[1] from x.
    held = {name.removesuffix("[1]") for chain in draws[:1] for name in chain}
    sampled = said["variables"].strings()
    if missing := [name for name in sampled if name.removesuffix("[1]") not in held]:
        raise ValueError(
            f"this cmdstanr fit holds only {len(sampled) - len(missing):,} of its "
            f"{len(sampled):,} quantities: the others, such as {missing[-1]}, were "
            f"never read from its CSV files. {SAVE_OBJECT}"
        )
    chains = _side_by_side([draws, _chains(private["sampler_diagnostics_"])])
    settings = settings_in([_scalars(said)])
    return from_chains(chains, record_of(program="cmdstanr", **settings))


READERS: dict[str, Callable[[RObject], Fit]] = {
    "brmsfit": from_brms,
    "stanreg": from_rstanarm,
    "stanfit": from_stanfit,
    "CmdStanMCMC": from_cmdstanr,
    "draws": from_draws,
    "mcmc.list": lambda x: from_coda(x.elements()),
    "mcmc": lambda x: from_coda([x]),
    "MCMCglmm": lambda x: from_mcmcglmm([x]),
    "runjags": lambda x: from_coda(x["mcmc"].elements(), "JAGS"),
    "jagsUI": lambda x: from_coda(x["samples"].elements(), "JAGS"),
    "jagsUIbasic": lambda x: from_coda(x["samples"].elements(), "JAGS"),
    "bugs": from_bugs,
}
