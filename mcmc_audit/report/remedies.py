"""What to do about each cause: the words, the code to type, and where to read more."""

import re
import shlex
from math import ceil

import numpy as np

from .. import model as roles
from ..checks.verdict import Link
from ..fit import Fit
from . import advice, dialects
from .dialects import DEFAULT_WARMUP, TREE_PROGRAMS, WRITE_THE_MODEL, round_up
from .wording import printable

type Remedy = tuple[str, str, Link]


def longer_run(fit: Fit, draws: int) -> tuple[str, str]:
    warmup = fit.record.warmup or 0
    if warmup < DEFAULT_WARMUP / 2:
        warmup = DEFAULT_WARMUP
    times = f"{draws / fit.shape[1]:,.1f}".removesuffix(".0")
    remedy = (
        f"Run about {times} times as long, to keep {draws:,} "
        "draws in each chain. Nothing here suggests that the model needs to change."
    )
    return remedy, dialects.with_length(fit, draws, warmup)


def longer_warmup(fit: Fit, unsettled: int) -> Remedy:
    """Say how much more to drop, given the draws that it took the run to settle."""
    record, draws = fit.record, fit.shape[1]
    more = 1.25 * unsettled
    if record.burn_in is not None:
        share = record.burn_in + (1 - record.burn_in) * more / draws
        share = min(ceil(20 * share) / 20, 0.9)
        remedy = f"Drop {share:.0%} of each run as burn-in, and audit it again."
        if share > 0.5:
            remedy += " That is most of the run, so expect to need a longer one too."
        files = printable(shlex.join(record.files))
        link = (
            advice.TREE_BURN_IN if record.program in TREE_PROGRAMS else advice.BURN_IN
        )
        return remedy, f"mcmc-audit --burn-in {share:g} {files}", link
    if record.program not in dialects.DIALECTS:
        remedy = (
            f"Drop the first {min(round_up(more), draws - 1):,} draws of each "
            "chain, or run again with a longer warmup."
        )
        return remedy if unsettled else "Use a warmup of 1,000.", "", advice.BURN_IN
    before = DEFAULT_WARMUP if record.warmup is None else record.warmup
    warmup = round_up(
        max(DEFAULT_WARMUP, 2 * (before + unsettled * (record.thin or 1)))
    )
    code = dialects.with_length(fit, max(draws, 1000), warmup)
    link = advice.SHORT_WARMUP if fit.can_diverge else advice.BURN_IN
    return f"Run again with a warmup of {warmup:,}.", code, link


def through_the_funnel(fit: Fit, sd: str, at_small_values: bool) -> Remedy:
    remedy, code = advice.smaller_steps(fit)
    program = fit.record.program
    if at_small_values and program not in WRITE_THE_MODEL:
        remedy = (
            "If the group effects are centred, non-centre them: write each as this SD "
            f"times a standard normal variable. {remedy}"
        )
    if not at_small_values:
        remedy += (
            " If you believe that this SD cannot be so large, say so with a tighter "
            "prior. That changes the model, so report it."
        )
    elif program in WRITE_THE_MODEL:
        remedy += (
            " If the design does not call for this term, try the model without it."
        )
    group = re.fullmatch(r"sd_([\w.:]+?)__.+", sd)
    if program == "brms" and group and not code and not at_small_values:
        prior = f'set_prior("normal(0, S)", class = "sd", group = "{group[1]}")'
        code = "# For S, put half the largest SD that you would believe.\n"
        code += dialects.call(fit, f"prior = {prior}")
    return remedy, code, advice.BRMS_FUNNEL if program == "brms" else advice.FUNNEL


def prior_for(fit: Fit, names: list[str]) -> Remedy:
    record = fit.record
    # Only a saved brms fit, which has its formula, says which priors are flat.
    has_one = (
        record.program == "brms"
        and record.formula
        and names[0] not in record.flat_priors
    )
    remedy = (
        "Tabulate the outcome by this predictor, and give the coefficient a "
        f"{'tighter ' if has_one else ''}prior, such as normal(0, 2.5) for a factor "
        "or a scaled predictor. The effect's size then rests on that prior, so report "
        "it. Do not drop the predictor."
    )
    kind = (
        "Intercept" if roles.INTERCEPT.match(names[0]) and not uncentred(fit) else "b"
    )
    priors = {
        "brms": f"prior = prior(normal(0, 2.5), class = {kind})",
        "rstanarm": "prior = normal(0, 2.5), prior_intercept = normal(0, 2.5)",
    }
    # These families want a prior for each of their categories.
    several = record.family in ("categorical", "multinomial")
    code = "" if several else dialects.call(fit, priors.get(record.program or "", ""))
    return remedy, code, advice.SEPARATION


def uncentred(fit: Fit) -> bool:
    """Whether the formula turns off the centring of the predictors."""
    return bool(re.search(r"\b0 *\+|- *1\b", fit.record.formula or ""))


def off_the_ridge(fit: Fit, names: list[str]) -> Remedy:
    one, other = (set(name.removeprefix("b_").split(":")) for name in names)
    predictor = one ^ other if one < other or other < one else set()
    if any(map(roles.INTERCEPT.match, names)):
        predictor = other if roles.INTERCEPT.match(names[0]) else one
    in_r = fit.record.program in ("brms", "rstanarm")
    if len(predictor) == 1 and fit.record.population:
        name = printable(predictor.pop())
        remedy = f"Centre {name}: its zero is far from the data."
        if len(one) != len(other) and in_r:
            remedy += f" {fit.record.program} does not do that inside an interaction."
        code = ""
        if in_r and name in re.findall(r"[\w.]+", fit.record.formula or ""):
            data = "newdata" if fit.record.program == "brms" else "data"
            centred = f"transform(fit$data, {name} = {name} - mean({name}))"
            code = dialects.call(fit, f"{data} = {centred}")
        return remedy, code, advice.RIDGE
    remedy = (
        "If two predictors measure nearly the same thing, drop one or combine them."
    )
    if not (in_r and fit.record.population):
        remedy += " If one of these is an intercept, centre the other's predictor."
    name, code = names[1].removeprefix("b_"), ""
    if in_r and name in re.findall(r"[\w.]+", fit.record.formula or ""):
        code = dialects.call(fit, f"formula. = . ~ . - {name}")
    return remedy, code, advice.RIDGE


def one_mode(fit: Fit) -> Remedy:
    program = fit.record.program
    if program in TREE_PROGRAMS:
        remedy = (
            "Do not combine these logs, or pick the one you like. Compare the runs' "
            "trees, start more runs, and use heated chains (MC3) to cross between them."
        )
        return remedy, "", advice.ONE_RUN
    remedy = "Neither a longer run nor dropping a chain will mend this."
    # brms orders the intercepts of the centred predictors, which it names last.
    intercepts = {
        int(found[1] or found[2]): variable.values
        for name, variable in fit.variables.items()
        if (found := re.fullmatch(r"b_mu(\d+)_Intercept|Intercept_mu(\d+)", name))
    }
    if program != "brms" or len(intercepts) < 2:
        remedy += (
            " If the modes are one solution under other labels or signs, order or "
            "constrain the parameters. If not, ask whether the priors should rule "
            "one out."
        )
        return remedy, "", advice.MODES
    remedy += " Give each component a prior that says where it lies."
    priors = ",\n".join(
        f"  prior(normal(M{k}, S), class = Intercept, dpar = mu{k})" for k in intercepts
    )
    code = "# For M1, M2 and S, put where you expect each, and within about how much.\n"
    code += dialects.call(fit, f"prior = c(\n{priors})")
    if (np.diff(list(intercepts.values()), axis=0) < 0).any():
        remedy += ' Or keep their labels from swapping, with order = "mu" in mixture().'
    return remedy, code, advice.MODES
