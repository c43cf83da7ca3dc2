"""Counts, numbers and long lists of names, as a person would write them."""

from collections import defaultdict
from collections.abc import Sequence
from unicodedata import category

import numpy as np


def counted(n: int, one: str, many: str = "") -> str:
    """Write a count with its noun.

    >>> counted(1, "chain"), counted(4000, "draw")
    ('1 chain', '4,000 draws')
    """
    return f"{n:,} {one if n == 1 else many or one + 's'}"


def quantities(n: int) -> str:
    return counted(n, "quantity", "quantities")


def rounded(value: float, digits: int, limit: float) -> str:
    """Round a diagnostic, keeping the digits that tell it from its limit.

    >>> rounded(1.0312, 3, limit=1.01), rounded(1.01003, 3, limit=1.01)
    ('1.031', '1.01003')
    """
    if value > 1e12:
        return "infinite"
    while round(value, digits) == limit and value != limit:
        digits += 1
    return f"{value:,.{digits}f}"


def two_digits(value: float) -> str:
    """Write an error to two significant digits.

    >>> two_digits(0.00123), two_digits(0.04), two_digits(123.0), two_digits(1.23e-9)
    ('0.0012', '0.040', '120', '1.2e-09')
    """
    short = f"{value:.1e}"
    power = int(short.partition("e")[2] or 99)
    return f"{float(short):.{max(1 - power, 0)}f}" if -6 < power < 7 else short


def three_digits(value: float) -> str:
    """Write a value to three significant digits, or whole if it is large.

    >>> three_digits(0.12345), three_digits(1544156.2), three_digits(3.6e8)
    ('0.123', '1,544,156', '3.6e+08')
    """
    return f"{value:,.0f}" if 100 <= abs(value) < 1e8 else f"{value:.3g}"


def short_of_one(r: float) -> str:
    """Write a correlation with enough digits to tell it from 1.

    >>> short_of_one(-0.999962)
    '-0.99996'
    """
    digits = int(np.clip(1 - np.log10(abs(1 - abs(r)) + 1e-12), 3, 6))
    return f"{np.trunc(r * 10**digits) / 10**digits:.{digits}f}"


def places(groups: Sequence[tuple[float, np.ndarray]]) -> str:
    """Say where each group of chains lies, with the digits that tell them apart."""
    values = [value for value, _ in groups]
    digits = 3 + max(0, int(np.log10(max(map(abs, values)) / np.ptp(values))))
    said = [f"near {x:,.{digits}g} in {chain_numbers(chains)}" for x, chains in groups]
    return "; ".join(said[:6])


def listed(items: Sequence[str], last: str = "and") -> str:
    """Join a few things as a sentence does.

    >>> listed(["a", "b", "c"]), listed(["a"])
    ('a, b and c', 'a')
    """
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def some_of(items: Sequence[str], most: int = 4) -> str:
    """List things, and count those past the first few."""
    if len(items) <= most:
        return listed(items)
    return listed([*items[: most - 1], f"{len(items) - most + 1:,} more"])


def chain_numbers(chosen: np.ndarray) -> str:
    """Name the chosen chains, counting from 1 as Stan and R do.

    >>> chain_numbers(np.array([True, False, True]))
    'chains 1, 3'
    """
    numbers = [str(i + 1) for i in np.flatnonzero(chosen)]
    more = f" and {len(numbers) - 8:,} more" if len(numbers) > 8 else ""
    return f"chain{'s' * (len(numbers) > 1)} {', '.join(numbers[:8])}{more}"


def grouped(names: Sequence[str], most: int = 6) -> str:
    """List names in their order, with each array's elements under its first.

    >>> grouped(["tau", "theta[3]", "theta[1]", "mu", "theta[2]"])
    'tau; theta[3] and 2 more of theta; mu'
    """
    families = defaultdict(list)
    for name in names:
        families[name.partition("[")[0]].append(name)
    shown = list(families.items())[:most]
    parts = [
        first + (f" and {len(rest):,} more of {family}" if rest else "")
        for family, (first, *rest) in shown
    ]
    if left := len(names) - sum(len(members) for _, members in shown):
        parts.append(f"and {counted(left, 'other')}")
    return printable("; ".join(parts))


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would otherwise obey."""
    return "".join(c if category(c) != "Cc" else ascii(c)[1:-1] for c in text)
