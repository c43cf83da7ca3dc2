"""The page and `check` say the same of every answer, however it is typed."""

import numpy as np
from answer_keys import KEYS
from contents import ROOT

from mcmc_helpers.exercises import check
from mcmc_helpers.exercises.keys import Choice

ODD = ["", " ", "abc", "1e999", "nan", "1/0", "constructor", "1, 2, 3, 4", "½", "２"]
LETTERS = ["{}", "({})", " {}. ", '"{}"', "“{}”", "{})"]
LISTS = ["{}", "({})", "[ {} ]", "c({})"]


def spellings(x):
    grouped = f"{x:,.0f}" if abs(x) >= 1000 else f"{x:.3f}"
    return [
        *(repr(x), f"{x:g}", f"{x:.2g}", f"{x:E}", f" {x:+.4f} ", f"{x:g} Draws"),
        *(f"{100 * x:g}%", f"{100 * x:g} per cent", f"{100 * x:g}", f"{x:g}%"),
        *(f"{x:g}".replace(".", ","), f"{x:g}".replace("-", "−"), f"{2 * x:g}/2"),
        *(grouped.replace(",", mark) for mark in ", .'_\u202f\xa0"),
        *(f"{x:g}".removeprefix("0"), f"{x:,.2f}", f"{x:g}k"),
        *(f"about {x:g}.", f"iter = {x:g}", f"{x / 1e6:g} million steps"),
        *(f"{3 * x:g} thirds", f"{x:g} dozen", f"{x:g} million"),
    ]


def typed_answers(key, rng):
    if isinstance(key, Choice):
        letters = [key.right, *key.mistakes, "z"]
        return [f.format(x) for c in letters for x in (c, c.upper()) for f in LETTERS]
    right, within = np.ravel(key.right), np.ravel(key.within)
    values = [right + share * within for share in (0, -1, 1, 1.01, 3)]
    values += [np.ravel(wrong) * k for wrong in key.mistakes for k in (1, 1.1)]
    marks = [", ", ",", " ", "; ", " and "] if right.size > 1 else [""]
    return [
        rng.choice(LISTS).format(mark.join(parts))
        for value in values
        for parts in zip(*(spellings(float(x)) for x in value), strict=True)
        for mark in marks
    ]


def test_the_page_agrees_with_check(browser, rng):
    page = browser.new_page()
    page.add_script_tag(path=ROOT / "book/_static/judge.js")
    keys = {number: key for number, key in KEYS.items() if key.data()}
    keys = {n: key for n, key in keys.items() if not getattr(key, "measure", None)}
    assert keys
    for number, key in keys.items():
        noise = ["".join(rng.choice([*"0012359,,.. -%;/e"], 5)) for _ in range(100)]
        answers = [*typed_answers(key, rng), *ODD, *noise]
        in_page = page.evaluate(
            "([key, answers]) => answers.map(typed => judge(key, typed).message)",
            [check(number, ...).key, answers],
        )
        in_python = [check(number, typed).message for typed in answers]
        assert len(set(in_python)) >= 3  # right, a hint, and not understood
        for typed, first, second in zip(answers, in_page, in_python, strict=True):
            assert first == second, (number, typed)
    page.close()
