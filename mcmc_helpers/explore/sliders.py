"""The figures with sliders. Each holds `RUNS` runs at every setting."""

from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._checks import Array
from ..estimators.acf import acf, running_mean
from ..estimators.rhat import rhat
from ..sampling.ar1 import ar1
from ..sampling.metropolis import metropolis
from ..style import CHAINS, DRAWS, MUTED, TARGET
from .parts import RUNS, Axis, Control, Panel, normal_density, own_noise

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
    length = 2000
    theta = ar1_runs(length, rng, rhos)
    so_far = np.arange(25, length + 1, 25)
    means = np.apply_along_axis(running_mean, -1, theta)[..., so_far - 1]
    error = np.sqrt(variance_of_mean(np.array(rhos)[:, None], so_far))

    figure = Control()
    figure.slider("Dependence ρ", rhos, opens_at=0.9)
    figure.number("mean of 2,000 draws", means[..., -1], "z.3f")
    figure.number("its exact standard error", error[:, -1])
    figure.number("if independent", 1 / np.sqrt(length))
    trace(figure, "The first 150 draws", theta[..., :150]).dashed([0, 150], 0)
    acf_panel(figure, "steps", acf_of(theta), rhos, lowest=-1)

    axes = Axis("draws so far", (0, length)), Axis("mean of θ", (-1.2, 1.2))
    panel = figure.panel("Running mean (band: ±2 SE)", *axes)
    panel.draw("area", so_far, 2 * error, base=-2 * error, color=MUTED, opacity=0.22)
    panel.dashed([0, length], 0)
    panel.line(so_far, means, width=2.2)
    for run in means:
        panel.line(so_far, run, MUTED, 0.6)
    return figure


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
    mu = 0.4
    theta = ar1_runs(lengths[-1], rng, rhos, mu, start=-4)
    means = np.apply_along_axis(running_mean, -1, theta)

    figure = Control()
    figure.slider("Dependence ρ", rhos, opens_at=0.9)
    figure.slider("Draws", lengths, opens_at=100)
    figure.number("average of the draws", means[..., np.array(lengths) - 1], "z.2f")
    figure.number("exact mean", mu, ".2f")

    panel = trace(figure, "Trace, up to draw 300", theta[:, :, None, :300])
    panel.layers[0].shown(np.searchsorted(lengths, np.arange(1, 301)))
    panel.dashed([0, 300], mu)

    edges, grid = np.linspace(-5, 5, 21), np.linspace(-5, 5, 101)
    axes = Axis("θ", (-5, 5)), Axis("density", (0, 1))
    panel = figure.panel("Draws (dashed: target)", *axes)
    panel.histogram(edges, densities(theta, edges, lengths))
    panel.dashed(grid, normal_density(grid - mu))

    so_far = np.union1d(np.geomspace(1, lengths[-1], 40).astype(int), lengths)
    curves, since = means[:, :, None, so_far - 1], np.searchsorted(lengths, so_far)
    x = Axis("draws so far (log scale)", (1, lengths[-1]), [1, 100, 10_000])
    y = Axis("average of θ", (-4.5, 2))
    panel = figure.panel("Average (grey: other runs)", x, y)
    for run in curves:
        panel.line(so_far, run, MUTED, 0.6).shown(since)
    panel.dashed([1, lengths[-1]], mu)
    panel.line(so_far, curves, width=2.2).shown(since)
    return figure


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
    cuts, length, mu, rho = range(0, 151, 5), 200, 0.4, 0.9
    theta = ar1_runs(length, rng, rho, mu, starts)
    # The kept mean inherits this share of the start's distance from mu. A start
    # drawn from the target would add the share's square to the variance.
    share = np.array([np.mean(rho ** np.arange(cut, length)) for cut in cuts])
    bias = (np.array(starts)[:, None] - mu) * share
    sd = np.sqrt(variance_of_mean(rho, length - np.array(cuts)) - share**2)
    rmse = np.hypot(bias, sd)

    figure = Control()
    figure.slider("Start", starts, opens_at=-4)
    figure.slider("Draws dropped", cuts, opens_at=20)
    figure.number("bias of the kept mean", bias, "z.3f")
    figure.number("its SD", sd)
    figure.number("root mean squared error (RMSE)", rmse)

    dropped, top = np.outer(cuts, [0, 1]), np.ceil(np.abs(theta).max())
    title = "One run (grey: dropped; dashed: 0.4)"
    panel = trace(figure, title, theta[:, :, None], width=1.3)
    panel.draw("area", dropped, top, base=-top, color="#dcdcdc", opacity=0.75)
    panel.dashed([0, length], mu)

    axes = Axis("draws dropped", (0, cuts[-1])), Axis("error (units of θ)", (0, 0.7))
    panel = figure.panel("Exact error of the kept mean", *axes)
    panel.line(cuts, np.abs(bias)[:, None], CHAINS[3])
    panel.line(cuts, rmse[:, None], width=2.6)
    panel.dashed(cuts, sd, MUTED)
    panel.dot(cuts, rmse)
    panel.label(cuts[-1], 0, "size of bias", color="#a03d78")
    panel.label(100, sd[cuts.index(100)], "SD", color=MUTED, dy=14, align="left")
    panel.label(100, sd[cuts.index(100)], "RMSE", color=DRAWS, dy=-12)
    return figure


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

    figure = Control()
    figure.slider("Utterance pairs", pairs, opens_at=3)
    figure.slider("Chain length", lengths, opens_at=1000)
    figure.number("posterior SD", sd)
    figure.number("exact MCSE of the mean", mcse, ".4f")

    # Each posterior is a shifted and stretched Normal(0, 1), so one chain serves all.
    edges, grid = np.linspace(-4, 4, 25), np.linspace(-4, 4, 81)
    heights = densities(ar1_runs(lengths[-1], rng, rho), edges, lengths)
    axes = Axis("contrast θ (SDs)", (-2.3, 3.5)), Axis("relative density")
    panel = figure.panel("Draws (dashed: exact posterior)", *axes)
    panel.histogram((mean + sd * edges)[:, None], heights * np.sqrt(2 * np.pi))
    panel.dashed((mean + sd * grid)[:, None], np.exp(-(grid**2) / 2))

    x = Axis("chain length (log scale)", (100, 200_000), lengths[::2])
    y = Axis("size (log scale)", (0.001, 4), [0.001, 0.01, 0.1, 1])
    panel = figure.panel("Two kinds of uncertainty", x, y)
    panel.dashed(lengths, sd[:, None])
    panel.line(lengths, mcse[:, None])
    panel.dot(lengths, sd, TARGET)
    panel.dot(lengths, mcse)
    panel.label(lengths[-1], sd, "posterior SD", dy=-13)
    panel.label(lengths[3], mcse[:, [3]], "MCSE", color=DRAWS, dy=14)
    return figure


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
    mu, repeats, length, noise = 0.4, 400, 1000, own_noise(rng)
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

    figure = Control()
    figure.slider("Step size", steps, opens_at=0.3)
    figure.number("acceptance rate", acceptance, ".2f")
    figure.number("typical error of a run's mean", error)
    trace(figure, "The first 200 draws", first[..., :200], 1.2).dashed([0, 200], mu)

    edges, z = mu + np.linspace(-4, 4, 21), np.linspace(-4, 4, 81)
    axes = Axis("θ", (mu - 4, mu + 4)), Axis("density")
    panel = figure.panel("All 1,000 (dashed: target)", *axes)
    panel.histogram(edges, densities(first, edges, [length])[:, :, 0])
    panel.dashed(mu + z, normal_density(z))

    x = Axis("step size (log scale)", (0.1, 50), [0.1, 1, 10])
    y = Axis("typical error", (0, 0.7))
    panel = figure.panel(f"Error over {repeats} runs", x, y)
    panel.line(steps, error)
    panel.dot(steps, error)
    return figure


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
    theta = ar1(1000, rho=0.3, chains=RUNS * 4, rng=own_noise(rng))
    theta = theta.reshape(RUNS, 1, 4, -1) + np.outer(distances, [0, 0, 0, 1])[..., None]
    rhats = rhat(theta.transpose(2, 3, 0, 1))

    figure = Control()
    figure.slider("Shift of chain 4 (SDs)", distances, opens_at=0.5)
    figure.number("R-hat (1,000 draws a chain)", rhats)

    axes = Axis("draw", (0, 150)), Axis("θ")
    panel = figure.panel("The first 150 draws (thick: chain 4)", *axes)
    for chain, width in enumerate([0.7, 0.7, 0.7, 2]):
        panel.line(np.arange(1, 151), theta[..., chain, :150], CHAINS[chain], width)

    ends, limit, old_limit = (0, distances[-1]), 1.01, 1.1
    axes = Axis("shift of chain 4 (SDs)", ends), Axis("R-hat", (0.99, 1.3))
    panel = figure.panel("R-hat of the whole run", *axes)
    panel.dashed(ends, limit)
    panel.label(ends[1], limit, f"limit {limit}")
    panel.line(distances, rhats[:, None])
    panel.dot(distances, rhats)
    panel.dashed(ends, old_limit, MUTED)
    panel.label(0, old_limit, f"old limit {old_limit}", color=MUTED, align="left")
    return figure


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
    theta = ar1_runs(steps, rng, rho)
    estimate = np.hstack([acf_of(theta[..., ::k]) for k in intervals])
    # Every k-th draw of an AR(1) chain is an AR(1) chain with rho^k.
    kept_rho, kept = rho ** np.array(intervals), steps // np.array(intervals)
    error = np.sqrt(variance_of_mean(kept_rho, kept))

    figure = Control()
    figure.slider("Thinning interval", intervals, opens_at=10)
    figure.number("draws kept", kept, ",d")
    figure.number("standard error of the mean", error, ".4f")
    figure.number("information kept", (error[0] / error) ** 2, ".1%")
    acf_panel(figure, "kept draws", estimate, kept_rho, lowest=-0.25)

    axes = Axis("thinning interval", (0, 50)), Axis("standard error", (0, 0.05))
    panel = figure.panel(f"Exact error after {steps:,} steps", *axes)
    panel.dashed([0, 50], error[0])
    panel.label(50, error[0], "every draw kept", dy=11)
    panel.line(intervals, error)
    panel.dot(intervals, error)
    return figure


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


def ar1_runs(
    draws: int, rng: np.random.Generator, rho: Any, mu: float = 0, start: Any = None
) -> Array:
    """Return (run, setting, draw) `ar1` chains, where `rho` or `start` may be a list.

    Every setting gets the same noise, so frames differ only by what a slider changes.
    """
    noise = own_noise(rng)
    chains = [
        ar1(draws, rho=each, mu=mu, start=first, chains=RUNS, rng=deepcopy(noise))
        for each, first in np.broadcast(rho, start)
    ]
    return np.stack(chains, axis=1)


def densities(theta: Array, edges: Array, lengths: list[int]) -> Array:
    """Return the heights of a histogram of each chain's first draws, for each length.

    Draws beyond the edges count in the total.
    """

    def heights(chain: Array) -> Array:
        return np.array([np.histogram(chain[:s], edges)[0] / s for s in lengths])

    return np.apply_along_axis(heights, -1, theta) / np.diff(edges)


def acf_of(theta: Array) -> Array:
    """Return the `acf` of each chain along the last axis."""
    return np.apply_along_axis(acf, -1, theta, MAX_LAG)


def trace(figure: Control, title: str, theta: Array, width: float = 1) -> Panel:
    """Add a panel with the draws in order."""
    draws = theta.shape[-1]
    panel = figure.panel(title, Axis("draw", (0, draws)), Axis("θ"))
    panel.line(np.arange(1, draws + 1), theta, width=width)
    return panel


def acf_panel(
    figure: Control, unit: str, estimate: Array, rhos: ArrayLike, lowest: float
) -> None:
    """Draw estimated autocorrelations as bars, and each rho's exact ones as dots."""
    lags, ends = np.arange(MAX_LAG + 1), (-0.8, MAX_LAG + 0.8)
    axes = Axis(f"lag ({unit})", ends), Axis("autocorrelation", (lowest, 1.05))
    panel = figure.panel("ACF (dots: exact)", *axes)
    panel.draw("rule", lags, estimate, base=0, strokeWidth=5, opacity=0.6)
    panel.line(ends, 0, TARGET, 0.6)
    panel.spots(lags, np.power.outer(rhos, lags), 16, color=TARGET)
