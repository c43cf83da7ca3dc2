"""Three verdicts: chance fails no healthy run, and nothing gives false comfort."""

from dataclasses import replace

import numpy as np
import pytest
from findings import SHAPE, brms, chains, facts, judged, kinds

import mcmc_helpers as mh
from mcmc_audit.checks.judging import judge
from mcmc_audit.readers import as_fit

FIRST = np.array([[1], [0], [0], [0]])


def with_rhat(x, low, high):
    """Move the first chain of a healthy quantity until its R-hat is in this range."""
    shifted = (x + FIRST * shift for shift in np.linspace(0, 1, 200))
    return next(y for y in shifted if low < mh.rhat(y) < high)


def test_only_a_heavy_tail_deep_trees_or_a_borderline_value_is_usable(rng):
    x = chains(rng, 0.5)
    slow = next(
        y for y in map(chains, [rng] * 200, [0.83] * 200)
        if 330 < mh.ess_bulk(y) < 400 and mh.rhat(y) < 1.02
    )  # fmt: skip
    deep = {"treedepth__": np.where(x > 1, 10, 5)}
    for columns in ({"b_x": with_rhat(x, 1.01, 1.012)}, {"b_x": slow}, deep):
        assert judged(brms(rng, **columns)).verdict == "usable"
    assert judged(brms(rng, ratio=x / chains(rng))).verdict == "usable"
    for columns in (
        {"b_x": with_rhat(x, 1.02, 1.03)},
        {"divergent__": x == x.max()},
        {"energy__": 50 + chains(rng, 0.86)},
        {"divergent__": np.full(SHAPE, np.nan)},
    ):
        assert judged(brms(rng, **columns)).verdict == "unusable"
    assert judged(chains(rng, shape=(1, 4000))).verdict == "unusable"


def test_rare_depth_hits_are_a_note_only_beside_a_good_rhat_and_ess(rng):
    depth = np.full(SHAPE, 5)
    depth[0, :39] = 10
    found = judged(brms(rng, treedepth__=depth), max_depth=10)
    assert found.verdict == "passed" and "few_depth_hits" in facts(found.notes)
    assert "tree_depth" in kinds(
        judged(brms(rng, treedepth__=depth, b_x=chains(rng, 0.95))).problems
    )
    depth[0, 39] = 10
    assert kinds(judged(brms(rng, treedepth__=depth)).problems) == ["tree_depth"]


def test_chance_excuses_an_rhat_outside_the_effects_and_no_offset_chain(rng):
    many = chains(rng, 0.6, (*SHAPE, 300))
    found = judged(many)
    assert found.verdict == "passed" and facts(found.notes)["rhat_by_chance"]["count"]
    worst = int(found.run.rhat.argmax())
    assert judged({"x": many, "mu": many[..., worst].copy()}).problems[
        0
    ].parameters == ["mu"]
    many[0, :, 7] += 0.7
    found = judged(many)
    assert found.verdict == "unusable" and found.problems[0].parameters[0] == "x[7]"


def test_where_the_model_is_known_only_its_effects_are_held_to_the_letter(rng):
    others = {f"r_word[w{i},Intercept]": chains(rng) for i in range(200)}
    x = with_rhat(chains(rng, 0.65), 1.0101, 1.0115)
    assert judged(brms(rng, sigma=x, **others)).verdict == "passed"
    assert judged(brms(rng, b_x=x, **others)).verdict == "usable"


def test_two_runs_of_137_effective_draws_do_not_pass(rng):
    for _ in range(20):
        assert judged(chains(rng, 0.76, (2, 1000))).verdict != "passed"


def test_draws_from_the_prior_are_not_judged(rng):
    cauchy, stuck = rng.standard_cauchy(SHAPE), chains(rng) + 5 * FIRST
    draws = brms(rng, prior_b=cauchy, lprior=stuck, prior_sd=cauchy * np.inf)
    assert judged(draws).verdict == "passed"
    assert judged(draws | {"prior_odds": stuck}).verdict == "unusable"
    assert "prior_only" in facts(judged(brms(rng), prior_only=True).notes)


def test_an_unconverged_sd_is_no_short_run_and_may_reach_the_effects(rng):
    sd = np.exp(chains(rng, 0.998) / 4)
    found = judged(brms(rng, sd_speaker__Intercept=sd))
    assert found.run.lowest_ess < 20 and not found.causes
    assert {"unclear", "worst", "may_reach"} <= set(facts(found.outlook))
    assert facts(found.outlook)["worst"]["name"] == "sd_speaker__Intercept"


def test_the_users_own_quantities_count(rng):
    fit = as_fit(brms(rng))
    found = judge(fit.with_own({"ms": chains(rng, 0.97)}))
    assert found.verdict == "unusable" and found.reached == ["ms"]


def test_shuffled_draws_get_no_more_ess_than_the_slowest_effect(rng):
    slow = chains(rng, 0.7)
    own = {name: rng.permutation(slow.ravel()).reshape(SHAPE) for name in ("a", "b")}
    found = judge(as_fit(brms(rng, b_x=slow)).with_own(own, order_assumed=["a"]))
    run = found.run
    assert run.ess_bulk[0] == run.column("ess_bulk")[0] == mh.ess_bulk(slow)
    assert run.ess_bulk[1] > 3000
    assert run.column("mcse_mean")[0] == pytest.approx(mh.mcse_mean(slow), rel=0.15)
    assert facts(found.notes)["order_assumed"]["names"] == ("a",)


@pytest.mark.parametrize("broken", [False, True])
def test_a_short_run_hides_nothing_of_a_long_one(rng, broken):
    long = chains(rng, shape=(1, 5000))
    long[0, 1500:3000] += 3 * broken
    ends = np.vstack([long[:, -500:], chains(rng, shape=(1, 500))])
    runs = [as_fit({"height": x}) for x in (long, ends[1:])]
    found = judge(replace(as_fit({"height": ends}), whole_runs=runs))
    assert found.verdict == ("unusable" if broken else "passed")
    assert all(problem.fact("whole_run")["number"] == 1 for problem in found.problems)


def test_pooled_runs_that_disagree_may_be_different_analyses(rng):
    apart, wandering = chains(rng) + 9 * FIRST, chains(rng, 0.9995)
    assert judged(apart, pooled=True).causes[0].seen[0].name == "different_analyses"
    assert judged(wandering, pooled=True).outlook[0].name == "different_analyses"
    assert not judged(apart).causes[0].fact("different_analyses")


@pytest.mark.parametrize(
    ("ids", "absent"),
    [((3, 4), [1, 2]), ((1, 2, 4), [3]), ((1, 2), None), ((5, 6, 7, 8), None)],
)
def test_gaps_in_the_chains_ids_are_missing_chains(rng, ids, absent):
    found = judged(chains(rng, shape=(len(ids), 1000)), chain_ids=ids)
    assert [p.seen[0]["ids"] for p in found.problems] == [absent] * bool(absent)


def test_a_lone_chain_is_given_more_chains_and_not_their_length(rng):
    found = judged(brms(rng, (1, 1000), b_x=chains(rng, 0.5, (1, 1000))))
    steps = facts(x for each in (*found.causes, *found.problems) for x in each.cure)
    assert steps["more_chains"]["chains"] == 4
    assert "longer_run" not in steps or steps["longer_run"]["times"] <= 2
