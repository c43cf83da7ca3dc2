"""The one line of R that takes all the steps of a cure.

Only brms and rstanarm are given code, since only their lines are run by a test.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from ..checks.findings import Fact
from ..checks.limits import COEFFICIENT_PRIOR, DEFAULT_ACCEPTANCE
from ..fit import Fit
from ..model import Quantity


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
        if step.name.endswith("_too") and not parts:  # alone, it would cure nothing
            continue
        for argument, value in _changes(fit, step, name, label):
            if value not in parts[argument]:
                parts[argument].append(value)

    arguments, before = [], "".join(parts.pop("before", []))
    if "drop" in parts or "lf" in parts:
        # Of a term such as (1 | a/b), the parts that were not dropped are put back.
        drop, whole, pieces = (parts.pop(x, []) for x in ("drop", "whole", "pieces"))
        gone = whole + [term for term in drop if term not in pieces]
        kept = [term for term in pieces if term not in drop]
        formula = " + ".join([" - ".join([". ~ .", *gone]), *kept])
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
    return before + fit.program.update.format(fit=name, arguments=", ".join(arguments))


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
    fit: Fit, step: Fact, name: str, label: Callable[[str], str]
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
        case "smaller_steps" | "steps_too":
            yield "adapt_delta", str(step["target"])
        case "deeper_trees" | "usual_depth" | "room_for_steps":
            yield "max_treedepth", str(step["depth"])
        case "drop_terms":
            yield from (("drop", term) for term in step["terms"])
            if within := step.values.get("within"):
                yield "whole", within.written
                yield from (("pieces", term) for term in within.parts)
        case "fix_the_scale":
            formula = step["formula"].text + " - 1" * step["intercept"]
            yield "lf", f"lf({formula}, cmc = FALSE)"
        case "scale" if step["in_place"]:
            for x in map(_quoted, step["columns"]):
                yield "data", f"{x} = as.numeric(scale({x}))"
        case "centre" if step["in_place"]:
            for x in map(_quoted, step["columns"]):
                yield "data", f"{x} = {x} - mean({x}, na.rm = TRUE)"
        case "scale" | "centre":
            call = "scale({})" if step.name == "scale" else "scale({}, scale = FALSE)"
            for term in step["terms"]:
                new = (call.format(x) if x in step["columns"] else x for x in term)
                yield from [("drop", ":".join(term)), ("pieces", ":".join(new))]
        case "rotate" if sets_priors:  # as an argument, update() would lose it
            yield "before", f'{name}$formula <- bf({name}$formula, decomp = "QR"); '
            yield "recompile", "TRUE"
        case "rotate":
            yield "QR", "TRUE"
        case "give_a_prior" if not sets_priors:
            usual = step["sd"] == COEFFICIENT_PRIOR
            scaled = "" if usual else ", autoscale = TRUE"
            yield "prior", f"normal(0, {COEFFICIENT_PRIOR}{scaled})"
        case "give_a_prior" | "bound_disc":
            for coef in step["coefs"]:
                yield "priors", _set_prior(f"normal(0, {step['sd']:g})", coef, label)
        case "fix_at_zero" | "fix_disc" | "drop_group" if sets_priors:
            for coef in step["coefs"]:
                yield "priors", _set_prior("constant(0)", coef, label)
        case "keep_positive":
            (coef,) = step["coefs"]
            whole = coef._replace(coef="")
            yield "priors", _set_prior(coef.prior or "", whole, label, "lb = 0")
        case "order_components":
            yield "family", f'modifyList({name}$family, list(order = "mu"))'
        case "place_components" if sets_priors:
            for coef, mean in zip(step["coefs"], step["means"], strict=True):
                prior = f"normal({mean:g}, {step['sd']:g})"
                yield "priors", _set_prior(prior, coef, label)


def _set_prior(
    prior: str, quantity: Quantity, label: Callable[[str], str], *more: str
) -> str:
    """Write a prior with all that brms needs for it to reach this one parameter."""
    shown = label(quantity.label)
    coef = quantity.coef if shown == quantity.label else shown
    address = {"class": quantity.kind, "coef": coef if quantity.coef else ""}
    address |= {x: getattr(quantity, x) for x in ("group", "resp", "dpar", "nlpar")}
    given = [f"{key} = {_string(value)}" for key, value in address.items() if value]
    return f'set_prior("{prior}", {", ".join([*given, *more])})'


def _string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _quoted(column: str) -> str:
    plain = column[0].isalpha() and column.replace(".", "_").isidentifier()
    return column if plain else "`" + column.replace("`", "\\`") + "`"
