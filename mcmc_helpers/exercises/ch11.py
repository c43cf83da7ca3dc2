"""Answer keys for chapter 11, Warmup."""

from .keys import Choice, Number

KEYS = {
    "11.1": Choice(
        "c",
        {
            "a": "Look at the upper panel: when do the chains arrive?",
            "b": "Look at the lower panel: does the tuning stop at iteration 100?",
        },
    ),
    "11.2": Number(
        2 / 0.06,
        within=1,
        mistakes={
            2 / 0.03: "A step may be up to twice the narrowest SD.",
            1: "Both parameters take the same step. Which of them limits it?",
            0.5: "Both parameters take the same step. Which of them limits it?",
            0.06: "That is the step size. How many such steps make 2 ms?",
        },
        hint="Find the largest stable step size first, then divide the distance by it.",
    ),
    "11.3": Number(
        (62, 0),
        within=0,
        mistakes={
            (0, 62): "Give the count for warmup first.",
            (62, 62): "Count the kept draws' flags apart from the warmup's.",
            (0, 0): "The first 1,000 iterations of each chain have flags too.",
        },
        hint="Add up the flags of all four chains, in warmup and then after it.",
    ),
    "11.4": Choice(
        "a",
        {
            "b": "Is anything still being tuned during the kept draws?",
            "c": "Which step size and scales would the extra draws be made with?",
        },
    ),
}
