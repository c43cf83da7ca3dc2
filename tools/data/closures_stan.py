"""Make the Stan runs of chapters 11 and 12, on the simulated closures.

Run ``python -m tools.data.closures_stan`` with CmdStan installed
(see ``tools.data.cmdstan``).
The sampler keeps Stan's defaults.
"""

from book.failure_cases import CLOSURES, LOG_MS, SPEAKER_MEANS, SPEAKER_SE

from .cmdstan import sample


def main() -> None:
    tokens = {"N": len(LOG_MS), "voiced": CLOSURES["voiced"], "log_ms": LOG_MS}
    sample("closures", "closures-stan", tokens, seed=11, save_warmup=True)

    speakers = {"J": len(SPEAKER_MEANS), "y": SPEAKER_MEANS, "se": SPEAKER_SE}
    for form in ("centred", "noncentred"):
        sample(f"speakers_{form}", f"speakers-{form}", speakers, seed=12)


if __name__ == "__main__":
    main()
