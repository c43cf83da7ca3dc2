"""``Report.digits``: each estimate, its MCSE, and no digit more than that supports."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from contents import ROOT
from hypothesis import given
from hypothesis import strategies as st

import mcmc_helpers as mh
from mcmc_audit.checks.digits import digits, last_digit, probability, rounded_to
from mcmc_audit.checks.judging import judge
from mcmc_audit.readers import as_fit

QUANTILES = {"median": 0.5, "q2.5": 0.025, "q97.5": 0.975}


def test_the_values_and_their_errors_are_the_estimators(rng):
    x = mh.ar1(1000, rho=0.5, mu=0.4, sd=0.2, chains=4, rng=rng)
    row = mh.audit({"b": x}).digits.loc["b"]
    expected = {"mean": x.mean(), "mcse_mean": mh.mcse_mean(x)}
    expected |= {"p_positive": np.mean(x > 0), "mcse_p_positive": mh.mcse_mean(x > 0)}
    for name, prob in QUANTILES.items():
        expected[name] = np.quantile(x, prob)
        expected[f"mcse_{name}"] = mh.mcse_quantile(x, prob)
    assert row[list(expected)].to_dict() == pytest.approx(expected)
    assert (row["sd"], row["mcse_sd"]) == pytest.approx((x.std(ddof=1), mh.mcse_sd(x)))


def unit_of(text):
    return 10.0 ** Decimal(text).as_tuple().exponent


@given(st.floats(-1e3, 1e3), st.floats(1e-4, 0.24), st.integers(-30, 0))
def test_the_precision_is_the_coarsest_that_moves_two_errors_at_most(
    value, mcse, power
):
    value, mcse = value * 10.0**power, mcse * 10.0**power
    text = rounded_to(last_digit(mcse), value, mcse)
    assert abs(float(text) - value) <= 2 * mcse * (1 + 1e-6)
    if float(text):
        assert unit_of(text) / 2 <= 2 * mcse * (1 + 1e-9)
        assert 10 * unit_of(text) / 2 > 2 * mcse * (1 - 1e-9)
    else:
        assert not text.startswith("-")


@given(st.floats(-1e3, 1e3), st.floats(0, 1e3), st.integers(-9, 9))
def test_a_value_that_is_clearly_not_zero_is_never_printed_as_zero(value, mcse, last):
    text = rounded_to(last, value, mcse)
    if abs(value) > 2 * mcse:
        assert np.sign(float(text)) == np.sign(value)
    else:
        assert float(text) == round(value, -last)


@pytest.mark.parametrize("scale", [1e-3, 0.07, 1, 4])
def test_a_row_has_one_precision(rng, scale):
    row = mh.audit({"b": rng.normal(5, 1, size=(4, 1000)) * scale}).digits.loc["b"]
    texts = row[[f"text_{name}" for name in ("mean", "sd", *QUANTILES)]]
    assert set(map(unit_of, texts)) == {10.0 ** last_digit(row["mcse_mean"])}


def test_an_interval_keeps_its_ends(rng):
    wide = rng.normal(size=(4, 1000))
    low, high = np.quantile(wide, [0.025, 0.975])
    wide = -143 + 283 * (wide - low) / (high - low)
    # This one is skewed, so that its lower end is far more precise than its mean.
    skewed = rng.exponential(30, size=(4, 1000))
    skewed += 0.42 - np.quantile(skewed, 0.025)
    report = mh.audit({"wide": wide, "skewed": skewed})
    ends = report.digits[["text_q2.5", "text_q97.5"]]
    assert ends.loc["wide"].tolist() == ["-143", "140"]
    assert ends.loc["skewed", "text_q2.5"] == "0.4" and "about" not in str(report)


@pytest.mark.parametrize(
    ("share", "ess", "text"),
    [
        (0.968, 2000, "0.97"),
        (0.968, 400, "0.97"),
        (0.512, 200, "0.5"),
        (0.0003, 4000, "< 0.001"),
        (1.0, 400, "> 0.99"),
        (0.0, 100, "< 0.1"),
        (0.5, 7, ""),
        (0.5, np.nan, ""),
    ],
)
def test_a_probability_is_never_rounded_to_a_certainty(share, ess, text):
    assert probability(share, ess) == text


@given(st.floats(30, 1e6), st.sampled_from([400, 4000, 40_000]))
def test_fewer_contrary_draws_never_give_a_weaker_probability(ess, draws):
    shares = 1 - np.arange(200) / draws
    texts = [probability(share, ess) for share in shares.tolist()]
    strengths = [(float(text.lstrip("> ")), ">" in text) for text in texts]
    assert strengths == sorted(strengths, reverse=True)
    for share, (printed, bound) in zip(shares, strengths, strict=True):
        if bound:
            assert printed <= share and 1 - printed >= 3 / ess * (1 - 1e-9)
        else:
            assert abs(printed - share) <= 2 * np.sqrt(share * (1 - share) / ess)


def test_a_weak_effect_that_mixes_well_does_not_look_surer_than_a_strong_one(rng):
    strong = mh.ar1(2000, rho=0.8, mu=10, chains=4, rng=rng)
    weak = rng.normal(2.9, 1, size=(4, 2000))
    table = mh.audit({"strong": strong, "weak": weak}).digits
    assert table["text_p_positive"].tolist() == ["> 0.99", "> 0.99"]


def test_population_level_effects_come_first_and_no_quantity_is_lost():
    fit = mh.read_draws(ROOT / "book/data/brms_speakers.rds")
    posterior = fit["posterior"].to_dataset()
    fit["posterior"] = posterior[list(posterior)[::-1]]
    report = mh.audit(fit)
    assert set(report.digits.index[:2]) == {"b_Intercept", "b_aspirated"}
    assert sorted(report.digits.index) == sorted(report.table.index)
    assert np.allclose(report.digits["mean"][report.table.index], report.table["mean"])


def test_a_ratio_with_no_mean_gets_its_median_and_the_reason(rng):
    top, bottom = rng.normal(1, 1, size=(2, 4, 4000))
    report = mh.audit({"top": top, "ratio": top / bottom})
    assert report.digits["text_mean"]["top"] and not report.digits["note"]["top"]
    ratio = report.digits.loc["ratio"]
    assert not ratio["text_mean"] and "tail" in ratio["note"]
    assert f"median {ratio['text_median']}" in str(report)


def test_an_interval_is_printed_only_if_its_ends_are_steady(rng):
    top, bottom = rng.normal(size=(2, 4, 4000))
    # The second is negative 2.5% of the time, so that its lower end lies in a gap.
    gap = np.exp(top / 10) / (bottom - np.quantile(bottom, 0.025))
    report = mh.audit({"steady": top / bottom, "gap": gap})
    ends = report.digits[["text_q2.5", "text_q97.5"]]
    assert all(ends.loc["steady"]) and not any(ends.loc["gap"])
    assert "unsteady" in report.digits["note"]["gap"]
    assert "unsteady" in report.methods_paragraph()


def test_draws_whose_order_was_assumed_are_no_more_precise_than_the_effects(rng):
    slow = mh.ar1(4000, rho=0.9, chains=4, rng=rng)
    shuffled = rng.permutation(slow.ravel()).reshape(slow.shape)
    fit = as_fit({"b": slow}).with_own({"ms": shuffled}, order_assumed=["ms"])
    table = mh.Report(judge(fit)).digits
    assert table.index.tolist() == ["ms", "b"]
    scale = table["mcse_mean"]["ms"] / mh.mcse_mean(shuffled)
    assert scale > 3
    assert table["mcse_q2.5"]["ms"] == pytest.approx(
        scale * mh.mcse_quantile(shuffled, 0.025)
    )


def test_what_has_no_error_gets_no_digits_and_a_count_keeps_its_ends(rng):
    coin = rng.integers(0, 2, size=(4, 1000))
    table = mh.audit({"coin": coin, "bad": coin * np.nan}).digits
    assert table.loc["coin", ["text_q2.5", "text_q97.5"]].tolist() == ["0.00", "1.00"]
    assert set(table.filter(like="text_").loc["bad"]) == {""}
    assert set(mh.audit(coin[:, :5]).digits.filter(like="text_").iloc[0]) == {""}


def test_a_run_whose_chains_disagree_offers_no_digits_in_its_summary(rng):
    x = rng.normal(size=(4, 1000))
    assert "97.5%" in str(mh.audit(x))
    assert "97.5%" not in str(mh.audit(x + [[0], [0], [0], [3]]))


def test_the_errors_of_pooled_imputations_match_the_spread_over_runs(rng):
    runs = 200
    x = rng.normal(size=(4, 500, runs)) + np.array([0, 0, 1.5, 1.5])[:, None, None]
    fit = as_fit({"b": x})
    rows = digits(judge(replace(fit, record=replace(fit.record, imputations=2))))
    for name in ("mean", *QUANTILES, "p_positive"):
        values, errors = np.transpose([row[name][:2] for row in rows])
        # An SD from 200 runs has a relative error of 5%; allow five of those.
        assert errors.mean() == pytest.approx(values.std(), rel=0.25)


@pytest.mark.filterwarnings("error")
def test_a_single_draw_supports_no_digit():
    assert mh.audit(np.ones((1, 1))).digits["text_mean"].tolist() == [""]
