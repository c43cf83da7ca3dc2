"""Run every R listing in the book, and check what the text says of it.

python -m tools.checks.r_listings            every page, but no model is compiled
python -m tools.checks.r_listings --weekly   also the parts that compile a model
python -m tools.checks.r_listings 03 09      the pages whose names begin so

A page's checks are in ``tests/r/PAGE.R``; ``listings.R`` says what they may call.
The listings that the site can run are also run as it runs them, each from an empty
workspace, and an exercise's starter and solution are judged by its key.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from mcmc_helpers.exercises import key_of
from mcmc_helpers.exercises.keys import Number

from ..contents import ROOT, pages
from ..listings import Listing, listings

RUNNER = Path(__file__).with_name("listings.R")
IN_PAGE = [Path(__file__).with_name("in_page.R"), ROOT / "book/_static/listings.R"]
PACKAGE = re.compile(r"\b(library|require|install\.packages)\(|\w::")


def checks_of(page: Path) -> Path:
    return ROOT / "tests" / "r" / f"{page.stem}.R"


def run(page: Path, checks: Path, weekly: bool) -> subprocess.CompletedProcess[str]:
    """Run a page's listings in a fresh R, where what they save harms nothing."""
    with TemporaryDirectory() as scratch:
        book, folder = Path(scratch, "book"), Path(scratch, "listings")
        shutil.copytree(ROOT / "book" / "data", book / "data")
        for name in ("tools", "tests"):
            Path(scratch, name).symlink_to(ROOT / name)
        folder.mkdir()
        found = listings(page)
        for number, listing in enumerate(found, start=1):
            code = re.sub(r"(?m)^install\.packages\(", r"list(", listing.code)
            (folder / f"{number:03}-{listing.role}.R").write_text(code, "utf-8")
        done = _rscript(book, RUNNER, folder, checks, str(weekly).upper())
        for fault in faults_in_page(found, book, Path(scratch, "in-page")):
            done.returncode, done.stdout = 1, f"{done.stdout}\n{fault}"
        return done


def faults_in_page(found: list[Listing], book: Path, scratch: Path) -> Iterator[str]:
    """Say which listings do not do what the site expects of them."""
    tried = {}
    for number, listing in enumerate(found):
        if PACKAGE.search(re.sub("#.*", "", listing.code)):
            if listing.role != "copy":
                yield f"The site has no package for this listing:\n{listing.code}"
            continue
        key = key_of(listing.exercise) if listing.exercise else None
        texts = {"code": listing.code, "measure": getattr(key, "in_r", "")}
        above = [each.code for each in found[:number] if each.role == "run"]
        texts |= {f"above{i:03}": code for i, code in enumerate(above)}
        (folder := scratch / f"{number:03}").mkdir(parents=True)
        for name, text in texts.items():
            (folder / name).write_text(text, "utf-8")
        tried[folder] = listing
    if tried:
        _rscript(book, *IN_PAGE, scratch).check_returncode()
    for folder, listing in tried.items():
        if fault := _fault(listing, (folder / "value").read_text().strip()):
            yield f"{fault}\n{listing.code}{(folder / 'log').read_text('utf-8')}"


def _fault(listing: Listing, value: str) -> str:
    if listing.role == "copy":
        return "This needs only base R, so tag its cell run-r:" * (value != "error")
    if value == "error":
        return "This listing fails when it is the first to be run on the site:"
    if listing.exercise:
        key = key_of(listing.exercise)
        if isinstance(key, Number):
            key = replace(key, measure=None)  # R has measured it
        verdict = key.judge(value)
        if verdict.right != (listing.role == "solution"):
            return f"The {listing.role} of {listing.exercise} gives {value}: {verdict}"
    return ""


def _rscript(folder: Path, *arguments: Path | str) -> subprocess.CompletedProcess[str]:
    # A check may call mcmc-audit, which lies beside this Python.
    path = os.environ["PATH"] + os.pathsep + str(Path(sys.executable).parent)
    settings = {"PATH": path, "LANG": "C.UTF-8"}
    if prefix := os.environ.get("CONDA_PREFIX"):
        # conda-forge's RcppParallel looks for TBB where it was built.
        settings |= {"TBB_INC": f"{prefix}/include", "TBB_LIB": f"{prefix}/lib"}
    return subprocess.run(
        ["Rscript", "--vanilla", *arguments],
        cwd=folder,
        env=os.environ | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description="Run the book's R listings.")
    parser.add_argument("names", nargs="*", help="the beginnings of pages' names")
    parser.add_argument("--weekly", action="store_true", help="compile models too")
    options = parser.parse_args()
    chosen = [
        page
        for page in pages()
        if page.name.startswith(tuple(options.names) or "")
        and (listings(page) or checks_of(page).exists())
    ]
    if not chosen:
        parser.error("no page of that name has an R listing")
    if not shutil.which("Rscript"):
        parser.error("there is no Rscript on the PATH; `make r-test` provides one")

    failed = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        each = partial(run, weekly=options.weekly)
        results = pool.map(each, chosen, map(checks_of, chosen))
        for page, result in zip(chosen, results, strict=True):
            tally = re.findall(r"\d+ run, \d+ weekly", result.stdout)
            shown = f"FAILED\n{result.stdout}" if result.returncode else tally[-1]
            print(f"{page.stem}: {shown}", flush=True)
            failed += bool(result.returncode)
    print(f"{len(chosen) - failed} passed, {failed} failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
