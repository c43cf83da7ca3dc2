"""Every slider changes its figure, by keyboard and by touch."""

import re

import pytest
from contents import NOTEBOOKS, tagged, weekly_but
from playwright.sync_api import expect

WITH_CONTROLS = [name for name in NOTEBOOKS if tagged(name, "explore")]


def by_keyboard(slider, upwards):
    slider.press("ArrowRight" if upwards else "ArrowLeft")


def by_touch(slider, upwards):
    box = slider.bounding_box()
    x = box["width"] - 4 if upwards else 4
    slider.tap(position={"x": x, "y": box["height"] / 2})


def move_each_slider(control, move):
    """Move each slider in turn, and see that the chart itself is drawn anew."""
    sliders = control.get_by_role("slider")
    expect(control).to_have_attribute("data-frame", re.compile("."))
    assert sliders.count() > 0
    chart = control.locator("svg")
    for slider in sliders.all():
        frame, before = control.get_attribute("data-frame"), chart.inner_html()
        move(slider, upwards=slider.input_value() != slider.get_attribute("max"))
        expect(control).not_to_have_attribute("data-frame", frame)
        assert chart.inner_html() != before


def press(button, screen):
    button.tap() if screen == "phone" else button.press("Enter")


def use_each_button(control, screen):
    """Ask for another run; or step, play, and pause."""
    chart = control.locator("svg")
    for button in control.get_by_role("button", name=re.compile("Another|Step")).all():
        frame, before = control.get_attribute("data-frame"), chart.inner_html()
        press(button, screen)
        expect(control).not_to_have_attribute("data-frame", frame)
        assert chart.inner_html() != before
    if control.get_by_role("button", name="Play").count():
        slider = control.get_by_role("slider")
        expect(control.get_by_role("status")).to_contain_text("Draw 1")
        press(control.get_by_role("button", name="Fast"), screen)
        press(control.get_by_role("button", name="Play"), screen)
        expect(slider).to_have_value(re.compile(r"\d\d"), timeout=30_000)
        press(control.get_by_role("button", name="Pause"), screen)
        paused_at = slider.input_value()
        control.page.wait_for_timeout(300)
        expect(slider).to_have_value(paused_at)
        expect(control.get_by_role("button", name="Play")).to_be_visible()


@pytest.mark.parametrize(
    ("screen", "move"), [("desktop", by_keyboard), ("phone", by_touch)]
)
@pytest.mark.parametrize("name", weekly_but(WITH_CONTROLS, 0, len(WITH_CONTROLS) - 1))
def test_controls_change_their_figures(visit, name, screen, move):
    seen = visit(name, screen)
    seen.skip_predictions()
    controls = seen.page.locator(".explore")
    expect(controls).to_have_count(len(tagged(name, "explore")))
    for control in controls.all():
        expect(control).to_have_attribute("data-frame", re.compile("."))
        use_each_button(control, screen)
        move_each_slider(control, move)
    assert not seen.overflow()
    assert seen.errors == seen.outside == []


@pytest.mark.parametrize("name", weekly_but(WITH_CONTROLS, 0))
def test_a_printed_page_has_the_still_picture(visit, name):
    seen = visit(name)
    seen.skip_predictions()
    page = seen.page
    page.wait_for_selector(".explore[data-frame]")
    still = page.locator(".tag_explore img").first
    expect(still).to_be_hidden()
    page.emulate_media(media="print")
    expect(still).to_be_visible()


@pytest.mark.parametrize("name", weekly_but(WITH_CONTROLS, 0))
def test_on_a_slide_the_arrow_keys_move_the_slider_and_not_the_slides(visit, name):
    page = visit(f"{name}-slides").page
    page.wait_for_selector("body.ready", state="attached")
    page.evaluate("""() => {
        const slide = document.querySelector(".explore").closest("section");
        Reveal.slide(Reveal.getIndices(slide).h);
    }""")
    move_each_slider(page.locator(".present .explore"), by_keyboard)
    expect(page.locator(".present .explore")).to_be_visible()


@pytest.mark.parametrize("name", weekly_but(WITH_CONTROLS, 0))
def test_on_a_phone_each_panel_can_be_seen_with_the_sliders(visit, name):
    seen = visit(name, "phone")
    seen.skip_predictions()
    for control in seen.page.locator(".explore").all():
        expect(control).to_have_attribute("data-frame", re.compile("."))
        control.evaluate("control => control.scrollIntoView({block: 'end'})")
        seen.settle()
        sliders = control.locator(".explore-sliders").bounding_box()
        header = seen.page.locator(".bd-header-article").bounding_box()
        assert sliders["y"] >= header["y"] + header["height"] - 1
        # Below them is room for a panel with its title and its axis.
        assert sliders["height"] < seen.page.viewport_size["height"] - 300
