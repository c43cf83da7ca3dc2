"""R's ``.rds`` and ``.RData`` files: unzip one, and find the fits in it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, repeat
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mcmc_helpers.estimators._not_mcmc import not_mcmc
from mcmc_helpers.estimators.ess import ess_bulk
from mcmc_helpers.estimators.mcse import mcse_mean

from ..fit import Fit
from . import rds
from .columns import row_order
from .files import opened
from .r_fits import READERS, columns_of, from_coda, from_draws, from_mcmcglmm
from .r_model import deparse
from .rds import CALL, CLOSURE, ENVIRONMENT, LIST, PROMISE, S4, RObject

MAX_UNZIPPED = 2_000_000_000
# A file is unzipped this far on trust. A larger one is measured first.
ON_TRUST = 1 << 27
CHUNK = 1 << 20
# Runs of one analysis that each have this ESS throughout are not, by chance, this many
# Monte Carlo standard errors apart in their mean deviance.
SETTLED_ESS, OTHER_DATA = 100, 6

REMEDY = 'Save a fit from brms, rstanarm or rstan, with saveRDS(fit, "fit.rds").'
NO_CHAIN = "which has no MCMC draws"
# What is most often saved in a fit's place, by its class.
OTHERS = {
    "brmssummary": "the summary of a brms fit, not the fit",
    "stanmodel": "a compiled Stan model, not a fit of it",
    "CmdStanModel": "a compiled Stan model, not a fit of it",
    "CmdStanGQ": "the generated quantities of a cmdstanr fit, not the fit",
    "lmerMod": f"an lme4 fit, {NO_CHAIN}",
    "glmerMod": f"an lme4 fit, {NO_CHAIN}",
    "nlmerMod": f"an lme4 fit, {NO_CHAIN}",
    "lmerModLmerTest": f"an lme4 fit (from lmerTest), {NO_CHAIN}",
    "glmmTMB": f"a glmmTMB fit, {NO_CHAIN}",
    "gam": f"an mgcv fit, {NO_CHAIN}",
    "glm": f"a glm fit, {NO_CHAIN}",
    "lm": f"an lm fit, {NO_CHAIN}",
    "ggplot": "a plot, not a fit",
}
APPROXIMATE = {
    "CmdStanVB": "variational",
    "CmdStanPathfinder": "pathfinder",
    "CmdStanLaplace": "laplace",
    "CmdStanMLE": "optimize",
}
# These come of MCMC. If no chains can be found in one, that is said.
SAMPLED = {"ulam", "map2stan", "blavaan", "rjags", "mcmcarray", "BFmcmc", "bamlss"}


class Place(NamedTuple):
    """Where an object lies.

    `name` is its name in R, and `position` that name with numbers for the names within
    lists. It is `aside` within an attribute or a function.
    """

    name: str
    position: str
    aside: bool = False
    above: tuple[RObject, ...] = ()


class Found(NamedTuple):
    """A fit's place, and how to read it."""

    place: Place
    read: Callable[[], Fit]
    spare: bool = False  # a table with a .chain column, but not of whole chains

    def fit(self) -> Fit:
        name, position = self.place.name or None, self.place.position or None
        return self.read().noting(name=name, place=position)


type Part = tuple[Place, RObject]


def unzipped(path: Path) -> bytearray:
    """Return the serialized bytes of a file that R saved."""
    data = bytearray()
    with opened(path) as file:
        while chunk := file.read(CHUNK):
            data += chunk
            if len(data) == ON_TRUST:
                file.seek(MAX_UNZIPPED)  # which keeps nothing of what it unzips
                size = MAX_UNZIPPED + len(file.read(1))
                rds.check_limit(size, MAX_UNZIPPED, "bytes when unzipped")
                file.seek(ON_TRUST)
    return data


def fits_in_bytes(
    data: bytes | bytearray,
) -> list[tuple[str | None, Callable[[], Fit]]]:
    """List the fits in a serialized object or workspace, as `fits_in` does."""
    workspace = data.startswith(b"RD")
    top = rds.unserialize(data, 5 if workspace else 0)
    objects = list(top.items()) if workspace else [("", top)]
    seen: set[RObject] = set()
    found = [each for name, x in objects for each in _walk(Place(name, name), x, seen)]
    if found:
        found = _without_copies([each for each in found if not each.spare] or found)
        return [(each.place.name or None, each.fit) for each in found]
    if not workspace:
        raise ValueError(f"this is {_described(top)}. {REMEDY}")
    held = [f"{name} is {_described(x)}" for name, x in objects if name[:1] != "."]
    listed = "; ".join(held[:3]) + ("; and so on" if held[3:] else "") or "it is empty"
    raise ValueError(f"this R workspace holds no fit: {listed}. {REMEDY}")


def _without_copies(found: list[Found]) -> list[Found]:
    """Drop the copies that lie aside, as marginaleffects keeps one in each result."""
    if not any(each.place.aside for each in found):
        return found
    first: dict[Hashable, Found] = {}
    for each in sorted(found, key=lambda each: each.place.aside):
        draws: Hashable = each.place
        with suppress(ValueError):
            draws = tuple(hash(x.tobytes()) for x in each.read().arrays)
        first.setdefault(draws, each)
    return [each for each in found if not each.place.aside or each in first.values()]


def _walk(place: Place, x: RObject, seen: set[RObject]) -> list[Found]:
    """Find the fit that an object is, or else the fits that it holds."""
    if reader := _reader(x):
        return [Found(place, partial(reader, x), _is_spare(x))]
    if x in seen or not OTHERS.keys().isdisjoint(x.classes):
        return []
    if x.kind == ENVIRONMENT:  # which may hold itself
        seen.add(x)
    rds.check_limit(len(place.above), rds.MAX_DEPTH, "levels of lists within lists")
    within = place._replace(above=(*place.above, x))
    if x.kind == LIST and sorted(x.names) == ["contrasts", "fit"]:
        found = _walk(within, x["fit"], seen)
        return found and [Found(place, partial(_with_contrasts, found, x["contrasts"]))]

    # A table's rows and the cells of by() are for different data.
    in_table = any("data.frame" in each.classes for each in place.above[-1:])
    pool = x.kind == LIST and not (x.attr("dim") or in_table)
    found = []
    for parts in _analyses(_parts(within, x), pool):
        if len(parts) == 1:
            found += _walk(*parts[0], seen)
            continue
        places, runs = zip(*parts, strict=True)
        joined = place._replace(
            name=" and ".join(each.name for each in places),
            position=" and ".join(each.position for each in places),
        )
        whole = len(runs) == len(x.elements())
        found.append(Found(place if whole else joined, partial(_pooled, list(runs))))
    if SAMPLED.isdisjoint(x.classes) or found[1:]:
        return found
    why = f"this is {_described(x)}. Save its chains as coda's mcmc.list."
    return [Found(place, found[0].read if found else partial(_refuse, why))]


def _reader(x: RObject) -> Callable[[RObject], Fit] | None:
    for each in x.classes:
        if each in APPROXIMATE:
            return partial(_refuse, str(not_mcmc(APPROXIMATE[each])))
        if each in READERS:
            return READERS[each]
    table = "data.frame" in x.classes and x[".chain"].size() and x[".iteration"].size()
    # These are the axes of as.array(fit).
    axes = [axis.removesuffix("s") for axis in x.attr("dimnames").names[:2]]
    return from_draws if table or axes == ["iteration", "chain"] else None


def _parts(place: Place, x: RObject) -> Iterator[Part]:
    """Yield the elements, variables, slots and attributes that may be or hold a fit."""
    # The result of by() or tapply() names its parts as an array does.
    axes = x.attr("dimnames").elements()
    names = chain(axes[0].strings() if len(axes) == 1 else x.names, repeat(""))
    held: Iterable[tuple[str, RObject]] = zip(names, x.elements(), strict=False)
    if x.kind == ENVIRONMENT:
        held = sorted(x.items(), key=itemgetter(0))
    attribute = "@{}" if x.kind == S4 else " (attribute {})"
    parts = chain(
        ((key and f"${key}", value, False) for key, value in held),
        ((attribute.format(k), v, x.kind != S4) for k, v in x.attributes.items()),
        [(" (its environment)", x.environment(), True)],
    )
    for k, (key, part, aside) in enumerate(parts, 1):
        value = (part.cells(PROMISE).elements() or [part])[0]
        if value.attributes or value.kind in (LIST, ENVIRONMENT, CLOSURE):
            name = (place.name + (key or f"[[{k}]]")).lstrip()
            position = f"{place.position}[[{k}]]"
            yield Place(name, position, place.aside or aside, place.above), value


def _analyses(parts: Iterator[Part], pool: bool) -> Iterable[list[Part]]:
    """Gather the runs of one analysis, since MCMCglmm runs just one chain a call."""
    analyses: dict[Hashable, list[Part]] = defaultdict(list)
    for place, x in parts:
        run = pool and not {"mcmc", "MCMCglmm"}.isdisjoint(x.classes)
        key: Hashable = (place.aside, _analysis_of(x)) if run else place.position
        while any(_of_other_data(x, other) for _, other in analyses[key]):
            key = key, "other data"
        analyses[key].append((place, x))
    return analyses.values()


def _analysis_of(run: RObject) -> Hashable:
    """Return all that a run of MCMCglmm, or a chain of coda, shows of its analysis.

    MCMCglmm keeps its design matrices, but neither the response nor the priors.
    """
    chains = [run["Sol"], run["VCV"]] if "MCMCglmm" in run.classes else [run]
    names = [x for each in chains for x in each.attr("dimnames").elements()[1:]]
    design = [run[key].attr(slot).numbers() for key in "XZ" for slot in "ipx"]
    return (
        *(chain.size() for chain in chains),
        *(tuple(x.strings()) for x in (*names, run["Residual"]["original.family"])),
        *(deparse(run[part]["formula"]) for part in ("Fixed", "Random", "Residual")),
        *(x.tobytes() for x in design),
    )


def _of_other_data(run: RObject, other: RObject) -> bool:
    """Say whether like runs of MCMCglmm had different responses, or different priors.

    Their deviance is the one trace of those. It tells only if each run mixed well,
    since otherwise it may be the chains of one analysis that disagree.
    """
    parts = [x[key] for x in (run, other) for key in ("Deviance", "Sol", "VCV")]
    if not all(part.size() for part in parts):
        return False
    ours, theirs = run["Deviance"].numbers(), other["Deviance"].numbers()
    error = np.hypot(mcse_mean(ours), mcse_mean(theirs))
    apart = error > 0 and abs(ours.mean() - theirs.mean()) > OTHER_DATA * error
    # A fixed variance has no ESS, and so counts against neither run.
    slow = (np.any(ess_bulk(x.matrix()[1][None]) < SETTLED_ESS) for x in parts)
    return apart and not any(slow)


def _pooled(runs: list[RObject]) -> Fit:
    fit = from_mcmcglmm(runs) if "MCMCglmm" in runs[0].classes else from_coda(runs)
    return fit.noting(pooled=True)


def _with_contrasts(found: list[Found], contrasts: RObject) -> Fit:
    from .contrasts import with_contrasts

    if len(found) > 1:
        raise ValueError(
            "contrasts belong to one fit. Save list(fit = fit, contrasts = list(...))."
        )
    return with_contrasts(found[0].read(), contrasts)


def _is_spare(x: RObject) -> bool:
    """Say whether this is a table made from draws, such as tidybayes's long ones."""
    if "data.frame" not in x.classes or not READERS.keys().isdisjoint(x.classes):
        return False
    try:
        row_order(columns_of(x))
    except ValueError:
        return True
    return False


def _refuse(why: str, *_: RObject) -> Fit:
    raise ValueError(why)


def _described(x: RObject) -> str:
    if "data.frame" in x.classes:
        return "a data frame, not a fit or its draws"
    if classes := x.classes:
        unknown = f'an R object of class "{classes[0][:60]}", which we cannot read'
        return next((OTHERS[each] for each in classes if each in OTHERS), unknown)
    if x.attr("dim"):
        return "a matrix or an array that does not say where its chains are"
    kinds = {LIST: "a list with no fit in it", CLOSURE: "a function", CALL: "a call"}
    kinds[ENVIRONMENT] = "an environment with no fit in it"
    return kinds.get(x.kind, "a plain R value, not a fit")
