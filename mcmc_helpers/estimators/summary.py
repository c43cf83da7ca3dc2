"""One table of estimates and diagnostics for a whole run."""

from typing import TYPE_CHECKING, Any

import numpy as np

from .._checks import Array
from ._blocks import Block, over_blocks
from ._containers import check_one_run, groups_of
from ._not_mcmc import refuse_approximations
from .ess import ess_bulk, ess_tail
from .mcse import mcse_mean, mcse_sd
from .rhat import rhat

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = (
    *("mean", "sd", "q5", "median", "q95"),
    *("mcse_mean", "mcse_sd", "ess_bulk", "ess_tail", "rhat"),
)


def summary(draws: Any) -> "pd.DataFrame":
    """Tabulate the estimates and diagnostics of every quantity in a run.

    Parameters
    ----------
    draws
        An array of shape ``(chain, draw, ...)``, a dict of such arrays, an xarray
        ``Dataset``, or a ``DataTree`` with a ``posterior`` group.

    Returns
    -------
    pandas.DataFrame
        One row for each quantity, with the unrounded columns ``mean``, ``sd``,
        ``q5``, ``median``, ``q95``, ``mcse_mean``, ``mcse_sd``, ``ess_bulk``,
        ``ess_tail`` and ``rhat``. A non-finite draw makes its row NaN.

    Examples
    --------
    >>> summary({"rate": [[4, 5, 6], [5, 6, 7]]})[["mean", "median"]]
          mean  median
    rate   5.5     5.5
    """
    import pandas as pd

    groups = groups_of(draws)
    variables = groups["posterior"].variables
    check_one_run(variables)
    refuse_approximations(groups)
    labels = [label for name, x in variables.items() for label in x.labels(name)]
    table = over_blocks(columns, [x.values for x in variables.values()])
    return pd.DataFrame(table, labels, COLUMNS)


def columns(x: Block) -> Array:
    """Return a row for each quantity, in the order of `COLUMNS`."""
    # R-hat goes first: once it has ranked the draws, the quantiles need no sort.
    agreement = rhat(x)
    estimates = np.array([x.mean, x.sd, *map(x.quantile, [0.05, 0.5, 0.95])]) * x.unit
    precision = [mcse_mean(x), mcse_sd(x), ess_bulk(x), ess_tail(x)]
    return np.column_stack([*estimates, *precision, agreement])
