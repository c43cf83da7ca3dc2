"""R's ``.rds`` and ``.RData`` files: unzip one, and find the fits in it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from mcmc_helpers.estimators._not_mcmc import not_mcmc

from ..fit import Fit
from .contrasts import with_contrasts
from .files import opened
from .r_draws import (
    analysis_of,
    from_bugs,
    from_coda,
    from_draws,
    from_mcmcglmm,
    of_other_data,
)
from .r_stan import from_brms, from_cmdstanr, from_rstanarm, from_stanfit
from .rds import RObject, unserialize
from .rds_bytes import CALL, CLOSURE, ENVIRONMENT, LIST, MAX_DEPTH, S4, past_limit
from .table import row_order

MAX_UNZIPPED = 2_000_000_000
# A file is unzipped this far on trust. A larger one is measured first.
ON_TRUST = 1 << 27
CHUNK = 1 << 20

REMEDY = 'Save a fit from brms, rstanarm or rstan, with saveRDS(fit, "fit.rds").'
NOT_ONE_FIT = (
    "contrasts belong to one fit. Save list(fit = fit, contrasts = list(...))."
)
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
READERS: dict[str, Callable[[RObject], Fit]] = {
    "brmsfit": from_brms,
    "stanreg": from_rstanarm,
    "stanfit": from_stanfit,
    "CmdStanMCMC": from_cmdstanr,
    "draws": from_draws,
    "mcmc.list": lambda x: from_coda(x.elements()),
    "mcmc": lambda x: from_coda([x]),
    "MCMCglmm": lambda x: from_mcmcglmm([x]),
    "runjags": lambda x: from_coda(x["mcmc"].elements(), "JAGS"),
    "jagsUI": lambda x: from_coda(x["samples"].elements(), "JAGS"),
    "jagsUIbasic": lambda x: from_coda(x["samples"].elements(), "JAGS"),
    "bugs": from_bugs,
}
# These come of MCMC. If no chains can be found in one, that is said.
SAMPLED = {"ulam", "map2stan", "blavaan", "rjags", "mcmcarray", "BFmcmc", "bamlss"}


class Found(NamedTuple):
    """A fit's name in R, that name with positions for names, and how to read it."""

    name: str
    place: str
    read: Callable[[], Fit]
    spare: bool = False  # a table with a .chain column, but not of whole chains


class Part(NamedTuple):
    """An object within another, and what R adds to that one's name to reach it."""

    key: str
    position: str
    value: RObject


def fits_in_bytes(data: bytes | bytearray) -> list[Found]:
    """List the fits in a serialized object or workspace, however deep they lie."""
    _check_start(bytes(data[:8]))
    workspace = data.startswith(b"RD")
    top = unserialize(data, 5 if workspace else 0)
    objects = list(top.items()) if workspace else [("", top)]
    seen: set[RObject] = set()
    found = [each for name, x in objects for each in _walk(x, name, name, (), seen)]
    if found:
        return [each for each in found if not each.spare] or found
    if not workspace:
        raise ValueError(f"this is {_described(top)}. {REMEDY}")
    held = [f"{name} is {_described(x)}" for name, x in objects if name[:1] != "."]
    listed = "; ".join(held[:3]) + ("; and so on" if held[3:] else "") or "it is empty"
    raise ValueError(f"this R workspace holds no fit: {listed}. {REMEDY}")


def _walk(
    x: RObject, name: str, place: str, above: tuple[RObject, ...], seen: set[RObject]
) -> list[Found]:
    """Find the fit that an object is, or else the fits that it holds."""
    if reader := _reader(x):
        return [Found(name, place, partial(reader, x), _is_spare(x))]
    if x in seen or not OTHERS.keys().isdisjoint(x.classes):
        return []
    if x.kind == ENVIRONMENT:  # which may hold itself
        seen.add(x)
    if len(above) > MAX_DEPTH:
        raise past_limit(f"{MAX_DEPTH} levels of lists within lists")
    if x.kind == LIST and sorted(x.attr("names").strings()) == ["contrasts", "fit"]:
        found = _walk(x["fit"], name, place, (*above, x), seen)
        if len(found) != 1:
            return [Found(name, place, partial(_refuse, NOT_ONE_FIT))] if found else []
        return [
            Found(name, place, lambda: with_contrasts(found[0].read(), x["contrasts"]))
        ]

    # A table's rows and the cells of by() are for different data.
    for_each = x.attr("dim") or (above and "data.frame" in above[-1].classes)
    found = []
    for parts in _analyses(_parts(x), pool=x.kind == LIST and not for_each):
        names = " and ".join(name + part.key for part in parts)
        places = " and ".join(place + part.position for part in parts)
        if len(parts) == 1:
            found += _walk(parts[0].value, names, places, (*above, x), seen)
            continue
        read = partial(_pooled, [part.value for part in parts])
        whole = len(parts) == len(x.elements())
        found.append(Found(name, place, read) if whole else Found(names, places, read))
    if SAMPLED.isdisjoint(x.classes) or found[1:]:
        return found
    why = f"this is {_described(x)}. Save its chains as coda's mcmc.list."
    return [Found(name, place, found[0].read if found else partial(_refuse, why))]


def _reader(x: RObject) -> Callable[[RObject], Fit] | None:
    for each in x.classes:
        if each in APPROXIMATE:
            return partial(_refuse, str(not_mcmc(APPROXIMATE[each])))
        if each in READERS:
            return READERS[each]
    table = "data.frame" in x.classes and x[".chain"].size() and x[".iteration"].size()
    return from_draws if table or _has_chains(x) else None


def _parts(x: RObject) -> Iterator[Part]:
    """Yield what a list, an environment or an S4 object holds, but bare vectors."""
    held: Iterable[tuple[str, RObject]] = ()
    if x.kind == S4:
        held = x.attributes.items()
    elif x.kind == ENVIRONMENT:
        held = sorted(x.items(), key=itemgetter(0))
    elif x.elements():
        # The result of by() or tapply() names its parts as an array does.
        axes = x.attr("dimnames").elements()
        names = axes[0] if len(axes) == 1 else x.attr("names")
        held = zip(chain(names.strings(), repeat("")), x.elements(), strict=False)
    for k, (key, part) in enumerate(held, 1):
        if (value := part.forced()).attributes or value.kind in (LIST, ENVIRONMENT):
            sign = "@" if x.kind == S4 else "$"
            yield Part(sign + key if key else f"[[{k}]]", f"[[{k}]]", value)


def _analyses(parts: Iterator[Part], pool: bool) -> Iterable[list[Part]]:
    """Gather the runs of one analysis, since MCMCglmm runs just one chain a call."""
    analyses: dict[Hashable, list[Part]] = defaultdict(list)
    for part in parts:
        run = pool and not {"mcmc", "MCMCglmm"}.isdisjoint(part.value.classes)
        key: Hashable = analysis_of(part.value) if run else part.position
        while any(of_other_data(part.value, x.value) for x in analyses[key]):
            key = key, "other data"
        analyses[key].append(part)
    return analyses.values()


def _pooled(runs: list[RObject]) -> Fit:
    fit = from_mcmcglmm(runs) if "MCMCglmm" in runs[0].classes else from_coda(runs)
    return replace(fit, record=replace(fit.record, pooled=True))


def _is_spare(x: RObject) -> bool:
    """Say whether this is a table made from draws, such as tidybayes's long ones."""
    if "data.frame" not in x.classes or not READERS.keys().isdisjoint(x.classes):
        return False
    try:
        row_order(x[".chain"].numbers(), x[".iteration"].numbers())
    except ValueError:
        return True
    return False


def _has_chains(x: RObject) -> bool:
    """Say whether this is an array whose axes are named as by ``as.array(fit)``."""
    axes = x.attr("dimnames").attr("names").strings()
    return [axis.removesuffix("s") for axis in axes[:2]] == ["iteration", "chain"]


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


def unzipped(path: Path) -> bytearray:
    """Return the serialized bytes of a file that R saved."""
    data, size = bytearray(), 0
    for chunk in _chunks(path):
        if not size:
            _check_start(chunk)
        size += len(chunk)
        if size > MAX_UNZIPPED:
            raise past_limit(f"{MAX_UNZIPPED // 10**9} GB when unzipped")
        if size <= ON_TRUST:
            data += chunk
    if size > ON_TRUST:
        del data
        data, at = bytearray(size), 0
        for chunk in _chunks(path):
            data[at : (at := at + len(chunk))] = chunk
    return data


def _chunks(path: Path) -> Iterator[bytes]:
    with opened(path) as file:
        yield from iter(partial(file.read, CHUNK), b"")


def _check_start(start: bytes) -> None:
    if not start.startswith((b"X\n", b"RDX2\nX\n", b"RDX3\nX\n")):
        if start.startswith((b"A\n", b"A\r", b"B\n", b"RDA", b"RDB", b"\x28\xb5\x2f")):
            raise ValueError(
                "this R file was saved with ascii = TRUE, or another option that we "
                'cannot read. Save it again with plain saveRDS(fit, "fit.rds").'
            )
        raise ValueError(f"this is not a file that R saved. {REMEDY}")
