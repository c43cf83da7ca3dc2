"""The audit names a cause on the evidence of the draws, and says what to change."""

import re
import shlex
from string import Formatter

import nbformat
import numpy as np
import pandas as pd
import pytest
from contents import ROOT
from findings import SHAPE, brms, chains, facts, judged, kinds, numbers

import mcmc_helpers as mh
from mcmc_audit.checks.judging import judge
from mcmc_audit.readers import read_fit
from mcmc_audit.report import advice
from mcmc_audit.report.explanation import Voice, explain
from tools.contents import notebooks

DATA = ROOT / "book" / "data"


def named(draws, **recorded):
    return kinds(judged(draws, **recorded).causes)


def code(findings, **voice):
    said = explain(findings, Voice(**voice))
    return [each.code for each in (*said.causes, *said.problems) if each.code]


def funnel(rng, end=1, beyond=2.3):
    z = chains(rng)
    return brms(rng, sd_speaker__Intercept=np.exp(z), divergent__=end * z > beyond)


def test_the_books_fits():
    assert mh.audit(mh.read_draws(DATA / "brms_speakers.rds")).passed
    (cause,) = mh.audit(mh.read_draws(DATA / "brms_vot.rds")).causes
    assert (cause.kind, cause.parameters) == ("funnel", ["sd_speaker__Intercept"])
    assert cause.code == "fit <- update(fit, control = list(adapt_delta = 0.99))"
    (cause,) = judge(read_fit(*sorted(DATA.glob("speakers-centred_*")))).causes
    assert cause.parameters == ["tau"] and cause.fact("non_centre")


@pytest.mark.parametrize(("rho", "thin"), [(0.9, 1), (0.95, 3)])
def test_the_suggested_length_cures_a_short_run(rng, rho, thin):
    found = judged(brms(rng, b_Intercept=chains(rng, rho)), thin=thin, warmup=600)
    draws = found.causes[0].fact("longer_run")["draws"]
    line = f"m1 <- update(m1, iter = {draws * thin + 600}, warmup = 600)"
    assert code(found, fit="m1") == [line]
    longer = chains(rng, rho, (4, draws))
    assert mh.audit(longer).passed
    assert mh.ess_bulk(longer) < 3000  # and it is not wastefully long


def test_no_run_is_told_to_be_over_20_times_as_long(rng):
    for rho in np.linspace(0.95, 0.995, 20):
        for cause in judged({"a": chains(rng, rho)}).causes:
            assert cause.kind == "too_short" and cause.cure[0]["times"] <= 20


@pytest.mark.parametrize(
    ("recorded", "arguments"),
    [
        ({"program": "rstanarm"}, "adapt_delta = 0.99"),
        ({"adapt_delta": 0.95}, "control = list(adapt_delta = 0.99)"),
        (
            {"adapt_delta": 0.99},
            "control = list(adapt_delta = 0.999, max_treedepth = 12)",
        ),
        ({"adapt_delta": 0.999}, None),
        ({"program": "cmdstanr"}, None),
    ],
)
def test_steps_shrink_by_stages_and_only_tried_code_is_given(rng, recorded, arguments):
    found = judged(brms(rng, divergent__=rng.random(SHAPE) < 0.002), **recorded)
    assert code(found) == [f"fit <- update(fit, {arguments})"] * bool(arguments)


def test_most_draws_divergent_is_no_matter_of_step_size(rng):
    found = judged(brms(rng, divergent__=rng.random(SHAPE) < 0.88))
    assert found.problems[0].fact("too_many_divergences") and not code(found)


def test_chains_that_always_diverge_are_in_no_modes(rng):
    apart = chains(rng) + [[50], [20], [50], [20]]
    assert named(brms(rng, b_x=apart, divergent__=rng.random(SHAPE) < 0.99)) == []


def test_a_lowered_limit_on_depth_is_put_back(rng):
    deep = {"treedepth__": np.full(SHAPE, 2), "max_treedepth__": np.full(SHAPE, 2)}
    found = judged(brms(rng, b_x=chains(rng, 0.98), **deep))
    assert code(found) == ["fit <- update(fit, control = list(max_treedepth = 10))"]


def test_one_line_has_all_the_changes(rng):
    draws = brms(rng, (1, 1000), divergent__=np.arange(1000)[None] == 5)
    (line,) = code(judged(draws))
    assert "chains = 4" in line and "adapt_delta = 0.99" in line


@pytest.mark.parametrize(("end", "side"), [(1, "above"), (-1, "below")])
def test_a_funnel_says_at_which_end_the_divergences_lie(rng, end, side):
    found = judged(funnel(rng, end))
    (cause,) = found.causes
    seen = cause.fact(f"gathered_{side}")
    assert seen["name"] == "sd_speaker__Intercept" and seen["there"] == seen["count"]
    assert not cause.fact("non_centre")  # brms has done that
    assert explain(found).causes[0].picture.marked.sum() == seen["count"]


@pytest.mark.parametrize(
    ("name", "program"),
    [("sds_stime_1", "brms"), ("Sigma[word:(Intercept),(Intercept)]", "rstanarm")],
)
def test_a_smooths_sd_and_a_variance_can_be_funnels(rng, name, program):
    z = chains(rng)
    draws = {name: np.exp(z), "lp__": chains(rng), "divergent__": z > 2.3}
    assert judged(draws, program=program).causes[0].parameters == [name]


def test_with_no_model_the_draws_must_show_that_a_quantity_is_an_sd(rng):
    z = chains(rng)
    draws = {"beta_scaled_freq": np.exp(z), "divergent__": z < -2.3}
    effects = chains(rng, shape=(*SHAPE, 8))
    assert named(draws | {"u": effects}) == []
    assert named(draws | {"u": effects + 3 * np.exp(z)[..., None]}) == []
    assert named(draws | {"u": effects * np.exp(z)[..., None]}) == ["funnel"]


def test_a_chain_that_never_moved_or_steps_set_too_large_make_no_funnel(rng):
    draws = funnel(rng)
    assert named(draws) == ["funnel"] and not named(draws, adapt_delta=0.5)
    for name in draws.keys() - {"divergent__"}:
        draws[name][0] = draws[name][0, 0]
    assert not named(draws)


def test_four_of_seven_divergences_make_no_funnel(rng):
    draws = funnel(rng)
    order = draws["sd_speaker__Intercept"].argsort(axis=None)
    flags = np.isin(np.arange(4000), order[[0, 1, 2, 3, 2100, 2200, 2300]])
    assert named(draws | {"divergent__": flags.reshape(SHAPE)}) == []


def test_unclear_evidence_names_no_cause_and_is_short(rng):
    z = chains(rng)
    narrow = chains(rng) * np.array([[0.3], [1], [1], [1]])
    for draws in (
        funnel(rng) | {"divergent__": rng.random(SHAPE) < 0.02},
        brms(rng, sd_word__Intercept=np.exp(z), divergent__=z == z.max()),
        brms(rng, b_x=narrow),
        brms(rng, b_x=chains(rng) + np.array([[0.7], [0], [0], [0]])),
        brms(rng, b_x=chains(rng, 0.9999)),
        brms(rng, b_x=-3 - np.exp(2 + chains(rng, 0.9) / 2)),  # separation, or not
    ):
        found = judged(draws)
        assert not found.causes and found.outlook[0].name == "unclear"
        assert len(str(mh.Report(found)).split()) < 300


def test_without_its_divergences_a_run_is_not_called_too_short(rng):
    assert named({"b_Intercept": chains(rng, 0.95)}) == []


def test_modes_are_placed(rng):
    (cause,) = judged(brms(rng, b_x=chains(rng) + [[50], [20], [50], [20]])).causes
    places = [(round(x), numbers(which)) for x, which in cause.fact("apart")["places"]]
    assert cause.kind == "modes" and places == [(20, [2, 4]), (50, [1, 3])]


def test_chains_that_creep_apart_are_in_no_modes_though_one_quantity_mixes(rng):
    apart = 5 * (np.arange(4) == 0)[:, None]
    draws = brms(rng, lp__=chains(rng) + apart)
    assert named(draws) == ["modes"]
    creeping = {name: chains(rng).cumsum(axis=1) for name in ("b_Intercept", "b_x")}
    assert "modes" not in named(draws | creeping)


def test_a_ridge_is_named_by_its_pair_and_not_by_the_worst_ess(rng):
    along = chains(rng, 0.8)
    pair = {"b_x": 1990 * along + chains(rng), "b_x:year": -along}
    draws = brms(rng, b_Intercept=chains(rng, 0.99), **pair)
    (cause,) = judged(draws | {"treedepth__": np.full(SHAPE, 10)}).causes
    assert (cause.kind, cause.parameters) == ("ridge", list(pair))
    assert "ridge" not in named(draws | {"treedepth__": np.full(SHAPE, 3)})


def test_shares_that_sum_to_one_and_computed_quantities_are_no_ridge(rng):
    slow = chains(rng, 0.95)
    share = 0.5 + slow / 20
    assert "ridge" not in named({"f1": share.round(6), "f2": (1 - share).round(5)})
    deep = {"treedepth__": np.full(SHAPE, 10), "divergent__": np.zeros(SHAPE)}
    assert "ridge" not in named({"mu": slow, "ms": 1000 * slow + 3} | deep)
    assert named({"a": 9 * slow, "b": chains(rng) / 2 - 9 * slow}) == ["ridge"]


def test_early_drift_in_the_log_density_is_a_short_warmup(rng):
    way_in = 10 * 0.99 ** np.arange(1000)
    draws = brms(rng, b_x=chains(rng) + way_in, lp__=chains(rng) - way_in**2 / 2)
    (cause,) = judged(draws, warmup=1000).causes
    assert cause.kind == "short_warmup" and cause.cure[0]["warmup"] > 1300
    assert named(draws | {"treedepth__": np.full(SHAPE, 10)}, warmup=1000) == []


def test_slow_or_frozen_chains_are_not_taken_for_early_drift(rng):
    frozen = chains(rng)
    frozen[0, 100:300] = 2
    slow = [np.exp(chains(rng, 0.97, (*SHAPE, 5))) for _ in range(10)]
    assert not any("short_warmup" in named(x) for x in (frozen, *slow))


def test_the_report_says_whether_the_trouble_reaches_the_effects(rng):
    slow = chains(rng, 0.95)
    assert judged(brms(rng, b_x=slow)).reached == ["b_x"]
    for draws in (brms(rng, sigma=slow), funnel(rng)):
        assert "may_reach" in facts(judged(draws).outlook)
    assert judged({"a": slow}).reached is None


def test_imputations_are_judged_one_at_a_time(rng):
    draws = brms(rng, (6, 1000))
    draws["b_x"] += np.repeat([0, 3, 6], 2)[:, None]
    assert judged(draws).problems and not judged(draws, imputations=3).problems
    draws["b_x"][3] += 10
    found = judged(draws, imputations=3)
    assert {tuple(problem.parts) for problem in found.problems} == {(1,)}
    assert kinds(found.causes) == ["modes"]
    assert explain(found).problems[0].seen.startswith("Imputation 2:")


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
    assert kinds(fine.problems) == ["one_chain"] and fine.problems[0].fact("second_log")
    assert "lacks_a_second_run" in facts(fine.outlook)
    early = judge(read_fit(beast_log(tmp_path / "b.log", rng, 600)))
    assert "lacks_more" in facts(early.outlook)
    assert kinds(early.causes) == ["short_warmup"]


def test_the_suggested_length_cures_a_short_beast_run(rng, tmp_path):
    logs = [beast_log(tmp_path / name, rng, rho=0.93) for name in ("a.log", "b.log")]
    (cause,) = judge(read_fit(*logs)).causes
    rows = int(2000 * cause.fact("longer_run")["times"])
    assert not judge(
        read_fit(*(beast_log(x, rng, 0, rows, 0.93) for x in logs))
    ).problems


@pytest.mark.parametrize("unsettled", [260, 600, 1200])
def test_the_suggested_burn_in_is_enough_and_not_far_more(rng, tmp_path, unsettled):
    logs = [
        beast_log(tmp_path / "a.log", rng, unsettled),
        beast_log(tmp_path / "b.log", rng),
    ]
    found = judge(read_fit(*logs))
    share = found.causes[0].fact("more_burn_in")["share"]
    assert unsettled / 2000 <= share <= unsettled / 2000 + 0.2
    assert judge(read_fit(*logs, burn_in=share)).verdict != "unusable"
    files = ["my runs/a.log", "my runs/b.log"]
    (line,) = code(found, files=files)
    assert shlex.split(line) == ["mcmc-audit", "--burn-in", f"{share:g}", *files]
    assert not code(found, slider=True)


def test_mcmcglmm_is_told_of_its_variances_and_of_no_step_size(rng):
    x = chains(rng, shape=(1, 1000))
    x[0, 200:600] = 0
    found = judged({"id": x}, program="MCMCglmm", formula="y ~ x, random = ~id")
    steps = facts(step for problem in found.problems for step in problem.cure)
    assert set(steps) == {"second_fit", "expand_the_prior"}


@pytest.mark.parametrize(
    "link", [x for x in vars(advice).values() if isinstance(x, advice.Link)], ids=str
)
def test_each_link_reaches_a_heading(link):
    chapters = {path.stem: path for path in notebooks()}
    if link.chapter not in chapters:
        pytest.skip("the chapter is not in this edition")
    cells = nbformat.read(chapters[link.chapter], 4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert link.section in re.findall(r"^#+ (.+)", text, re.MULTILINE)


def test_no_advice_says_marginal_or_vouches_for_the_model():
    tables = (advice.SEEN, advice.OUTLOOK, advice.NOTES, advice.CURES)
    texts = [
        x[0] for t in tables for text in t.values() for x in Formatter().parse(text)
    ]
    texts += [each.title + each.meaning for each in advice.PROBLEMS.values()]
    assert not re.search(
        "marginal|Nothing here suggests|does not reach", " ".join(texts)
    )


def test_a_run_is_too_short_only_if_the_longer_one_would_do(rng):
    many = judged({"x": chains(rng, 0.96, (32, 200))})
    assert 50 < many.run.lowest_ess < many.run.least_ess / 20 and not many.causes


def test_a_very_short_run_is_given_one_length(rng):
    found = judged({"x": chains(rng, 0, (4, 60))})
    steps = [x for each in (*found.causes, *found.problems) for x in each.cure]
    assert [step["draws"] for step in steps] == [1000, 1000]


def test_a_chain_that_strays_in_the_middle_had_no_short_warmup(rng):
    x = chains(rng, shape=(4, 3000))
    x[0, 1000:2000] += 5
    found = judged({"x": x})
    assert found.verdict == "unusable" and not found.causes
