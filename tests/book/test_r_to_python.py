"""The translations from R to Python run, and give what R gives."""

import csv
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from contents import PAGES, ROOT, code_rows

from mcmc_helpers.exercises.habits import hints

BOOK = ROOT / "book"
if "book/r-to-python" not in PAGES:
    pytest.skip("the page is not in the book", allow_module_level=True)
TEXT = (BOOK / "r-to-python.md").read_text(encoding="utf-8")

# What R gives for the page's own x, v and m. tests/r/r-to-python.R holds R to it.
with (ROOT / "tests/r/r-to-python.csv").open(encoding="utf-8") as file:
    IN_R = {
        row["r"]: list(map(float, row["value"].split())) for row in csv.DictReader(file)
    }
TRANSLATIONS = {r[0]: python for r, python, *_ in code_rows(TEXT)}


@pytest.fixture(scope="module")
def session():
    """The names that the page's blocks of Python define."""
    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(BOOK)
        for block in re.findall("```python(.*?)```", TEXT, re.DOTALL):
            exec(block, names)
    plt.close("all")
    return names


@pytest.mark.parametrize("r", TRANSLATIONS)
def test_each_translation_runs_and_agrees_with_r(r, session):
    assert TRANSLATIONS[r]
    for python in TRANSLATIONS[r]:
        value = eval(python, session)
        if python.startswith("az.plot_"):
            value(session["fit"], var_names=session["two"])
            plt.close("all")
        if r in IN_R:
            np.testing.assert_allclose(np.ravel(value), IN_R[r], 1e-6, err_msg=python)


def test_every_value_from_r_is_used():
    assert set(IN_R) <= set(TRANSLATIONS)


def test_the_listed_habits_are_caught_and_their_translations_are_not():
    rows = re.findall(r"^\| [a-z ]+ \| `(.+?)`.* \| `(.+?)`", TEXT, re.MULTILINE)
    assert rows
    for r, python in rows:
        assert hints(r, failed=True), r
        assert not hints(python, failed=True), python


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_arviz_differs_as_the_page_says(session):
    az, mh, fit, b, x = (session[name] for name in ["az", "mh", "fit", "b", "x"])
    row = az.summary(fit, var_names=b, round_to="none").loc[b]
    assert row["eti89_lb"] == pytest.approx(np.quantile(x, 0.055))
    assert "eti95_lb" in az.summary(fit, var_names=b, ci_prob=0.95)
    assert row["ess_tail"] == pytest.approx(az.ess(x, method="tail", prob=(0.11, 0.89)))
    assert f" {row['r_hat']:.2f} " in repr(az.summary(fit, var_names=b))
    assert np.isnan(az.rhat(x[:1])) and np.isfinite(mh.rhat(x[:1]))
    constant = np.ones_like(x)
    assert az.ess(constant) == x.size and np.isnan(mh.ess_bulk(constant))
