"""The swarm's learning curves, beside the example bee's."""

from collections.abc import Sequence

import numpy as np

from dopascope import bees
from dopascope_app.figures import palette
from dopascope_app.figures.axes import Axis
from dopascope_app.figures.crowd import Crowd, Curve, fitting_axis, probability_axis
from dopascope_app.figures.grid import Figure
from dopascope_app.figures.playback import by_frame, frame_number, text
from dopascope_app.lesson import Drawing, View

INKS = (palette.VALUE, palette.YELLOW)


def swaps(params: bees.Parameters) -> list[float]:
    """Where on the axis of visits the swap falls, if it falls within the run."""
    return [params.swap_after + 0.5] if 0 < params.swap_after < params.visits else []


def _figure(run: bees.Run, curves: Sequence[Curve], y: Axis) -> Figure:
    visit = np.arange(run.params.visits + 1.0)
    crowd = Crowd(run.params.runs, "bee", "bees", "visit", visit[1:])
    return crowd.draw(visit[-len(curves[0].spread.mean) :], curves, y, swaps(run.params))


def draw_choice(run: bees.Run, view: View) -> Drawing:
    curve = Curve("yellow", palette.YELLOW, run.p_yellow)
    template = "On visit {0} the mean chance of choosing yellow is {1}."
    caption = text(template, frame_number(), by_frame(run.p_yellow.mean))
    return Drawing(_figure(run, [curve], probability_axis("P(yellow)")), caption)


def draw_values(run: bees.Run, view: View) -> Drawing:
    values, indirect = run.action_value.starting_at(0), run.params.actor == "indirect"
    expected = np.pad(run.params.expected_reward(), ((1, 0), (0, 0)), "edge")
    curves = [
        Curve(name, INKS[at], values.column(at), expected[:, at] if indirect else None)
        for at, name in enumerate(bees.COLOURS)
    ]
    meaning = "learns the mean reward, which is dashed" if indirect else "is only a preference"
    caption = text(
        f"The action value m {meaning}. "
        "After visit {0} it is {1} for blue and {2} for yellow.",
        frame_number(),
        *map(by_frame, run.action_value.mean.T),
    )
    return Drawing(_figure(run, curves, fitting_axis(curves, "action value m")), caption)


def draw_visits(run: bees.Run, view: View) -> Drawing:
    visits = run.visits_to.starting_at(0)
    curves = [Curve(name, INKS[at], visits.column(at)) for at, name in enumerate(bees.COLOURS)]
    caption = text(
        "Of its first {0} visits, the average bee makes {1} to blue and {2} to yellow.",
        frame_number(),
        *map(by_frame, run.visits_to.mean.round(1).T),
    )
    return Drawing(_figure(run, curves, fitting_axis(curves, "visits")), caption)
