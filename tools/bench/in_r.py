"""Cases inside a running R: ``audit(fit)``, with its hand-over, beside posterior."""

import os
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

from ..contents import ROOT
from ..site import r_package
from .measure import Calls, Case, Cases
from .saved_fits import has_brms, saved_fit

SMALL = ROOT / "book" / "data" / "brms_vot_refit.rds"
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
        print("No R with brms: the R package is not timed.", file=sys.stderr)
        return
    small = partial(_beside_posterior, folder, 0)
    yield Case("audit(fit) in R, a small fit", SMALL.name, small, 1)
    for size in (500, 2000):
        large = partial(_beside_posterior, folder, size)
        yield Case("audit(fit) in R, a large fit", f"{size:,} quantities", large, 5)


def _beside_posterior(folder: Path, size: int) -> Calls:
    run = partial(_run, _session(folder))
    run(f"fit <- readRDS(r'({saved_fit() if size else SMALL})')")
    if size:
        run(WIDEN.format(size=size))
    ours, peer = "audit(fit)", "posterior::summarise_draws(fit)"
    run(f"{ours}; {peer}")  # untimed, to start Python and load R's packages
    return Calls(partial(run, ours), {"summarise_draws": partial(run, peer)})


@cache
def _session(folder: Path) -> subprocess.Popen[str]:
    """Start an R with the package installed. It ends when this process does."""
    library = folder / "library"
    library.mkdir()
    install = ["R", "CMD", "INSTALL", "-l", library, r_package.write(folder / "r")]
    subprocess.run(list(map(str, install)), capture_output=True, check=True)
    session = subprocess.Popen(
        ["Rscript", "--vanilla", "-e", SERVE],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"RETICULATE_PYTHON": sys.executable},
        text=True,
    )
    _run(session, f"library(mcmcaudit, lib.loc = '{library.as_posix()}')")
    _run(session, "loadNamespace('brms'); set.seed(1)")
    return session


def _run(session: subprocess.Popen[str], line: str) -> None:
    assert session.stdin and session.stdout
    print(line, file=session.stdin, flush=True)
    if "done\n" not in session.stdout:  # which reads up to that line
        raise RuntimeError(f"R stopped at: {line}")
