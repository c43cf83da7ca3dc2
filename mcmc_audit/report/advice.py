"""What the audit says: a sentence for each fact, and a title and a link for each kind.

The sentences are templates, whose format specifications `explanation` defines.
"""

import re
from typing import NamedTuple

from ..checks.limits import EBFMI_LIMIT, K_LIMIT, RHAT_LIMIT


class Link(NamedTuple):
    """A section of the book, by its chapter's file name and its heading.

    Examples
    --------
    >>> link = Link("07-rhat", "Why 1.01?")
    >>> link.number, link.address
    (7, 'book/07-rhat.html#why-1-01')
    """

    chapter: str
    section: str

    @property
    def number(self) -> int:
        return int(self.chapter[:2])

    @property
    def anchor(self) -> str:
        return "-".join(re.findall("[a-z0-9]+", self.section.lower()))

    @property
    def address(self) -> str:
        """Its address, from the site's root."""
        return f"book/{self.chapter}.html#{self.anchor}"


class Advice(NamedTuple):
    """What a kind of problem is called, what it means, and what to do about it."""

    title: str
    meaning: str
    link: Link
    remedy: str = ""
    code: str = ""


SEVERAL_CHAINS = Link("04-burn-in", "Start several chains")
BURN_IN = Link("04-burn-in", "How much to drop")
RHAT = Link("07-rhat", "Reading the number")
CHANCE = Link("07-rhat", "One 1.01 among 150 parameters")
COPIES = Link("07-rhat", "Chains that are copies")
ESS = Link("09-effective-sample-size", "Bulk and tail")
LENGTH = Link("09-effective-sample-size", "How long to run")
HEAVY_TAILS = Link("09-effective-sample-size", "Heavy tails")
SHORT_WARMUP = Link("11-warmup", "A warmup that is too short")
FUNNEL = Link("12-failures", "Similar speakers: the funnel")
BRMS_FUNNEL = Link("12-failures", "The funnel in brms")
RIDGE = Link("12-failures", "An uncentred predictor: the ridge")
DEPTH = Link("12-failures", "Maximum tree depth")
MODES = Link("12-failures", "Two vowels: label switching")
STUCK = Link("12-failures", "A chain that stands still")
SAVING = Link("14-your-own-fit", "Save the draws")
CHECKS = Link("14-your-own-fit", "What the audit checks")
EBFMI = Link("14-your-own-fit", "One more diagnostic: E-BFMI")
ONE_RUN = Link("17-language-trees", "Why one run is not enough")
TREE_BURN_IN = Link("17-language-trees", "Is ten per cent enough?")
SEPARATION = Link("18-ratings-and-accuracy", "A ceiling in one condition")
EMPTY_CELL = Link("18-ratings-and-accuracy", "An empty cell")
FREE_SCALE = Link("18-ratings-and-accuracy", "A scale that is not identified")

PROBLEMS = {
    "one_chain": Advice(
        "Only one chain",
        "A chain that is trapped in one region can look perfect, and only other "
        "chains can show it up. The draws may be fine, but that could not be checked.",
        SEVERAL_CHAINS,
    ),
    "chains_missing": Advice(
        "Missing chains",
        "The chain that is left out is often the one that went wrong.",
        SEVERAL_CHAINS,
    ),
    "few_draws": Advice(
        "Too few draws",
        "The diagnostics are estimates too, and from so few draws they are unreliable "
        "or undefined.",
        LENGTH,
    ),
    "non_finite": Advice(
        "Draws that are not finite numbers",
        "These quantities have no diagnostics, and their summaries cannot be trusted. "
        "The cause is often a derived quantity, and not the sampler.",
        CHECKS,
    ),
    "rounding": Advice(
        "Draws rounded too coarsely",
        "Rounding adds noise that looks like good mixing, so it can hide a fault.",
        SAVING,
    ),
    "warmup_left_in": Advice(
        "Warmup among the draws",
        "These draws are not from the posterior. They can spoil a mean or an SD while "
        "R-hat and ESS, which use ranks, look good.",
        BURN_IN,
    ),
    "stuck": Advice(
        "Stuck chains",
        "A chain that stands still is not exploring the posterior. Its value is not a "
        "precise estimate.",
        STUCK,
    ),
    "copies": Advice(
        "Chains that are not independent",
        "Copies always agree, so R-hat checks nothing and the ESS counts the same "
        "draws more than once. The draws themselves may be fine.",
        COPIES,
    ),
    "divergences_missing": Advice(
        "No record of divergences",
        "Divergences can reveal a bias that R-hat and ESS miss. There may have been "
        "none, but these draws do not say.",
        SAVING,
    ),
    "divergences": Advice(
        "Divergent transitions",
        "The sampler met a region too sharply curved for its steps, so estimates can "
        "be biased even if R-hat and ESS look good. Running longer, or deleting the "
        "divergent draws, does not help.",
        FUNNEL,
    ),
    "rhat": Advice(
        "High R-hat",
        "The chains, or the halves of a chain, do not yet agree, so the estimates "
        "depend on which draws you happened to get.",
        RHAT,
    ),
    "ess_bulk": Advice(
        "Low bulk ESS",
        "Means and medians carry much Monte Carlo error. This is about the draws: it "
        "does not mean that you have too little data.",
        ESS,
    ),
    "ess_tail": Advice(
        "Low tail ESS",
        "The ends of credible intervals carry much Monte Carlo error. Means and "
        "medians may still be precise.",
        ESS,
    ),
    "heavy_tail": Advice(
        "A few draws that decide the mean",
        "The mean, the SD and their MCSEs are unreliable, and may not even exist, as "
        "for a ratio whose denominator can be near zero.",
        HEAVY_TAILS,
    ),
    "ebfmi": Advice(
        "Low E-BFMI",
        "The sampler moves slowly between the posterior's peak and its outskirts, and "
        "may not have seen all of the tails.",
        EBFMI,
    ),
    "tree_depth": Advice(
        "Hits of the maximum tree depth",
        "The sampler cut its paths short to save time. That makes it inefficient; "
        "unlike a divergence, it is no sign of bias.",
        DEPTH,
    ),
    "separation": Advice(
        "A coefficient without a bound",
        "Its estimate is arbitrary, however well the chains mix.",
        SEPARATION,
    ),
    "unidentified": Advice(
        "A coefficient that cannot be estimated",
        "Its estimate is arbitrary, however well the chains mix.",
        EMPTY_CELL,
    ),
}
CAUSES = {
    "too_short": ("The run is too short", LENGTH),
    "short_warmup": ("The warmup was too short", BURN_IN),
    "funnel": ("A funnel: an SD that the data leave open", FUNNEL),
    "separation": ("Separation: an outcome without exceptions", SEPARATION),
    "unidentified": ("A term that the data cannot estimate", EMPTY_CELL),
    "unscaled": ("A predictor on a huge or tiny scale", RIDGE),
    "ridge": ("A ridge: two coefficients that the data hardly tell apart", RIDGE),
    "modes": ("The chains found different modes", MODES),
}
# A finding with one of these facts has a title or a link of its own.
TITLES = {
    "chance": "Chance, in a run that is a little too short",
    "more_burn_in": "The burn-in was too short",
    "free_scale": "The latent scale is not identified",
    "fixed_and_varying": "A group-level term repeats a fixed effect",
    "one_row_a_level": "A group-level term repeats the residual",
}
LINKS = {
    "chance": CHANCE,
    "untuned": SHORT_WARMUP,
    "free_scale": FREE_SCALE,
    "second_log": ONE_RUN,
    "compare_trees": ONE_RUN,
}
# Where the book treats a topic again for phylogenies, and for models from a formula.
FOR_TREES, FOR_FORMULAS = {BURN_IN: TREE_BURN_IN}, {FUNNEL: BRMS_FUNNEL}

CAPTIONS = {
    "too_short": "The chains cover the same range, and need more time in it.",
    "short_warmup": "The kept draws, in order.",
    "funnel": "The marked draws, if any, were divergent.",
    "separation": "The data bound this coefficient on one side only.",
    "unidentified": "The data do not hold this parameter in place.",
    "unscaled": "The coefficient of that predictor.",
    "ridge": "The draws lie along a narrow ridge.",
    "modes": "Each chain stays in a mode of its own.",
}

LOW_ESS = (
    "ESS was below {limit:,} for {count:,} of {of:quantities}; the smallest was "
    "{worst:beside 0 {limit}}."
)
SEEN = {
    "one_chain": "There was only one chain.",
    "fewer_than_promised": (
        "The run had {promised:,} chains, but only {chains:,} of them came here."
    ),
    "ids_missing": (
        "Stan numbers its chains from 1, and these are not here: {ids:list}."
    ),
    "few_draws": "Each chain had only {draws:#draw}; {needed} are needed.",
    "non_finite": "Some draws of {count:quantities} were infinite or missing (NaN).",
    "rounded": (
        "The draws of {count:quantities} were rounded to steps that are large beside "
        "their SD."
    ),
    "rounded_energy": "The energy was rounded too coarsely for E-BFMI.",
    "rounded_lp": "The log density was rounded to steps that are large beside its SD.",
    "still_tuning": "The step size was being tuned in the first {draws:,} draws.",
    "far_start": (
        "In {chains:chains}, the draws of {count:quantities} began far from all later "
        "ones, which made an SD {times:,.1f} times as large."
    ),
    "density_unsettled": (
        "In {chains:chains}, the log density had not settled after the burn-in."
    ),
    "nothing_moved": "Nothing moved in any chain.",
    "step_collapsed": "In {chains:chains}, the step size collapsed, to {step:.1g}.",
    "never_moved": (
        "In {chains:chains}, the draws of {count:quantities} never or hardly ever "
        "moved."
    ),
    "stood_still": (
        "In {chains:chains}, the values of {count:quantities} stood still, or nearly, "
        "for up to {draws:,} draws on end."
    ),
    "follows": (
        "In {chains:chains}, the draws of {count:quantities} repeated or closely "
        "followed another chain's."
    ),
    "replays": (
        "In {chains:chains}, the draws of {count:quantities} replayed an earlier "
        "stretch."
    ),
    "same_seed": "The seed and the id were the same in {chains:chains}.",
    "no_record": "The sampler's record of divergences was missing or incomplete.",
    "diverged": "Of {of:,} transitions, {count:was} divergent, in {chains:chains}.",
    "rhat": (
        f"R-hat was above {RHAT_LIMIT} for {{count:,}} of {{of:quantities}}; the "
        f"largest was {{worst:beside 3 {RHAT_LIMIT}}}."
    ),
    "some_by_chance": (
        "For {count:,} of these, outside the effects, chance explains it."
    ),
    "ess_bulk": f"Bulk {LOW_ESS}",
    "ess_tail": f"Tail {LOW_ESS}",
    "pareto_k": (
        f"Pareto k was clearly above {K_LIMIT} for {{count:quantities}}; the largest "
        "was {worst:.2f}."
    ),
    "strays": (
        "In {count:quantities}, a few draws far from all the rest made an SD "
        "{times:,.1f} times as large."
    ),
    "unsteady_end": (
        "The interval is unsteady too: by chain, the {end:.1%} point of "
        "{names[0]:name} ran from {low:value} to {high:value}."
    ),
    "ebfmi_undefined": (
        "E-BFMI was undefined in {chains:chains}: the energy was constant or missing."
    ),
    "ebfmi": (
        f"E-BFMI was below {EBFMI_LIMIT} in {{chains:chains}}; the smallest was "
        f"{{worst:beside 2 {EBFMI_LIMIT}}}."
    ),
    "depth_hits": "Of {of:,} transitions, {count:,} hit the maximum tree depth.",
    "depth_piled_up": (
        "Of {of:,} transitions, {count:,} reached a tree depth of {depth} and none "
        "went deeper. The limit was not recorded, but that looks like it."
    ),
    "whole_run": "Run {number} was also judged alone, on all its {draws:#draw}.",
    "flat_separation": "Neither the data nor a prior bound {names:names}.",
    "flat_unidentified": "Neither the data nor a prior determine {names:names}.",
    # The evidence for a cause
    "different_analyses": (
        "These runs were given separately and disagree, so first check that they are "
        "not different analyses, of other data or another model."
    ),
    "always": "In all {rows:#row}{cell:where}, {outcome:cell}.",
    "never": "In the {rows:#row}{cell:where}, {outcome:never}.",
    "cut": (
        "Ties aside, a cut in {terms:sum} parts one outcome from the rest in all "
        "{rows:#row}{cell:where}."
    ),
    "unbounded": (
        "So the data set no limit on the effect: a larger one always fits better."
    ),
    "uninformed": "In a hurdle model, zeros say nothing of the other values' size.",
    "empty_cell": (
        "There are no rows{cell:where}, so the data cannot estimate {name:name}."
    ),
    "constant_predictor": (
        "The predictor of {name:name} is the same in every row, so the data cannot "
        "estimate it."
    ),
    "aliased": (
        "The predictor of {name:name} follows exactly from that of {others:names}, so "
        "the data cannot estimate them separately."
    ),
    "free_scale": (
        "No level of disc is held fixed ({names:names}). Doubling the thresholds and "
        "effects while halving disc fits the data equally well, so only the priors set "
        "their size."
    ),
    "one_row_a_level": (
        "Each of the {rows:,} levels of {group} has one row, so its term repeats the "
        "residual: the data cannot tell {sd:name} from sigma."
    ),
    "fixed_and_varying": (
        "Each level of {group} has a coefficient of its own already, so the data "
        "cannot estimate {sd:name}."
    ),
    "range": "The predictor {column} runs from {low:value} to {high:value}.",
    "out_of_scale": (
        "Its coefficient is therefore on quite another scale than the other "
        "parameters, which warmup cannot make up for."
    ),
    "untuned": "A warmup of {warmup:#iteration} is too short to tune the sampler.",
    "uneven_steps": "The chains' step sizes ran from {low:.2g} to {high:.2g}.",
    "drifting": (
        "In {chains:chains}, {name:name} was still drifting when the kept draws began. "
        "The run settled after about {draws:#draw}."
    ),
    "apart": (
        "The chains mixed well alone, but in different places: {name:name} was "
        "{places:places}."
    ),
    "correlated": (
        "{one:name} and {other:name} have a correlation of {r:correlation}, so the "
        "data pin down only a combination of the two."
    ),
    "deep_trees": "Trees grew to a mean depth of {depth:.1f} to follow it.",
    "gathered_below": (
        "Of {count:#divergence}, {there:,} came where {name:name} was below its median."
    ),
    "gathered_above": (
        "Of {count:#divergence}, {there:,} came where {name:name} was above its median."
    ),
    "likeliest_place": (
        "So few divergences cannot show where the trouble lies, but the likeliest "
        "place is {name:name}."
    ),
    "leads_the_density": (
        "The log density rose as {name:name} fell, and both moved slowly."
    ),
    "few_levels": "It rests on only {levels:#level} of {group}.",
    "wide_sd": (
        "The SD's 90% interval runs from {low:value} to {high:value}, and no one "
        "step size suits both ends."
    ),
    "chains_agree": "The chains differed no more than chance would have them.",
    "halves_agree": "The chain's halves differed no more than chance would have them.",
    "slow": "The {draws:#draw} of {name:name} were worth {ess:,.0f} independent ones.",
    "chance": (
        "This is what chance does. Every ESS is high enough, and at these ESSs a "
        f"healthy run of {{count:quantities}} can have an R-hat above {RHAT_LIMIT}."
    ),
}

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
    "steps_too": "This model may diverge anyway, so raise {setting} to {target}.",
    "room_for_steps": "Raise the maximum tree depth to {depth}, to make room for them.",
    "longer_too": "The ESS is low as well, so keep {draws:,} draws in each chain.",
    "tune_the_steps": (
        "Every chain had the same step size. If you set it, let warmup tune it instead."
    ),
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
    "give_a_prior": "Give {coefs:coefs} a prior such as normal(0, {sd:g}).",
    "keep_the_predictor": (
        "Keep the predictor. The prior changes the model, and the effect's size rests "
        "on it, so report it."
    ),
    "drop_terms": f"Take out {{terms:list}}, which cannot be estimated. {CHANGE}",
    "drop_group": (
        "Take out the varying intercept of {group} alone, by fixing its SD at 0. "
        f"{CHANGE}"
    ),
    "fix_at_zero": (
        "Leave out {coefs:coefs} alone, by fixing it at 0. The coefficients that "
        f"overlap with it then change their meaning. {CHANGE}"
    ),
    "fix_the_scale": (
        "Fix disc at 1 in its reference level, with no intercept and cmc = FALSE. "
        f"{CHANGE}"
    ),
    "fix_disc": f"Hold disc in place, by fixing {{coefs:coefs}} at 0. {CHANGE}",
    "bound_disc": (
        "Give the coefficients of disc a prior such as normal(0, {sd:g}), since in "
        "this family the data cannot bound them."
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
    "rotate": (
        "The two predictors measure nearly the same thing. A QR decomposition lets the "
        "sampler fit this same model, but neither one's own effect will be precise. "
        "For that, combine them, or choose the one that your question is about."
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
    "keep_positive": (
        "The modes are mirror images, which differ in the sign of {coefs:coefs}. "
        "Neither a longer run nor dropping a chain will mend this: keep it positive. "
        f"{CHANGE}"
    ),
    "order_components": "Keep the intercepts in order too, so that they cannot swap.",
}
WITH_A_SLIDER = {"more_burn_in": "Move the burn-in slider to {share:.0%}."}

OUTLOOK = {
    "different_analyses": SEEN["different_analyses"],
    "lacks_a_second_run": (
        "Judged on its two halves, this run passes every other check. A second run is "
        "all that it lacks."
    ),
    "lacks_more": (
        "A second run is not all that this one lacks: judged on its two halves, it has "
        "other problems."
    ),
    "unclear": "The cause is unclear.",
    "worst": (
        f"Look first at {{name:name}}, whose R-hat is {{rhat:beside 2 {RHAT_LIMIT}}}. "
        "Its median is {points[1]:value}, and nine draws in ten lie between "
        "{points[0]:value} and {points[2]:value}."
    ),
    "look_at_the_traces": (
        "Next, look at the whole traces. If the chains overlap but wander slowly, they "
        "need far longer than these draws can tell. If they jump or stay apart, "
        "simplify the model, or fit it to simulated data."
    ),
    "gathered_high": "The divergences gathered at high values of {name:name}.",
    "gathered_low": "The divergences gathered at low values of {name:name}.",
    "simplify": (
        "Next, simplify the model until it fits, and put the terms back one at a time; "
        "or fit it to simulated data, whose answer you know (chapter 18)."
    ),
    "then_simplify": (
        "If the advice below does not mend it, simplify the model until it fits, or "
        "fit it to simulated data (chapter 18)."
    ),
    "usable": "The effects can be reported, with the problem stated.",
    "usable_with_care": (
        "The effects can be reported to the digits below, with the problem stated. It "
        "touches {names:names}."
    ),
    "reached": (
        "The trouble reaches the effects, which you would report: {names:names}."
    ),
    "may_reach": (
        "The effects pass their own R-hat and ESS, but they depend on the rest of the "
        "model, so the trouble may reach them too."
    ),
}

NOTES = {
    "held_by_its_prior": (
        "{fault:evidence} Only the prior holds the estimate, so report that prior and "
        "try another."
    ),
    "rhat_by_chance": (
        f"R-hat was above {RHAT_LIMIT} for {{count:,}} of {{of:quantities}}, and at "
        f"most {{worst:beside 3 {RHAT_LIMIT}}}. None is an effect, and chance gives as "
        "much in a healthy run of this size and ESS."
    ),
    "few_depth_hits": (
        "Of {of:,} transitions, {count:,} hit the maximum tree depth. So few do no "
        "harm beside a good R-hat and ESS."
    ),
    "depth_unrecorded": (
        "The limit on tree depth is not recorded. The default is {default}, and the "
        "greatest depth here was {depth:.0f}."
    ),
    "doubtful_tail": (
        "A few draws may decide the mean and SD of {names:names}, though the run is "
        "too short to be sure. The median is safer to report."
    ),
    "constant": (
        "Not assessed, because constant to within rounding: {names:names}. That is "
        "right for a fixed value, such as the diagonal of a correlation matrix, but "
        "not for a parameter that you meant to estimate."
    ),
    "ties": (
        "Ties, as in a discrete quantity, leave the table's {diagnostic} undefined "
        "for: {names:names}. A version that allows for ties was checked."
    ),
    "middle_draw_only": (
        "Not assessed, because only a middle draw differs, and splitting a chain "
        "leaves that out: {names:names}."
    ),
    "skipped": "Not assessed, because text or empty: {names:names}.",
    "order_assumed": (
        "The order of the draws was assumed to be the fit's for: {names:names}. "
        "Shuffled draws look perfectly mixed, so each is credited with no more ESS "
        "than the slowest effect has."
    ),
    "prior_only": "This is a fit of the prior alone, and says nothing of the data.",
    "data_unseen": (
        "The draws came without their data, so separation, empty cells and other "
        "faults of the design could not be looked for. To have those checked too, give "
        "the fit as R's saveRDS saves it."
    ),
    "thinned": (
        "The run was thinned, so any divergences among the dropped draws went "
        "unrecorded. See chapter 12."
    ),
    "burn_in": (
        "Such files do not mark their warmup, so the first {share:percent} of each "
        "chain was dropped as burn-in."
    ),
    "trees_unchecked": "Only the logged numbers were checked, and not the trees.",
    "uneven": (
        "The runs differ in length, from {shortest:,} to {longest:,} rows, so the last "
        "{draws:#draw} of each were compared. Each longer run was also judged whole."
    ),
    "unfinished": "A log ended in the middle of a line, which was left out.",
    "imputations": (
        "Each of the {count} imputations was judged by itself, on its {chains:#chain}. "
        "Their data differ, so an R-hat over all of them, which brms prints, may be "
        "high with nothing wrong."
    ),
}
