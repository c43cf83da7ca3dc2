"""The model and its data confirm a cause, in real fits and in made-up designs."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from contents import ROOT
from findings import SHAPE, chains, facts, kinds

import mcmc_helpers as mh
from mcmc_audit.checks.findings import Fact
from mcmc_audit.checks.judging import judge
from mcmc_audit.readers import as_fit, read_fit
from mcmc_audit.report.explanation import Voice, explain
from mcmc_audit.report.overview import like_runs, row_of
from mcmc_audit.report.refit import refit
from mcmc_audit.specification import (
    Column,
    Family,
    Formula,
    Prior,
    Specification,
)

FITS = ROOT / "tests" / "audit" / "fits"
PRIOR = 'prior = set_prior("normal(0, 2.5)", class = "b", coef = '


@pytest.mark.parametrize(
    ("name", "kind", "fact", "values", "arguments"),
    [
        (
            "floor",
            "separation",
            "always",
            {"rows": 36, "cell": [("cond", "c")]},
            PRIOR + '"condc")',
        ),
        (
            "always",
            "separation",
            "always",
            {"cell": [("cond", "a")]},
            PRIOR + '"condb") + ',
        ),
        (
            "no_taps",
            "separation",
            "never",
            {"outcome": [("y", "tap")]},
            PRIOR + '"condb", dpar = "mutap")',
        ),
        (
            "no_zeros",
            "separation",
            "never",
            {"outcome": [("y", 0)]},
            PRIOR + '"condb", dpar = "zi")',
        ),
        (
            "empty_cell",
            "unidentified",
            "empty_cell",
            {"cell": [("cond", "c"), ("stress", "weak")]},
            'prior = set_prior("constant(0)"',
        ),
        (
            "same_pair",
            "unidentified",
            "aliased",
            {"name": "b_zipf", "others": ["b_freq"]},
            "formula. = . ~ . - zipf, iter = 1500, warmup = 500)",
        ),
        (
            "token",
            "unidentified",
            "one_row_a_level",
            {"rows": 108},
            "formula. = . ~ . - (1 | token))",
        ),
        (
            "disc",
            "unidentified",
            "free_scale",
            {},
            "formula. = bf(. ~ .) + lf(disc ~ 0 + cond, cmc = FALSE), iter",
        ),
        (
            "raw_count",
            "unscaled",
            "range",
            {"column": "count"},
            "newdata = transform(fit$data, count = as.numeric(scale(count))), iter",
        ),
        (
            "year_squared",
            "ridge",
            "centre",
            {"columns": ["year"]},
            "newdata = transform(fit$data, year = year - mean(year, na.rm = TRUE)),",
        ),
        (
            "three_dialects",
            "funnel",
            "few_levels",
            {"levels": 3},
            "control = list(adapt_delta = 0.99))",
        ),
        ("too_short", "too_short", "slow", {}, "iter = "),
        (
            "token_mv",
            "unidentified",
            "drop_group",
            {"group": "token"},
            'prior = set_prior("constant(0)", class = "sd", coef = "Intercept", group',
        ),
        (
            "disc_mv",
            "unidentified",
            "fix_disc",
            {},
            'prior = set_prior("constant(0)", class = "b", coef = "conda", resp = "y"',
        ),
        (
            "signs",
            "modes",
            "keep_positive",
            {},
            'prior = set_prior("normal(0, 5)", class = "b", nlpar = "a", lb = 0))',
        ),
        ("two_slopes", "modes", "place_components", {"means": [3, -2.9]}, "prior = "),
        (
            "short_warmup",
            "short_warmup",
            "untuned",
            {"warmup": 15},
            "iter = 2000, warmup = 1000)",
        ),
    ],
)
def test_a_real_fit_gets_its_cause_and_its_line(name, kind, fact, values, arguments):
    found = judge(read_fit(FITS / f"{name}.rds"))
    (cause,) = found.causes
    assert (found.verdict, cause.kind) == ("unusable", kind)
    assert {key: cause.fact(fact)[key] for key in values} == values
    assert explain(found).causes[0].code.startswith(f"fit <- update(fit, {arguments}")


def test_a_fault_and_its_symptoms_link_to_the_section_on_the_cause():
    said = explain(judge(read_fit(FITS / "disc.rds")))
    sections = {each.kind: each.section for each in said.problems}
    assert sections["unidentified"] == sections["divergences"] == said.causes[0].section


def test_the_disc_that_brms_fixes_needs_no_note():
    found = judge(read_fit(FITS / "floor.rds"))
    assert found.run.constant.any() and "constant" not in facts(found.notes)


def test_the_reference_fits_get_their_confirmed_causes(reference):
    for folder, column in (("fits", "cause"), ("models", "right_cause")):
        cases = pd.read_csv(reference / folder / "cases.csv").fillna("healthy")
        for file, cause in zip(cases["file"], cases[column], strict=True):
            report = mh.audit(mh.read_draws(reference / folder / file))
            assert report.passed == (cause == "healthy"), file
            first = report.causes[0].kind if report.causes else "none"
            assert report.passed or first in cause.split(" or "), file


def factor(codes, levels="abc", **contrasts):
    codes = np.asarray(codes, dtype=float)
    levels = list(levels[: int(codes.max()) + 1])
    return Column(codes, levels, {k: np.array(x) for k, x in contrasts.items()})


def audited(rng, formula, coefs, data, family="gaussian", prior="", more=None, **said):
    """Judge a made-up brms fit whose chains are healthy, whatever its design."""
    draws = {f"b_{x}": chains(rng) for x in ("Intercept", *coefs)} | (more or {})
    fit = as_fit({"divergent__": np.zeros(SHAPE)} | draws)
    links = {"": said.pop("link", "identity" if family == "gaussian" else "logit")}
    specification = Specification(
        [Formula(formula)],
        [Family(family, links, "", said.pop("fixed", ()), said.pop("categories", ()))],
        [Prior(prior, "b", dpar=dpar) for dpar in ("", *said.pop("dpars", ()))]
        + [Prior("student_t(3, 0, 2.5)", "Intercept")],
        said.pop("special_groups", ()),
        {k: x if isinstance(x, Column) else Column(x * 1.0) for k, x in data.items()},
    )
    record = replace(fit.record, **said)
    return judge(replace(fit, specification=specification, record=record))


def ceiling(rng, rows=90):
    cond = np.arange(rows) % 3
    return {"y": np.where(cond == 2, 1, rng.random(rows) < 0.5), "cond": factor(cond)}


def test_separation_is_a_problem_under_a_flat_prior_and_else_a_note(rng):
    model = "y ~ cond", ["condb", "condc"], ceiling(rng), "bernoulli"
    found = audited(rng, *model)
    assert kinds(found.problems) == kinds(found.causes) == ["separation"]
    assert found.causes[0].parameters == ["b_condc"]
    found = audited(rng, *model, prior="normal(0, 2.5)")
    assert found.verdict == "passed" and "held_by_its_prior" in facts(found.notes)
    assert audited(rng, *model, link="identity").verdict == "passed"
    assert audited(rng, *model, prior_only=True).verdict == "passed"


def test_separation_is_found_under_sum_coding_and_in_a_numeric_predictor(rng):
    data = ceiling(rng)
    data["cond"] = factor(data["cond"].values, **{"1": [1, 0, -1], "2": [0, 1, -1]})
    (cause,) = audited(rng, "y ~ cond", ["cond1", "cond2"], data, "bernoulli").causes
    assert cause.seen[0]["cell"] == [("cond", "c")] and len(cause.parameters) == 2
    x = rng.normal(size=90)
    (cause,) = audited(rng, "y ~ x", ["x"], {"y": x > 0.3, "x": x}, "bernoulli").causes
    assert cause.fact("cut")["terms"] == ["x"]


def test_a_pure_cell_that_no_coefficient_can_move_alone_is_nothing(rng):
    a, b = np.arange(80) % 2, np.arange(80) // 40
    y = np.where(a & b, 1, rng.random(80) < 0.5)
    data = {"y": y, "a": factor(a), "b": factor(b)}
    assert not audited(rng, "y ~ a + b", ["ab", "bb"], data, "bernoulli").problems
    found = audited(rng, "y ~ a * b", ["ab", "bb", "ab:bb"], data, "bernoulli")
    assert found.causes[0].parameters == ["b_ab:bb"]


def test_one_exception_among_many_rows_is_found(rng):
    data = ceiling(rng, 90_000)
    model = "y ~ cond", ["condb", "condc"], data, "bernoulli"
    assert audited(rng, *model).causes[0].seen[0]["rows"] == 30_000
    data["y"][50] = 0
    assert audited(rng, *model).verdict == "passed"


@pytest.mark.parametrize("empty", [(0, 0), (0, 1), (1, 1)])
def test_an_empty_cell_matters_only_if_a_coefficient_needs_it(rng, empty):
    a, b = np.array([x for x in np.ndindex(2, 2) if x != empty] * 20).T
    data = {"y": rng.normal(size=60), "a": factor(a), "b": factor(b)}
    assert audited(rng, "y ~ a + b", ["ab", "bb"], data).verdict == "passed"
    (cause,) = audited(rng, "y ~ a * b", ["ab", "bb", "ab:bb"], data).causes
    assert cause.seen[0]["cell"] == [("a", "ab"[empty[0]]), ("b", "ab"[empty[1]])]
    assert cause.fact("drop_terms")["terms"] == ["a:b"]


def test_aliased_means_exactly_so(rng):
    x, z, y = rng.normal(size=(3, 60))
    data = {"y": y, "x": x, "z": z, "total": 1000 * (x + z) + 5}
    model = "y ~ x + z + total", ["x", "z", "total"]
    (cause,) = audited(rng, *model, data).causes
    assert cause.fact("aliased")["others"] == ["b_x", "b_z"]
    assert not audited(rng, *model, data | {"total": data["total"].round(2)}).problems
    year = rng.integers(1990, 2020, 60)
    powers = {"y": y, "year": year, "I(year^2)": year**2, "I(year^3)": year**3}
    assert not audited(rng, "y ~ year", ["year", "IyearE2", "IyearE3"], powers).problems


@pytest.mark.parametrize("family", ["multinomial", "dirichlet_multinomial"])
def test_a_category_that_is_never_counted_in_a_cell_is_separation(rng, family):
    cond, names = np.arange(30) % 2, ("that", "which", "zero")
    counts = rng.poisson(5, (30, 3)) + 1.0
    dpars = ["muwhich", "muzero"]
    more = {f"b_{x}_{y}": chains(rng) for x in dpars for y in ("Intercept", "condb")}
    said = {"more": more, "categories": names, "dpars": dpars}
    data = {"y": Column(counts, parts=names), "cond": factor(cond)}
    model = "y | trials(n) ~ cond", [], data, family
    assert not audited(rng, *model, **said).problems
    counts[cond == 1, 2] = 0
    (cause,) = audited(rng, *model, **said).causes
    assert cause.parameters == ["b_muzero_condb"]
    assert cause.fact("never")["outcome"] == [("y", "zero")]


@pytest.mark.parametrize(("family", "prior"), [("acat", True), ("cumulative", False)])
def test_disc_gets_a_prior_where_the_data_cannot_bound_it(rng, family, prior):
    data = {"y": rng.integers(1, 5, 60), "cond": factor(np.arange(60) % 2)}
    more = {f"b_disc_cond{x}": chains(rng) for x in "ab"}
    fit = audited(rng, "y ~ 1", [], data, family, more=more, dpars=["disc"]).run.fit
    formulas = [Formula("y ~ 1"), Formula("disc ~ 0 + cond", dpar="disc")]
    fit = replace(fit, specification=replace(fit.specification, formulas=formulas))
    code = explain(judge(fit)).causes[0].code
    assert "cmc = FALSE" in code
    assert ('set_prior("normal(0, 1)", class = "b", dpar = "disc")' in code) == prior


def test_an_effect_by_category_is_no_copy_of_itself(rng):
    data = {"y": rng.integers(1, 4, 60), "x": rng.normal(size=60)}
    more = {f"bcs_x[{k}]": chains(rng) for k in (1, 2)}
    assert not audited(rng, "y ~ cs(x)", [], data, "acat", more=more).problems


@pytest.mark.parametrize(
    ("response", "said", "repeats"),
    [
        ("y", {}, True),
        ("y | se(s)", {}, False),
        ("y", {"fixed": ("sigma",)}, False),
        ("y", {"special_groups": ["token"]}, False),
        ("y", {"family": "poisson"}, False),
    ],
)
def test_one_row_a_level_repeats_only_a_free_normal_residual(
    rng, response, said, repeats
):
    data = {
        "y": rng.poisson(9, 40),
        "token": Column(np.arange(40.0), list(map(str, range(40)))),
    }
    z = chains(rng)
    more = {"sd_token__Intercept": np.exp(z), "divergent__": z > 2.3}
    found = audited(rng, f"{response} ~ (1 | token)", [], data, more=more, **said)
    assert kinds(found.causes) == ["unidentified" if repeats else "funnel"]


def test_a_factor_cannot_be_both_fixed_and_varying(rng):
    data = {"y": rng.normal(size=60), "site": factor(np.arange(60) % 3)}
    z = chains(rng)
    more = {"sd_site__Intercept": np.exp(z), "divergent__": z > 2.3}
    found = audited(rng, "y ~ site + (1 | site)", ["siteb", "sitec"], data, more=more)
    assert found.causes[0].fact("drop_terms")["terms"] == ["(1 | site)"]
    assert kinds(audited(rng, "y ~ (1 | site)", [], data, more=more).causes) == [
        "funnel"
    ]


@pytest.mark.parametrize(
    ("terms", "groups", "change"),
    [
        ("(1 | a/b)", ["a", "a:b"], "- (1 | a/b) + (1 | a)"),
        ("(1 | a/b)", ["a", "b:a"], "- (1 | a/b) + (1 | a)"),
        ("(1 || a/b)", ["a", "a:b"], "- (1 || a/b) + (1 || a)"),
        ("(1 | a) + (1 | a:b)", ["a", "a:b"], "- (1 | a:b)"),
        ("(1 | a + a:b)", ["a", "a:b"], "- (1 | a + a:b) + (1 | a)"),
        ("a + (1 | a/b)", ["a", "a:b"], "- (1 | a/b)"),
        ("a + (1 | a/c)", ["a", "a:c"], "- (1 | a/c) + (1 | a:c)"),
        (
            "(1 | a/c/b)",
            ["a", "a:c", "a:c:b"],
            "- (1 | a/c/b) + (1 | a) + (1 | a:c)",
        ),
    ],
)
def test_of_a_nested_term_only_what_cannot_be_estimated_goes(
    rng, terms, groups, change
):
    a, b = np.divmod(np.arange(60), 20)
    data = {"y": rng.normal(size=60), "a": factor(a), "b": b, "c": b % 2}
    data |= {name: a * 20 + b for name in ("a:b", "b:a", "a:c:b")}
    data["a:c"] = a * 2 + b % 2
    more = {f"sd_{group}__Intercept": np.exp(chains(rng)) for group in groups}
    more["divergent__"] = chains(rng) > 2.3
    coefs = ["ab", "ac"] if terms.startswith("a") else []
    found = audited(rng, f"y ~ {terms}", coefs, data, more=more)
    # Where a group of few levels stays, the divergences may be its own.
    steps = ", control = list(adapt_delta = 0.99)" * (change != "- (1 | a/b)")
    line = f"fit <- update(fit, formula. = . ~ . {change}{steps})"
    assert explain(found).causes[0].code == line


def test_a_large_predictor_is_blamed_only_if_the_sampler_labours(rng):
    data = {"y": rng.normal(size=60), "n": np.exp(rng.normal(12, 1, 60))}
    model = "y ~ n", ["n"], data
    assert not audited(rng, *model).problems
    slow = audited(rng, *model, more={"b_n": chains(rng, 0.9)})
    assert slow.problems and not slow.causes
    deep = {"treedepth__": np.full(SHAPE, 10)}
    assert kinds(audited(rng, *model, more=deep).causes) == ["unscaled"]
    logged = data | {"log(n)": np.log(data["n"])}
    assert not audited(rng, "y ~ log(n)", ["logn"], logged, more=deep).causes
    both = audited(rng, "y ~ n + log(n)", ["n", "logn"], logged, more=deep)
    # Scaling n in the data would spoil its log.
    assert explain(both).causes[0].code.endswith("formula. = . ~ . - n + scale(n))")


@pytest.mark.parametrize(
    ("formula", "more", "change"),
    [
        ("y ~ n + (1 + n | g)", ["sd_g__n"], "n = as.numeric(scale(n))))"),
        ("y | rate(n) ~ n", [], ". ~ . - n + scale(n))"),
        ("y ~ n + offset(log(n))", [], ". ~ . - n + scale(n))"),
        ("y | weights(n) ~ n + (1 + n | g)", ["sd_g__n"], ""),
    ],
)
def test_a_column_that_has_another_use_is_not_scaled_in_the_data(
    rng, formula, more, change
):
    data = {"y": rng.normal(size=60), "n": np.exp(rng.normal(12, 1, 60))}
    more = {name: np.exp(chains(rng)) for name in more}
    more["treedepth__"] = np.full(SHAPE, 10)
    code = explain(audited(rng, formula, ["n"], data, more=more)).causes[0].code
    assert code.endswith(change) and bool(code) == bool(change)


def test_scaling_a_predictor_also_centres_its_partner_in_a_product(rng):
    data = {"y": rng.normal(size=60), "n": np.exp(rng.normal(12, 1, 60))}
    data["f0"], z = rng.normal(200, 5, 60), chains(rng)
    more = {
        "b_n": z,
        "b_n:f0": chains(rng) / 100 - z,
        "treedepth__": np.full(SHAPE, 10),
    }
    found = audited(rng, "y ~ n * f0", ["n", "f0", "n:f0"], data, more=more)
    assert found.causes[0].fact("scale")["columns"] == ["n"]
    assert found.causes[0].fact("centre")["columns"] == ["f0"]


def test_components_are_ordered_only_if_their_modes_are_mirror_images():
    fit = read_fit(FITS / "two_peaks.rds")
    assert judge(fit).causes[0].fact("order_components")
    lp = fit.statistics["lp"] + 50 * (np.arange(fit.shape[0]) == 0)[:, None]
    (cause,) = judge(replace(fit, statistics={**fit.statistics, "lp": lp})).causes
    assert cause.fact("place_components") and not cause.fact("order_components")


def test_only_a_hierarchy_is_slow_by_nature(rng):
    data = {"y": rng.normal(size=60), "g": factor(np.arange(60) % 3)}
    slow = {"b_Intercept": chains(rng, 0.9)}
    found = audited(rng, "y ~ 1", [], data, more=slow)
    assert not found.causes and found.problems[0].fact("try_longer")
    slow["sd_g__Intercept"] = np.exp(chains(rng))
    found = audited(rng, "y ~ (1 | g)", [], data, more=slow)
    assert kinds(found.causes) == ["too_short"]
    slow["sigma"] = np.exp(chains(rng, 0.95))
    assert not audited(rng, "y ~ (1 | g)", [], data, more=slow).causes


@pytest.mark.parametrize(("unit", "sd"), [(1, 2.5), (0.02, 100), (300, 0.008)])
def test_a_prior_is_in_the_units_of_its_predictor(rng, unit, sd):
    x = rng.normal(size=90)
    data = {"y": x > 0.3, "x": unit * x / x.std()}
    (cause,) = explain(audited(rng, "y ~ x", ["x"], data, "bernoulli")).causes
    assert f"normal(0, {sd})" in cause.code and f"normal(0, {sd})" in cause.remedy


def test_a_longer_run_is_no_line_by_itself():
    fit = read_fit(FITS / "same_pair.rds")
    steps = [Fact("combine"), Fact("longer_too", draws=1000, warmup=500)]
    assert not refit(fit, steps, "fit", str)


def test_a_voice_renames_every_level_and_label(rng):
    data = ceiling(rng)
    data["cond"] = factor(data["cond"].values, ["Ann", "Bo", "Naima"])
    found = audited(rng, "y ~ cond", ["condBo", "condNaima"], data, "bernoulli")
    assert "Naima" in repr(explain(found))
    voice = Voice(label=lambda label: "b[no. 1]", level=lambda column, level: "no. 3")
    said = explain(found, voice)
    assert "Naima" not in repr(said) + said.causes[0].picture.y_label


def test_ratings_that_do_not_overlap_are_separated(rng):
    cond = np.arange(120) % 2
    data = {"y": rng.integers(1, 4, 120) + 3 * cond, "cond": factor(cond)}
    model = "y ~ cond", ["condb"], data, "cumulative"
    assert audited(rng, *model).causes[0].fact("cut")["terms"] == ["cond"]
    data["y"][1] = 2
    assert audited(rng, *model).verdict == "passed"


def test_a_cell_of_zeros_says_nothing_past_a_hurdle(rng):
    data = ceiling(rng)
    data["y"] = (1 - data["y"]) * rng.lognormal(size=90)
    model = "y ~ cond", ["condb", "condc"], data, "hurdle_lognormal"
    (cause,) = audited(rng, *model, link="identity").causes
    assert cause.parameters == ["b_condc"] and cause.fact("uninformed")


def test_a_log_link_reaches_certainty_at_a_finite_value(rng):
    model = "y ~ cond", ["condb", "condc"], ceiling(rng), "bernoulli"
    assert audited(rng, *model, link="log").verdict == "passed"


def test_a_fixed_threshold_identifies_the_latent_scale():
    fit = read_fit(FITS / "disc.rds")
    name = next(name for name in fit.variables if name.startswith("b_Intercept"))
    fixed = fit.variables[name]._replace(values=fit.variables[name].values * 0 + 1.5)
    found = judge(replace(fit, variables=fit.variables | {name: fixed}))
    assert "unidentified" not in kinds([*found.problems, *found.causes])


def test_a_new_control_list_keeps_the_fits_other_setting():
    fit = read_fit(FITS / "three_dialects.rds")
    fit = replace(fit, record=replace(fit.record, adapt_delta=0.95, max_depth=14))
    line = explain(judge(fit)).causes[0].code
    assert line.endswith("control = list(adapt_delta = 0.99, max_treedepth = 14))")
    deeper = [Fact("deeper_trees", depth=16)]
    line = refit(fit, deeper, "fit", str)
    assert line.endswith("control = list(adapt_delta = 0.95, max_treedepth = 16))")


@pytest.mark.parametrize("other", ["nothing", "link", "prior", "data"])
def test_only_runs_of_one_model_and_one_data_set_are_compared(other):
    fit = read_fit(FITS / "accuracy.rds")
    given = fit.specification
    data = {**given.data, "freq": Column(given.data["freq"].values + 1)}
    priors = [*given.priors, Prior("normal(0, 1)", "b")]
    second = {
        "nothing": fit,
        "link": replace(fit, record=replace(fit.record, link="probit")),
        "prior": replace(fit, specification=replace(given, priors=priors)),
        "data": replace(fit, specification=replace(given, data=data)),
    }[other]
    remark = like_runs([row_of("a", judge(fit)), row_of("b", judge(second))])[0]
    assert ("means agree" if other == "nothing" else "data differ") in remark


def test_the_priors_are_called_complete_only_if_every_parameter_has_one(rng):
    model = "y ~ x", ["x"], {"y": rng.normal(size=60), "x": rng.normal(size=60)}
    assert "these priors" in mh.Report(audited(rng, *model)).methods_paragraph()
    found = audited(rng, *model, more={"ar[1]": chains(rng)})
    assert "priors that include" in mh.Report(found).methods_paragraph()


def test_a_cut_is_found_in_a_cell_that_has_a_slope_of_its_own(rng):
    group, x = np.arange(140) % 2, np.arange(140) // 20
    y = np.where(group == 1, x > 3, rng.random(140) < 0.5)
    data = {"y": y, "x": x, "g": factor(group)}
    assert not audited(rng, "y ~ x + g", ["x", "gb"], data, "bernoulli").problems
    model = "y ~ x * g", ["x", "gb", "x:gb"], data, "bernoulli"
    (cause,) = audited(rng, *model).causes
    assert cause.fact("cut")["cell"] == [("g", "b")]
    assert set(cause.parameters) == {"b_gb", "b_x:gb"}


def test_counts_of_both_outcomes_are_separated_only_if_they_lie_on_the_cut(rng):
    x = np.arange(35) % 7
    data = {"y": np.clip(5 * (x - 2), 0, 10), "x": x}
    model = "y | trials(10) ~ x", ["x"], data, "binomial"
    assert audited(rng, *model).causes[0].fact("cut")
    data["y"][4] = 9
    assert not audited(rng, *model).problems


def test_a_cut_may_part_one_category_from_all_the_others(rng):
    x = rng.normal(size=90)
    data = {"y": factor(np.where(x > 0.8, 2, np.arange(90) % 2)), "x": x}
    dpars = ["mub", "muc"]
    more = {f"b_{dpar}_{y}": chains(rng) for dpar in dpars for y in ("Intercept", "x")}
    said = {"more": more, "categories": tuple("abc"), "dpars": dpars}
    (cause,) = audited(rng, "y ~ x", [], data, "categorical", **said).causes
    assert cause.parameters == ["b_muc_x"]


@pytest.mark.parametrize(("term", "label"), [("s(x)", "bs_sx_1"), ("mo(x)", "bsp_mox")])
def test_a_cut_is_found_in_a_smooth_or_a_monotonic_effect(rng, term, label):
    x = np.arange(80) % 8
    model = f"y ~ {term}", [], {"y": x > 3, "x": x}, "bernoulli"
    (cause,) = audited(rng, *model, more={label: chains(rng)}).causes
    assert cause.fact("cut")["terms"] == [term] and cause.parameters == [label]


def test_a_smooth_has_its_linear_term_already_and_a_monotonic_effect_has_not(rng):
    data = {"y": rng.normal(size=80), "x": np.arange(80) % 8}
    found = audited(rng, "y ~ x + s(x)", ["x"], data, more={"bs_sx_1": chains(rng)})
    assert explain(found).causes[0].code.endswith("formula. = . ~ . - x)")
    found = audited(rng, "y ~ x + mo(x)", ["x"], data, more={"bsp_mox": chains(rng)})
    assert not found.problems


def test_an_unused_rating_matters_only_to_an_effect_by_category(rng):
    cond = np.arange(120) % 2
    y = np.where(cond, rng.choice([1, 3], 120), rng.integers(1, 4, 120))
    data = {"y": y, "cond": factor(cond)}
    assert not audited(rng, "y ~ cond", ["condb"], data, "acat").problems
    more = {f"bcs_condb[{k}]": chains(rng) for k in (1, 2)}
    (cause,) = audited(rng, "y ~ cs(cond)", [], data, "acat", more=more).causes
    assert cause.fact("never")["outcome"] == [("y", 2)]
    assert cause.parameters == list(more)


@pytest.mark.parametrize(
    ("levels", "bounded"),
    [
        ((), False),
        (("FALSE", "TRUE"), False),
        (("none", "right"), False),
        (("n", "l"), False),
        (("none", "interval"), True),
    ],
)
def test_a_cell_that_is_all_censored_on_one_side_has_no_bound(rng, levels, bounded):
    data = ceiling(rng)
    data |= {"late": Column(data["y"] * 1.0, levels), "y": rng.normal(size=90)}
    model = "y | cens(late) ~ cond", ["condb", "condc"], data
    assert kinds(audited(rng, *model).causes) == ([] if bounded else ["separation"])
    data["late"].values[:] = 0
    assert not audited(rng, *model).problems


def test_only_the_rows_of_a_subset_count(rng):
    data = ceiling(rng) | {"asked": np.arange(90) < 60}
    data["y"][60:] = 0
    rest = ["condb", "condc"], data, "bernoulli"
    assert not audited(rng, "y ~ cond", *rest).problems
    (cause,) = audited(rng, "y | subset(asked) ~ cond", *rest).causes
    assert cause.fact("always")["rows"] == 20


@pytest.mark.parametrize(
    "family", ["poisson", "com_poisson", "zero_inflated_beta_binomial"]
)
def test_a_cell_of_zero_counts_is_separation(rng, family):
    data = ceiling(rng)
    data["y"] = 3 * (1 - data["y"])
    model = "y | trials(5) ~ cond", ["condb", "condc"], data, family
    assert audited(rng, *model, link="log").causes[0].parameters == ["b_condc"]


def test_a_cut_is_told_of_the_rows_that_it_sorts(rng):
    cond, x = np.arange(90) % 3, rng.normal(size=90)
    y = np.where(cond == 2, x > 0, rng.random(90) < 0.5)
    coefs = ["condb", "condc", "x", "condb:x", "condc:x"]
    data = {"y": y, "cond": factor(cond), "x": x}
    (cause,) = audited(rng, "y ~ cond * x", coefs, data, "bernoulli").causes
    assert [fact["rows"] for fact in cause.seen if fact.name == "cut"] == [30]


@pytest.mark.parametrize(("prior", "cure"), [("", "rotate"), ("cauchy", "combine")])
def test_a_ridge_is_rotated_only_if_no_prior_would_turn_with_it(prior, cure):
    fit = read_fit(FITS / "near_pair.rds")
    specification = replace(fit.specification, priors=[Prior(prior, "b")])
    (cause,) = judge(replace(fit, specification=specification)).causes
    assert (cause.kind, cause.cure[0].name) == ("ridge", cure)


@pytest.mark.parametrize(("gap", "causes"), [(20, ["modes"]), (1e12, [])])
def test_a_chain_that_has_run_off_is_in_no_mode(rng, gap, causes):
    data = {"y": rng.random(60) < 0.5, "x": rng.normal(size=60)}
    more = {"b_x": gap * (chains(rng) / 20 + (np.arange(4) > 0)[:, None])}
    found = audited(rng, "y ~ x", [], data, "bernoulli", more=more)
    assert kinds(found.causes) == causes


@pytest.mark.parametrize(
    ("spread", "cure"), [(0, "tune_the_steps"), (0.01, "too_many_divergences")]
)
def test_the_model_is_not_blamed_for_a_step_size_that_was_set(rng, spread, cure):
    steps = np.full(SHAPE, 0.2) + spread * np.arange(4)[:, None]
    more = {"divergent__": rng.random(SHAPE) < 0.2, "stepsize__": steps}
    (problem,) = audited(rng, "y ~ 1", [], {"y": np.arange(9)}, more=more).problems
    assert [step.name for step in problem.cure] == [cure]
