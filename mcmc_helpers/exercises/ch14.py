"""Answer keys for chapter 14, Your own fit."""

from .keys import Choice, Number

KEYS = {
    "14.1": Choice(
        "c",
        {
            "a": "Compare the two curves for the SD. What else changed?",
            "b": "Two fits with different priors need not agree, even if both are "
            "computed perfectly.",
        },
    ),
    "14.2": Choice(
        "b",
        {
            "a": "Divergences can be few even when much of the posterior is missed.",
            "c": "Do the effects' intervals depend on how much the groups vary?",
        },
    ),
    "14.3": Number(
        0.00255,
        within=0.0001,
        mistakes={
            0.00082: "That is the MCSE on the log scale. Transform the draws first.",
            0.00211: "That treats the 4,000 draws as independent.",
            0.1335: "That is the posterior SD, and not the error of the mean.",
        },
        hint="Transform the draws, and divide their SD by the square root of the ESS.",
    ),
    "14.4": Choice(
        "a",
        {
            "b": "Five decimals are plenty for R-hat. Read the verdict to its end.",
            "c": "What diverges is a whole transition, which moves them all.",
        },
    ),
}
