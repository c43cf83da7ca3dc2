"""R's ``.rds`` and ``.RData`` files: unzip one, and find the fits in it."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ..fit import Fit
from .door import not_mcmc
from .files import opened
from .r_draws import from_coda, from_draws, from_mcmcglmm
from .r_stan import from_brms, from_cmdstanr, from_rstanarm, from_stanfit
from .rds import RObject, unserialize
from .rds_bytes import CALL, CLOSURE, LIST, past_limit

MAX_UNZIPPED = 2_000_000_000
# A file is unzipped this far on trust. A larger one is measured first.
ON_TRUST = 1 << 27
CHUNK = 1 << 20

REMEDY = 'Save a fit from brms, rstanarm or rstan, with saveRDS(fit, "fit.rds").'
NO_CHAIN = "which has no MCMC draws"
# What is most often saved in a fit's place, by its class.
OTHERS = {
    "data.frame": "a data frame, not a fit or its draws",
    "brmssummary": "the summary of a brms fit, not the fit",
    "stanmodel": "a compiled Stan model, not a fit of it",
    "CmdStanModel": "a compiled Stan model, not a fit of it",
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
}

type Found = tuple[str | None, Callable[[], Fit]]


def fits_in(path: Path) -> list[Found]:
    """List the fits in a file, each with its name in R and a way to read it."""
    data = _unzipped(path)
    workspace = data.startswith(b"RD")
    top = unserialize(data, 5 if workspace else 0)
    if not workspace:
        if found := list(_fits(None, top)):
            return found
        raise ValueError(f"this is {_described(top)}. {REMEDY}")
    if found := [fit for name, x in top.items() for fit in _fits(name, x)]:
        return found
    held = [f"{name} is {_described(x)}" for name, x in top.items() if name[:1] != "."]
    listed = "; ".join(held[:3]) + ("; and so on" if held[3:] else "") or "it is empty"
    raise ValueError(f"this R workspace holds no fit: {listed}. {REMEDY}")


def _fits(name: str | None, x: RObject) -> Iterator[Found]:
    """Find the fits that an object is, or that it holds as a plain list."""
    classes = x.classes
    if reader := next((READERS[each] for each in classes if each in READERS), None):
        yield name, partial(reader, x)
    elif what := next((APPROXIMATE[c] for c in classes if c in APPROXIMATE), None):
        yield name, partial(_refuse, what)
    elif "data.frame" in classes:
        if x[".chain"].size() and x[".iteration"].size():
            yield name, partial(from_draws, x)
    elif _has_chains(x):
        yield name, partial(from_draws, x)
    elif x.kind == LIST and classes in ([], ["list"], ["stanreg_list"]):
        parts = x.elements()
        if parts and all("mcmc" in part.classes for part in parts) and _alike(parts):
            yield name, partial(from_coda, parts)
        elif parts and _one_mcmcglmm(parts):
            yield name, partial(from_mcmcglmm, parts)
        else:
            keys = x.attr("names").strings()
            for i, part in enumerate(parts):
                key = f"${keys[i]}" if any(keys[i : i + 1]) else f"[[{i + 1}]]"
                yield from _fits((name or "") + key, part)


def _has_chains(x: RObject) -> bool:
    """Say whether this is an array whose axes are named as by ``as.array(fit)``."""
    axes = x.attr("dimnames").attr("names").strings()
    return [axis.removesuffix("s") for axis in axes[:2]] == ["iteration", "chain"]


def _alike(chains: list[RObject]) -> bool:
    names = [[x.strings() for x in c.attr("dimnames").elements()[1:]] for c in chains]
    return all(each == names[0] for each in names)


def _one_mcmcglmm(fits: list[RObject]) -> bool:
    """MCMCglmm runs one chain, so its users keep a list of runs of the same model."""
    return all("MCMCglmm" in fit.classes for fit in fits) and all(
        _alike([fit[key] for fit in fits]) for key in ("Sol", "VCV")
    )


def _refuse(algorithm: str) -> Fit:
    raise not_mcmc(algorithm)


def _described(x: RObject) -> str:
    if classes := x.classes:
        unknown = f'an R object of class "{classes[0][:60]}", which we cannot read'
        return next((OTHERS[each] for each in classes if each in OTHERS), unknown)
    if x.attr("dim"):
        return "a matrix or an array that does not say where its chains are"
    kinds = {LIST: "a list with no fit in it", CLOSURE: "a function", CALL: "a call"}
    return kinds.get(x.kind, "a plain R value, not a fit")


def _unzipped(path: Path) -> bytearray:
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
