"""The benchmark compares like with like, and shows the worst input."""

from numpy.testing import assert_allclose

from tools.bench import estimators
from tools.bench.measure import Case, row


def test_each_peer_computes_what_we_compute():
    x = estimators.simulate(1000, 3, "slow")
    for name, (ours, peer) in estimators.ESTIMATORS.items():
        assert_allclose(ours(x), peer(x), 1e-8, err_msg=name)


def test_a_row_shows_the_worst_input():
    a = Case("work", "a", "P", 2, lambda: (2, 10))
    b = Case("work", "b", "P", 2, lambda: (1, 1.5))
    shown = row([a, b], seconds=float)
    assert shown == "| work | b | 1 s | P, 1.5 s | 1.5x (to 5.0x) | 2x |"
