"""Every signal of one trial, before training beside the selected trial, and the rule at work."""

import numpy as np

from dopascope import td
from dopascope.arrays import Floats
from dopascope_app.figures import palette
from dopascope_app.figures.axes import Span, extent, hidden, level_axis
from dopascope_app.figures.blocks import Formula, number
from dopascope_app.figures.grid import Figure, Values
from dopascope_app.figures.playback import by_frame, frame_number, text
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.td import rule
from dopascope_app.lessons.td.signals import ShownRun
from dopascope_app.lessons.td.view import TDView


def draw(run: ShownRun, view: TDView) -> Drawing:
    params, later = run.params, run.error_time
    stimulus, reward, nothing = params.stimulus(), run.reward, np.zeros(params.steps)
    delivered = by_frame(np.array([nothing, reward]), run.rewarded.astype(np.int64))
    errors = extent(run.errors.span, run.changes.span, reward)
    rows: tuple[tuple[str, str, Floats, Floats, Values, Span], ...] = (
        ("u", palette.STIMULUS, run.time, stimulus, stimulus, extent(stimulus)),
        ("r", palette.REWARD, run.time, reward, delivered, extent(reward)),
        ("v", palette.VALUE, run.time, nothing, run.values.curve, run.values.span),
        ("Δv", palette.CHANGE, later, nothing, run.changes.curve, errors),
        ("δ", palette.DELTA, later, reward, run.errors.curve, errors),
    )
    step = min(params.step_at(view.time), params.steps - 1)
    figure = Figure((0.7, 0.7, 1, 1.3, 1.3), 2, gap=(22, 9), margin=(20, 10, 38, 62))
    marked, across = run.events, run.time_axis
    titles = ("Before training", text("Trial {0}", frame_number()))
    for row, (symbol, colour, time, before, after, span) in enumerate(rows):
        x = across if row == len(rows) - 1 else hidden(across)
        for column, signal in enumerate((before, after)):
            y = hidden(level_axis(span)) if column else level_axis(span)
            cell = figure.cell(row, column, x=x, y=y)
            if not row:
                cell.title(titles[column], "In training")
            for event in marked:
                cell.event(event.start, event.end, event.colour)
            # What is the same on every trial, as the cue is, belongs to the set-up.
            is_given = not column or after is before
            (cell.given if is_given else cell).line(time, signal, colour, symbol, fill=0.14)
            if not column:
                name = f"<i>{symbol}</i>"
                cell.given.note(0, 0.5, name, colour, size=15, xanchor="center", xshift=-46)
            elif row:
                cell.event(time[step], time[step], palette.INK)
    caption = text(
        "The error δ is the reward r plus the change in prediction, Δv. "
        "On trial {0}, Δv sums to {1} over the reward window.",
        frame_number(),
        run.reading(run.change_when_due),
    )
    return Drawing(figure, caption, [_rule(run, step)])


def _rule(run: ShownRun, step: int) -> Formula:
    now, then = (f"({number(time[step], 6)})" for time in (run.time, run.error_time))
    return rule.error(
        now,
        then,
        run.params.discount,
        run.reading(run.at_step(run.active_delta, step)),
        by_frame(run.reward[step] * run.rewarded),
        by_frame(run.at_step(run.active_value, step + 1)),
        by_frame(run.at_step(run.active_value, step)),
    )


def choose_time(params: td.Parameters, view: TDView, x: float, y: float) -> dict[str, float]:
    """People click on δ, which is drawn one step after its time."""
    return {"time": float(params.time()[np.clip(params.step_at(x) - 1, 0, params.steps - 1)])}
