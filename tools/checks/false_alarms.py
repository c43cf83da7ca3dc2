"""How often is a healthy run flagged? python -m tools.checks.false_alarms."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np
from scipy import stats

import mcmc_helpers as mh

type Run = Callable[[int, np.random.Generator], np.ndarray]

CHAINS, DRAWS = 4, 1000
USUAL = {"rhat", "ess_bulk", "ess_tail"}


def normal(rho: float) -> Run:
    return lambda n, rng: mh.ar1(DRAWS, rho=rho, chains=(CHAINS, n), rng=rng)


def lognormal(sd: float) -> Run:
    return lambda n, rng: np.exp(sd * normal(0.5)(n, rng))


def student(n: int, rng: np.random.Generator) -> np.ndarray:
    """Give autocorrelated draws the tails of brms's default priors."""
    z = np.linspace(-7, 7, 2001)
    return np.interp(normal(0.3)(n, rng), z, stats.t.ppf(stats.norm.cdf(z), 3))


def discrete(n: int, rng: np.random.Generator) -> np.ndarray:
    """Make yes-or-no quantities, rare and common; counts; and spikes with slabs."""
    z = normal(0.3)(n, rng)
    yes = z > rng.uniform(-3, 3, n)
    counts = rng.poisson(np.exp(rng.uniform(-2, 4, n) + z / 2))
    return np.choose(np.arange(n) % 3, [yes, counts, yes * rng.normal(size=z.shape)])


def metropolis(n: int, rng: np.random.Generator) -> np.ndarray:
    """Give each quantity its own random walk, which rejects three steps in four."""
    x = np.empty((DRAWS, CHAINS, n))
    now = rng.normal(size=(CHAINS, n))
    for draw in range(DRAWS):
        proposal = now + 5 * rng.normal(size=now.shape)
        accepted = 2 * rng.exponential(size=now.shape) > proposal**2 - now**2
        x[draw] = now = np.where(accepted, proposal, now)
    return x.swapaxes(0, 1)


def correlated(n: int, rng: np.random.Generator) -> np.ndarray:
    """Make effects that share one uncertain SD and one mean."""
    shared = normal(0.5)(2, rng)
    return shared[..., :1] + np.exp(shared[..., 1:] / 2) * normal(0)(n, rng)


def one_chain_off(n: int, rng: np.random.Generator) -> np.ndarray:
    """Make the one run here that is not healthy, and that chance must not excuse."""
    x = normal(0.6)(n, rng)
    x[0, :, 0] += 0.5
    return x


LARGE: dict[str, Run] = {
    "ESS 1,000": normal(0.6),
    "ESS 1,000, one chain off by 0.5 SD in one": one_chain_off,
}
RUNS: dict[str, Run] = {
    "normal, ρ = 0": normal(0),
    "normal, ρ = 0.6 (ESS 1,000)": normal(0.6),
    "normal, ρ = −0.5": normal(-0.5),
    "lognormal, log SD 0.5, ρ = 0.5": lognormal(0.5),
    "lognormal, log SD 1, ρ = 0.5": lognormal(1),
    "Student's t, 3 df, ρ = 0.3": student,
    "discrete, and spike and slab": discrete,
    "Metropolis": metropolis,
    "correlated, with a shared SD": correlated,
}


def row(name: str, reports: Iterable[mh.Report]) -> str:
    """Count the verdicts, the problems of our own checks, and the other causes."""
    verdicts, others, causes = Counter[str](), Counter[str](), Counter[str]()
    for report in reports:
        verdicts[report.verdict] += 1
        others.update({problem.kind for problem in report.problems} - USUAL)
        causes.update({cause.kind for cause in report.causes} - {"too_short"})
    cells = [name, *(verdicts[each] for each in ("passed", "usable", "unusable"))]
    cells += [
        ", ".join(f"{n} {x}" for x, n in c.items()) or 0 for c in (others, causes)
    ]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fits", nargs="*", help="saved fits to count instead")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=40)
    given = parser.parse_args()
    rng = np.random.default_rng(given.seed)
    print("| draws | passed | usable | unusable | other checks | other causes |")
    print("|---|---|---|---|---|---|")
    if given.fits:
        print(row("saved fits", (mh.audit(mh.read_draws(x)) for x in given.fits)))
        return
    tried = [(f"1,000: {name}", run, 1000, given.runs) for name, run in LARGE.items()]
    for size, runs in ((10, given.runs), (1000, given.runs // 8)):
        tried += [(f"{size:,}: {name}", run, size, runs) for name, run in RUNS.items()]
    for name, run, size, runs in tried:
        print(row(name, (mh.audit(run(size, rng)) for _ in range(runs))), flush=True)


if __name__ == "__main__":
    main()
