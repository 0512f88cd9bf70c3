"""A short pass of every lesson in Firefox, since the other tests drive Chromium alone."""

import shutil

from dopascope_app import lessons
from tests.support import browsing

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


def test_every_lesson_asks_plays_answers_and_follows_a_control(playwright, site, require):
    # Playwright drives an ordinary Firefox through this channel, by WebDriver BiDi.
    program = {"channel": "moz-firefox", "executable_path": require(FIREFOX, "FIREFOX")}
    with playwright.firefox.launch(**program) as firefox:
        page, errors = firefox.new_page(viewport={"width": 1280, "height": 720}), []
        page.on("pageerror", lambda error: errors.append(error))
        for slug in lessons.SLUGS:
            page.goto(f"{site}/{slug}?present=1&plot=heatmap")
            browsing.settle(page)
            for _ in range(2):
                page.keyboard.press("PageDown")
            assert page.inner_text("#answer")
            assert page.locator(".plot .trace, .plot .hm").count() > 0
            with browsing.updating(page):
                page.locator(".controls [role=slider]:visible").first.press("Home")
        page.goto(f"{site}/td?preset=traces&present=1&plot=heatmap")
        browsing.settle(page)
        assert browsing.field(page, "trace_decay").is_visible()
        assert errors == []
