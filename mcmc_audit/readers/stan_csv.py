"""The CSV files of CmdStan and rstan: one a chain, with its settings in comments."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import islice
from math import ceil
from pathlib import Path
from typing import NamedTuple

from mcmc_helpers._checks import Array
from mcmc_helpers.estimators._not_mcmc import refuse_algorithm, refuse_by_name

from ..fit import Fit
from ..record import Record, record_of
from .columns import from_columns, standard
from .files import SAVE, TOP, FileError, Line, blaming, lines_of, uncommented
from .rows import Layout, cells_of, digits_of, read_rows
from .sampler_statistics import STAN

# rstan's names for CmdStan's settings.
RSTAN = {
    "warmup": "num_warmup",
    "adapt_delta": "delta",
    "max_treedepth": "max_depth",
    "chain_id": "id",
    "sampler_t": "algorithm",
}
# Chains belong to one run only if they agree on these. Seeds and starts may differ.
SHARED = ("model", "data", "algorithm", "num_warmup", "thin", "max_depth")
# cmdstanr, CmdStanPy and R's tempfile name a job's files at random.
AT_RANDOM = re.compile(
    r"(standata-|file)[0-9a-f]{6,}(\.\w+|_model)$|tmp\w{8}[/\\]+\w{8}\.json$"
)
# A cluster may give each job a copy of the data, in a folder such as job_1234.
# But task1 and task2 are more likely two experiments.
JOB_FOLDER = re.compile(r"(?i)(?<=/)((run|job|chain|slurm)[-_.]?\d+|Rtmp\w+)(?=/)")

NOT_AS_WRITTEN = (
    "its settings or column names are not as CmdStan writes them, nor rstan, so its "
    "warmup and its sampler columns cannot be told from its draws. Give the files as "
    f"they were written, not edited or saved from a spreadsheet, or {SAVE}."
)


class Header(NamedTuple):
    """A chain's column names, its settings, and the rows that those promise."""

    names: list[str]
    settings: dict[str, str]
    warmup: int
    kept: int


def read_stan_csv(paths: list[Path]) -> Fit:
    """Read the chains of one run, and part their warmup from their kept draws."""
    headers = [_header(path) for path in paths]
    names, _, warmup, kept = headers[0]
    for path, header in zip(paths, headers, strict=True):
        if difference := _difference(header, headers[0]):
            raise FileError(
                path,
                f"this chain and {paths[0]} {difference}. Give the chains of one run.",
            )
    top = list(islice(uncommented(lines_of(paths[0])), 1, TOP))
    digits = digits_of(top, Layout(paths[0], names))
    record = _record([header.settings for header in headers], digits)
    chains = (_draws(path, names, warmup + kept) for path in paths)
    shape = (len(paths), warmup + kept)
    return from_columns(list(map(_bracketed, names)), chains, shape, warmup, record)


def analysis_of(path: Path) -> Hashable:
    """Return what is the same for all the chains of a run, and differs for a refit."""
    names, settings, warmup, kept = _header(path)
    return (*names, warmup, kept, *map(settings.get, (*SHARED, "delta")))


def jobs_of(paths: list[Path]) -> list[Hashable]:
    """Tell which of some like chains were started together.

    A job has one copy of the data, and its chains have different ids. Where an id
    recurs, the seed parts the jobs, or else the order of the files' names does.
    """
    chains = {path: _header(path).settings for path in sorted(paths)}
    ids = Counter((chain.get("copy"), chain.get("id")) for chain in chains.values())
    recurring = {copy for (copy, _), count in ids.items() if count > 1}
    jobs: dict[Path, Hashable] = {}
    seen: Counter[Hashable] = Counter()
    for path, chain in chains.items():
        copy, seed = chain.get("copy"), chain.get("seed")
        job = copy, seed if copy in recurring else None
        seen[job, chain.get("id")] += 1
        if chain.get("num_chains", "1") == "1":
            jobs[path] = job, seen[job, chain.get("id")]
        else:  # one process ran them all, and may have written one id for all
            jobs[path] = copy, seed, chain.get("start_datetime")
    return [jobs[path] for path in paths]


def _difference(header: Header, first: Header) -> str:
    """Say how a chain differs from the first, if they cannot be from one run."""
    if header.names != first.names:
        return "have different columns, so they come from different models"
    if header.kept != first.kept:
        return f"are of unequal length: {header.kept} and {first.kept} draws"
    for key in SHARED:
        ours, theirs = header.settings.get(key), first.settings.get(key)
        if ours != theirs:
            return f"come from different models or runs: {key} is {ours} and {theirs}"
    if header.warmup != first.warmup:
        return f"saved {header.warmup} and {first.warmup} rows of warmup"
    return ""


def _header(path: Path) -> Header:
    """Read the `key = value` comments, and the column names below them."""
    settings: dict[str, str] = {}
    for _, text in lines_of(path):
        if not text.endswith("\n"):
            break
        if not text.startswith("#"):
            with blaming(path):
                return _checked(cells_of(path, text, ","), settings)
        key, _, value = (part.strip() for part in text[1:].partition("="))
        value = value.removesuffix("(Default)").strip()
        if key == "file" and "data" not in settings:  # the first is the data's
            key, value = "data", value.replace("\\", "/").removeprefix("./")
            if AT_RANDOM.search(value):
                settings["copy"] = value
            value = JOB_FOLDER.sub("...", value)
        if key in ("data", "model") and AT_RANDOM.search(value):
            value = "named at random"
        if "=" in text:
            settings.setdefault(key, value)
    raise FileError(path, "it is cut off before its first draw. Run the sampler again.")


def _checked(cells: list[str], settings: dict[str, str]) -> Header:
    names = list(map(standard, cells))
    if "chain_id" in settings:
        settings = {RSTAN.get(key, key): value for key, value in settings.items()}
        settings["program"] = "rstan"
    if not (method := settings.get("method", "sample")).startswith("sampl"):
        raise ValueError(
            f"this is the output of Stan's {method} method, which is not MCMC and "
            "makes no Markov chain. Fit the model with the sample method."
        )
    refuse_algorithm(settings.get("algorithm"))
    refuse_by_name(names)
    if "lp__" not in names or not all(names) or set(names) <= STAN.keys():
        raise ValueError(NOT_AS_WRITTEN)
    try:
        flag = settings.get("save_warmup", "false")
        # rstan, and CmdStan before version 2.35, write 0 and 1 for false and true.
        saved = {"0": 0, "false": 0, "1": 1, "true": 1}[flag]
        thin, steps = int(settings.get("thin", 1)), int(settings["num_warmup"])
        if "iter" not in settings:
            settings["iter"] = str(steps + int(settings["num_samples"]))
        warmup = saved * ceil(steps / thin)
        kept = ceil((int(settings["iter"]) - steps) / thin)
    except (KeyError, ValueError, ArithmeticError) as error:
        raise ValueError(NOT_AS_WRITTEN) from error
    if kept < 1 or warmup < 0:
        raise ValueError("it holds no draws after warmup. Run the sampler for longer.")
    return Header(names, settings, warmup, kept)


def _draws(path: Path, names: list[str], expected: int) -> Array:
    def rows() -> Iterator[Line]:
        for number, text in islice(uncommented(lines_of(path)), 1, None):
            if not text.endswith("\n"):  # Stan ends every row, the last included
                raise FileError(
                    path,
                    f"the run was cut off in the middle of line {number}. Let it "
                    "finish, or run it again.",
                )
            yield number, text

    lines = rows()
    values = read_rows(islice(lines, expected), Layout(path, names))
    if (found := values.shape[1] + sum(1 for _ in lines)) != expected:
        raise FileError(
            path,
            f"it has {found} rows of draws where its header promises {expected}, so "
            "the run was cut off or the file edited. Let it finish, or run it again.",
        )
    return values


def _record(chains: list[dict[str, str]], digits: int | None) -> Record:
    """Return what the chains' headers say about the run."""

    def each(key: str) -> list[str | None]:
        return [chain.get(key) for chain in chains]

    versions = zip(
        *(each(f"stan_version_{part}") for part in ("major", "minor", "patch")),
        strict=True,
    )
    version = [".".join(map(str, parts)) if all(parts) else None for parts in versions]
    first = chains[0]
    nuts = first.get("engine") == "nuts" or "NUTS" in first.get("algorithm", "")
    # num_chains counts the chains of one job, and there may have been several jobs.
    job = record_of(chains_promised=each("num_chains")).chains_promised or 1
    return record_of(
        program=first.get("program", "CmdStan"),
        # CmdStan has Stan's version number, and rstan has one of its own.
        version=None if "program" in first else version,
        from_stan=True,
        stan_version=version,
        sampler="NUTS" if nuts else None,
        warmup=each("num_warmup"),
        thin=each("thin"),
        adapt_delta=each("delta"),
        max_depth=each("max_depth"),
        jitter=each("stepsize_jitter"),
        seeds=each("seed"),
        # Some versions write the job's first id in the file of each of its chains.
        chain_ids=each("id") if job == 1 or len(set(each("id"))) >= job else None,
        chains_promised=job * ceil(len(chains) / job) if job > 1 else None,
        digits=digits,
    )


def _bracketed(name: str) -> str:
    """Write CmdStan's ``theta.1.2`` as R does, ``theta[1,2]``."""
    match = re.fullmatch(r"([^.]+)\.(\d+(?:\.\d+)*)", name)
    return f"{match[1]}[{match[2].replace('.', ',')}]" if match else name
