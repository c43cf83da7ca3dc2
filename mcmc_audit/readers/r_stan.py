"""Stan's fits in R: rstan's, those of brms and rstanarm around it, and cmdstanr's."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from mcmc_helpers.estimators._not_mcmc import refuse_algorithm

from ..fit import Fit
from ..record import record_of
from ..specification import Family
from .columns import check_size, from_columns
from .r_draws import columns_of, fit_of, side_by_side
from .r_model import deparse, specification_of_brms, specification_of_rstanarm
from .rds import RObject
from .rds_bytes import SYMBOL, DamagedError

NO_DRAWS = (
    "this fit holds no draws: its sampling failed, or was never run. Fit the model "
    "again, and save it when it has finished."
)


def from_stanfit(fit: RObject, **said: Any) -> Fit:
    """Read rstan's object. `said` is what a program around it adds to the record."""
    sim = fit.attr("sim")
    chains = sim["samples"].elements()
    given = fit.attr("stan_args").elements()
    for key in ("method", "algorithm") if given else ():
        refuse_algorithm(given[0][key].scalar())
    if fit.attr("mode").scalar() != 0 or not chains or not sim["fnames_oi"]:
        raise ValueError(NO_DRAWS)
    if len(given) != len(chains):
        given = [RObject()] * len(chains)

    sampler = chains[0].attr("sampler_params").attr("names").strings()
    names = sim["fnames_oi"].strings() + sampler
    columns = [
        chain.elements() + [chain.attr("sampler_params")[name] for name in sampler]
        for chain in chains
    ]
    kept = _kept(sim)
    # The statistics may have rows of warmup that the draws lack, so count from the end.
    rows = min((x.size() for chain in columns for x in chain), default=0)
    if rows < kept or any(len(chain) != len(names) for chain in columns):
        raise DamagedError
    check_size(len(names), len(chains), rows)

    def each(*keys: str) -> list[Any]:
        """Find a setting for each chain, wherever this version and backend put it."""
        found = []
        for chain, ours in zip(chains, given, strict=True):
            args = chain.attr("args")
            places = (args["control"], ours["control"], args, ours)
            values = (place[key].scalar() for place in places for key in keys)
            found.append(next((x for x in values if x is not None), None))
        return found

    settings = {
        "program": "rstan",
        "from_stan": True,
        "sampler": [str(x).partition("(")[0] if x else x for x in each("sampler_t")],
        "warmup": sim["warmup"].scalar(),
        "thin": sim["thin"].scalar(),
        "adapt_delta": each("adapt_delta", "delta"),
        "jitter": each("stepsize_jitter"),
        "seeds": each("random_seed", "seed"),
        "chain_ids": each("chain_id", "id"),
    }
    limits = each("max_treedepth", "max_depth")
    record = record_of(max_depth=limits, **(settings | said))
    values = [[x.numbers()[-rows:] for x in chain] for chain in columns]
    if record.max_depth is None and all(isinstance(x, float) for x in limits):
        # combine_models joins runs whose limits differ.
        names.append("max_treedepth__")
        for chain, limit in zip(values, limits, strict=True):
            chain.append(np.full(rows, limit))
    return from_columns(names, values, (len(chains), rows), rows - kept, record)


def _kept(sim: RObject) -> int:
    saved, warmup = sim["n_save"].numbers(), sim["warmup2"].numbers()
    if not len(saved) or len(saved) != len(warmup):
        raise DamagedError
    if not (np.isfinite(saved).all() and np.isfinite(warmup).all()):
        raise DamagedError
    kept = saved - warmup
    if kept.min() != kept.max():
        raise ValueError(
            f"its chains are of unequal length, from {kept.min():.0f} to "
            f"{kept.max():.0f} draws. Save the fits that were joined one by one."
        )
    if kept[0] < 1:
        raise ValueError("it holds no draws after warmup. Raise iter.")
    return int(kept[0])


def from_brms(fit: RObject) -> Fit:
    """Read a brmsfit, from either backend and from ``brm_multiple`` too."""
    refuse_algorithm(fit["algorithm"].scalar())
    backend = fit["backend"].scalar() or "rstan"
    versions, model = fit["version"], specification_of_brms(fit)
    run = from_stanfit(
        fit["fit"],
        program="brms",
        version=_version(versions["brms"]),
        backend=backend,
        backend_version=_version(versions[str(backend)]),
        stan_version=_version(versions["cmdstan"]),
        formula=_joined([formula.text for formula in model.formulas]),
        family=_joined([family.name for family in model.families]),
        link=_joined([link for family in model.families for link in _links(family)]),
        prior_only=fit["prior"].attr("sample_prior").scalar() == "only",
    )
    record = replace(run.record, imputations=_imputations(fit, run))
    return replace(run, record=record, specification=model)


def _links(family: Family) -> list[str]:
    """Return the mean's link. A mixture has none, but each of its components has."""
    return [x for dpar, x in family.links.items() if re.fullmatch(r"|mu\d+", dpar)]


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


def from_rstanarm(fit: RObject) -> Fit:
    """Read a stanreg."""
    refuse_algorithm(fit["algorithm"].scalar())
    family = fit["family"]
    run = from_stanfit(
        fit["stanfit"],
        program="rstanarm",
        backend="rstan",
        backend_version=_version(fit["rstan_version"]),
        formula=deparse(fit["formula"]),
        # stan_polr gives just the name of its link.
        family="cumulative" if family.scalar() else family["family"].scalar(),
        link=fit["method"].scalar() if family.scalar() else family["link"].scalar(),
        prior_only=_is_true(fit["call"].call()["prior_PD"]),
    )
    return replace(run, specification=specification_of_rstanarm(fit, run.record))


def _is_true(argument: RObject) -> bool:
    return argument.scalar() == 1 or (argument.kind == SYMBOL and argument.value == "T")


def from_cmdstanr(fit: RObject) -> Fit:
    """Read what cmdstanr's ``save_object`` saves."""
    private = fit[".__enclos_env__"]["private"]
    if not private["draws_"] or not private["sampler_diagnostics_"]:
        raise ValueError(
            "this cmdstanr fit only points to its CSV files, and does not hold its "
            'draws. Save it with fit$save_object("fit.rds"), or give the CSV files.'
        )
    said, draws = private["metadata_"], columns_of(private["draws_"])
    _check_complete(draws[0], said["variables"].strings())
    parts = [said[f"stan_version_{p}"].scalar() for p in ("major", "minor", "patch")]
    record = record_of(
        program="cmdstanr",
        from_stan=True,
        stan_version=_dotted(parts),
        sampler="NUTS" if said["engine"].scalar() == "nuts" else None,
        warmup=said["iter_warmup"].scalar(),
        thin=said["thin"].scalar(),
        adapt_delta=said["adapt_delta"].scalar(),
        max_depth=said["max_treedepth"].scalar(),
        jitter=said["stepsize_jitter"].scalar(),
    )
    statistics = columns_of(private["sampler_diagnostics_"])
    return fit_of(side_by_side([draws, statistics]), record)


def _check_complete(held: list[str], sampled: list[str]) -> None:
    """cmdstanr reads a variable from its CSV files only once it is asked for."""
    # An rvar does not tell x[1] from x.
    names = {name.removesuffix("[1]") for name in held}
    if missing := [name for name in sampled if name.removesuffix("[1]") not in names]:
        raise ValueError(
            f"this cmdstanr fit holds only {len(sampled) - len(missing):,} of its "
            f"{len(sampled):,} quantities: the others, such as {missing[-1]}, were "
            'never read from its CSV files. Save it with fit$save_object("fit.rds"), '
            "or give the CSV files."
        )


def _version(version: RObject) -> str | None:
    parts = version.elements()
    return _dotted(parts[0].numbers()[:4].tolist()) if parts else None


def _dotted(parts: list[Any]) -> str | None:
    known = parts and all(isinstance(part, int | float) for part in parts)
    return ".".join(f"{part:.0f}" for part in parts) if known else None


def _joined(texts: list[str]) -> str | None:
    return ", ".join(dict.fromkeys(texts)) if all(texts) else None
