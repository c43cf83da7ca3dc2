"""Cases that go from CmdStan's files to a report, in a fresh interpreter."""

import json
import os
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

import numpy as np

import mcmc_helpers as mh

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
HEADER = """\
stan_version_major = 2
stan_version_minor = 39
stan_version_patch = 0
model = simulated_model
method = sample (Default)
  sample
    num_samples = {draws}
    num_warmup = 1000 (Default)
    save_warmup = false (Default)
    thin = 1 (Default)
    adapt
      engaged = true (Default)
    algorithm = hmc (Default)
      hmc
        engine = nuts (Default)
          nuts
            max_depth = 10 (Default)
        metric = diag_e (Default)
id = {chain}
random
  seed = 1
"""
SAMPLER_COLUMNS = (
    "lp__,accept_stat__,stepsize__,treedepth__,n_leapfrog__,divergent__,energy__"
)
FOOTER = """
 Elapsed Time: 1 seconds (Warm-up)
               1 seconds (Sampling)
               2 seconds (Total)
"""


def cases(folder: Path) -> Cases:
    """Yield the cases; their files are written to `folder` when first needed."""
    for parameters in (10, 500, 5000):
        size = f"4 × {DRAWS:,} × {parameters:,}"
        yield Case("CmdStan's files", size, partial(_report, folder, parameters), 2)


def _report(folder: Path, parameters: int) -> Calls:
    config = folder / "config.json"
    config.write_text(json.dumps(CONFIG))
    ours = partial(python, folder, OUR_REPORT)
    peer = partial(python, folder, PEER_REPORT, str(config))
    for call in (ours, peer):
        call(*stan_files(folder, 10))  # untimed, to compile
    paths = stan_files(folder, parameters)
    return Calls(
        partial(ours, *paths), {"CmdStanPy and az.summary": partial(peer, *paths)}
    )


def python(folder: Path, code: str, *arguments: str) -> None:
    """Run `code` in a fresh interpreter that keeps its bytecode, as a user's does."""
    bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder)}
    command = [sys.executable, "-c", code, *arguments]
    subprocess.run(
        command, env=os.environ | bytecode, stdout=subprocess.DEVNULL, check=True
    )


@cache
def stan_files(folder: Path, parameters: int) -> list[str]:
    """Write four chains of simulated draws in CmdStan's format."""
    rng = np.random.default_rng(1)
    names = ",".join(f"theta.{k + 1}" for k in range(parameters))
    adaptation = (
        "Adaptation terminated\nStep size = 0.5\n"
        f"Diagonal elements of inverse mass matrix:\n{', '.join('1' * parameters)}"
    )
    paths = []
    for chain in range(1, 5):
        theta = mh.ar1(DRAWS, rho=0.3, chains=parameters, rng=rng).T
        lp, kinetic = -rng.chisquare(parameters, (2, DRAWS)) / 2
        sampler = np.broadcast_arrays(lp, 0.9, 0.5, 3, 7, 0, -lp - kinetic)
        path = folder / f"simulated_{parameters}_{chain}.csv"
        with path.open("w") as file:
            file.write(_comments(HEADER.format(draws=DRAWS, chain=chain)))
            file.write(f"{SAMPLER_COLUMNS},{names}\n{_comments(adaptation)}")
            np.savetxt(file, np.column_stack([*sampler, theta]), "%.8g", ",")
            file.write(_comments(FOOTER + "\n"))
        paths.append(str(path))
    return paths


def _comments(text: str) -> str:
    return "".join(f"# {line}\n" for line in text.splitlines())
