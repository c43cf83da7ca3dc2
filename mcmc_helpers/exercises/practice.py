"""Would you trust this run? Unlabelled runs to judge, healthy and broken."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

from .._checks import Array, generator
from ..estimators.ess import ess_bulk, ess_tail
from ..estimators.rhat import rhat
from ..plots import plot_acf, plot_draws, plot_ranks, plot_trace
from .cases import CASES, PRINTOUTS, Case, Diagnosis
from .keys import Choice, ask
from .verdict import Verdict

HAND = 6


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
        verdict = _judge(answer, self._case, self.draws.tobytes())
        if answer is ... or hand in (None, self.hand):
            return verdict
        stale = (
            f"This answer is for hand {hand}, and the run is new. Look at it, "
            f"then answer again with hand={self.hand}."
        )
        return replace(verdict, right=False, message=stale)

    def diagnosis(self) -> Diagnosis:
        """Say what happened in this run, and which chapter explains it."""
        return self._case


class Printout:
    """What R printed for a real brms fit, read from ``data/printout-NAME.txt``."""

    def __init__(self, name: str) -> None:
        self._text = Path(f"data/printout-{name}.txt").read_text("utf-8")
        self._case = PRINTOUTS[name]

    def __repr__(self) -> str:
        return self._text.rstrip()

    def trust(self, answer: Any) -> Verdict:
        """Judge the answer ``"yes"`` or ``"no"``, with a hint if it is wrong."""
        return _judge(answer, self._case, self._text.encode())

    def diagnosis(self) -> Diagnosis:
        """Say what happened in this fit, and which chapter explains it."""
        return self._case


def _judge(answer: Any, case: Diagnosis, run: bytes) -> Verdict:
    right, wrong = ("yes", "no") if case.healthy else ("no", "yes")
    # The page remembers an answer under this name, which a new run does not share.
    asked = {"id": f"run {crc32(run):08x}", "question": "Would you trust this run?"}
    return ask(Choice(right, {wrong: case.hint}), answer, **asked)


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
