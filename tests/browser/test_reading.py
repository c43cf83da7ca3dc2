"""Folded code, the header and print, on the sample book opened from the disk.

On the phone every control is used by touch, and on the desktop by keyboard.
"""

from pprint import pformat

import nbformat
import pytest
from playwright.sync_api import expect

on_both_screens = pytest.mark.parametrize("screen", ["phone", "desktop"])


@on_both_screens
def test_code_is_folded_until_its_mark_or_the_switch_opens_it(visit, sample, screen):
    seen = visit("book/one", screen, root=sample)
    page = seen.page
    assertion, imports = page.locator(".hll"), page.get_by_text("import pandas")
    expect(page.get_by_text("first value")).to_be_visible()
    expect(page.locator(".tag_lesson pre")).to_be_visible()
    expect(page.locator("details[open]")).to_have_count(0)

    seen.press(page.locator("summary", has_text="checked"))
    expect(assertion).to_be_visible()
    expect(assertion).to_have_text("assert total == 2")
    expect(imports).to_be_hidden()

    switch = page.get_by_role("switch", name="Code")
    seen.press(switch)
    expect(page.locator("details.code:not([open])")).to_have_count(0)
    expect(page.get_by_text("The reasoning.")).to_be_hidden()
    page.reload()
    expect(switch).to_be_checked()
    expect(imports).to_be_visible()
    seen.press(switch)
    expect(imports).to_be_hidden()

    for title, inside in [("For the keen", "A keen remark"), ("Solution", "reasoning")]:
        expect(page.get_by_text(inside)).to_be_hidden()
        seen.press(page.locator("summary", has_text=title))
        expect(page.get_by_text(inside)).to_be_visible()


@pytest.mark.parametrize(("screen", "theme"), [("phone", "light"), ("desktop", "dark")])
def test_wide_things_and_a_full_header_fit(visit, sample, screen, theme):
    seen = visit("book/one", screen, theme, root=sample)
    expect(seen.page.locator(".dropdown-launch-buttons")).to_be_visible()
    assert not seen.barriers()
    for wrong in seen.page.locator(".option[value=a]").all():
        seen.press(wrong)
    seen.unfold()
    problems = seen.problems()
    assert not problems, pformat(problems)
    table = seen.page.locator("#wide-things table")
    expect(table.get_by_text("measurement5").last).to_be_visible()


def test_the_contents_drawer_closes_after_a_choice(visit, sample):
    seen = visit("book/one", "phone", root=sample)
    for choose in ("tap", "press"):
        seen.page.locator(".secondary-toggle:visible").tap()
        link = seen.page.locator("dialog[open]").get_by_role("link", name="Exercises")
        link.tap() if choose == "tap" else link.press("Enter")
        expect(seen.page.locator("dialog[open]")).to_have_count(0)
        expect(seen.page.locator("#exercises > h2")).to_be_in_viewport()
        seen.page.evaluate("scrollTo(0, 0)")


@on_both_screens
def test_the_notebook_is_saved_and_not_shown(visit, sample, screen):
    seen = visit("book/one", screen, root=sample)
    seen.press(seen.page.get_by_role("button", name="Download this page"))
    for name in ("This notebook", "download the notebook"):
        with seen.page.expect_download() as saved:
            seen.press(seen.page.get_by_role("link", name=name).first)
        assert saved.value.suggested_filename == "one.ipynb"
        notebook = nbformat.read(saved.value.path(), as_version=4)
        assert "%pip install" in notebook.cells[1].source


def test_a_dark_page_prints_light_and_whole(visit, sample):
    page = visit("book/one", "desktop", "dark", root=sample).page
    page.evaluate("""addEventListener("beforeprint", () => {
        const paragraph = document.querySelector("article p:not(.byline)");
        window.ink = getComputedStyle(paragraph).color.match(/\\d+/g).map(Number);
    })""")
    page.pdf()
    assert max(page.evaluate("ink")) < 80
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator("details[open]")).to_have_count(0)
    page.emulate_media(media="print")
    for words in ("like a zebra", "An okapi", "The reasoning", "This."):
        expect(page.get_by_text(words)).to_be_visible()
    expect(page.locator("article :is(input, .skip, .code):visible")).to_have_count(0)
