"""Time each public function beside its fastest peer, and print a Markdown table.

A row is one piece of work on the input (chains × draws × quantities) where its ratio
is worst. A time is the least wall time of repeated calls, so use a quiet machine.
"""

import argparse
import os
import platform
import re
import tempfile
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from .measure import HEAD, Case, row

PARTS = ["estimators", "commands", "in_r", "in_page"]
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

    with tempfile.TemporaryDirectory() as folder:
        rows: dict[str, list[Case]] = {}
        for part in PARTS:
            for case in import_module(f"{__package__}.{part}").cases(Path(folder)):
                name = f"{part} {case.work} {case.input}"
                if all(pattern.search(name) for pattern in options.patterns):
                    key = name if options.each else case.work
                    rows.setdefault(key, []).append(case)
        if not rows:
            parser.error("no case matches; try a function's name, such as summary")
        print(HEAD)
        for cases in rows.values():
            print(row(cases), flush=True)

    versions = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    machine = f"{os.cpu_count()} cores of {platform.machine()}"
    print(f"\nPython {platform.python_version()} on {machine}; {versions}.")


if __name__ == "__main__":
    main()
