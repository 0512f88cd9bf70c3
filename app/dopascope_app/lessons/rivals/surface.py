"""One animal's dopamine over time and trials."""

import numpy as np

from dopascope import rivals
from dopascope_app.figures import palette
from dopascope_app.figures.axes import extent, unlabelled
from dopascope_app.figures.design import short_name
from dopascope_app.figures.grid import Figure
from dopascope_app.figures.landscape import Landscape
from dopascope_app.lesson import Drawing, picked
from dopascope_app.lessons.rivals.view import COLOURS, RivalsView, events, trace_names


def draw(run: rivals.Run, view: RivalsView) -> Drawing:
    trace = picked(run.traces, view.trials)
    condition, examples = trace.condition, run.examples(trace.condition.group)
    onsets = trace.onsets[0]
    titles = [theory.title for theory in run.theories]
    choices = {"trials": trace_names(run), "shown": ["all"] if view.flat else titles}
    if not onsets.size:
        return Drawing(None, "The first animal met no such trial.", choices=choices)
    animals = examples if view.flat else [picked(examples, view.shown)]
    tables = [animal.around(onsets, trace.time[0], trace.time[-1]) for animal in animals]
    # Three maps side by side have no room to name the outcomes, whose lines keep their colours.
    marks = [
        each if len(tables) < 3 or each.colour == palette.STIMULUS else each._replace(label="")
        for each in events(condition)
    ]
    landscapes = [
        Landscape(table, trace.time, marks, "DA", time_title="time (s)") for table in tables
    ]
    caption = f"One animal had these {len(onsets):,} trials.{landscapes[0].thinning_note}"
    if not view.flat:
        return Drawing(landscapes[0].draw(flat=False), caption, choices=choices)
    figure = Figure(1, len(tables), gap=(12, 48), margin=(36, 62, 40, 52), compare_beside=True)
    reach = float(np.abs(extent(*tables)).max())
    for column, (landscape, title) in enumerate(zip(landscapes, titles, strict=True)):
        cell = landscape.heatmap(figure, 0, column, reach, key=column == len(tables) - 1)
        name = f"<b>{short_name(title)}</b>"
        cell.given.note(0.5, 1, name, COLOURS[column], yanchor="bottom", yshift=16)
        if column:
            side = f"yaxis{cell.y[1:]}"
            figure.layout[side] = unlabelled(figure.layout[side])
    return Drawing(figure, caption, choices=choices)
