"""Chapter 0's printout fits a phone, and each of its parts opens its explanation."""

import pytest
from contents import PAGES
from playwright.sync_api import expect

CHAPTER = "book/00-reading-a-summary"
pytestmark = pytest.mark.skipif(CHAPTER not in PAGES, reason="the chapter is dropped")


def test_every_explanation_opens_from_the_printout_on_a_phone(visit):
    page = visit(CHAPTER, "phone").page
    for box in page.locator(".printout").all():
        assert box.evaluate("box => box.scrollWidth <= box.clientWidth")
    for words in page.locator("article li > p > code:first-child").all_inner_texts():
        page.locator(".printout").get_by_role(
            "button", name=words, exact=True
        ).first.tap()
        opened = page.locator(":popover-open")
        expect(opened).to_contain_text(words)
        expect(opened).to_be_in_viewport(ratio=1)
        page.keyboard.press("Escape")


@pytest.mark.skipif("book/07-rhat" not in PAGES, reason="the chapter is dropped")
def test_the_keyboard_leads_from_a_column_to_its_chapter(visit):
    page = visit(CHAPTER).page
    page.get_by_role("button", name="Rhat", exact=True).first.press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_attribute("href", "07-rhat.html")
