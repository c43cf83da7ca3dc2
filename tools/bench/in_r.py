"""Cases beside R: a saved fit from a cold start, and ``audit(fit)`` in a running R."""

import os
import shutil
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

from ..contents import ROOT
from ..site import r_package
from .commands import OUR_REPORT, python
from .measure import Call, Calls, Case, Cases

RSCRIPT, FRESH_R = ["Rscript", "--vanilla", "-e"], "Rscript with brms's summary"
SMALL = ROOT / "book" / "data" / "brms_vot_refit.rds"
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
# R runs each line that it is sent, and answers when it has finished.
SERVE = """
input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  eval(parse(text = line))
  cat("done\\n")
}
"""
# Copies of a real fit's group-level effects stand for a study with more items.
WIDEN = """
sim <- fit$fit@sim;
copies <- rep_len(grep("^r_", sim$fnames_oi), max(0, {size} - length(sim$fnames_oi)));
names <- c(sim$fnames_oi, sprintf("r_word[%d,Intercept]", seq_along(copies)));
for (k in seq_along(sim$samples)) sim$samples[[k]][names[-seq_along(sim$fnames_oi)]] <-
  lapply(sim$samples[[k]][copies], function(x) x + rnorm(length(x), 0, sd(x)));
sim$fnames_oi <- names; sim$n_flatnames <- length(names); fit$fit@sim <- sim
""".replace("\n", " ")


def cases(folder: Path) -> Cases:
    if not has_brms():
        print("No R with brms: nothing is timed beside it.", file=sys.stderr)
        return
    work, cold = "a saved brms fit, from a cold start", partial(_cold, folder)
    yield Case(work, "30 subjects and 24 items", FRESH_R, 20, cold)
    work, peer = "audit(fit) in R, a {} fit", "summarise_draws"
    yield Case(work.format("small"), SMALL.name, peer, 1, partial(_warm, folder, 0))
    for size in (500, 2000):
        large = partial(_warm, folder, size)
        yield Case(work.format("large"), f"{size:,} quantities", peer, 5, large)


def has_brms() -> bool:
    found = "quit(status = !nzchar(system.file(package = 'brms')))"
    return bool(shutil.which("Rscript")) and subprocess.call([*RSCRIPT, found]) == 0


def saved_fit() -> str:
    """Return the file of a brms fit as ``saveRDS`` leaves it, compiled code and all."""
    if not SAVED.exists():
        SAVED.parent.mkdir(parents=True, exist_ok=True)
        (script := SAVED.with_suffix(".R")).write_text(FIT)
        subprocess.check_output(["Rscript", script, SAVED])
    return str(SAVED)


def fresh_r() -> Call:
    summary = "library(brms); print(summary(readRDS(commandArgs(TRUE))))"
    command = [*RSCRIPT, summary, saved_fit()]
    return partial(subprocess.run, command, capture_output=True, check=True)


def _cold(folder: Path) -> Calls:
    ours = partial(python, folder, OUR_REPORT, saved_fit())
    ours()  # untimed, to compile
    return ours, fresh_r()


def _warm(folder: Path, size: int) -> Calls:
    run = partial(_run, _session(folder))
    run(f"fit <- readRDS(r'({saved_fit() if size else SMALL})')")
    if size:
        run(WIDEN.format(size=size))
    ours, peer = "audit(fit)", "posterior::summarise_draws(fit)"
    run(f"{ours}; {peer}")  # untimed, to start Python and load R's packages
    return partial(run, ours), partial(run, peer)


@cache
def _session(folder: Path) -> subprocess.Popen[str]:
    """Start an R with the package installed. It ends when this process does."""
    archive = r_package.write(folder / "r")
    install = ["R", "CMD", "INSTALL", "-l", str(folder), str(archive)]
    subprocess.run(install, capture_output=True, check=True)
    session = subprocess.Popen(
        [*RSCRIPT, SERVE],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"RETICULATE_PYTHON": sys.executable},
        text=True,
    )
    _run(session, f"library(mcmcaudit, lib.loc = '{folder.as_posix()}')")
    _run(session, "loadNamespace('brms'); set.seed(1)")
    return session


def _run(session: subprocess.Popen[str], line: str) -> None:
    assert session.stdin and session.stdout
    print(line, file=session.stdin, flush=True)
    if "done\n" not in session.stdout:  # which reads up to that line
        raise RuntimeError(f"R stopped at: {line}")
