"""A student's slow phone, on this version and the release: the first figure, and a new lesson."""

import os
import statistics
import time
from contextlib import nullcontext

from playwright.sync_api import sync_playwright

from benchmarks import released
from benchmarks.measure import Result
from tests.support import browsing, servers

CPU_SLOWDOWN, BYTES_PER_SECOND, LATENCY_MS = 4, 10e6 / 8, 100
ROUNDS = 3
# True on the frame after a lesson's first figure has been drawn.
DRAWN = """(slug) => location.pathname.endsWith(slug) && document.querySelector(".plot .main-svg")
  && document.querySelector("nav [aria-current]").href.includes(slug)"""


def _seconds_until_drawn(page, slug, action):
    start = time.perf_counter()
    action()
    page.wait_for_function(f"({DRAWN})('{slug}')", polling="raf", timeout=120_000)
    return time.perf_counter() - start


def _visit(browser, url):
    """Seconds to the first figure, to the sliders, and to another lesson's figure; and kB."""
    viewport = dict(zip(("width", "height"), browsing.PHONE, strict=True))
    options = {"has_touch": True, "is_mobile": True, "bypass_csp": True}
    with browser.new_context(viewport=viewport, **options) as context:
        page, sizes = context.new_page(), []
        phone = context.new_cdp_session(page)
        phone.send("Network.enable")
        phone.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
        speeds = dict.fromkeys(("downloadThroughput", "uploadThroughput"), BYTES_PER_SECOND)
        network = {"offline": False, "latency": LATENCY_MS, **speeds}
        phone.send("Network.emulateNetworkConditions", network)
        phone.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
        start = time.perf_counter()
        first = _seconds_until_drawn(
            page, "td", lambda: page.goto(f"{url}/td", wait_until="commit")
        )
        page.wait_for_selector("[role=slider]", state="attached", timeout=120_000)
        usable = time.perf_counter() - start
        page.wait_for_timeout(2000)
        size = sum(sizes) / 1e3
        link = page.locator("nav a[href=conditioning]")
        change = _seconds_until_drawn(page, "conditioning", lambda: link.dispatch_event("click"))
        return first, usable, change, size


def measure(url=None):
    """With a `url`, of the server there, such as a container."""
    with released.source() as folder, sync_playwright() as driver:
        paths = os.pathsep.join(str(folder / each) for each in ("models", "app"))
        with (
            servers.dopascope(workers=1, variables={"PYTHONPATH": paths}) as old,
            nullcontext() if url else servers.dopascope(workers=1) as new,
            browsing.launch(driver) as browser,
        ):
            urls = old.url, url or new.url
            visits = [[_visit(browser, each) for each in urls] for _ in range(ROUNDS)]
    then, now = (
        [statistics.median(each) for each in zip(*own, strict=True)]
        for own in zip(*visits, strict=True)
    )
    for at, (what, least) in enumerate(
        (("first figure", 2.5), ("sliders ready", None), ("change of lesson", 2.5))
    ):
        detail = f"{now[at]:.2f} s against {then[at]:.2f} s"
        yield Result(f"Slow phone: {what}", then[at] / now[at], "×", at_least=least, detail=detail)
    detail = f"against {then[3]:,.0f} kB"
    yield Result("Slow phone: first visit", now[3], "kB", at_most=1000, detail=detail)
