"""Keep the names of speakers, words and other levels of her data out of a report."""

import re
from collections import Counter

from ..fit import Fit
from ..model import coefficients
from .choosing import individual
from .html import plain

# These programs' names say which brackets hold a level of a grouping factor.
TELLING = ("brms", "rstanarm", "Bambi")
WORD_AS_INDEX = re.compile(r"\[.*[^\d,].*\]$")


def anonymous(html: str, fit: Fit) -> str:
    """Number each quantity that is named after a level, as in ``r_speaker[no. 3]``."""
    whole = html.replace("<wbr>", "")
    numbers, seen = {}, Counter[str]()
    for label in _named_after_levels(fit):
        array = label.partition("[" if "[" in label else ".")[0]
        seen[array] += 1
        if plain(label) in whole:
            numbers[plain(label)] = plain(f"{array}[no. {seen[array]}]")
    if not numbers:
        return html
    names = "|".join(map(re.escape, sorted(numbers, key=len, reverse=True)))
    return re.sub(names, lambda name: numbers[name[0]], whole)


def _named_after_levels(fit: Fit) -> list[str]:
    # In a model of her own, any word in brackets may be one, unless a coefficient's.
    unsure = fit.record.program not in TELLING
    roles = zip(fit.labels, individual(fit), coefficients(fit), strict=True)
    return [
        label
        for label, single, coefficient in roles
        if single or (unsure and not coefficient and WORD_AS_INDEX.search(label))
    ]
