"""Samplers, diagnostics and plots for *Markov Chain Monte Carlo for Linguists*.

Draws are arrays with the axes ``(chain, draw, ...)``. A 1-D array is one chain, and
further axes are separate quantities. Data flows one way: make or read draws, measure
them, then judge or plot them.
"""

from typing import Any

from .estimators.acf import acf, running_mean
from .estimators.ess import ess_bulk, ess_mean, ess_tail
from .estimators.mcse import mcse_mean, mcse_quantile, mcse_sd
from .estimators.pareto import pareto_k
from .estimators.rhat import rhat
from .estimators.summary import summary
from .plots import plot_acf, plot_draws, plot_ranks, plot_running_mean, plot_trace
from .sampling.ar1 import ar1
from .sampling.hmc import HamiltonianRun, hmc
from .sampling.metropolis import metropolis
from .sampling.r_generator import RGenerator
from .sampling.run import Run
from .style import CHAINS, DRAWS, MUTED, TARGET, TRANSITION, label, use_style

__all__ = [
    "CHAINS",
    "DRAWS",
    "MUTED",
    "TARGET",
    "TRANSITION",
    "HamiltonianRun",
    "RGenerator",
    "Report",
    "Run",
    "acf",
    "ar1",
    "audit",
    "ess_bulk",
    "ess_mean",
    "ess_tail",
    "hmc",
    "label",
    "mcse_mean",
    "mcse_quantile",
    "mcse_sd",
    "metropolis",
    "pareto_k",
    "plot_acf",
    "plot_draws",
    "plot_ranks",
    "plot_running_mean",
    "plot_trace",
    "read_draws",
    "rhat",
    "running_mean",
    "summary",
    "use_style",
]


def __getattr__(name: str) -> Any:
    """Load the audit, which is a package of its own, only when it is called for."""
    if name not in ("Report", "audit", "read_draws"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import mcmc_audit

    return getattr(mcmc_audit, name)


def __dir__() -> list[str]:
    return __all__
