"""Time each public function beside its fastest peer, and print a Markdown table.

A row is one piece of work on the input (chains × draws × quantities) where its ratio
is worst. A time is the least wall time of repeated calls, so use a quiet machine.
"""

import argparse
import os
import platform
import re
import sys
import tempfile
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

PARTS = ["estimators", "commands", "saved_fits", "audit_page", "r_in_page", "in_r"]
LIBRARIES = ["numpy", "scipy", "arviz", "emcee", "cmdstanpy"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.bench", description=__doc__)
    parser.add_argument(
        "patterns",
        nargs="*",
        type=re.compile,
        help="run only the cases whose part, work and input match all these regular "
        f"expressions, such as: 'ess|mcse' slow. The parts are {', '.join(PARTS)}",
    )
    parser.add_argument("--each", action="store_true", help="a row for every input")
    options = parser.parse_args()

    # NumPy reads these as it loads, so the cases are imported only afterwards.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    from .measure import HEAD, Result, measure, row

    with tempfile.TemporaryDirectory() as folder:
        cases = [
            case
            for part in PARTS
            for case in import_module(f"{__package__}.{part}").cases(Path(folder))
            if all(
                pattern.search(f"{part} {case.work} {case.input}")
                for pattern in options.patterns
            )
        ]
        if not cases:
            parser.error("no case matches; try a function's name, such as summary")
        rows: dict[str, list[Result]] = {}
        for done, case in enumerate(cases):
            if sys.stderr.isatty():
                print(f"{done} of {len(cases)}", end="\r", file=sys.stderr)
            key = f"{case.work} {case.input}" if options.each else case.work
            rows.setdefault(key, []).append(measure(case))

    print(HEAD, *map(row, rows.values()), sep="\n")
    versions = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    machine = f"{os.cpu_count()} cores of {platform.machine()}"
    print(f"\nPython {platform.python_version()} on {machine}; {versions}.")


if __name__ == "__main__":
    main()
