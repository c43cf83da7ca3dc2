"""Finding a page's R listings, and running them where there is an R."""

import shutil

import nbformat
import pytest
from sample_book import box, code, r, text

from mcmc_helpers.exercises import ch01
from mcmc_helpers.exercises.keys import Number
from tools.checks.r_listings import run
from tools.listings import listings

PAGE = """
<!-- run-r -->
```r
x <- 2
```
:::{admonition} In R
<!-- run-r -->
```R
x^3
```
:::
```python
x = 1
```
````{note}
```r
stop("compiled")
```
````
"""


@pytest.fixture
def page(tmp_path):
    (tmp_path / "page.md").write_text(PAGE)
    return tmp_path / "page.md"


def test_listings_are_found_inside_admonitions_too(page):
    found = [(listing.code.strip(), listing.role) for listing in listings(page)]
    assert found == [("x <- 2", "run"), ("x^3", "run"), ('stop("compiled")', "copy")]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
@pytest.mark.parametrize(
    ("checks", "weekly", "passes"),
    [
        ('weekly({ listing("stop") })', False, True),
        ('weekly({ listing("stop") })', True, False),
        ("", False, False),
        ('weekly(listing("stop")); x <- 3; stopifnot(listing("^") == 27)', False, True),
        ('weekly(listing("stop")); x <- 3; stopifnot(listing("^") == 8)', False, False),
        ('weekly(listing("stop")); listing("x")', False, False),
    ],
)
def test_a_page_fails_with_a_listing_or_a_check(page, checks, weekly, passes):
    page.with_suffix(".R").write_text(checks)
    assert (run(page, page.with_suffix(".R"), weekly).returncode == 0) == passes


def exercise(starter, solution):
    return [
        text("### Exercise 1.1" + r(starter)),
        code('check("1.1", ...)', "exercise", "needs-code"),
        text(box("Solution 1.1", r(solution))),
    ]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        ([text(r("k <- 2"), "run-r"), *exercise("\\(x) NA", "\\(x) k * x")], None),
        (exercise("\\(x) NA", "\\(x) 3 * x"), "solution of 1.1 gives 9"),
        (exercise("\\(x) 2 * x", "\\(x) 2 * x"), "starter of 1.1 gives 6"),
        ([text(r("1 + 1"))], "tag its cell run-r"),
        ([text(r("posterior::rhat(1:9)"), "run-r")], "no package"),
        ([text(r("k"), "run-r"), text(r("k <- 2"), "run-r")], "'k' not found"),
    ],
)
def test_listings_are_also_run_as_the_site_runs_them(
    cells, fault, tmp_path, monkeypatch
):
    key = Number(6, 0, {}, "", measure=lambda f: f(3), in_r="f(3)")
    monkeypatch.setattr(ch01, "KEYS", {"1.1": key})
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "one.ipynb")
    done = run(tmp_path / "one.ipynb", tmp_path / "none.R", weekly=False)
    assert bool(done.returncode) == bool(fault) and (fault or "") in done.stdout
