"""What the build adds to a chapter's kernel, as an IPython extension.

It notes what the chapter reads, and makes a false assertion show its values. The
chapters say nothing about it, and a reader's own notebook never pays for it.
"""

import ast
import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

opened: set[str] = set()


def note_reading(event: str, arguments: tuple[Any, ...]) -> None:
    # Only scandir, which globs use: every import calls listdir on the chapter's folder.
    if event in ("open", "os.scandir") and isinstance(arguments[0], str | Path):
        opened.add(os.path.abspath(arguments[0]))


def print_what_was_used() -> None:
    """Print the project's files that were read or imported, and all packages."""
    root, modules = Path(os.environ["BOOK_ROOT"]), dict(sys.modules)
    read = opened | {getattr(each, "__file__", None) or "" for each in modules.values()}
    # A library in C, such as HDF5, opens a file without Python's hearing of it.
    code = "".join(modules["IPython"].get_ipython().user_ns["In"])
    named = {str(path) for path in Path.cwd().rglob("*.*") if path.name in code}
    paths = map(Path, read | named)
    files = [path.relative_to(root) for path in paths if path.is_relative_to(root)]
    own = [
        file.as_posix()
        for file in files
        if not any(part.startswith((".", "_build", "__pycache")) for part in file.parts)
    ]
    print(json.dumps([own, list({name.partition(".")[0] for name in modules})]))


def explain(heading: str, parts: dict[str, Callable[[], Any]]) -> str:
    """Word a false assertion, with the value of each of its parts that has one."""
    lines = [heading]
    for source, evaluate in parts.items():
        with suppress(Exception):  # such as a comprehension's own variable
            value = evaluate()
            if not callable(value) and not isinstance(value, type(sys)):
                lines.append(f"    {source} is {' '.join(str(value).split())[:200]}")
    return "\n".join(lines)


class ExplainAssertions(ast.NodeTransformer):
    """Give each assertion a message, which Python works out only if it is false."""

    def visit_Assert(self, node: ast.Assert) -> ast.Assert:
        parts: list[ast.expr] = []
        for part in ast.walk(node.test):
            if isinstance(part, ast.Compare):
                parts += [part.left, *part.comparators]
            elif isinstance(part, ast.Name):
                parts.append(part)
        sources = [ast.unparse(p) for p in parts if not isinstance(p, ast.Constant)]
        values = ", ".join(f"{source!r}: lambda: ({source})" for source in sources)
        heading = f"line {node.lineno} is false: {ast.unparse(node)}"
        message = f"__import__({__name__!r}).explain({heading!r}, {{{values}}})"
        node.msg = ast.parse(message, mode="eval").body
        return node


def load_ipython_extension(shell: Any) -> None:
    sys.addaudithook(note_reading)
    shell.ast_transformers.append(ExplainAssertions())
    shell.extension_manager.load_extension("narrow_figure")
