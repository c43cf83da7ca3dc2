"""Each link that the audit, the glossary or the warnings page gives leads to text."""

import ast
import re
from collections import defaultdict
from urllib.parse import urldefrag, urljoin

import pytest
from bs4 import BeautifulSoup
from contents import PAGES, ROOT, weekly_but
from visiting import SITE

from mcmc_audit.report.advice import Link

# What is amiss on arriving. A result is hidden if and only if it is in another section.
AMISS = """id => {
    const target = document.getElementById(id);
    if (!target) return "there is no such place";
    const section = target.closest("section");
    for (const outcome of document.querySelectorAll(".outcome")) {
        if (Boolean(outcome.hidden) === (outcome.parentElement === section)) {
            return `#${outcome.parentElement.id} hidden: ${outcome.hidden}`;
        }
    }
    const words = [...target.closest("p, li, section").querySelectorAll("p, li, tr"),
        target.closest("p, li")];
    return words.some(block => block?.checkVisibility() && block.textContent.trim()
        && block.getBoundingClientRect().bottom > 0
        && block.getBoundingClientRect().top < innerHeight) ? "" : "no text is in view";
}"""
SHUT_AND_FOLLOW = """id => new Promise(arrived => {
    document.querySelectorAll(".outcome").forEach(box => box.hidden = "until-found");
    document.querySelectorAll("details").forEach(fold => fold.open = false);
    addEventListener("hashchange", () => arrived(), { once: true });
    location.hash = id;
})"""


def addresses():
    """Yield each link's address, from the site's root."""
    for source in ROOT.glob("mcmc_audit/**/*.py"):
        for node in ast.walk(ast.parse(source.read_text("utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "Link":
                yield Link(*map(ast.literal_eval, node.args)).address
    for name in ("book/glossary.html", "book/warnings.html"):
        if (SITE / name).exists():
            page = BeautifulSoup((SITE / name).read_text("utf-8"), "html.parser")
            for link in page.select("article a.internal"):
                yield urljoin(name, link["href"])


@pytest.fixture(scope="module")
def places():
    found = defaultdict(set)
    for address in addresses():
        page, place = urldefrag(address)
        found[page.removesuffix(".html")] |= {place} - {""}
    return found


@pytest.mark.parametrize("name", PAGES)
def test_every_place_that_is_linked_to_exists(address, places, name):
    if (path := SITE / f"{name}.html").exists():
        ids = re.findall(r' id="(.+?)"', path.read_text("utf-8"))
        assert places[name] <= set(ids)


@pytest.mark.parametrize("name", weekly_but(PAGES, 5, 9))
@pytest.mark.parametrize("loads", [1, pytest.param(1000, marks=pytest.mark.weekly)])
def test_a_link_leads_to_visible_text(browser, address, places, name, loads):
    """Load the page afresh for `loads` links, and shut it again for the rest."""
    if not places[name] or not (SITE / f"{name}.html").exists():
        pytest.skip("no link leads to a place in this page")
    amiss = {}
    with browser.new_context(reduced_motion="reduce") as fresh:
        page = fresh.new_page()
        # Formulas take most of a page's time, and hide nothing.
        page.route("**/mathjax/**", lambda route: route.abort())
        for number, place in enumerate(sorted(places[name])):
            if number < loads:
                page.goto("about:blank")
                page.goto(f"{address}{name}.html#{place}")
            else:
                page.evaluate(SHUT_AND_FOLLOW, place)
            amiss[place] = page.evaluate(AMISS, place)
    assert not {place: fault for place, fault in amiss.items() if fault}
