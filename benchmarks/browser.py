"""The default page in Chromium: a drag on slow Wi-Fi, playback, and bytes transferred."""

import time

from playwright.sync_api import sync_playwright

from benchmarks.measure import Result
from tests.support import browsing, servers

LATENCY_MS, DRAG_SECONDS = 100, 3
# Counts the animation frames on which the player's position has moved.
COUNT_FRAMES = """() => new Promise((resolve) => {
  const scrubber = document.querySelector("#player [type=range]");
  document.querySelector("#player .play").click();
  const start = performance.now();
  let [frames, last] = [0, scrubber.value];
  (function tick() {
    frames += scrubber.value !== last;
    last = scrubber.value;
    if (performance.now() - start < 3000) requestAnimationFrame(tick);
    else resolve(frames / 3);
  })();
})"""


def open_page(browser):
    width, height = browsing.LAPTOP
    page = browser.new_page(viewport={"width": width, "height": height})
    browsing.prepare(page)
    return page


def transfers(page, url):
    network, sizes = page.context.new_cdp_session(page), []
    network.send("Network.enable")
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    for name, most in (("First", 2000), ("Repeat", 50)):
        sizes.clear()
        page.goto("about:blank")
        page.goto(url)
        browsing.settle(page)
        yield Result(f"{name} visit", sum(sizes) / 1e3, "kB", at_most=most)


def drag(page):
    with browsing.latency(page, LATENCY_MS):
        repaints = browsing.drag(page, "learning_rate", 0.6, DRAG_SECONDS)
        browsing.settle(page)
    final = page.get_attribute("[data-param=learning_rate] [role=slider]", "aria-valuenow")
    assert f"learning_rate={final}&" in browsing.full_link(page)
    what = f"Repaints in a {DRAG_SECONDS} s drag at {LATENCY_MS} ms latency"
    return Result(what, repaints, "", at_least=15, detail="every panel; ends on the last value")


def playback(page, url):
    # With 500 trials the player wants a new one on every frame of the display.
    page.goto(f"{url}/td?time_step=1&trial_length=299&trials=500")
    browsing.settle(page)
    detail = "every panel, 300 steps × 500 trials"
    return Result("Playback", page.evaluate(COUNT_FRAMES), "frames/s", at_least=30, detail=detail)


def seconds_to_figures(page, url):
    start = time.perf_counter()
    page.goto(url)
    page.wait_for_selector("html[data-updates]", state="attached", timeout=120_000)
    return time.perf_counter() - start


def measure():
    with (
        servers.dopascope() as server,
        sync_playwright() as driver,
        browsing.launch(driver) as browser,
    ):
        page = open_page(browser)
        yield from transfers(page, server.url)
        yield drag(page)
        yield playback(page, server.url)
