"""The main behaviours once more, in Debian's Firefox, on the sample book.

Playwright needs its own build of Firefox, so Mozilla's Marionette drives this one.
"""

import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from visiting import CUT_OFF

FIREFOX = shutil.which("firefox-esr")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="firefox-esr is not on the PATH")


@pytest.fixture
def firefox(tmp_path):
    files = {"workspace": str(tmp_path), "gecko_log": str(tmp_path / "gecko.log")}
    driver = Marionette(bin=FIREFOX, port=0, app="fxdesktop", headless=True, **files)
    try:
        driver.start_session()
        driver.timeout.implicit = 30
        yield driver
    finally:
        driver.cleanup()


@pytest.mark.weekly
def test_a_chapter_can_be_read_answered_searched_and_shown(firefox, sample):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def shows(selector, words):
        """Wait for the words: an element's text is only what can be seen of it."""
        Wait(firefox, 30).until(lambda _: words in find(selector).text, message=words)

    firefox.set_window_rect(width=500, height=800)
    firefox.navigate(f"{sample}book/one.html")
    shows("article", "always in view")
    for hidden in ("a zebra", "assert total"):
        assert hidden not in find("article").text
    find(".predict .option[value=b]").send_keys(Keys.ENTER)
    shows("article", "a zebra")
    find("details.checked summary").send_keys(Keys.ENTER)
    shows("article", "assert total")

    number = ".tag_exercise form:has(input)"
    find(f"{number} input").send_keys("35,5%", Keys.ENTER)
    shows(f"{number} [role=status]", "✓ Right.")
    firefox.refresh()
    shows("article", "a zebra")
    assert find(f"{number} input").get_property("value") == "35,5%"

    find("#wide-things mjx-container")
    cut_off = f"return ({CUT_OFF})([...document.querySelectorAll('article *')])"
    Wait(firefox, 30).until(lambda _: not firefox.execute_script(cut_off))

    firefox.navigate(f"{sample}search.html?q=okapi")
    find("ul.search a").click()
    shows("#fold-for-the-keen-why", "An okapi")

    firefox.navigate(f"{sample}book/one-slides.html")
    shows(".ready section.present", "Title")
    find("body").send_keys(Keys.ARROW_RIGHT)
    shows("section.present", "On a slide")
