"""The example actor-critic's v and δ at each step of the player's trial, and the rule at work."""

import numpy as np

from dopascope import navigation
from dopascope.arrays import Floats
from dopascope_app.figures import palette
from dopascope_app.figures.axes import axis, extent, hidden, level_axis
from dopascope_app.figures.blocks import Formula, Term
from dopascope_app.figures.grid import Figure
from dopascope_app.figures.playback import by_frame, frame_number, sliced, text
from dopascope_app.figures.sketch import without_dust
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.navigation import scenery
from dopascope_app.lessons.navigation.view import NavigationView, per_trial


def draw(run: navigation.Run, view: NavigationView) -> Drawing:
    learning = run.learners["actor_critic"]
    deltas, expected = learning.example.teaching, learning.example.expected
    assert expected is not None
    steps = learning.steps[0]
    of_trial = per_trial(steps)
    taken = sliced(np.arange(1.0, steps.max() + 1), steps)
    values, every_delta = np.concatenate(expected)[:, 0], np.concatenate(deltas)
    figure = Figure((1, 1.5), gap=(0, 10), margin=(22, 14, 38, 52), compare_beside=True)
    # A search is tens of times longer than a learned path, so this axis follows the trial.
    reach = by_frame(np.column_stack([np.full(len(steps), 0.4), steps + 0.6]).tolist())
    ticks = by_frame(["linear" if count < 10 else "auto" for count in steps])
    x = {"title": {"text": "step"}, "range": reach, "tickmode": ticks, "dtick": 1}
    y = level_axis(extent(values, 1), "v(s)", tickvals=[0, 1], zeroline=True)
    cell = figure.cell(0, x=hidden(x), y=y)
    cell.title(text("Actor-critic, trial {0}", frame_number()), "Actor-critic")
    cell.bars(taken, of_trial(values), palette.translucent(palette.VALUE, 0.6), "v")
    errors = of_trial(every_delta)
    y = axis(extent(every_delta, 1), "δ", pad=0.05, zeroline=True, tickvals=[-1, 0, 1])
    marker = scenery.error_colours(errors)
    figure.cell(1, x=x, y=y).bars(taken, errors, palette.DELTA, "δ", marker=marker)

    largest = [int(np.abs(delta).argmax()) for delta in deltas]
    worst = np.array([delta[at] for delta, at in zip(deltas, largest, strict=True)])
    reading = "On trial {0} the largest δ is {1}. The sum above shows where it comes from."
    caption = text(reading, frame_number(), by_frame(without_dust(worst)))
    return Drawing(figure, caption, [_rule(run, expected, largest)])


def _rule(run: navigation.Run, expected: list[Floats], at: list[int]) -> Formula:
    learning = run.learners["actor_critic"]
    delta, values = (
        np.array([trial[step] for trial, step in zip(record, at, strict=True)])
        for record in (learning.example.teaching, expected)
    )
    step = np.array(at) + 1
    reward = (learning.reached[0] & (step == learning.steps[0])).astype(np.float64)
    return Formula(
        [
            Term(
                "δ", text("step {0}", by_frame(step)), by_frame(without_dust(delta)), palette.DELTA
            ),
            "=",
            Term("r", "reward", by_frame(reward), palette.REWARD),
            "+",
            Term("γ", "discount", run.params.step_discount),
            "×",
            Term("v(s′)", "next place", by_frame(values[:, 1]), palette.VALUE),
            "−",
            Term("v(s)", "this place", by_frame(values[:, 0]), palette.VALUE),
        ]
    )
