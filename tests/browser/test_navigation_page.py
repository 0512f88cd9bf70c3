from tests.support.browsing import PHONE, set_value, settle, traces, updating

# The screen position of a point on the first of the three maps.
POSITION = """(plot, [x, y]) => {
  const { xaxis, yaxis } = plot._fullLayout;
  const box = plot.getBoundingClientRect();
  return [box.left + xaxis._offset + xaxis.c2p(x), box.top + yaxis._offset + yaxis.c2p(y)];
}"""


def press(page, x, y, using=None):
    with updating(page):
        (using or page.mouse.click)(*page.eval_on_selector("[data-figure=world]", POSITION, [x, y]))


def test_clicks_build_a_world_that_the_link_reproduces(visit):
    page = visit("navigation")
    press(page, 2, 1)
    with updating(page):
        page.locator("[data-param=place]").get_by_text("Goal").first.click()
    press(page, 4, 0)
    assert "walls=c2-c4" in page.url
    assert "&goal=e1" in page.url
    assert traces(visit(page.url), "world") == traces(page, "world")


def test_a_tap_places_a_wall_on_a_phone(visit):
    page = visit("navigation", PHONE)
    press(page, 1, 3, using=page.touchscreen.tap)
    assert "walls=b4-c4,c3" in page.url


def test_typed_walls_can_cut_the_goal_off_or_all_go(visit):
    page = visit("navigation")
    page.click("[data-action=unfold]")
    set_value(page, "walls", "c1-c5")
    assert "No path leads from a4" in page.inner_text("#notices")
    set_value(page, "walls", "")
    assert "No path" not in page.inner_text("#notices")
    assert "shortest path takes 4 steps" in visit(page.url).inner_text("#panels")


def test_stepping_redraws_the_map_and_the_path_without_the_server(visit):
    page = visit("navigation?preset=first-reward")
    first = traces(page, "world")[0]["z"]
    assert sum(value > 0 for row in first for value in row) == 1
    for _ in range(9):
        page.keyboard.press("ArrowRight")
    settle(page)
    assert sum(value > 0 for row in traces(page, "world")[0]["z"] for value in row) > 3
    assert traces(page, "errors")[1]["y"][0] > 0
    assert sum("/live/" in url for url in page.requested) == 1
