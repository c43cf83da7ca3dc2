"""``Report.digits``: each estimate, its MCSE, and no digit more than that supports."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from contents import ROOT
from hypothesis import given
from hypothesis import strategies as st

import mcmc_helpers as mh
from mcmc_audit.checks.digits import digits, supported, supported_share
from mcmc_audit.checks.measuring import measure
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
    # The ends are less precise than the mean, and get a digit fewer.
    assert row["mcse_mean"] < 0.01 / 1.5 < row["mcse_q97.5"] * 1.5
    assert row["text_q97.5"] == "0.8"


@given(st.floats(-1e3, 1e3), st.floats(1e-4, 0.49), st.integers(-30, 0))
def test_the_last_digit_is_the_finest_that_covers_two_errors(value, mcse, power):
    value, mcse = value * 10.0**power, mcse * 10.0**power
    text = supported(value, mcse)
    unit = 10.0 ** Decimal(text).as_tuple().exponent
    if float(text):
        assert unit / 10 < 2 * mcse * (1 + 1e-9) and 2 * mcse <= unit * (1 + 1e-9)
    assert abs(float(text) - value) <= 10 * mcse * (1 + 1e-9)
    assert not text.startswith("-") or float(text) < 0


def test_a_large_value_that_is_clearly_not_zero_is_not_rounded_to_it():
    assert [supported(x, 88) for x in (470, -470, 30, 1470)] == [
        "500",
        "-500",
        "0",
        "1000",
    ]


@pytest.mark.parametrize(
    ("share", "mcse", "ess", "text"),
    [
        (0.968, 0.004, 2000, "0.97"),
        (0.968, 0.012, 200, "> 0.9"),
        (0.0003, 0.0003, 4000, "< 0.001"),
        (1.0, np.nan, 400, "> 0.99"),
        (0.0, np.nan, 100, "< 0.1"),
        (0.5, 0.2, 7, ""),
    ],
)
def test_a_probability_is_never_rounded_to_a_certainty(share, mcse, ess, text):
    assert supported_share(share, mcse, ess) == text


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


def test_what_has_no_error_gets_no_digits_and_a_count_keeps_its_own(rng):
    coin = rng.integers(0, 2, size=(4, 1000))
    table = mh.audit({"coin": coin, "bad": coin * np.nan}).digits
    assert table.loc["coin", ["text_q2.5", "text_q97.5"]].tolist() == ["0", "1"]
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
    rows = digits(measure(replace(fit, record=replace(fit.record, imputations=2))))
    for name in ("mean", *QUANTILES, "p_positive"):
        values, errors = np.transpose([row[name][:2] for row in rows])
        # An SD from 200 runs has a relative error of 5%; allow five of those.
        assert errors.mean() == pytest.approx(values.std(), rel=0.25)


@pytest.mark.filterwarnings("error")
def test_a_single_draw_supports_no_digit():
    assert mh.audit(np.ones((1, 1))).digits["text_mean"].tolist() == [""]
