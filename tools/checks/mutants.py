"""Plant each bug in a copy of the package, and see that the book notices.

python -m tools.checks.mutants             every bug in tools/checks/planted.py
python -m tools.checks.mutants ESS R-hat   those whose names contain these words

A chapter catches a bug only if one of its assertions is false, and the unit tests
only if one of them fails. A crash in a chapter does not count.
"""

import argparse
import contextlib
import io
import multiprocessing
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import compress
from pathlib import Path

import pytest

from ..contents import ROOT, notebooks
from .notebooks import failures
from .planted import BUGS, Bug

PACKAGES = ("mcmc_audit", "mcmc_helpers")
# Each check needs a process that has not yet imported the package. Forking it from
# one that has imported these saves several seconds a time.
LIBRARIES = [
    *("arviz", "hypothesis", "matplotlib.pyplot", "pandas", "pytest", "xarray"),
    *("scipy.signal", "scipy.stats", "tools.checks.notebooks"),
]


def fresh_processes(workers: int) -> ProcessPoolExecutor:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the workers already fill the cores
    multiprocessing.set_forkserver_preload(LIBRARIES)
    method = "spawn" if os.name == "nt" else "forkserver"
    context = multiprocessing.get_context(method)
    return ProcessPoolExecutor(workers, context, max_tasks_per_child=1)


@contextlib.contextmanager
def planted(bug: Bug | None) -> Iterator[None]:
    """Import a temporary copy of the package, with `bug` in it."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        for package in PACKAGES:
            shutil.copytree(ROOT / package, copy / package)
        if bug:
            before, after = (copy / bug.module).read_text("utf-8").split(bug.old)
            (copy / bug.module).write_text(before + bug.new + after, "utf-8")
        sys.path.insert(0, folder)
        os.environ["PYTHONPATH"] = folder
        for package in PACKAGES:  # now, before pytest puts the checkout first
            assert Path(str(import_module(package).__file__)).parents[1] == copy
        yield


def false_assertion(notebook: Path, bug: Bug | None) -> str:
    """Say where the notebook's first false assertion is, if it has one."""
    with planted(bug):
        found = failures(notebook, stop_at_first=True)
    if found and not bug:
        return str(min(found))
    return next((f"cell {each.cell}" for each in found if each.is_assertion), "")


def a_test_fails(tests: str, bug: Bug | None) -> bool:
    options = ["--exitfirst", "--tb=no", "--assert=plain", "-p", "no:cacheprovider"]
    with planted(bug), contextlib.redirect_stdout(io.StringIO()) as output:
        status = pytest.main([*options, str(ROOT / "tests" / tests)])
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        raise RuntimeError(f"{tests} could not be run:\n{output.getvalue()}")
    return status == pytest.ExitCode.TESTS_FAILED


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("words", nargs="*", default=[""])
    words = parser.parse_args().words
    chapters = {path.name[:2]: path for path in notebooks()}
    bugs = [bug for bug in BUGS if any(word in bug.name for word in words)]
    bugs = [bug for bug in bugs if bug.chapter in chapters]
    if not bugs:
        parser.error(f"no bug's name contains {' or '.join(words)}")

    by_book = by_tests = 0
    with fresh_processes(min(8, os.cpu_count() or 1)) as pool:
        # A check that fails anyway would seem to catch every bug.
        used = sorted({chapters[bug.chapter] for bug in bugs})
        files = sorted({bug.tests for bug in bugs})
        claims = pool.map(false_assertion, used, [None] * len(used))
        broken = pool.map(a_test_fails, files, [None] * len(files))
        if failing := [*filter(None, claims), *compress(files, broken)]:
            sys.exit("\n".join(["These fail with no bug planted:", *failing]))

        places = pool.map(false_assertion, [chapters[b.chapter] for b in bugs], bugs)
        fails = pool.map(a_test_fails, [bug.tests for bug in bugs], bugs)
        print("chapter  false assertion  unit tests  bug")
        for bug, place, failed in zip(bugs, places, fails, strict=True):
            book, tests = place or "MISSED", "caught" if failed else "MISSED"
            print(f"{bug.chapter:>7}  {book:>15}  {tests:>10}  {bug.name}", flush=True)
            by_book += bool(place)
            by_tests += failed
    print(f"\n{len(bugs)} bugs: chapters catch {by_book}, unit tests catch {by_tests}")
    return 0 if by_book == by_tests == len(bugs) else 1


if __name__ == "__main__":
    raise SystemExit(main())
