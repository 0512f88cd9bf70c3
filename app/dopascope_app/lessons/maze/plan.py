"""The maze from above, with the example rat's values, policy and latest move."""

import numpy as np

from dopascope import maze
from dopascope.arrays import Floats
from dopascope_app.figures import palette, sketch
from dopascope_app.figures.blocks import Formula, Term, number
from dopascope_app.figures.grid import Cell, Figure
from dopascope_app.figures.playback import by_frame, text
from dopascope_app.lesson import Drawing, View
from dopascope_app.lessons.maze.curves import INKS

_JUNCTIONS = np.array([0, -2.5 + 1.7j, 2.5 + 1.7j])
_SIDES = np.array([-1, 1])
_HALF_WIDTH, _RADIUS = 0.42, 0.52
_ARM, _EXIT_HEIGHT, _ENTRANCE = 1.65, 3.3, -0.9


def _routes() -> sketch.Points:
    """Each move's start, corner and end, as [junction, action, point]."""
    exits = _JUNCTIONS.real[1:, None] + _ARM * _SIDES + 1j * _EXIT_HEIGHT
    ends = np.vstack([_JUNCTIONS[1:], exits])
    starts = np.broadcast_to(_JUNCTIONS[:, None], ends.shape)
    return np.stack([starts, ends.real + 1j * starts.imag, ends], axis=-1)


def _walls() -> sketch.Points:
    """The outline of the corridors, from one side of the entrance round to the other."""
    half, x, y, top = _HALF_WIDTH, _JUNCTIONS[2].real, _JUNCTIONS[2].imag, _EXIT_HEIGHT + 0.4
    outer, inner = x + _ARM, x - _ARM
    across = [half, x + half, outer + half, outer - half, inner + half, inner - half, x - half]
    up = [_ENTRANCE, -half, y - half, top, y + half, top, y - half, half]
    right = np.repeat(across, 2) + 1j * np.repeat(up, 2)[1:-1]
    return np.concatenate([right, -right.conj()[::-1]])


_ROUTES, _WALLS = _routes(), _walls()


def draw(run: maze.Run, view: View) -> Drawing:
    figure = Figure(margin=(2, 6, 2, 6), min_row=190, compare_beside=True)
    cell = sketch.canvas(figure, (-4.7, 4.7), (_ENTRANCE - 0.1, _EXIT_HEIGHT + 0.5))
    moves = run.moves
    sketch.shape(cell.given, *sketch.xy(_WALLS), palette.translucent(palette.FAINT, 0.55))
    cell.given.line(*sketch.xy(_WALLS), palette.MUTED, width=2)
    _move(cell, moves)
    for at in range(len(maze.JUNCTIONS)):
        _junction(cell.given, at, moves.values[:-1, at], moves.p_left[:-1, at])
    for end, reward in zip(_ROUTES[1:, :, -1].ravel(), run.params.reward().T[1:].flat, strict=True):
        colour = palette.REWARD if reward > 0 else palette.DELTA if reward else palette.MUTED
        cell.given.label(end.real, end.imag, f"<b>{number(reward)}</b>", colour, size=16)
    trial = by_frame(np.arange(len(moves.delta)) // 2 + 1)
    turn = by_frame(maze.ACTIONS, moves.action), by_frame(maze.JUNCTIONS, moves.junction)
    story = text("Trial {0}: {1} at {2}", trial, *turn)
    cell.label(-4.6, -0.78, story, palette.DELTA, size=13, xanchor="left")
    caption = text(
        "This move gives δ = {0:+}. Circles show the values before it, and arrows the policy.",
        by_frame(sketch.without_dust(moves.delta)),
    )
    return Drawing(figure, caption, [_rule(run)])


def _move(cell: Cell, moves: maze.Moves) -> None:
    """The corridor just taken lights up, with the rat near its end."""
    routes = _ROUTES.reshape(-1, 3)
    route = 2 * moves.junction + moves.action
    side = np.tile(_SIDES, 3)[:, None]
    edge = _HALF_WIDTH * np.hstack([0 * side - 1j, side - 1j, side + 0.95j])
    inner = _HALF_WIDTH * np.hstack([0 * side + 1j, -side + 1j, -side + 0.95j])
    x, y = sketch.xy(np.hstack([routes + edge, (routes + inner)[:, ::-1]]))
    sketch.shape(
        cell, by_frame(x, route), by_frame(y, route), palette.translucent(palette.DELTA, 0.2)
    )
    turn = sketch.circle(1.0, 25)
    body = 0.15 * turn.real * (1 - 0.45 * turn.imag) + 0.27j * turn.imag
    tail = np.linspace(0, 1, 9)
    parts = (
        body,
        sketch.circle(0.07, 13) - 0.12 + 0.1j,
        sketch.circle(0.07, 13) + 0.12 + 0.1j,
        np.pad(0.06 * np.sin(6 * tail) - 1j * (0.25 + 0.3 * tail), (0, 8), "reflect"),
    )
    standing = routes[:, 2:] - np.repeat([0.92j, 0.58j, 0.58j], 2)[:, None]
    for part in parts:
        x, y = sketch.xy(standing + part)
        sketch.shape(cell, by_frame(x, route), by_frame(y, route), palette.INK, palette.INK)


def _junction(cell: Cell, at: int, value: Floats, p_left: Floats) -> None:
    """Before the first move, these are what the rat starts with."""
    centre, ink = complex(_JUNCTIONS[at]), INKS[at]
    for side, chance in zip(_SIDES, (p_left, 1 - p_left), strict=True):
        along = centre.real + side * np.array([0.55, 1, 1, 1.35, 1, 1, 0.55])
        shaft = 0.22 * chance[:, None] * np.array([1, 1, 1, 0, -1, -1, -1])
        barbs = (0.06 + 0.1 * chance[:, None]) * np.array([0, 0, 1, 0, -1, 0, 0])
        sketch.shape(cell, along, by_frame(centre.imag + shaft + barbs), ink)
        beside = centre + side * 1.05 - 0.66j if at else side * 1.05 + 0.66j
        cell.label(beside.real, beside.imag, sketch.percent(chance), ink)
    sketch.shape(cell, *sketch.xy(centre + sketch.circle(_RADIUS)), palette.PAPER, ink, width=2)
    cell.label(centre.real, centre.imag, text("{0}", by_frame(sketch.rounded(value))), ink, size=14)
    cell.label(centre.real, centre.imag + 0.8, f"<b>{maze.JUNCTIONS[at]}</b>", ink, size=15)


def _rule(run: maze.Run) -> Formula:
    moves, delta = run.moves, sketch.without_dust(run.moves.delta)
    here = [f"v({name})" for name in maze.JUNCTIONS]
    following = by_frame([*here[1:], "v(exit)"], np.where(moves.junction, 2, moves.action))
    return Formula(
        [
            Term("r", "reward", by_frame(moves.reward), palette.REWARD),
            "+",
            Term("γ", "discount", run.params.discount),
            "×",
            Term(following, "next", by_frame(moves.next_value), palette.VALUE),
            "−",
            Term(by_frame(here, moves.junction), "here", by_frame(moves.value), palette.VALUE),
            "=",
            Term("δ", "error", text("{0:+}", by_frame(delta)), palette.DELTA),
        ]
    )
