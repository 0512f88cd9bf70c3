"""Each cue's weight over trials, growing as the player moves."""

import numpy as np

from dopascope.conditioning import Run
from dopascope.conditioning.results import GroupResult
from dopascope_app.figures import palette
from dopascope_app.figures.axes import extent
from dopascope_app.figures.blocks import sentence
from dopascope_app.figures.design import short_name
from dopascope_app.figures.grid import Cell
from dopascope_app.figures.labels import label_ends
from dopascope_app.figures.playback import Moving, by_frame, sliced, text
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.conditioning import rule
from dopascope_app.lessons.conditioning.view import (
    ConditioningView,
    amounts,
    cue_colour,
    every_result,
    group_choices,
    is_covered,
    small_multiples,
    to_scale,
)

_MOST_CUES_NAMED = 4


def draw(run: Run, view: ConditioningView) -> Drawing:
    results = every_result(run)
    span = extent(amounts(run), *(part for group in results for part in group.weights))
    figure, cells = small_multiples(run, span, "weight w", run.design.cues)
    room = 0.07 if len(figure.grid.rows) == 1 else 0.19
    for cell, group in zip(cells, results, strict=True):
        _curves(cell, run, group)
        finals = zip(group.cues, group.weights.mean[-1], strict=True)
        label_ends(
            cell,
            [(short_name(cue), cue_colour(run, cue), w) for cue, w in finals],
            group.trials,
            room,
        )
    chosen = view.chosen(run.groups)
    worked = rule.worked(chosen)
    return Drawing(figure, _reading(run, chosen), worked, choices=group_choices(run))


def _is_solved(run: Run, group: GroupResult) -> bool:
    """The closed form is drawn for all of a model's groups or none, so that they look alike."""
    return all(each.analytic for each in run.results[group.model])


def _stretch(group: GroupResult, cue: str) -> slice:
    """A curve starts with the phase that brings its cue."""
    phases = group.schedule.group.phases
    starts = (
        start
        for start, phase in zip(group.schedule.phase_bounds, phases, strict=False)
        if any(cue in trial.cues for _, trial in phase.blocks)
    )
    return slice(min(next(starts, 0), group.trials), None)


def _curves(cell: Cell, run: Run, group: GroupResult) -> None:
    trials = np.arange(group.trials + 1)
    analytic = group.analytic if _is_solved(run, group) else None
    for index, cue in enumerate(group.cues):
        stretch, colour = _stretch(group, cue), cue_colour(run, cue)
        x, weight = trials[stretch], group.weight(cue).at(stretch)
        ends = (trials[1:] + 1 - stretch.start).clip(0)
        grown = sliced(x.astype(float), ends)
        if group.runs > 1:
            cell.band(x, weight.low, weight.high, colour)
            example = sliced(weight.example, ends)
            cell.line(grown, example, colour, f"{cue}, one animal", width=0.8, compared=False)
        else:
            cell.line(x, weight.mean, palette.translucent(colour, 0.2), compared=False)
        under = analytic or is_covered(group.weights.mean, index)
        shade = palette.translucent(colour, 0.6) if under else colour
        cell.line(grown, sliced(weight.mean, ends), shade, cue, width=5 if under else 2.2)
    if analytic:
        cell.line(trials, analytic.mean, palette.INK, dash="dash", width=1.4, compared=False)


def _reading(run: Run, group: GroupResult) -> Moving:
    """The followed group's weights on the player's trial, under each model."""
    number = run.groups.index(group)
    values: list[Moving | str] = [by_frame(np.arange(1, group.trials + 1)), group.name]
    readings = []
    for groups in run.results.values():
        own, named = groups[number], []
        for cue, weights in zip(own.cues[:_MOST_CUES_NAMED], own.weights.mean.T, strict=False):
            named.append(f"{{{len(values)}}} = {{{len(values) + 1}}}")
            values += [cue, by_frame(to_scale(weights[1:], run))]
        more = " and more" * (len(own.cues) > _MOST_CUES_NAMED)
        under = f" ({{{len(values)}}})" * (len(run.results) > 1)
        values.append(own.theory.title)
        readings.append(", ".join(named) + more + under)
    notes = []
    if any(_is_solved(run, each) for each in every_result(run)):
        notes.append("the dashed line is the closed form")
    if (runs := max(each.runs for each in run.groups)) > 1:
        notes.append(
            f"thin lines are one animal, thick ones the mean of {runs}, and bands the middle 80%"
        )
    reach = max(phase.trials for each in run.design.groups for phase in each.phases)
    notes += [groups[0].theory.advice(reach) for groups in run.results.values()]
    return text(sentence(f"After trial {{0}}, “{{1}}” has {' or '.join(readings)}", notes), *values)
