"""What a click on the world changes."""

import numpy as np

from dopascope import navigation
from dopascope.navigation.parameters import PLATFORM_REACH
from dopascope.navigation.squares import name_square, name_squares, read_square, read_squares
from dopascope_app.lessons.navigation.view import NavigationView


def place(
    params: navigation.Parameters, view: NavigationView, x: float, y: float
) -> dict[str, object]:
    """A click that would put one thing on top of the start or a goal changes nothing."""
    if params.world == "pool":
        # A platform that moves ends up opposite, and the click says where it ends up.
        side = -1 if params.moves else 1
        point = side * np.clip([x, y], -PLATFORM_REACH, PLATFORM_REACH).round(2) + 0.0
        return dict(zip(("platform_x", "platform_y"), point.tolist(), strict=True))
    square = round(x), round(y)
    taken = {read_square(getattr(params, key)) for key in params.marked}
    if square in taken or not 0 <= min(square) <= max(square) < params.size:
        return {}
    walls = read_squares(params.walls)
    if view.place == "wall":
        return {"walls": name_squares(walls ^ {square})}
    key = "new_goal" if view.place == "goal" and params.moves else view.place
    return {key: name_square(square), "walls": name_squares(walls - {square})}
