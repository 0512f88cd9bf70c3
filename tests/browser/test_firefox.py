"""A short pass of every lesson in Firefox, since the other tests drive Chromium alone."""

import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import StaleElementException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from dopascope_app import lessons
from tests.support import browsing, servers

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


@pytest.mark.slow
def test_every_lesson_asks_answers_and_follows_a_control(site, require, tmp_path):
    program, log = require(FIREFOX, "FIREFOX"), str(tmp_path / "firefox.log")
    firefox = Marionette(port=servers.free_port(), bin=program, headless=True, gecko_log=log)

    def find(selector):
        # A redraw may replace an element between finding it and asking about it.
        wait = Wait(firefox, browsing.PATIENCE_MS / 1000, ignored_exceptions=StaleElementException)
        shown = wait.until(
            lambda _: [
                e for e in firefox.find_elements(By.CSS_SELECTOR, selector) if e.is_displayed()
            ]
        )
        return shown[0]

    try:
        firefox.start_session()
        firefox.set_window_rect(width=1280, height=800)
        for slug in lessons.SLUGS:
            firefox.navigate(f"{site}/{slug}?present=1&plot=heatmap")
            find("html[data-updates='1'][data-ready] #question:not(:empty)")
            for _ in range(2):
                find("body").send_keys(Keys.PAGE_DOWN)
            assert find("#answer").text
            assert find(".plot :is(.js-line, .js-fill, .point, image)")
            find(".controls [role=slider]").send_keys(Keys.HOME)
            assert find("html:not([data-updates='1']) [data-action=reset]")
        # A folded control that a slide is about.
        firefox.navigate(f"{site}/td?preset=traces&present=1&plot=heatmap")
        assert find("[data-param=trace_decay] [role=slider]")
    finally:
        firefox.cleanup()
