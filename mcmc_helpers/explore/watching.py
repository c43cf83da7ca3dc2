"""The samplers to watch: Metropolis move by move, and HMC step by step."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._checks import Array
from ..estimators.acf import running_mean
from ..sampling.hmc import Gradient, HamiltonianRun, hmc
from ..sampling.metropolis import metropolis
from ..sampling.run import LogDensity
from ..style import CHAINS, DRAWS, TARGET, TRANSITION
from .parts import (
    Axis,
    Control,
    Layer,
    Number,
    Panel,
    Slider,
    dashed,
    line,
    normal_density,
    same_noise,
    spots,
)

type Frames = NDArray[np.intp]

CORRELATION, LENGTH = 0.95, 50
COVARIANCE = np.array([[1, CORRELATION], [CORRELATION, 1]])
PRECISION = np.linalg.inv(COVARIANCE)
FUNNEL_SD, FUNNEL_LENGTH = 1.5, 20
PINK = CHAINS[3]

_angle = np.linspace(0, 2 * np.pi, 81)
CIRCLE = np.column_stack([np.cos(_angle), np.sin(_angle)])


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
        paths = []
        for visits in self.visits[1:-1]:
            places = np.array([theta[chain] for theta in visits])
            moved = (places[1:] != places[:-1]).reshape(len(places) - 1, places[0].size)
            paths.append(places[np.r_[True, moved.any(axis=1)]])
        return paths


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
    mu, start, step, length = 0.4, -1.0, 1.5, 100
    target = Watched(lambda theta: -((theta - mu) ** 2) / 2)
    (noise,) = same_noise(rng, 1)
    run = metropolis(
        target.log_density, [start], draws=length, step_size=step, rng=noise
    )
    theta, proposals = run.draws[0], np.concatenate(target.paths())
    states = np.r_[start, theta]
    heights, proposed = normal_density(states - mu), normal_density(proposals - mu)

    story = [f"The chain starts at {start:.2f}. Press Step to make a proposal."]
    for s, ratio in enumerate(proposed / heights[:-1]):
        story += _three_frames(s + 1, states[s], proposals[s], ratio, theta[s])
    story = [sentence.replace("-", "−") for sentence in story]
    proposed_at = 3 * np.arange(length) + 1
    compared, made_at = (proposed_at + 1, proposed_at + 2), proposed_at + 2
    bar = {"type": "rule", "strokeWidth": 3}
    reach = np.ceil(np.abs(proposals - mu).max())
    grid = mu + np.linspace(-reach, reach, 141)

    return Control(
        timeline(story, still=int(compared[0][40])),
        [Number("running mean", mean_so_far(theta, made_at, len(story)), "s")],
        [
            Panel(
                "State (blue), proposal (ring)",
                Axis("θ", (mu - reach, mu + reach)),
                Axis("target's height", (-0.03, 0.43)),
                [
                    dashed(grid, normal_density(grid - mu)),
                    spots(theta, 0, DRAWS, 25, opacity=0.25).shown(made_at),
                    Layer(states[:-1], heights[:-1], 0, color=DRAWS, **bar).shown(
                        *compared
                    ),
                    Layer(proposals, proposed, 0, color=TRANSITION, **bar).shown(
                        *compared
                    ),
                    spots(states, heights, DRAWS, 110).shown(
                        np.r_[0, made_at], np.r_[made_at, len(story)]
                    ),
                    spots(
                        proposals, proposed, "transparent", 190, stroke=TRANSITION
                    ).shown(proposed_at, made_at + 1),
                ],
            ),
            *growing_panels("θ", mu, made_at, {DRAWS: theta}),
        ],
        story=story,
    )


def _three_frames(
    draw: int, state: float, proposal: float, ratio: float, result: float
) -> list[str]:
    if ratio >= 1:
        rule = f"is {ratio:,.2f}. Uphill, so the move is certain"
    elif ratio < 0.005:
        rule = "is under 0.01. Far downhill, so a move is very unlikely"
    else:
        rule = f"is {ratio:.2f}. Downhill, so move with probability {ratio:.2f}"
    return [
        f"Draw {draw}: from {state:z.2f}, propose {proposal:z.2f}.",
        f"Draw {draw}: the ratio of the two heights {rule}.",
        f"Draw {draw}: accepted. The chain moves to {result:z.2f}."
        if result == proposal
        else f"Draw {draw}: rejected. The chain stays, and records {state:z.2f} again.",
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

    def log_density(theta: Array) -> Array:
        return -np.vecdot(theta @ PRECISION, theta) / 2

    start, (noise,) = np.array([[-1.5, -1.5]]), same_noise(rng, 1)
    walker = Watched(log_density)
    glider = Watched(log_density, lambda theta: -theta @ PRECISION)
    (walk,) = metropolis(
        walker.log_density, start, draws=LENGTH, step_size=0.5, rng=noise
    ).draws
    run = glider.hmc(start, draws=LENGTH, max_steps=16, step_size=0.2, rng=noise)
    (glide,), paths = run.draws, glider.paths()
    proposals = np.concatenate(walker.paths())

    story = ["Both chains start at the same place. Press Step, or Play."]
    for s, way in enumerate(paths):
        story += _steps(s + 1, way, "Metropolis has made one blind proposal. HMC takes")
        story.append(
            f"Draw {s + 1}: Metropolis {_verb(walk[s], proposals[s])}, "
            f"and HMC {_verb(glide[s], way[-1])}."
        )
    made_at, frames = _made_at(paths), len(story)
    leapfrogs = np.arange(frames) - draws_so_far(made_at, frames)
    ring = spots(
        proposals[:, 0], proposals[:, 1], "transparent", 110, stroke=TRANSITION
    )
    ring.shown(np.r_[0, made_at[:-1]] + 1, made_at + 1)
    contours = _contours(
        *(r * CIRCLE @ np.linalg.cholesky(COVARIANCE).T for r in (1, 2))
    )
    plane = Axis("θ₁", (-3.2, 3.2)), Axis("θ₂", (-3.2, 3.2))

    return Control(
        timeline(story, still=_longest(paths, made_at)),
        [
            Number("Metropolis's mean", mean_so_far(walk[:, 0], made_at, frames), "s"),
            Number("HMC's mean", mean_so_far(glide[:, 0], made_at, frames), "s"),
            Number("leapfrog steps so far", leapfrogs, "d"),
        ],
        [
            Panel(
                "Metropolis (ring: proposal)",
                *plane,
                [*contours, *_draws(start, walk, made_at, PINK), ring],
            ),
            Panel(
                "HMC (orange: trajectory)",
                *plane,
                [*contours, *_draws(start, glide, made_at), *_trajectories(paths)],
            ),
            *growing_panels(
                "θ₁",
                0,
                made_at,
                {PINK: walk[:, 0], DRAWS: glide[:, 0]},
                trace="Trace (pink: Metropolis)",
            ),
        ],
        story=story,
    )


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
    target = Watched(_funnel, _funnel_gradient)
    starts, (noise,) = np.zeros((500, 2)), same_noise(rng, 1)
    run = target.hmc(starts, draws=FUNNEL_LENGTH, step_size=0.4, rng=noise)
    first = np.where(run.divergent.any(axis=1), run.divergent.argmax(axis=1), np.inf)
    chain = int(np.abs(first + 1 - 5).argmin())
    theta, diverged = run.draws[chain], run.divergent[chain]
    paths = [_until_lost(way) for way in target.paths(chain)]

    story = ["The chain starts where the funnel is wide. Press Step, or Play."]
    for s, way in enumerate(paths):
        story += _steps(s + 1, way, "HMC takes")
        story.append(
            f"Draw {s + 1}: diverged. The steps were too long for the narrow neck, "
            "and the trajectory flew off. The chain stays."
            if diverged[s]
            else f"Draw {s + 1}: the chain {_verb(theta[s], way[-1])}."
        )
    made_at, frames = _made_at(paths), len(story)
    log_sd = np.linspace(-4.5, 3.5, 81)
    walls = _contours(*(np.column_stack([k * np.exp(log_sd), log_sd]) for k in (-2, 2)))
    crosses = Layer(
        *theta[diverged].T, type="text", text="✕", color=TARGET, fontSize=16
    )

    return Control(
        timeline(story, still=int(made_at[diverged][0])),
        [Number("divergences", draws_so_far(made_at[diverged], frames), "d")],
        [
            Panel(
                "Funnel (orange: trajectory)",
                Axis("a speaker's effect", (-4, 4)),
                Axis("log SD", (-4.5, 3.5)),
                [
                    *walls,
                    *_draws(starts[:1], theta, made_at),
                    *_trajectories(paths),
                    crosses.shown(made_at[diverged]),
                ],
            ),
            *growing_panels("log SD", 0, made_at, {DRAWS: theta[:, 1]}),
        ],
        story=story,
    )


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


def _steps(draw: int, way: Array, opening: str) -> list[str]:
    return [f"Draw {draw}: {opening} leapfrog step {k}." for k in range(1, len(way))]


def _verb(result: Array, proposal: Array) -> str:
    return "moves" if np.array_equal(result, proposal) else "stays"


def _made_at(paths: list[Array]) -> Frames:
    """Each draw comes after a frame for each of its leapfrog steps."""
    return np.cumsum([len(way) for way in paths])


def _longest(paths: list[Array], made_at: Frames) -> int:
    """Pick the frame that ends the longest trajectory in the run's second half."""
    return int(made_at[max(range(LENGTH // 2, LENGTH), key=lambda s: len(paths[s]))])


def _contours(*curves: Array) -> list[Layer]:
    return [path(curve, TARGET, 1, strokeDash=[5, 3]) for curve in curves]


def _draws(
    start: Array, theta: Array, made_at: Frames, color: str = DRAWS
) -> list[Layer]:
    """Mark the draws so far, and the present state more boldly."""
    x, y = np.vstack([start, theta]).T
    return [
        spots(x[1:], y[1:], color, 28, opacity=0.55).shown(made_at),
        spots(x, y, color, 100).shown(np.r_[0, made_at], np.r_[made_at, 10**6]),
    ]


def _trajectories(paths: list[Array]) -> list[Layer]:
    """Draw each trajectory step by step, and leave it until the next one sets out."""
    points, lengths = np.vstack(paths), [len(way) for way in paths]
    since, until = np.arange(len(points)), np.repeat(_made_at(paths) + 1, lengths)
    since[np.cumsum([0, *lengths[:-1]])] += 1  # a start shows with its first step
    return [
        path(points, TRANSITION).shown(since, until),
        spots(points[:, 0], points[:, 1], TRANSITION, 16).shown(since, until),
    ]


def path(points: NDArray[Any], color: str, width: float = 1.8, **mark: Any) -> Layer:
    """Join (point, 2) coordinates in their own order, and not from left to right."""
    x, y = points.T
    return Layer(x, y, type="line", order=False, color=color, strokeWidth=width, **mark)


def timeline(story: Sequence[str], still: int) -> list[Slider]:
    return [Slider("Frame", range(len(story)), opens_at=still)]


def draws_so_far(made_at: Frames, frames: int) -> Frames:
    """Count, for each frame, the draws that are made by then."""
    return np.searchsorted(made_at, np.arange(frames), side="right")


def mean_so_far(theta: Array, made_at: Frames, frames: int) -> NDArray[Any]:
    """Write out each frame's running mean, of which the first frames have none."""
    texts = ["none yet", *(f"{mean:z.2f}" for mean in running_mean(theta))]
    return np.array(texts)[draws_so_far(made_at, frames)]


def growing_panels(
    name: str,
    truth: float,
    made_at: Frames,
    chains: dict[str, Array],
    trace: str = "Trace",
) -> list[Panel]:
    """Draw the trace and the running mean of each colour's chain, as they are made."""
    draw = np.arange(1, len(made_at) + 1)
    everything = np.r_[truth, *chains.values()]
    limits = everything.min() - 0.3, everything.max() + 0.3
    axes = Axis("draw", (0, len(draw))), Axis(name, limits)

    def layers(series: Callable[[Array], Array]) -> list[Layer]:
        lines = [line(draw, series(theta), color) for color, theta in chains.items()]
        return [dashed([0, len(draw)], truth), *(each.shown(made_at) for each in lines)]

    return [
        Panel(trace, *axes, layers(np.asarray)),
        Panel("Running mean (dashed: exact)", *axes, layers(running_mean)),
    ]
