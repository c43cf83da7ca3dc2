"""R's saved fits give R's own numbers and settings, and other objects are named."""

import csv
import gzip
import lzma
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mcmc_helpers as mh
from mcmc_audit.model import POPULATION
from mcmc_audit.readers import as_fit, fits_in, read_fit

# tools/data/format_samples.R made these.
SAMPLES = Path(__file__).parent / "formats"


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


ANSWERS = rows_of(SAMPLES / "answers.csv")
FILES = list(dict.fromkeys(row["file"] for row in ANSWERS))


def paths_of(files, folder=SAMPLES):
    return [folder / name for name in files.split()]


def flat(fit):
    effects = [x for x in fit.model.quantities if x.role in POPULATION]
    return [x.label for x in effects if x.prior == ""]


@pytest.mark.parametrize("files", FILES)
def test_every_draw_is_where_r_has_it(files):
    fit = read_fit(*paths_of(files)).with_lp()
    answers = [row for row in ANSWERS if row["file"] == files]
    assert sorted(fit.labels) == sorted(row["variable"] for row in answers)
    assert fit.shape == (int(answers[0]["chains"]), int(answers[0]["draws"]))
    for row in answers:
        x = fit.quantity(fit.labels.index(row["variable"]))
        theirs = [float(row[key]) for key in ("first", "last", "mean")]
        assert_allclose([x[0, 0], x[-1, -1], x.mean()], theirs, rtol=1e-12)
    if answers[0]["divergences"]:
        assert fit.statistics["diverging"].sum() == int(answers[0]["divergences"])


@pytest.mark.parametrize(
    "files", ["brm_multiple.rds", "rstanarm.rds", "workspace.RData", "mrbayes.run1.p"]
)
def test_a_datatree_and_its_netcdf_lose_nothing(files, tmp_path):
    fit, tree = read_fit(*paths_of(files)), mh.read_draws(*paths_of(files))
    assert as_fit(tree).record.files == fit.record.files
    tree.to_netcdf(tmp_path / "fit.nc")
    assert str(SAMPLES).encode() not in (tmp_path / "fit.nc").read_bytes()
    for again in (as_fit(tree), read_fit(tmp_path / "fit.nc")):
        assert (
            replace(again.record, files=fit.record.files, flat_priors=()) == fit.record
        )
        assert flat(again) == flat(fit)
        for ours, theirs in ((again, fit), (again.warmup, fit.warmup)):
            assert (ours is None) == (theirs is None)
            if ours is not None:
                assert ours.labels == theirs.labels
                np.testing.assert_equal(ours.arrays, theirs.arrays)
                np.testing.assert_equal(ours.statistics, theirs.statistics)


RECORDS = {
    "brms.rds": dict(
        program="brms",
        backend="rstan",
        sampler="NUTS",
        formula="vot ~ aspirated + (1 | speaker)",
        family="lognormal",
        link="identity",
        warmup=40,
        thin=3,
        adapt_delta=0.6,
        max_depth=4,
        seeds=("7", "7"),
        chain_ids=(1, 2),
        files=("brms.rds",),
    ),
    "brms_cmdstanr.rds": dict(
        backend="cmdstanr",
        formula="vot ~ aspirated, sigma ~ aspirated",
        adapt_delta=0.9,
        max_depth=6,
    ),
    "rstanarm.rds": dict(
        program="rstanarm",
        formula="I(vot > 30) ~ aspirated + (1 | speaker)",
        link="probit",
        max_depth=15,
        log_density="log-posterior",
    ),
    "rstan_1.csv rstan_2.csv": dict(
        program="rstan", warmup=20, thin=3, chain_ids=(1, 2), digits=6
    ),
    "cmdstanr.rds": dict(program="cmdstanr", warmup=30, max_depth=10),
    "draws_df.rds": dict(from_stan=True, warmup=None),
    "coda.rds": dict(program="coda", from_stan=False, warmup=30, thin=5),
    "mcmcglmm.rds": dict(
        formula="vot ~ aspirated, random = ~speaker",
        population=("(Intercept)", "aspirated"),
    ),
    "workspace.RData": dict(name="named"),
}


@pytest.mark.parametrize("files", RECORDS)
def test_the_record_has_what_was_typed(files):
    record = read_fit(*paths_of(files)).record
    assert {key: getattr(record, key) for key in RECORDS[files]} == RECORDS[files]


def test_saved_warmup_is_kept_apart_with_its_statistics():
    fit = read_fit(SAMPLES / "brms.rds")
    assert fit.warmup.shape == (2, 14)  # 40 steps, thinned by 3
    assert np.ptp(fit.warmup.statistics["step_size"], axis=1).all()
    assert not np.ptp(fit.statistics["step_size"], axis=1).any()
    assert fit.statistics["reached_max_treedepth"].any()


def test_imputations_are_parted():
    whole = read_fit(SAMPLES / "brm_multiple.rds")
    parts = whole.by_imputation()
    assert [part.record.chain_ids for part in parts] == [(1, 2)] * 3
    assert np.array_equal(parts[2].quantity(0), whole.quantity(0)[4:])
    some = mh.read_draws(SAMPLES / "brm_multiple.rds").isel(chain=[0, 1, 2])
    assert as_fit(some).record.imputations == 1


def test_several_fits_in_one_file_are_never_pooled_or_chosen_from():
    found = fits_in(SAMPLES / "several.RData")
    assert [name for name, _ in found] == ["models$short", "models[[2]]", "named"]
    assert found[1][1]().record.program == "coda"
    with pytest.raises(ValueError, match=r"holds 3 fits \(models\$short"):
        mh.read_draws(SAMPLES / "several.RData")


@pytest.mark.parametrize(
    ("file", "what"),
    [
        ("meanfield.rds", "variational"),
        ("rstan_vb.csv", "variational"),
        ("fixed_param.rds", "fixed_param"),
    ],
)
def test_what_is_not_mcmc_is_refused_by_name(file, what):
    with pytest.raises(ValueError, match=f"{file}: .*{what}.*not MCMC"):
        mh.read_draws(SAMPLES / file)


def test_the_contents_tell_the_format_and_not_the_name(tmp_path):
    data = lzma.decompress((SAMPLES / "brms.rds").read_bytes())
    for name, content in {"fit": data, "fit.csv.gz": gzip.compress(data)}.items():
        (tmp_path / name).write_bytes(content)
        assert read_fit(tmp_path / name).record.program == "brms"


def test_burn_in_is_only_for_draws_that_do_not_mark_their_warmup():
    whole, fit = (read_fit(SAMPLES / "coda.rds", burn_in=x) for x in (None, 0.25))
    assert np.array_equal(fit.quantity(1), whole.quantity(1)[:, 5:])
    assert (fit.record.warmup, fit.warmup.shape) == (30 + 5 * 5, (2, 5))
    with pytest.raises(ValueError, match="marks its own warmup"):
        read_fit(SAMPLES / "brms.rds", burn_in=0.25)


def test_numpy_is_all_that_any_format_needs(tmp_path):
    mh.read_draws(SAMPLES / "brms.rds").to_netcdf(tmp_path / "fit.nc")
    (tmp_path / "fit.csv").write_text("mu,.chain,.iteration\n0.5,1,1\n")
    files = [SAMPLES / name for name in ("brms.rds", "rstan_1.csv", "beast2.log")]
    program = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "scipy", "xarray", "matplotlib", "h5py"]))
from mcmc_audit.readers import read_fit
for path in sys.argv[1:]:
    fit = read_fit(path)
    print(fit.labels, fit.record.program, [x.sum().round(6) for x in fit.arrays])
"""
    command = [sys.executable, "-c", program, *files, *sorted(tmp_path.iterdir())]
    lines = subprocess.check_output(command, text=True).splitlines()
    assert len(lines) == 5 and lines[0] == lines[4] and "BEAST" in lines[2]


def test_the_reference_files_give_posteriors_means(reference):
    cases = [(reference / "fits", row) for row in rows_of(reference / "fits/cases.csv")]
    formats = reference / "formats"
    cases += [(formats, row) for row in rows_of(formats / "cases.csv")]
    for folder, case in cases:
        paths = paths_of(case["file"], folder)
        if case.get("right_outcome", "").startswith("refuse"):
            with pytest.raises(ValueError, match="variational|data frame|lme4"):
                read_fit(*paths)
            continue
        fit = read_fit(*paths).with_lp()
        expected = rows_of(folder / f"{paths[0].stem.removesuffix('_1')}.expected.csv")
        assert {x: fit.quantity(i).mean() for i, x in enumerate(fit.labels)} == (
            pytest.approx({row["variable"]: float(row["mean"]) for row in expected})
        )


CONTAINED = {
    "$tibble$fit[[1]]": "coda",
    "$tibble$fit[[2]]": "coda",
    "$by$Lily": "coda",
    "$by$Naima": "coda",
    "$environment$forced": "coda",
    "$environment$stan": "cmdstanr",
    "$again": "cmdstanr",
    "$formats[[1]]": "cmdstanr",
    "$formats[[2]]": "cmdstanr",
    "$partly_read": "only 1 of its 8 quantities.*save_object",
    "$runs$a and $runs$c": "MCMCglmm",
    "$runs$b": "MCMCglmm",
    "$runjags": "JAGS",
    "$r2jags": "",
    "$ulam[[1]]": "cmdstanr",
    "$ulam[[2]]": 'class "ulam", which we cannot read',
}


def test_every_fit_in_a_container_is_read_or_named():
    found = dict(fits_in(SAMPLES / "containers.rds"))  # from model_samples.R
    assert list(found) == list(CONTAINED)
    for name, expected in CONTAINED.items():
        if " " in expected:
            with pytest.raises(ValueError, match=expected):
                found[name]()
            continue
        fit = found[name]()
        assert fit.program.name == expected
        if expected != "MCMCglmm":
            alone = read_fit(
                SAMPLES / ("cmdstanr.rds" if fit.can_diverge else "coda.rds")
            )
            assert np.array_equal(np.dstack(fit.arrays), np.dstack(alone.arrays))
            np.testing.assert_equal(fit.statistics, alone.statistics)
    assert found["$by$Naima"]().record.place == "[[2]][[2]]"
    pooled = found["$runs$a and $runs$c"]().record
    assert (pooled.warmups, pooled.thins, pooled.thin) == ((30, 100), (5, 10), None)
    assert pooled.pooled and not found["$runjags"]().record.pooled


@pytest.mark.parametrize(("file", "said"), [("brms.rds", True), ("coda.rds", False)])
def test_a_report_says_if_the_data_were_left_behind(file, said, tmp_path):
    tree = mh.read_draws(SAMPLES / file)
    tree.to_netcdf(path := tmp_path / "fit.nc")
    before, after = (" ".join(mh.audit(x).notes) for x in (tree, mh.read_draws(path)))
    assert "without their data" not in before
    assert ("without their data" in after) == said


@pytest.mark.parametrize("files", ["brms.rds", "mcmcglmm.rds"])
def test_a_netcdf_file_from_the_first_release_opens_whole(files):
    """That release wrote these, with read_draws(files).to_netcdf(...)."""
    path = SAMPLES / files.replace(".rds", "_release_1.nc")
    fit = read_fit(SAMPLES / files)
    for old in (read_fit(path), as_fit(mh.read_draws(path))):
        assert (old.labels, flat(old)) == (fit.labels, flat(fit))
        np.testing.assert_equal(old.arrays, fit.arrays)
        np.testing.assert_equal(old.statistics, fit.statistics)
        np.testing.assert_equal(*(x.warmup and x.warmup.arrays for x in (old, fit)))
        assert [x.role for x in old.model.quantities] == [
            x.role for x in fit.model.quantities
        ]
        unlike = {"files": (), "flat_priors": (), "population": ()}
        assert replace(old.record, **unlike) == replace(fit.record, **unlike)


@pytest.mark.parametrize("files", ["brms.rds", "rstanarm.rds", "brm_multiple.rds"])
def test_read_draws_leads_to_the_same_report_as_the_file(files):
    direct, by_tree = (mh.audit(f(SAMPLES / files)) for f in (read_fit, mh.read_draws))
    assert str(by_tree) == str(direct)
    assert by_tree.methods_paragraph() == direct.methods_paragraph()
