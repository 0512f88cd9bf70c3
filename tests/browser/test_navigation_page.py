import random

import pytest

from dopascope.navigation.squares import read_squares
from dopascope_app import query
from tests.support.browsing import (
    PHONE,
    PROJECTOR,
    full_link,
    open_view,
    set_value,
    settle,
    traces,
    unfold,
    updating,
)

# The screen position of a point on the first of the three maps.
POSITION = """(plot, [x, y]) => {
  const { xaxis, yaxis } = plot._fullLayout;
  const box = plot.getBoundingClientRect();
  return [box.left + xaxis._offset + xaxis.c2p(x), box.top + yaxis._offset + yaxis.c2p(y)];
}"""


def press(page, x, y):
    with updating(page):
        page.mouse.click(*page.eval_on_selector("[data-figure=world]", POSITION, [x, y]))


def test_clicks_build_a_world_that_the_link_reproduces(visit):
    page = visit("navigation")
    press(page, 2, 1)
    with updating(page):
        page.locator("[data-param=place]").get_by_text("Goal").first.click()
    press(page, 4, 0)
    assert "walls=c2-c4" in full_link(page)
    assert "&goal=e1" in full_link(page)
    assert traces(visit(page.url), "world") == traces(page, "world")


@pytest.mark.slow
def test_taps_land_on_their_squares_at_every_size_and_nothing_moves_the_map(visit):
    page, rng = visit("navigation", PHONE), random.Random(0)
    for size in range(2, 21):
        world = f"size={size}&start=a1&goal=b1&walls=&trials=2&runs=1&preset=three-learners"
        open_view(page, f"navigation?{world}")
        corner, walls = page.eval_on_selector("[data-figure=world]", POSITION, [0, 0]), set()
        # The last tap comes back to a square, as quickly as a double click would.
        squares = [(rng.randrange(size), rng.randrange(1, size)) for _ in range(3)]
        for x, y in [*squares, squares[-1]]:
            off_centre = [x + rng.uniform(-0.42, 0.42), y + rng.uniform(-0.42, 0.42)]
            page.touchscreen.tap(
                *page.eval_on_selector("[data-figure=world]", POSITION, off_centre)
            )
            walls ^= {(x, y)}
        settle(page)
        assert read_squares(query.split(full_link(page))["walls"]) == walls
        assert page.eval_on_selector("[data-figure=world]", POSITION, [0, 0]) == corner


@pytest.mark.parametrize("size", [PHONE, PROJECTOR])
def test_a_notice_leaves_the_map_in_place(visit, size):
    page = visit("navigation?walls=c2-c5&preset=three-learners", size)
    before = page.locator("[data-figure=world]").bounding_box()
    press(page, 2, 0)
    assert "No path" in page.inner_text("#notices")
    assert page.locator("[data-figure=world]").bounding_box() == before


def test_the_goal_can_move_after_its_square_was_built_over(visit):
    page = visit("navigation?walls=d1&preset=the-goal-moves&move_after=0&new_goal=d1")
    set_value(page, "move_after", 5)
    assert "move_after=5&new_goal=c1" in full_link(page)
    press(page, 3, 0)
    assert "walls=&move_after=5&new_goal=d1" in full_link(page)


def test_typed_walls_can_cut_the_goal_off_or_all_go(visit):
    page = visit("navigation")
    unfold(page)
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
