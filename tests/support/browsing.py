"""Use the page as a visitor would."""

import io
import shutil
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import zxingcpp
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import TimeoutError as PageTimeout

from dopascope_app import lessons, query

LAPTOP, PROJECTOR, PHONE = (1440, 900), (1280, 720), (390, 660)
# The shell opens a page in a fraction of the full browser's time.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, _NAMES)), None)
# Only a failing test waits this long, so it allows for the busiest machine.
PATIENCE_MS = 240_000
CLIPBOARD = ["clipboard-read", "clipboard-write"]

# Opening a page takes seconds, so one lesson stands for all until the slow tests run.
each_lesson = pytest.mark.parametrize(
    "slug",
    [
        pytest.param(slug, marks=[pytest.mark.slow] * (slug != lessons.HOME))
        for slug in lessons.SLUGS
    ],
)

# Without a GPU, software rendering would take all the time that is being measured.
_STUB_DRAW_CALLS = """
for (const kind of [WebGLRenderingContext, WebGL2RenderingContext]) {
  kind.prototype.drawArrays = kind.prototype.drawElements = kind.prototype.clear = () => {};
}
"""
# Plotly tells two drawings apart by their times, so this clock still creeps.
_STOP_THE_CLOCK = """() => {
  window.clock = performance.now();
  performance.now = () => (window.clock += 1e-6);
}"""
# Writing to the clipboard takes a moment.
_PASTE = """async () => {
  let text;
  while (!(text = await navigator.clipboard.readText())) await new Promise(requestAnimationFrame);
  return text;
}"""


def launch(playwright, *flags):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    return playwright.chromium.launch(executable_path=CHROMIUM, args=[*quiet, *flags])


def prepare(page_or_context, *, draw=False):
    """Before a visit. Scripts get `$`, `$$`, and `await load("page/state.js")` for a module."""
    page_or_context.set_default_timeout(PATIENCE_MS)
    page_or_context.add_init_script(path=Path(__file__).with_name("watch.js"))
    if not draw:
        page_or_context.add_init_script(_STUB_DRAW_CALLS)


def settle(page):
    """Wait until the figures and the address have caught up, and the page has nothing left to do.

    An upload's job may still be running: wait for what it shows.
    """
    try:
        page.wait_for_function("() => settled()")
    except PageTimeout as error:
        error.add_note(f"The page was waiting for: {page.evaluate('window.awaited')}")
        raise


def idle(page):
    """Wait until the page has done all that it can without a server."""
    page.wait_for_function("() => idle()")


def goto(page, url):
    page.goto(url)
    settle(page)


def reload(page):
    page.reload()
    settle(page)


def resize(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    settle(page)


@contextmanager
def replies_held(page):
    """The page gets no live reply until the block ends, or `pass_reply` lets one through."""
    page.evaluate("window.heldReplies = []")
    yield
    page.evaluate("heldReplies.forEach((pass) => pass()); window.heldReplies = null")


def pass_reply(page):
    page.wait_for_function("() => heldReplies.length")
    page.evaluate("heldReplies.shift()()")


def stop_the_clock(page):
    """From now on a playing run stays where it is, until `advance` moves it."""
    page.evaluate(_STOP_THE_CLOCK)


def advance(page, seconds):
    page.evaluate("(seconds) => (window.clock += 1000 * seconds)", seconds)
    idle(page)


def stop_timers(page):
    page.evaluate("() => { window.setTimeout = () => 0; }")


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
    settle(page)


def open_decks(page):
    page.click("[data-action=decks]")
    page.wait_for_selector("#deck-dialog")
    settle(page)


def choose(page, key, label):
    page.locator(f"[data-param={key}] input").first.click()
    with updating(page):
        page.get_by_role("option", name=label).click()


def download(page, label):
    """The file that the button with this label saves."""
    with page.expect_download() as started:
        page.get_by_role("button", name=label, exact=True).click()
    return started.value


def export(page, choice):
    """The path of the file for a choice in the Export dialog, such as `svg,traces` or `py,`."""
    if not page.locator("#export-dialog").is_visible():
        page.click("[data-action=export]")
    with page.expect_download() as started:
        page.click(f"[data-action=save][data-value='{choice}']")
    return started.value.path()


def copied_link(page):
    """The page needs the `CLIPBOARD` permissions. All of a browser's pages share its clipboard."""
    page.evaluate("navigator.clipboard.writeText('')")
    page.click(".masthead [data-action=copy]")
    return page.wait_for_function(_PASTE).json_value()


def scanned(page):
    """What the QR code on show says."""
    picture = page.locator("#qr img")
    picture.evaluate("(image) => image.decode()")
    (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(picture.screenshot())))
    return code.text


def serious_findings(page):
    """Of an audit of accessibility."""
    settle(page)
    return [
        (each["id"], [node["html"][:120] for node in each["nodes"][:3]])
        for each in Axe().run(page).response["violations"]
        if each["impact"] in ("serious", "critical")
    ]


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


def change(page, values):
    page.evaluate("(values) => load('page/state.js').then((state) => state.set(values))", values)


def stage(page):
    return page.evaluate("load('page/state.js').then((state) => state.stage())")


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


@contextmanager
def holding(page, key):
    """Hold a slider's thumb. The function given moves it to a share of the length from there."""
    thumb = page.locator(f"[data-param={key}] [role=slider]").first.bounding_box()
    length = page.locator(f"[data-param={key}] .slider").first.bounding_box()["width"]
    x, y = thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    yield lambda share: page.mouse.move(x + length * share, y)
    page.mouse.up()


def drag(page, key, share, seconds):
    """Drag a slider steadily by `share` of its length. Returns the repaints within that time."""
    with holding(page, key) as move:
        before, start = int(page.get_attribute("html", "data-updates")), time.perf_counter()
        while (elapsed := time.perf_counter() - start) < seconds:
            move(share * elapsed / seconds)
            time.sleep(0.01)
        repaints = int(page.get_attribute("html", "data-updates")) - before
        move(share)
    return repaints
