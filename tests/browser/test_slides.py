"""The decks, opened from the disk: in a room, on a phone, and as a handout."""

import re
from pprint import pformat

import nbformat
import pytest
from bs4 import BeautifulSoup
from contents import NOTEBOOKS, ROOT, tagged, weekly_but
from playwright.sync_api import expect
from visiting import SITE

from tools.site.slides import LECTURE

CHAPTERS = [name for name in NOTEBOOKS if tagged(name, "slide")]
WITH_CONTROLS = [name for name in CHAPTERS if tagged(name, "explore")]

# What is wrong with the slide in view. On a phone it may scroll, but only downwards.
FAULTS = """async phone => {
    const slide = document.querySelector(".slides > .present");
    const box = slide.querySelector(".content");
    const edges = slide.getBoundingClientRect();
    const pictures = [...box.querySelectorAll("img")].filter(p => p.checkVisibility());
    await Promise.all(pictures.map(picture => picture.decode()));
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    const words = [...box.querySelectorAll("p")].filter(p => p.checkVisibility());
    const size = p => parseFloat(getComputedStyle(p).fontSize)
        * edges.width / slide.offsetWidth;
    const faults = {
        empty: !pictures.length && !box.innerText.trim(),
        "too tall": !phone && box.scrollHeight > box.clientHeight + 1,
        "too wide": box.scrollWidth > box.clientWidth + 1,
        "off the screen": Math.max(-edges.left, -edges.top,
            edges.right - innerWidth, edges.bottom - innerHeight) > 1,
        "small type": words.some(p => size(p) < (phone ? 11 : 14)),
        "small picture": !phone
            && pictures.some(p => p.getBoundingClientRect().height < 250),
        "wide picture": phone && pictures.some(
            p => p.closest("picture") && !p.currentSrc.includes("/narrow/")),
    };
    return Object.keys(faults).filter(fault => faults[fault]);
}"""
LAY_OUT = """boxes => boxes.forEach(box => {
    box.hidden = false;
    box.ariaHidden = null;
    box.style = "all: revert !important; display: block !important";
    box.querySelector(":scope > .content")?.style.setProperty("overflow", "clip");
})"""


@pytest.fixture
def deck(visit):
    def open_deck(name, screen="desktop"):
        seen = visit(f"{name}-slides", screen, root=f"{SITE.as_uri()}/")
        seen.page.wait_for_selector("body.ready", state="attached")
        return seen

    return open_deck


def go_to(page, selector):
    """Show the first slide that holds `selector`, and return it."""
    number = page.eval_on_selector(
        selector, "part => Reveal.getIndices(part.closest('section')).h"
    )
    page.evaluate("number => Reveal.slide(number)", number)
    return page.locator(".slides > section").nth(number)


def drag(page, start, end, touch):
    """Drag a real finger, or the mouse."""
    path = [
        [a + (b - a) * step / 8 for a, b in zip(start, end, strict=True)]
        for step in range(9)
    ]
    if not touch:
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=8)
        page.mouse.up()
        return
    send = page.context.new_cdp_session(page).send
    for kind, (x, y) in zip(["touchStart"] + ["touchMove"] * 8, path, strict=True):
        send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [dict(x=x, y=y)]}
        )
    send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("screen", ["desktop", "phone"])
@pytest.mark.parametrize("name", weekly_but([LECTURE, *CHAPTERS], 0))
def test_every_slide_fits(deck, name, screen):
    seen = deck(name, screen)
    page, faults = seen.page, {}
    slides = page.locator(".slides > section").all()
    for number, slide in enumerate(slides, start=1):
        expect(slide).to_contain_class("present")
        expect(slide.locator(".explore:not([data-frame])")).to_have_count(0)
        if found := page.evaluate(FAULTS, seen.touch):
            faults[number] = found
        page.tap("#next") if seen.touch else page.keyboard.press("ArrowRight")
    # axe passes over what is hidden, so show it all the slides at once.
    page.eval_on_selector_all("html, body, .reveal, .slides, .slides > *", LAY_OUT)
    problems = faults | seen.problems()
    assert not problems, pformat(problems)


@pytest.mark.parametrize("name", CHAPTERS)
def test_each_question_comes_before_its_answer(name):
    cells = nbformat.read(ROOT / f"{name}.ipynb", as_version=4).cells
    keys = [c.metadata.predict["answer"] for c in cells if "predict" in c.metadata]
    page = BeautifulSoup((SITE / f"{name}-slides.html").read_bytes(), "html.parser")
    assert len(page.select("section")) > len(tagged(name, "slide"))
    turns = page.select("section.ask, section.answer")
    assert len(turns) == 2 * len(keys)
    for key, question, answer in zip(keys, turns[::2], turns[1::2], strict=True):
        assert not question.select(".right")
        right = f"({key})" if isinstance(key, str) else f"{key:,}"
        assert right in answer.select_one(".right").text


@pytest.mark.skipif("book/practice" not in CHAPTERS, reason="the set was dropped")
def test_a_practice_run_has_its_numbers_and_then_its_diagnosis(deck):
    diagnoses = deck("book/practice").page.locator("section.diagnosis").all()
    assert len(diagnoses) == len(tagged("book/practice", "exercise"))
    for diagnosis in diagnoses:
        question = diagnosis.locator("xpath=preceding-sibling::section[1]")
        expect(question).to_contain_text(
            re.compile(r"\?.*(R-hat is \d|Rhat)", re.DOTALL)
        )
        assert not question.locator(".right").count()
        expect(diagnosis.locator(".right")).to_contain_text(re.compile("[Tt]rust it"))


@pytest.mark.parametrize("screen", ["desktop", "phone"])
@pytest.mark.parametrize("name", weekly_but(WITH_CONTROLS[:1] + WITH_CONTROLS[-1:], 0))
def test_a_drag_moves_the_slider_alone_and_leaves_the_keys_alive(deck, name, screen):
    seen = deck(name, screen)
    page = seen.page
    slide = go_to(page, ".explore")
    slider = slide.locator(".explore[data-frame] input").first
    slider.fill("0")
    box = slider.bounding_box()
    y = box["y"] + box["height"] / 2
    drag(page, (box["x"] + 8, y), (box["x"] + box["width"] - 2, y), seen.touch)
    expect(slider).to_have_value(slider.get_attribute("max"))
    expect(slider).not_to_be_focused()
    expect(slide).to_contain_class("present")
    page.keyboard.press("ArrowRight")
    expect(slide).to_contain_class("past")


@pytest.mark.parametrize("name", WITH_CONTROLS[:1])
def test_a_tall_slide_scrolls_on_a_phone_by_finger_and_by_key(deck, name):
    seen = deck(name, "phone")
    page = seen.page
    page.set_viewport_size({"width": 375, "height": 500})
    slide = go_to(page, ".explore")
    expect(slide.locator(".content")).to_have_attribute("tabindex", "0")
    assert not seen.barriers()
    box = slide.locator(".content")
    page.keyboard.press("ArrowDown")
    expect(box).to_have_js_property("scrollTop", 80)
    drag(page, (200, 420), (200, 250), touch=True)
    page.wait_for_function("box => box.scrollTop > 150", arg=box.element_handle())
    expect(slide).to_contain_class("present")


def test_a_finger_turns_the_slides_and_opens_the_notes(deck):
    page = deck(CHAPTERS[0], "phone").page
    slide = go_to(page, ".note")
    page.tap("#show-notes")
    expect(page.locator("#said")).to_be_visible()
    expect(page.locator("#said")).to_have_text(slide.locator(".note").text_content())
    drag(page, (320, 250), (60, 250), touch=True)
    expect(slide).to_contain_class("past")


@pytest.mark.parametrize("name", WITH_CONTROLS[:1])
def test_the_speakers_view_and_the_deck_follow_each_other(deck, name):
    seen = deck(name)
    room = seen.page
    with room.expect_popup() as opened:
        room.keyboard.press("s")
    speaker = opened.value
    speaker.wait_for_selector("body.ready", state="attached")
    slide = go_to(room, "section:has(.note) .explore")
    expect(speaker.locator("#said")).to_have_text(slide.locator(".note").text_content())
    expect(speaker.locator("#said")).to_be_visible()
    expect(room.locator("#said")).to_be_hidden()
    slider = speaker.locator(".present .explore[data-frame] input").first
    slider.press("Home")
    expect(slide.locator("input").first).to_have_value("0")
    slider.blur()
    speaker.keyboard.press("ArrowRight")
    expect(slide).to_contain_class("past")
    seen.page = speaker
    assert not seen.barriers()


@pytest.mark.parametrize("name", WITH_CONTROLS[:1])
def test_only_the_lecturers_handout_has_notes_or_an_answer_by_its_question(deck, name):
    page = deck(name).page
    assert page.evaluate("[...document.fonts].every(font => font.status == 'loaded')")
    page.evaluate("window.print = () => {}")

    def printed(selector):
        boxes = [part.bounding_box() for part in page.locator(selector).all()]
        return [box["y"] for box in boxes if box]

    for lecturers in (False, True):
        page.emulate_media(media="screen")
        page.click("#print-notes" if lecturers else "#print")
        page.emulate_media(media="print")
        expect(page.locator(".slides > section:not(:visible)")).to_have_count(0)
        expect(page.locator(".slides img:not(:visible)")).to_have_count(0)
        assert bool(printed(".note")) == lecturers
        assert (max(printed(".ask")) < min(printed(".result, .answer"))) != lecturers
    sheets = len(re.findall(rb"/Type\s*/Page\b", page.pdf()))
    assert 1 < sheets < page.locator(".slides > section").count() / 2
    expect(page.locator("body")).not_to_contain_class("lecturers")


@pytest.mark.skipif(len(CHAPTERS) < 2, reason="it takes two decks")
def test_the_speakers_view_blanks_the_room_warns_and_moves_to_the_next_deck(deck):
    room = deck(CHAPTERS[1]).page
    with room.expect_popup() as opened:
        room.keyboard.press("s")
    speaker = opened.value
    speaker.wait_for_selector("body.ready", state="attached")
    go_to(room, ".ask .content")
    expect(speaker.locator("#coming")).to_contain_text("reveals the answer")
    speaker.keyboard.press("b")
    expect(room.locator(".pause-overlay")).to_have_css("opacity", "1")
    expect(speaker.locator("#coming")).to_be_visible()
    room.goto(f"{SITE.as_uri()}/{CHAPTERS[0]}-slides.html")
    speaker.wait_for_url(f"**/{CHAPTERS[0]}-slides.html?speaker*")
    expect(room.locator(".slides > section").first).to_contain_class("present")


def test_the_lecture_has_its_chapters_slides_and_answers_what_it_asks():
    page = BeautifulSoup((SITE / f"{LECTURE}-slides.html").read_bytes(), "html.parser")
    chosen = [tagged(name, "lecture") for name in NOTEBOOKS]
    assert len(page.select("section.title")) == 1 + sum(map(bool, chosen))
    assert len(page.select("section:not(.title)")) >= sum(map(len, chosen))
    turns = [slide["class"] for slide in page.select(".ask, .answer")]
    assert turns == [["ask"], ["answer"]] * (len(turns) // 2)


@pytest.mark.parametrize("name", CHAPTERS[:1])
def test_the_chapter_and_the_plans_link_the_slides(visit, name):
    page = visit(name).page
    with page.expect_popup() as opened:
        page.locator("a.btn-slides").click()
    opened.value.wait_for_url(f"**/{name}-slides.html*")
    page = visit("book/teaching").page
    page.locator("#plans a[href$='-slides.html']").first.click()
    page.wait_for_selector("body.ready", state="attached")
