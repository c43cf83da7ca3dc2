"""Answer keys for chapter 13, Speech rate. The exact values are by quadrature."""

from .keys import Choice, Number

KEYS = {
    "13.1": Choice(
        "c",
        {
            "a": "How was this figure computed? Has it any Monte Carlo error?",
            "b": "A better sampler has the same target. What sets the target's width?",
        },
    ),
    "13.2": Number(
        (0.347, 0.090),
        within=(0.015, 0.007),  # rounding, and over five standard errors
        mistakes={
            (0.356, 0.105): "Each draw of theta has its own sigma. Multiply first.",
            (0.875, 0.259): "That is theta itself, in SDs. Multiply it by sigma.",
        },
        hint="Turn log sigma into sigma, and multiply by theta draw by draw.",
    ),
    "13.3": Number(
        1.417,
        within=0.035,  # over five standard errors, for 40,000 draws
        mistakes={
            0.875: "That is the chapter's result, which leaves the pauses out.",
            0.569: "Keep the utterances with a pause as well as those without one.",
            1.472: "Still leave out the utterances with a Latin-script word.",
            -0.970: "Still require five syllables or more.",
        },
        hint="Filter the whole corpus by Latin script and by length, and no more.",
    ),
    "13.4": Number(
        20**-0.5,
        within=0.005,
        mistakes={
            19**-0.5: "Count her whole prior, and not only what she added to it.",
            0.2: "Give it to two decimals.",
            0.05: "That is the prior's variance. What is its SD?",
            20**0.5: "Does her version pull theta towards zero more, or less?",
            1: "That is the prior that she meant. How often is it added in?",
        },
        hint="Count how many times the sum adds the prior's term.",
    ),
    "13.5": Choice(
        "b",
        {
            "a": "Would another seed give the same third decimal?",
            "c": "That is allowed, but the run supports more.",
        },
    ),
}
