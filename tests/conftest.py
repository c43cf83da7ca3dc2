"""Fixtures that several test files share."""

import os
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from hypothesis import settings

matplotlib.use("Agg")

# The same examples on every run, and no failure for being on a slow machine.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("weekly") and not os.environ.get("WEEKLY"):
        pytest.skip("this runs with WEEKLY=1")


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture(scope="session")
def reference():
    """The optional folder of R's answers and Stan's output beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("the optional reference files are absent")
    return folder
