"""What to change, and by how much. Each step of a cure is a fact."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

import numpy as np

from ..model import Quantity, Role
from . import limits
from .findings import Fact, Finding
from .length import draws_needed, round_up
from .measurements import Measurements
from .movement import middle
from .predictor import Predictor, all_flat

IN_THE_MODEL = {"separation", "unidentified", "unscaled", "ridge"}


def of_problem(run: Measurements, problem: Finding) -> list[Fact]:
    """Give the first thing to try for a problem whose cause is not known."""
    fit, (chains, draws) = run.fit, run.fit.shape
    swapped = chains > draws or chains >= limits.SWAPPED_CHAINS
    swap = [Fact("swap_axes")] if swapped and not fit.program.name else []
    match problem.kind:
        case "few_draws":
            return [*swap, _length(run, "more_draws", limits.DEFAULT_DRAWS)]
        case "copies":
            return [*swap, Fact("copies")]
        case "rhat" | "ess_bulk" | "ess_tail":
            return _worth_a_longer_run(run, problem)
        case "one_chain" if fit.program.one_chain_a_fit:
            return [Fact("second_log" if fit.program.trees else "second_fit")]
        case "one_chain":
            return [Fact("more_chains", chains=limits.DEFAULT_CHAINS)]
        case "stuck" if fit.program.hamiltonian is False:
            still = run.stuck | (run.frozen > 0)
            variances = still[run.model.has_role(Role.GROUP_SD)]
            return [Fact("expand_the_prior" if variances.any() else "check_proposals")]
        case "rounding" | "divergences_missing" if _only_a_table(run):
            return [Fact("save_the_fit")]
        case "rounding" if fit.program.stan:
            return [Fact("more_digits")]
        case "divergences":
            return smaller_steps(run)
        case "tree_depth":
            limit, usual = _depth_limit(run), fit.program.default_depth
            if limit < usual:
                return [Fact("usual_depth", depth=usual, limit=limit)]
            return [Fact("deeper_trees", depth=limit + limits.DEEPER)]
        case "heavy_tail" if unsteady := problem.fact("unsteady_end"):
            return [Fact("median_alone", names=unsteady["names"])]
    return [Fact(problem.kind)]


def _worth_a_longer_run(run: Measurements, problem: Finding) -> list[Fact]:
    """Try a longer run only if it is cheap, or its ESS can be believed."""
    draws = run.fit.shape[1]
    if run.far_apart or problem.fact("whole_run"):
        return []
    if run.lowest_ess >= run.believable_ess:
        return [_length(run, "try_longer", limits.TRIAL_LENGTH * draws)]
    usual = limits.DEFAULT_DRAWS
    return [_length(run, "more_draws", usual)] if 2 * draws <= usual else []


def _only_a_table(run: Measurements) -> bool:
    """Say whether these are draws that were taken out of a fit in R."""
    program = run.fit.program
    return program.stan and program.in_r and run.fit.record.warmup is None


def _depth_limit(run: Measurements) -> int:
    usual = run.fit.program.default_depth
    return run.fit.record.max_depth or max(int(run.deepest), usual)


def _length(run: Measurements, name: str, draws: int, warmup: int = 0) -> Fact:
    """Keep so many draws, after the run's own warmup if that was a usual one."""
    before = run.fit.record.warmup or 0
    usual = before if before >= limits.DEFAULT_WARMUP / 2 else limits.DEFAULT_WARMUP
    times = draws / run.fit.shape[1]
    return Fact(name, draws=draws, warmup=warmup or usual, times=times)


def longer_run(run: Measurements) -> list[Fact]:
    """Say how long to run, allowing for the chains that a lone one is to be given."""
    chains, draws = run.fit.shape
    if chains == 1:
        chains = 2 if run.fit.program.one_chain_a_fit else limits.DEFAULT_CHAINS
    needed = draws_needed(run, chains)
    if draws < limits.ESS_PER_CHAIN:  # so few say little of their own ESS
        needed = max(needed, limits.DEFAULT_DRAWS)
    if needed <= round_up(draws):
        return [Fact("chains_will_do")]
    return [_length(run, "longer_run", needed)]


def sparing_a_refit(run: Measurements, causes: Sequence[Finding]) -> Finding:
    """Add to the last cause the settings that the mended model is likely to need."""
    model, last, more = run.model, causes[-1], []
    if not (model.data and last.kind in IN_THE_MODEL):
        return last
    # The SD of a smooth, or of a few groups, diverges in a sound model too.
    mended = {label for each in causes for label in each.parameters}
    few = {x.name for x in model.groups.values() if x.levels <= limits.FEW_LEVELS}
    sds = (x for x in model.quantities if x.role in (Role.SMOOTH_SD, Role.GROUP_SD))
    prone = any(x.group in {"", *few} and x.label not in mended for x in sds)
    target = limits.ACCEPTANCE_TARGETS[0]
    if prone and run.divergences and (run.fit.record.adapt_delta or 0) < target:
        more.append(Fact("steps_too", target=target))
    if run.fit.shape[1] < limits.DEFAULT_DRAWS and run.lowest_ess < run.least_ess:
        more.append(_length(run, "longer_too", limits.DEFAULT_DRAWS))
    return replace(last, cure=[*last.cure, *more])


def longer_warmup(run: Measurements, unsettled: int) -> list[Fact]:
    """Say how much more to drop, given the draws that it took the run to settle."""
    record, draws = run.fit.record, run.fit.shape[1]
    more = limits.BURN_IN_MARGIN * unsettled
    if record.burn_in is not None:
        share = record.burn_in + (1 - record.burn_in) * more / draws
        share = min(ceil(20 * share) / 20, limits.MOST_BURN_IN)  # in steps of 5%
        most = [Fact("most_of_the_run")] if share > 1 / 2 else []
        return [Fact("more_burn_in", share=share), *most]
    if unsettled and not run.fit.program.fits_models:
        drop = min(round_up(more), int(limits.MOST_BURN_IN * draws))
        return [Fact("drop_draws", drop=drop)]
    before = limits.DEFAULT_WARMUP if record.warmup is None else record.warmup
    settled = before + unsettled * (record.thin or 1)
    warmup = round_up(max(limits.DEFAULT_WARMUP, 2 * settled))
    return [_length(run, "longer_warmup", max(draws, limits.DEFAULT_DRAWS), warmup)]


def smaller_steps(run: Measurements) -> list[Fact]:
    """Raise the target acceptance rate by a step, if that may still help."""
    target, statistics = run.fit.record.adapt_delta, run.fit.statistics
    # Stan tunes each chain's step size by itself, and the target acts only on that.
    steps = statistics.get("step_size", np.empty(0))
    if run.fit.program.stan and len(steps) > 1 and np.ptp(steps) == 0:
        return [Fact("tune_the_steps")]
    if target is None:
        high = np.mean(statistics.get("acceptance_rate", 0)) > limits.ACCEPTS_NEARLY_ALL
        target = limits.ACCEPTANCE_TARGETS[0] if high else 0
    shares = np.zeros(1) if run.divergent is None else run.divergent.mean(axis=1)
    # One chain that sticks in a funnel does not make the whole posterior hopeless.
    many = shares.mean() > limits.MANY_DIVERGENCES
    many &= middle(shares) > limits.MANY_DIVERGENCES / 2
    # A target that was set below the default is reason enough for many divergences.
    if many and not 0 < target < limits.DEFAULT_ACCEPTANCE:
        return [Fact("too_many_divergences", share=shares.mean())]
    higher = [each for each in limits.ACCEPTANCE_TARGETS if each > target]
    if not higher:
        return [Fact("steps_are_small")]
    cure, limit = [Fact("smaller_steps", target=higher[0])], _depth_limit(run)
    last = higher[0] == limits.ACCEPTANCE_TARGETS[-1]
    if run.deepest >= limit - 1 or (last and limit < limits.ROOMY_DEPTH):
        cure.append(Fact("room_for_steps", depth=limit + limits.DEEPER))
    # Where steps were small already, or the run short, they are not all that it lacks.
    chains, draws = run.fit.shape
    slow = run.believable_ess <= np.fmin.reduce(run.ess_bulk) < run.least_ess
    if slow and chains > 1 and (last or draws < limits.DEFAULT_DRAWS):
        # Smaller steps may raise the ESS too, so no great length is asked for yet.
        draws = min(draws_needed(run, chains), limits.TRIAL_LENGTH * draws)
        cure.append(_length(run, "longer_too", draws))
    return cure


def through_the_funnel(
    run: Measurements, sd: Quantity, at_small_values: bool, few_levels: bool
) -> list[Fact]:
    cure = smaller_steps(run)
    if at_small_values and not run.fit.program.writes_model:
        cure.insert(0, Fact("non_centre"))
    elif few_levels and sd.coef.strip("()") == "Intercept":
        cure.append(Fact("prior_or_fixed", group=sd.group))
    else:
        cure.append(Fact("tighter_prior"))
    return cure


def transformed(predictors: list[Predictor], how: str, columns: Sequence[str]) -> Fact:
    """Scale or centre some columns: in the data, if the model has only their powers.

    Otherwise it is done in their `terms`, if update() can change them all.
    """
    model = predictors[0].model

    def is_a_power(expression: str, column: str) -> bool:
        x, y = model.data[column].values, model.data[expression].values
        parts = y.reshape(len(x), -1).T
        powers = range(1, limits.HIGHEST_POWER + 1)
        return all(
            any(np.allclose(part, x**k, atol=0, equal_nan=True) for k in powers)
            for part in parts
        )

    uses = ((x, y) for y in columns for x in model.data if y in model.columns_in(x))
    in_place = all(is_a_power(expression, column) for expression, column in uses)
    in_place &= not any(map(model.used_as_it_is, columns))
    terms = {
        effect: predictor.term(effect)
        for predictor in predictors
        for effect, column, _ in predictor.numeric()
        if column in columns and (how == "centre" or column in predictor.term(effect))
    }
    # A term's new name would part it from its varying slope, or from its own prior.
    bound = {x.coef for x in model.quantities if x.role == Role.GROUP_SD}
    bound |= {x.coef for x in model.specification.priors if x.text}
    free = all(
        model.in_main_formula(effect)
        and effect.coef not in bound
        and {*term} & {*columns}
        for effect, term in terms.items()
    )
    return Fact(how, columns=columns, in_place=in_place, terms=[*terms.values()] * free)


def off_the_ridge(predictors: list[Predictor], one: Quantity, other: Quantity) -> Fact:
    """Centre what is far from zero in a product, a power, or beside an intercept."""
    for predictor in predictors:
        if not {one, other} <= {*predictor.effects, *predictor.intercepts}:
            continue
        used = [
            {x for factor in predictor.factors.get(each, []) for x in factor.columns}
            for each in (one, other)
        ]
        # Two predictors with nothing in common are alike wherever their zeros lie.
        if all(used) and used[0].isdisjoint(used[1]):
            # A proper prior would fall on the rotated coefficients, and be another.
            same = all_flat(predictor.effects) and predictor.model.in_main_formula(one)
            return Fact("rotate" if same else "combine")
        columns = {
            column: predictor.values(column)
            for effect, column, _ in predictor.numeric()
            if effect in (one, other) or len(predictor.factors[effect]) > 1
        }
        far = [
            column
            for column, x in columns.items()
            if abs(x.mean()) > limits.OFF_CENTRE * x.std()
            if len(np.unique(x)) > 2  # 0 and 1 are a factor's coding
        ]
        if far:
            return transformed(predictors, "centre", far)
    return Fact("centre_or_combine")


def one_mode(run: Measurements, apart: Sequence[str]) -> list[Fact]:
    """Rule out all modes but one, given the quantities that tell them apart."""
    model, statistics = run.model, run.fit.statistics
    if model.program.trees:
        return [Fact("compare_trees")]
    if "lp" not in statistics or not (response := model.responses.get("")):
        return [Fact("constrain")]
    heights = statistics["lp"].mean(axis=1)
    best = int(heights.argmax())
    # Modes of one height are mirror images.
    mirrored = bool(np.ptp(heights) < statistics["lp"][best].std())
    if response.family.name == "mixture":
        return _place_components(run, best, mirrored) or [Fact("constrain")]
    for each in (model[label] for label in apart if mirrored):
        x = run.quantity(each.label)
        flips = np.ptp(abs(x).mean(axis=1)) < x[best].std()
        # brms can bound a class of coefficients, but not one among several.
        if flips and each.nlpar and model.siblings(each) == [each]:
            return [Fact("keep_positive", coefs=[each])]
    return [Fact("constrain")]


def _place_components(run: Measurements, best: int, mirrored: bool) -> list[Fact]:
    """Place a mixture's components as the best chain has them, by what parts them."""

    def draws(quantity: Quantity) -> np.ndarray:
        x = run.quantity(quantity.label)[best]
        # The prior is on the intercept at the predictors' means.
        others = run.model.siblings(quantity) if quantity.kind == "Intercept" else []
        for effect in (each for each in others if each != quantity):
            if (column := run.model.design_column(effect)) is not None:
                x = x + run.quantity(effect.label)[best] * column.mean()
        return x

    def distance(components: list[Quantity]) -> float:
        x = np.array(list(map(draws, components)))
        return float(np.diff(np.sort(x.mean(axis=1))).min() / x.std(axis=1).max())

    components = max(run.model.counterparts(), key=distance, default=[])
    if not components or not distance(components) > limits.MODE_GAP:
        return []
    places = [draws(each).mean() for each in components]
    sd = np.diff(sorted(places)).min() / limits.COMPONENTS_APART
    digits = -int(np.floor(np.log10(sd)))
    # Priors alone may leave a mirror image, as a trap.
    order = mirrored and all(
        x.kind == "Intercept" and "mu" in x.dpar for x in components
    )
    means = np.round(sorted(places) if order else places, digits).tolist()
    sd = round(float(sd), digits)
    cure = [Fact("place_components", coefs=components, means=means, sd=sd)]
    return cure + [Fact("order_components")] * order
