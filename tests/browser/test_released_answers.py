"""Answers that the first release stored go to the same questions, and to no others."""

import json

import pytest
from bs4 import BeautifulSoup, SoupStrainer
from playwright.sync_api import expect
from visiting import SITE

from tools.site.answers import FORMERLY

FORMS = SoupStrainer("form")


def keys_in(file):
    page = BeautifulSoup(file.read_text("utf-8"), "html.parser", parse_only=FORMS)
    return [json.loads(form["data-key"]) for form in page.select("form.question")]


def test_unchanged_questions_keep_their_answers_and_changed_ones_get_none(visit):
    chapters = {file.stem: keys_in(file) for file in SITE.glob("book/[0-9]*.html")}
    kept = {
        n: [key for key in keys if "formerly" in key] for n, keys in chapters.items()
    }
    mixed = [name for name in kept if 0 < len(kept[name]) < len(chapters[name])]
    if not mixed:
        pytest.skip("no chapter has both changed and unchanged questions")
    name = max(mixed, key=lambda name: len(kept[name]))

    # Every released question was answered, in the released form, the kept ones rightly.
    stored = {f"mcmc:answer:{old}": "a" for old in FORMERLY.values()}
    stored |= {f"mcmc:right:{old}": "true" for old in FORMERLY.values()}
    for key in kept[name]:
        stored[f"mcmc:answer:{key['formerly']}"] = str(key["right"]).strip("[]")
    seen = visit("book/welcome")
    page = seen.page
    page.evaluate("stored => Object.assign(localStorage, stored)", stored)
    page.reload()
    solved = sum(key["formerly"][0].isdigit() for key in kept[name])
    row = page.locator(f".map tr:has(a[href='{name}.html'])").first
    expect(row.locator(".solved")).to_have_count(solved)

    for _ in ("migrated", "and still there"):
        page.goto(f"{seen.root}book/{name}.html")
        verdicts = page.locator("form.question .verdict").all_text_contents()
        wanted = ["✓" if "formerly" in key else "" for key in chapters[name]]
        assert [verdict[:1] for verdict in verdicts] == wanted
