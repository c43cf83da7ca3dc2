"""The R package, installed from a served repository; and the audit's advice, in R.

These run under `make r-test`. Their checks are in ``audit/``.
"""

import os
import subprocess
import sys
import threading
import venv
from pathlib import Path

import numpy as np
import pytest

from tools.contents import ROOT
from tools.site import r_package
from tools.site.serve import server

CHECKS = Path(__file__).with_name("audit")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("r")


@pytest.fixture(scope="module")
def run(folder):
    """Give a way to run R, with an empty library and a Python that has only NumPy."""
    venv.create(folder / "python", symlinks=True)
    [packages] = folder.glob("python/lib/*/site-packages")
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (packages / part.name).symlink_to(part)
    (folder / "library").mkdir()
    settings = {
        "R_LIBS": f"{folder / 'library'}{os.pathsep}{os.environ.get('R_LIBS', '')}",
        "RETICULATE_PYTHON": str(folder / "python" / "bin" / "python"),
        "PATH": f"{os.environ['PATH']}{os.pathsep}{Path(sys.executable).parent}",
        "FITS": str(ROOT / "tests" / "audit" / "fits"),
        "LANG": "C.UTF-8",
    }

    def run(*command):
        done = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == 0, done.stdout
        return done.stdout

    return run


@pytest.fixture(scope="module")
def archive(folder, run):
    """Serve the repository, and install from it by the book's line."""
    archive = r_package.write(folder / "site" / "r")
    with server(folder / "site", 0) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        repos = f'c("http://127.0.0.1:{site.server_port}/r", getOption("repos"))'
        line = f'install.packages("mcmcaudit", repos = {repos})'
        run("Rscript", "--vanilla", "-e", f"options(repos = NULL); {line}")
        site.shutdown()
    assert [path.name for path in (folder / "library").iterdir()] == ["mcmcaudit"]
    return archive


@pytest.mark.parametrize("checks", ["contrasts.R", "reports.R", "advice.R"])
def test_in_r(archive, run, checks):
    assert run("Rscript", "--vanilla", CHECKS / checks).endswith("All checked.\n")


@pytest.mark.weekly
def test_r_cmd_check_objects_to_the_licence_alone(archive, run, folder):
    # With no repository to ask, the check needs no internet.
    (folder / ".Rprofile").write_text(f"options(repos = 'file://{folder}/site/r')\n")
    log = run("env", f"R_PROFILE_USER={folder}/.Rprofile",
              "R", "CMD", "check", "--no-manual", archive)  # fmt: skip
    objections = [
        line
        for line in log.splitlines()
        if line.startswith("*") and line.endswith(("NOTE", "WARNING", "ERROR"))
    ]
    assert objections == ["* checking DESCRIPTION meta-information ... WARNING"], log
    assert "Non-standard license specification" in log
    assert "* checking examples ... OK" in log
