"""Use the page as a visitor would."""

import shutil
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from dopascope_app import lessons, query

LAPTOP, PROJECTOR, PHONE = (1440, 900), (1280, 720), (390, 660)
# The shell opens a page in a fraction of the full browser's time.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, _NAMES)), None)

# Opening a page takes seconds, so one lesson stands for all until the slow tests run.
each_lesson = pytest.mark.parametrize(
    "slug",
    [
        pytest.param(slug, marks=[pytest.mark.slow] * (slug != lessons.HOME))
        for slug in lessons.SLUGS
    ],
)

# Without a GPU, software rendering would take all the time that is being measured.
STUB_DRAW_CALLS = """
for (const kind of [WebGLRenderingContext, WebGL2RenderingContext]) {
  kind.prototype.drawArrays = kind.prototype.drawElements = kind.prototype.clear = () => {};
}
"""
# For the tests' own scripts: `$`, `$$`, and `await load("page/state.js")` for a module of the page.
SHORTHANDS = """
window.$$ = (selector, root = document) => [...root.querySelectorAll(selector)];
window.$ = (selector, root = document) => root.querySelector(selector);
window.load = (name) => import(new URL(`../${name}`, $("script[type=module]").src));
"""
# The page redraws exactly, and writes its address, a moment after the last change.
_CATCH_UP = """async () => {
  const main = document.querySelector("script[type=module]").src;
  const state = await import(new URL("state.js", main));
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  await pause(300);
  for (let i = 0; i < 60 && location.href.split("#")[0] !== state.link().split("#")[0]; i++) {
    await pause(50);
  }
}"""


def launch(playwright, *flags):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    return playwright.chromium.launch(executable_path=CHROMIUM, args=[*quiet, *flags])


def settle(page):
    """Wait until the figures and the address have caught up with the controls."""
    page.wait_for_selector(
        "html[data-updates][data-ready] #panels[aria-busy=false]", state="attached"
    )
    page.evaluate(_CATCH_UP)


@contextmanager
def updating(page):
    """Wait, after the block, for the response that it causes."""
    before = page.get_attribute("html", "data-updates")
    yield
    page.wait_for_selector(f"html:not([data-updates='{before}'])", state="attached")
    settle(page)


def full_link(page):
    """The query of the page's address, with what its short form leaves out."""
    address = urlsplit(page.url)
    lesson = lessons.load(address.path.rpartition("/")[2])
    return query.write(query.in_full(lesson, query.split(address.query))) + "&"


def unfold(page):
    page.click("[data-action=unfold]")


def type_value(page, key, value):
    field(page, key).fill(str(value))
    field(page, key).blur()


def set_value(page, key, value):
    with updating(page):
        type_value(page, key, value)


def traces(page, name):
    """The x, y and z of every trace on a plot, with gaps as None."""
    return page.eval_on_selector(
        f"[data-figure={name}]",
        """(plot) => {
          const plain = (v) =>
            typeof v === "object" && v ? Array.from(v, plain) : v !== v ? null : v;
          return plot.data.map(({ type, name, x, y, z }) =>
            ({ type, name, x: plain(x), y: plain(y), z: plain(z) }));
        }""",
    )


def figures(page):
    names = page.eval_on_selector_all("[data-figure]", "(all) => all.map((p) => p.dataset.figure)")
    return {name: traces(page, name) for name in names}


def field(page, key):
    return page.locator(f"[data-param={key}] .typed").first


def open_view(page, link):
    """Go to another view as a link within the page does, which is quicker than a visit."""
    # Some pages take a real load, which counts from 1 again.
    page.evaluate("document.documentElement.dataset.updates = 1000")
    with updating(page):
        # Not awaited, since a real load would end the script before it could answer.
        page.evaluate(
            "(link) => void load('page/navigation.js').then(({ go }) => setTimeout(go, 0, link))",
            link,
        )


def link(page):
    return page.evaluate("load('page/state.js').then((state) => state.link())")


@contextmanager
def latency(page, milliseconds):
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", {**unlimited, "latency": milliseconds})
    yield
    network.detach()


def drag(page, key, share, seconds):
    """Drag a slider steadily by `share` of its length. Returns the repaints before release."""
    thumb = page.locator(f"[data-param={key}] [role=slider]").first.bounding_box()
    length = page.locator(f"[data-param={key}] .slider").first.bounding_box()["width"]
    x, y = thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    before, start = int(page.get_attribute("html", "data-updates")), time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        page.mouse.move(x + length * share * elapsed / seconds, y)
        time.sleep(0.01)
    repaints = int(page.get_attribute("html", "data-updates")) - before
    page.mouse.up()
    return repaints
