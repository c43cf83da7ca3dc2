"""What a source says about its run."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, get_args, get_origin

import numpy as np


@dataclass(frozen=True)
class Record:
    """What is known of a run beside its draws. None or () means "not recorded".

    Attributes
    ----------
    files, name
        The names of the files that were read, without their folders; and the fit's
        name in R, if it was saved in a workspace or a list.
    place
        That name with positions for the names within lists, such as "fits[[2]]".
    program, version
        What the user typed to: "brms", "rstanarm", "rstan", "CmdStan", "PyMC",
        "BEAST", "MrBayes", "MCMCglmm", "coda" and so on. It is "Stan" if only that
        much can be told.
    backend, backend_version
        What the program left the sampling to, such as "rstan" or "nutpie".
    from_stan, stan_version
        Whether the draws are recognisably Stan's, if only by their names.
    sampler, hamiltonian
        The algorithm, such as "NUTS"; and whether it must be taken for Hamiltonian,
        because its library's default is and no statistics say otherwise.
    formula, family, link
        The model, in R's words.
    prior_only
        Whether the likelihood was left out, so that the draws are of the prior alone.
    warmup, thin
        The steps of each chain's warmup, and the steps from one draw to the next.
        Each is None if the chains differ in it.
    warmups, thins
        Those two for each chain, if the chains differ in either.
    adapt_delta, max_depth, jitter
        The target acceptance rate, the limit on tree depth, and the step size's jitter.
    seeds, chain_ids
        One for each chain. Stan's chains differ if either of the two does.
    pooled
        Whether the chains come from separate files or objects, which may hide that
        they are of different analyses.
    chains_promised
        How many chains the files' headers say were run.
    population
        The labels of MCMCglmm's fixed effects, which their names do not tell.
    flat_priors
        The coefficients whose prior is flat. This is filled in for a DataTree, so
        that it outlasts the fit's specification.
    own, order_assumed
        The labels of the user's own quantities, such as contrasts; and those of them
        whose source does not show the order of its draws.
    digits
        The most significant digits that a text file gives a number.
    burn_in
        The share dropped from the start of files that do not mark their warmup.
    lengths
        The rows in each such file. The kept draws are the last rows of each.
    unfinished
        Whether such a file ended in the middle of a line, which was left out.
    imputations
        How many data sets the chains were run on, in equal groups and in order.
    log_density
        The source's name for the log density, such as "lp__" or "posterior".
    skipped
        The variables that were left out because they hold text, or nothing.
    """

    files: tuple[str, ...] = ()
    name: str | None = None
    place: str | None = None
    program: str | None = None
    version: str | None = None
    backend: str | None = None
    backend_version: str | None = None
    from_stan: bool = False
    stan_version: str | None = None
    sampler: str | None = None
    hamiltonian: bool = False
    formula: str | None = None
    family: str | None = None
    link: str | None = None
    prior_only: bool = False
    warmup: int | None = None
    thin: int | None = None
    warmups: tuple[int, ...] = ()
    thins: tuple[int, ...] = ()
    adapt_delta: float | None = None
    max_depth: int | None = None
    jitter: float | None = None
    seeds: tuple[str, ...] = ()
    chain_ids: tuple[int, ...] = ()
    pooled: bool = False
    chains_promised: int | None = None
    population: tuple[str, ...] = ()
    flat_priors: tuple[str, ...] = ()
    own: tuple[str, ...] = ()
    order_assumed: tuple[str, ...] = ()
    digits: int | None = None
    burn_in: float | None = None
    lengths: tuple[int, ...] = ()
    unfinished: bool = False
    imputations: int = 1
    log_density: str | None = None
    skipped: tuple[str, ...] = ()


def record_of(**said: Any) -> Record:
    """Make a record of what a file says, leaving out whatever makes no sense."""
    known: dict[str, Any] = {}
    for field in fields(Record):
        if (value := said.get(field.name)) is None:
            continue
        kind: Any = (get_args(field.type) or [field.type])[0]
        try:
            each = value if isinstance(value, list | tuple) else np.ravel(value)
            values = tuple(_as(kind, item) for item in each)
        except (TypeError, ValueError, OverflowError):
            continue
        if get_origin(field.type) is tuple:
            known[field.name] = values
        elif len(set(values)) == 1:  # ArviZ 0.x repeats a setting for each chain
            known[field.name] = values[0]
    return Record(**known)


def _as(kind: type, value: Any) -> Any:
    if isinstance(value, str):
        value = value.removesuffix(" (Default)")
    if kind is str:
        if isinstance(value, float) and value.is_integer():  # a seed, in R
            value = int(value)
        if not isinstance(value, str | int | np.integer) or value == "":
            raise ValueError(value)
        return str(value)
    if not 0 <= (number := float(value)) < np.inf:
        raise ValueError(value)
    return kind(number)


def steps_of(warmups: Sequence[Any], thins: Sequence[Any]) -> dict[str, Any]:
    """Return the fields for each chain's warmup and thinning, alike or not."""
    alike = len(set(warmups)) == len(set(thins)) == 1
    each = {} if alike else {"warmups": warmups, "thins": thins}
    return {"warmup": warmups, "thin": thins, **each}
