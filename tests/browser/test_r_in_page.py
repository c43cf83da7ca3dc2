"""Editing and running R, on the sample book.

On the phone every control is used by touch, and on the desktop by keyboard.
"""

import pytest
from playwright.sync_api import expect
from visiting import run_r, served


@pytest.fixture(scope="module")
def site(sample):
    with served(sample) as address:
        yield address


def test_a_listing_runs_first_with_what_it_needs_and_keeps_its_edits(visit, site):
    seen = visit("book/one", "phone", root=site)
    page, fetched = seen.page, []
    page.on("request", lambda request: fetched.append(request.url))
    page.reload()
    assert not [url for url in fetched if "webr" in url or "/data/" in url]

    first, slow, last = page.locator(".r-run").all()
    seen.press(last.get_by_role("button", name="Run"))
    expect(last.get_by_role("progressbar")).to_be_visible()
    expect(last.locator("pre")).to_have_text("[1] 9", timeout=180_000)
    expect(last.get_by_role("img")).to_have_count(1)

    original = first.get_by_label("R code").input_value()
    slow.get_by_label("R code").fill("unused <- stop('not needed, so not run')")
    first.get_by_label("R code").fill("step <- function(theta) theta / 2\nplot(1)")
    assert run_r(last) == "[1] 5"
    expect(last.get_by_role("img")).to_have_count(1)
    assert not seen.problems()

    page.reload()
    assert "theta / 2" in first.get_by_label("R code").input_value()
    seen.press(first.get_by_role("button", name="Reset"))
    page.reload()
    expect(first.get_by_label("R code")).to_have_value(original)


@pytest.mark.weekly
def test_output_is_rs_own_and_an_endless_loop_can_be_stopped(visit, site):
    seen = visit("book/one", root=site)
    first, _, last = seen.page.locator(".r-run").all()
    for code, output in {
        "cat('<b>x</b>')": "<b>x</b>",
        "1; nothing; 2": "[1] 1\nError: object 'nothing' not found",
        "sqrt(-1)": "Warning in sqrt(-1) : NaNs produced\n[1] NaN",
        "stopifnot(1 > 2)": "Error: 1 > 2 is not TRUE",
        "options(digits = 2); left <- pi; left": "[1] 3.1",
        "c(pi, exists('left'))": "[1] 3.141593 0.000000",
        "readLines('data/value.txt', warn = FALSE)": '[1] "first value"',
        "set.seed(183); rnorm(1)": "[1] 0.2681255",
    }.items():
        assert run_r(last, code) == output
    assert "unexpected" in run_r(last, "1 +* 2")
    assert "no package called" in run_r(last, "library(brms)")
    flood = run_r(last, "for (i in 1:9000) print(i); stop('late')")
    assert len(flood) < 21_000 and "late" in flood and "left out" in flood
    assert run_r(last, "readline()") == '[1] ""'  # and does not wait for ever

    first.get_by_label("R code").fill("step <- function(theta) {")
    assert "a listing above" in run_r(last, "step(1)")

    last.get_by_label("R code").fill("repeat {}")
    last.get_by_label("R code").press("Control+Enter")
    expect(last.get_by_role("status")).to_have_text("Running…")
    seen.press(last.get_by_role("button", name="Stop"))
    expect(last.get_by_role("status")).to_have_text("Stopped.")
    expect(last.get_by_role("button", name="Run")).to_be_focused()
    assert run_r(last, "1 + 1") == "[1] 2"
    assert not seen.outside


@pytest.mark.weekly
def test_exercises_are_answered_in_r_by_the_same_keys(visit, site):
    seen = visit("book/one", root=site)
    page = seen.page
    # An experiment above does not change what an exercise asks.
    page.get_by_label("R code").first.fill("step <- function(theta) 0")
    for name, code, verdict in [
        ("1-5", None, "Not answered yet"),
        ("1-5", "step(10) + 1", "✗ Not yet. One too many."),
        ("1-5", "'nine'", "Not understood. Give one number."),
        ("1-5", "nothing", "stopped with an error"),
        ("1-5", "step(10)", "✓ Right."),
        ("1-6", None, "Not answered yet"),
        ("1-6", "mine <- function(x) x + 1", "✗ Not yet. Do not add."),
        ("1-6", "function(x) 1", "✗ Not yet. Double it."),
        ("1-6", "function(x) stop('mine')", "stopped with an error"),
        ("1-6", "c(2, 6)", "End with the function"),
        ("1-6", "function(x) 2 * x", "✓ Right."),
    ]:
        exercise = page.locator(f"#exercise-{name}")
        run_r(exercise.locator(".r-starter"), code)
        expect(exercise.locator(".verdict")).to_contain_text(verdict)
    page.reload()
    expect(exercise.locator(".verdict")).to_have_text("✓ Right.")
    expect(exercise.get_by_label("R code").first).to_have_value(code)


def test_a_runtime_that_cannot_be_loaded_is_said_to_be(visit, site):
    seen = visit("book/one", root=site)
    seen.page.route("**/R.wasm", lambda route: route.abort())
    first = seen.page.locator(".r-run").first
    seen.press(first.get_by_role("button", name="Run"))
    expect(first.get_by_role("status")).to_contain_text("could not be loaded")


@pytest.mark.parametrize("script", [True, False])
def test_from_the_disk_or_with_no_script_it_says_how_to_run(
    visit, sample, site, script
):
    root = sample if script else site
    page = visit("book/one", root=root, java_script_enabled=script).page
    expect(page.locator(".r-run pre").first).to_contain_text("step <- function")
    expect(page.get_by_text("copy it into R").first).to_be_visible()
    expect(page.locator("textarea")).to_have_count(0)


def test_a_listing_that_needs_a_package_can_be_copied(visit, site):
    seen = visit("book/one", "phone", root=site, permissions=["clipboard-read"])
    button = seen.page.locator(".highlight-r:not(.r-listing) button")
    expect(button).to_have_css("opacity", "1")
    expect(button).to_have_accessible_name("Copy to clipboard")
    seen.press(button)
    assert seen.page.evaluate("navigator.clipboard.readText()") == "library(brms)"
