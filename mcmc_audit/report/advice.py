"""What each kind of problem means, what to try, and where the book explains it."""

from ..checks.verdict import Advice, Link
from ..fit import Fit
from . import dialects

SEVERAL_CHAINS = Link("04-burn-in", "Start several chains")
BURN_IN = Link("04-burn-in", "How much to drop")
RHAT = Link("07-rhat", "Reading the number")
CHANCE = Link("07-rhat", "One 1.01 among 150 parameters")
COPIES = Link("07-rhat", "Chains that are copies")
ESS = Link("09-effective-sample-size", "Bulk and tail")
LENGTH = Link("09-effective-sample-size", "How long to run")
HEAVY_TAILS = Link("09-effective-sample-size", "When the error bar can be trusted")
SHORT_WARMUP = Link("11-warmup", "A warmup that is too short")
FUNNEL = Link("12-failures", "Similar speakers: the funnel")
BRMS_FUNNEL = Link("12-failures", "The funnel in brms")
RIDGE = Link("12-failures", "An uncentred predictor: the ridge")
DEPTH = Link("12-failures", "Maximum tree depth")
MODES = Link("12-failures", "Two vowels: label switching")
SEPARATION = Link("12-failures", "A rule without exceptions: separation")
STUCK = Link("12-failures", "A chain that stands still")
SAVING = Link("14-your-own-fit", "Save the draws")
CHECKS = Link("14-your-own-fit", "What the audit checks")
ONE_RUN = Link("17-language-trees", "Why one run is not enough")
TREE_BURN_IN = Link("17-language-trees", "Is ten per cent enough?")
EBFMI = Link("14-your-own-fit", "One more diagnostic: E-BFMI")

SAVE_RDS = 'saveRDS(fit, "fit.rds")'
MEND_FIRST = "Mend any problem above first."

ADVICE = {
    "one_chain": Advice(
        "Only one chain",
        "A chain that is trapped in one region can look perfect, and only other "
        "chains can show it up. The draws may be fine, but that could not be checked.",
        "Run four chains from different starts, and audit them together.",
        SEVERAL_CHAINS,
    ),
    "chains_missing": Advice(
        "Chains are missing",
        "The chain that is left out is often the one that went wrong.",
        "Give the files of all the chains. If one crashed, find out why.",
        SEVERAL_CHAINS,
    ),
    "few_draws": Advice(
        "Too few draws",
        "The diagnostics are estimates too, and from so few draws they are unreliable "
        "or undefined. This says nothing against the model.",
        "Keep about 1,000 draws in each chain.",
        LENGTH,
    ),
    "non_finite": Advice(
        "Draws that are not finite numbers",
        "These quantities have no diagnostics, and their summaries cannot be trusted. "
        "The cause is often a derived quantity, and not the sampler.",
        "Look for an overflow, a division by zero, the log of a negative number or a "
        "value that is never set.",
        CHECKS,
    ),
    "rounding": Advice(
        "Draws rounded too coarsely",
        "Rounding adds noise that looks like good mixing, so it can hide a fault. The "
        "run itself may be fine.",
        "Save the draws again with all their digits.",
        SAVING,
    ),
    "warmup_left_in": Advice(
        "Warmup among the draws",
        "These draws are not from the posterior. They can spoil a mean or an SD while "
        "R-hat and ESS, which use ranks, look good.",
        "Leave the warmup out, and audit the rest.",
        BURN_IN,
    ),
    "stuck": Advice(
        "Stuck chains",
        "A chain that stands still is not exploring the posterior, however good its "
        "other diagnostics look. Its value is not a precise estimate.",
        "Check the starting values, the step size and the scales of predictors and "
        "priors, then run again. Do not just drop the chain.",
        STUCK,
    ),
    "copies": Advice(
        "Chains that are not independent",
        "Copies always agree, so R-hat checks nothing and the ESS counts the same "
        "draws more than once. The draws themselves may be fine.",
        "Give each chain its own seed or chain id, and a new one when it is resumed. "
        "Include each chain once.",
        COPIES,
    ),
    "divergences_missing": Advice(
        "Divergences could not be checked",
        "Divergences can reveal a bias that R-hat and ESS miss. There may have been "
        "none, but these draws do not say.",
        "Give the whole fit, with its sample_stats group.",
        SAVING,
    ),
    "divergences": Advice(
        "Divergent transitions",
        "The sampler met a region too sharply curved for its step size, and may have "
        "visited it too seldom. Estimates can then be biased even if R-hat and ESS "
        "look good. It does not mean that the model is a bad account of the data.",
        "Running longer, or deleting the divergent draws, does not help.",
        FUNNEL,
    ),
    "rhat": Advice(
        "High R-hat",
        "The chains, or the halves of a chain, do not yet agree, so the estimates "
        "depend on which draws you happened to get. R-hat does not say which chain is "
        "right, or that the model is wrong.",
        "Look at the trace plots. If the chains overlap but wander slowly, run "
        "longer. If they stay apart, look for several modes, or for parameters that "
        "the data cannot tell apart.",
        RHAT,
    ),
    "ess_bulk": Advice(
        "Low bulk ESS",
        "Means and medians carry much Monte Carlo error, and R-hat itself is "
        "unreliable. This is about the draws: it does not mean that you have too "
        "little data.",
        f"{MEND_FIRST} Then run longer. Thinning does not help.",
        ESS,
    ),
    "ess_tail": Advice(
        "Low tail ESS",
        "The ends of credible intervals carry much Monte Carlo error. Means and "
        "medians may still be precise.",
        f"{MEND_FIRST} Then run longer.",
        ESS,
    ),
    "heavy_tail": Advice(
        "A few draws decide the mean",
        "The mean, the SD and their MCSEs are unreliable, and may not even exist, as "
        "for a ratio whose denominator can be near zero.",
        "The chains mix well, so there is no need to refit. Report the median and the "
        "interval, which such draws hardly move.",
        HEAVY_TAILS,
    ),
    "ebfmi": Advice(
        "Low E-BFMI",
        "The sampler moves slowly between the posterior's peak and its outskirts, and "
        "may not have seen all of the tails. It does not say which parameter is at "
        "fault.",
        "Look for a funnel or for very heavy tails, and use more realistic priors.",
        EBFMI,
    ),
    "tree_depth": Advice(
        "Maximum tree depth reached",
        "The sampler cut its paths short to save time. That makes it inefficient; "
        "unlike a divergence, it is no sign of bias.",
        "If R-hat and ESS are fine you can use the draws. To speed the sampler up, "
        "scale the predictors, and centre those in interactions, before you raise the "
        "limit.",
        DEPTH,
    ),
}
MARGINAL_RHAT = Advice(
    "High R-hat",
    "The limit is only just passed. R-hat has Monte Carlo error of its own, so a "
    "healthy run can do this by chance, the more often the more quantities it has.",
    f"{MEND_FIRST} Then run a few times as long: a value that is due to chance falls "
    "towards 1, and real disagreement does not.",
    CHANCE,
)
SWAPPED_AXES = (
    "The axes may be swapped. They must be (chain, draw, ...), and emcee's are (step, "
    "walker, ...): pass x.swapaxes(0, 1)."
)


def advise(kind: str, fit: Fit, marginal: bool = False) -> Advice:
    """Return the advice on a kind of problem, for the program that made the fit."""
    advice = MARGINAL_RHAT if marginal and kind == "rhat" else ADVICE[kind]
    if marginal:
        advice = advice._replace(title=f"{advice.title} (marginal)")
    program, (chains, draws) = fit.record.program, fit.shape
    in_r = program in ("brms", "rstanarm", "rstan")
    remedy, code = advice.remedy, ""
    match kind:
        case "one_chain" if program in dialects.TREE_PROGRAMS:
            remedy = "Run the analysis again with another seed, and give both logs."
            advice = advice._replace(link=ONE_RUN)
        case "warmup_left_in" if program in dialects.TREE_PROGRAMS:
            advice = advice._replace(title="More burn-in is needed", link=TREE_BURN_IN)
        case "one_chain" if program == "MCMCglmm":
            remedy = "Fit the model again with another seed, and save the two together."
            code = 'saveRDS(list(fit1, fit2), "fit.rds")'
        case "stuck" if program == "MCMCglmm":
            remedy = (
                "If this is a variance that sticks near zero, give it a "
                "parameter-expanded prior (alpha.mu and alpha.V), and run again."
            )
        case "stuck" if program in dialects.TREE_PROGRAMS:
            remedy = (
                "Check the starting values, and how often the proposals for these "
                "quantities are tried and accepted, then run again."
            )
        case "one_chain" if in_r:
            code = dialects.call(fit, "chains = 4")
        case "few_draws" | "copies" if program is None and may_be_swapped(
            chains, draws
        ):
            remedy = (
                f"{SWAPPED_AXES} If they are right: {remedy[0].lower()}{remedy[1:]}"
            )
        case "rounding" | "divergences_missing" if in_r:
            remedy = "Save the fit itself, and audit that file: a table loses too much."
            code = SAVE_RDS
        case "rounding" if program in ("CmdStan", "cmdstanr", "CmdStanPy"):
            remedy, code = (
                "Run it again with more digits.",
                dialects.call(fit, "sig_figs = 18"),
            )
        case "divergences_missing" if fit.record.from_stan:
            remedy = (
                "Give CmdStan's own CSV files, or in Python the whole fit with its "
                "sample_stats group. From brms, rstanarm or rstan, save the fit itself:"
            )
            code = SAVE_RDS
        case "divergences":
            remedy, code = smaller_steps(fit)
            remedy += " Check that the priors are realistic, and scale the predictors."
            remedy += f" {advice.remedy}"
    return advice._replace(remedy=remedy, code=code)


def may_be_swapped(chains: int, draws: int) -> bool:
    """Whether an array's chains are so many that they could be its draws."""
    return chains > draws or chains >= 100


def smaller_steps(fit: Fit) -> tuple[str, str]:
    """Say how to make the steps smaller, unless that has been done."""
    setting = dialects.acceptance_setting(fit)
    if dialects.steps_are_small(fit):
        return f"Raising {setting} further seldom helps: it is high already.", ""
    advice = f"Raise {setting} to {dialects.HIGH_ADAPT_DELTA}, for smaller steps."
    return advice, dialects.with_smaller_steps(fit)
