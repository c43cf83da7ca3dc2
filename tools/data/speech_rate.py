"""Fit chapter 13's model with Stan, and write ``book/data/speech-rate-stan_*.csv``.

Run ``python -m tools.data.speech_rate`` with CmdStan at hand
(see ``tools/data/cmdstan.py``).
"""

import pandas as pd

from . import DATA
from .cmdstan import sample


def main() -> None:
    # The chapter makes these differences in front of the reader. It asserts that
    # Stan's log density at each draw equals its own, so the two cannot drift apart.
    utterances = pd.read_csv(DATA / "cantomap.csv")
    utterances["rate"] = 1000 * utterances["syllables"] / utterances["ms"]
    kept = utterances.query("pause == 0 and latin == 0 and syllables >= 5")
    rates = kept.pivot_table("rate", index="dyad", columns="role", aggfunc="mean")
    y = (rates["F"] - rates["G"]).to_numpy()
    sample("speech_rate", "speech-rate-stan", {"J": len(y), "y": y}, seed=13)


if __name__ == "__main__":
    main()
