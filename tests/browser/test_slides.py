"""Predict, then reveal: the lecture as a clicker gives it."""

import re

import pytest
from playwright.sync_api import expect

from dopascope_app import course
from tests.support import browsing
from tests.support.browsing import PHONE, PROJECTOR, link, set_value, settle, updating

LESSONS = course.load()
LECTURE = [
    (slug, preset.key)
    for slug, lesson in LESSONS.items()
    for preset in lesson.presets
    if slug != "recordings" and not preset.extra
]
WORDS = "#answer, #about, .panel:not([hidden]) :is(.caption, .blocks), [data-notice=warning]"
OVERFLOWING = """$$("html, .present :is(.controls, .blocks, .table, .panel)")
  .filter((box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1)
  .map((box) => box.className)"""
# On axes that are titled as trials: how far each named curve and each map reaches.
TRIALS_DRAWN = """$$(".plot").flatMap(({ data, layout }) => data.flatMap((trace) => {
  const number = trace.xaxis?.slice(1) ?? "";
  const axis = (side) => (layout.scene ?? layout)[`${side}axis${number}`];
  const side = ["x", "y"].find((each) => /^(trial|visit)$/.test(axis(each)?.title?.text));
  const known = (i) => Number.isFinite(trace.z ? trace.z[i]?.[0] : trace.y[i]);
  const isResult = trace.name || trace.z?.[0]?.length;
  return side && isResult ? Array.from(trace[side]).filter((_, i) => known(i)) : [];
}))"""


def stage(page):
    return (re.findall(r"stage=(\w+)", link(page)) or ["question"])[0]


@pytest.mark.slow
def test_one_key_gives_the_whole_lecture_and_no_slide_shows_its_answer_early(visit):
    page, overflowing, played = visit(f"{LECTURE[0][0]}?present=1", PROJECTOR), [], 0
    browsing.stop_the_clock(page)
    for slide in LECTURE:
        assert re.search(r"/{}\?.*preset={}(&|$)".format(*slide), link(page))
        assert page.locator(".panel:visible").count() == 1
        assert page.inner_text("#question"), slide
        assert not "".join(page.locator(WORDS).all_text_contents()), slide
        assert page.evaluate(TRIALS_DRAWN) == [], slide
        asked = page.inner_text("#panels")

        page.keyboard.press("PageDown")
        assert stage(page) == "play"
        if page.locator("#player .pause").count():
            page.locator("#player [type=range]").fill("3")
            drawn = page.evaluate(TRIALS_DRAWN)
            assert max(drawn, default=0) <= 3, slide
            played += bool(drawn)
        assert page.locator("#answer").text_content() == ""

        page.keyboard.press("PageDown")
        numbers = re.findall(r"\d\.\d\d+", page.inner_text("#answer"))
        assert page.inner_text("#answer"), slide
        assert page.inner_text(".panel:visible .caption"), slide
        # An axis may have a tick at a round number.
        assert not [each for each in numbers if len(each) > 4 and each in asked], slide
        for width, height in ((1024, 768), PROJECTOR):
            browsing.resize(page, width, height)
            overflowing += [(slide, width, box) for box in page.evaluate(OVERFLOWING)]
        if slide != LECTURE[-1]:
            with updating(page):
                page.keyboard.press("PageDown")
    assert overflowing == []
    assert played > 20
    assert sum(url.split("?")[0].endswith(".js") for url in page.requested) < 60


def test_a_slide_is_readable_from_the_back_row_and_the_maze_opens_on_its_rewards(visit):
    page = visit("maze?present=1", PROJECTOR)
    assert page.evaluate("parseFloat(getComputedStyle($('#question')).fontSize)") >= 24
    assert page.evaluate("$('.plot')._fullLayout.font.size") >= 20
    assert {"A", "B", "C", "5", "2"} <= set(page.locator(".plot text").all_text_contents())


def test_playing_stops_at_the_trial_that_the_question_is_about(visit):
    page = visit("td?preset=omission&present=1&trials=20&omit=12&trial=12", PROJECTOR)
    page.keyboard.press("Space")
    expect(page.locator("#player .pause")).to_have_count(0)
    expect(page.locator("#player [type=number]")).to_have_value("12")


def test_a_playing_slide_shows_all_three_of_schultzs_cases(visit):
    page = visit("td?present=1&focus=dopamine&stage=play&trial=40", PROJECTOR)
    drawn = browsing.traces(page, "dopamine")
    assert [len(each["y"]) for each in drawn if each["name"] == "δ"] == [51] * 3
    assert sum(each["y"] == [0, 7, 7, 0] for each in drawn) == 3


def test_a_link_keeps_the_stage_and_the_panel_on_a_phone(visit):
    page = visit("conditioning?preset=blocking&present=1", PROJECTOR)
    phone = visit(link(page), PHONE)
    assert phone.evaluate(TRIALS_DRAWN) == []
    with updating(page):
        page.keyboard.press("v")
    for keys in (["ArrowRight"] * 4, ["a"]):
        for key in keys:
            page.keyboard.press(key)
        settle(page)
        browsing.goto(phone, link(page))
        assert browsing.figures(phone).keys() == browsing.figures(page).keys()
        assert phone.locator(WORDS).all_text_contents() == page.locator(WORDS).all_text_contents()
    assert "0.053" in phone.inner_text("#answer")


def type_trial(page):
    page.click("#player [type=number]")
    page.keyboard.type("2")


def type_rate(page):
    browsing.field(page, "learning_rate").click()


def pick_again(page):
    page.click(".chooser input:visible")
    page.get_by_role("option", name="Indirect actor", exact=True).click()


def click_segment(page):
    page.locator("[data-param=actor]").get_by_text("Indirect", exact=True).click()


def click_slider(page):
    page.locator("[data-param=learning_rate] [role=slider]").click()


def show_qr_code(page):
    page.keyboard.press("q")
    expect(page.locator("#qr img")).to_be_visible()
    for button in page.locator("#share-dialog button").all():
        expect(button).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    "handle", [type_trial, type_rate, pick_again, click_segment, click_slider, show_qr_code]
)
def test_the_clicker_works_whatever_was_handled_last(visit, handle):
    page = visit("bees?present=1&stage=play&trial=5", PROJECTOR)
    browsing.stop_the_clock(page)
    settings, counter = link(page).split("&preset")[0], page.locator("#player [type=range]")
    for key in ("ArrowRight", "b", "Space", "PageUp"):
        handle(page)
        before = stage(page), int(counter.input_value())
        page.keyboard.press(key)
        if key == "ArrowRight":
            expect(counter).to_have_value(str(before[1] + 1))
        elif key == "Space":
            expect(page.locator("#player .pause")).to_be_visible()
        else:
            assert stage(page) != before[0]
    assert link(page).startswith(settings)
    expect(page.locator("dialog[open]")).to_have_count(0)


def test_words_are_withdrawn_with_a_way_back_and_a_new_slide_starts_clean(visit):
    page = visit("conditioning?preset=overshadowing&present=1", PROJECTOR)
    question = page.inner_text("#question")
    set_value(page, "design", "10A+ | 10AB+ | B?")
    expect(page.locator("#question")).to_be_empty()
    expect(page.locator("#departure")).to_contain_text("Changed from “Overshadowing”: Design")
    expect(page.locator("#folded")).to_contain_text("Salience")
    with updating(page):
        page.click("[data-action=reset]")
    expect(page.locator("#question")).to_have_text(question)
    page.keyboard.press("a")
    for key in ("c", "PageDown"):
        with updating(page):
            page.keyboard.press(key)
    expect(page.locator("[data-action=pin]")).to_have_text("Pin")


def test_the_dashboard_keeps_the_description_for_the_answer(visit):
    page = visit("dopamine?focus=summary")
    expect(page.locator("#about")).to_be_empty()
    page.click("[data-action=reveal]")
    expect(page.locator("#about")).to_contain_text("Schultz")


def test_a_slides_buttons_stay_on_one_row_while_a_run_is_pinned(visit):
    page = visit("td?present=1&pin=learning_rate%3D0.2", PROJECTOR)
    for width, height in [(1440, 900), (1280, 720), (1024, 768), (800, 600)]:
        browsing.resize(page, width, height)
        boxes = [each.bounding_box() for each in page.locator(".masthead button:visible").all()]
        assert max(box["y"] for box in boxes) < min(box["y"] + box["height"] for box in boxes)
