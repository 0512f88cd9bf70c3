"""Photograph the running dashboard for the README: `python -m docs.make_pictures`."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support import browsing, servers

HERE = Path(__file__).parent


def screenshot(browser, url):
    page = browser.new_page(viewport={"width": 1440, "height": 900}, device_scale_factor=1.5)
    browsing.prepare(page, draw=True)
    page.goto(url)
    browsing.settle(page)
    page.screenshot(path=HERE / "dashboard.png")


def animation(browser, url):
    """A slide of the three dopamine cases, playing through training."""
    page = browser.new_page(viewport={"width": 1280, "height": 720}, device_scale_factor=0.625)
    browsing.prepare(page, draw=True)
    page.goto(f"{url}/td?present=1&focus=dopamine&stage=answer")
    browsing.settle(page)
    frames, player = [], page.locator("#player [type=range]")
    for trial in (1, *range(2, 81, 2)):
        player.fill(str(trial))
        player.blur()
        frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    colours = frames[len(frames) // 2].quantize(96)
    first, *rest = (frame.quantize(palette=colours, dither=Image.Dither.NONE) for frame in frames)
    pauses = [1000, *[130] * (len(rest) - 1), 2000]
    first.save(HERE / "learning.gif", save_all=True, append_images=rest, duration=pauses, loop=0)


if __name__ == "__main__":
    with (
        servers.dopascope() as server,
        sync_playwright() as driver,
        browsing.launch(driver) as browser,
    ):
        screenshot(browser, server.url)
        animation(browser, server.url)
