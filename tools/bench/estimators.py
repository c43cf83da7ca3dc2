"""Cases that make draws or measure them. Each peer gets the very array that we get."""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import arviz as az
import numpy as np
from arviz_stats.base import array_stats

import mcmc_helpers as mh

from .measure import Calls, Case, Cases

RHO = {"fast": 0.3, "slow": 0.99, "tied": 0.6}
# Draws in each of four chains, quantities, and how the chains mix.
FEW = [(1000, 10, "tied"), (10_001, 20, "slow"), (1_000_000, 1, "slow")]
MANY = [(1000, 500, mixing) for mixing in RHO] + [(1000, 2000, "fast")]

# ArviZ's array functions skip its labelled layer, and are its fastest.
_ess, _mcse, _rhat = (
    partial(function, chain_axis=0, draw_axis=1)
    for function in (array_stats.ess, array_stats.mcse, array_stats.rhat)
)
ESTIMATORS: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {
    "rhat": (mh.rhat, _rhat),
    "ess_bulk": (mh.ess_bulk, partial(_ess, method="bulk")),
    "ess_tail": (mh.ess_tail, partial(_ess, method="tail", prob=(0.05, 0.95))),
    "mcse_mean": (mh.mcse_mean, partial(_mcse, method="mean")),
}


def cases(folder: Path) -> Cases:
    for each in FEW + MANY:
        size = "4 × {:,} × {:,} {}".format(*each)
        work, goal = ("many", 15) if each in MANY else ("few", 2)
        calls = partial(_summary, each)
        yield Case(f"summary, {work} quantities", size, "az.summary", goal, calls)
        for name in ESTIMATORS if each in FEW[:2] + MANY[:1] else []:
            calls = partial(_estimator, name, each)
            yield Case("one estimator", f"{size}, {name}", "ArviZ", 2, calls)
    for chains, draws in [(4, 5000), (1000, 500)]:
        size = f"{chains:,} × {draws:,} × 10"
        yield Case("metropolis", size, "emcee", 2, partial(_metropolis, chains, draws))


@lru_cache(maxsize=1)
def simulate(draws: int, quantities: int, mixing: str) -> np.ndarray:
    """Return AR(1) draws, laid out in memory as ArviZ's readers leave them."""
    chains = (4, quantities) if quantities > 1 else 4
    x = mh.ar1(draws, rho=RHO[mixing], chains=chains, rng=np.random.default_rng(1))
    return np.ascontiguousarray(np.round(3 * x) if mixing == "tied" else x)


def _summary(each: tuple[int, int, str]) -> Calls:
    fit = az.from_dict({"posterior": {"x": simulate(*each)}})
    return partial(mh.summary, fit), partial(az.summary, fit, round_to="none")


def _estimator(name: str, each: tuple[int, int, str]) -> Calls:
    ours, peer = (partial(function, simulate(*each)) for function in ESTIMATORS[name])
    return ours, peer


def _metropolis(chains: int, draws: int) -> Calls:
    import emcee

    def log_density(x: np.ndarray) -> np.ndarray:
        return -0.5 * np.vecdot(x, x)

    rng = np.random.default_rng(1)
    start, step = rng.standard_normal((chains, 10)), 0.75

    def peer() -> object:
        move = emcee.moves.GaussianMove(step**2)  # it takes a variance
        sampler = emcee.EnsembleSampler(
            chains, 10, log_density, moves=move, vectorize=True
        )
        sampler.run_mcmc(start, draws, skip_initial_state_check=True)
        return sampler.get_chain()

    ours = partial(
        mh.metropolis, log_density, start, draws=draws, step_size=step, rng=rng
    )
    return ours, peer
