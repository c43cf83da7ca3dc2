"""A one-chapter book with one of everything, built with the real configuration."""

import os
import shutil
import subprocess

import nbformat
from contents import ROOT
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tools.site.build import JUPYTER_BOOK, STRICT

REPOSITORY = "https://github.com/OWNER/NAME"
BYTECODE = shutil.ignore_patterns("*.pyc*")  # which another process may be writing


def text(source, *tags, **metadata):
    return new_markdown_cell(source, metadata={"tags": list(tags), **metadata})


def code(source, *tags):
    return new_code_cell(source, metadata={"tags": list(tags)})


def box(title, body, kind="dropdown"):
    return f":::{{admonition}} {title}\n:class: {kind}\n{body}\n:::"


def r(source):
    return f"\n```r\n{source}\n```\n"


SETUP = """\
import pandas as pd

from mcmc_helpers.exercises import ch01, check
from mcmc_helpers.exercises.keys import Choice, Number

ch01.KEYS = {
    "1.1": Choice("b", {"a": "Is x <b> y?"}),
    "1.2": Number(0.355, 0.005, {0.274: "Count both tails."}, "Try again."),
    "1.3": Number(190_000, 500, {}, "Try again."),
    "1.4": Number(1, 0, {}, "Try again.", measure=lambda f: f(1)),
    "1.5": Number(9, 0.01, {10: "One too many."}, "Try again."),
    "1.6": Number((2, 6), 0, {(2, 4): "Do not add."}, "Double it.", id, "f(c(1, 3))"),
}"""
WIDE = "| kind | " + " | ".join(f"measurement{n}" for n in range(6)) + " |\n"
WIDE += "|---" * 7 + "|\n| vowels " + "| 1234.5 " * 6 + "|"
SAVED = code("print(open('data/value.txt').read())  # drawing", "slide", "hide-input")
SAVED.outputs = [new_output("stream", text="a stale output")]

CHAPTER = [
    text("# 1. Title"),
    text("Run each cell with Shift+Enter.", "notebook-only"),
    code(SETUP),
    text("Not on a slide. See [the next chapter](02-gone.ipynb).\n\n## Section"),
    text("On a slide, with $x < 1$.", "slide"),
    SAVED,
    code("total = 1 + 1\nassert total == 2", "stored-run"),
    text("The step is short."),
    code(
        "def step(theta):\n    return 0.9 * theta  # " + "a long comment " * 6, "lesson"
    ),
    text(r("step <- function(theta) 0.9 * theta"), "run-r"),
    text(r("unused <- 1") + r("plot(1:3)\nstep(10)"), "run-r"),
    text(r("library(brms)")),
    text(
        box("Predict", "Which way?\n\n(a) Up, to $x^2$.\\\n(b) **Down**.", "tip"),
        predict={"answer": "b"},
    ),
    code("print('The mean <i>fell</i> to -0.25.')", "slide"),
    text("(zebra)=\nIt fell, like a zebra.", "reveal", "slide"),
    text("This is always in view."),
    text(box("Predict", "How many?", "tip"), predict={"answer": 1900, "within": 400}),
    code("pd.DataFrame({'draws': [1900, 20]}, pd.Index(['a', 'b'], name='chain'))"),
    text("It takes many.", "reveal"),
    text(box("For the keen: why", "")),
    text("An okapi.", "keen"),
    code("print('A keen result.')", "keen"),
    text("A keen remark.", "keen"),
    text(f"## Wide things\n\n{WIDE}"),
    text(r"$$" + r" = \frac{a + b}{c} + d".join("x" * 5) + r", \qquad y = 2$$"),
    text(r"$$\sqrt{a + b + c + d + e + f + g + h + i + j + k + l + m}$$"),
    text("## Exercises\n\n### Exercise 1.1\n\nWhich?\n\n(a) This.\\\n(b) That."),
    code('answer = ...  # "a" or "b"\ncheck("1.1", answer)', "exercise"),
    text(box("Solution 1.1", "The reasoning.")),
    code("worked = 1", "solution"),
    text("### Exercise 1.2\n\nHow likely? Its solution's text was removed."),
    code('answer = ...  # a probability\ncheck("1.2", answer)', "exercise"),
    code("orphan = 1", "solution"),
    text("### Exercise 1.3\n\nSimulate it."),
    code('answer = ...  # a count\ncheck("1.3", answer)', "exercise", "needs-code"),
    text("### Exercise 1.4\n\nWrite it."),
    code('def mine(x):\n    return ...\n\n\ncheck("1.4", mine)', "exercise"),
    text("### Exercise 1.5\n\nStep from 10." + r("NA")),
    code('answer = ...  # a state\ncheck("1.5", answer)', "exercise", "needs-code"),
    text("### Exercise 1.6\n\nDouble it." + r("double <- function(x) NA")),
    code('check("1.6", ...)', "exercise", "needs-code"),
]
WELCOME = """\
# Welcome

:::{table} First part
:class: map
| | chapter | its question |
|---|---|---|
| 1 | [One](one.ipynb) | Why? |
| 2 | [Deleted](02-gone.ipynb) | How? |
| 3 | [Unlisted](unlisted.md#heading) | When? |
:::
"""


def write_book(root, cells, pages=()):
    shutil.copy(ROOT / "_config.yml", root)
    for folder in ("book/_static", "tools/site"):
        shutil.copytree(ROOT / folder, root / folder, ignore=BYTECODE)
    for module in (ROOT / "tools").glob("*.py"):
        shutil.copy(module, root / "tools")
    for page in pages:
        shutil.copy(ROOT / f"{page}.md", root / "book")
    files = ", ".join(f"{{file: {page}}}" for page in ["book/one", *pages])
    (root / "_toc.yml").write_text(
        "format: jb-book\nroot: book/welcome\n"
        f"parts: [{{caption: First part, chapters: [{files}]}}]"
    )
    (root / "book/welcome.md").write_text(WELCOME)
    (root / "book/unlisted.md").write_text("# Heading")
    (root / "book/data").mkdir()
    (root / "book/data/value.txt").write_text("first value")
    kernel = {"name": "python3", "display_name": "Python", "language": "python"}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, root / "book/one.ipynb")


def build(root, *options, succeeds=True, **settings):
    env = os.environ | {"BOOK_REPOSITORY": "", "BOOK_PDF": ""} | settings
    command = [*JUPYTER_BOOK, "build", root, *STRICT, *options]
    result = subprocess.run(command, env=env, capture_output=True, text=True)
    assert (result.returncode == 0) == succeeds, result.stdout + result.stderr
    return result.stdout + result.stderr
