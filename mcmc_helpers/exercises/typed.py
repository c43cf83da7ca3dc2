"""Read an answer as people type it: ``35.5%``, ``0,355``, ``190 000``, ``(B)``.

``book/_static/judge.js`` does the same in the page, and a test holds the two together.
"""

import re
from itertools import product

DECIMAL = r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[-+]?[0-9]+)?"
# Groups of three digits with one mark between them, and then perhaps decimals.
GROUPED = r"([-+]?[1-9][0-9]{0,2}([,. _'’])[0-9]{3}(?:\2[0-9]{3})*)((?!\2)[.,][0-9]+)?"
# What may stand before a number, or after it, and leave it as it is. Any other word
# may change it, as in "2 dozen", and so the answer is not understood.
LEAD = r"^(([a-z][a-z_.]* ?)?(=|<-) ?)?((about|around|roughly|approx[a-z.]*|[~≈]) ?)?"
UNIT = (
    r" ?((draw|iteration|iter|step|chain|run|sample|state|pair|lag|tree|time|sd"
    r"|mcse|logit|millisecond|second|minute|hour|day|year)s?|ms|hz|log odds|log ms)$"
)
SCALES = {
    "hundreds?": 1e2,
    "thousands?|k": 1e3,
    "millions?": 1e6,
    "billions?": 1e9,
    "half|halves": 1 / 2,
    "thirds?": 1 / 3,
    "quarters?": 1 / 4,
    "fifths?": 1 / 5,
    "tenths?": 1 / 10,
}
# Between several numbers. A bare comma comes last, since it may be a decimal one.
SEPARATORS = (r" ?; ?", r",? and |, ", r",? ", r" ?, ?")


def letter(text: str) -> str:
    """Return a choice without its capitals, brackets or quotation marks."""
    return re.sub(r"[\s().\"'“”‘’]", "", text.lower())


def readings(text: str, size: int, in_percent: bool) -> list[tuple[float, ...]]:
    """Return each way to read `text` as `size` numbers: ``1,826`` has two.

    `in_percent` says that ``11%`` may mean 11 as well as 0.11.
    """
    text = re.sub(r"[−–]", "-", " ".join(text.lower().split()))
    text = re.sub(LEAD, "", text).removesuffix(".")
    text = re.sub(r"^c?[(\[] ?| ?[)\]]$", "", text)
    splits = [[text]] if size == 1 else [re.split(s, text) for s in SEPARATORS]
    for parts in splits:
        if len(parts) == size:
            found = list(product(*(_number(part, in_percent) for part in parts)))
            if found:
                return found
    return []


def _number(text: str, in_percent: bool) -> list[float]:
    text = re.sub(UNIT, "", re.sub(LEAD, "", text))
    if percent := re.fullmatch(r"(.*?) ?(%|per ?cent)", text):
        values = _plain(percent[1])
        return [value / 100 for value in values] + (values if in_percent else [])
    if fraction := re.fullmatch(r"(.*?) ?/ ?(.*)", text):
        pairs = product(_plain(fraction[1]), _plain(fraction[2]))
        return [above / below for above, below in pairs if below]
    for word, scale in SCALES.items():
        if scaled := re.fullmatch(f"(.*?) ?({word})", text):
            return [value * scale for value in _plain(scaled[1])]
    return _plain(text)


def _plain(text: str) -> list[float]:
    found = [text] if re.fullmatch(DECIMAL, text) else []
    if grouped := re.fullmatch(GROUPED, text):
        found.append(grouped[1].replace(grouped[2], "") + (grouped[3] or ""))
    return [float(number.replace(",", ".")) for number in found]
