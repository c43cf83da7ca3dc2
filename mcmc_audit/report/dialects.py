"""What to type, in the language of the program that made the fit."""

import numpy as np

from ..fit import Fit

HIGH_ADAPT_DELTA = 0.99
DEFAULT_WARMUP = 1000
# These write the model for the user: they centre predictors and non-centre effects.
WRITE_THE_MODEL = ("brms", "rstanarm", "Bambi")
TREE_PROGRAMS = ("BEAST", "MrBayes")

# For each program: its call, its arguments for a run's length, and that for the
# acceptance rate. `draws` and `total` count steps, before any thinning.
_ITER = "iter = {total}, warmup = {warmup}"
_CONTROL = "control = list(adapt_delta = {})"
_TUNE = "draws={draws}, tune={warmup}", "target_accept={}"
_CMDSTAN = (
    "model$sample(data, {})  # in cmdstanr; CmdStanPy has the same arguments",
    "iter_sampling = {draws}, iter_warmup = {warmup}",
    "adapt_delta = {}",
)
DIALECTS = {
    "brms": ("update(fit, {})", _ITER, _CONTROL),
    "rstanarm": ("update(fit, {})", _ITER, "adapt_delta = {}"),
    "rstan": ("sampling(model, data, {})", _ITER, _CONTROL),
    "CmdStan": _CMDSTAN,
    "cmdstanr": ("model$sample(data, {})", *_CMDSTAN[1:]),
    "CmdStanPy": ("model.sample(data, {})", *_CMDSTAN[1:]),
    "PyMC": ("pm.sample({})", *_TUNE),
    "Bambi": ("model.fit({})", *_TUNE),
    "nutpie": ("nutpie.sample(compiled, {})", *_TUNE),
    "NumPyro": (
        "{}",
        "MCMC(kernel, num_samples={draws}, num_warmup={warmup})",
        "NUTS(model, target_accept_prob={})",
    ),
    "MCMCglmm": ("MCMCglmm(..., {})", "nitt = {total}, burnin = {warmup}", ""),
    "BEAST": ("{}", 'chainLength="{total}"', ""),
    "MrBayes": ("mcmc {};", "ngen={total}", ""),
}


def call(fit: Fit, arguments: str) -> str:
    """Write the call that fits the model again, or "" if the program is unknown."""
    if fit.record.program not in DIALECTS or not arguments:
        return ""
    return DIALECTS[fit.record.program][0].format(arguments)


def with_length(fit: Fit, kept: int, warmup: int) -> str:
    """Write the call that keeps so many draws in each chain, after so much warmup."""
    record = fit.record
    if record.program not in DIALECTS:
        return ""
    draws = kept * (record.thin or 1)
    total = draws + warmup
    if record.program in TREE_PROGRAMS:  # their burn-in is a share of the whole
        if record.thin is None:
            return ""
        total = round_up(draws / (1 - (record.burn_in or 0)))
    arguments = DIALECTS[record.program][1]
    return call(fit, arguments.format(draws=draws, warmup=warmup, total=total))


def with_smaller_steps(fit: Fit) -> str:
    """Write the call that raises the acceptance rate."""
    _, _, argument = DIALECTS.get(fit.record.program or "", ("", "", ""))
    return call(fit, argument.format(HIGH_ADAPT_DELTA))


def acceptance_setting(fit: Fit) -> str:
    """Name the setting that makes the steps smaller."""
    if fit.record.from_stan:
        return "adapt_delta"
    names = {"NumPyro": "target_accept_prob"} | dict.fromkeys(
        ("PyMC", "Bambi", "nutpie"), "target_accept"
    )
    return names.get(fit.record.program or "", "the target acceptance rate")


def steps_are_small(fit: Fit) -> bool:
    """Whether the target acceptance rate is high already, by record or by result."""
    if fit.record.adapt_delta is not None:
        return fit.record.adapt_delta >= HIGH_ADAPT_DELTA
    return bool(np.mean(fit.statistics.get("acceptance_rate", 0)) > 0.985)


def round_up(n: float) -> int:
    """Round a length up to one that a person would type.

    >>> round_up(4120), round_up(12_300), round_up(730)
    (4500, 15000, 750)
    """
    step = max(10 ** int(np.log10(max(n, 1))) // 2, 1)
    return int(np.ceil(n / step)) * step
