"""The models of chapter 12, and the experiment that the chapter runs on them.

Each model has what ``mh.hmc`` needs: a ``log_density`` and its ``gradient``, for an
array ``x`` with a row for each chain and ``dim`` columns. ``report`` turns such rows
into the parameters that a user would read. All the data are simulated.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, log_expit, softmax

import mcmc_helpers as mh

type Array = NDArray[np.float64]

DATA = Path(__file__).parent / "data"
CLOSURES = pd.read_csv(DATA / "simulated-closures.csv")
LOG_MS = np.log(CLOSURES["closure_ms"].to_numpy())
RATE = CLOSURES["rate"].to_numpy()
F1 = pd.read_csv(DATA / "simulated-vowels.csv")["f1_hz"].to_numpy()

# The SDs within a speaker and within a vowel are taken as known. That keeps every
# posterior within reach of quadrature.
TOKEN_SD = 0.2
F1_SD = 40

# A hundred times a difference of logs is roughly a percentage, here of 80 ms.
PERCENT = pd.Series(100 * (LOG_MS - np.log(80)))
SPEAKER_MEANS = PERCENT.groupby(CLOSURES["speaker"]).mean().to_numpy()
SPEAKER_SE = 100 * TOKEN_SD / np.sqrt(16)


class Model(Protocol):
    dim: int

    def log_density(self, x: Array) -> Array: ...
    def gradient(self, x: Array) -> Array: ...
    def report(self, x: Array) -> dict[str, Array]: ...


class Groups:
    """Group means y ~ Normal(mu + u, se), with offsets u ~ Normal(0, tau).

    The priors are mu ~ Normal(0, 5) and tau ~ half-Cauchy(0, 5). The first two
    columns of x are mu and log tau.
    """

    def __init__(self, y: ArrayLike, se: ArrayLike) -> None:
        self.y, self.se = np.broadcast_arrays(np.array(y, float), np.array(se, float))
        self.dim = 2 + len(self.y)

    def log_fit(self, mu: Array, tau: Array, u: Array) -> Array:
        """The log of the likelihood, the priors, and the Jacobian of log tau."""
        misfit = ((self.y - mu - u) / self.se) ** 2
        priors = -(mu**2) / 50 - np.log(25 + tau**2) + np.log(tau)
        return priors[:, 0] - misfit.sum(axis=1) / 2

    def fit_slopes(self, mu: Array, tau: Array, u: Array) -> tuple[Array, Array, Array]:
        """The derivatives of `log_fit` by mu, log tau and u."""
        pull = (self.y - mu - u) / self.se**2
        return _row_sums(pull) - mu / 25, (25 - tau**2) / (25 + tau**2), pull

    def exact(self, tau: Array) -> tuple[Array, Array]:
        """On a grid of tau: its posterior density, and the mean of mu at each."""
        weight = 1 / (self.se**2 + tau[:, None] ** 2)  # u is integrated out
        precision = weight.sum(axis=1) + 1 / 25
        mu = weight @ self.y / precision
        misfit = weight @ self.y**2 - precision * mu**2
        density = np.sqrt(weight.prod(axis=1) / precision) * np.exp(-misfit / 2)
        density /= 25 + tau**2
        return density / np.trapezoid(density, tau), mu


class Centred(Groups):
    """The sampler moves the offsets u themselves."""

    def log_density(self, x: Array) -> Array:
        mu, tau, u = x[:, :1], np.exp(x[:, 1:2]), x[:, 2:]
        offsets = -len(self.y) * x[:, 1] - ((u / tau) ** 2).sum(axis=1) / 2
        return self.log_fit(mu, tau, u) + offsets

    def gradient(self, x: Array) -> Array:
        mu, tau, u = x[:, :1], np.exp(x[:, 1:2]), x[:, 2:]
        by_mu, by_log_tau, by_u = self.fit_slopes(mu, tau, u)
        shrink = u / tau**2
        by_log_tau += _row_sums(u * shrink) - len(self.y)
        return np.concatenate([by_mu, by_log_tau, by_u - shrink], axis=1)

    def report(self, x: Array) -> dict[str, Array]:
        return {"mu": x[..., 0], "tau": np.exp(x[..., 1]), "u": x[..., 2:]}


class NonCentred(Groups):
    """The sampler moves z ~ Normal(0, 1), and the offsets are u = tau * z."""

    def log_density(self, x: Array) -> Array:
        mu, tau, z = x[:, :1], np.exp(x[:, 1:2]), x[:, 2:]
        return self.log_fit(mu, tau, tau * z) - (z**2).sum(axis=1) / 2

    def gradient(self, x: Array) -> Array:
        mu, tau, z = x[:, :1], np.exp(x[:, 1:2]), x[:, 2:]
        by_mu, by_log_tau, by_u = self.fit_slopes(mu, tau, tau * z)
        by_z = tau * by_u
        by_log_tau += _row_sums(z * by_z)
        return np.concatenate([by_mu, by_log_tau, by_z - z], axis=1)

    def report(self, x: Array) -> dict[str, Array]:
        tau = np.exp(x[..., 1])
        return {"mu": x[..., 0], "tau": tau, "u": tau[..., None] * x[..., 2:]}


class Line:
    """Log closure ~ Normal(intercept + slope * predictor, 0.2), with flat priors."""

    dim = 2

    def __init__(self, predictor: Array) -> None:
        design = np.column_stack([np.ones_like(predictor), predictor])
        self.precision = design.T @ design / TOKEN_SD**2
        self.least_squares = np.linalg.lstsq(design, LOG_MS)[0]

    def log_density(self, x: Array) -> Array:
        return np.vecdot(x - self.least_squares, self.gradient(x)) / 2

    def gradient(self, x: Array) -> Array:
        return (self.least_squares - x) @ self.precision

    def report(self, x: Array) -> dict[str, Array]:
        return {"intercept": x[..., 0], "slope": x[..., 1]}


class Mixture:
    """Each token's F1 comes from either of two vowels, with equal probability.

    x holds the two means in hundreds of Hz from 525, with Normal(0, 1) priors.
    """

    dim = 2
    y, sd = (F1 - 525) / 100, F1_SD / 100

    def log_density(self, x: Array) -> Array:
        fits = -(((self.y - x[:, :, None]) / self.sd) ** 2) / 2
        tokens = np.logaddexp(fits[:, 0], fits[:, 1])
        return tokens.sum(axis=1) - (x**2).sum(axis=1) / 2

    def gradient(self, x: Array) -> Array:
        first, second = x[:, :1], x[:, 1:]
        log_odds = (first - second) * (self.y - (first + second) / 2) / self.sd**2
        share = (1 + np.tanh(log_odds / 2)) / 2  # each token's chance of vowel 1
        count, total = share.sum(axis=1), share @ self.y
        counts = np.column_stack([count, len(self.y) - count])
        totals = np.column_stack([total, self.y.sum() - total])
        return (totals - counts * x) / self.sd**2 - x

    def report(self, x: Array) -> dict[str, Array]:
        return {"vowel 1": 525 + 100 * x[..., 0], "vowel 2": 525 + 100 * x[..., 1]}


class OrderedMixture:
    """The same mixture, with x holding the lower mean and the log of the gap."""

    dim = 2
    free = Mixture()

    def means(self, x: Array) -> Array:
        return np.stack([x[..., 0], x[..., 0] + np.exp(x[..., 1])], axis=-1)

    def log_density(self, x: Array) -> Array:
        return self.free.log_density(self.means(x)) + x[:, 1]  # with the Jacobian

    def gradient(self, x: Array) -> Array:
        lower, upper = self.free.gradient(self.means(x)).T
        return np.column_stack([lower + upper, upper * np.exp(x[:, 1]) + 1])

    def report(self, x: Array) -> dict[str, Array]:
        return self.free.report(self.means(x))


class Deletion:
    """Logistic regression: /t/ is deleted in 8 of 20 tokens before a vowel, and in
    20 of 20 before a consonant. Both coefficients have Normal(0, prior_sd) priors.
    """

    dim = 2
    design = np.array([[1.0, 0.0], [1.0, 1.0]])
    deleted, kept = np.array([8, 20]), np.array([12, 0])

    def __init__(self, prior_sd: float) -> None:
        self.prior_sd = prior_sd

    def log_density(self, x: Array) -> Array:
        log_odds = x @ self.design.T
        tokens = log_expit(log_odds) @ self.deleted + log_expit(-log_odds) @ self.kept
        return tokens - ((x / self.prior_sd) ** 2).sum(axis=1) / 2

    def gradient(self, x: Array) -> Array:
        expected = (self.deleted + self.kept) * expit(x @ self.design.T)
        return (self.deleted - expected) @ self.design - x / self.prior_sd**2

    def report(self, x: Array) -> dict[str, Array]:
        return {"intercept": x[..., 0], "effect": x[..., 1]}


class Proportion:
    """A variant is heard in 2 tokens of 10, and its rate p has a uniform prior.

    x is the log odds of p, so the density needs the Jacobian p (1 - p).
    """

    dim = 1

    def __init__(self, jacobian: bool) -> None:
        self.a, self.b = (2 + 1, 8 + 1) if jacobian else (2, 8)

    def log_density(self, x: Array) -> Array:
        return self.a * log_expit(x[:, 0]) + self.b * log_expit(-x[:, 0])

    def gradient(self, x: Array) -> Array:
        return self.a - (self.a + self.b) * expit(x)

    def report(self, x: Array) -> dict[str, Array]:
        return {"p": expit(x[..., 0])}


def quadrature(model: Model, first: Array, second: Array) -> tuple[Array, Array]:
    """For a model of two parameters: a grid's points, and their posterior weights."""
    points = np.stack(np.meshgrid(first, second), axis=-1).reshape(-1, 2)
    return points, softmax(model.log_density(points))


def _row_sums(x: Array) -> Array:
    return x.sum(axis=1, keepdims=True)


FAILURES: dict[str, Model] = {
    "funnel": Centred(SPEAKER_MEANS, SPEAKER_SE),
    "shallow funnel": Centred(SPEAKER_MEANS, 4),  # as if from 25 tokens a speaker
    "uncentred predictor": Line(RATE),
    "label switching": Mixture(),
    "separation": Deletion(prior_sd=np.inf),
    "no Jacobian": Proportion(jacobian=False),
}
CURES: dict[str, Model] = {
    "non-centred": NonCentred(SPEAKER_MEANS, SPEAKER_SE),
    "centred predictor": Line(RATE - RATE.mean()),
    "ordered means": OrderedMixture(),
    "proper prior": Deletion(prior_sd=2.5),
    "with Jacobian": Proportion(jacobian=True),
}
MODELS = FAILURES | CURES


@dataclass(frozen=True)
class Runs:
    """Independent four-chain runs. Every array has the axes (chain, draw, run, ...)."""

    draws: dict[str, Array]
    divergent: NDArray[np.bool_]

    def thinned(self, every: int) -> "Runs":
        kept = {name: x[:, ::every] for name, x in self.draws.items()}
        return Runs(kept, self.divergent[:, ::every])

    @cached_property
    def alarms(self) -> pd.DataFrame:
        """A row for each run: which diagnostics object to any of its parameters?"""
        x = np.concatenate(
            [x.reshape(*x.shape[:3], -1) for x in self.draws.values()], axis=3
        )
        passes = {
            "rank R-hat": mh.rhat(x) <= 1.01,
            "bulk ESS": mh.ess_bulk(x) >= 400,
            "tail ESS": mh.ess_tail(x) >= 400,
        }
        # A diagnostic that is NaN does not pass, so it counts as an alarm.
        alarms = pd.DataFrame({k: ~np.all(ok, axis=1) for k, ok in passes.items()})
        alarms["divergences"] = self.divergent.any(axis=(0, 1))
        alarms["any"] = alarms.any(axis=1)
        return alarms


def fit(case: str, rng: np.random.Generator, runs: int) -> Runs:
    """Fit one of the `MODELS` several times, from starts between -2 and 2."""
    model = MODELS[case]
    start = rng.uniform(-2, 2, size=(4 * runs, model.dim))
    # The shallow funnel is run for longer, as people do when they mean to thin.
    draws = 5000 if case == "shallow funnel" else 1000
    run = mh.hmc(
        model.log_density, model.gradient, start, draws=draws, warmup=500, rng=rng
    )

    def by_run(x: NDArray) -> NDArray:
        return x.reshape(4, runs, *x.shape[1:]).swapaxes(1, 2)

    return Runs(model.report(by_run(run.draws)), by_run(run.divergent))


def count_alarms(fits: dict[str, Runs]) -> pd.DataFrame:
    """A row for each case: how many runs there were, and how many raised each alarm."""
    rows = {}
    for case, runs in fits.items():
        rows[case] = runs.alarms
        if case == "shallow funnel":
            rows["shallow funnel, thinned"] = runs.thinned(10).alarms
    counts = {case: {"runs": len(row), **row.sum()} for case, row in rows.items()}
    return pd.DataFrame(counts).T.rename_axis("case")
