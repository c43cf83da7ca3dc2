"""The package installs from a wheel and from a git URL, and works elsewhere."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from contents import ROOT

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]
USE = """
import numpy as np
import mcmc_helpers as mh
from mcmc_helpers import explore
from mcmc_helpers.exercises import check

assert check("3.1", "b")
control = explore.dependence(np.random.default_rng(1))
assert "<script>" in control._repr_mimebundle_()["text/html"]
print(mh.__file__)
"""


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def wheel(folder):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, ROOT)
    (made,) = folder.glob("*.whl")
    return made


def git_url(folder):
    """Commit the work tree's package to a new repository, so that edits count."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    for package in ("mcmc_audit", "mcmc_helpers"):
        shutil.copytree(ROOT / package, folder / package)
    for path in [*ROOT.glob("*.*"), *ROOT.glob("LICENSE*")]:
        if path.is_file() and path.name != ".git":
            shutil.copy(path, folder)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test"]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message", "The package")
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize(
    "source", [wheel, pytest.param(git_url, marks=pytest.mark.weekly)]
)
def test_installed_package_and_command_work_outside_the_checkout(source, tmp_path, rng):
    target = tmp_path / "installed"
    run(*PIP, "install", *OFFLINE, "--target", target, source(tmp_path / "source"))
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(target)}}
    assert run(sys.executable, "-c", USE, **elsewhere).startswith(str(target))

    chain, iteration = np.indices((4, 2000)).reshape(2, -1) + 1
    draws = {".chain": chain, ".iteration": iteration, "mu": rng.normal(size=8000)}
    pd.DataFrame(draws).to_csv(tmp_path / "draws.csv", index=False)
    (command,) = target.glob("*/mcmc-audit*")
    assert "no problem found" in run(command, "draws.csv", **elsewhere).lower()
