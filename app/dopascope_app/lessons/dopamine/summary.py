"""The plot that each experiment is known by, drawn from the run."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from dopascope import dopamine
from dopascope.arrays import Ints
from dopascope.dopamine import measures, roles
from dopascope.dopamine.animal import Response
from dopascope.readout import scale_dips
from dopascope_app.figures import palette
from dopascope_app.figures.axes import axis, extent
from dopascope_app.figures.blocks import number
from dopascope_app.figures.crowd import count_axis
from dopascope_app.figures.design import short_name
from dopascope_app.figures.grid import Cell, Figure
from dopascope_app.figures.labels import label_ends
from dopascope_app.figures.playback import by_frame, latest_of, text
from dopascope_app.figures.sketch import without_dust
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.dopamine.charts import bars, delta_axis, graded, labelled_figure, points
from dopascope_app.lessons.dopamine.view import (
    NOTHING_RAN,
    DopamineView,
    amount,
    error_time,
    events,
    followed,
    in_view,
    mark_events,
    time_axis,
)

_CUE, _REWARD = palette.STIMULUS, palette.REWARD
_MOST_CURVES = 15


def draw(run: dopamine.Run, view: DopamineView) -> Drawing:
    """Without an experiment, or the trials that it needs, this is a learning curve."""
    if not run.responses:
        return NOTHING_RAN
    if len(run.groups) > 1 and not run.warning:
        return replace(_by_group(run), title="δ in each group’s last phase")
    if run.params.experiment in _PLOTS and not run.warning:
        with suppress(roles.MissingTrialsError):
            title, plot = _PLOTS[run.params.experiment]
            return replace(plot(run), title=title)
    training = followed(run, view)
    return replace(_by_trial(run, *training), title=f"δ on each trial with {training.name}")


def _bursts(cell: Cell, x: ArrayLike, cue: list[float], reward: list[float]) -> None:
    """δ at the cue and at the reward. The first few of `x` may have had no reward."""
    points(cell, x, cue, _CUE, "at the cue")
    points(cell, np.asarray(x)[len(cue) - len(reward) :], reward, _REWARD, "at the reward")


def _by_group(run: dopamine.Run) -> Drawing:
    """The foremost trial type of each. The panel of trial types has them all."""
    cases = [roles.foremost(animal.responses, "a trial") for animal in run.groups]
    series = {
        "cue": (_CUE, [each.at_cue for each in cases]),
        "reward": (_REWARD, [each.at_reward for each in cases]),
    }
    names = [f"{short_name(each.animal.name)}: {short_name(str(each.trial))}" for each in cases]
    bursts = ", ".join(f"{amount(run, each.at_cue)} in {each.animal.name}" for each in cases)
    return Drawing(bars(names, series, run.largest_reward), f"At the cue, δ is {bursts}.")


def _prediction(run: dopamine.Run) -> Drawing:
    cases = [roles.unpredicted(run.responses), *roles.omission(run.responses)]
    outcomes = [cases[0].at_reward, cases[1].at_reward, measures.when_due(cases[2])]
    series = {
        "cue": (_CUE, [each.at_cue for each in cases]),
        "reward": (_REWARD, outcomes),
    }
    caption = (
        "At the reward's time δ is {} if it is unpredicted, {} if predicted and {} if omitted."
    )
    return Drawing(
        bars(("unpredicted", "predicted", "omitted"), series, run.largest_reward),
        caption.format(*(amount(run, each) for each in outcomes)),
    )


def _probability(run: dopamine.Run) -> Drawing:
    series, scale = roles.by_probability(run.responses), run.params.negative_scale
    chances = np.array([each.trial.reward_chance for each in series])
    cue = [each.at_cue for each in series]
    reward = [each.at_reward for each in series if each.trial.reward_chance]
    shown = series[:_MOST_CURVES]
    # The wait alone, since the cue burst would dwarf the ramp.
    wait = slice(series[-1].cue_step, series[-1].timing.reward_step + 1)
    time, time_step = error_time(run)[wait], run.params.time_step
    traces = [scale_dips(each.animal.delta[each.averaged, wait], scale).mean(0) for each in shown]
    figure = Figure(1, (1.25, 1), gap=(84, 60), margin=(22, 14, 40, 56), stack=True, min_row=120)
    # The height of the largest possible ramp, so that the axis holds still as d moves.
    ceiling = run.largest_reward / 4
    cell = figure.cell(
        x=axis((wait.start * time_step, wait.stop * time_step), "time (s)", pad=0.03, nticks=4),
        y=delta_axis(ceiling, *traces, title="mean scaled δ"),
        title="The ramp, for each p",
    )
    mark_events(cell, series[-1])
    ends = []
    for chance, trace in zip(chances, traces, strict=False):
        doubt = abs(chance - 0.5)
        colour = palette.MUTED if doubt == 0.5 else palette.VALUE if doubt else palette.DELTA
        width, dash = 1.6 if doubt else 3, "dash" if chance < 0.5 else "solid"
        cell.line(time, trace, colour, f"p = {number(chance)}", width=width, dash=dash)
        ends.append((number(chance), colour, trace[-1] if trace.size else 0.0))
    label_ends(cell, ends, room=0.075)
    x = axis((0, 1), "probability p", pad=0.07, tickvals=[0, 0.5, 1])
    cell = figure.cell(0, 1, x=x, y=delta_axis(run.largest_reward, cue, reward), title="The bursts")
    _bursts(cell, chances, cue, reward)
    cell.label(chances[-1], cue[-1], "<b>cue</b>", _CUE, xanchor="right", xshift=-8)
    cell.label(
        chances[-len(reward)], reward[0], "<b>reward</b>", _REWARD, yanchor="bottom", yshift=4
    )
    ramp = amount(run, max(map(measures.ramp, series)))
    caption = f"With dips scaled by d = {number(scale, 2)}, the highest ramp sums to {ramp}."
    return Drawing(figure, caption)


def _timing(run: dopamine.Run) -> Drawing:
    on_time, early, late = roles.timings(run.responses)
    cases = early, on_time, late
    dips = [measures.timing_dip(each) for each in cases]
    series = {
        "reward": (_REWARD, [each.at_reward for each in cases]),
        "dip": (palette.VALUE, dips),
    }
    caption = (
        f"δ dips to {amount(run, dips[0])} when an early reward was due, "
        f"and to {amount(run, dips[2])} before a late one."
    )
    return Drawing(bars(("early", "on time", "late"), series, run.largest_reward), caption)


def _omission(run: dopamine.Run) -> Drawing:
    omitted, time_step = roles.omission(run.responses)[1], run.params.time_step
    start = omitted.cue_step
    dip, delta = measures.omission_dip(omitted), measures.uncut(omitted)
    time, half = error_time(run)[: len(delta)], delta[start:].min(initial=0) / 2
    figure = Figure()
    cell = figure.cell(x=time_axis(run), y=delta_axis(delta[start:], title="δ after the cue"))
    mark_events(cell, omitted)
    for event in events(omitted):
        cell.heading(event.start, event.label, event.colour)
    cell.line(time[start:], delta[start:], palette.DELTA, "δ", fill=0.14)
    below = time[start:][delta[start:] < half]
    width = f"{number(dip.width * time_step)} s"
    if below.size:
        cell.line(below[[0, -1]], [half] * 2, palette.INK, compared=False)
        cell.label(below[-1], half, width, xanchor="left", xshift=6)
    moment = f"{max(measures.MOMENT, time_step):g} s"
    depth = amount(run, dip.depth)
    caption = f"The dip sums to {depth} in its deepest {moment}, and is {width} wide halfway down."
    return Drawing(figure, caption)


def _probes(
    find: Callable[[roles.Responses], dict[str, Response]],
) -> Callable[[dopamine.Run], Drawing]:
    def plot(run: dopamine.Run) -> Drawing:
        parts = find(run.responses)
        bursts = [probe.at_cue for probe in parts.values()]
        cases = [f"{short_name(probe.trial.label)}: {part}" for part, probe in parts.items()]
        each = ", ".join(f"{amount(run, p.at_cue)} at {p.trial.label}" for p in parts.values())
        return Drawing(
            bars(cases, {"cue alone": (_CUE, bursts)}, run.largest_reward),
            f"Shown alone, δ is {each}.",
        )

    return plot


def _adaptation(run: dopamine.Run) -> Drawing:
    series = roles.by_amount(run.responses)
    sizes = [each.trial.amount or 0.0 for each in series]
    cue, reward = [each.at_cue for each in series], [each.at_reward for each in series]
    figure = labelled_figure()
    cell = figure.cell(x=axis(extent(sizes), "reward size", pad=0.04), y=delta_axis(cue, reward))
    level = float(np.mean(reward))
    cell.line(extent(sizes), [level] * 2, palette.MUTED, dash="dash", width=1.2, compared=False)
    cell.label(0, level, "if it adapted fully", palette.MUTED, xanchor="left", yanchor="bottom")
    _bursts(cell, sizes, cue, reward)
    label_ends(cell, [("cue", _CUE, cue[-1]), ("reward", _REWARD, reward[-1])])
    low, high = amount(run, reward[0]), amount(run, reward[-1])
    return Drawing(figure, f"δ at the reward goes from {low} to {high} with the reward's size.")


def _by_trial(run: dopamine.Run, response: Response, trials: Ints) -> Drawing:
    bursts = measures.by_trial(response, trials)
    colours = {"at the cue": _CUE, "between": palette.DELTA, "at the reward": _REWARD}
    curves = [in_view(run, each) for each in (bursts.cue, bursts.between, bursts.reward)]
    figure, last = labelled_figure(), response.animal.trials
    cell = figure.cell(x=count_axis(last, "trial"), y=delta_axis(*curves))
    ends = []
    for (name, colour), curve in zip(colours.items(), curves, strict=True):
        if len(trials) > 1:
            cell.line(trials + 1, curve, colour, name)
        else:
            points(cell, trials + 1, curve, colour, name)
        ends.append((name.removeprefix("at the "), colour, curve[-1]))
    label_ends(cell, ends, int(trials[-1]) + 1, room=0.075)
    cell.cursor(np.arange(1.0, last + 1))
    peak = amount(run, bursts.between[np.abs(bursts.between).argmax()])
    latest = latest_of(trials, last)
    caption = text(
        "On trial {0}, δ is {1} at the cue and {2} at the reward.",
        by_frame(trials + 1, latest),
        *(by_frame(without_dust(each), latest) for each in (bursts.cue, bursts.reward)),
    )
    return Drawing(figure, caption, conclusion=f"Between the two it peaks at {peak}.")


def _first_training(run: dopamine.Run) -> Drawing:
    trained = roles.acquisition(run.responses)
    return _by_trial(run, trained, trained.trials)


def _delay(run: dopamine.Run) -> Drawing:
    series = roles.by_delay(run.responses)
    delays = np.array([measures.delay(each) for each in series])
    cue, reward = np.array([[each.at_cue, each.at_reward] for each in series]).T
    figure = labelled_figure()
    x = axis((min(delays[0], 0), max(delays[-1], 0)), "delay (s)", pad=0.03)
    cell = figure.cell(x=x, y=delta_axis(cue, reward))
    along = np.linspace(delays[0], delays[-1], 60)
    for name, shape, colour, dash, drop in (
        ("—— best exponential", measures.exponential, palette.VALUE, "solid", 0),
        ("- - - best hyperbola", measures.hyperbola, palette.INK, "dash", 16),
    ):
        fit = measures.fit_decay(shape, delays, cue)
        cell.line(along, fit(along), colour, dash=dash, compared=False)
        cell.note(1, 1, name, colour, xanchor="right", yanchor="top", yshift=-drop)
    points(cell, delays, cue, _CUE, "at the cue", mode="markers")
    points(cell, delays, reward, _REWARD, "at the reward")
    label_ends(cell, [("cue", _CUE, cue[-1]), ("reward", _REWARD, reward[-1])], room=0.075)
    caption = (
        f"δ at the cue is {amount(run, cue[0])} for a delay of {number(delays[0])} s, "
        f"and {amount(run, cue[-1])} for {number(delays[-1])} s."
    )
    return Drawing(figure, caption)


def _reversal(run: dopamine.Run) -> Drawing:
    found = measures.reversals(roles.lottery(run.responses))
    levels = found.optimism[:, None]
    # A neuron's response is its update: good news counts 2τ, and bad news 2(1 − τ).
    responses = 2 * found.delta * np.where(found.delta > 0, levels, 1 - levels)
    units = np.unique(np.linspace(0, len(levels) - 1, _MOST_CURVES).round().astype(int))
    sizes = axis(extent(found.sizes, found.points), "reward size", pad=0.04)
    figure = Figure(1, 2, gap=(56, 60), stack=True, min_row=120)
    tuning = figure.cell(x=sizes, y=delta_axis(responses, title="scaled δ"), title="Responses")
    reversal = figure.cell(
        0,
        1,
        x=axis((0, 1), "optimism τ", tickvals=[0, 0.5, 1]),
        y={**sizes, "title": {"text": "reversal point"}},
        title="Where they cross 0",
    )
    reversal.line(found.optimism, found.expectiles, palette.MUTED, "expectile", width=1.2)
    reversal.note(0.04, 1, "● learned<br>— expectile", xanchor="left", yanchor="top", align="left")
    for unit, colour in zip(units, graded(len(units)), strict=True):
        point, name = found.points[unit], f"τ = {number(found.optimism[unit], 2)}"
        at = np.searchsorted(found.sizes, point)
        x, y = np.insert(found.sizes, at, point), np.insert(responses[unit], at, 0)
        tuning.line(x, y, colour, name, width=1.4)
        points(tuning, [point], [0], colour, name, mode="markers")
        points(reversal, [found.optimism[unit]], [point], colour, "reversal", mode="markers")
    low, high = amount(run, found.points.min()), amount(run, found.points.max())
    where = f"rewards from {low} to {high}" if low != high else f"a reward of {low}"
    return Drawing(figure, f"The response changes sign at {where}.")


_PLOTS: dict[str, tuple[str, Callable[[dopamine.Run], Drawing]]] = {
    "schultz-1997": ("δ at the cue and when reward is due", _prediction),
    "fiorillo-2003": ("δ by reward probability", _probability),
    "hollerman-1998": ("δ by the reward’s timing", _timing),
    "ludvig-2008": ("The dip at an omitted reward", _omission),
    "waelti-2001": ("δ at each added cue", _probes(roles.blocking)),
    "tobler-2003": ("δ at each cue", _probes(roles.inhibition)),
    "tobler-2005": ("δ by reward size", _adaptation),
    "pan-2005": ("The bursts, trial by trial", _first_training),
    "amo-2022": ("The bursts, trial by trial", _first_training),
    "kobayashi-2008": ("δ by reward delay", _delay),
    "dabney-2020": ("Each unit’s reversal point", _reversal),
}
