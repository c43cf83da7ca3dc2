"""Simulate the measurements that chapters 11 and 12 analyse.

Run ``python -m tools.data.simulate_phonetics``. Nobody spoke these tokens. They stay
as files so that the posteriors stay the same whatever seed a chapter is run with.
"""

import numpy as np
import pandas as pd

from . import DATA


def closures(rng: np.random.Generator) -> pd.DataFrame:
    """Stop closures: 12 similar speakers, each with 8 voiced and 8 voiceless tokens."""
    speaker = np.repeat(np.arange(12), 16)
    voiced = np.tile([0, 1], 96)
    rate = rng.normal(5.5, 0.3, size=192)
    log_ms = (
        np.log(90)
        - 0.2 * voiced
        - 0.1 * (rate - 5.5)
        + rng.normal(0, 0.03, size=12)[speaker]
        + rng.normal(0, 0.2, size=192)
    )
    return pd.DataFrame(
        {
            "speaker": speaker + 1,
            "voiced": voiced,
            "rate": rate.round(2),
            "closure_ms": np.exp(log_ms).round(1),
        }
    )


def vowels(rng: np.random.Generator) -> pd.DataFrame:
    """First formants of 20 tokens from each of two vowels, with no labels."""
    f1 = rng.normal(np.repeat([450, 600], 20), 40)
    return pd.DataFrame({"f1_hz": rng.permutation(f1).round().astype(int)})


if __name__ == "__main__":
    rng = np.random.default_rng(12)
    for table in (closures, vowels):
        path = DATA / f"simulated-{table.__name__}.csv"
        table(rng).to_csv(path, index=False, lineterminator="\n")
