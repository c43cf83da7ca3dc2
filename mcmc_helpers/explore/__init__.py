"""The book's figures with sliders, and its samplers to watch.

End a cell with a call such as ``explore.dependence(rng)``. Every frame is computed
beforehand, in Python, so the sliders need no kernel and no network. A call leaves
the numbers that `rng` gives afterwards unchanged. A figure with sliders holds six
runs, and a button goes from one to the next.
"""

from .sliders import (
    burn_in,
    chain_distance,
    data_and_length,
    dependence,
    ergodic_average,
    step_size,
    thinning,
)
from .watching import watch_divergence, watch_hmc, watch_metropolis

__all__ = [
    "burn_in",
    "chain_distance",
    "data_and_length",
    "dependence",
    "ergodic_average",
    "step_size",
    "thinning",
    "watch_divergence",
    "watch_hmc",
    "watch_metropolis",
]
