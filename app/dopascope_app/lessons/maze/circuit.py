"""The same δ reaching the critic and the actor, labelled with where each may lie in the brain."""

import numpy as np

from dopascope import maze
from dopascope.arrays import Floats
from dopascope_app.figures import palette, sketch
from dopascope_app.figures.blocks import Formula, Term
from dopascope_app.figures.grid import Cell, Figure
from dopascope_app.figures.playback import Moving, by_frame, text
from dopascope_app.lesson import Drawing, View

_CRITIC, _ACTOR, _ERROR = -3.3 + 3.1j, 3.3 + 3.1j, 0.75j
_CAPTION = (
    "The brain regions are a hypothesis: dopamine carries one δ to both parts of the striatum."
)


def draw(run: maze.Run, view: View) -> Drawing:
    moves, learns = run.moves, run.params.learn_policy
    figure = Figure(margin=(2, 8, 2, 8), min_row=180, compare_beside=True)
    cell = sketch.canvas(figure, (-5.1, 5.1), (-0.1, 4.5), square=False)
    junction = by_frame(maze.JUNCTIONS, moves.junction)
    action = by_frame(maze.ACTIONS, moves.action)
    met = np.arange(len(moves.delta)), moves.junction
    chance, new_chance = (
        np.where(moves.action == maze.LEFT, table[met], 1 - table[met])
        for table in (moves.p_left, moves.p_left[1:])
    )
    delta = sketch.without_dust(moves.delta)
    acting = palette.INK if learns else palette.MUTED

    _box(cell, _CRITIC, 3.5, 2.6, "Critic", "ventral striatum", palette.VALUE)
    _change(cell, _CRITIC, text("v({0})", junction), moves.value, moves.values[1:][met])
    _box(cell, _ACTOR, 3.5, 2.6, "Actor" if learns else "Actor (off)", "dorsal striatum", acting)
    _change(cell, _ACTOR, text("P({0} at {1})", action, junction), chance, new_chance)
    error = text("δ = {0:+}", by_frame(delta))
    _box(cell, _ERROR, 3, 1.4, error, "dopamine", palette.DELTA)

    cell.label(0, 4.1, text("at {0}", junction), size=14)
    cell.label(0.6, 2.6, text("r = {0}", by_frame(moves.reward)), palette.REWARD)
    _wiring(cell.given, learns)
    return Drawing(figure, _CAPTION, [_rules(run.params, delta, 1 - chance)])


def _wiring(cell: Cell, learns: bool) -> None:
    for side in (-1, 1):
        sketch.arrow(cell, [0.6 * side + 4.1j, 1.55 * side + 4.1j], palette.MUTED)
    sketch.arrow(cell, [-1.55 + 2.3j, -0.6 + 2.3j, -0.6 + 1.45j], palette.VALUE)
    cell.label(-0.85, 2.6, "values", palette.VALUE)
    sketch.arrow(cell, [0.6 + 2.3j, 0.6 + 1.45j], palette.REWARD)
    for side, taught in ((-1, True), (1, learns)):
        path = [1.5 * side + 0.75j, 3.3 * side + 0.75j, 3.3 * side + 1.8j]
        colour = palette.DELTA if taught else palette.AXIS
        sketch.arrow(cell, path, colour, 3 if taught else 1)
    cell.label(-3, 0.4, "what to expect", palette.DELTA)
    cell.label(3, 0.4, "what to do", palette.DELTA if learns else palette.MUTED)


def _box(
    cell: Cell,
    centre: complex,
    width: float,
    height: float,
    name: str | Moving,
    region: str,
    ink: str,
) -> None:
    outline = sketch.xy(centre + sketch.box(width, height))
    sketch.shape(cell.given, *outline, palette.translucent(ink, 0.07), ink, width=1.5)
    top = centre.imag + height / 2
    at_first = {} if isinstance(name, str) else {"text": "δ"}
    cell.label(centre.real, top - 0.45, name, ink, size=16, at_first=at_first)
    cell.given.label(centre.real, top - 0.98, region, palette.MUTED)


def _change(cell: Cell, centre: complex, name: Moving, before: Floats, after: Floats) -> None:
    cell.label(centre.real, centre.imag - 0.38, name, size=13)
    numbers = text("{0} → {1}", by_frame(before), by_frame(after))
    cell.label(centre.real, centre.imag - 0.88, numbers, size=13)


def _rules(params: maze.Parameters, delta: Floats, doubt: Floats) -> Formula:
    rate, error = params.learning_rate, by_frame(delta)
    critic = text("{0} × {1} = {2:+}", rate, error, by_frame(rate * delta))
    parts: list[Term | str] = [Term("Δv = ε δ", "critic", critic, palette.VALUE)]
    if params.learn_policy:
        change = by_frame(rate * doubt * delta)
        actor = text("{0} × {1} × {2} = {3:+}", rate, by_frame(doubt), error, change)
        parts += ["and", Term("Δm = ε (1 − P) δ", "actor", actor)]
    return Formula(parts)
