"""The audit names a cause on evidence, and words its remedy for the program."""

import re
from dataclasses import replace

import nbformat
import numpy as np
import pandas as pd
import pytest
from contents import ROOT

import mcmc_helpers as mh
from mcmc_audit.checks.judging import judge
from mcmc_audit.readers import as_fit, read_fit
from mcmc_audit.report import advice
from mcmc_audit.report.advice import Link
from tools.contents import notebooks

SHAPE = (4, 1000)
DATA = ROOT / "book" / "data"


def chains(rng, rho=0.1, shape=SHAPE):
    return mh.ar1(shape[1], rho=rho, chains=(shape[0], *shape[2:]), rng=rng)


def brms(rng, shape=SHAPE, **columns):
    draws = {name: chains(rng, shape=shape) for name in ("b_Intercept", "b_x", "lp__")}
    return draws | {"divergent__": np.zeros(shape)} | columns


def verdict(draws, **recorded):
    fit = as_fit(draws)
    return judge(replace(fit, record=replace(fit.record, **recorded)))


def named(draws, **recorded):
    return [cause.kind for cause in verdict(draws, **recorded).causes]


def funnel(rng, end=1):
    z = chains(rng)
    return brms(rng, sd_speaker__Intercept=np.exp(z), divergent__=end * z > 2.3)


def test_the_reference_fits_get_their_confirmed_causes(reference):
    cases = pd.read_csv(reference / "fits" / "cases.csv")
    for file, cause in zip(cases["file"], cases["cause"], strict=True):
        report = mh.audit(mh.read_draws(reference / "fits" / file))
        assert [c.kind for c in report.causes][:1] == [cause] * (cause != "healthy")
        assert report.passed == (cause == "healthy")


def test_the_books_fits():
    assert mh.audit(mh.read_draws(DATA / "brms_speakers.rds")).passed
    (cause,) = mh.audit(mh.read_draws(DATA / "brms_vot.rds")).causes
    assert (cause.kind, cause.parameters) == ("funnel", ["sd_speaker__Intercept"])
    assert cause.code == "update(fit, control = list(adapt_delta = 0.99))"
    centred = mh.audit(mh.read_draws(*sorted(DATA.glob("speakers-centred_*"))))
    assert "non-centre" in centred.causes[0].remedy


@pytest.mark.parametrize(("rho", "thin"), [(0.9, 1), (0.95, 3)])
def test_the_suggested_length_cures_a_short_run(rng, rho, thin):
    draws = brms(rng, b_Intercept=chains(rng, rho))
    (cause,) = verdict(draws, thin=thin, warmup=600).causes
    total = int(
        re.fullmatch(r"update\(fit, iter = (\d+), warmup = 600\)", cause.code)[1]
    )
    longer = chains(rng, rho, (4, (total - 600) // thin))
    assert cause.kind == "too_short" and mh.audit(longer).passed
    assert mh.ess_bulk(longer) < 3000  # and it is not wastefully long


def test_a_large_healthy_model_is_told_that_this_is_chance(rng):
    report = mh.audit(chains(rng, 0.6, (*SHAPE, 400)))
    (cause,) = report.causes
    assert cause.kind == "too_short" and "what chance does" in cause.evidence
    assert (
        1500 <= int(re.search(r"keep (\d),(\d+)", cause.remedy).expand(r"\1\2")) <= 4000
    )


@pytest.mark.parametrize(
    ("program", "code"),
    [
        ("rstanarm", r"update\(fit, iter = "),
        ("cmdstanr", r"model\$sample\(data, iter_sampling = "),
        ("PyMC", r"pm\.sample\(draws=\d+, tune=1000\)"),
        (None, "$"),
    ],
)
def test_the_code_is_in_the_programs_language(rng, program, code):
    (cause,) = verdict({"a": chains(rng, 0.95)}, program=program).causes
    assert re.match(code, cause.code)


@pytest.mark.parametrize("end", [1, -1])
def test_no_advice_repeats_what_was_done(rng, end):
    draws = funnel(rng, end)
    for found in (verdict(draws, adapt_delta=0.99), verdict(draws)):
        assert [cause.kind for cause in found.causes] == ["funnel"]
        said = repr([found.causes, [problem.advice for problem in found.problems]])
        assert "non-centre" not in said.lower()
        assert ("0.99" in said) == (found.run.fit.record.adapt_delta is None)


@pytest.mark.parametrize(("end", "side"), [(1, "above"), (-1, "below")])
def test_a_funnel_says_at_which_end_the_divergences_lie(rng, end, side):
    (cause,) = verdict(funnel(rng, end)).causes
    assert f"sd_speaker__Intercept was {side}" in cause.evidence
    assert cause.picture.marked.sum() > 10


def test_unclear_evidence_names_no_cause(rng):
    z = chains(rng)
    narrow = chains(rng) * np.array([[0.3], [1], [1], [1]])
    for draws in (
        funnel(rng) | {"divergent__": rng.random(SHAPE) < 0.02},
        brms(rng, sd_word__Intercept=np.exp(z), divergent__=z == z.max()),
        brms(rng, b_x=narrow),
        brms(rng, b_x=chains(rng) + np.array([[0.7], [0], [0], [0]])),
        brms(rng, b_x=chains(rng, 0.9999)),
    ):
        found = verdict(draws)
        assert not found.causes and "unclear" in found.outlook[0]


def test_without_its_divergences_a_run_is_not_called_only_too_short(rng):
    assert named({"b_Intercept": chains(rng, 0.95)}) == []


def test_modes_are_placed(rng):
    (cause,) = verdict(brms(rng, b_x=chains(rng) + [[50], [20], [50], [20]])).causes
    assert cause.kind == "modes"
    assert re.search(
        r"near (20|19\.9)\S* in chains 2, 4; .* in chains 1, 3", cause.evidence
    )


def test_a_ridge_is_named_by_its_pair_and_not_by_the_worst_ess(rng):
    along = chains(rng, 0.8)
    pair = {"b_x": 1990 * along + chains(rng), "b_x:year": -along}
    draws = brms(rng, b_Intercept=chains(rng, 0.99), **pair)
    deep = draws | {"treedepth__": np.full(SHAPE, 10)}
    (cause,) = verdict(deep, formula="y ~ x * year").causes
    assert (cause.kind, cause.parameters) == ("ridge", list(pair))
    assert "year = year - mean(year)" in cause.code
    assert "ridge" not in named(draws | {"treedepth__": np.full(SHAPE, 3)})


def test_separation_needs_a_one_sided_coefficient_on_the_logit_scale(rng):
    slow = chains(rng, 0.9)
    draws = brms(rng, b_x=-3 - np.exp(2 + slow / 2))
    (cause,) = verdict(draws, family="bernoulli").causes
    assert (cause.kind, cause.parameters) == ("separation", ["b_x"])
    assert named(draws, family="gaussian") == ["too_short"]
    assert named(brms(rng, b_x=30 + 8 * slow), family="bernoulli") == ["too_short"]
    mixes = verdict(brms(rng, b_x=3 + np.exp(2 + chains(rng) / 2)), family="bernoulli")
    assert not mixes.problems and "separation" in mixes.notes[0]


def test_early_drift_in_the_log_density_is_a_short_warmup(rng):
    way_in = 10 * 0.99 ** np.arange(1000)
    draws = brms(rng, b_x=chains(rng) + way_in, lp__=chains(rng) - way_in**2 / 2)
    (cause,) = verdict(draws, warmup=1000).causes
    assert cause.kind == "short_warmup"
    assert int(re.search(r"warmup = (\d+)", cause.code)[1]) > 1300


def test_slow_or_frozen_chains_are_not_taken_for_early_drift(rng):
    frozen = chains(rng)
    frozen[0, 100:300] = 2
    slow = [np.exp(chains(rng, 0.97, (*SHAPE, 5))) for _ in range(10)]
    assert not any("short_warmup" in named(x) for x in (frozen, *slow))


def test_the_report_says_whether_the_trouble_reaches_the_effects(rng):
    slow = chains(rng, 0.95)
    assert verdict(brms(rng, b_x=slow)).reached == ["b_x"]
    assert "does not reach" in verdict(brms(rng, sigma=slow)).outlook[0]
    assert "may reach" in verdict(funnel(rng)).outlook[0]
    assert verdict({"a": slow}).reached is None


def test_imputations_are_judged_one_at_a_time(rng):
    draws = brms(rng, (6, 1000))
    draws["b_x"] += np.repeat([0, 3, 6], 2)[:, None]
    assert verdict(draws).problems and not verdict(draws, imputations=3).problems
    draws["b_x"][3] += 10
    found = verdict(draws, imputations=3)
    assert all(problem.seen.startswith("Imputation 2:") for problem in found.problems)
    assert [cause.kind for cause in found.causes] == ["modes"]


def beast_log(path, rng, unsettled=0, rows=2000, rho=0.3):
    away = np.clip(np.linspace(20, 0, unsettled + 1), 0, 4)
    away = np.pad(away, (0, rows - len(away)))
    posterior, height = chains(rng, rho, (2, rows)) + np.outer([-2, 1], away)
    columns = {"posterior": posterior - 4000, "likelihood": posterior - 3900}
    columns |= {"Tree.height": height + 9}
    table = pd.DataFrame(columns, pd.Index(1000 * np.arange(rows), name="Sample"))
    table.to_csv(path, sep="\t")
    return path


def test_a_single_run_is_told_whether_a_second_is_all_it_lacks(rng, tmp_path):
    fine = judge(read_fit(beast_log(tmp_path / "a.log", rng)))
    assert [problem.kind for problem in fine.problems] == ["one_chain"]
    assert "is all that it lacks" in fine.outlook[0] and "10%" in fine.notes[0]
    early = judge(read_fit(beast_log(tmp_path / "b.log", rng, 600)))
    assert "not all" in early.outlook[0] and early.causes[0].kind == "short_warmup"


def test_a_short_beast_run_is_given_its_chain_length(rng, tmp_path):
    logs = [beast_log(tmp_path / name, rng, rho=0.95) for name in ("a.log", "b.log")]
    (cause,) = mh.audit(mh.read_draws(*logs)).causes
    rows = int(re.fullmatch(r'chainLength="(\d+)"', cause.code)[1]) // 1000
    logs = [beast_log(log, rng, rows=rows, rho=0.95) for log in logs]
    assert mh.audit(mh.read_draws(*logs)).passed


@pytest.mark.parametrize("unsettled", [260, 600, 1200])
def test_the_suggested_burn_in_is_enough_and_not_far_more(rng, tmp_path, unsettled):
    logs = [
        beast_log(tmp_path / "a.log", rng, unsettled),
        beast_log(tmp_path / "b.log", rng),
    ]
    (cause,) = mh.audit(mh.read_draws(*logs)).causes
    share = float(re.search(r"--burn-in (\S+)", cause.code)[1])
    assert unsettled / 2000 <= share <= unsettled / 2000 + 0.2
    assert mh.audit(mh.read_draws(*logs, burn_in=share)).passed


@pytest.mark.parametrize(
    "link", [link for link in vars(advice).values() if isinstance(link, Link)], ids=str
)
def test_each_link_reaches_a_heading(link):
    chapters = {path.stem: path for path in notebooks()}
    if link.chapter not in chapters:
        pytest.skip("the chapter is not in this edition")
    cells = nbformat.read(chapters[link.chapter], 4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert link.section in re.findall(r"^#+ (.+)", text, re.MULTILINE)


def test_divergences_point_to_no_rival_of_the_named_cause(rng):
    draws = funnel(rng)
    draws["b_x"] = chains(rng) - 6 * draws["divergent__"]
    draws["sd_speaker__Intercept"] *= np.exp(chains(rng))  # which blurs their place
    found = verdict(draws)
    problem = next(each for each in found.problems if each.kind == "divergences")
    assert found.causes[0].kind == "funnel"
    assert problem.parameters[0] == "b_x"
    assert "b_x" not in problem.seen
    assert problem.advice.link == found.causes[0].link


def test_mcmcglmm_is_told_to_keep_its_variances_and_of_no_step_size(rng):
    x = chains(rng, shape=(1, 1000))
    x[0, 200:600] = 0
    told = {p.kind: p.advice for p in verdict({"id": x}, program="MCMCglmm").problems}
    assert "list(fit1, fit2)" in told["one_chain"].code
    assert "parameter-expanded" in told["stuck"].remedy
