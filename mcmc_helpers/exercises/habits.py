"""In a notebook, add a line of help where a cell shows a habit from R.

Only ``answer <- 0.9`` stops a cell. It is a comparison in Python, so `check` would
judge the answer before it.
"""

import re
import sys
from typing import Any

from .functions import STOPPED
from .keys import COMMA
from .verdict import Verdict

ARROW = 'Python assigns with =. It reads <- as "is less than minus".'
POWER = "Python writes a power as **, as in 10**2. Its ^ means something else."
# These are looked for only in a cell that has failed.
HABITS = {
    r"(?m)^\s*[\w.]+\s*<-": ARROW,
    r"\^": POWER,
    r"(?<![\w.])(?<!def )c\(": "Python has no c(). Use square brackets: [1, 2, 3].",
    r"(?<![\w.])(?<!def )(sqrt|exp|log|mean|median|var|quantile)\(": (
        "In Python, write np.{0}() for {0}()."
    ),
    r"(?<![\w.])(?<!def )sd\(": "In Python, write np.std(x, ddof=1) for sd(x).",
    r"(?m)^answer *= *\(?([a-zA-Z]|yes|no)\)? *$": 'Put it in quotation marks: "{0}".',
    r"\b(TRUE|FALSE)\b": "Python spells TRUE and FALSE as True and False.",
    r"\bfunction ?\(": "Python begins a function with def, as the cell did.",
    r"(?m)\d *% *($|[,)\]])": "Python has no percent sign. Write 25% as 0.25.",
    r"\d,0+[1-9]\d*(?![\d.])": COMMA,
    r"\d[^\S\n]\d{3}\b": "Write the number without spaces, as in 25000.",
    r"−": "Python needs the keyboard's hyphen, -, as its minus sign.",
}
ANSWERS = r"(?m)^answer *=|\bcheck\("
TEXT = r"(?s:\"\"\".*?\"\"\"|'''.*?''')|\"(\\.|[^\"\\\n])*\"|'(\\.|[^'\\\n])*'|#.*"


def guard(lines: list[str]) -> list[str]:
    """Return a cell's lines, or lines that withdraw the answer and show a hint."""
    if not re.search(r"(?m)(^|; *)answer *<<?-", re.sub(TEXT, "''", "".join(lines))):
        return lines
    module = f"__import__('importlib').import_module('{__package__}.verdict')"
    message = f"{ARROW} The cell was not run."
    return ["answer = ...\n", f"{module}.not_understood({message!r})\n"]


def hints(cell: str, failed: bool) -> list[str]:
    """Return the help for a cell that has been run."""
    code = re.sub(TEXT, lambda text: "" if text[0][0] == "#" else "''", cell)
    if not failed:
        return [POWER] if "^" in code and re.search(ANSWERS, code) else []
    found = ((re.search(habit, code), hint) for habit, hint in HABITS.items())
    return [hint.format(*slip.groups()) for slip, hint in found if slip]


def _help(run: Any) -> None:
    stopped = isinstance(run.result, Verdict) and STOPPED in run.result.message
    for hint in hints(run.info.raw_cell, stopped or not run.success):
        print(hint)


def watch() -> None:
    """Have the notebook, if this is one, guard each cell and help after it."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell and guard not in shell.input_transformers_post:
        shell.input_transformers_post.append(guard)
        shell.events.register("post_run_cell", _help)
