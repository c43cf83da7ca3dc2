"""Answer keys for chapter 2, Markov chains."""

from .keys import Choice, Number

KEYS = {
    "2.1": Choice(
        "a",
        {
            "b": "That is a time average. What does the vertical axis show?",
            "c": "The matrix K is the same at every position. Are its rows equal?",
        },
    ),
    "2.2": Number(
        0.8,
        within=0.005,
        mistakes={
            0.2: "That is the share in English.",
            0.9: "That is the chance of staying in Spanish for one step.",
            0.75: "Set the two flows equal: 0.1 of one share, and 0.4 of the other.",
            0.0: "A power raises each entry separately. Repeat the matrix product.",
        },
        hint="In the long run, she switches as often in one direction as in the other.",
    ),
    "2.3": Number(
        80,
        within=0.5,
        mistakes={
            60: "Ten times as long is a fair guess. Now compute it.",
            79: "One step too few: the distance is still just above 0.01.",
            90: "The distance starts at 0.6, and not at 1.",
            81: "That is the position. The first position takes no steps to reach.",
            72: "That is from a given start. Start from new.",
        },
        hint="One step turns q into 0.98 q + 0.03 (1 - q). Subtract 0.6 from that.",
    ),
    "2.4": Number(
        (0, 0.6, 0.3),
        within=0.01,
        mistakes={
            (0.3, 0.3, 0.3): "That is her claim. Can two steps from /p/ be a vowel?",
            (0.6, 0, 0.3): "Count steps, not positions: one step from /p/ is a vowel.",
            (0, 0.6, 0.25): "The four segments are not equally common.",
            (0, 0.6, 0.6): "The last number is a share of all segments, not of vowels.",
        },
        hint="After an even number of steps from /p/, is the segment a vowel?",
    ),
}
