"""Links are spelt so that JupyterLab can follow them too."""

import pytest

from tools.checks.tidy import for_jupyterlab
from tools.contents import pages


@pytest.mark.parametrize("page", pages(), ids=lambda page: page.stem)
def test_make_tidy_has_no_link_to_respell(page):
    assert for_jupyterlab(page) == page.read_text("utf-8")
