"""Whatever the container and the library, the sampler's record gets one spelling."""

from collections.abc import Mapping

import arviz as az
import numpy as np
import pytest
import xarray as xr

import mcmc_helpers as mh
from mcmc_audit.readers import as_fit, read_fit

AXES = ("chain", "draw")
X = np.random.default_rng(1).normal(size=(2, 50))
FLAGS = X > 1.5
DEPTH = np.where(X < -1, 5, 3)


def dataset(values, **attrs):
    return xr.Dataset({name: (AXES, x) for name, x in values.items()}, attrs=attrs)


def tree(posterior=None, stats=None, groups=(), **attrs):
    nodes = {"posterior": dataset(posterior or {"mu": X}, **attrs)}
    nodes |= {"sample_stats": dataset(stats)} if stats else {}
    return xr.DataTree.from_dict(nodes | {name: xr.Dataset() for name in groups})


class InferenceData(Mapping):
    """ArviZ 0.x's container, which cannot be installed beside this ArviZ."""

    def __init__(self, fit):
        self._groups = {name: node.to_dataset() for name, node in fit.children.items()}

    def groups(self):
        return list(self._groups)

    def __getitem__(self, name):
        return self._groups[name]

    def __iter__(self):
        return iter(self._groups)

    def __len__(self):
        return len(self._groups)


@pytest.fixture(params=["DataTree", "InferenceData", "netCDF", "read_draws"])
def door(request, tmp_path):
    """Each way by which a tree can become a fit."""

    def door(fit):
        if request.param in ("DataTree", "InferenceData"):
            return as_fit(fit if request.param == "DataTree" else InferenceData(fit))
        fit.to_netcdf(path := tmp_path / "fit.nc")
        return (
            read_fit(path) if request.param == "netCDF" else as_fit(mh.read_draws(path))
        )

    return door


SPELLINGS = {
    "Stan": "divergent__ treedepth__ n_leapfrog__ lp__ energy__",
    "PyMC": "diverging depth tree_size model_logp energy",
    "nutpie": "diverging depth n_steps logp energy",
    "BlackJAX": "is_divergent num_trajectory_expansions num_integration_steps "
    "logdensity energy",
    "a table": "Divergent treedepth n_leapfrog lp energy",
}


@pytest.mark.parametrize("library", SPELLINGS)
def test_every_librarys_names_are_known_wherever_they_stand(library):
    values = [FLAGS, DEPTH, 2**DEPTH - 1, -X, 2 * X]
    record = dict(zip(SPELLINGS[library].split(), values, strict=True))
    ours = ["diverging", "tree_depth", "n_steps", "lp", "energy"]
    for draws in (tree(stats=record), {"mu": X} | record, dataset({"mu": X} | record)):
        fit = as_fit(draws)
        np.testing.assert_equal(fit.statistics, dict(zip(ours, values, strict=True)))
        assert not set(fit.labels) & set(list(record)[:3])


def test_numpyros_raw_record():
    record = {"potential_energy": X, "num_steps": 2**DEPTH - 1, "diverging": FLAGS}
    fit = as_fit(tree(stats=record, max_tree_depth=5))
    assert np.array_equal(fit.statistics["lp"], -X)
    assert np.array_equal(fit.statistics["reached_max_treedepth"], DEPTH == 5)


def test_pymcs_running_count_is_not_taken_for_its_flags():
    record = {"divergences": FLAGS.cumsum(axis=1), "diverging": FLAGS}
    assert np.array_equal(as_fit(tree(stats=record)).statistics["diverging"], FLAGS)


@pytest.mark.parametrize("beside", [{}, {"divergent__": FLAGS}, {"divergent": FLAGS}])
def test_a_parameter_named_like_a_statistic_is_still_judged(beside):
    parameters = {"energy": X, "depth": X, "lp": X, "divergence": X}
    fit = as_fit(parameters | beside)
    assert fit.labels == list(parameters) and "tree_depth" not in fit.statistics


def test_a_variable_may_be_called_children_or_groups():
    assert as_fit(dataset({"children": X, "groups": X})).labels == [
        "children",
        "groups",
    ]


def test_summary_has_a_row_for_all_that_it_is_handed():
    assert list(mh.summary({"mu": X, "lp__": X}).index) == ["mu", "lp__"]


@pytest.mark.parametrize(
    ("name", "program"),
    [
        ("lp__", "Stan"),
        ("b_Intercept[2]", "brms"),
        ("sd_speaker__Intercept", "brms"),
        ("r_speaker[s01,Intercept]", "brms"),
        ("b[(Intercept) id:L7]", "rstanarm"),
        ("log-posterior", "rstanarm"),
        ("(Intercept)", None),
        ("b_rate", None),
        ("b[1]", None),
    ],
)
def test_stans_draws_are_known_by_their_names(name, program):
    record = as_fit({"mu": X, name: X}).record
    assert (record.program, record.from_stan) == (program, program is not None)


def test_settings_as_arviz_0_and_nutpie_write_them(door):
    settings = {"max_depth": ["5", "5"], "thin": ["1", "2"], "delta": ["0.9"] * 2}
    fit = door(tree(stats={"tree_depth": DEPTH}, **settings))
    assert (fit.record.thin, fit.record.adapt_delta) == (None, 0.9)
    assert np.array_equal(fit.statistics["reached_max_treedepth"], DEPTH == 5)
    record = door(
        tree(
            inference_library="nutpie",
            inference_library_settings='{"settings": {"num_tune": 400, "maxdepth": 8}}',
            modeling_interface="bambi",
        )
    ).record
    assert (record.program, record.backend) == ("Bambi", "nutpie")
    assert (record.warmup, record.max_depth) == (400, 8)


def test_text_and_empty_variables_are_left_out_and_listed(door):
    fit = tree({"mu": X, "tone": np.where(FLAGS, "high", "low")})
    fit["posterior/b"] = xr.DataArray(np.zeros((*X.shape, 0)), dims=(*AXES, "k"))
    fit = door(fit)
    assert (fit.labels, fit.record.skipped) == (["mu"], ("tone", "b"))


ZEROS = {"lp": 0 * X, "acceptance_rate": 0 * X}
NOT_MCMC = {
    "Laplace": tree(groups=["fit"]),
    "Pathfinder": tree(groups=["pathfinder"]),
    "ADVI": tree({"mu": X[:1]}, inference_library="pymc"),
    "variational": tree({"mu": X, "log_g__": X}),
    "lp__ is always 0": tree({"mu": X, "lp__": 0 * X}),
    "SMC": tree(stats={"log_marginal_likelihood": X}),
    "fixed_param": tree(stats=ZEROS, inference_library="cmdstanpy"),
}


@pytest.mark.parametrize("what", NOT_MCMC)
def test_what_is_not_mcmc_is_refused_by_name(door, what):
    with pytest.raises(ValueError, match=f"{what}.*not MCMC"):
        door(NOT_MCMC[what])


def test_one_chain_from_pymcs_sampler_is_no_approximation(door):
    fit = tree({"mu": X[:1]}, inference_library="pymc", sampling_time=2.5)
    assert door(fit).shape == (1, 50)


def test_arviz_sees_the_tree_depth_of_what_we_read(tmp_path):
    stats = {"tree_depth": DEPTH, "diverging": FLAGS}
    fit = az.from_dict({"posterior": {"mu": X}, "sample_stats": stats})
    fit["posterior"].attrs["max_depth"] = 5
    fit.to_netcdf(tmp_path / "fit.nc")
    fit = mh.read_draws(tmp_path / "fit.nc")
    _, found = az.diagnose(fit, return_diagnostics=True, show_diagnostics=False)
    assert found["treedepth"]["n_max"] == (DEPTH == 5).sum()


@pytest.mark.parametrize("names", ["fit.rds", ["a.csv", "b.csv"]])
def test_names_of_files_are_pointed_to_read_draws(names):
    with pytest.raises(ValueError, match=r"read_draws\('"):
        mh.summary(names)


@pytest.mark.parametrize("what", NOT_MCMC)
def test_summary_refuses_it_too(what):
    with pytest.raises(ValueError, match=f"{what}.*not MCMC"):
        mh.summary(NOT_MCMC[what])


def test_pymc_is_named_where_nutpie_sampled_for_it(door):
    fit = tree(groups=["observed_data"], inference_library="nutpie")
    assert door(fit).record.program == "nutpie"
    signed = {"inference_library": "pymc", "inference_library_version": "5.2"}
    fit["observed_data"].attrs = signed
    record = door(fit).record
    assert (record.program, record.version, record.backend) == ("PyMC", "5.2", "nutpie")
