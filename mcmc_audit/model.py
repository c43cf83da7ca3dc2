"""What part a quantity plays in its model, as far as its name tells."""

import re
from collections import defaultdict

import numpy as np

from .fit import Fit

# brms's names, then rstanarm's, then what people call them in models of their own.
GROUP_LEVEL = re.compile(r"r_.+\[|z_\d+\[|b\[.+ .+:.+\]$")
GROUP_SD = re.compile(r"sds?_.|Sigma\[.+:(.+),\1\]$|smooth_sd\[")
ANY_SCALE = re.compile(r"(?i)(.*[_.|])?(tau|sd|sigma|scale|omega)")
ANY_COEFFICIENT = re.compile(r"(?i)(b|beta|coef\w*|slope)([_.\[\d]|$)")
BOOKKEEPING = re.compile(r"lprior$|Intercept($|[_\[])")
INTERCEPT = re.compile(r"(b_(\w+_)?)?Intercept(\[\d+\])?$|\(Intercept\)$")


def population_level(fit: Fit) -> np.ndarray:
    """Say which of the fit's labels are population-level effects."""
    population = set(fit.record.population)
    return np.array([label in population for label in fit.labels])


def bookkeeping(fit: Fit) -> np.ndarray:
    """Say which are brms's own workings, which its summary does not show."""
    return _matching(BOOKKEEPING, fit) & (fit.record.program == "brms")


def group_level(fit: Fit) -> np.ndarray:
    """Say which are the effects of single speakers, items and the like."""
    return _matching(GROUP_LEVEL, fit)


def group_sds(fit: Fit) -> np.ndarray:
    """Say which are, or by their names may be, the spread of such effects."""
    fixed_names = fit.record.program in ("brms", "rstanarm")
    return _matching(GROUP_SD if fixed_names else ANY_SCALE, fit)


def group_sizes(fit: Fit, sds: np.ndarray) -> np.ndarray:
    """Count the groups behind each chosen SD of brms or rstanarm; 0 if unknown."""
    levels = defaultdict(set)
    for label in fit.labels:
        if effect := re.match(
            r"r_(.+?)(?:__\w+)?\[(.+),|b\[\S+ (.+):([^:]+)\]$", label
        ):
            levels[effect[1] or effect[3]].add(effect[2] or effect[4])
    sizes = np.zeros(len(sds), dtype=int)
    for row in np.flatnonzero(sds):
        if sd := re.match(r"sd_(.+?)__|Sigma\[(.+?):", fit.labels[row]):
            sizes[row] = sum("_NEW_" not in level for level in levels[sd[1] or sd[2]])
    return sizes


def coefficients(fit: Fit) -> np.ndarray:
    """Say which are, or by their names may be, regression coefficients."""
    if fit.record.population:
        return population_level(fit)
    return _matching(ANY_COEFFICIENT, fit)


def _matching(pattern: re.Pattern[str], fit: Fit) -> np.ndarray:
    return np.array([bool(pattern.match(label)) for label in fit.labels])
