import json
import re
from base64 import b64encode

import numpy as np
from playwright.sync_api import expect

from dopascope_app import course, exports, live, query
from dopascope_app.figures.arrangement import domains
from dopascope_app.figures.frames import at_frame, format_number
from tests.support import browsing
from tests.support.live import decode

FILLED_BY_THE_BROWSER = """async ([body, frame]) => {
  const [Wire, Frames, Look] = await Promise.all(
    ["wire", "frames", "look"].map((name) => load(`view/${name}.js`)));
  const { panels } = Wire.decode(Uint8Array.from(atob(body), (c) => c.charCodeAt(0)).buffer);
  const filled = Frames.at(panels, frame);
  for (const panel of Object.values(filled)) {
    if (!panel.figure) continue;
    const axes = Object.entries(Look.fit(panel.figure, 900, 500, 1).layout);
    panel.domains = Object.fromEntries(
      axes.filter(([, axis]) => axis?.anchor).map(([name, axis]) => [name, axis.domain]));
  }
  return JSON.stringify(filled, (_, item) => (ArrayBuffer.isView(item) ? [...item] : item));
}"""


def assert_same(ours, theirs):
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys()
        ours, theirs = list(ours.values()), [theirs[key] for key in ours]
    if isinstance(ours, list):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    else:
        # Arrays travel in single precision, and the browser adds to them in double.
        assert ours == theirs or abs(ours - theirs) <= 1e-6 * max(abs(ours), 1e-3)


def test_python_fills_in_and_lays_out_each_figure_as_the_browser_does(visit):
    page, kinds = visit("maze"), set()
    for lesson in course.load().values():
        body = live.render(lesson, query.read(lesson, {}), {})
        kinds |= set(re.findall(rb'"\$":"(\w+)"', body))
        for frame in (3, ((decode(body)["timeline"] or {}).get("frames", 1)) - 1):
            ours = at_frame(decode(body)["panels"], frame)
            for panel in ours.values():
                if panel["figure"]:
                    panel["domains"] = domains(panel["figure"]["layout"], 900, 500)
            theirs = page.evaluate(FILLED_BY_THE_BROWSER, [b64encode(body).decode(), frame])
            assert_same(json.loads(exports.to_json(ours)), json.loads(theirs))
    assert kinds == {
        b"array",
        b"frame",
        b"padded",
        b"row",
        b"scaled",
        b"slice",
        b"strokes",
        b"text",
    }

    rng = np.random.default_rng(0)
    edges = [0, -0.0, 0.0625, -0.00125, 0.00999, 1e-4, 9.96e-5, 1e6, 999999.9996, 1250000, 120]
    numbers = [*edges, *(rng.normal(size=500) * 10.0 ** rng.integers(-12, 12, 500)).tolist()]
    spell = "(all) => load('view/frames.js').then((F) => all.map((n) => F.formatNumber(n, true)))"
    assert page.evaluate(spell, numbers) == [
        format_number(number, signed=True) for number in numbers
    ]


def test_a_sweep_becomes_a_map_and_a_click_opens_that_run(visit):
    page = visit("conditioning?preset=blocking&focus=sweep")
    expect(page.locator("[data-figure=sweep]")).to_contain_text("Control B?")
    browsing.choose(page, "sweep_by", "Reward amount")
    assert browsing.traces(page, "sweep")[0]["type"] == "heatmap"

    cells = page.locator("[data-figure=sweep] .nsewdrag").bounding_box()
    with browsing.updating(page):
        page.mouse.click(cells["x"] + cells["width"] / 2, cells["y"] + cells["height"] - 3)
    expect(page.locator("[data-figure=weights]")).to_be_visible()
    opened = query.split(page.url.partition("?")[2])
    assert (opened["learning_rate"], opened["reward_amount"]) == ("0.5", "-2")
    assert "focus" not in opened


def test_the_pages_code_ends_with_the_figure_on_show(visit):
    page = visit("maze?focus=values&trial=7")
    page.get_by_role("button", name="Export").click()
    code = browsing.download(page, "Python").path().read_text()
    assert "dopascope.plot(run, 'values', " in code
    assert "trial=7" in code


def test_the_design_is_read_back_under_the_editor(visit):
    page = visit("conditioning")
    browsing.set_value(page, "design", "20 tone+ | tone & light?")
    words = "20 trials of tone, rewarded. Then 1 probe of light and tone together."
    expect(page.locator("#editor-words")).to_contain_text(words)
