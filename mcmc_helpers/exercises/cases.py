"""The kinds of run in the practice set. Reading this file spoils the exercise."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from textwrap import fill

import numpy as np
import scipy
from numpy.random import Generator

from .._checks import Array
from ..sampling.ar1 import ar1
from ..sampling.hmc import hmc
from ..sampling.metropolis import metropolis
from ..sampling.run import LogDensity

# Every kind has the same size, so that its size does not give it away.
CHAINS, DRAWS = 4, 2000
# JupyterLab takes the triangle off a summary, which then looks like plain text.
BUTTON = (
    "display: list-item; width: fit-content; cursor: pointer; padding: 0.4em 0.8em; "
    "border: 1px solid #8c949e; border-radius: 0.4em"
)

# The draws, and the number of divergences if the sampler can have any.
type Output = tuple[Array, int | None]


@dataclass(frozen=True)
class Diagnosis:
    """What to tell the student of a run. A notebook or a web page keeps it folded.

    Attributes
    ----------
    healthy
        Whether the run deserves trust.
    hint
        Where to look again after a wrong verdict.
    reason
        What happened, how it shows, and what to do.
    chapter
        The chapter to reread, by its file's name.
    """

    healthy: bool
    hint: str
    reason: str
    chapter: str

    @property
    def text(self) -> str:
        return f"{'Trust it.' if self.healthy else 'Do not trust it.'} {self.reason}"

    def __repr__(self) -> str:
        return fill(f"{self.text} Reread chapter {int(self.chapter[:2])}.")

    def _repr_html_(self) -> str:
        return (
            f'<details class="fold solution"><summary style="{BUTTON}">Show the '
            f'diagnosis</summary><p>{escape(self.text)} <a href="{self.chapter}.ipynb">'
            f"Reread chapter {int(self.chapter[:2])}</a>.</p></details>"
        )


@dataclass(frozen=True, repr=False)
class Case(Diagnosis):
    """The diagnosis of one kind of run, and how to `make` such a run."""

    make: Callable[[Generator], Output]


def _normal(rng: Generator, lowest_rho: float, highest_rho: float) -> Array:
    return ar1(DRAWS, rho=rng.uniform(lowest_rho, highest_rho), chains=CHAINS, rng=rng)


def _standard(theta: Array) -> Array:
    return -(theta**2) / 2


def _walk(
    rng: Generator, start: Array, step: float, target: LogDensity = _standard
) -> Output:
    return metropolis(target, start, draws=DRAWS, step_size=step, rng=rng).draws, None


def _modes_crossed(rng: Generator) -> Output:
    # An increasing function of a Markov chain is one too. This one opens a gap.
    theta = _normal(rng, 0.4, 0.6)
    return theta + 3 * np.tanh(30 * (theta - rng.uniform(-0.5, 0.5))), None


def _funnel(rng: Generator, centred: bool) -> Output:
    """Sample log tau ~ Normal(0, 3) and five effects, each Normal(0, tau)."""
    power = 1 if centred else 0  # non-centred effects have SD tau**0

    def log_density(x: Array) -> Array:
        log_sd = power * x[:, :1]
        effects = -log_sd - (x[:, 1:] / np.exp(log_sd)) ** 2 / 2
        return effects.sum(axis=1) - x[:, 0] ** 2 / 18

    def gradient(x: Array) -> Array:
        slope = -x * np.exp(-2 * power * x[:, :1])
        squares = -slope[:, 1:] * x[:, 1:]
        slope[:, 0] = power * (squares - 1).sum(axis=1) - x[:, 0] / 9
        return slope

    start = rng.uniform(-2, 2, (CHAINS, 6))
    run = hmc(
        log_density, gradient, start, draws=DRAWS, warmup=300, max_steps=5, rng=rng
    )
    return run.draws[:, :, 0], int(run.divergent.sum())


def _early_draws_kept(rng: Generator) -> Output:
    return _walk(rng, rng.choice([-1, 1], CHAINS) * rng.uniform(100, 140, CHAINS), 1.3)


def _modes_apart(rng: Generator) -> Output:
    def two_modes(theta: Array) -> Array:
        return np.logaddexp(_standard(theta - 12), _standard(theta + 12))

    sides = rng.permutation([-1, 1, *rng.choice([-1, 1], CHAINS - 2)])
    return _walk(rng, 12 * sides + rng.standard_normal(CHAINS), 2, two_modes)


def _one_narrow(rng: Generator) -> Output:
    theta = _normal(rng, 0.2, 0.5)
    theta[rng.integers(CHAINS)] /= 3
    return theta, None


def _ten_successes(log_odds: Array) -> Array:
    return 10 * scipy.special.log_expit(log_odds)


CASES = {
    "dependent": Case(
        True,
        "Dependence is not a fault in itself. Is enough information left?",
        "The draws are dependent, so the ACF takes several lags to die away and the "
        "bulk ESS is well under the number of draws. That is ordinary. The chains "
        "agree and the ESS is ample, so there is nothing to mend, and no need to thin.",
        "08-autocorrelation",
        lambda rng: (_normal(rng, 0.5, 0.6), None),
    ),
    "alternating": Case(
        True,
        "Is anything that surprises you here also harmful?",
        "Each draw tends to land on the far side of the mean from the last, so the "
        "ACF alternates in sign and the bulk ESS exceeds the number of draws. That is "
        "no bug: errors of opposite sign cancel in an average.",
        "09-effective-sample-size",
        lambda rng: (_normal(rng, -0.6, -0.3), None),
    ),
    "skewed": Case(
        True,
        "A trace need not be symmetric. Do the chains differ from one another?",
        "The target is skewed, as the posterior of an SD often is. The spikes in the "
        "trace are visits to its long tail. Every chain makes them and comes straight "
        "back, and the rank plots, which ignore the target's shape, are level.",
        "07-rhat",
        lambda rng: (np.exp(0.8 * _normal(rng, 0.2, 0.5)), None),
    ),
    "modes crossed": Case(
        True,
        "Does each chain visit everything that the others visit?",
        "The target has two modes, and every chain crosses between them hundreds of "
        "times, so the chains agree on the share of each. Trust the draws, but show "
        "the histogram: the mean alone describes such a posterior badly.",
        "04-burn-in",
        _modes_crossed,
    ),
    "non-centred": Case(
        True,
        "Go through the checks one by one. Which of them fails?",
        "This is the log SD of a set of speaker effects, sampled by HMC in the "
        "non-centred form. There are no divergences, the chains agree, and the ESS "
        "is ample.",
        "12-failures",
        lambda rng: _funnel(rng, centred=False),
    ),
    "funnel": Case(
        False,
        "Read all four numbers. Do the chains explore the whole range?",
        "This is the log SD of a set of speaker effects, sampled by HMC in the "
        "centred form, whose target is a funnel. No one step size suits both its "
        "neck and its mouth, so the chains stick or creep and the ESS is low. Any "
        "divergences come from the neck. Reparameterize: use the non-centred form.",
        "12-failures",
        lambda rng: _funnel(rng, centred=True),
    ),
    "early draws kept": Case(
        False,
        "Does the beginning of the run look like its end?",
        "The chains started far from the target, and their journey to it was kept. "
        "R-hat sees that each chain's first half differs from its second. Drop the "
        "early draws as burn-in, and diagnose what is left.",
        "04-burn-in",
        _early_draws_kept,
    ),
    "modes apart": Case(
        False,
        "Each chain looks healthy alone. Do they tell the same story?",
        "The target is multimodal, and no chain crosses between its two modes. The "
        "share of draws in each only reflects where the chains started. Burn-in "
        "cannot help. If the modes are two labellings of the same categories, order "
        "the labels; otherwise use a transition that can cross.",
        "04-burn-in",
        _modes_apart,
    ),
    "small steps": Case(
        False,
        "How many independent draws is this run worth?",
        "The Metropolis steps are far too small. The chains creep, the ACF hardly "
        "falls, and the ESS is tiny. The target is right, so a much longer run would "
        "do, but a larger step is cheaper.",
        "06-metropolis",
        lambda rng: _walk(rng, rng.standard_normal(CHAINS), rng.uniform(0.08, 0.15)),
    ),
    "large steps": Case(
        False,
        "How often does a chain move?",
        "The Metropolis steps are far too large. Nearly every proposal is rejected, "
        "so the traces are flat for long stretches and the ESS is tiny. Take smaller "
        "steps. Deleting the repeated draws would change the target.",
        "06-metropolis",
        lambda rng: _walk(rng, rng.standard_normal(CHAINS), rng.uniform(120, 200)),
    ),
    "one narrow": Case(
        False,
        "The chains agree on the centre. Do they agree on the spread?",
        "One chain has a third of the others' spread, so it never visits the tails. "
        "Its rank plot is a hump, and R-hat notices because it also compares "
        "distances from the median. Pooled intervals are too narrow. Find out why "
        "the chain differs; do not just delete it.",
        "07-rhat",
        _one_narrow,
    ),
    "separation": Case(
        False,
        "Is there a level that the chains keep coming back to?",
        "This is a log odds with a flat prior, for a variant that was used every "
        "time. Any large value fits, so the posterior is improper and the chains "
        "wander with nothing to pull them back. In a short run that can look like "
        "slow mixing, but no length of run cures it. Use a proper prior.",
        "12-failures",
        lambda rng: _walk(rng, rng.uniform(1, 4, CHAINS), 1, _ten_successes),
    ),
    "copies": Case(
        False,
        "The numbers look fine. How many chains can you see in the trace plot?",
        "All four chains had the same start and the same seed, so they are copies of "
        "one chain: the trace shows one colour, and the rank plots are identical. "
        "Their agreement is no evidence, and the ESS counts every draw four times. "
        "Run again with different starts and seeds.",
        "07-rhat",
        lambda rng: (np.tile(_normal(rng, 0.1, 0.3)[0], (CHAINS, 1)), None),
    ),
}

# The stored printouts of real brms fits.
PRINTOUTS = {
    "separation": Diagnosis(
        False,
        "There is no warning, but read the row for consonant to its end.",
        "CmdStanR gave no warning, but both ESSs of the effect are below 400, and its "
        "interval reaches an absurd size in log odds. That suggests separation, and "
        "indeed every token before a consonant was deleted. Give the effect a proper "
        "prior.",
        "12-failures",
    ),
    "healthy": Diagnosis(
        True,
        "Which columns are about the run? Does any of them fail its limit?",
        "There is no warning, every R-hat is 1.00, and every ESS is ample. An ESS "
        "above the number of draws is no fault. That the interval for rate_c includes "
        "zero is a finding about the data, and says nothing against the run.",
        "09-effective-sample-size",
    ),
    "mixture": Diagnosis(
        False,
        "Two vowels with one mean? Compare the first two rows, and their R-hats.",
        "The chains disagree about which vowel is which, so both means come out "
        "halfway between the two. This is label switching, and the longer run that "
        "brms suggests cannot cure it. Order the intercepts, which brms does unless, "
        "as here, it is told not to.",
        "12-failures",
    ),
}
