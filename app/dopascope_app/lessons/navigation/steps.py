"""How long each learner takes on each trial, against the shortest path."""

import numpy as np

from dopascope import navigation
from dopascope_app.figures import palette
from dopascope_app.figures.axes import axis, extent, unlabelled
from dopascope_app.figures.blocks import sentence
from dopascope_app.figures.crowd import count_axis
from dopascope_app.figures.grid import Figure
from dopascope_app.figures.playback import by_frame, frame_number, text
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.navigation.view import (
    COLOURS,
    NAMES,
    NavigationView,
    best,
    duration,
    step_length,
)


def draw(run: navigation.Run, view: NavigationView) -> Drawing:
    params, unit = run.params, step_length(run.params)
    trials = np.arange(1.0, params.trials + 1)
    shortest = unit * np.array(run.shortest, dtype=np.float64)
    reachable = ~np.isnan(shortest)
    longest = max(each.steps.max() for each in run.learners.values())
    _, top = extent(unit * longest, shortest[reachable])
    # The label of the shortest path sits below its line, which is usually close to zero.
    y = axis((-0.1 * top, top), "steps" if params.world == "grid" else "time (s)", pad=0.02)
    figure = Figure(1, len(run.learners), gap=(18, 0))
    for column, name in enumerate(run.learners):
        x, colour = count_axis(params.trials, "trial"), COLOURS[name]
        cell = figure.cell(0, column, x=x, y=unlabelled(y) if column else y)
        cell.given.note(0, 1, NAMES[name], colour, xanchor="left", yanchor="bottom", size=13)
        mean, low, high, example = (unit * part for part in run.steps(name))
        cell.band(trials, low, high, colour)
        cell.line(trials, example, palette.MUTED, "one animal", width=0.8, compared=False)
        cell.line(trials, mean, colour, "mean", width=2.4)
        if reachable.any():
            line = trials[reachable], shortest[reachable]
            cell.line(*line, palette.INK, "shortest", width=1.2, dash="dash")
            if not column:
                cell.label(0, line[1].min(), "shortest", xanchor="left", yanchor="top", xshift=3)
        if params.moves:
            cell.event(params.move_after + 0.5, params.move_after + 0.5, palette.REWARD)
        cell.cursor(trials)
    notes = [f"thick lines are the mean of {params.runs} animals, and thin ones a single animal"]
    notes.append("the goal moves at the dotted line" * params.moves)
    means = [duration(run, steps) for steps in run.steps("actor_critic").mean.tolist()]
    reading = sentence("On trial {0} the actor-critics take {1}", notes)
    conclusion = f"In the end {best(run)}."
    return Drawing(figure, text(reading, frame_number(), by_frame(means)), conclusion=conclusion)
