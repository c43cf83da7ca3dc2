"""Every listing that the site can run does run there, and gives the prose's numbers.

The numbers are those that ``tests/r`` holds a desktop R to. Without WEEKLY=1 one
page is run here, but ``make r-test`` runs them all through the site's ``listings.R``.
"""

import json
import re

import pytest
from contents import NOTEBOOKS, PAGES, ROOT, weekly_but
from playwright.sync_api import expect
from visiting import SITE, run_r

from tools.contents import pages
from tools.listings import listings

FOUND = dict(zip(PAGES, map(listings, pages()), strict=True))
WITH_R = [name for name in PAGES if any(each.role != "copy" for each in FOUND[name])]
CHECKER = (ROOT / "tests/browser/checks_in_page.R").read_text("utf-8")


def in_r(texts):
    return f"c({', '.join(json.dumps(text, ensure_ascii=False) for text in texts)})"


@pytest.mark.parametrize("name", weekly_but(WITH_R, 2))
def test_listings_run_solutions_are_right_and_the_numbers_hold(visit, name):
    if not (SITE / f"{name}.html").exists():
        pytest.skip("this build has only some pages")
    seen = visit(name)
    seen.unfold()
    runnable = [each for each in FOUND[name] if each.role != "copy"]
    boxes = seen.page.locator(".r-listing.live").all()
    # From the last to the first, so that none can lean on an earlier Run.
    for listing, box in reversed(list(zip(runnable, boxes, strict=True))):
        expect(box.get_by_label("R code")).to_have_value(listing.code.rstrip())
        if listing.role != "solution":
            output = run_r(box)
            assert not box.locator(".stderr").count(), output
        if listing.role == "starter":
            verdict = box.locator("xpath=ancestor::section[1]").locator(".verdict")
            expect(verdict).to_contain_text("Not ")
            _, solution = (e for e in runnable if e.exercise == listing.exercise)
            run_r(box, solution.code)
            expect(verdict).to_have_text("✓ Right.")

    checks = ROOT / "tests/r" / f"{name.rpartition('/')[2]}.R"
    if name in NOTEBOOKS and checks.exists() and any(e.role == "run" for e in runnable):
        texts = in_r(each.code for each in runnable), in_r([checks.read_text("utf-8")])
        output = run_r(boxes[0], f"({CHECKER})({', '.join(texts)})")
        assert re.search(r"[1-9]\d* checks held$", output), output
    assert not seen.errors and not seen.outside
