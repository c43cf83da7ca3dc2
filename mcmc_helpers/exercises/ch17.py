"""Answer keys for chapter 17, Language trees."""

from .keys import Choice, Number

KEYS = {
    "17.1": Choice(
        "a",
        {
            "b": "That is true of the log posterior. Look at the other panel.",
            "c": "Find step 10,000 in the figure. Has the height settled by then?",
        },
    ),
    "17.2": Number(
        0.05,
        within=0.004,
        mistakes={
            0.0067: "That treats the 2,000 trees as independent. Use the ESS.",
            0.3: "That is the SD of the series. Now divide by the root of the ESS.",
            0.0083: "Divide the SD by the square root of the ESS, not by the ESS.",
            0.1: "That is twice the MCSE.",
        },
        hint="The support is 0.9. Divide the SD by the square root of the ESS.",
    ),
    "17.3": Number(
        30,
        unit=1e6,
        within=0.5,
        mistakes={
            3.33: "That is the factor. Apply it to the 9 million steps.",
            21: "That is how many more. Give the total after burn-in.",
            100: "The ESS grows in proportion to the steps, so nothing is squared.",
        },
        hint="By what factor must the ESS grow? The steps grow by the same.",
    ),
    "17.4": Choice(
        "b",
        {
            "a": "What would she have reported with a third run like the first?",
            "c": "Can leaving out trees take a run to where it never went?",
        },
    ),
}
