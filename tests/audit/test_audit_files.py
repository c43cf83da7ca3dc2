"""Real output of brms and CmdStan, read and audited, against R's answers."""

import numpy as np
import pandas as pd
import pytest
from contents import ROOT
from findings import judged

import mcmc_helpers as mh
from mcmc_audit.checks.measurements import ebfmi

DATA = ROOT / "book" / "data"

# R's answers for the two exports of tools/data/brms_example.R, by posterior 1.6.1: the
# mean, R-hat, bulk ESS and tail ESS. The last list is rstan's formula for E-BFMI.
BRMS = {
    "brms_vot.csv.gz": (
        {
            "b_aspirated": [1.126583415, 1.00189282, 2608.125349, 2183.125444],
            "sd_speaker__Intercept": [0.26295166, 1.00910928, 711.767194, 1134.66509],
            "r_speaker[s04,Intercept]": [0.03673064, 1.00383106, 774.86773, 710.70700],
        },
        [9, 2, 2, 1],
        [0.919372724, 0.804461654, 0.848683542, 0.827610306],
    ),
    "brms_vot_refit.csv.gz": (
        {
            "b_aspirated": [1.1269745715, 1.00132575, 2756.24890, 2336.50515],
            "sd_speaker__Intercept": [0.20402566, 1.00468057, 1055.52443, 1557.68873],
            "r_speaker[s04,Intercept]": [0.03355007, 1.00146887, 1068.1875, 1449.9207],
        },
        [0, 0, 0, 0],
        [0.751551540, 0.903622980, 0.830681825, 0.858694018],
    ),
}


@pytest.mark.parametrize("name", BRMS)
def test_the_brms_exports_give_rs_answers(name):
    rows, divergences, bfmi = BRMS[name]
    fit = mh.read_draws(DATA / name)
    report = mh.audit(fit)
    table = report.table.loc[list(rows), ["mean", "rhat", "ess_bulk", "ess_tail"]]
    np.testing.assert_allclose(table, list(rows.values()), rtol=1e-6)
    assert len(report.table) == 10
    assert fit["sample_stats/diverging"].sum("draw").values.tolist() == divergences
    # rstan divides the 999 squared steps by 1,000.
    assert np.allclose(ebfmi(fit["sample_stats/energy"].values) * 0.999, bfmi)
    assert [p.kind for p in report.problems] == ["divergences"] * any(divergences)
    assert judged(fit).run.depth_hits == 0


CENTRED = ["divergences", "rhat", "ess_bulk", "ess_tail", "ebfmi"]


@pytest.mark.parametrize(
    ("pattern", "run", "kinds"),
    [
        ("centered_?.csv", "centered", CENTRED),
        ("centered.nc", "centered", CENTRED),
        ("centered_draws_df.csv", "centered", ["divergences_missing", *CENTRED[1:4]]),
        ("noncentered_warmup_?.csv", "noncentered_warmup", []),
        ("brms_style.csv", "brms_style", ["divergences_missing"]),
        ("brms_style_csv2.csv", "brms_style", ["divergences_missing"]),
    ],
)
def test_the_reference_files_give_rs_answers(reference, pattern, run, kinds):
    folder = reference / "draws"
    report = mh.audit(mh.read_draws(*sorted(folder.glob(pattern))))
    expected = pd.read_csv(folder / f"expected_{run}.csv", index_col=0).drop("lp__")
    schools = {f"theta[{s}]": f"theta[{i}]" for i, s in enumerate("ABCDEFGH", 1)}
    table = report.table.rename(schools)
    assert list(table.index) == list(expected.index)
    # Rounding decides whether the two draws next to the median tie when folded.
    np.testing.assert_allclose(table.pop("rhat"), expected["rhat"], atol=1e-4)
    np.testing.assert_allclose(table, expected[table.columns], rtol=1e-7)
    assert [problem.kind for problem in report.problems] == kinds


@pytest.mark.parametrize("run", ["centered", "noncentered_warmup"])
def test_divergences_are_counted_without_the_warmup(reference, run):
    folder = reference / "draws"
    counts = pd.read_csv(folder / "expected_sampler_counts.csv", index_col="run")
    flags = mh.read_draws(*sorted(folder.glob(f"{run}_?.csv")))[
        "sample_stats/diverging"
    ]
    assert flags.shape == (4, 500)
    assert np.array_equal(flags.sum("draw"), counts.loc[run, "divergent"])
