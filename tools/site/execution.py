"""Run the notebooks side by side, each only if something that it uses has changed.

MyST-NB's own cache looks at a notebook's code and nothing else. Here a run also
records the files that it read and the libraries that it imported (``in_kernel.py``),
and its outputs are reused while all of those stay the same.
"""

import hashlib
import json
import os
import re
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.metadata import distributions, packages_distributions
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError

TIMEOUT = 300  # seconds for one cell
FIRST_CELL = f"""\
__import__("sys").path.append({str(Path(__file__).parent)!r})
%load_ext in_kernel
__import__("sys").path.pop()"""
LAST_CELL = '__import__("in_kernel").print_what_was_used()'

providers = cache(packages_distributions)  # which takes a second


class ChapterError(SphinxError):
    category = "A chapter could not be run"


def folder_of(root: Path, notebook: Path) -> Path:
    """Return where a notebook's last run is kept."""
    return root / "_build" / "executed" / notebook.relative_to(root).with_suffix("")


def digest(path: Path) -> str:
    """Digest a file's bytes, or the names in a folder."""
    if path.is_dir():
        return hashlib.sha256(repr(sorted(os.listdir(path))).encode()).hexdigest()
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else ""


def code_of(notebook: Any) -> list[list[Any]]:
    """Return all of a notebook's own text that bears on its run."""
    tags = {"raises-exception", "skip-execution"}
    return [
        ["".join(cell["source"]), sorted(tags & {*cell["metadata"].get("tags", [])})]
        for cell in notebook["cells"]
        if cell["cell_type"] == "code"
    ]


@cache
def version_of(name: str) -> str:
    """Return the version of Python or of a library, which is "" if that is missing."""
    found = (library.version for library in distributions(name=name))
    return sys.version if name == "Python" else next(found, "")


def last_run(root: Path, path: Path) -> dict[str, Any]:
    record = folder_of(root, path) / "run.json"
    return json.loads(record.read_bytes()) if record.exists() else {}


def is_fresh(root: Path, path: Path) -> bool:
    run = last_run(root, path)
    return (
        run.get("code") == code_of(json.loads(path.read_bytes()))
        and all(version_of(name) == was for name, was in run["libraries"].items())
        and all(digest(root / name) == was for name, was in run["files"].items())
    )


def place_of(cells: list[Any], index: int) -> str:
    """Name a cell as a person finds it: counted from 1, and by the heading above."""
    above = [c["source"] for c in cells[: index + 1] if c["cell_type"] == "markdown"]
    headings = re.findall(r"^#+ (.+)", "\n".join(map("".join, above)), re.MULTILINE)
    return f"cell {index + 1}" + (f", under “{headings[-1]}”" if headings else "")


def execute(root: Path, path: Path) -> None:
    """Run a notebook in a fresh kernel, and keep its outputs with what they rest on."""
    folder, start = folder_of(root, path), time.time()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    notebook = nbformat.read(path, as_version=4)
    cells, reached = notebook.cells, []
    first, last = map(nbformat.v4.new_code_cell, (FIRST_CELL, LAST_CELL))
    notebook.cells = [first, *cells, last]
    settings = {"BOOK_ROOT": str(root), "BOOK_NARROW_FIGURES": str(folder / "narrow")}
    with TemporaryDirectory() as sockets:
        # A socket in a private folder, where there are such, and not an open port.
        local = {"transport": "ipc", "ip": f"{sockets}/k"} if os.name == "posix" else {}
        client = NotebookClient(
            notebook,
            AsyncKernelManager(**local),
            timeout=TIMEOUT,
            on_cell_execute=lambda cell_index, **_: reached.append(cell_index - 1),
        )
        try:
            environment = {"OPENBLAS_NUM_THREADS": "1"} | os.environ | settings
            client.execute(cwd=path.parent, env=environment, cleanup_kc=True)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            cause = str(error)
            if isinstance(error, CellExecutionError):
                cause = f"{error.ename}: {error.evalue}"
            where = f"{path.relative_to(root)}, {place_of(cells, reached[-1])}"
            raise ChapterError(f"{where}:\n{cause}") from None

    files, modules = json.loads("".join(output.text for output in last.outputs))
    used = {"Python", *(x for each in modules for x in providers().get(each, []))}
    saved_since = {f for f in files if os.path.exists(root / f)}
    saved_since = {f for f in saved_since if os.path.getmtime(root / f) > start}
    run = {
        "code": code_of({"cells": cells}),
        "libraries": {name: version_of(name) for name in used},
        "files": {f: None if f in saved_since else digest(root / f) for f in files},
        "outputs": [cell.outputs for cell in cells if cell.cell_type == "code"],
    }
    (folder / "run.json").write_text(json.dumps(run), encoding="utf-8")
    print(f"Ran {path.relative_to(root)} in {time.time() - start:.0f} s.", flush=True)


def refresh(root: Path, paths: list[Path]) -> None:
    """Run those of the notebooks whose last outputs no longer hold."""
    stale = [path for path in paths if not is_fresh(root, path)]
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        list(pool.map(lambda path: execute(root, path), stale))


def with_outputs(root: Path, path: Path, notebook: dict[str, Any]) -> dict[str, Any]:
    """Put the outputs of its last run into a notebook."""
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    for cell, outputs in zip(cells, last_run(root, path)["outputs"], strict=True):
        cell["outputs"] = outputs
    return notebook


def run_notebooks(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Refresh every notebook, and have Sphinx read again those with new outputs."""
    root = Path(app.srcdir)
    paths = {name: Path(env.doc2path(name)) for name in sorted(env.found_docs)}
    paths = {name: path for name, path in paths.items() if path.suffix == ".ipynb"}
    refresh(root, list(paths.values()))
    for name, path in paths.items():
        ran = (folder_of(root, path) / "run.json").stat().st_mtime_ns // 1000
        if name not in docnames and ran > env.all_docs[name]:
            docnames.append(name)
