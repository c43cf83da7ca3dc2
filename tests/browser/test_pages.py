"""Every page of the site, on a phone and on a desktop, light and dark."""

import re
from functools import cache
from pprint import pformat
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from contents import NOTEBOOKS, PAGES, weekly_but
from playwright.sync_api import expect
from visiting import SITE

SCREENS = weekly_but(["phone", "desktop"], 0)


def answer_everything(seen):
    """Give each prediction and exercise its key's own answer, and see it accepted."""
    # A function is handed in by running it, which test_listings.py does.
    forms = seen.page.locator("form.question:has(input, .option)")
    forms.evaluate_all("""forms => forms.forEach(form => {
        const { right } = JSON.parse(form.dataset.key);
        const input = form.querySelector("input");
        if (input) input.value = right.join("; ");
        form.querySelector(input ? "button" : `button[value="${right}"]`).click();
    })""")
    expect(seen.page.locator(".verdict", has_text="✓")).to_have_count(forms.count())
    expect(seen.page.locator(".outcome[hidden]")).to_have_count(0)


@pytest.mark.parametrize("name", weekly_but(["search", *PAGES], 0, 1, 6))
def test_page_has_no_problem(visit, name):
    """It is opened from the disk. One load serves both screens and both themes."""
    seen = visit(name, "phone", "dark", root=f"{SITE.as_uri()}/")
    answer_everything(seen)
    seen.unfold()
    expect(seen.page.locator(".explore:not([data-frame])")).to_have_count(0)
    # Each figure that Matplotlib drew has a form for a phone.
    drawn = seen.page.locator(".cell:not(.tag_explore) .cell_output figure img")
    sources = drawn.evaluate_all("images => images.map(image => image.currentSrc)")
    problems = {"too wide": [s for s in sources if "/narrow/" not in s]}
    problems["Tab stops"] = seen.page.locator("mjx-container[tabindex='0']").count()
    for screen, theme in [("phone", "dark"), ("desktop", "light")]:
        seen.change_to(screen, theme)
        expect(seen.page.locator("html")).to_have_attribute("data-theme", theme)
        problems[screen] = seen.problems()
    assert not any(problems.values()), pformat(problems)


def test_each_kind_of_problem_is_noticed(visit, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/bad.html").write_text(
        r"<article><p style='width: 900px'>\(\rho\)</p><img src='../outside.png'>"
        "</article><script>undefinedName</script>"
    )
    seen = visit("bad", "phone", root=f"{(tmp_path / 'site').as_uri()}/")
    assert len(seen.problems()) == 7


def test_what_scrolls_in_its_own_box_counts_as_cut_off(visit, tmp_path):
    (tmp_path / "bad.html").write_text(
        f"<article><pre style='overflow: auto'>{'wide ' * 50}</pre></article>"
    )
    seen = visit("bad", "phone", root=f"{tmp_path.as_uri()}/")
    assert seen.cut_off() and not seen.overflow()


@cache
def ids_in(path):
    return {element["id"] for element in parse(path).find_all(id=True)}


@cache
def parse(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@pytest.mark.usefixtures("address")
def test_every_link_within_the_site_leads_somewhere():
    broken = []
    for path in [*SITE.glob("*.html"), *SITE.glob("book/*.html")]:
        for element in parse(path).select("[href], [src]"):
            link = urlsplit(element.get("href") or element.get("src") or "")
            if link.scheme:
                continue
            target = (path.parent / unquote(link.path or path.name)).resolve()
            if not (target.is_relative_to(SITE) and target.is_file()) or (
                link.fragment and unquote(link.fragment) not in ids_in(target)
            ):
                broken.append(f"{path.name}: {link.geturl()}")
    assert not broken, "\n".join(broken)


@pytest.mark.usefixtures("address")
@pytest.mark.parametrize("name", PAGES)
def test_page_weighs_under_2_mb_beside_shared_scripts(name):
    path = SITE / f"{name}.html"
    sources = {element["src"] for element in parse(path).select("article [src]")}
    own = [path.parent / source for source in sources if not urlsplit(source).scheme]
    assert sum(file.stat().st_size for file in [path, *own]) < 2_000_000


@pytest.mark.weekly
@pytest.mark.parametrize("screen", SCREENS)
def test_search_finds_burn_in(visit, screen):
    seen = visit(PAGES[0], screen)
    seen.page.keyboard.press("Control+k")
    seen.page.keyboard.type("burn-in")
    seen.page.keyboard.press("Enter")
    result = seen.page.locator("ul.search a[href*='04-burn-in']").first
    result.click()
    expect(seen.page.locator("article h1").last).to_contain_text("Burn-in")
    assert seen.errors == seen.outside == []


def test_on_a_phone_the_menu_leads_to_a_chapter(visit):
    page = visit(PAGES[0], "phone").page
    page.locator(".primary-toggle:visible").tap()
    page.locator(".bd-links a[href*='04-burn-in']").tap()
    page.wait_for_url("**/04-burn-in.html")


@pytest.mark.parametrize("screen", SCREENS)
def test_a_practice_run_gets_a_hint_a_verdict_and_a_link(visit, screen):
    if "book/practice" not in PAGES:
        pytest.skip("the practice set was dropped")
    seen = visit("book/practice", screen)
    run = seen.page.locator("#run-1")
    verdicts = []
    for name in ("Yes", "No"):
        seen.press(run.get_by_role("button", name=name))
        verdicts.append(run.get_by_role("status").inner_text()[0])
    diagnosis = run.locator("details.solution p")
    expect(diagnosis).to_be_hidden()
    seen.press(run.get_by_text("Show the diagnosis"))
    healthy = diagnosis.inner_text().startswith("Trust")
    assert verdicts == (["✓", "✗"] if healthy else ["✗", "✓"])
    for link in diagnosis.get_by_role("link").all():  # none if its chapter is dropped
        seen.press(link)
        seen.page.wait_for_url(re.compile(r"/\d\d-.*\.html"))


@pytest.mark.usefixtures("address")
@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_can_be_downloaded(name):
    link = parse(SITE / f"{name}.html").select_one("a.btn-download-source-button")
    assert link["href"] == f"../_sources/{name}.ipynb"
