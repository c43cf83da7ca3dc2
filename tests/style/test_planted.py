"""The planted bugs still fit the package, and the copy's code is what gets run."""

import re

import nbformat
import pytest

from tools.checks.mutants import false_assertion, fresh_processes
from tools.checks.planted import BUGS
from tools.contents import ROOT


@pytest.mark.parametrize("bug", BUGS, ids=lambda bug: bug.name)
def test_each_bug_has_one_place_and_names_real_checks(bug):
    source = (ROOT / bug.module).read_text("utf-8")
    assert source.count(bug.old) == 1 and bug.new != bug.old
    compile(source.replace(bug.old, bug.new), bug.module, "exec")
    assert (ROOT / "tests" / bug.tests).is_file()
    assert list((ROOT / "book").glob(f"{bug.chapter}-*.ipynb"))


@pytest.mark.parametrize("page", ["README.md", "book/how-checked.md"])
def test_where_the_docs_count_the_bugs_they_count_them_all(page):
    counts = re.findall(r"(\d+) (?:\w+ )?bugs", (ROOT / page).read_text("utf-8"))
    assert set(counts) <= {str(len(BUGS))}


def test_a_bug_is_planted_in_one_copy_and_a_crash_does_not_count(tmp_path):
    (bug,) = (bug for bug in BUGS if bug.name.startswith("running mean"))
    mean = "import mcmc_helpers as mh\nmean = float(mh.running_mean([4])[0])\n"
    paths = tmp_path / "claim.ipynb", tmp_path / "crash.ipynb"
    for path, line in zip(paths, ["assert mean == 4", "1 / (mean - 2)"], strict=True):
        cell = nbformat.v4.new_code_cell(mean + line)
        nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path)
    with fresh_processes(1) as pool:
        found = pool.map(false_assertion, [paths[0], *paths], [bug, None, bug])
        assert list(found) == ["cell 1", "", ""]
