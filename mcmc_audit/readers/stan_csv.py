"""The CSV files of CmdStan and rstan: one a chain, with its settings in comments."""

import re
from itertools import islice
from math import ceil
from pathlib import Path
from typing import Any

from mcmc_helpers.estimators._not_mcmc import refuse_algorithm, refuse_by_name

from ..fit import Fit
from ..record import record_of
from .columns import Chain, from_chains, named
from .files import SAVE, blaming, check_size, lines_of
from .sampler import STAN, settings_in
from .table import Header, Table

# Chains belong to one run only if they agree on these. Seeds and starts may differ.
SHARED = ("model", "data", "algorithm", "num_warmup", "thin", "max_depth")
# rstan's names for CmdStan's settings.
RENAMED = {
    "warmup": "num_warmup",
    "max_treedepth": "max_depth",
    "chain_id": "id",
    "sampler_t": "algorithm",
}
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


def read_stan_csv(headers: list[Header]) -> Fit:
    """Read the chains of one run, and part their warmup from their kept draws."""
    chains = [header.settings for header in headers]
    table, first, _ = headers[0]
    warmup, kept = _rows(first)
    check_size(len(chains), warmup + kept, len(table.names))
    # num_chains counts the chains of one job, and there may have been several jobs.
    sizes = [chain.get("num_chains") for chain in chains]
    job = record_of(chains_promised=sizes).chains_promised or 1
    settings, ids = settings_in(chains), [chain.get("id") for chain in chains]
    record = record_of(
        **settings,
        program=first["program"],
        # CmdStan has Stan's version number, and rstan has one of its own.
        version=settings["stan_version"] if first["program"] == "CmdStan" else None,
        from_stan=True,
        seeds=[chain.get("seed") for chain in chains],
        # Some versions write the job's first id in the file of each of its chains.
        chain_ids=ids if len(set(ids)) >= job else None,
        chains_promised=job * ceil(len(chains) / job) if job > 1 else None,
        digits=table.digits(),
    )
    draws = (_draws(header.table, warmup + kept) for header in headers)
    return from_chains(draws, record, len(headers)).after_warmup(warmup)


def header_of(path: Path) -> Header:
    """Read the `key = value` comments, and the column names below them."""
    settings: dict[str, Any] = {}
    for number, text in lines_of(path):
        if not text.endswith("\n"):
            break
        if not text.startswith("#"):
            return _header(Table(path, (number, text), from_sampler=True), settings)
        key, _, value = (part.strip() for part in text[1:].partition("="))
        value = value.removesuffix("(Default)").strip()
        if key == "file" and "data" not in settings:  # the first is the data's
            key, value = "data", value.replace("\\", "/").removeprefix("./")
            settings["copy"] = value if AT_RANDOM.search(value) else None
            value = JOB_FOLDER.sub("...", value)
        if key in ("data", "model") and AT_RANDOM.search(value):
            value = "named at random"
        if "=" in text:
            settings.setdefault(key, value)
    raise ValueError("it is cut off before its first draw. Run the sampler again.")


def _header(table: Table, settings: dict[str, Any]) -> Header:
    names = table.names
    settings["program"] = "rstan" if "chain_id" in settings else "CmdStan"
    if "chain_id" in settings:
        settings |= {ours: settings.get(key) for key, ours in RENAMED.items()}
    settings.setdefault("adapt_delta", settings.get("delta"))
    if settings.get("num_chains", "1") != "1":  # one process ran them all
        settings["job"] = settings.get("seed"), settings.get("start_datetime")
    if not (method := settings.get("method", "sample")).startswith("sampl"):
        raise ValueError(
            f"this is the output of Stan's {method} method, which is not MCMC and "
            "makes no Markov chain. Fit the model with the sample method."
        )
    refuse_algorithm(settings.get("algorithm"))
    refuse_by_name(names)
    if "lp__" not in names or not all(names) or set(names) <= STAN.keys():
        raise ValueError(NOT_AS_WRITTEN)
    warmup, kept = _rows(settings)
    differ = "come from different models or runs: {} is {{}} and {{}}".format
    analysis = {
        "have different columns, so they come from different models": tuple(names),
        "are of unequal length: {} and {} draws": kept,
        **{differ(key): settings.get(key, "not stated") for key in SHARED},
        "saved {} and {} rows of warmup": warmup,
    }
    return Header(table, settings, analysis)


def _rows(settings: dict[str, Any]) -> tuple[int, int]:
    """Return the rows of warmup and of kept draws that a header promises."""
    try:
        flag = settings.get("save_warmup", "false")
        # rstan, and CmdStan before version 2.35, write 0 and 1 for false and true.
        saved = {"0": 0, "false": 0, "1": 1, "true": 1}[flag]
        thin, steps = int(settings.get("thin", 1)), int(settings["num_warmup"])
        total = int(settings.get("iter") or steps + int(settings["num_samples"]))
        warmup, kept = saved * ceil(steps / thin), ceil((total - steps) / thin)
    except (KeyError, TypeError, ValueError, ArithmeticError) as error:
        raise ValueError(NOT_AS_WRITTEN) from error
    if kept < 1 or warmup < 0:
        raise ValueError("it holds no draws after warmup. Run the sampler for longer.")
    return warmup, kept


def _draws(table: Table, expected: int) -> Chain:
    with blaming(table.path):
        rows = table.rows()
        values = table.numbers(islice(rows, expected))
        if (found := values.shape[1] + sum(1 for _ in rows)) != expected:
            raise ValueError(
                f"it has {found} rows of draws where its header promises {expected}, "
                "so the run was cut off or the file edited. Let it finish, or run it "
                "again."
            )
    return named(list(map(_bracketed, table.names)), values)


def _bracketed(name: str) -> str:
    """Write CmdStan's ``theta.1.2`` as R does, ``theta[1,2]``."""
    match = re.fullmatch(r"([^.]+)\.(\d+(?:\.\d+)*)", name)
    return f"{match[1]}[{match[2].replace('.', ',')}]" if match else name
