"""What each quantity is, held against brms's own design matrices and priors."""

import lzma
from pathlib import Path

import numpy as np
import pytest

import mcmc_helpers as mh
from mcmc_audit.model import Model, Role
from mcmc_audit.readers import as_fit, read_fit
from mcmc_audit.readers.r_model import specification_of_brms
from mcmc_audit.readers.rds import unserialize
from mcmc_audit.record import Record

# tools/data/model_samples.R and format_samples.R made these.
SAMPLES = Path(__file__).parent / "formats"
MODELS = dict(
    unserialize(lzma.decompress((SAMPLES / "models.rds").read_bytes())).items()
)


def model_of(name, *more, **record):
    labels = [*dict(MODELS[name]["design"].items()), *more]
    specification = specification_of_brms(MODELS[name]["model"])
    return Model(labels, Record(program="brms", **record), specification)


def named(*labels):
    return as_fit(dict.fromkeys(labels, np.ones((2, 4)))).model


@pytest.mark.parametrize("name", MODELS)
def test_every_design_column_is_the_one_that_brms_makes(name):
    model = model_of(name)
    for label, column in MODELS[name]["design"].items():
        assert model.design_column(model[label]) == pytest.approx(column.numbers())


def test_a_coefficient_names_its_columns_and_levels():
    model = model_of("codings")
    cond, dose = model.factors(model["b_condb:long:dose2"])
    assert (cond.expression, cond.level, dose.level) == ("cond", "b: long", None)
    model = model_of("cells")
    assert model.factors(model["b_dose2"])[0].level == "2"
    assert model.factors(model["b_IyearE2"])[0][:2] == ("I(year^2)", ("year",))


@pytest.mark.parametrize(
    ("name", "label", "expected"),
    [
        ("sigma", "b_year", dict(prior="normal(0, 1)", shown="year")),
        ("sigma", "b_sigma_x", dict(prior="", dpar="", coef="sigma_x")),
        (
            "sigma",
            "b_sigma_condcM1",
            dict(prior="normal(0, 2)", dpar="sigma", link="log"),
        ),
        ("sigma", "b_Intercept", dict(prior="", kind="b", role=Role.INTERCEPT)),
        ("sigma", "sd_child__Intercept", dict(prior="normal(0, 3)", group="child")),
        ("codings", "cor_child__Intercept__x", dict(prior="lkj(1)")),
        (
            "ordinal",
            "b_Intercept[2]",
            dict(role=Role.THRESHOLD, coef="2", link="probit"),
        ),
        ("ordinal", "b_disc_condcM1", dict(prior="", dpar="disc", link="log")),
        ("categorical", "b_mutap2_x", dict(dpar="mutap2", coef="x", link="logit")),
        ("two", "b_logyear_lateTRUE", dict(resp="logyear", link="identity")),
        (
            "nonlinear",
            "b_top_lateTRUE",
            dict(nlpar="top", prior="normal(0, 1)", link=None),
        ),
        ("nonlinear", "b_rate_Intercept", dict(nlpar="rate", prior="")),
        ("horseshoe", "b_x", dict(prior="horseshoe()")),
        ("bounded", "b_x", dict(prior="uniform(-1, 1)")),
    ],
)
def test_a_quantity_has_its_address_prior_and_link(name, label, expected):
    quantity = model_of(name, label)[label]
    assert {key: getattr(quantity, key) for key in expected} == expected


def test_what_excuses_a_term_is_known():
    meta = model_of("meta", "r_child[Adam,Intercept]", "r_child[Alex,Intercept]")
    assert meta.responses[""].additions == {"se": "error"}
    assert meta.groups["child"] == ("child", ("child",), 2, False)
    two = model_of("two").responses
    assert two["logyear"].family.fixed == ("sigma",)
    assert (two["k"].expression, two["k"].additions) == ("k", {"trials": "n"})
    ordinal, categorical = model_of("ordinal"), model_of("categorical")
    assert ordinal.formula(ordinal["b_disc_condcM1"]).text == "disc ~ 0 + cond"
    assert categorical.category(categorical["b_mutap2_x"]) == "tap_2"
    sigma = model_of("sigma", "sd_child__Intercept")
    assert sigma.group_term(sigma["sd_child__Intercept"]).own == "(1 | child)"


ROLES = {
    "brms": {
        "b_Intercept": Role.INTERCEPT,
        "b_zi_x": Role.EFFECT,
        "bsp_mostage": Role.EFFECT,
        "ndt": Role.FAMILY,
        "sd_subj__x": Role.GROUP_SD,
        "sds_stime_1": Role.SMOOTH_SD,
        "bs_stime_1": Role.SMOOTH_BASIS,
        "s_stime_1[3]": Role.SMOOTH_BASIS,
        "r_subj__zi[s1,x]": Role.GROUP_LEVEL,
        "Intercept": Role.WORKINGS,
        "prior_b": Role.PRIOR,
        "lprior": Role.PRIOR,
        "b_child[Naima]": Role.UNKNOWN,
    },
    "rstanarm": {
        "(Intercept)": Role.INTERCEPT,
        "x": Role.EFFECT,
        "sigma": Role.FAMILY,
        "b[x subj:s1]": Role.GROUP_LEVEL,
        "Sigma[subj:x,x]": Role.GROUP_SD,
        "Sigma[subj:x,(Intercept)]": Role.CORRELATION,
        "mean_PPD": Role.WORKINGS,
    },
    "": dict.fromkeys(["beta_scaled_freq", "tau", "prior_mean"], Role.UNKNOWN),
}


@pytest.mark.parametrize("program", ROLES)
def test_roles_from_names_alone(program):
    model = named(*ROLES[program])
    assert model.program.name == program
    assert {x.label: x.role for x in model.quantities} == ROLES[program]
    assert all(x.prior is None for x in model.quantities)


def test_without_a_model_all_but_large_arrays_are_effects():
    sizes = {"beta": 30, "z": 31}
    model = as_fit({k: np.ones((2, 4, n)) for k, n in sizes.items()}).model
    assert model.effects.tolist() == [True] * 30 + [False] * 31


def test_rstanarm_and_mcmcglmm_give_their_variances():
    model = read_fit(SAMPLES / "rstanarm.rds").model
    assert model["Sigma[speaker:(Intercept),(Intercept)]"].is_variance
    assert model.groups["speaker"].levels == 3  # and none for a new speaker
    assert (model["aspirated"].prior, model["aspirated"].link) == ("", "probit")
    model = read_fit(SAMPLES / "mcmcglmm.rds").model
    roles = [Role.INTERCEPT, Role.EFFECT, Role.GROUP_SD, Role.FAMILY]
    assert [x.role for x in model.quantities] == roles


@pytest.mark.parametrize(
    "labels",
    [
        ["b_child[Naima]"],
        ["r_child.Naima.Intercept."],
        ["child.id.Naima", "child.id.Lily"],
        ["u.Naima"],
        ["lprior", "cortime__Lily__Naima"],
        ["lprior", "r_child[Naima,Intercept]", "sd_item__Intercept:childNaima"],
        ["lprior", "sds_stimechildNaima_1", "bs_stime:childNaima_1"],
        ["lprior", "s_stimechildNaima_1[1]", "b_Intercept[Naima,1]"],
        ["b[(Intercept) child:Naima]", "smooth_sd[s(time):childNaima]"],
    ],
    ids=lambda labels: labels[-1],
)
def test_no_participant_is_named_in_a_numbered_label(labels):
    numbered = named("tree.height", "sigma.y", "sigma.a", *labels).numbered
    assert "Naima" not in str(numbered.values())
    assert len(set(numbered.values())) == len(numbered)
    assert list(numbered.values())[:3] == ["tree.height", "sigma.y", "sigma.a"]


def test_the_data_tell_the_design_from_its_participants():
    own = ("ratio[a / c-1]", "(x) > 0", "(x) > 0[Naima]", "Naima - Lily", "ms[Zoe]")
    model = model_of("codings", "lscale_gpxchildNaima", *own, own=own)
    assert list(model.numbered.values())[-6:] == [
        *("lscale[no. 1]", "ratio[a / c-1]", "(x) > 0", "(x) > 0[no. 1]"),
        *("contrast[no. 1]", "ms[no. 1]"),
    ]
    assert list(model.design_factors) == ["cond", "dose", "late", "stage"]
    assert model.numbered_level("cond", "a") == "a"
    assert model.numbered_level("child", "Lily") == "no. 3"


def test_the_data_go_along_with_read_draws_but_are_never_saved(tmp_path):
    tree = mh.read_draws(SAMPLES / "brms.rds")
    vot = as_fit(tree).model.data["vot"].values
    assert len(vot) == 24
    tree.to_netcdf(tmp_path / "fit.nc")
    saved = (tmp_path / "fit.nc").read_bytes()
    assert vot[:2].tobytes() not in saved and str(vot.max()).encode() not in saved
    assert not as_fit(mh.read_draws(tmp_path / "fit.nc")).model.data
