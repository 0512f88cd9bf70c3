"""Figures keep their viewpoint, name their run, and look the same however they were drawn."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageChops
from playwright.sync_api import expect

from tests.support import browsing
from tests.support.browsing import open_view, set_value, settle, updating

CAMERAS = """load("view/internals.js").then(({ camera }) =>
  $$(".plot").map(camera).filter(Boolean).map(({ eye }) => [eye.x, eye.y, eye.z]))"""
RANGE = "$('.plot').layout.xaxis.range.slice()"
# Plotly draws a broken line in pieces, so each line is measured as a whole.
BOXES = """$$(".lines, .js-fill, .point, .annotation text").flatMap((mark) => {
  const { x, y, width, height } = mark.getBoundingClientRect();
  return width || height ? [x, y, width, height] : [];
})"""
# Steps once, and says whether plotly drew the result.
STEP = """() => {
  const react = Plotly.react;
  let redrawn = false;
  Plotly.react = (...given) => ((redrawn = true), react(...given));
  $("#player .forward").click();
  Plotly.react = react;
  return redrawn;
}"""


def drag_across(page, selector):
    box = page.locator(selector).first.bounding_box()
    x, y = box["x"] + box["width"] * 0.2, box["y"] + box["height"] * 0.4
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 120, y + 50, steps=4)
    page.mouse.up()
    settle(page)


def test_the_camera_outlives_updates_tabs_the_map_and_a_lost_context(visit):
    page = visit("td?focus=surface&trials=20")
    [start] = page.evaluate(CAMERAS)
    drag_across(page, ".plot")
    [turned] = page.evaluate(CAMERAS)
    assert turned != pytest.approx(start, abs=0.05)
    set_value(page, "learning_rate", 0.2)
    for label in ("Within a trial", "Across trials", "Map", "3D"):
        with updating(page):
            page.locator(".tabs, [data-param=plot]").get_by_text(label, exact=True).click()
    page.evaluate(
        """() => {
          window.lost = $(".plot canvas");
          lost.getContext("webgl").getExtension("WEBGL_lose_context").loseContext();
        }"""
    )
    page.wait_for_function("() => ![null, lost].includes($('.plot canvas'))")
    settle(page)
    assert not page.evaluate("$('.plot canvas').getContext('webgl').isContextLost()")
    with updating(page):
        page.keyboard.press("c")
    np.testing.assert_allclose(page.evaluate(CAMERAS), [turned, turned], atol=1e-3)
    drag_across(page, "[data-figure=surface-pinned]")
    now, pinned = page.evaluate(CAMERAS)
    assert now == pytest.approx(pinned, abs=1e-3)
    assert now != pytest.approx(turned, abs=0.05)
    page.locator(".unzoom:visible").click()
    settle(page)
    np.testing.assert_allclose(page.evaluate(CAMERAS), [start, start], atol=1e-3)


def test_a_zoom_shows_its_way_back_and_ends_at_reset(visit):
    page = visit("bees?focus=choice&learning_rate=0.2&preset=indirect-actor")
    whole = page.evaluate(RANGE)
    for way_back in (".unzoom:visible", "[data-action=reset]"):
        drag_across(page, ".plot")
        assert page.evaluate(RANGE) != whole
        page.click(way_back)
        settle(page)
        assert page.evaluate(RANGE) == whole
        expect(page.locator(".unzoom:visible")).to_have_count(0)


def test_captions_titles_and_pictures_say_which_run_they_mean(visit):
    page = visit("td?focus=traces&trials=40&pin=trials%3D100%26discount%3D0.9")
    caption = page.inner_text(".panel:visible .caption").splitlines()
    assert [line.split(":")[0] for line in caption] == ["Now", "Pinned"]
    assert "trial 40" in caption[0]
    assert "trial 100" in caption[1]
    expect(page.locator(".plot")).to_contain_text("Trial 40")
    words = "".join(ElementTree.parse(browsing.export(page, "svg,traces")).getroot().itertext())
    assert "Now: Discount γ 1; Trials 40 (solid). Pinned: Discount γ 0.9; Trials 100" in words


def test_six_pinned_maps_keep_their_titles(visit):
    page = visit("navigation?pin=discount%3D0.8&focus=world", browsing.PROJECTOR)
    for plot in page.locator(".plot").all():
        edge = plot.bounding_box()
        titles = plot.locator(".annotation text", has_text=":").all()
        boxes = sorted((each.bounding_box() for each in titles), key=lambda box: box["x"])
        starts = [box["x"] for box in boxes[1:]] + [edge["x"] + edge["width"]]
        assert [box["x"] + box["width"] <= at for box, at in zip(boxes, starts, strict=True)] == [
            True
        ] * 3


def test_curves_markers_and_labels_moved_in_place_match_a_redraw(visit):
    page = visit("td?focus=traces")
    for view in ("td?focus=traces", "striatum?focus=errors", "maze?focus=maze"):
        open_view(page, f"{view}&trial=30")
        redrawn, moved = page.evaluate(f"() => [({STEP})(), {BOXES}]")
        assert not redrawn, view
        open_view(page, f"{view}&trial=31")
        np.testing.assert_allclose(moved, page.evaluate(BOXES), atol=1, err_msg=view)


def test_a_surface_moved_in_place_matches_a_redraw(visit, tmp_path):
    slide = "td?focus=surface&present=1&stage=play&trials=12&time_step=20&trial_length=260"
    page = visit(f"{slide}&trial=5", (800, 560), draw=True)
    # No timer, so no redraw once all is still.
    browsing.stop_timers(page)
    page.locator(".plot").screenshot(path=tmp_path / "before.png")
    assert not page.evaluate(STEP)
    browsing.idle(page)
    page.locator(".plot").screenshot(path=tmp_path / "moved.png")
    fresh = visit(f"{slide}&trial=6", (800, 560), draw=True)
    fresh.locator(".plot").screenshot(path=tmp_path / "fresh.png")
    before, moved, fresh = (
        Image.open(tmp_path / f"{name}.png").convert("L") for name in ("before", "moved", "fresh")
    )
    differing = [
        (np.array(ImageChops.difference(fresh, each)) > 40).sum() for each in (moved, before)
    ]
    assert differing[0] < differing[1] / 10


def test_a_plot_is_redrawn_if_plotlys_private_state_is_not_as_expected(visit):
    page = visit("td?focus=traces&trial=30")
    page.evaluate("$('.plot')._fullData = []")
    assert page.evaluate(STEP)
