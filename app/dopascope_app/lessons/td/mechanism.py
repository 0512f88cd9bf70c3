"""One trial, a step at a time: the delay line, the weights, v, δ, and the weight that changes."""

from typing import Any

import numpy as np

from dopascope.arrays import Floats
from dopascope.td.steps import Steps
from dopascope_app.figures import palette
from dopascope_app.figures.axes import Axis, axis, delta_time, extent, hidden, level_axis
from dopascope_app.figures.blocks import number
from dopascope_app.figures.grid import Cell, Figure, Values
from dopascope_app.figures.playback import Moving, by_frame, sliced, text
from dopascope_app.lesson import Drawing, Timeline
from dopascope_app.lessons.td import rule
from dopascope_app.lessons.td.signals import ShownRun
from dopascope_app.lessons.td.view import TDView

# Beyond this a weight is thinner than a pixel, and the tables grow as its square.
_MOST_STEPS = 400
_STEPS_A_SECOND, _LONGEST_PLAY = 1.5, 40
_TAG: dict[str, Any] = {"yanchor": "top", "bgcolor": palette.PAPER}


def timeline(run: ShownRun, view: TDView) -> Timeline | None:
    """It opens on the step at which a weight changes most."""
    if _obstacle(run):
        return None
    delta = np.abs(run.active_delta[min(view.stepped_trial, run.trials) - 1])
    cue = run.params.cue_step - run.params.active.start
    speed = max(_STEPS_A_SECOND, len(delta) / _LONGEST_PLAY)
    return Timeline(len(delta), "Step", start=cue + int(delta[cue:].argmax()) + 1, speed=speed)


def _obstacle(run: ShownRun) -> str:
    if run.params.stimulus_time > run.params.reward_end:
        return "The cue comes after the reward, so no weight ever changes. Try an earlier cue."
    if (steps := run.active_delta.shape[1]) > _MOST_STEPS:
        return (
            f"This trial takes {steps:,} steps, and there is room to draw {_MOST_STEPS}. "
            "Try a larger time step, or bring the cue and the reward closer together."
        )
    return "" if run.trials else "This run stops before its first trial is over."


def draw(run: ShownRun, view: TDView) -> Drawing:
    if obstacle := _obstacle(run):
        return Drawing(None, obstacle)
    params, trial = run.params, min(view.stepped_trial, run.trials)
    steps, step = run.step_through(trial), params.time_step
    across = axis((steps.time[0] - 0.6 * step, steps.time[-1] + 1.6 * step), "time t")
    figure = Figure(
        (0.3, 1.15, 1, 1), gap=(0, 26), margin=(24, 12, 38, 46), min_row=50, compare_beside=True
    )
    _delay_line(figure, run, steps, across)
    _weights(figure, run, steps, across)
    _signals(figure, run, steps, across)
    formulas = rule.learning(run, steps) + (rule.origin(run, steps) if view.derivation else [])
    return Drawing(figure, _caption(run, steps), formulas, title=f"Trial {trial}, step by step")


def _delay_line(figure: Figure, run: ShownRun, steps: Steps, across: Axis) -> None:
    """Each lag stands over the time at which the cue reaches it, here and in the row below."""
    places, step = run.params.stimulus_time + steps.lag, run.params.time_step
    cell = figure.cell(0, x=hidden(across), y=hidden(axis((0, 1))))
    cell.title("The cue on the delay line, u(t − τ)")
    _columns(cell.given, places, np.ones(len(places)), palette.FAINT, step)
    strength = abs(run.params.stimulus_amplitude) or 1
    if run.params.trace_decay:
        fading = palette.translucent(palette.STIMULUS, 0.45)
        _columns(cell, places, by_frame(np.abs(steps.trace) / strength), fading, step, "trace")
    held = by_frame(np.abs(steps.features) / strength)
    _columns(cell, places, held, palette.STIMULUS, step, "u")


def _weights(figure: Figure, run: ShownRun, steps: Steps, across: Axis) -> None:
    places, step = run.params.stimulus_time + steps.lag, run.params.time_step
    after = steps.weights + steps.change
    low, high = extent(steps.weights, after)
    # The name of the weight in use needs room above the bars.
    y = level_axis((low, high)) | {"range": [low - 0.08 * (high - low), high + 0.3 * (high - low)]}
    cell = figure.cell(1, x=hidden(across), y=y)
    changed = f'<span style="color:{palette.DELTA}">change at this step</span>'
    cell.title(f"Weights w(τ), and their {changed}")
    _now(cell, steps.time)
    before = by_frame(steps.weights)
    _columns(cell, places, before, palette.translucent(palette.VALUE, 0.6), step, "w")
    _columns(cell, places, by_frame(steps.change), palette.DELTA, step, "change", base=before)
    lags = steps.time - run.params.stimulus_time
    names = by_frame([f"w({number(lag, 6)})" if lag >= 0 else "" for lag in lags])
    cell.label(by_frame(steps.time), 1, names, palette.DELTA, yref=f"{cell.y} domain", **_TAG)


def _signals(figure: Figure, run: ShownRun, steps: Steps, across: Axis) -> None:
    params, count = run.params, len(steps.time)
    later = delta_time(steps.time, params.time_step)
    cell = figure.cell(2, x=hidden(across), y=level_axis(extent(steps.value, steps.reward)))
    reward = f'<span style="color:{palette.REWARD}">reward r(t)</span>'
    cell.title(f"Their sum v(t) = Σ w u, and the {reward}")
    _now(cell, steps.time)
    paid = palette.translucent(palette.REWARD, 0.45)
    _columns(cell.given, steps.time, steps.reward, paid, params.time_step, "r")
    times, values = np.append(steps.time, later[-1]), np.append(steps.value, 0)
    starts = np.arange(count)
    cell.line(sliced(times, starts + 2), sliced(values, starts + 2), palette.VALUE, "v")
    pair = {"x": sliced(times, starts + 2, starts), "y": sliced(values, starts + 2, starts)}
    dots = {"type": "scatter", "mode": "markers", "marker": {"color": palette.VALUE, "size": 8}}
    cell.add({**dots, **pair, "hoverinfo": "skip"})

    cell = figure.cell(3, x=across, y=level_axis(extent(steps.delta)))
    cell.title("The error δ(t), known one step later")
    _now(cell, steps.time)
    earlier = palette.translucent(palette.DELTA, 0.35)
    for rows, colour in ((np.tri(count), earlier), (np.eye(count), palette.DELTA)):
        _columns(cell, later, by_frame(rows * steps.delta), colour, params.time_step, "δ")


def _columns(
    cell: Cell, x: Floats, y: Values, colour: str, step: float, name: str = "", **more: Moving
) -> None:
    cell.bars(x, y, colour, name, width=0.8 * step, **more)


def _now(cell: Cell, time: Floats) -> None:
    cell.line(by_frame(time, repeat=2), [], palette.MUTED, width=1, dash="dot", compared=False)
    cell.figure.cross("y", (0, 1))


def _caption(run: ShownRun, steps: Steps) -> Moving:
    params, sentences = run.params, []
    for time, changes in zip(steps.time, np.count_nonzero(steps.change, axis=1), strict=True):
        at, lag = f"At t = {number(time, 6)}", number(time - params.stimulus_time, 6)
        if time < params.stimulus_time:
            sentences.append(f"{at} the cue is not in the line yet, so no weight can learn from δ.")
            continue
        effect = f"so w({lag}) is the one weight that changes"
        if changes > 1:
            effect = f"and its trace lets δ change w({lag}) and the weights before it"
        elif not changes:
            effect = f"but ε δ u is 0, so w({lag}) stays as it is"
        sentences.append(f"{at} the cue has reached the lag τ = {lag}, {effect}.")
    return text("{0}", by_frame(sentences))
