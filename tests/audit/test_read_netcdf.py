"""ArviZ's netCDF files, as PyMC and Bambi save them."""

import numpy as np
import pytest
import xarray as xr

import mcmc_helpers as mh
from mcmc_audit.readers import as_fit, files, read_fit

AXES = ("chain", "draw")


@pytest.fixture
def fit(rng):
    diverging = np.zeros((4, 500), dtype=bool)
    diverging[2, :3] = True
    posterior = xr.Dataset(
        {"f1": ((*AXES, "vowel"), rng.normal(size=(4, 500, 2)))},
        {"vowel": ["ɪ", "ʊ"]},
        {"inference_library": "pymc", "tuning_steps": 700},
    )
    return xr.DataTree.from_dict(
        {
            "posterior": posterior,
            "warmup_posterior": posterior + 1000,
            "sample_stats": xr.Dataset({"diverging": (AXES, diverging)}),
        }
    )


@pytest.fixture
def reread(tmp_path):
    def reread(data):
        data.to_netcdf(tmp_path / "fit.nc")
        return mh.read_draws(tmp_path / "fit.nc")

    return reread


def test_a_fit_comes_back_whole(fit, reread):
    assert reread(fit).identical(fit)


def test_the_audit_sees_the_divergences_and_not_the_warmup(fit, reread):
    report = mh.audit(reread(fit))
    assert report.problems[0].seen.startswith("Of 2,000 transitions, 3 were divergent")
    assert list(report.table.index) == ["f1[ɪ]", "f1[ʊ]"]
    assert np.allclose(report.table["mean"], fit["posterior/f1"].mean(AXES))
    assert all(each in report.methods_paragraph() for each in ("PyMC", "700 warmup"))


def test_a_posterior_saved_alone_is_read_but_lacks_its_divergences(fit, reread):
    report = mh.audit(reread(fit["posterior"].to_dataset()))
    assert [problem.kind for problem in report.problems] == ["divergences_missing"]


def test_axes_go_by_their_names(fit, reread):
    turned = fit["posterior"].to_dataset().transpose("vowel", "draw", "chain")
    assert np.allclose(mh.summary(reread(turned)), mh.summary(fit))


def test_a_chain_padded_to_length_is_refused(fit, reread):
    fit["posterior/f1"][1, 400:] = np.nan
    with pytest.raises(ValueError, match=r"fit\.nc: .*unequal length: chain 2"):
        reread(fit)


def test_a_missing_value_is_left_for_the_audit(fit, reread):
    fit["posterior/f1"][1, -1, 0] = np.nan
    assert mh.audit(reread(fit)).problems[0].parameters == ["f1[ɪ]"]


def test_a_file_without_a_posterior_is_refused(fit, reread):
    with pytest.raises(ValueError, match=r"fit\.nc: .*no posterior group"):
        reread(fit.drop_nodes("posterior"))


def test_draws_without_chains_are_refused(fit, reread):
    with pytest.raises(ValueError, match=r"fit\.nc: .*no chain dimension"):
        reread(fit.isel(chain=0))


def test_a_file_cut_off_is_refused(fit, tmp_path):
    path = tmp_path / "fit.nc"
    fit.to_netcdf(path)
    path.write_bytes(path.read_bytes()[:20_000])
    with pytest.raises(ValueError, match=r"fit\.nc: .*cut off"):
        mh.read_draws(path)


def test_the_size_limit_counts_numbers(fit, reread, monkeypatch):
    monkeypatch.setattr(files, "MAX_VALUES", 5999)
    with pytest.raises(ValueError, match=r"fit\.nc: .*size limit"):
        reread(fit)


def test_what_was_read_no_longer_depends_on_the_file(fit, reread, tmp_path):
    fit["log_likelihood"] = fit["posterior"].to_dataset() * 2
    first = reread(fit)
    first.to_netcdf(tmp_path / "fit.nc")
    second = mh.read_draws(tmp_path / "fit.nc")
    (fit + 1).to_netcdf(tmp_path / "fit.nc")
    assert first.identical(fit) and second.identical(fit)


DATES = np.array(["2001-01-01", "2002-01-01"], "datetime64[ns]")
WAYS = {
    "plain": lambda x: x,
    "turned": lambda x: x.transpose("vowel", "draw", "chain"),
    "no labels": lambda x: x.drop_vars("vowel"),
    "further labels": lambda x: x.assign_coords(height=("vowel", [1.5, 2.5])),
    "dates": lambda x: x.assign_coords(vowel=DATES),
    "flags": lambda x: x > 0,
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "encoding", [{}, {"zlib": True}, {"dtype": "int16", "_FillValue": 2}]
)
def test_the_command_reads_what_xarray_reads(fit, tmp_path, way, encoding):
    path = tmp_path / "fit.nc"
    WAYS[way](fit["posterior"].to_dataset()).to_netcdf(
        path, group="posterior", encoding={"f1": encoding}
    )
    ours, theirs = read_fit(path), as_fit(mh.read_draws(path))
    assert (ours.labels, ours.record) == (theirs.labels, theirs.record)
    np.testing.assert_equal(ours.arrays, theirs.arrays)


def test_burn_in_applies_where_no_warmup_is_marked(fit, tmp_path):
    fit.to_netcdf(tmp_path / "marked.nc")
    with pytest.raises(ValueError, match="marks its own warmup"):
        mh.read_draws(tmp_path / "marked.nc", burn_in=0.2)
    bare = xr.DataTree.from_dict(
        {"posterior": fit["posterior"].to_dataset().drop_attrs()}
    )
    bare.to_netcdf(tmp_path / "bare.nc")
    kept = mh.read_draws(tmp_path / "bare.nc", burn_in=0.2)["posterior/f1"]
    assert np.array_equal(kept, fit["posterior/f1"][:, 100:])
