"""The figures with sliders. Each holds `RUNS` runs at every setting."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._checks import Array
from ..estimators.acf import acf, running_mean
from ..estimators.rhat import rhat
from ..sampling.ar1 import ar1
from ..sampling.metropolis import metropolis
from ..style import CHAINS, DRAWS, MUTED, TARGET
from .parts import (
    RUNS,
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

MAX_LAG = 20


def dependence(rng: np.random.Generator) -> Control:
    """Move rho, and see a chain's trace, ACF and running mean.

    The slider runs from -0.9 to 0.99 and opens at 0.9. Each frame is a stationary
    `ar1` chain of 2,000 draws with the target Normal(0, 1), from the same noise.
    The panels are its first 150 draws; its ACF to lag 20 (bars) with the exact
    rho^t (dots); and its running mean, in a grey band of two exact standard errors
    each way, among those of the other five runs. The numbers are the chain's mean,
    that mean's exact standard error, and the standard error for as many independent
    draws, 0.022.

    Examples
    --------
    >>> dependence(np.random.default_rng(1)).opening()[0]
    'Dependence ρ: 0.9'
    """
    rhos = [-0.9, -0.7, -0.5, -0.3, 0, 0.3, 0.5, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99]
    length, shown = 2000, 150
    theta = ar1_runs(length, rng, *({"rho": rho} for rho in rhos))
    so_far = np.arange(25, length + 1, 25)
    means = np.apply_along_axis(running_mean, -1, theta)[..., so_far - 1]
    error = np.sqrt(variance_of_mean(np.array(rhos)[:, None], so_far))

    return Control(
        [Slider("Dependence ρ", rhos, opens_at=0.9)],
        [
            Number("mean of 2,000 draws", means[..., -1], "z.3f"),
            Number("its exact standard error", error[:, -1]),
            Number("if independent", 1 / np.sqrt(length)),
        ],
        [
            trace_panel(
                f"The first {shown} draws",
                shown,
                line(np.arange(1, shown + 1), theta[..., :shown], width=1),
                dashed([0, shown], 0),
            ),
            acf_panel("steps", acf_of(theta), rhos, -1),
            Panel(
                "Running mean (band: ±2 SE)",
                Axis("draws so far", (0, length)),
                Axis("mean of θ", (-1.2, 1.2)),
                [
                    shade(so_far, -2 * error, 2 * error, MUTED, 0.22),
                    dashed([0, length], 0),
                    line(so_far, means, width=2.2),
                    *(line(so_far, other, MUTED, 0.6) for other in means),
                ],
            ),
        ],
    )


def ergodic_average(rng: np.random.Generator) -> Control:
    """Let a chain run on, and see its average close in on the target's mean.

    Each run is an `ar1` chain from -4 with the target Normal(0.4, 1), from the same
    noise for every rho. Rho runs from 0 to 0.99 and opens at 0.9. The number of
    draws runs from 10 to 30,000 and opens at 100. The panels are the trace, up to
    draw 300; the histogram under the target; and the running mean, among those of
    the other five runs (grey). The average so far is also given as a number.

    Examples
    --------
    >>> ergodic_average(np.random.default_rng(1)).opening()[0]
    'Dependence ρ: 0.9; Draws: 100'
    """
    rhos = [0, 0.5, 0.8, 0.9, 0.95, 0.99]
    lengths = [10, 30, 100, 300, 1000, 3000, 10_000, 30_000]
    mu, start, shown = 0.4, -4, 300
    settings = [{"rho": rho, "mu": mu, "start": start} for rho in rhos]
    theta = ar1_runs(lengths[-1], rng, *settings)
    means = np.apply_along_axis(running_mean, -1, theta)
    first = np.arange(1, shown + 1)
    so_far = np.union1d(np.geomspace(1, lengths[-1], 40).astype(int), lengths)
    curves, since = means[:, :, None, so_far - 1], np.searchsorted(lengths, so_far)
    edges, grid = np.linspace(-5, 5, 21), np.linspace(-5, 5, 101)
    heights = np.stack([density_of(theta[..., :s], edges) for s in lengths], axis=2)

    return Control(
        [Slider("Dependence ρ", rhos, opens_at=0.9), Slider("Draws", lengths, 100)],
        [
            Number("average of the draws", means[..., np.array(lengths) - 1], "z.2f"),
            Number("exact mean", mu, ".2f"),
        ],
        [
            trace_panel(
                f"Trace, up to draw {shown}",
                shown,
                line(first, theta[:, :, None, :shown], width=1).shown(
                    np.searchsorted(lengths, first)
                ),
                dashed([0, shown], mu),
            ),
            Panel(
                "Draws (dashed: target)",
                Axis("θ", (edges[0], edges[-1])),
                Axis("density", (0, 1)),
                [histogram(edges, heights), dashed(grid, normal_density(grid - mu))],
            ),
            Panel(
                "Average (grey: other runs)",
                Axis("draws so far (log scale)", (1, lengths[-1]), [1, 100, 10_000]),
                Axis("average of θ", (-4.5, 2)),
                [
                    *(line(so_far, run, MUTED, 0.6).shown(since) for run in curves),
                    dashed([1, lengths[-1]], mu),
                    line(so_far, curves, width=2.2).shown(since),
                ],
            ),
        ],
    )


def burn_in(rng: np.random.Generator) -> Control:
    """Move the start and the cut, and see the error of the kept draws' mean.

    The run is 200 draws of `ar1` with mu 0.4 and rho 0.9, from the same noise for
    every start. The start runs from -10 to 10, with 0.4 in the middle, and opens at
    -4. The number of draws dropped runs from 0 to 150 in fives and opens at 20. One
    panel is the trace, with the dropped part greyed. The other has the size of the
    kept mean's bias, its SD and its root mean squared error (RMSE) against the cut.
    Those three are exact, and are also given as numbers.

    Examples
    --------
    >>> burn_in(np.random.default_rng(1)).opening()[0]
    'Start: −4; Draws dropped: 20'
    """
    starts = [-10, -8, -6, -4, -2, 0.4, 2, 4, 6, 8, 10]
    dropped = range(0, 151, 5)
    length, mu, rho = 200, 0.4, 0.9
    settings = [{"rho": rho, "mu": mu, "start": start} for start in starts]
    theta = ar1_runs(length, rng, *settings)
    cuts = np.array(dropped)
    # The kept mean inherits this share of the start's distance from mu. A start
    # drawn from the target would add the share's square to the variance.
    share = np.array([np.mean(rho ** np.arange(cut, length)) for cut in dropped])
    bias = (np.array(starts)[:, None] - mu) * share
    sd = np.sqrt(variance_of_mean(rho, length - cuts) - share**2)
    rmse = np.hypot(bias, sd)
    reach = np.ceil(np.abs(theta).max())

    return Control(
        [Slider("Start", starts, opens_at=-4), Slider("Draws dropped", dropped, 20)],
        [
            Number("bias of the kept mean", bias, "z.3f"),
            Number("its SD", sd),
            Number("root mean squared error (RMSE)", rmse),
        ],
        [
            trace_panel(
                "One run (grey: dropped; dashed: 0.4)",
                length,
                line(np.arange(1, length + 1), theta[:, :, None], width=1.3),
                shade(np.outer(cuts, [0, 1]), -reach, reach, "#dcdcdc", 0.75),
                dashed([0, length], mu),
            ),
            Panel(
                "Exact error of the kept mean",
                Axis("draws dropped", (0, dropped[-1])),
                Axis("error (units of θ)", (0, 0.7)),
                [
                    line(cuts, np.abs(bias)[:, None], CHAINS[3]),
                    line(cuts, rmse[:, None], width=2.6),
                    dashed(cuts, sd, MUTED),
                    dot(cuts, rmse),
                    label(dropped[-1], 0, "size of bias", "#a03d78"),
                    label(
                        100, sd[dropped.index(100)], "SD", MUTED, dy=14, align="left"
                    ),
                    label(100, sd[dropped.index(100)], "RMSE", DRAWS, dy=-12),
                ],
            ),
        ],
    )


def data_and_length(rng: np.random.Generator) -> Control:
    """Move the amount of data and the chain's length, and see what each narrows.

    With n utterance pairs of mean difference 0.8, the posterior is normal with mean
    0.8 n / (n + 1) and variance 2 / (n + 1). The pairs run from 3 to 199 and open
    at 3. The chain is a stationary `ar1` with rho 0.9, from the same noise in every
    frame; its length runs from 100 to 100,000 and opens at 1,000. One panel is the
    histogram under the exact posterior, whose peak is scaled to 1. The other has
    the posterior SD and the mean's exact MCSE against the length, on logarithmic
    axes. Those two are also given as numbers.

    Examples
    --------
    >>> data_and_length(np.random.default_rng(1)).opening()[0]
    'Utterance pairs: 3; Chain length: 1,000'
    """
    pairs = [3, 7, 12, 24, 49, 99, 199]
    lengths = [100, 300, 1000, 3000, 10_000, 30_000, 100_000]
    difference, rho = 0.8, 0.9
    n = np.array(pairs)[:, None]
    mean, sd = difference * n / (n + 1), np.sqrt(2 / (n + 1))
    mcse = sd * np.sqrt(variance_of_mean(rho, lengths))

    # Each posterior is a shifted and stretched Normal(0, 1), so one chain serves all.
    z = ar1_runs(lengths[-1], rng, {"rho": rho})
    edges, grid = np.linspace(-4, 4, 25), np.linspace(-4, 4, 81)
    heights = np.stack([density_of(z[..., :s], edges) for s in lengths], axis=2)
    heights *= np.sqrt(2 * np.pi)

    return Control(
        [
            Slider("Utterance pairs", pairs, opens_at=3),
            Slider("Chain length", lengths, opens_at=1000),
        ],
        [Number("posterior SD", sd), Number("exact MCSE of the mean", mcse, ".4f")],
        [
            Panel(
                "Draws (dashed: exact posterior)",
                Axis("contrast θ (SDs)", (-2.3, 3.5)),
                Axis("relative density"),
                [
                    histogram((mean + sd * edges)[:, None], heights),
                    dashed((mean + sd * grid)[:, None], np.exp(-(grid**2) / 2)),
                ],
            ),
            Panel(
                "Two kinds of uncertainty",
                Axis("chain length (log scale)", (100, 200_000), lengths[::2]),
                Axis("size (log scale)", (0.001, 4), [0.001, 0.01, 0.1, 1]),
                [
                    dashed(lengths, sd[:, None]),
                    line(lengths, mcse[:, None]),
                    dot(lengths, sd, TARGET),
                    dot(lengths, mcse),
                    label(lengths[-1], sd, "posterior SD", dy=-13),
                    label(lengths[3], mcse[:, [3]], "MCSE", DRAWS, dy=14),
                ],
            ),
        ],
    )


def step_size(rng: np.random.Generator) -> Control:
    """Move the size of Metropolis's steps, and see what it does to the draws.

    The slider runs from 0.1 to 50, by way of 2.4, and opens at 0.3. Each frame has
    400 runs of `metropolis`, each of 1,000 draws, started from draws of the target
    Normal(0.4, 1). The panels are one run's first 200 draws; the histogram of
    that whole run under the target; and the typical (root mean squared) error of a
    run's mean against the step size. That error and the acceptance rate, both
    measured over the 400 runs, are given as numbers.

    Examples
    --------
    >>> step_size(np.random.default_rng(1)).opening()[0]
    'Step size: 0.3'
    """
    steps = [0.1, 0.2, 0.3, 0.5, 1, 1.5, 2.4, 4, 6, 10, 20, 30, 50]
    mu, repeats, length, shown = 0.4, 400, 1000, 200
    (noise,) = same_noise(rng, 1)
    # All the runs advance together: repeats chains for the first step size, and so on.
    run = metropolis(
        lambda theta: -((theta - mu) ** 2) / 2,
        np.tile(noise.normal(mu, 1, repeats), len(steps)),
        draws=length,
        step_size=np.repeat(steps, repeats),
        rng=noise,
    )
    theta = run.draws.reshape(len(steps), repeats, length)
    acceptance = run.acceptance_rate.reshape(len(steps), repeats).mean(axis=1)
    error = np.sqrt(np.mean((theta.mean(axis=2) - mu) ** 2, axis=1))
    first = theta[:, :RUNS].swapaxes(0, 1).copy()  # so that the rest can be freed
    edges, z = mu + np.linspace(-4, 4, 21), np.linspace(-4, 4, 81)

    return Control(
        [Slider("Step size", steps, opens_at=0.3)],
        [
            Number("acceptance rate", acceptance, ".2f"),
            Number("typical error of a run's mean", error),
        ],
        [
            trace_panel(
                f"The first {shown} draws",
                shown,
                line(np.arange(1, shown + 1), first[..., :shown], width=1.2),
                dashed([0, shown], mu),
            ),
            Panel(
                "All 1,000 (dashed: target)",
                Axis("θ", (mu - 4, mu + 4)),
                Axis("density"),
                [
                    histogram(edges, density_of(first, edges)),
                    dashed(mu + z, normal_density(z)),
                ],
            ),
            Panel(
                f"Error over {repeats} runs",
                Axis("step size (log scale)", (0.1, 50), [0.1, 1, 10]),
                Axis("typical error", (0, 0.7)),
                [line(steps, error), dot(steps, error)],
            ),
        ],
    )


def chain_distance(rng: np.random.Generator) -> Control:
    """Move one of four chains away from the others, and see R-hat respond.

    The chains are stationary `ar1` chains of 1,000 draws, with rho 0.3 and the
    target Normal(0, 1). The slider adds 0 to 1.5 SDs to the fourth (pink), in
    tenths, and opens at 0.5. One panel has each chain's first 150 draws. The other
    has the rank `rhat` of the whole run against the distance, and the limit 1.01,
    which it usually crosses between 0.2 and 0.5. R-hat is also given as a number.

    Examples
    --------
    >>> chain_distance(np.random.default_rng(1)).opening()[0]
    'Shift of chain 4 (SDs): 0.5'
    """
    distances = [tenths / 10 for tenths in range(16)]
    length, shown, rho, limit, old_limit = 1000, 150, 0.3, 1.01, 1.1
    theta = ar1(length, rho=rho, chains=RUNS * 4, rng=same_noise(rng, 1)[0])
    theta = theta.reshape(RUNS, 1, 4, length)
    shifted = theta + np.outer(distances, [0, 0, 0, 1])[..., None]
    rhats = np.asarray(rhat(shifted.transpose(2, 3, 0, 1)))
    draw = np.arange(1, shown + 1)

    return Control(
        [Slider("Shift of chain 4 (SDs)", distances, opens_at=0.5)],
        [Number("R-hat (1,000 draws a chain)", rhats)],
        [
            trace_panel(
                f"The first {shown} draws (thick: chain 4)",
                shown,
                *(line(draw, theta[..., c, :shown], CHAINS[c], 0.7) for c in range(3)),
                line(draw, shifted[..., 3, :shown], CHAINS[3], 2),
            ),
            Panel(
                "R-hat of the whole run",
                Axis("shift of chain 4 (SDs)", (0, distances[-1])),
                Axis("R-hat", (0.99, 1.3)),
                [
                    dashed([0, distances[-1]], limit),
                    label(distances[-1], limit, f"limit {limit}"),
                    line(distances, rhats[:, None]),
                    dot(distances, rhats),
                    dashed([0, distances[-1]], old_limit, MUTED),
                    label(0, old_limit, f"old limit {old_limit}", MUTED, align="left"),
                ],
            ),
        ],
    )


def thinning(rng: np.random.Generator) -> Control:
    """Move the thinning interval, and see the ACF fall while the error rises.

    One stationary `ar1` chain, with rho 0.85 and SD 1, runs for 24,000 steps. The
    slider keeps every k-th draw, from k = 1 to 50, and opens at 10. One panel is
    the kept draws' ACF to lag 20 (bars) with its exact values (dots). The other is
    the exact standard error of their mean against k, over a dashed line for keeping
    every draw. The numbers are the draws kept, that error, and the share of the
    information kept: the mean's variance without thinning over its variance with.

    Examples
    --------
    >>> thinning(np.random.default_rng(1)).opening()[0]
    'Thinning interval: 10'
    """
    intervals = [1, 2, 3, 4, 5, 8, 10, 16, 20, 25, 32, 40, 50]  # each divides steps
    steps, rho = 24_000, 0.85
    theta = ar1_runs(steps, rng, {"rho": rho})
    estimate = np.hstack([acf_of(theta[..., ::k]) for k in intervals])
    # Every k-th draw of an AR(1) chain is an AR(1) chain with rho^k.
    kept_rho, kept = rho ** np.array(intervals), steps // np.array(intervals)
    error = np.sqrt(variance_of_mean(kept_rho, kept))

    return Control(
        [Slider("Thinning interval", intervals, opens_at=10)],
        [
            Number("draws kept", kept, ",d"),
            Number("standard error of the mean", error, ".4f"),
            Number("information kept", (error[0] / error) ** 2, ".1%"),
        ],
        [
            acf_panel("kept draws", estimate, kept_rho, -0.25),
            Panel(
                f"Exact error after {steps:,} steps",
                Axis("thinning interval", (0, intervals[-1])),
                Axis("standard error", (0, 0.05)),
                [
                    dashed([0, intervals[-1]], error[0]),
                    label(intervals[-1], error[0], "every draw kept", dy=11),
                    line(intervals, error),
                    dot(intervals, error),
                ],
            ),
        ],
    )


def variance_of_mean(rho: ArrayLike, draws: ArrayLike) -> Array:
    r"""Return the variance of the mean of a stationary AR(1) chain with SD 1.

    Notes
    -----
    It is the average of :math:`\rho^{|s - t|}` over all pairs of draws.

    Examples
    --------
    >>> float(variance_of_mean(0.5, 2))
    0.75
    """
    rho, n = np.asarray(rho), np.asarray(draws)
    ends = 2 * rho * (1 - rho**n) / (n * (1 - rho) ** 2)
    return ((1 + rho) / (1 - rho) - ends) / n


def density_of(draws: Array, edges: Array) -> Array:
    """Return the heights of a histogram of each chain along the last axis.

    Draws beyond the edges count in the total.
    """
    counts = np.apply_along_axis(lambda x: np.histogram(x, edges)[0], -1, draws)
    return counts / (draws.shape[-1] * np.diff(edges))


def ar1_runs(draws: int, rng: np.random.Generator, *settings: dict[str, Any]) -> Array:
    """Return (run, setting, draw) `ar1` chains, from the same noise in each setting."""
    noises = same_noise(rng, len(settings))
    chains = [
        ar1(draws, chains=RUNS, rng=noise, **setting)
        for setting, noise in zip(settings, noises, strict=True)
    ]
    return np.stack(chains, axis=1)


def dot(x: ArrayLike, y: ArrayLike, color: str = DRAWS) -> Layer:
    """Mark one point in each frame, so `x` and `y` have no axis of points."""
    x, y = np.expand_dims(x, -1), np.expand_dims(y, -1)
    return spots(x, y, color, 90, clip=False)


def label(
    x: ArrayLike, y: ArrayLike, text: str, color: str = TARGET, **options: Any
) -> Layer:
    """Write just above one point in each frame; `options` go to the text mark."""
    x, y = np.expand_dims(x, -1), np.expand_dims(y, -1)
    mark: dict[str, Any] = {"align": "right", "dy": -9, "clip": False} | options
    return Layer(x, y, type="text", text=text, color=color, **mark)


def shade(
    x: ArrayLike, low: ArrayLike, high: ArrayLike, color: str, opacity: float
) -> Layer:
    return Layer(x, high, low, type="area", color=color, opacity=opacity)


def histogram(edges: ArrayLike, heights: ArrayLike) -> Layer:
    # A step starts at each edge, so the last edge needs a height too.
    heights = np.insert(heights, np.shape(heights)[-1], 0, axis=-1)
    steps = {"type": "area", "interpolate": "step-after"}
    return Layer(edges, heights, 0, **steps, color=DRAWS, opacity=0.5)


def trace_panel(title: str, draws: int, *layers: Layer) -> Panel:
    return Panel(title, Axis("draw", (0, draws)), Axis("θ"), layers)


def acf_of(theta: Array) -> Array:
    """Return the `acf` of each chain along the last axis."""
    return np.apply_along_axis(acf, -1, theta, MAX_LAG)


def acf_panel(unit: str, estimate: Array, rhos: ArrayLike, lowest: float) -> Panel:
    """Draw estimated autocorrelations as bars, and each rho's exact ones as dots."""
    lags, ends = np.arange(MAX_LAG + 1), (-0.8, MAX_LAG + 0.8)
    bars = Layer(
        lags, estimate, 0, type="rule", color=DRAWS, strokeWidth=5, opacity=0.6
    )
    dots = spots(lags, np.power.outer(rhos, lags), TARGET, 16)
    return Panel(
        "ACF (dots: exact)",
        Axis(f"lag ({unit})", ends),
        Axis("autocorrelation", (lowest, 1.05)),
        [bars, line(ends, 0, TARGET, 0.6), dots],
    )
