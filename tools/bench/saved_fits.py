"""Cases that go from saved brms fits to a verdict, beside a fresh R's ``summary``."""

import shutil
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

from ..contents import ROOT
from .commands import OUR_REPORT, python
from .measure import Calls, Case, Cases

RSCRIPT = ["Rscript", "--vanilla", "-e"]
SUMMARY = "library(brms); print(summary(readRDS(commandArgs(TRUE))))"
# The book's own fits have lost their compiled code, so this one is made here, once.
SAVED = ROOT / "_build" / "bench" / "fit.rds"
FIT = """
libraries <- dirname(R.home())  # where conda keeps the TBB that rstan compiles with
Sys.setenv(TBB_INC = file.path(libraries, "../include"), TBB_LIB = libraries)
set.seed(1)
trials <- expand.grid(subj = gl(30, 1), item = gl(24, 1))
trials$x <- (as.integer(trials$subj) + as.integer(trials$item)) %% 2 - 0.5
trials$y <- with(trials, x / 2 + rnorm(30)[subj] + rnorm(24)[item] + rnorm(720))
fit <- brms::brm(y ~ x + (x | subj) + (x | item), trials, cores = 2, seed = 1)
saveRDS(fit, commandArgs(TRUE))
"""


def cases(folder: Path) -> Cases:
    if not has_brms():
        print("No R with brms: saved fits are not timed.", file=sys.stderr)
        return
    work = "a saved brms fit, from a cold start"
    yield Case(work, "30 subjects and 24 items", partial(beside_r, folder), 20)


@cache
def has_brms() -> bool:
    found = "quit(status = !nzchar(system.file(package = 'brms')))"
    return bool(shutil.which("Rscript")) and subprocess.call([*RSCRIPT, found]) == 0


def saved_fit() -> str:
    """Return the file of a brms fit as ``saveRDS`` leaves it, compiled code and all."""
    if not SAVED.exists():
        SAVED.parent.mkdir(parents=True, exist_ok=True)
        script = SAVED.with_suffix(".R")
        script.write_text(FIT)
        subprocess.run(
            ["Rscript", script, SAVED], stdout=subprocess.DEVNULL, check=True
        )
    return str(SAVED)


def beside_r(folder: Path) -> Calls:
    ours = partial(python, folder, OUR_REPORT, saved_fit())
    ours()  # untimed, to compile
    command = [*RSCRIPT, SUMMARY, saved_fit()]
    peer = partial(subprocess.run, command, capture_output=True, check=True)
    return Calls(ours, {"Rscript with brms's summary": peer})
