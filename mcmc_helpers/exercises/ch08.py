"""Answer keys for chapter 8, Autocorrelation."""

import numpy as np

from .keys import Choice, Number

# A wave of ten draws a period, whose lag-one autocorrelation is cos(2 pi / 10).
# Its mean is neither its first draw nor the chapter's 0.14, so it must be computed.
_DURATIONS = 0.25 + 0.01 * np.cos(2 * np.pi * np.arange(5000) / 10)

KEYS = {
    "8.1": Choice(
        "c",
        {
            "a": "Do the two traces cover different ranges, or only at other speeds?",
            "b": "Are the slow chain's excursions all to the same side?",
        },
    ),
    "8.2": Number(
        0.155,
        within=0.006,
        mistakes={
            0.889: "That is the ordinary correlation. Use the deviations as given.",
            0.220: "That is lag one. Pair each draw with the one two steps later.",
            0.232: "Divide a sum by a sum, and not a mean by a mean.",
            0.313: "The sum of squares is over all six deviations.",
            578: "That is the numerator. Divide it by the sum of squares.",
        },
        hint="Multiply the deviations that are two steps apart, add up the four "
        "products, and divide by the sum of all six squares.",
    ),
    "8.3": Number(
        2000,
        within=10,
        mistakes={
            1500: "This ACF is not geometric, so the AR(1) shortcut does not apply.",
            3: "That is the inflation factor. Divide the number of draws by it.",
            1200: "The sum starts at lag 1. Lag 0 is the formula's leading 1.",
            2727: "Every lag counts, and not only the first.",
            3000: "Each autocorrelation counts twice in the inflation factor.",
            18_000: "Inflated variance means that the draws are worth fewer.",
        },
        hint="Compute the inflation factor from all three lags, then divide by it.",
    ),
    "8.4": Number(
        np.cos(2 * np.pi / 10),
        within=0.005,
        mistakes={
            0.9995: "Durations are far from zero. What should be taken off them?",
            0.309: "That is lag two. Pair each draw with the very next one.",
            0.0006: "The denominator needs the deviations too.",
        },
        hint="Follow the formula for the usual estimator, with t = 1.",
        measure=lambda lag_one: lag_one(_DURATIONS.copy()),
        in_r="f(0.25 + 0.01 * cos(2 * pi * 0:4999 / 10))",
    ),
}
