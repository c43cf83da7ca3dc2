"""Answer keys for chapter 0, Reading a summary."""

from .keys import Choice, Number

KEYS = {
    "0.1": Choice(
        "b",
        {
            "a": "Est.Error is the posterior SD. Would the data have changed?",
            "c": "Is the estimate about the language, or about the run?",
        },
    ),
    "0.2": Number(
        6000,
        within=0.5,
        mistakes={
            7500: "The warmup is counted in iter, and is not kept.",
            12_000: "With thin = 2, only every second draw is kept.",
            2000: "That is one chain's share.",
            15_000: "Take away the warmup, and then keep every second draw.",
        },
        hint="Work out what one chain keeps after its warmup, and add up the chains.",
    ),
    "0.3": Choice(
        "b",
        {
            "a": "Not every fault brings a warning. Read the last three columns.",
            "c": "Est.Error is about the data. Which columns are about the run?",
        },
    ),
}
