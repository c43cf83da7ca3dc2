"""Answer keys for chapter 18, Ratings and accuracy."""

from .keys import Choice, Number

KEYS = {
    "18.1": Choice(
        "b",
        {
            "a": "Both outcomes occur there, so the data bound its log odds both ways.",
            "c": "Few tokens make a wide interval. Did both outcomes occur?",
        },
    ),
    "18.2": Number(
        11.2,
        within=0.35,
        mistakes={
            0.112: "That is the difference as a proportion. Give percentage points.",
            95.3: "Convert each condition's log odds, and not the effect alone.",
            99.3: "That is the accuracy in the second condition. Subtract the first.",
            88.1: "That is the accuracy in the first condition.",
            7.2: "The second condition's log odds are the intercept plus the effect.",
            20.1: "That is the odds ratio.",
        },
        hint="Turn log odds of 2, and of 2 + 3, into probabilities, and subtract.",
    ),
    "18.3": Choice(
        "c",
        {
            "a": "Compare the estimate and its Est.Error with the prior.",
            "b": "Look at the R-hat and the ESS. Is anything wrong with the sampling?",
        },
    ),
    "18.4": Choice(
        "c",
        {
            "a": "What would change in the predictions if every latent value doubled?",
            "b": "A longer run explores the same ridge. What would remove it?",
        },
    ),
}
