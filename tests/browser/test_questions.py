"""Predictions, exercises and progress, on the sample book opened from the disk.

On the phone every control is used by touch, and on the desktop by keyboard.
"""

import pytest
from playwright.sync_api import expect

on_both_screens = pytest.mark.parametrize("screen", ["phone", "desktop"])

# What Chromium does when a reader blocks all cookies.
BLOCKED = """Object.defineProperty(window, "localStorage", {
    configurable: true,
    get() { throw new DOMException("Access is denied", "SecurityError"); },
})"""


def enter(seen, form, typed):
    """Type an answer and hand it in. Return where its verdict appears."""
    form.get_by_role("textbox").fill(typed)
    seen.press(form.get_by_role("button" if seen.touch else "textbox").first)
    return form.get_by_role("status")


@on_both_screens
def test_a_result_waits_for_her_prediction(visit, sample, screen):
    seen = visit("book/one", screen, root=sample)
    page = seen.page
    choice, number = page.locator(".predict").all()
    first = [page.locator(".printed", has_text="fell"), page.get_by_text("a zebra")]
    second = page.get_by_text("It takes many")
    for result in [*first, second]:
        expect(result).to_be_hidden()
    expect(page.get_by_text("always in view")).to_be_visible()

    seen.press(choice.get_by_role("button", name="Up"))
    expect(choice.get_by_role("status")).to_have_text("Not this time: it is (b).")
    for result in first:
        expect(result).to_be_visible()

    choice.get_by_role("button", name="Down").press("Enter")  # too late
    expect(choice.get_by_role("status")).to_have_text("Not this time: it is (b).")

    expect(enter(seen, number, "lots")).to_contain_text("Not understood")
    expect(second).to_be_hidden()
    expect(enter(seen, number, "2,000")).to_have_text("✓ Yes: it is about 1,900.")
    expect(second).to_be_visible()

    page.reload()
    expect(second).to_be_visible()
    expect(choice.get_by_role("button", pressed=True)).to_contain_text("Up")


@on_both_screens
def test_a_prediction_can_be_skipped_and_the_chapter_begun_again(visit, sample, screen):
    seen = visit("book/one", screen, root=sample)
    page = seen.page
    seen.press(page.get_by_role("button", name="Skip").last)
    expect(page.get_by_text("a zebra")).to_be_hidden()
    page.reload()
    expect(page.get_by_text("It takes many")).to_be_visible()
    page.goto(f"{page.url}#zebra")
    page.once("dialog", lambda question: question.accept())
    seen.press(page.get_by_role("button", name="Start over"))
    expect(page.get_by_role("button", name="Skip")).to_have_count(2)
    expect(page.get_by_text("It takes many")).to_be_hidden()


@pytest.mark.parametrize(
    ("place", "opens"),
    [
        ("#section", True),
        ("#zebra", True),
        ("#title", False),
        ("#exercise-1-1", False),
        ("?mark=zebra%20reasoning#wide-things", False),
    ],
)
def test_a_link_opens_its_own_section_and_no_other(visit, sample, place, opens):
    page = visit("book/welcome", root=sample).page
    page.goto(f"{sample}book/one.html{place}")
    if "mark" in place:
        page.wait_for_function("CSS.highlights.get('searched')?.size")
    for result in ("It fell, like a", "It takes many"):
        expect(page.get_by_text(result)).to_be_visible(visible=opens)
    expect(page.locator("details[open]")).to_have_count(0)
    expect(page.locator(f"#{place.partition('#')[2]}")).to_be_in_viewport()


def test_a_link_to_a_fold_opens_it(visit, sample):
    page = visit("book/one", root=sample).page
    page.goto(f"{page.url}#fold-for-the-keen-why")
    expect(page.get_by_text("An okapi")).to_be_in_viewport()
    expect(page.locator("details[open]")).to_have_count(1)


def test_without_javascript_all_the_text_is_there(visit, sample):
    page = visit("book/one", root=sample, java_script_enabled=False).page
    for words in ("Down", "a zebra", "It takes many", "That."):
        expect(page.locator("article").get_by_text(words).first).to_be_visible()
    expect(page.locator("article :is(input, .skip):visible")).to_have_count(0)
    page.locator("summary", has_text="checked on one stored run").click()
    expect(page.locator(".hll")).to_be_visible()


@on_both_screens
def test_exercises_are_judged_and_the_map_shows_them(visit, sample, screen):
    seen = visit("book/one", screen, root=sample)
    page = seen.page
    choice, number, simulated, *_ = page.locator(".tag_exercise form").all()
    seen.press(choice.get_by_role("button", name="This"))
    expect(choice.get_by_role("status")).to_have_text("✗ Not yet. Is x <b> y?")
    seen.press(choice.get_by_role("button", name="That"))
    expect(choice.get_by_role("status")).to_have_text("✓ Right.")
    seen.press(choice.get_by_role("button", name="This"))  # to read its hint
    expect(choice.get_by_role("status")).to_contain_text("Is x <b> y?")
    expect(number.get_by_label("a probability")).to_be_visible()
    expect(enter(seen, number, "0,274")).to_contain_text("both tails")
    expect(enter(seen, number, "35.5%")).to_have_text("✓ Right.")
    expect(enter(seen, simulated, "7")).to_contain_text("Try again")
    expect(page.locator(".needs-code a")).to_have_count(2)
    page.reload()
    expect(number.get_by_role("textbox")).to_have_value("35.5%")

    page.goto(f"{sample}book/welcome.html")
    expect(page.get_by_role("img", name="2 of 5 exercises solved")).to_be_visible()
    assert not seen.problems()
    page.once("dialog", lambda question: question.accept())
    seen.press(page.get_by_role("button", name="Forget my answers"))
    expect(page.get_by_role("img", name="0 of 5 exercises solved")).to_be_visible()


def test_all_works_where_storage_is_blocked(visit, sample):
    seen = visit("book/one", "phone", root=sample, script=BLOCKED)
    page = seen.page
    seen.press(page.get_by_role("switch", name="Code"))
    expect(page.locator(".hll")).to_be_visible()
    seen.press(page.get_by_role("button", name="(b) Down"))
    expect(page.get_by_text("a zebra")).to_be_visible()
    number = page.locator(".tag_exercise form").nth(2)
    expect(enter(seen, number, "190 000")).to_have_text("✓ Right.")
    page.goto(f"{sample}book/welcome.html")
    expect(page.get_by_role("img", name="0 of 5")).to_be_visible()
    assert not seen.errors
