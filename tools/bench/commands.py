"""Cases that go from CmdStan's files to a report, in a fresh interpreter."""

import json
import os
import subprocess
import sys
from functools import cache, partial
from itertools import groupby
from pathlib import Path

import numpy as np

import mcmc_helpers as mh

from ..contents import ROOT
from .measure import Calls, Case, Cases

DRAWS = 1000

# Status 1 is a report too: among thousands of parameters, chance flags a few.
OUR_REPORT = """
import sys
from mcmc_audit.cli import main
sys.exit(main() not in (0, 1))
"""
# The draws, less the seven sampler columns, go straight from one to the other.
PEER_REPORT = """
import sys, arviz, cmdstanpy
fit = cmdstanpy.CmdStanMCMC.from_files(sys.argv[2:], sys.argv[1])
theta = fit.draws().swapaxes(0, 1)[:, :, 7:]
print(arviz.summary(arviz.from_dict({"posterior": {"theta": theta}})))
"""

# CmdStanPy takes a run's settings from a JSON file, and we from the CSV's header.
CONFIG = {
    "model_name": "simulated_model",
    "stan_major_version": "2",
    "stan_minor_version": "39",
    "stan_patch_version": "0",
    "method_config": {
        "algorithm": "hmc",
        "num_samples": DRAWS,
        "num_warmup": 1000,
        "num_chains": 4,
        "max_depth": 10,
    },
}


def cases(folder: Path) -> Cases:
    """Yield the cases; their files are written to `folder` when first needed."""
    for parameters in (10, 500, 5000):
        size = f"4 × {DRAWS:,} × {parameters:,}"
        calls = partial(_report, folder, parameters)
        yield Case("CmdStan's files", size, "CmdStanPy and az.summary", 2, calls)


def _report(folder: Path, parameters: int) -> Calls:
    config = folder / "config.json"
    config.write_text(json.dumps(CONFIG))
    ours = partial(python, folder, OUR_REPORT)
    peer = partial(python, folder, PEER_REPORT, str(config))
    for call in (ours, peer):
        call(*stan_files(folder, 10))  # untimed, to compile
    paths = stan_files(folder, parameters)
    return partial(ours, *paths), partial(peer, *paths)


def python(folder: Path, code: str, *arguments: str) -> None:
    """Run `code` in a fresh interpreter that keeps its bytecode, as a user's does."""
    env = dict(os.environ, PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=str(folder))
    subprocess.check_output([sys.executable, "-c", code, *arguments], env=env)


@cache
def stan_files(folder: Path, parameters: int) -> list[str]:
    """Write four chains of simulated draws, between the comments of a real run."""
    rng = np.random.default_rng(1)
    names = [f"theta.{k + 1}" for k in range(parameters)]
    paths = []
    for real in sorted(ROOT.glob("book/data/speech-rate-stan_?.csv")):
        parts = groupby(real.read_text().splitlines(), lambda line: line[0] == "#")
        header, [columns], adaptation, _, footer = (list(lines) for _, lines in parts)
        columns = ",".join(columns.split(",")[:7] + names)
        adaptation[-1] = f"# {', '.join('1' * parameters)}"  # the mass matrix
        theta = mh.ar1(DRAWS, rho=0.3, chains=parameters, rng=rng).T
        lp, kinetic = -rng.chisquare(parameters, (2, DRAWS)) / 2
        sampler = np.broadcast_arrays(lp, 0.9, 0.5, 3, 7, 0, -lp - kinetic)
        paths.append(str(folder / f"{parameters}-{real.name}"))
        with open(paths[-1], "w") as file:
            print(*header, columns, *adaptation, sep="\n", file=file)
            np.savetxt(file, np.column_stack([*sampler, theta]), "%.8g", ",")
            print(*footer, sep="\n", file=file)
    return paths
