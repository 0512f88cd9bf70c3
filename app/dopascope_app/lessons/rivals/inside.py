"""What each theory holds inside one animal: values and beliefs in a trial, or causes over many."""

from itertools import cycle

import numpy as np

from dopascope import alignment, rivals
from dopascope.arrays import Floats
from dopascope.experience import REWARD
from dopascope.experience.events import step_at
from dopascope.rivals.animal import Animal
from dopascope.rivals.traces import Trace
from dopascope.theories import Quantity
from dopascope_app.figures import palette
from dopascope_app.figures.axes import axis, extent
from dopascope_app.figures.crowd import count_axis
from dopascope_app.figures.design import short_name
from dopascope_app.figures.grid import Figure, plain
from dopascope_app.figures.labels import label_ends
from dopascope_app.lesson import Drawing, picked
from dopascope_app.lessons.rivals.view import (
    COLOURS,
    RivalsView,
    mark_events,
    trace_names,
)

_MOST_POINTS, _MOST_CURVES = 80, 9


def draw(run: rivals.Run, view: RivalsView) -> Drawing:
    trace = picked(run.traces, view.trials)
    animals, choices = run.examples(trace.condition.group), {"trials": trace_names(run)}
    held = [list(animal.signals.inside.values()) for animal in animals]
    # The dashboard has room for each theory's first quantity, and those that fit in a trial.
    if not view.focus:
        held = [[q for at, q in enumerate(own) if not at or q.along == "step"] for own in held]
    columns = [
        index for index, own in enumerate(held) if own and not animals[index].signals.diverged
    ]
    if not columns:
        return Drawing(None, "These theories show nothing of what they hold.", choices=choices)
    rows = max(len(held[index]) for index in columns)
    margin = (38, 52, 38, 42)
    figure = Figure(rows, len(columns), gap=(78, 64), margin=margin, min_row=60)
    for column, index in enumerate(columns):
        for row, quantity in enumerate(held[index]):
            x, curves = _curves(run, trace, animals[index], quantity)
            in_trial = quantity.along == "step"
            along = (
                axis((x[0], x[-1]), "time (s)", nticks=5)
                if in_trial
                else count_axis(x[-1], "trial")
            )
            height = (rows if len(held[index]) == 1 else 1, 1)
            y = axis(extent(curves), pad=0.05, nticks=5, zeroline=True)
            cell = figure.cell(row, column, x=along, y=y, span=height)
            owner = (
                f'<span style="color:{COLOURS[index]}"><b>{short_name(run.theories[index].title)}'
            )
            title = f"{owner}</b></span><br>" * (row == 0) + plain(quantity.title)
            cell.given.note(0, 1, title, xanchor="left", yanchor="bottom", align="left", xshift=-20)
            if in_trial:
                mark_events(cell, trace.condition)
            inks = [COLOURS[index]] if len(curves) == 1 else _inks(quantity)
            named = list(zip(map(short_name, quantity.labels), inks, curves, strict=False))
            for name, ink, curve in named:
                cell.line(x, curve, ink, name)
            if len(named) > 1:
                label_ends(cell, [(name, ink, curve[-1]) for name, ink, curve in named])
    caption = "This is one animal. Curves within a trial are means over this type's last trials."
    return Drawing(figure, caption, choices=choices)


def _inks(quantity: Quantity) -> list[str]:
    others = cycle(palette.SERIES[3:])
    return [palette.REWARD if label == REWARD else next(others) for label in quantity.labels]


def _curves(
    run: rivals.Run, trace: Trace, animal: Animal, quantity: Quantity
) -> tuple[Floats, Floats]:
    """x [point] and y [curve, point]: through the trace's trials, or over all of the group's."""
    values = quantity.values[:, :_MOST_CURVES]
    if quantity.along == "step":
        step = animal.signals.time_step or animal.time_step
        lags = np.arange(round(trace.time[0] / step), round(trace.time[-1] / step) + 1)
        starts = step_at(trace.onsets[0][-run.params.averaged_trials :], step) + lags[0]
        sums = [alignment.windows(curve, starts, len(lags)).sum(axis=0) for curve in values.T]
        return lags * step, np.array(sums) / max(len(starts), 1)
    trials = len(animal.timetable.onset)
    if quantity.along == "event":
        x = np.searchsorted(animal.timetable.onset, animal.experience.time, "right").astype(float)
    else:
        x = np.linspace(0, trials, len(values))
    if not len(x):
        return np.array([0.0, trials]), np.zeros((values.shape[1], 2))
    firsts = np.unique(np.linspace(0, len(x), _MOST_POINTS, endpoint=False).astype(int))
    counts = np.diff(firsts, append=len(x))
    return np.add.reduceat(x, firsts) / counts, np.add.reduceat(values, firsts).T / counts
