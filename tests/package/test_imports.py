"""What importing the package loads, and which of its files may import which."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import mcmc_helpers as mh

PACKAGE = Path(mh.__file__).parent

# Data flows down this list, so a file imports only from its own stage or one above.
STAGES = [
    "_checks",
    "sampling",
    "estimators",
    "style plots",
    "__init__",
]
STAGE = {name: k for k, names in enumerate(STAGES) for name in names.split()}
# These serve the book: they may import anything, and nothing imports them.
FOR_THE_BOOK = {"explore", "exercises"}


def imported_parts(path):
    """Yield the package's top-level modules that the file at `path` imports."""
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        for name in names:
            top, part, *_ = f"{name}.__init__".split(".")
            if top == "mcmc_helpers":
                yield "__init__" if part in mh.__all__ else part


def test_no_file_imports_from_a_later_stage():
    assert {"estimators", "style"} <= set(imported_parts(PACKAGE / "plots.py"))
    for path in PACKAGE.rglob("*.py"):
        part = Path(path.relative_to(PACKAGE).parts[0]).stem
        others = set(imported_parts(path)) - {part}
        assert not others & FOR_THE_BOOK, f"{path.name} imports {others & FOR_THE_BOOK}"
        if part not in FOR_THE_BOOK:
            assert part in STAGE, f"give {part} a place in STAGES"
            later = {other for other in others if STAGE[other] > STAGE[part]}
            assert not later, f"{path.name} imports {later}"


def test_importing_and_measuring_need_numpy_and_the_standard_library_alone():
    program = """
import sys, numpy
before = set(sys.modules)
import mcmc_helpers as mh
x = numpy.sin(numpy.arange(400) ** 2).reshape(4, 100).round(2)
mh.rhat(x), mh.ess_bulk(x), mh.acf(x, 3), mh.mcse_quantile(x, 0.1), mh.pareto_k(x)
print(*{name.split(".")[0] for name in set(sys.modules) - before})
"""
    loaded = subprocess.check_output(
        [sys.executable, "-c", program], text=True, cwd=PACKAGE.parent
    ).split()
    assert set(loaded) - sys.stdlib_module_names - {"numpy"} == {"mcmc_helpers"}
    assert "concurrent" not in loaded  # a small input starts no threads


def test_only_the_top_of_the_package_knows_of_the_audit():
    knowing = [p for p in PACKAGE.rglob("*.py") if "mcmc_audit" in p.read_text("utf-8")]
    assert knowing == [PACKAGE / "__init__.py"]
    program = """
import sys, xarray, mcmc_helpers as mh
mh.summary(xarray.Dataset({"x": (("chain", "draw"), [[1, 2, 4]])}))
print("mcmc_audit" in sys.modules)
mh.audit
print("mcmc_audit" in sys.modules)
"""
    command = [sys.executable, "-c", program]
    loaded = subprocess.check_output(command, text=True, cwd=PACKAGE.parent)
    assert loaded.split() == ["False", "True"]
