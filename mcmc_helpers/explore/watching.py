"""The samplers to watch: Metropolis move by move, and HMC step by step."""

from typing import Any

import numpy as np

from .._checks import Array
from ..estimators.acf import running_mean
from ..sampling.hmc import Gradient, HamiltonianRun, hmc
from ..sampling.metropolis import metropolis
from ..sampling.run import LogDensity
from ..style import CHAINS, DRAWS, TARGET, TRANSITION
from .parts import Axis, Control, Layer, Panel, normal_density, own_noise, written

COVARIANCE = np.array([[1, 0.95], [0.95, 1]])
PRECISION = np.linalg.inv(COVARIANCE)
FUNNEL_SD = 1.5
PINK = CHAINS[3]
RING = {"color": "transparent", "stroke": TRANSITION}
CONTOUR = {"color": TARGET, "strokeWidth": 1, "strokeDash": [5, 3]}
DIVERGED = (
    "diverged. The steps were too long for the narrow neck, and the trajectory flew "
    "off. The chain stays."
)


class Watched:
    """A target that notes where a sampler looks at it, so that no sampler is copied.

    `visits` has a list for each call of `log_density`: the places where the gradient
    was taken since the call before, and then the place of the call itself.
    """

    def __init__(
        self, log_density: LogDensity, gradient: Gradient = np.zeros_like
    ) -> None:
        self._log_density, self._gradient = log_density, gradient
        self.visits: list[list[Array]] = [[]]

    def gradient(self, theta: Array) -> Array:
        self.visits[-1].append(theta.copy())
        return self._gradient(theta)

    def log_density(self, theta: Array) -> Array:
        self.visits[-1].append(theta.copy())
        self.visits.append([])
        return self._log_density(theta)

    def hmc(self, start: Array, **settings: Any) -> HamiltonianRun:
        return hmc(self.log_density, self.gradient, start, warmup=0, **settings)

    def paths(self, chain: int = 0) -> list[Array]:
        """Return a chain's way to each proposal. The first call was at its start."""
        ways = [np.vstack([x[chain] for x in each]) for each in self.visits[1:-1]]
        return [way[np.r_[True, (way[1:] != way[:-1]).any(axis=1)]] for way in ways]


class Player(Control):
    """One run to play, with a frame for `opening` and for each draw's `sentences`.

    Attributes
    ----------
    begun_at, made_at
        Each draw's first frame, and its last.
    so_far
        For each frame, the number of draws that are made by then.
    """

    def __init__(self, opening: str, sentences: list[list[str]]) -> None:
        super().__init__(runs=1)
        self.story = [opening, *(each for draw in sentences for each in draw)]
        self.frames = range(len(self.story))
        self.made_at = np.cumsum([len(draw) for draw in sentences])
        self.begun_at = np.r_[0, self.made_at[:-1]] + 1
        self.so_far = np.searchsorted(self.made_at, self.frames, side="right")

    def mean(self, name: str, theta: Array) -> None:
        """Show each frame's running mean, of which the first frames have none."""
        texts = np.append("none yet", written(running_mean(theta), "z.2f"))
        self.number(name, texts[self.so_far], "s")

    def present(self, states: Layer) -> None:
        """Show the start, and then each draw, only while it is the chain's state."""
        states.shown(np.r_[0, self.made_at], np.r_[self.made_at, len(self.story)])

    def draws(self, panel: Panel, start: Array, theta: Array, color: str) -> None:
        """Mark the draws so far in the plane, and the present state more boldly."""
        x, y = np.vstack([start, theta]).T
        panel.spots(x[1:], y[1:], 28, color=color, opacity=0.55).shown(self.made_at)
        self.present(panel.spots(x, y, 100, color=color))

    def trajectories(self, panel: Panel, paths: list[Array]) -> None:
        """Draw each trajectory step by step, and leave it until the next sets out."""
        x, y = np.vstack(paths).T
        draw = self.so_far[: len(x)]  # there is a point for each frame but the last
        # A trajectory's start shows with its first step.
        frames = np.maximum(range(len(x)), self.begun_at[draw]), self.made_at[draw] + 1
        _path(panel, x, y, color=TRANSITION, strokeWidth=1.8).shown(*frames)
        panel.spots(x, y, 16, color=TRANSITION).shown(*frames)

    def traces(
        self, name: str, truth: float, chains: dict[str, Array], title: str = "Trace"
    ) -> None:
        """Add the trace and the running mean of each colour's chain, as they grow."""
        draw = np.arange(1, len(self.made_at) + 1)
        everything = np.r_[truth, *chains.values()]
        limits = everything.min() - 0.3, everything.max() + 0.3
        axes = Axis("draw", (0, len(draw))), Axis(name, limits)
        trace = self.panel(title, *axes)
        average = self.panel("Running mean (dashed: exact)", *axes)
        for panel in trace, average:
            panel.dashed([0, len(draw)], truth)
        for color, theta in chains.items():
            trace.line(draw, theta, color).shown(self.made_at)
            average.line(draw, running_mean(theta), color).shown(self.made_at)


def watch_metropolis(rng: np.random.Generator) -> Control:
    """Play, pause and step through `metropolis`.

    One chain makes 100 draws of the target Normal(0.4, 1), from -1 with steps of
    size 1.5. Each draw takes three frames: the proposal, the ratio of the target's
    heights, and the move or stay. The trace and the running mean grow alongside.

    Examples
    --------
    >>> watch_metropolis(np.random.default_rng(1)).story[0]
    'The chain starts at −1.00. Press Step to make a proposal.'
    """
    mu, start, noise = 0.4, -1.0, own_noise(rng)
    target = Watched(lambda theta: -((theta - mu) ** 2) / 2)
    run = metropolis(target.log_density, [start], draws=100, step_size=1.5, rng=noise)
    theta, proposals = run.draws[0], np.ravel(target.paths())
    states = np.r_[start, theta]
    heights, proposed = normal_density(states - mu), normal_density(proposals - mu)
    ratios = proposed / heights[:-1]

    figure = Player(
        "The chain starts at −1.00. Press Step to make a proposal.",
        list(map(_three_frames, range(1, 101), states, proposals, ratios, theta)),
    )
    compared = figure.made_at - 1, figure.made_at
    figure.slider("Frame", figure.frames, opens_at=int(compared[0][40]))
    figure.mean("running mean", theta)

    reach = np.ceil(np.abs(proposals - mu).max())
    grid = mu + np.linspace(-reach, reach, 141)
    axes = Axis("θ", (mu - reach, mu + reach)), Axis("target's height", (-0.03, 0.43))
    panel = figure.panel("State (blue), proposal (ring)", *axes)
    panel.dashed(grid, normal_density(grid - mu))
    panel.spots(theta, 0, 25, opacity=0.25).shown(figure.made_at)
    bar = {"base": 0, "strokeWidth": 3}
    panel.draw("rule", states[:-1], heights[:-1], **bar).shown(*compared)
    panel.draw("rule", proposals, proposed, color=TRANSITION, **bar).shown(*compared)
    figure.present(panel.spots(states, heights, 110))
    ring = panel.spots(proposals, proposed, 190, **RING)
    ring.shown(figure.begun_at, figure.made_at + 1)
    figure.traces("θ", mu, {DRAWS: theta})
    return figure


def _three_frames(
    draw: int, state: float, proposal: float, ratio: float, result: float
) -> list[str]:
    if ratio >= 1:
        rule = f"is {ratio:,.2f}. Uphill, so the move is certain"
    elif ratio < 0.005:
        rule = "is under 0.01. Far downhill, so a move is very unlikely"
    else:
        rule = f"is {ratio:.2f}. Downhill, so move with probability {ratio:.2f}"
    here, there = written([state, proposal], "z.2f")
    return [
        f"Draw {draw}: from {here}, propose {there}.",
        f"Draw {draw}: the ratio of the two heights {rule}.",
        f"Draw {draw}: accepted. The chain moves to {there}."
        if result == proposal
        else f"Draw {draw}: rejected. The chain stays, and records {here} again.",
    ]


def watch_hmc(rng: np.random.Generator) -> Control:
    """Play, pause and step through `hmc`, beside `metropolis`.

    The target is two standard normal parameters with a correlation of 0.95. Both
    samplers make 50 draws from (-1.5, -1.5), with no warmup. Metropolis (pink) has
    steps of size 0.5. HMC (blue) takes 1 to 16 leapfrog steps of size 0.2, a frame
    for each. The traces and running means are those of the first parameter.

    Examples
    --------
    >>> len(watch_hmc(np.random.default_rng(1)).panels)
    4
    """
    start, length, noise = np.array([[-1.5, -1.5]]), 50, own_noise(rng)
    walker, glider = Watched(_ridge), Watched(_ridge, lambda theta: -theta @ PRECISION)
    run = metropolis(walker.log_density, start, draws=length, step_size=0.5, rng=noise)
    walk, proposals = run.draws[0], np.vstack(walker.paths())
    run = glider.hmc(start, draws=length, max_steps=16, step_size=0.2, rng=noise)
    glide, paths = run.draws[0], glider.paths()

    sentences = []
    for s, way in enumerate(paths):
        who = "Metropolis has made one blind proposal. HMC"
        walks, glides = _verb(walk[s], proposals[s]), _verb(glide[s], way[-1])
        sentences.append(_steps(s, way, who, f"Metropolis {walks}, and HMC {glides}."))
    opening = "Both chains start at the same place. Press Step, or Play."
    figure = Player(opening, sentences)
    longest = max(range(length // 2, length), key=lambda s: len(paths[s]))
    figure.slider("Frame", figure.frames, opens_at=int(figure.made_at[longest]))
    figure.mean("Metropolis's mean", walk[:, 0])
    figure.mean("HMC's mean", glide[:, 0])
    figure.number("leapfrog steps so far", figure.frames - figure.so_far, "d")

    plane = Axis("θ₁", (-3.2, 3.2)), Axis("θ₂", (-3.2, 3.2))
    walking = figure.panel("Metropolis (ring: proposal)", *plane)
    gliding = figure.panel("HMC (orange: trajectory)", *plane)
    angle = np.linspace(0, 2 * np.pi, 81)
    x, y = np.linalg.cholesky(COVARIANCE) @ [np.cos(angle), np.sin(angle)]
    for panel, theta, color in (walking, walk, PINK), (gliding, glide, DRAWS):
        _path(panel, x, y, **CONTOUR)
        _path(panel, 2 * x, 2 * y, **CONTOUR)
        figure.draws(panel, start, theta, color)
    ring = walking.spots(proposals[:, 0], proposals[:, 1], 110, **RING)
    ring.shown(figure.begun_at, figure.made_at + 1)
    figure.trajectories(gliding, paths)
    chains = {PINK: walk[:, 0], DRAWS: glide[:, 0]}
    figure.traces("θ₁", 0, chains, "Trace (pink: Metropolis)")
    return figure


def watch_divergence(rng: np.random.Generator) -> Control:
    """Play, pause and step through `hmc` in a funnel, until a trajectory diverges.

    The target has a log SD that is Normal(0, 1.5), and one speaker's effect that is
    normal with that SD. The chain makes 20 draws from (0, 0), with no warmup and 1
    to 10 leapfrog steps of size 0.4. Of 500 such chains, this is the one whose first
    divergence comes nearest to draw 5. A cross marks where each divergent trajectory
    began. The trace and the running mean are those of the log SD.

    Examples
    --------
    >>> any("diverged" in s for s in watch_divergence(np.random.default_rng(1)).story)
    True
    """
    funnel, starts = Watched(_funnel, _funnel_gradient), np.zeros((500, 2))
    run = funnel.hmc(starts, draws=20, step_size=0.4, rng=own_noise(rng))
    first = np.where(run.divergent.any(axis=1), run.divergent.argmax(axis=1), np.inf)
    chain = int(np.abs(first + 1 - 5).argmin())
    theta, diverged = run.draws[chain], run.divergent[chain]
    paths = [_until_lost(way) for way in funnel.paths(chain)]

    sentences = []
    for s, way in enumerate(paths):
        end = DIVERGED if diverged[s] else f"the chain {_verb(theta[s], way[-1])}."
        sentences.append(_steps(s, way, "HMC", end))
    opening = "The chain starts where the funnel is wide. Press Step, or Play."
    figure = Player(opening, sentences)
    figure.slider("Frame", figure.frames, opens_at=int(figure.made_at[diverged][0]))
    figure.number("divergences", np.r_[0, diverged.cumsum()][figure.so_far], "d")

    plane = Axis("a speaker's effect", (-4, 4)), Axis("log SD", (-4.5, 3.5))
    panel = figure.panel("Funnel (orange: trajectory)", *plane)
    log_sd = np.linspace(-4.5, 3.5, 81)
    for side in -2, 2:
        _path(panel, side * np.exp(log_sd), log_sd, **CONTOUR)
    figure.draws(panel, starts[0], theta, DRAWS)
    figure.trajectories(panel, paths)
    cross = panel.draw("text", *theta[diverged].T, text="✕", color=TARGET, fontSize=16)
    cross.shown(figure.made_at[diverged])
    figure.traces("log SD", 0, {DRAWS: theta[:, 1]})
    return figure


def _ridge(theta: Array) -> Array:
    return -np.vecdot(theta @ PRECISION, theta) / 2


def _funnel(theta: Array) -> Array:
    effect, log_sd = theta.T
    return -((log_sd / FUNNEL_SD) ** 2 + (effect / np.exp(log_sd)) ** 2) / 2 - log_sd


def _funnel_gradient(theta: Array) -> Array:
    effect, log_sd = theta.T
    pull = effect / np.exp(2 * log_sd)
    return np.column_stack([-pull, effect * pull - 1 - log_sd / FUNNEL_SD**2])


def _until_lost(way: Array) -> Array:
    """End a trajectory with its first step far off the picture, shortened to fit."""
    lost = np.flatnonzero(~(np.abs(way) < 50).all(axis=1))
    if not lost.size:
        return way
    last, leap = way[lost[0] - 1], way[lost[0]] - way[lost[0] - 1]
    return np.vstack([way[: lost[0]], last + leap * min(1, 100 / np.abs(leap).max())])


def _steps(s: int, way: Array, who: str, end: str) -> list[str]:
    """Write a sentence for each leapfrog step of a draw, and one for its end."""
    steps = [f"{who} takes leapfrog step {k}." for k in range(1, len(way))]
    return [f"Draw {s + 1}: {sentence}" for sentence in [*steps, end]]


def _verb(result: Array, proposal: Array) -> str:
    return "moves" if np.array_equal(result, proposal) else "stays"


def _path(panel: Panel, x: Array, y: Array, **mark: Any) -> Layer:
    """Join points in their own order, and not from left to right."""
    return panel.draw("line", x, y, order=False, **mark)
