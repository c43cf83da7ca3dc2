"""The estimators against hand calculation, closed forms and ArviZ."""

from functools import partial

import numpy as np
import pytest
from arviz_stats.base import array_stats
from estimators import ESTIMATORS
from numpy.testing import assert_allclose
from scipy import stats

import mcmc_helpers as mh
from mcmc_helpers.estimators._beta import beta_quantile
from mcmc_helpers.estimators.ranks import normal_scores

ARVIZ = {
    "rhat": array_stats.rhat,
    "rhat_split": partial(array_stats.rhat, method="split"),
    "rhat_classic": partial(array_stats.rhat, method="identity"),
    "ess_bulk": partial(array_stats.ess, method="bulk"),
    "ess_tail": partial(array_stats.ess, method="tail", prob=(0.05, 0.95)),
    "ess_mean": partial(array_stats.ess, method="mean"),
    "mcse_mean": partial(array_stats.mcse, method="mean"),
    "mcse_sd": partial(array_stats.mcse, method="sd"),
    "mcse_q5": partial(array_stats.mcse, method="quantile", prob=0.05),
    "mcse_q50": partial(array_stats.mcse, method="quantile", prob=0.5),
    "mcse_q90": partial(array_stats.mcse, method="quantile", prob=0.9),
}


# The half chains are of even length. Where they are odd and Geyer's sum runs to the
# end, ArviZ adds one more pair of lags than R's posterior, which we follow.
@pytest.mark.parametrize("name", ARVIZ)
@pytest.mark.parametrize(("chains", "draws"), [(4, 60), (2, 500), (3, 6000)])
def test_equals_arviz_on_quantities_that_mix_at_every_speed(name, chains, draws, rng):
    rhos = [0.999, 0, 0.9, -0.5, 0.99, 0.6, 0.97]
    x = np.stack([mh.ar1(draws, rho=r, chains=chains, rng=rng) for r in rhos], axis=-1)
    expected = ARVIZ[name](x, chain_axis=0, draw_axis=1)
    assert_allclose(ESTIMATORS[name](x), expected, rtol=1e-8)


def test_equals_arviz_on_short_runs_where_the_lags_often_run_out(rng):
    x = rng.normal(size=(4, 16, 100))
    assert_allclose(mh.ess_mean(x), ARVIZ["ess_mean"](x, 0, 1), rtol=1e-8)


def test_equals_arviz_on_a_run_larger_than_any_block(rng):
    x = mh.ar1(260_000, rho=0.9, chains=4, rng=rng)
    assert mh.ess_mean(x) == pytest.approx(ARVIZ["ess_mean"](x), rel=1e-8)


@pytest.mark.parametrize("size", [1, 2, 7, 8])
def test_normal_scores_of_any_number_of_draws(size):
    expected = stats.norm.ppf((np.arange(size, 0, -1) - 3 / 8) / (size + 1 / 4))
    assert_allclose(normal_scores(-np.arange(size)[None, None])[0, 0], expected)


@pytest.mark.parametrize("prob", [1e-6, 0.001, 0.025, 0.5, 0.9, 0.9999])
def test_beta_quantiles_equal_scipys_for_any_ess(prob):
    ess = np.geomspace(0.5, 1e8, 200)
    p, a, b = np.array([[0.1586553], [0.8413447]]), ess * prob + 1, ess * (1 - prob) + 1
    error = beta_quantile(p, a, b) - stats.beta.ppf(p, a, b)
    assert np.abs(error / stats.beta.std(a, b)).max() < 1e-8


def test_classic_rhat_by_hand():
    # W = 1 and B = 3 * 2, so R-hat squared is 2/3 + 6/3.
    assert mh.rhat([[1, 2, 3], [3, 4, 5]], "classic") == pytest.approx(np.sqrt(8 / 3))


def test_splitting_drops_the_middle_of_an_odd_chain():
    assert mh.rhat([1, 2, 3, 99, 3, 4, 5], "split") == pytest.approx(np.sqrt(8 / 3))


def test_rhat_is_below_one_when_the_means_agree_exactly():
    assert mh.rhat([[1, 2, 3], [3, 1, 2]], "classic") == pytest.approx(np.sqrt(2 / 3))


@pytest.mark.parametrize("decimals", [0, 1, 3, 12])
@pytest.mark.parametrize("draws", [200, 201])
def test_rank_diagnostics_are_the_plain_ones_of_normal_scores(decimals, draws, rng):
    x = np.round(mh.ar1(draws, rho=0.5, chains=(3, 20), rng=rng), decimals)
    x[0, :, ::2] *= 2  # so that folding decides some of the R-hats

    def scores(values):
        kept = np.concatenate([values[:, :100], values[:, -100:]], axis=1)
        ranks = stats.rankdata(kept.reshape(600, -1), axis=0).reshape(kept.shape)
        return stats.norm.ppf((ranks - 3 / 8) / (600 + 1 / 4))

    folded = np.abs(x - np.median(x, axis=(0, 1)))
    larger = np.maximum(mh.rhat(scores(x), "split"), mh.rhat(scores(folded), "split"))
    assert_allclose(mh.rhat(x), larger, rtol=1e-12)
    assert_allclose(mh.ess_bulk(x), mh.ess_mean(scores(x)), rtol=1e-10)


# For long runs of AR(1) the truth is known. These estimators have a small-sample bias
# of their own, so the bound is a stated accuracy: 5%, where chance is under 1%.
@pytest.mark.parametrize("rho", [-0.3, 0, 0.5, 0.8])
def test_long_runs_approach_the_closed_forms(rho, rng):
    x = mh.ar1(5000, rho=rho, sd=3, chains=(4, 60), rng=rng)
    ess = 20_000 * (1 - rho) / (1 + rho)
    ess_of_squares = 20_000 * (1 - rho**2) / (1 + rho**2)
    # Two normals with correlation r are on one side of the median with
    # correlation (2 / pi) arcsin(r).
    tau_of_median = 1 + 4 / np.pi * np.arcsin(rho ** np.arange(1, 200)).sum()
    exact = {
        "ess_mean": ess,
        "ess_bulk": ess,
        "mcse_mean": 3 / np.sqrt(ess),
        "mcse_sd": 3 / np.sqrt(2 * ess_of_squares),
        "mcse_q50": 3 * np.sqrt(np.pi / 2 * tau_of_median / 20_000),
    }
    for name, value in exact.items():
        assert ESTIMATORS[name](x).mean() == pytest.approx(value, rel=0.05), name


def test_ess_is_capped_for_chains_that_alternate(rng):
    x = mh.ar1(250, rho=-0.9, chains=4, rng=rng)
    assert mh.ess_mean(x) == pytest.approx(1000 * np.log10(1000))


def test_a_chain_that_only_alternates_is_worth_half_its_draws():
    assert mh.ess_mean([0, 1] * 50) == 50  # as R's posterior gives


def test_stuck_chains_have_an_infinite_rhat_and_next_to_no_ess():
    x = np.repeat([[0.1], [0.7], [1.3], [2.9]], 100, axis=1)
    for method in ("rank", "split", "classic"):
        assert mh.rhat(x, method) == np.inf
    assert mh.ess_bulk(x) == pytest.approx(400 / 92)  # as R's posterior gives


def test_tail_ess_needs_both_tails(rng):
    assert np.isnan(mh.ess_tail(np.minimum(rng.normal(size=400), 1)))


def test_two_equally_common_values_leave_nothing_to_fold():
    x = np.repeat([[0], [1]], 100, axis=1)
    assert np.isnan(mh.rhat(x))  # as in R's posterior
    assert mh.rhat(x, "split") == np.inf
