"""What to do: the words for each step of a cure, and the line of R that takes them all.

Only brms and rstanarm are given code, since only their lines are run by a test.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from ..checks.findings import Fact
from ..checks.limits import DEFAULT_ACCEPTANCE
from ..fit import Fit
from ..model import Quantity

CHANGE = "That changes the model, so report it."

CURES = {
    # For a problem whose cause is not known
    "more_chains": (
        "Run {chains} chains from different starts, and audit them together."
    ),
    "second_log": "Run the analysis again with another seed, and give both logs.",
    "second_fit": (
        "Fit the model again with another seed, and audit the two together, in a list."
    ),
    "chains_missing": "Give the files of all the chains. If one crashed, find out why.",
    "more_draws": "Keep about {draws:,} draws in each chain.",
    "swap_axes": (
        "The axes may be swapped. They must be (chain, draw, ...), and emcee's are "
        "(step, walker, ...): pass x.swapaxes(0, 1). If they are right, read on."
    ),
    "non_finite": (
        "Look for an overflow, a division by zero, the log of a negative number or a "
        "value that is never set."
    ),
    "rounding": "Save the draws again with all their digits.",
    "more_digits": "Run it again with more digits: in CmdStan, sig_figs = 18.",
    "save_the_fit": (
        "Save the fit itself with saveRDS(), and audit that: a table loses too much."
    ),
    "divergences_missing": (
        "Give the whole fit, with the sampler's record: the saved fit from R, "
        "CmdStan's own CSV files, or in Python the sample_stats group."
    ),
    "warmup_left_in": "Leave the warmup out, and audit the rest.",
    "stuck": (
        "Check the starting values and the scales of predictors and priors, then run "
        "again. Do not just drop the chain."
    ),
    "check_proposals": (
        "Check the starting values, and how often the proposals for these quantities "
        "are tried and accepted, then run again."
    ),
    "expand_the_prior": (
        "If this variance sticks near zero, give it a parameter-expanded prior "
        "(alpha.mu and alpha.V), and run again."
    ),
    "copies": (
        "Give each chain its own seed or chain id, and a new one when it is resumed. "
        "Include each chain once."
    ),
    "try_longer": (
        "Run {times:times} as long, without thinning. What is due to chance or to a "
        "short run then goes away, and real disagreement does not."
    ),
    "heavy_tail": (
        "There is no need to refit. Report the median and the interval, whose ends "
        "were checked and are steady."
    ),
    "median_alone": (
        "Report the median, but not the interval of {names:names}: another run would "
        "give another. If it is a ratio, report its two parts."
    ),
    "ebfmi": (
        "Look for a funnel or for very heavy tails, and use more realistic priors."
    ),
    "deeper_trees": (
        "To speed the sampler up, scale the predictors, and centre those in "
        "interactions. If that is done, raise the limit to {depth}."
    ),
    "usual_depth": "The limit was set to {limit}. Put it back to {depth}.",
    # Divergences
    "smaller_steps": "Raise {setting} to {target}, for smaller steps.",
    "room_for_steps": "Raise the maximum tree depth to {depth}, to make room for them.",
    "longer_too": "The ESS is low as well, so keep {draws:,} draws in each chain.",
    "steps_are_small": (
        "The steps are as small as {setting} can usefully make them, so it is the "
        "model that has to change."
    ),
    "too_many_divergences": (
        "With {share:.0%} of the draws divergent, smaller steps will not do: it is the "
        "model that has to change."
    ),
    "non_centre": (
        "If the group effects are centred, non-centre them: write each as this SD "
        "times a standard normal variable."
    ),
    "tighter_prior": (
        "If divergences remain, give this SD a prior that rules out the values you do "
        f"not believe. {CHANGE}"
    ),
    "prior_or_fixed": (
        "If divergences remain, give this SD a tighter prior, or make {group} a fixed "
        "effect. Either changes the model, so report it."
    ),
    # Length and warmup
    "longer_run": (
        "Run about {times:times} as long, to keep {draws:,} draws in each chain."
    ),
    "chains_will_do": "The further chains should be enough, at this length.",
    "longer_warmup": "Run again with a warmup of {warmup:,}.",
    "drop_draws": (
        "Drop the first {drop:,} draws of each chain, or run again with a longer "
        "warmup."
    ),
    "more_burn_in": "Drop {share:.0%} of each run as burn-in, and audit it again.",
    "most_of_the_run": "That is most of the run, so expect to need a longer one too.",
    # The model
    "give_a_prior": "Give {coefs:coefs} a prior such as normal(0, {sd}).",
    "keep_the_predictor": (
        "Keep the predictor. The prior changes the model, and the effect's size rests "
        "on it, so report it."
    ),
    "drop_terms": f"Take out {{terms:list}}, which cannot be estimated. {CHANGE}",
    "drop_group": f"Take this varying intercept out. {CHANGE}",
    "fix_at_zero": (
        "Leave out {coefs:coefs} alone, by fixing it at 0. The coefficients that "
        f"overlap with it then change their meaning. {CHANGE}"
    ),
    "fix_the_scale": (
        "Fix disc at 1 in its reference level, with no intercept and cmc = FALSE. "
        f"{CHANGE}"
    ),
    "scale": (
        "Standardize {columns:list} with scale(), so that its coefficient, and any "
        "prior on it, is per SD. For a frequency, log() is often better, but is "
        "another model."
    ),
    "centre": (
        "Centre {columns:list}, whose zero is far from the data. The lower-order "
        "coefficients are then those at the mean."
    ),
    "combine": (
        "The two predictors measure nearly the same thing. Combine them, choose the "
        f"one that your question is about, or give both an informative prior. {CHANGE}"
    ),
    "centre_or_combine": (
        "If one of these is an intercept or part of an interaction, centre the "
        "predictor. If two predictors measure nearly the same thing, combine them."
    ),
    "compare_trees": (
        "Do not combine these logs, or pick the one you like. Compare the runs' trees, "
        "start more runs, and use heated chains (MC3) to cross between them."
    ),
    "constrain": (
        "Neither a longer run nor dropping a chain will mend this. If the modes are "
        "one solution under other labels or signs, order or constrain the parameters. "
        "If not, ask whether the priors should rule one out."
    ),
    "place_components": (
        "Neither a longer run nor dropping a chain will mend this. Give each component "
        "a prior that says where it lies. The values below are where one chain put "
        f"them: replace them with what you knew beforehand. {CHANGE}"
    ),
}
WITH_A_SLIDER = {"more_burn_in": "Move the burn-in slider to {share:.0%}."}


def refit(
    fit: Fit, steps: Iterable[Fact], name: str, label: Callable[[str], str]
) -> str:
    """Write the one line that fits the model again with all these changes, if any.

    `name` is the fit's variable in R, and `label` gives the name to show for a label.
    """
    # update() would want every imputed data set again, which the fit does not hold.
    if not fit.program.update or fit.record.imputations > 1:
        return ""
    parts: dict[str, list[str]] = defaultdict(list)
    for step in steps:
        for argument, value in _changes(fit, step, label):
            if value not in parts[argument]:
                parts[argument].append(value)

    arguments = []
    if "drop" in parts or "lf" in parts:
        formula = " - ".join([". ~ .", *parts.pop("drop", [])])
        if others := parts.pop("lf", []):
            formula = " + ".join([f"bf({formula})", *others])
        arguments.append(f"formula. = {formula}")
    if columns := parts.pop("data", []):
        data = f"transform({name}$data, {', '.join(columns)})"
        arguments.append(f"{fit.program.data_argument} = {data}")
    if priors := parts.pop("priors", []):
        arguments.append(f"prior = {' + '.join(priors)}")
    if control := _control(fit, parts):
        arguments.append(f"control = list({', '.join(control)})")
    arguments += [f"{argument} = {values[0]}" for argument, values in parts.items()]
    if not arguments:
        return ""
    return fit.program.update.format(fit=name, arguments=", ".join(arguments))


def _control(fit: Fit, parts: dict[str, list[str]]) -> list[str]:
    """Take out the settings that go in a list, and repeat the fit's own beside them.

    With cmdstanr, a new list puts whatever it lacks back to the default.
    """
    record, program = fit.record, fit.program
    settings = {
        "adapt_delta": (record.adapt_delta, DEFAULT_ACCEPTANCE),
        "max_treedepth": (record.max_depth, program.default_depth),
    }
    if not program.sets_priors:  # rstanarm has an argument for it
        del settings["adapt_delta"]
    if parts.keys().isdisjoint(settings):
        return []
    for name, (own, default) in settings.items():
        if own not in (None, default):
            parts[name].append(str(own))
    return [f"{name} = {parts.pop(name)[0]}" for name in settings if name in parts]


def _changes(
    fit: Fit, step: Fact, label: Callable[[str], str]
) -> Iterator[tuple[str, str]]:
    """Yield each argument that a step sets, or the part of the call that it adds to."""
    # brms takes a prior for each coefficient, and rstanarm one for them all.
    sets_priors = fit.program.sets_priors
    match step.name:
        case "more_chains":
            yield "chains", str(step["chains"])
        case _ if "warmup" in step.values:
            total = step["draws"] * (fit.record.thin or 1) + step["warmup"]
            yield from [("iter", str(total)), ("warmup", str(step["warmup"]))]
        case "smaller_steps":
            yield "adapt_delta", str(step["target"])
        case "deeper_trees" | "usual_depth" | "room_for_steps":
            yield "max_treedepth", str(step["depth"])
        case "drop_terms":
            yield from (("drop", term) for term in step["terms"])
        case "fix_the_scale" if not step["formula"].resp:
            formula = step["formula"].text + " - 1" * step["intercept"]
            yield "lf", f"lf({formula}, cmc = FALSE)"
        case "scale" if step["in_place"]:
            for x in map(_quoted, step["columns"]):
                yield "data", f"{x} = as.numeric(scale({x}))"
        case "centre" if step["in_place"]:
            for x in map(_quoted, step["columns"]):
                yield "data", f"{x} = {x} - mean({x}, na.rm = TRUE)"
        case "give_a_prior" if not sets_priors:
            yield "prior", f"normal(0, {step['sd']})"
        case "give_a_prior":
            for coef in step["coefs"]:
                yield "priors", _set_prior(f"normal(0, {step['sd']})", coef, label)
        case "fix_at_zero" if sets_priors:
            for coef in step["coefs"]:
                yield "priors", _set_prior("constant(0)", coef, label)
        case "place_components" if sets_priors:
            for coef, mean in zip(step["coefs"], step["means"], strict=True):
                prior = f"normal({mean:g}, {step['sd']:g})"
                yield "priors", _set_prior(prior, coef, label)


def _set_prior(prior: str, quantity: Quantity, label: Callable[[str], str]) -> str:
    """Write a prior with all that brms needs for it to reach this one parameter."""
    shown = label(quantity.label)
    coef = quantity.coef if shown == quantity.label else shown
    address = {"class": quantity.kind, "coef": coef if quantity.coef else ""}
    address |= {key: getattr(quantity, key) for key in ("resp", "dpar", "nlpar")}
    given = [f"{key} = {_string(value)}" for key, value in address.items() if value]
    return f'set_prior("{prior}", {", ".join(given)})'


def _string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _quoted(column: str) -> str:
    plain = column[0].isalpha() and column.replace(".", "_").isidentifier()
    return column if plain else "`" + column.replace("`", "\\`") + "`"
