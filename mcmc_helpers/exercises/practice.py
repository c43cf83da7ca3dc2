"""Would you trust this run? Unlabelled runs to judge, healthy and broken."""

from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from textwrap import fill
from typing import Any
from zlib import crc32

import numpy as np

from .._checks import Array, generator
from ..estimators.ess import ess_bulk, ess_tail
from ..estimators.rhat import rhat
from ..plots import plot_acf, plot_draws, plot_ranks, plot_trace
from .cases import CASES, PRINTOUTS, Case
from .keys import Choice
from .verdict import UNANSWERED, Verdict

HAND = 6
# JupyterLab takes the triangle off a summary, which then looks like plain text.
BUTTON = (
    "display: list-item; width: fit-content; cursor: pointer; padding: 0.4em 0.8em; "
    "border: 1px solid #8c949e; border-radius: 0.4em"
)


@dataclass(frozen=True)
class Diagnosis:
    """A text that a notebook or a web page keeps folded until it is clicked."""

    healthy: bool
    reason: str
    chapter: str

    @property
    def text(self) -> str:
        return f"{'Trust it.' if self.healthy else 'Do not trust it.'} {self.reason}"

    def __repr__(self) -> str:
        return fill(f"{self.text} {self._reread()}.")

    def _reread(self) -> str:
        return f"Reread chapter {int(self.chapter[:2])}"

    def _repr_html_(self) -> str:
        summary = f'<summary style="{BUTTON}">Show the diagnosis</summary>'
        link = f'<a href="{self.chapter}.ipynb">{self._reread()}</a>'
        text = f"<p>{escape(self.text)} {link}.</p>"
        return f'<details class="fold solution">{summary}{text}</details>'


@dataclass(frozen=True, eq=False)
class PracticeRun:
    """A run of unknown health. Printing it gives its diagnostics.

    Attributes
    ----------
    draws
        One parameter's draws, of shape ``(chain, draw)``.
    divergences
        How many there were, or None if the sampler was not Hamiltonian.
    hand
        The seed that it was dealt from.
    """

    draws: Array
    divergences: int | None
    _case: Case
    hand: Any = None

    def __repr__(self) -> str:
        divergences = (
            "The sampler is not Hamiltonian, so it cannot diverge."
            if self.divergences is None
            else f"The number of divergences is {self.divergences:,}."
        )
        return (
            f"R-hat is {rhat(self.draws):.3f}, bulk ESS {ess_bulk(self.draws):,.0f} "
            f"and tail ESS {ess_tail(self.draws):,.0f}. {divergences}"
        )

    def plot(self) -> None:
        """Draw the traces, histogram, rank plots and ACF in a new figure."""
        import matplotlib.pyplot as plt

        figure = plt.figure(figsize=(7, 4.2))
        trace, pooled, ranks, lags = figure.subplots(2, 2, width_ratios=[5, 2]).flat
        plot_trace(self.draws, ax=trace).set_title("Trace plot")
        plot_draws(self.draws, ax=pooled).set(title="All draws", yticks=[])
        plot_ranks(self.draws, ax=ranks).set_title("Rank plots")
        plot_acf(self.draws, 12, ax=lags).set(title="ACF", ylim=(-0.7, 1.05))

    def trust(self, answer: Any, hand: int | None = None) -> Verdict:
        """Judge the answer ``"yes"`` or ``"no"``, with a hint if it is wrong.

        `hand` is the seed that the answer was given for. An answer left over from
        another hand gets no verdict, since that would give the new run away.
        """
        case = self._case
        verdict = _judge(answer, case.healthy, case.hint, self.draws.tobytes())
        if answer is ... or hand in (None, self.hand):
            return verdict
        stale = Verdict(
            False,
            f"This answer is for hand {hand}, and the run is new. Look at it, "
            f"then answer again with hand={self.hand}.",
        )
        return replace(stale, key=verdict.key)

    def diagnosis(self) -> Diagnosis:
        """Say what happened in this run, and which chapter explains it."""
        return Diagnosis(self._case.healthy, self._case.diagnosis, self._case.chapter)


class Printout:
    """What R printed for a real brms fit, read from ``data/printout-NAME.txt``."""

    def __init__(self, name: str) -> None:
        self._text = Path(f"data/printout-{name}.txt").read_text("utf-8")
        self._healthy, self._hint, self._diagnosis, self._chapter = PRINTOUTS[name]

    def __repr__(self) -> str:
        return self._text.rstrip()

    def trust(self, answer: Any) -> Verdict:
        """Judge the answer ``"yes"`` or ``"no"``, with a hint if it is wrong."""
        return _judge(answer, self._healthy, self._hint, self._text.encode())

    def diagnosis(self) -> Diagnosis:
        """Say what happened in this fit, and which chapter explains it."""
        return Diagnosis(self._healthy, self._diagnosis, self._chapter)


def _judge(answer: Any, healthy: bool, hint: str, run: bytes) -> Verdict:
    right, wrong = ("yes", "no") if healthy else ("no", "yes")
    key = Choice(right, {wrong: hint})
    verdict = UNANSWERED if answer is ... else key.judge(answer)
    # The page remembers an answer under this name, which a new run does not share.
    asked = {"id": f"run {crc32(run):08x}", "question": "Would you trust this run?"}
    return replace(verdict, key=key.data() | asked)


def deal(rng: np.random.Generator) -> list[PracticeRun]:
    """Simulate six runs of different kinds, in a random order.

    Parameters
    ----------
    rng
        The source of randomness. It also decides how many of the runs are healthy.

    Examples
    --------
    >>> runs = deal(np.random.default_rng(1))
    >>> len(runs), runs[0].draws.shape
    (6, (4, 2000))
    >>> runs[0].trust(...)
    Not answered yet. Replace the dots and run the cell.
    """
    generator(rng, "permutation")
    return [simulate(CASES[kind], rng) for kind in rng.permutation(list(CASES))[:HAND]]


def simulate(case: Case, rng: np.random.Generator) -> PracticeRun:
    """Make one run, in random units so that its axis does not give its kind away."""
    draws, divergences = case.make(rng)
    scale = 10 ** rng.uniform(-1.5, 0.5)
    seed = getattr(rng.bit_generator.seed_seq, "entropy", None)
    return PracticeRun(scale * (draws + rng.uniform(0, 10)), divergences, case, seed)
