"""A worried reader finds the explanation, by search or by a link."""

import json
from urllib.parse import quote, urlsplit

import pytest
from bs4 import BeautifulSoup
from contents import NOTEBOOKS, PAGES, weekly_but
from playwright.sync_api import expect
from visiting import SITE

from tools.site.search import plain

# As R prints them, with other numbers than the page has.
PASTED = {
    "Warning messages:\n1: There were 207 divergent transitions after warmup. See\n"
    "https://mc-stan.org/misc/warnings.html#divergent-transitions-after-warmup\n"
    "to find out why this is a problem and how to eliminate them.": "divergent",
    "1: There were 3 divergent transitions after warmup. See\n"
    "https://mc-stan.org/misc/warnings.html#divergent-transitions-after-warmup\n"
    "to find out why this is a problem and how to eliminate them.\n"
    "2: Examine the pairs() plot to diagnose sampling problems\n"
    "3: The largest R-hat is 1.1, indicating chains have not mixed.\n"
    "4: Bulk Effective Samples Size (ESS) is too low, indicating posterior means and "
    "medians may be unreliable.": "divergent",
    "Warning: The largest R-hat is 1.07, indicating chains have not mixed.": "r-hat",
    "Bulk Effective Samples Size (ESS) is too low, indicating posterior means and "
    "medians may be unreliable.\nRunning the chains for more iterations may help. "
    "See\nhttps://mc-stan.org/misc/warnings.html#bulk-ess": "ess",
    "Warning: 3 of 8000 (0.0%) transitions hit the maximum treedepth limit of 12.": (
        "tree-depth"
    ),
    "Warning: 1 of 4 chains had an E-BFMI less than 0.3.": "e-bfmi",
    "Markov chains did not converge! Do not analyze results!": "r-hat",
}
TERMS = {
    "R-hat": "07-rhat",
    "Rhat": "07-rhat",
    "burnin": "04-burn-in",
    "n_eff": "09-effective-sample-size",
    "thinning": "10-thinning",
    "autocorrelation": "08-autocorrelation",
}


def hits(seen, query):
    seen.page.goto(f"{seen.root}search.html?q={quote(query)}")
    expect(seen.page.locator(".search-summary")).not_to_be_empty()
    links = seen.page.locator("#search-results a")
    return [urlsplit(link.get_attribute("href")) for link in links.all()]


def test_a_term_finds_its_chapter_first_from_the_disk(visit):
    seen = visit("search", root=f"{SITE.as_uri()}/")
    for query, chapter in TERMS.items():
        if f"book/{chapter}" in PAGES:
            found = hits(seen, query)
            assert found[0].path == f"book/{chapter}.html", query
            assert not any("references" in hit.path for hit in found[:3]), query
    assert seen.errors == seen.outside == []


@pytest.mark.skipif("book/07-rhat" not in PAGES, reason="the chapter is dropped")
def test_a_term_lands_on_its_definition_and_a_number_on_its_exercise(visit):
    seen = visit("search")
    assert hits(seen, "7.2")[0].fragment.startswith("exercise-7-2")
    hits(seen, "R-hat")
    seen.page.locator("#search-results a").first.click()
    definition = seen.page.locator("p:target strong", has_text="R-hat")
    expect(definition).to_be_in_viewport()
    seen.page.wait_for_function("CSS.highlights.get('searched')?.size")
    marked = seen.page.evaluate("""[...CSS.highlights.get("searched")].map(
        mark => mark.startContainer.data.slice(mark.startOffset, mark.endOffset))""")
    assert {word.lower().removesuffix("s") for word in marked} == {"r-hat"}


def test_no_snippet_can_show_a_solution():
    index = (SITE / "passages.js").read_text("utf-8")
    for name in NOTEBOOKS:
        page = BeautifulSoup((SITE / f"{name}.html").read_bytes(), "html.parser")
        for solution in page.select("details.solution > div > p"):
            words = json.dumps(plain(solution))[1:-1]
            assert len(words) < 60 or words not in index


def test_each_glossary_entry_leads_to_a_place_within_its_chapter():
    page = BeautifulSoup((SITE / "book/glossary.html").read_bytes(), "html.parser")
    links = page.select("p.entry a.internal")
    assert links and not [a.parent["id"] for a in links if "#" not in a["href"]]


def test_a_pasted_warning_finds_its_section_first(visit):
    seen = visit("search")
    for warning, section in PASTED.items():
        first = hits(seen, warning)[0]
        assert first.path == "book/warnings.html" and section in first.fragment, warning
    hits(seen, "warning <img src=x>")
    assert not seen.page.locator("#search-results img").count()
    assert hits(seen, "zzyzx") == []


@pytest.mark.parametrize("screen", weekly_but(["phone", "desktop"], 1))
def test_the_search_works_from_a_page(visit, screen):
    seen = visit("book/welcome", screen)
    page = seen.page
    if screen == "phone":
        page.locator(".search-button__button:visible").first.tap()
    else:
        page.keyboard.press("Control+k")
    page.locator("input[name=q]:visible").fill("divergent transitions after warmup")
    page.keyboard.press("Enter")
    first = page.locator("#search-results a").first
    expect(first).to_be_visible()
    assert seen.problems() == {}
    first.tap() if screen == "phone" else first.press("Enter")
    expect(page.locator("article")).to_contain_text("divergent")


def test_the_warnings_are_one_click_from_the_welcome_page(visit):
    page = visit("book/welcome", "phone").page
    page.locator("article a[href='warnings.html']").first.tap()
    expect(page.locator("article h1")).to_contain_text("I have a warning")


@pytest.mark.skipif("book/07-rhat" not in PAGES, reason="the chapter is dropped")
def test_a_citation_lands_on_its_entry(visit):
    seen = visit("book/07-rhat")
    seen.unfold()
    seen.page.locator("article").get_by_role("link", name="Vehtari").first.press(
        "Enter"
    )
    entry = seen.page.locator("p:target")
    expect(entry).to_contain_text("Rank-normalization")
    expect(entry).to_be_in_viewport()
