"""In a notebook, a habit from R gets a hint, and never a verdict on something else."""

import subprocess
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from mcmc_helpers.exercises import ch01, habits
from mcmc_helpers.exercises.keys import Number

CHECK = '\ncheck("1.1", answer)'


@pytest.fixture
def run(monkeypatch):
    """Run a cell in a notebook where exercise 1.1 has just been answered rightly."""
    monkeypatch.setattr(ch01, "KEYS", {"1.1": Number(8, 0, {}, "Wrong.")})
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell.instance(
        config=Config(HistoryManager={"enabled": False}), user_ns={}
    )
    habits.watch()
    shell.run_cell("from mcmc_helpers.exercises import check\nanswer = 8")
    yield lambda cell: shell.run_cell(cell).result
    InteractiveShell.clear_instance()


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("other <- 0.9", "assigns with ="),
        ("answer = 10^2", "**"),
        ("answer = 0.9^2", "**"),
        ("answer = c(1, 2)", "brackets"),
        ("answer = sqrt(64)", "np.sqrt()"),
        ("answer = exp(2)", "np.exp()"),
        ("mean = 0.4\nanswer = mean([8])", "np.mean()"),
        ("answer = b  # a letter", '"b"'),
        ("answer = TRUE", "True"),
        ("f = function(x) {", "def"),
        ("answer = 35.5%  # a probability", "percent"),
        ("answer = 0,05", "comma"),
        ("answer = 190 000", "spaces"),
        ("answer = −8", "minus"),
    ],
)
def test_a_slip_gets_its_own_line_of_help(run, capsys, line, hint):
    run(line + CHECK)
    assert hint in capsys.readouterr().out.splitlines()[-1]


def test_so_does_a_slip_inside_a_function(run, capsys):
    ch01.KEYS["1.1"] = Number(8, 0, {}, "Wrong.", measure=lambda f: f(64))
    assert "NameError" in run("def answer(x):\n    return sqrt(x)" + CHECK).message
    assert "np.sqrt()" in capsys.readouterr().out


def test_an_exclusive_or_is_run(run, capsys):
    assert run("(1 > 0) ^ (2 > 0)") is False
    assert "power" not in capsys.readouterr().out
    assert run("answer = 8 * ((1 > 0) ^ (0 > 1))" + CHECK)


def test_an_arrow_in_a_cell_of_its_own_withdraws_the_earlier_answer(run):
    assert run(CHECK)
    assert "assigns with =" in run("answer <- 0.9").message
    assert "Not answered" in run(CHECK).message


@pytest.mark.parametrize(
    "lines",
    [
        "answer = 2**3  # in R, answer <- 2^3",
        'note = """\nx <- c(TRUE)\n"""',
        "x = 0\nlow = (\n    x <-1\n)",
        "x = 0\nx <-1",
        "from math import sqrt\nanswer = sqrt(64)",
        "answer = 108 % 100",
        "answer = max([8,0,0.05])",
        "def func(x): return x\nanswer = func(8)",
    ],
)
def test_good_python_runs_as_it_is(run, capsys, lines):
    assert run(lines + CHECK)
    assert "Python" not in capsys.readouterr().out


def test_importing_check_is_enough_to_turn_this_on():
    script = (
        "import IPython; run = IPython.InteractiveShell.instance().run_cell;"
        "run('from mcmc_helpers.exercises import check'); run('answer <- 1')"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert b"assigns with =" in done.stdout
