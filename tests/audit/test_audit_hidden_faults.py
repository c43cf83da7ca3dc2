"""Faults that R-hat and ESS do not show, each beside healthy runs that look like it."""

import runpy

import numpy as np
import pandas as pd
import pytest
from contents import ROOT
from findings import judged, numbers

import mcmc_helpers as mh
from mcmc_audit.checks.copies import echoes_in_pairs

SHAPE = (4, 1000)


def chains(rng, shape=SHAPE, rho=0.2):
    return mh.ar1(shape[1], rho=rho, chains=(shape[0], *shape[2:]), rng=rng)


def problems(draws):
    return {problem.kind: problem for problem in judged(draws).problems}


def which(problem):
    return numbers(problem.seen[0]["chains"])


def stan(rng, **columns):
    record = {"lp__": chains(rng) - 460, "divergent__": np.zeros(SHAPE)}
    return {"mu": chains(rng)} | record | columns


def saved(draws, folder, number_format):
    table = pd.DataFrame({name: x.ravel() for name, x in draws.items()})
    table[".chain"], table[".iteration"] = np.indices(SHAPE).reshape(2, -1) + 1
    table.to_csv(folder / "fit.csv", index=False, float_format=number_format)
    return mh.read_draws(folder / "fit.csv")


def test_every_reference_run_comes_out_right(reference):
    runs = runpy.run_path(reference / "runs.py")
    for name, (case, expected) in runs["CASES"].items():
        assert runs["outcome"](case)[0] in expected.split("_or_"), name


def test_the_log_density_is_judged_but_is_no_row_of_the_table(rng):
    draws = stan(rng)
    draws["lp__"][3] -= 20
    report = mh.audit(draws)
    found = {problem.kind: problem.parameters for problem in report.problems}
    assert found["rhat"] == found["ess_bulk"] == ["lp__"]
    assert list(report.table.index) == ["mu"]


@pytest.mark.parametrize("shape", [(2, 300), SHAPE, (4, 997), (16, 1000), (4, 5000)])
@pytest.mark.parametrize("shift", [0, 1, 7, 60])
@pytest.mark.parametrize("noise", [0, 0.1])
def test_a_shifted_copy_of_one_chain_in_one_quantity_fails(rng, shape, shift, noise):
    x = chains(rng, (*shape, 5))
    x[-1, :, 3] = np.roll(x[0, :, 3], shift) + noise * rng.normal(size=shape[1])
    found = problems(x)["copies"]
    assert found.parameters == ["x[3]"]
    assert which(found) == [1, shape[0]]


@pytest.mark.parametrize("r", [0.6, -0.9])
def test_two_of_many_chains_that_are_only_correlated_fail(rng, r):
    x = chains(rng, (64, 1000))
    x[40] = r * x[2] + np.sqrt(1 - r**2) * x[40]
    assert which(problems(x)["copies"]) == [3, 41]


@pytest.mark.parametrize(("length", "lag"), [(500, 500), (100, 333), (40, 40)])
def test_a_replayed_stretch_of_one_chain_fails(rng, length, lag):
    x = chains(rng)
    x[2, lag : lag + length] = x[2, :length]
    found = problems(x)["copies"]
    assert found.seen[0].name == "replays" and which(found) == [3]


@pytest.mark.parametrize("shape", [(6, 400), (8, 500), (32, 1000), (64, 1000)])
def test_a_rough_copy_of_half_of_one_of_many_chains_fails(rng, shape):
    x, half = chains(rng, shape), shape[1] // 2
    x[-1, :half] = x[1, half:] + 0.1 * rng.normal(size=half)
    assert which(problems(x)["copies"]) == [2, shape[0]]


@pytest.mark.parametrize("rho", [-0.999, -0.9, 0, 0.999])
def test_no_pair_of_many_independent_chains_is_a_copy(rng, rho):
    assert not echoes_in_pairs(chains(rng, (32, 1000), rho), 0.001).any()


@pytest.mark.parametrize("shape", [SHAPE, (3, 701)])
def test_a_copy_in_reverse_fails(rng, shape):
    x = chains(rng, (*shape, 3))
    x[2, :, 1] = x[0, ::-1, 1]
    found = problems(x)["copies"]
    assert found.parameters == ["x[1]"]
    assert which(found) == [1, 3]


@pytest.mark.parametrize(
    ("name", "from_brms"),
    [
        ("r_word[cat,stress]", True),
        ("bsp_moage", True),
        ("simo_moage1[1]", True),
        ("sds_stime_1", True),
        ("sdgp_gptime", True),
        ("r_word[1,2]", False),
        ("sds_total", False),
    ],
)
def test_any_name_of_brms_needs_the_samplers_record(rng, name, from_brms):
    assert ("divergences_missing" in problems({name: chains(rng)})) == from_brms


@pytest.mark.parametrize("period", [10, 100])
def test_chains_that_go_round_in_a_cycle_fail(rng, period):
    assert "copies" in problems(np.tile(chains(rng, (4, period)), 2000 // period))


@pytest.mark.parametrize("walkers", [8, 32, 128])
@pytest.mark.parametrize(("rho", "apart"), [(0.1, 5), (0.99, 0)])
def test_swapped_axes_fail_and_are_named(rng, walkers, rho, apart):
    x = chains(rng, (walkers, 600), rho) + apart * (np.arange(walkers) % 2)[:, None]
    assert any(p.fact("swap_axes") for p in problems(x.T).values())


@pytest.mark.parametrize("rho", [-0.99, -0.9, 0.999])
def test_a_chain_with_a_long_memory_is_no_copy_of_itself(rng, rho):
    assert "copies" not in problems(chains(rng, (4, 5000, 3), rho))


def test_a_trend_that_the_chains_share_makes_no_copies(rng):
    assert "copies" not in problems(chains(rng) + np.linspace(0, 30, 1000))


@pytest.mark.parametrize("where", [np.s_[0, 350:650], np.s_[3, -100:], np.s_[:, :150]])
@pytest.mark.parametrize("jitter", [0, 1e-7])
def test_a_freeze_in_one_of_many_quantities_fails(rng, where, jitter):
    x = chains(rng, (*SHAPE, 30))
    x[..., 17][where] = 0.1 + jitter * rng.normal(size=SHAPE)[where]
    assert problems(x)["stuck"].parameters == ["x[17]"]


def test_a_freeze_is_told_from_the_repeats_of_metropolis(rng):
    run = mh.metropolis(
        lambda x: -(x**2) / 2, [-1, 0, 1, 2], draws=5000, step_size=5, rng=rng
    )
    assert not problems(run)
    x = run.draws.copy()
    x[1, 1000:1400] = x[1, 1000]
    assert which(problems(x)["stuck"]) == [2]


def test_resting_at_a_usual_value_is_no_freeze(rng):
    slab = chains(rng, rho=0.7) > 2.3
    draws = {"mu": chains(rng), "in": slab, "beta": slab * rng.normal(size=SHAPE)}
    assert "stuck" not in problems(draws)


@pytest.mark.parametrize(("start", "rho"), [(300, 0.5), (30, 0.5), (1e4, 0.1)])
def test_a_way_in_that_ranks_hide_fails(rng, start, rho):
    x = mh.ar1(1000, rho=rho, start=start * np.array([1, -1, 1, -1]), chains=4, rng=rng)
    assert mh.rhat(x) < 1.01
    report = mh.audit(x)
    assert [problem.kind for problem in report.problems] == ["warmup_left_in"]
    assert report.causes[0].kind == "short_warmup"


def test_a_step_size_that_settles_gives_warmup_away_and_jitter_does_not(rng):
    step = rng.uniform(0.1, 0.2, SHAPE)
    assert not problems(stan(rng, stepsize__=step))
    step[:, 300:] = 0.15
    found = problems(stan(rng, stepsize__=step))
    assert found["warmup_left_in"].fact("still_tuning")["draws"] == 300


def test_a_quantity_with_no_mean_is_sent_to_its_median(rng):
    a, b = chains(rng), chains(rng)
    for heavy in (a / b, 1 / b**2, 1e6 + a / (0.5 + b)):
        report = mh.audit({"a": a, "heavy": heavy})
        (found,) = report.problems
        assert (found.kind, found.parameters) == ("heavy_tail", ["heavy"])
        assert report.verdict == "usable" and "median" in found.remedy
    assert not problems({"heavy": a / b, "divergent__": a > 3})["heavy_tail"].cure


def test_an_interval_is_vouched_for_only_if_its_ends_are_steady(rng):
    fit = mh.read_draws(ROOT / "book/data/lexdec_words_draws.rds").posterior
    found = problems({"ratio": -fit["b_freq"].values / fit["b_len"].values})
    end = found["heavy_tail"].fact("unsteady_end")
    assert end["end"] == 0.025 and end["low"] < -15 and end["high"] > 0
    assert found["heavy_tail"].fact("median_alone")
    x = chains(rng)
    x[2, 400] = 200
    assert not problems(x)["heavy_tail"].fact("median_alone")


def test_a_collapsed_step_size_is_not_taken_for_rounding(rng, tmp_path):
    dead = np.array([[1.4], [1.5], [1.6], [1.7]]) + 4e-6 * chains(rng, rho=0.99)
    draws = stan(rng, mu=dead, stepsize__=np.full(SHAPE, 1e-9))
    found = judged(saved(draws, tmp_path, "%.6g"))
    assert found.problems[0].fact("step_collapsed") and not found.causes
    assert "rounding" not in [problem.kind for problem in found.problems]


def test_one_wild_draw_in_mid_run_fails(rng):
    x = chains(rng)
    x[2, 400] = 200
    assert list(problems(x)) == ["heavy_tail"]


def test_long_tails_with_a_variance_pass(rng):
    size = (*SHAPE, 20)
    draws = {"t": rng.standard_t(3, size), "sd": rng.lognormal(size=size)}
    assert not problems(draws | {"count": rng.negative_binomial(0.3, 0.05, size)})


@pytest.mark.parametrize(
    ("centre", "sd", "number_format"),
    [(20_000, 0.1, "%.6g"), (2e6, 8, "%.6g"), (600, 0.1, "%.4g"), (0.3, 0.01, "%.2f")],
)
def test_coarse_rounding_fails_and_all_the_digits_pass(
    rng, tmp_path, centre, sd, number_format
):
    draws = {"mu": chains(rng), "total": centre + sd * chains(rng)}
    found = problems(saved(draws, tmp_path, number_format))
    assert found["rounding"].parameters == ["total"]
    assert not problems(saved(draws, tmp_path, "%.17g"))


def test_rounding_that_hides_a_low_ebfmi_fails(rng, tmp_path):
    draws = stan(rng, energy__=2.4e6 + 8 * chains(rng, rho=0.91))
    assert list(problems(saved(draws, tmp_path, "%.17g"))) == ["ebfmi"]
    assert problems(saved(draws, tmp_path, "%.6g"))["rounding"].fact("rounded_energy")


def test_discrete_quantities_are_not_taken_for_rounded_ones(rng, tmp_path):
    k = rng.binomial(10, 0.3, SHAPE)
    draws = stan(rng, count=k, share=k / 10, year=1990 + k, ms=10 * k)
    assert not problems(draws)
    assert not problems(saved(draws, tmp_path, "%.6g"))


@pytest.mark.parametrize(("share", "fails"), [(1, True), (0.3, True), (0.02, False)])
@pytest.mark.parametrize("column", ["treedepth__", "n_leapfrog__"])
def test_trees_piled_up_at_an_unrecorded_limit_fail(rng, share, fails, column):
    depth = np.where(rng.random(SHAPE) < share, 12, 9)
    record = {column: depth if column == "treedepth__" else 2**depth - 1}
    assert list(problems(stan(rng, **record))) == ["tree_depth"] * fails


@pytest.mark.parametrize("start", [400, 975])
def test_one_long_excursion_does_not_pass(rng, start):
    x = chains(rng)
    x[1, start : start + 25] += 18
    assert "heavy_tail" in [each.kind for each in judged({"x": x}).problems]


def test_an_end_that_lies_beside_a_gap_is_unsteady(rng):
    # 2.1% of the draws are far below zero, and another run may well have 2.6%.
    below = rng.permutation(4000).reshape(4, 1000) < 84
    ratio = 5 / (abs(rng.normal(2, 1, (4, 1000))) * np.where(below, -0.1, 1))
    (problem,) = judged({"ratio": ratio}).problems
    assert problem.fact("unsteady_end")["end"] == 0.025


def test_an_sd_that_rests_on_one_draw_is_not_printed(rng):
    x = rng.lognormal(size=(4, 1000))
    x[2, 300] = 400
    assert mh.audit({"x": x}).digits["text_sd"]["x"] == ""
