"""δ on each trial, and for TD also within each trial."""

from typing import Any

import numpy as np

from dopascope.arrays import Ints
from dopascope.conditioning import Run
from dopascope.conditioning.parameters import STEPS_PER_SECOND
from dopascope.conditioning.results import GroupResult
from dopascope.experience import Timing
from dopascope_app.figures import palette
from dopascope_app.figures.axes import delta_time, extent
from dopascope_app.figures.blocks import sentence
from dopascope_app.figures.design import design_label
from dopascope_app.figures.grid import Cell
from dopascope_app.figures.landscape import Event, Landscape
from dopascope_app.figures.playback import by_frame, latest_of, text
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.conditioning.view import (
    ConditioningView,
    every_result,
    group_choices,
    learning_trials,
    longest,
    rounded,
    small_multiples,
    to_scale,
)

# More dots than this in a cell merge, and draw slowly.
_MOST_DOTS = 300


def draw_by_trial(run: Run, view: ConditioningView) -> Drawing:
    results = every_result(run)
    shown = [learning_trials(group) for group in results]
    span = extent(*(group.delta.example[at] for group, at in zip(results, shown, strict=True)))
    means = [group.delta.mean[_taught(group)] for group in results]
    figure, cells = small_multiples(run, extent(span, *means), "error δ")
    for cell, group in zip(cells, results, strict=True):
        _errors(cell, run, group)
    group = view.chosen(run.groups)
    taught = learning_trials(group)
    if not len(taught):
        return Drawing(figure, f"The group “{group.name}” has only probes, which teach nothing.")
    notes = list(dict.fromkeys(each.theory.wording.note for each in results))
    if any(each.runs > 1 for each in results):
        notes.append("orange is one animal, the line is the mean, and the band the middle 80%")
    latest = taught[latest_of(taught, group.trials)]
    numbers = by_frame(latest + 1), by_frame(to_scale(group.delta.example[latest], run))
    reading = sentence("In “{0}”, δ on trial {1} is {2}", notes)
    return Drawing(figure, text(reading, group.name, *numbers))


def _taught(group: GroupResult) -> Ints:
    """The trials that are not a probe in every run, counted from 0."""
    probes = group.schedule.is_probe.take(group.schedule.order[:, : group.trials])
    return np.flatnonzero(~probes.all(axis=0))


def _errors(cell: Cell, run: Run, group: GroupResult) -> None:
    trials = learning_trials(group)
    x, y = trials + 1, group.delta.example[trials]
    if len(trials) > _MOST_DOTS:
        cell.line(x, y, palette.DELTA, "δ", width=1)
    else:
        marker = {"color": palette.DELTA, "size": 5 if len(trials) < 60 else 3.5}
        hover = "δ = %{y:.4~g} on trial %{x}<extra></extra>"
        dots = {"type": "scatter", "mode": "markers", "marker": marker, "hovertemplate": hover}
        cell.add({**dots, "x": x, "y": y, "name": "δ"})
    _name_mixed_types(cell, group)
    if group.runs > 1:
        trials = _taught(group)
        delta = group.delta
        cell.band(trials + 1, delta.low[trials], delta.high[trials], palette.MUTED)
        cell.line(trials + 1, delta.mean[trials], palette.INK, "mean δ", width=1.4)
    cell.cursor(np.arange(1.0, longest(run) + 1))


def _name_mixed_types(cell: Cell, group: GroupResult) -> None:
    """Where two trial types alternate, name each one's dots at their largest error."""
    schedule, bounds = group.schedule, group.schedule.phase_bounds
    for start, end, phase in zip(bounds, bounds[1:], schedule.group.phases, strict=False):
        types = [trial for trial in phase.types if not trial.probe]
        if len(types) != 2 or end - start < group.trials / 3 or end > group.trials:
            continue
        errors, order = group.delta.example[start:end], schedule.order[0, start:end]
        dots = [np.flatnonzero(order == schedule.types.index(trial)) for trial in types]
        peaks = [int(at[np.abs(errors[at]).argmax()]) for at in dots]
        if abs(errors[peaks[0]] - errors[peaks[1]]) > 0.3 * np.abs(errors).max():
            for trial, at in zip(types, peaks, strict=True):
                side: dict[str, Any] = {"yanchor": "top"} if errors[at] <= 0 else {"xshift": 4}
                cell.label(start + at + 1, errors[at], design_label(trial), xanchor="left", **side)


def draw_in_time(run: Run, view: ConditioningView) -> Drawing:
    group, timing = view.chosen(run.timed_groups), run.params.timing
    delta, seconds = group.course.delta_in_time, run.time
    assert delta is not None
    assert seconds is not None
    time = delta_time(seconds, 1 / STEPS_PER_SECOND)
    landscape = Landscape(
        delta, time, _events(group, timing), time_title="time (s)", selected=np.arange(len(delta))
    )
    peaks = [
        f"{rounded(max(delta[:, step - 1], key=abs), run)} as {cues} comes"
        for step, cues in _onsets(group, timing).items()
    ]
    caption = f"In “{group.name}” δ peaks at {' and at '.join(peaks[:3])}."
    if not peaks:
        caption = f"The group “{group.name}” meets no cue, so δ is the reward."
    caption += landscape.thinning_note
    return Drawing(landscape.draw(view.flat), caption, choices=group_choices(run))


def _onsets(group: GroupResult, timing: Timing) -> dict[int, str]:
    """The cues that come at each step in training, or in probes if there is no training."""
    types = group.schedule.types
    cues: dict[int, set[str]] = {}
    for trial in [each for each in types if not each.probe] or types:
        for cue in timing.events(trial, group.schedule.group, rewarded=False)[:-1]:
            cues.setdefault(round(cue.time * STEPS_PER_SECOND), set()).add(cue.name)
    return {step: "/".join(sorted(cues[step])) for step in sorted(cues)}


def _events(group: GroupResult, timing: Timing) -> list[Event]:
    onsets = _onsets(group, timing).items()
    marks = [(cues, step / STEPS_PER_SECOND, palette.STIMULUS) for step, cues in onsets]
    outcomes = {
        timing.outcome_time(trial, group.schedule.group): trial.amount
        for trial in group.schedule.types
        if trial.amount
    }
    marks += [("reward" if r > 0 else "punishment", t, palette.REWARD) for t, r in outcomes.items()]
    return [Event(label, time, time, colour) for label, time, colour in marks]
