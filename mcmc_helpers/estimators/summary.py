"""One table of estimates and diagnostics for a whole run."""

from typing import TYPE_CHECKING, Any

import numpy as np

from .._checks import Array
from ._blocks import Block, over_blocks
from ._containers import check_one_run, groups_of
from ._not_mcmc import refuse_approximations
from .ess import effective_size, ess_below
from .mcse import mean_error, sd_error
from .rhat import classic_rhat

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


def columns(block: Block) -> Array:
    """Return a row for each quantity, in the order of `COLUMNS`."""
    # Ranking the draws takes longest, so R-hat, the ESS and the quantiles share it.
    x, scores = block.x, block.scores
    low, median, high = map(block.quantile, [0.05, 0.5, 0.95])
    folded = block.ranking.folded(median).scores()
    rhat = np.maximum(classic_rhat(scores), classic_rhat(folded))
    tail = np.minimum(ess_below(x, low), ess_below(x, high))
    estimates = [block.mean, block.sd, low, median, high, mean_error(x), sd_error(x)]
    diagnostics = [effective_size(scores), tail, rhat]
    return np.column_stack([*np.array(estimates) * block.unit, *diagnostics])
