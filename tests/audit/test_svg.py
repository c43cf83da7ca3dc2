"""The inline plots put each value where their axes say that it is."""

import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from mcmc_audit.report.explanation import Picture
from mcmc_audit.report.svg import SIDE, Axis, figure


def drawn(y, marked=None):
    plot = Picture("caption", "y", y, marked=marked)
    return BeautifulSoup(figure(plot), "html.parser")


def value_at(picture, share):
    """Read a height off the picture's own labels, as a reader would."""
    labels = picture.select("text[text-anchor=end]")
    places = [float(label["y"][:-1]) / 100 for label in labels]
    values = [float(label.text.replace("−", "-")) for label in labels]
    return np.polyval(np.polyfit(places, values, 1), share)


def trace(picture, chain):
    path = picture.select("svg[preserveaspectratio] path")[chain]["d"]
    steps = np.reshape([int(n) for n in re.findall(r"-?\d+", path)], (-1, 2))
    return value_at(picture, steps.cumsum(axis=0)[:, 1] / SIDE)


def test_the_draws_and_the_divergences_can_be_read_back(rng):
    y = rng.normal(-3, 2, size=(2, 300))
    picture = drawn(y, marked=y == y[1, 9])
    assert np.allclose([trace(picture, 0), trace(picture, 1)], y, atol=0.03)
    (mark,) = picture.select(".mark")
    assert abs(value_at(picture, float(mark["y"][:-1]) / 100) - y[1, 9]) < 0.03


def test_a_long_chain_is_drawn_small_and_keeps_its_one_spike(rng):
    y = rng.normal(size=(4, 50_000))
    y[2, 12_345] = 30
    picture = drawn(y)
    assert len(str(picture)) < 40_000
    assert trace(picture, 2).max() == pytest.approx(30, abs=0.1)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_any_finite_values_get_an_axis_with_short_distinct_labels(values):
    axis = Axis(np.array(values), 0.04)
    places, labels = axis.place(np.array(values)), list(axis.ticks.values())
    assert ((places >= 0) & (places <= 1)).all()
    assert 2 <= len(set(labels)) == len(labels) <= 6 and max(map(len, labels)) <= 9
