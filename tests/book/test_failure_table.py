"""The stored table of alarms is what today's sampler and diagnostics would give.

A few fresh runs cannot tell a rare alarm from one that never fires. So each alarm of
each case is also set off on purpose, and the weekly job repeats the whole table.
"""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from book.failure_cases import DATA, MODELS, Runs, count_alarms, fit

STORED = pd.read_csv(DATA / "failure-table.csv", index_col="case")
ALARMS = STORED.columns.drop("runs")
# One false failure in a million, shared among all the table's cells.
LIMIT = 1e-6 / STORED[ALARMS].size


@cache
def ten_runs(case):
    return fit(case, np.random.default_rng(12), runs=10)


def differs(row, alarm, hits, runs):
    """Say whether so many hits in so many runs are at odds with the stored rate."""
    stored = STORED.loc[row, alarm]
    counts = [[stored, STORED.loc[row, "runs"] - stored], [hits, runs - hits]]
    return stats.fisher_exact(counts).pvalue < LIMIT


def disagreements(fresh):
    return [
        (row, alarm)
        for row, counts in fresh.iterrows()
        for alarm in ALARMS
        if differs(row, alarm, counts[alarm], counts["runs"])
    ]


@pytest.mark.parametrize("case", MODELS)
def test_fresh_runs_raise_alarms_at_the_stored_rates(case):
    assert not disagreements(count_alarms({case: ten_runs(case)}))


@pytest.mark.parametrize("case", MODELS)
def test_every_alarm_of_every_case_can_fire(case):
    runs = ten_runs(case)
    name, x = list(runs.draws.items())[-1]
    spoilt = x[:, :, :2].copy()
    spoilt[0] += 2 * np.ptp(x)  # one chain lies above all the others
    divergent = runs.divergent[:, :, :2].copy()
    divergent[0, 0] = True  # a draw that thinning keeps
    counts = count_alarms({case: Runs({name: spoilt}, divergent)})
    assert (counts == 2).all(axis=None), counts


@pytest.mark.weekly
@pytest.mark.parametrize("case", MODELS)
def test_as_many_runs_as_the_table_has_give_its_rates(case):
    rng = np.random.default_rng(13)
    fresh = sum(count_alarms({case: fit(case, rng, runs=50)}) for _ in range(10))
    assert not disagreements(fresh)


def test_so_many_runs_would_notice_if_an_alarm_above_six_percent_fell_silent():
    common = (STORED[ALARMS] > 30).stack()
    assert all(differs(*cell, hits=0, runs=500) for cell in common[common].index)
