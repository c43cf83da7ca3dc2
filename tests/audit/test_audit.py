"""The audit applies its limits, fails what it cannot check, and cries no wolf."""

import arviz as az
import numpy as np
import pytest
import xarray as xr
from findings import judged, numbers

import mcmc_helpers as mh
from mcmc_audit.checks.measurements import ebfmi

SHAPE = (4, 1000)


@pytest.fixture
def x(rng):
    return rng.normal(size=SHAPE)


def kinds(draws):
    report = mh.audit(draws)
    assert report.passed == bool(report) == (not report.problems)
    return [problem.kind for problem in report.problems]


def problem(draws, kind):
    return next((p for p in judged(draws).problems if p.kind == kind), None)


def tree(x, library=None, **statistics):
    attrs = {"inference_library": library} if library else {}
    axes = ("chain", "draw")
    groups = {"posterior": xr.Dataset({"x": (axes, x)}, attrs=attrs)}
    if statistics:
        groups["sample_stats"] = xr.Dataset(
            {k: (axes, np.broadcast_to(v, x.shape)) for k, v in statistics.items()}
        )
    return xr.DataTree.from_dict(groups)


def stan(x, **columns):
    columns = {"lp__": -(x**2), "divergent__": 0} | columns
    return {"x": x} | {k: np.broadcast_to(v, x.shape) for k, v in columns.items()}


def test_a_healthy_run_passes_in_every_container(x):
    for draws in (x, {"x": x}, stan(x), tree(x), tree(x)["posterior"].to_dataset()):
        assert kinds(draws) == []
        assert mh.audit(draws).table.equals(mh.summary({"x": x}))


def test_rhat_is_held_to_its_limit(x):
    shifts = np.linspace(0, 0.7, 60)
    draws = x[..., None] + np.array([1, 0, 0, 0])[:, None, None] * shifts
    rhat = mh.rhat(draws)
    assert ((rhat > 1.009) & (rhat < 1.01)).any()
    assert ((rhat > 1.01) & (rhat < 1.011)).any()
    named = {f"x{i}": draws[..., i] for i in range(60)}
    worst_first = [f"x{i}" for i in np.argsort(-rhat) if rhat[i] > 1.01]
    assert problem(named, "rhat").parameters == worst_first
    assert not problem(named, "rhat").marginal
    assert problem(
        {f"x{i}": named[f"x{i}"] for i in np.flatnonzero(rhat < 1.02)}, "rhat"
    ).marginal


def test_chains_that_differ_only_in_spread_fail(x):
    x[0] *= 3
    assert "rhat" in kinds(x)


@pytest.mark.parametrize("kind", ["ess_bulk", "ess_tail"])
@pytest.mark.parametrize("chains", [2, 6])
def test_ess_is_held_to_400_or_100_a_chain(rng, kind, chains):
    rhos = np.linspace(0.55, 0.93, 200)
    draws = np.dstack([mh.ar1(1000, rho=r, chains=chains, rng=rng) for r in rhos])
    ess = getattr(mh, kind)(draws) / max(chains, 4)
    assert ((ess > 95) & (ess < 100)).any() and ((ess > 100) & (ess < 105)).any()
    worst_first = [f"x[{i}]" for i in np.argsort(ess) if ess[i] < 100]
    assert problem(draws, kind).parameters == worst_first
    assert not problem(draws, kind).marginal
    assert problem(draws[..., ess > 80], kind).marginal


def test_one_divergence_fails_a_run_in_every_container(x):
    flags = np.zeros(SHAPE, dtype=bool)
    flags[2, -1] = True
    fit = tree(x, diverging=flags)
    for draws in (stan(x, divergent__=flags), fit, fit["posterior"]):
        report = mh.audit(draws)
        (found,) = report.problems
        assert found.seen == "Of 4,000 transitions, 1 was divergent, in chain 3."
        assert report.verdict == "unusable"


def test_the_divergences_of_our_own_sampler_count(rng):
    def wall(t):
        return np.where(t[:, 0] < 1, -(t[:, 0] ** 2) / 2, -np.inf)

    start = np.zeros((2, 1))
    run = mh.hmc(wall, np.negative, start, draws=100, warmup=100, rng=rng)
    assert problem(run, "divergences").seen[0]["count"] == run.divergent.sum() > 0


def test_divergences_are_placed_only_where_they_gather(x, rng):
    draws = stan(x, divergent__=x < -2.3) | {"other": rng.normal(size=SHAPE)}
    assert problem(draws, "divergences").parameters == ["x"]
    assert "gathered_low" in [fact.name for fact in judged(draws).outlook]
    scattered = stan(x, divergent__=rng.random(SHAPE) < 0.01)
    assert problem(scattered, "divergences").parameters == []


def test_a_hamiltonian_run_without_its_divergences_never_passes(x):
    for draws in (
        {"x": x, "lp__": x},
        stan(x, divergent__=np.where(x > 3, np.nan, 0)),
        tree(x, lp=x),
        tree(x, "cmdstanpy"),
        tree(x, "pymc"),
        tree(x, "other", step_size=0.1),
    ):
        assert kinds(draws) == ["divergences_missing"]


def test_a_sampler_that_cannot_diverge_needs_no_record(x):
    found = judged(tree(x, "pymc", accepted=1))
    assert found.verdict == "passed" and "divergences" in found.unchecked


def test_ebfmi_agrees_with_a_hand_calculation_and_with_arviz(x):
    assert ebfmi(np.arange(20.0, 26)[None]) == pytest.approx([5 / 17.5])
    energy = x.cumsum(axis=1)
    assert np.allclose(ebfmi(energy), az.bfmi(tree(x, energy=energy))["energy"])


@pytest.mark.parametrize(
    ("value", "marginal"), [(0.31, None), (0.29, True), (0.26, False)]
)
def test_ebfmi_is_held_to_its_limit_in_each_chain(x, value, marginal):
    energy = x + 50
    # A sine wave of frequency w has an E-BFMI of 2 (1 - cos w).
    energy[1] = 80 + np.sin(np.arccos(1 - value / 2) * np.arange(1000))
    found = problem(stan(x, energy__=energy), "ebfmi")
    assert getattr(found, "marginal", None) == marginal
    if found:
        assert numbers(found.seen[0]["chains"]) == [2]
        assert found.seen[0]["worst"] == pytest.approx(value, abs=0.005)


@pytest.mark.parametrize("energy", [1.0, np.nan])
def test_an_undefined_ebfmi_does_not_pass(x, energy):
    assert kinds(stan(x, energy__=energy)) == ["ebfmi"]


@pytest.mark.parametrize(
    ("depth", "limit", "fails"),
    [(10, 10, 1), (9, 10, 0), (10, 12, 0), (5, 5, 1)]
    + [(10, None, 1), (9, None, 0), (11, None, 0)],
)
def test_tree_depth_is_held_to_the_runs_own_limit(x, depth, limit, fails):
    columns = {"max_treedepth__": limit} if limit else {}
    draws = stan(x, treedepth__=np.where(x > 2, depth, 3), **columns)
    assert kinds(draws) == ["tree_depth"] * fails


def test_a_gap_in_the_record_hides_no_deep_tree(x):
    depth = np.where(x > 2, 12, np.where(x < -2, np.nan, 3))
    assert kinds(stan(x, treedepth__=depth, max_treedepth__=12)) == ["tree_depth"]


@pytest.mark.parametrize("name", ["reached_max_treedepth", "maxdepth_reached"])
def test_pymcs_and_nutpies_flag_for_tree_depth(x, name):
    assert kinds(tree(x, diverging=False, **{name: x > 2})) == ["tree_depth"]


def test_one_chain_never_passes(x):
    assert kinds(x.ravel()) == ["one_chain"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("draws", [1, 2, 3, 11, 99])
def test_too_few_draws_never_pass(x, draws):
    assert "few_draws" in kinds(x[:, :draws])


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_one_non_finite_draw_fails_its_quantity_alone(x, value):
    bad = x.copy()
    bad[3, 7] = value
    (found,) = mh.audit({"good": x, "bad": bad}).problems
    assert (found.kind, found.parameters) == ("non_finite", ["bad"])


@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_a_stuck_chain_fails_even_at_the_median(x, unit):
    bad = x.copy()
    bad[1] = np.median(x)
    found = problem({"good": x, "bad": bad * unit}, "stuck")
    assert found.parameters == ["bad"] and numbers(found.seen[0]["chains"]) == [2]


@pytest.mark.parametrize("values", [[2, 2, 2, 2], [1, 2, 3, 4], [1, 1, 1, 1.000001]])
def test_a_run_in_which_nothing_moved_fails(values):
    assert "stuck" in kinds(np.outer(values, np.ones(1000)))


def test_chains_stuck_a_hair_apart_are_no_constant(x):
    bad = np.outer([1, 1, 1, 1.000001], np.ones(1000))
    assert problem({"good": x, "bad": bad}, "stuck").parameters == ["bad"]


@pytest.mark.parametrize("step", [0, 500, 700])
def test_a_run_that_moved_at_one_step_only_fails(step):
    draws = np.zeros((4, 1001))
    draws[:, step] = [1, 2, 3, 4]
    assert "stuck" in kinds(draws)


@pytest.mark.parametrize(
    "copy",
    [
        lambda chain: chain,
        lambda chain: chain.round(4),
        lambda chain: chain + 0.98 ** np.arange(1000),
    ],
    ids=["exact", "rounded", "closing in"],
)
@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_a_copy_of_a_chain_fails(x, copy, unit):
    x[3] = copy(x[1])
    assert numbers(problem(x * unit, "copies").seen[0]["chains"]) == [2, 4]


def test_heavy_tails_and_slow_chains_are_no_copies(rng):
    wild = np.exp(20 * rng.normal(size=(4, 100, 300)))
    slow = mh.ar1(100, rho=0.999, chains=(4, 300), rng=rng)
    assert "copies" not in kinds({"wild": wild, "slow": slow})


@pytest.mark.parametrize("error", [0, 2e-16, 1e-6])
def test_a_constant_is_listed_and_does_not_fail_the_run(x, error):
    one = 1 + error * np.sign(x.cumsum(axis=1))  # even if its rounding mixes badly
    one[:, 0] = 1 + error
    report = mh.audit({"x": x, "Omega[1,1]": one})
    assert report.passed
    assert "Not assessed" in report.notes[0] and "Omega[1,1]" in report.notes[0]


@pytest.mark.parametrize(("unit", "offset"), [(1e-20, 0), (1e200, 0), (1, 1e9)])
def test_a_narrow_quantity_is_still_assessed(x, unit, offset):
    drifting = x.cumsum(axis=1) * unit + offset
    assert problem({"x": x, "bad": drifting}, "rhat").parameters == ["bad"]


def test_healthy_discrete_quantities_pass(x, rng):
    draws = {f"p{p}": rng.random(SHAPE) < p for p in (0.0005, 0.02, 0.5, 0.98)}
    draws |= {"even": x > np.median(x), "count": rng.poisson(2, SHAPE), "x": x}
    report = mh.audit(draws)
    assert report.table["ess_tail"].isna().any() and report.passed


def test_a_discrete_quantity_that_mixes_badly_fails(x, rng):
    slow = mh.ar1(1000, rho=0.995, chains=4, rng=rng)
    draws = {"x": x, "even": slow > np.median(slow)}
    assert kinds(draws) == ["rhat", "ess_bulk", "ess_tail"]


def test_a_thousand_healthy_quantities_pass(rng):
    assert kinds(rng.normal(size=(*SHAPE, 1000))) == []


def test_misuse_names_the_remedy(x):
    with pytest.raises(ValueError, match="read_draws"):
        mh.audit("fit.csv")
    with pytest.raises(ValueError, match="record of these very draws"):
        mh.audit({"x": x, "divergent__": np.zeros((4, 500))})
