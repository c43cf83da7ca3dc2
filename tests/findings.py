"""What tests of the audit's checks share: healthy draws, and the findings as data."""

from dataclasses import replace

import numpy as np

import mcmc_helpers as mh
from mcmc_audit.checks.judging import judge
from mcmc_audit.readers import as_fit

SHAPE = (4, 1000)


def chains(rng, rho=0.1, shape=SHAPE):
    return mh.ar1(shape[1], rho=rho, chains=(shape[0], *shape[2:]), rng=rng)


def brms(rng, shape=SHAPE, **columns):
    draws = {name: chains(rng, shape=shape) for name in ("b_Intercept", "b_x", "lp__")}
    return draws | {"divergent__": np.zeros(shape)} | columns


def judged(draws, **recorded):
    fit = as_fit(draws)
    return judge(replace(fit, record=replace(fit.record, **recorded)))


def kinds(findings):
    return [each.kind for each in findings]


def facts(facts):
    return {fact.name: fact for fact in facts}


def numbers(mask):
    """Number the chosen chains from 1, as a report does."""
    return (np.flatnonzero(mask) + 1).tolist()
