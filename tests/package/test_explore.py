"""The figures with sliders: their frames against closed forms, and their display."""

import json
import re
from base64 import b64decode
from functools import cache

import altair as alt
import arviz as az
import numpy as np
import pytest
import vl_convert
from scipy import linalg, stats

import mcmc_helpers as mh
from mcmc_helpers import explore
from mcmc_helpers.explore import chart, page
from mcmc_helpers.explore.parts import RUNS

each_control = pytest.mark.parametrize("name", explore.__all__)


@cache
def made(name):
    return getattr(explore, name)(np.random.default_rng(1))


def numbers(control):
    return [in_run(control, number.values, 0) for number in control.numbers]


def in_run(control, values, further_axes, run=0):
    """Take one run's values, if they differ from run to run."""
    values = np.asarray(values)
    return values[run] if values.ndim == len(control.shape) + further_axes else values


def columns(layer):
    """Give a layer's x, y and the rest the same shape."""
    arrays = np.broadcast_arrays(*np.atleast_1d(*layer.points.values()))
    return dict(zip(layer.points, arrays, strict=True))


def points(control, panel, layer, run=0):
    layer = control.panels[panel].layers[layer]
    return [in_run(control, columns(layer)[axis], 1, run) for axis in "xy"]


def drawn_points(control, layer, at):
    """List the heights of a layer's points in one frame."""
    frame = {
        name: np.broadcast_to(values, (*control.shape, values.shape[-1]))[at]
        for name, values in columns(layer).items()
    }
    shown = (frame.get("since", 0) <= at[-1]) & (frame.get("until", np.inf) > at[-1])
    return np.column_stack([frame["x"], frame["y"]])[
        np.broadcast_to(shown, frame["y"].shape)
    ]


def standard_error(rho, draws):
    """Add up the covariances of an AR(1) chain, lag by lag."""
    lags = np.arange(1, draws)
    return np.sqrt(draws + 2 * np.sum((draws - lags) * rho**lags)) / draws


def bartlett_bound(rho, draws):
    """Bound the standard error of an AR(1) chain's estimated ACF at any lag."""
    return np.sqrt((1 + rho**2) / (1 - rho**2) / draws)


def test_dependence_uses_the_same_noise_for_every_rho():
    control = made("dependence")
    rho = np.array(control.sliders[0].values)[:, None]
    _, theta = points(control, 0, 0)
    noise = (theta[:, 1:] - rho * theta[:, :-1]) / np.sqrt(1 - rho**2)
    assert np.allclose(noise, noise[0])
    assert abs(noise[0].std() - 1) < 5 / np.sqrt(2 * noise[0].size)


def test_dependence_frames():
    control = made("dependence")
    mean, error, independent = numbers(control)
    so_far, running = points(control, 2, 2)
    assert independent == pytest.approx(2000**-0.5)
    for i, rho in enumerate(control.sliders[0].values):
        exact = rho ** np.arange(21)
        assert np.allclose(points(control, 1, 2)[1][i], exact)
        gap = np.abs(points(control, 1, 0)[1][i] - exact)
        assert gap.max() < 5 * bartlett_bound(rho, 2000)
        assert error[i] == pytest.approx(standard_error(rho, 2000))
        band = [2 * standard_error(rho, draws) for draws in so_far[i]]
        assert np.allclose(points(control, 2, 0)[1][i], band)
        theta = points(control, 0, 0)[1][i]
        assert running[i, so_far[i] == 150] == pytest.approx(theta.mean())
        assert running[i, -1] == mean[i]


def test_burn_in_frames():
    control = made("burn_in")
    starts, cuts = (np.array(slider.values) for slider in control.sliders)
    bias, sd, rmse = numbers(control)
    # Row s holds the weights of the start and of each later shock in draw s.
    weights = np.tril(linalg.toeplitz(0.9 ** np.arange(200)))
    for j, cut in enumerate(cuts):
        in_mean = weights[cut:].mean(axis=0)
        assert np.allclose(bias[:, j], (starts - 0.4) * in_mean[0], atol=1e-12)
        assert sd[j] == pytest.approx(np.sqrt(0.19 * np.sum(in_mean[1:] ** 2)))
    assert np.allclose(rmse**2, bias**2 + sd**2)
    assert np.array_equal(points(control, 1, 3)[1][..., 0], rmse)
    assert np.array_equal(points(control, 0, 1)[0][:, 1], cuts)

    theta = points(control, 0, 0)[1][:, 0]
    assert np.array_equal(theta[:, 0], starts)
    assert np.allclose(theta - theta[0], np.outer(starts - starts[0], weights[:, 0]))


def test_data_and_length_frames():
    control = made("data_and_length")
    pairs, lengths = (slider.values for slider in control.sliders)
    sd, mcse = numbers(control)
    errors = np.array([standard_error(0.9, length) for length in lengths])
    for i, n in enumerate(pairs):
        theta, curve = (each[i, 0] for each in points(control, 0, 1))
        prior = stats.norm.pdf(theta, 0, np.sqrt(2))
        product = prior * stats.norm.pdf(0.8, theta, np.sqrt(2 / n))
        assert np.allclose(curve, product / product.max())
        assert sd[i, 0] == pytest.approx((1 / 2 + n / 2) ** -0.5)
        assert np.allclose(mcse[i], sd[i] * errors)

        edges, heights = (each[i] for each in points(control, 0, 0))
        shares = heights[:, :-1] * np.diff(edges) / (sd[i] * np.sqrt(2 * np.pi))
        centres = (edges[:, 1:] + edges[:, :-1]) / 2
        assert np.allclose(shares.sum(axis=1), 1, atol=0.01)
        means = np.average(centres, weights=shares, axis=1)
        assert (np.abs(means - 0.8 * n / (n + 1)) < 5 * mcse[i]).all()


def metropolis_error(step, draws):
    """Find the standard error of a run's mean from the transition on a fine grid."""
    x = np.linspace(-6, 6, 601)
    target = stats.norm.pdf(x) * 0.02
    moves = stats.norm.pdf(x - x[:, None], scale=step) * 0.02
    moves *= np.minimum(1, target / target[:, None])
    moves += np.diag(1 - moves.sum(axis=1))
    root = np.sqrt(target)
    rhos, vectors = np.linalg.eigh(root[:, None] * moves / root)
    variances = [standard_error(rho, draws) ** 2 for rho in rhos]
    return np.sqrt(((root * x) @ vectors) ** 2 @ variances)


def test_step_size_frames():
    control = made("step_size")
    steps = np.array(control.sliders[0].values)
    acceptance, error = numbers(control)
    # One run's rate has an SD below 0.025, and there are 400 runs.
    assert np.allclose(
        acceptance, 2 / np.pi * np.arctan(2 / steps), atol=5 * 0.025 / 20
    )
    exact = [metropolis_error(step, 1000) for step in steps]
    assert np.allclose(error, exact, rtol=5 / np.sqrt(2 * 400), atol=0)

    stays = np.mean(np.diff(points(control, 0, 0)[1]) == 0, axis=1)
    assert stays[0] < 0.2 and stays[-1] > 0.8
    edges, heights = points(control, 1, 0)
    assert np.allclose(np.sum(heights[:, :-1] * np.diff(edges), axis=1), 1, atol=0.02)
    theta, density = points(control, 1, 1)
    assert np.allclose(density, stats.norm.pdf(theta, 0.4))


def test_chain_distance_frames():
    control = made("chain_distance")
    distances = np.array(control.sliders[0].values)
    (rhats,) = numbers(control)
    fourth = points(control, 0, 3)[1]
    assert np.allclose(fourth - fourth[0], distances[:, None])

    noise = np.random.default_rng(1).spawn(1)[0]
    theta = mh.ar1(1000, rho=0.3, chains=4 * RUNS, rng=noise)[:4]
    assert np.array_equal(fourth[0], theta[3, :150])
    shifts = np.outer(distances, [0, 0, 0, 1])[..., None]
    assert np.allclose(rhats, [az.rhat(theta + shift) for shift in shifts], rtol=1e-4)
    # Two of the eight half chains move, so their means have variance 3 d^2 / 14.
    # Chance moves d with a standard error of 0.05, and the slope in d is below 0.3.
    assert np.allclose(rhats, np.sqrt(1 + 3 * distances**2 / 14), atol=5 * 0.3 * 0.05)
    assert rhats[0] < 1.01 < rhats[-1]


def test_thinning_frames():
    control = made("thinning")
    kept, error, information = numbers(control)
    for i, k in enumerate(control.sliders[0].values):
        assert kept[i] * k == 24_000
        assert error[i] == pytest.approx(standard_error(0.85**k, kept[i]))
        exact = 0.85 ** (k * np.arange(21))
        assert np.allclose(points(control, 0, 2)[1][i], exact)
        gap = np.abs(points(control, 0, 0)[1][i] - exact)
        assert gap.max() < 5 * bartlett_bound(0.85**k, kept[i])
    assert information[0] == 1 and (np.diff(information) < 0).all()
    assert "information kept: 82.8%" in repr(control)


def test_ergodic_average_frames():
    control = made("ergodic_average")
    rhos, lengths = (slider.values for slider in control.sliders)
    average, _ = numbers(control)
    for i, rho in enumerate(rhos):
        for j, length in enumerate(lengths):
            trace, _, running = (
                drawn_points(control, panel.layers[layer], (0, i, j))
                for panel, layer in zip(control.panels, (0, 0, -1), strict=True)
            )
            assert len(trace) == min(length, 300) and trace[0, 1] == -4
            assert tuple(running[-1]) == (length, average[i, j])
            if length <= 300:
                assert average[i, j] == pytest.approx(trace[:, 1].mean())
            expected = 0.4 - 4.4 * np.mean(rho ** np.arange(length))
            assert abs(average[i, j] - expected) < 5 * standard_error(rho, length)


@pytest.mark.parametrize("name", [n for n in explore.__all__ if "watch" not in n])
def test_another_run_is_another_run(name):
    control = made(name)
    firsts = {points(control, 0, 0, run)[1].tobytes() for run in range(RUNS)}
    assert len(firsts) == control.shape[0] > 1


def own_noise():
    return np.random.default_rng(1).spawn(1)[0]


def test_metropolis_is_played_as_the_sampler_ran():
    control = made("watch_metropolis")
    (theta,) = mh.metropolis(
        lambda x: -((x - 0.4) ** 2) / 2, [-1], draws=100, step_size=1.5, rng=own_noise()
    ).draws
    *_, state, ring = control.panels[0].layers
    before = -1
    for s, after in enumerate(theta):
        frame = 3 * s + 2
        ((here, height),) = drawn_points(control, state, (0, frame))
        ((there, proposed),) = drawn_points(control, ring, (0, frame))
        assert here == before and after in (here, there)
        assert np.allclose([height, proposed], stats.norm.pdf([here, there], 0.4))
        if proposed / height > 0.005:
            assert f"{proposed / height:,.2f}" in control.story[frame]
        assert ("accepted" in control.story[frame + 1]) == (after != before)
        for at, count in ((frame, s), (frame + 1, s + 1)):
            trace = drawn_points(control, control.panels[1].layers[1], (0, at))
            assert np.array_equal(trace[:, 1], theta[:count])
        before = after
    assert numbers(control)[0][-1] == f"{theta.mean():.2f}"


def trajectories(control, panel):
    """Yield each draw's sentence, its whole trajectory, and the states around it."""
    ends = [f for f, text in enumerate(control.story) if f and "leapfrog" not in text]
    lines = [x for x in panel.layers if x.mark["color"] == mh.TRANSITION]
    (state,) = [x for x in panel.layers if x.mark.get("size") == 100]
    for frame in ends:
        before, after = (
            drawn_points(control, state, (0, f))[0] for f in (frame - 1, frame)
        )
        way = drawn_points(control, lines[0], (0, frame))
        yield control.story[frame], way, before, after


def test_hmc_is_played_along_leapfrog_steps():
    control = made("watch_hmc")
    precision = np.linalg.inv([[1, 0.95], [0.95, 1]])
    played = list(trajectories(control, control.panels[1]))
    assert len(played) == 50
    for text, way, before, after in played:
        assert np.array_equal(way[0], before)
        assert np.array_equal(after, way[-1] if "HMC moves" in text else before)
        # Each second difference is the squared step size times the gradient.
        assert np.allclose(np.diff(way, 2, axis=0), -(0.2**2) * way[1:-1] @ precision)
    assert numbers(control)[2][-1] == sum(len(way) - 1 for _, way, _, _ in played)


@pytest.mark.parametrize("seed", range(5))
def test_a_divergent_trajectory_leaves_the_funnel_and_the_chain_stays(seed):
    control = explore.watch_divergence(np.random.default_rng(seed))
    played = trajectories(control, control.panels[0])
    diverged = [each for each in played if "diverged" in each[0]]
    assert len(diverged) == numbers(control)[0][-1] > 0
    for _, way, before, after in diverged:
        assert np.array_equal(before, after) and way[:, 1].min() < -0.5
    json.dumps(chart.specification(control), allow_nan=False)


@each_control
def test_the_seed_decides_the_frames_and_later_draws_are_unchanged(name):
    rng = np.random.default_rng(1)
    first, second = (getattr(explore, name)(rng) for _ in range(2))

    def heights(control):
        return [columns(x)["y"].tobytes() for p in control.panels for x in p.layers]

    assert heights(made(name)) == heights(first) != heights(second)
    assert rng.random() == np.random.default_rng(1).random()


@each_control
def test_a_bare_seed_is_refused(name):
    with pytest.raises(ValueError, match="default_rng"):
        getattr(explore, name)(1)


def marks(scene):
    """List the items of every data mark in a Vega scene, in drawing order."""
    if scene.get("role") == "mark":
        return [scene["items"]]
    return [mark for item in scene.get("items", []) for mark in marks(item)]


@each_control
def test_vega_draws_the_frame_that_the_sliders_choose(name):
    control = made(name)
    spec = chart.specification(control)
    alt.ConcatChart.validate(spec | {"datasets": {}})
    at = tuple(2 * size // 3 for size in control.shape)
    for parameter, position in zip(spec["params"], at, strict=True):
        parameter["value"] = position
    drawn = iter(marks(vl_convert.vegalite_to_scenegraph(spec)["scenegraph"]))

    for panel in control.panels:
        values, pixels = [], []
        for layer in panel.layers:
            if layer.mark["type"] == "text":
                next(drawn)  # its outline
            values += list(drawn_points(control, layer, at)[:, 1])
            pixels += [item["y"] for item in next(drawn)]
        # Height on the page is a linear function of the value, or of its logarithm.
        values = np.log(values) if panel.y.log_ticks else values
        assert np.allclose(
            np.polyval(np.polyfit(values, pixels, 1), values), pixels, atol=0.5
        )


@each_control
def test_the_display_is_complete_and_light(name):
    control = made(name)
    bundle = control._repr_mimebundle_()
    markup, _, rest = bundle["text/html"].partition(page.NOTEBOOK_ONLY)
    png = b64decode(bundle["image/png"])
    assert png.startswith(b"\x89PNG")
    assert bundle["image/png"] in rest and page.script() in rest
    assert len(markup) + len(png) < 400_000

    data = json.loads(re.search("<script.*?>(.*)</script>", markup)[1])
    shape = (data["runs"], *(len(texts) for _, texts in data["sliders"]))
    assert len(data["sliders"]) == len(control.sliders)
    assert [np.shape(x) for _, x in data["numbers"]] == [shape] * len(control.numbers)
