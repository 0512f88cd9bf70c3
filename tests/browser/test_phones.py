"""What a student sees: 390 × 660 upright, sideways, or embedded in a course page."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from dopascope_app import course, live, query, read_ahead
from tests.support import browsing
from tests.support.browsing import PHONE, open_view, updating

LESSONS = course.load()


def figure_in_view(page):
    """The share of the screen's height that shows the figure, clear of the dock."""
    box, height = page.locator(".panel:visible .plots").bounding_box(), page.viewport_size["height"]
    dock = page.locator(".controls").bounding_box()
    floor = dock["y"] if dock["x"] == 0 else height
    return (min(box["y"] + box["height"], floor) - box["y"]) / height


@browsing.each_lesson
def test_each_preset_opens_on_its_figure_its_question_and_one_control(visit, slug):
    page = visit(slug, PHONE)
    for preset in LESSONS[slug].presets:
        if preset is not LESSONS[slug].presets[0]:
            with updating(page):
                page.evaluate(
                    "(key) => load('page/slides.js').then((s) => s.choose(key))", preset.key
                )
        assert figure_in_view(page) >= 0.5, preset.key
        for part in ("#question", ".controls .control:visible", ".tabs [aria-pressed=true]"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.98)
        if preset.panel:
            expect(page.locator(f"[data-panel={preset.panel}]")).to_be_visible()
        if preset.control:
            expect(page.locator(f"[data-param={preset.control}]")).to_be_visible()
    browsing.unfold(page)
    assert page.locator(".controls .control:visible").count() > 3
    page.click("[data-action=menu]")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]
    assert browsing.serious_findings(page) == []


@pytest.mark.parametrize("size", [(660, 390), (844, 390), (700, 440)])
def test_a_slide_is_usable_sideways_and_in_a_narrow_embed(visit, size):
    page = visit("td?present=1", size)
    for slug in sorted(LESSONS.keys() - {"recordings"}):
        open_view(page, f"{slug}?present=1&stage=play&trial=2")
        assert figure_in_view(page) >= 0.4, slug
        parts = ["#question", "[data-action=reveal]", "[data-action=next]"]
        for part in parts + ["#player .play"] * (not page.locator("#player.still").count()):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.98)


@pytest.mark.parametrize(
    ("address", "key"),
    [("td?preset=traces", "trace_decay"), ("navigation?present=1", "learning_rate")],
)
def test_the_server_can_tell_what_a_phones_slider_will_ask_for(visit, address, key):
    page, lesson = visit(address, PHONE), LESSONS[address.partition("?")[0]]

    def latest():
        return query.split(urlsplit([url for url in page.requested if "/live/" in url][-1]).query)

    opening = latest()
    with updating(page):
        browsing.drag(page, key, -0.17, seconds=0.2)
    asked = live.read(lesson, {k: v for k, v in opening.items() if k != "release"})[0]
    assert latest() in [opening | each for each in read_ahead.next_moves(lesson, asked)]


def test_a_phone_fetches_no_3d_code_until_it_shows_a_surface(visit, require):
    page = visit("td", PHONE)
    require(any("cartesian" in url for url in page.requested), "THE BUNDLE OF `make bundle`")
    assert not [url for url in page.requested if url.endswith("/plotly.js")]
    for label, kind in (("3D", "surface"), ("Map", "heatmap")):
        with updating(page):
            page.locator("[data-panel=surface]").get_by_text(label, exact=True).dispatch_event(
                "click"
            )
        assert browsing.traces(page, kind)[0]["type"] == kind
