"""Answer keys for chapter 10, Thinning."""

from .keys import Choice, Number

KEYS = {
    "10.1": Choice(
        "b",
        {
            "a": "Find its curve at k = 10. How much of its information is left?",
            "c": "That is true only of independent draws, the curve for rho = 0.",
        },
    ),
    "10.2": Number(
        0.0121,
        within=0.0005,
        mistakes={
            0.0146: "The share kept is a ratio of variances. Take a square root.",
            0.0224: "That would be so for independent draws. These overlap.",
            0.01: "Some information is lost, so the error grows. By how much?",
            0.0083: "Can throwing draws away make the error smaller?",
        },
        hint="Start from the share of information kept, a ratio of two variances.",
    ),
    "10.3": Number(
        92,
        within=13,  # within 1% of the best gain
        mistakes={
            1000: "The best interval is not the cost. Compare many values of k.",
            1: "Not thinning is best when kept draws are free. These are not.",
        },
        hint="For many k, multiply k + 1000 by tau at 0.95^k. Which is smallest?",
    ),
    "10.4": Number(
        0.0351,
        within=0.0015,  # working from the paper's rounded 0.04 gives 0.0364
        mistakes={
            0.111: "That is their first run. How many steps did the second take?",
            0.0386: "That is the second run after thinning. Put the draws back.",
            0.0331: "The share kept is a ratio of variances. Take a square root.",
            0.011: "Ten times the draws divide the error by the square root of 10.",
            0.01: "The 10,000 draws are dependent, so multiply the variance by tau.",
        },
        hint="The MCSE is sqrt(tau / S), where S counts every step of the run.",
    ),
}
