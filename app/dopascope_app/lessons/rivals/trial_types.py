"""For each trial type of each group, the recording that each theory predicts."""

import math

from dopascope import rivals
from dopascope.rivals.traces import Trace
from dopascope_app.figures import palette
from dopascope_app.figures.axes import axis, extent, unlabelled
from dopascope_app.figures.blocks import sentence
from dopascope_app.figures.design import short_name
from dopascope_app.figures.grid import Figure
from dopascope_app.lesson import Drawing, picked
from dopascope_app.lessons.rivals.view import (
    RivalsView,
    bounds,
    draw_theories,
    mark_events,
    name_theories,
    outcome_of,
    spread_note,
)

_PER_PAGE = 4


def draw(run: rivals.Run, view: RivalsView) -> Drawing:
    def phases_to_come(trace: Trace) -> int:
        return len(trace.condition.schedule.group.phases) - trace.condition.phase

    ranked = sorted(run.traces, key=phases_to_come)
    pages = [ranked[at : at + _PER_PAGE] for at in range(0, len(ranked), _PER_PAGE)]
    shown = picked(pages, view.types)
    columns = min(len(shown), 2)
    rows = math.ceil(len(shown) / columns)
    figure = Figure(rows, columns, gap=(16, 42), margin=(52, 10, 38, 46), min_row=56)
    x = axis(
        (shown[0].time[0], max(each.time[-1] for each in shown)), "time in trial (s)", nticks=6
    )
    heights = [edge for each in shown for edge in bounds(each.recording)]
    is_rate = run.params.recording == "spikes"
    y = axis(extent(*heights), "Hz" if is_rate else "sensor", pad=0.04, nticks=4, zeroline=True)
    for index, trace in enumerate(shown):
        row, column = divmod(index, columns)
        is_lowest = index + columns >= len(shown)
        axes = {"x": x if is_lowest else unlabelled(x), "y": unlabelled(y) if column else y}
        cell = figure.cell(row, column, x=axes["x"], y=axes["y"])
        cell.given.note(0, 1, _title(run, trace), xanchor="left", yanchor="bottom", align="left")
        mark_events(cell, trace.condition)
        draw_theories(run, cell, trace.time, trace.recording)
        if not index:
            name_theories(run, cell, 33)
    names = [
        f"{_PER_PAGE * at + 1} to {_PER_PAGE * at + len(page)} of {len(ranked)}"
        for at, page in enumerate(pages)
    ]
    what = "simulated firing" if is_rate else "a simulated sensor"
    more = f"these are types {picked(names, view.types)}" if len(pages) > 1 else ""
    last = f"This is {what}, over each type's last {run.params.averaged_trials} trials"
    return Drawing(figure, sentence(last, [spread_note(run), more]), choices={"types": names})


def _title(run: rivals.Run, trace: Trace) -> str:
    condition = trace.condition
    where = [short_name(condition.group_name)] * (len(run.groups) > 1)
    where += [f"phase {condition.phase + 1}"] * (len(condition.schedule.group.phases) > 1)
    name = short_name(
        condition.name.replace("-", "−") if trace.rewarded is None else condition.cues
    )
    above = f'<span style="color:{palette.MUTED}">{", ".join(where)}</span><br>' * bool(where)
    return f"{above}<b>{name}</b>{outcome_of(trace)}"
