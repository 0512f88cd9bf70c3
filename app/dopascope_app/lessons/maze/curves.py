"""The colony's learning curves, beside the example rat's."""

from collections.abc import Iterable, Sequence

import numpy as np

from dopascope import maze
from dopascope.arrays import Floats
from dopascope_app.figures import palette
from dopascope_app.figures.axes import Axis
from dopascope_app.figures.blocks import number
from dopascope_app.figures.crowd import Crowd, Curve, fitting_axis, probability_axis
from dopascope_app.figures.grid import Figure
from dopascope_app.figures.playback import Moving, by_frame, text
from dopascope_app.lesson import Drawing, View

INKS = (palette.VALUE, palette.CHANGE, palette.STIMULUS)


def listed(values: Iterable[float], digits: int = 3) -> str:
    """A number for each junction."""
    a, b, c = (number(value, digits) for value in values)
    return f"{a}, {b} and {c}"


def _playhead(run: maze.Run) -> Floats:
    """The trials done after each move."""
    return np.arange(1, 2 * run.params.trials + 1) / 2


def _figure(run: maze.Run, curves: Sequence[Curve], y: Axis) -> Figure:
    crowd = Crowd(run.params.runs, "rat", "rats", "trial", _playhead(run))
    return crowd.draw(np.arange(run.params.trials + 1.0), curves, y)


def _caption(run: maze.Run, curves: Sequence[Curve], reading: str) -> Moving:
    """`reading` has a place for the mean of each curve, counted from 1."""
    done = _playhead(run).astype(np.int64)
    means = (by_frame(curve.spread.mean, done) for curve in curves)
    return text(f"After trial {{0}}, {reading}.", by_frame(done), *means)


def draw_values(run: maze.Run, view: View) -> Drawing:
    values, learns = run.value.starting_at(run.moves.values[0]), run.params.learn_policy
    exact = run.best_value if learns else run.exact_value
    curves = [
        Curve(name, INKS[at], values.column(at), exact[at])
        for at, name in enumerate(maze.JUNCTIONS)
    ]
    target = "The best possible values" if learns else "The exact values"
    return Drawing(
        _figure(run, curves, fitting_axis(curves, "value v")),
        _caption(run, curves, "the mean values of A, B and C are {1}, {2} and {3}"),
        conclusion=f"{target}, drawn dashed, are {listed(exact)}.",
    )


def draw_policy(run: maze.Run, view: View) -> Drawing:
    p_left = run.p_left.starting_at(0.5)
    curves = [Curve(name, INKS[at], p_left.column(at)) for at, name in enumerate(maze.JUNCTIONS)]
    return Drawing(
        _figure(run, curves, probability_axis("P(left)")),
        _caption(run, curves, "the mean chance of turning left is {1} at A, {2} at B and {3} at C"),
    )


def draw_advice(run: maze.Run, view: View) -> Drawing:
    at_a, *beyond = run.exact_value
    exact = run.params.discount * np.array(beyond) - at_a
    curves = [
        Curve(name, INKS[at + 1], run.first_turn_delta.column(at), exact[at])
        for at, name in enumerate(maze.ACTIONS)
    ]
    left, right = map(number, exact)
    return Drawing(
        _figure(run, curves, fitting_axis(curves, "δ of the turn")),
        _caption(run, curves, "δ is {1} for left and {2} for right, though neither turn at A pays"),
        conclusion=f"The exact values would give {left} and {right}.",
    )
