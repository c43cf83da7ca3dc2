"""Judge a run: find its problems, and say what they mean and what to try."""

from typing import Any

from .checks.judging import judge
from .readers import as_fit, read_draws
from .report.report import Report

__all__ = ["Report", "audit", "read_draws"]


def audit(draws: Any) -> Report:
    """Check a run, and if it has problems, name their likeliest cause.

    Parameters
    ----------
    draws
        What `read_draws`, PyMC, `metropolis` or `hmc` returns, or anything that
        `summary` takes. In a dict or a ``Dataset``, Stan's sampler columns,
        such as ``lp__`` and ``divergent__``, are recognised by name.

    Returns
    -------
    Report
        It has ``.verdict``, ``.passed``, ``.problems``, ``.causes``, ``.notes``,
        ``.table``, ``.digits``, ``.plot()``, ``.methods_paragraph()`` and
        ``.to_html()``. Print it, or end a notebook's cell with it.

    Notes
    -----
    A run has a problem if an R-hat is above 1.01 by more than chance, a bulk or tail
    ESS is under 400 (or 100 for each chain, if that is more), any transition diverged,
    many were cut short at the maximum tree depth, or an E-BFMI is under 0.3. It also
    has one if a chain stands still or echoes another, if a few draws decide a mean, or
    if it could not be checked. It is ``"usable"`` if its only problems are a heavy
    tail, the tree depth, or a borderline R-hat or ESS. A pass means that no problem
    was found, which is less than proof of convergence.

    Examples
    --------
    >>> import numpy as np
    >>> x = np.random.default_rng(1).normal(size=(4, 1000))
    >>> audit({"rate": x}).passed
    True
    >>> x[0] = 0.2
    >>> audit({"rate": x}).problems[0].kind
    'stuck'
    """
    return Report(judge(as_fit(draws)))
