"""The responses to one cue and to its outcome, from the first trial to the last."""

from collections import defaultdict

import numpy as np

from dopascope import rivals
from dopascope.experience import OMISSION
from dopascope.rivals.responses import Response
from dopascope_app.figures import palette
from dopascope_app.figures.axes import axis, extent, unlabelled
from dopascope_app.figures.blocks import sentence
from dopascope_app.figures.crowd import count_axis
from dopascope_app.figures.design import short_name
from dopascope_app.figures.grid import Figure
from dopascope_app.lesson import Drawing, picked
from dopascope_app.lessons.rivals.view import (
    RivalsView,
    amount,
    bounds,
    draw_theories,
    name_theories,
    spread_note,
)

_MOST_EVENTS = 3


def draw(run: rivals.Run, view: RivalsView) -> Drawing:
    by_cues = defaultdict[str, list[Response]](list)
    for response in run.responses:
        by_cues[response.condition.cues].append(response)
    if not by_cues:
        return Drawing(None, "Nothing happens in this design, so there is no response to follow.")
    shown = by_cues[picked(list(by_cues), view.cue)]
    groups = list(dict.fromkeys(each.condition.group for each in shown))
    events = _events(shown)
    shown = [each for each in shown if each.event in events]
    lengths = [run.groups[group].schedule.group.trials for group in groups]
    is_shared = len(set(lengths)) == 1
    gap = (30, 28 if is_shared else 46)
    figure = Figure(len(groups), len(events), gap=gap, margin=(38, 16, 38, 50), min_row=60)
    # A band's rare extremes are left off the axis, or they would flatten the means.
    edges = np.concatenate([edge.ravel() for each in shown for edge in bounds(each.course)])
    heights = extent(np.quantile(edges, [0.02, 0.98]), *(each.course.mean for each in shown))
    y = axis(heights, "dopamine", pad=0.05, nticks=5, zeroline=True)
    for row, (group, length) in enumerate(zip(groups, lengths, strict=True)):
        is_last = group == groups[-1]
        x = count_axis(length + 0.5 * (length < 20), "trial" * is_last) | {
            "nticks": 7 - len(events)
        }
        for column, event in enumerate(events):
            along = x if is_last or not is_shared else unlabelled(x)
            cell = figure.cell(row, column, x=along, y=unlabelled(y) if column else y)
            whose = f"{short_name(run.groups[group].name)}: " * (len(run.groups) > 1 and not column)
            title = f"{whose}at <b>{short_name(event)}</b>"
            cell.given.note(0, 1, title, xanchor="left", yanchor="bottom")
            for bound in run.groups[group].schedule.phase_bounds[1:-1]:
                cell.event(bound + 0.5, bound + 0.5, palette.MUTED)
            own = [each for each in shown if (each.condition.group, each.event) == (group, event)]
            for each in own:
                draw_theories(run, cell, each.trials, each.course)
            if not own:
                cell.given.note(0.5, 0.75, "none", palette.MUTED)
            if not (row or column):
                name_theories(run, cell, 19)
    final = [each for each in shown if each.event == events[0]][-1]
    ends = " and ".join(
        f"{amount(run, mean)} under {theory.title}"
        for theory, mean in zip(run.theories, final.late.mean, strict=True)
    )
    where = f" in {final.condition.group_name}" * (len(run.groups) > 1)
    if len(final.condition.schedule.group.phases) > 1:
        where += f" in phase {final.condition.phase + 1}"
    over = f"over up to {run.params.averaged_trials:,} of the last trials"
    caption = sentence(
        f"Dopamine at {final.event}{where} averages {ends}", [over, spread_note(run)]
    )
    return Drawing(figure, caption, choices={"cue": list(by_cues)})


def _events(responses: list[Response]) -> list[str]:
    """The first cue and the outcomes or, if there is room, every event."""
    cues = list(dict.fromkeys(each.event for each in responses if each.is_cue))
    outcomes = list(dict.fromkeys(each.event for each in responses if not each.is_cue))
    outcomes.sort(key=lambda name: name.startswith(OMISSION))
    kept = np.linspace(0, len(cues) - 1, min(max(_MOST_EVENTS - len(outcomes), 1), len(cues)))
    return [*(cues[round(at)] for at in kept), *outcomes][:_MOST_EVENTS]
