"""Answer keys for chapter 12, Failures."""

from .keys import Choice, Number

KEYS = {
    "12.1": Choice(
        "a",
        {
            "b": "Which values of tau does the centred run lack: small or large?",
            "c": "Compare the lowest points of the two panels.",
        },
    ),
    "12.2": Number(
        0.9**5,
        within=0.015,
        mistakes={
            1 - 0.9**5: "That is the chance that at least one divergence is kept.",
            0.5: "That is how many are kept on average. All five must be lost.",
            0.1**5: "That is the chance that all five are kept.",
            0.9: "That is the chance for one divergence, and there are five.",
        },
        hint="Each one is lost with probability 0.9, independently of the others.",
    ),
    "12.3": Number(
        10.46,
        within=0.15,
        mistakes={
            4.2: "That is the answer for the prior SD of 2.5.",
            10: "That is the prior's SD. Find the posterior mean, to one decimal.",
        },
        hint="Average the effect over the grid, weighted by likelihood times priors.",
    ),
    "12.4": Number(
        0.012,
        within=0.0025,
        mistakes={
            0.085: "That is the exact value. What do her remaining draws give?",
            0.078: "That is the non-centred run. Hers is the centred one.",
            1 / 4000: "That is the share of divergent draws.",
        },
        hint="Count her draws below 0.5, and divide by the number that she has left.",
    ),
    "12.5": Choice(
        "b",
        {
            "a": "Which form does brms use already?",
            "c": "That shortens the steps. Which warning is it meant for?",
        },
    ),
    "12.6": Choice(
        "c",
        {
            "a": "Look at the two slopes' Est.Error. Can the data tell them apart?",
            "b": "Longer paths help on a ridge that has an end. Has this one?",
        },
    ),
}
