"""The panels of second-order pain conditioning."""

import numpy as np

from dopascope.striatum.pain import CUES, EVENTS, TRIAL_TYPES, PainRun
from dopascope_app.figures import palette, sketch
from dopascope_app.figures.axes import axis, extent, hidden, level_axis
from dopascope_app.figures.blocks import Formula, Term, number
from dopascope_app.figures.crowd import Crowd, Curve, count_axis, fitting_axis
from dopascope_app.figures.grid import Cell, Figure
from dopascope_app.figures.playback import by_frame, frame_number, text
from dopascope_app.lesson import Drawing

_CUE_INKS = (palette.VALUE, palette.CHANGE, palette.STIMULUS, palette.REWARD)
# A trial type takes the colour of its second cue, which decides the pain.
_TYPE_INKS = [_CUE_INKS[CUES.index(cues[1])] for cues in TRIAL_TYPES]
_NAMES = [" → ".join(cues) for cues in TRIAL_TYPES]
_PLACES = 4.0 * np.arange(len(TRIAL_TYPES))[:, None] + np.arange(len(EVENTS))


def draw_errors(run: PainRun) -> Drawing:
    mean, low, high, example = run.delta
    events = [label for cues in TRIAL_TYPES for label in (*cues, "pain")]
    figure = Figure(margin=(58, 10, 26, 54), compare_beside=True)
    cell = figure.cell(
        x=axis((-0.8, _PLACES.max() + 0.8), tickvals=_PLACES.ravel().tolist(), ticktext=events),
        y=axis(extent(low, high, example), "δ (up is worse)", pad=0.05, nticks=6, zeroline=True),
    )
    # Outlines rather than plotly's bars, which cannot move without a redraw.
    corners = _PLACES.reshape(-1, 1) + 0.4 * np.array([-1, -1, 1, 1])
    heights = (mean[..., None] * np.array([0, 1, 1, 0])).reshape(len(mean), -1)
    sketch.shape(cell, corners.ravel(), by_frame(heights), palette.translucent(palette.DELTA, 0.75))
    gaps = np.full_like(low, np.nan)
    whiskers = np.stack([low, high, gaps], axis=-1).reshape(len(mean), -1)
    cell.line(np.repeat(_PLACES, 3), by_frame(whiskers), palette.INK, width=1.2)
    sketch.dots(cell, _PLACES.ravel(), by_frame(example.reshape(len(mean), -1)), palette.INK, 7)
    switch = run.params.switch_probability
    for kind, name in enumerate(_NAMES):
        share = (switch if kind % 2 else 1 - switch) / 2
        cell.heading(_PLACES[kind, 1], f"<b>{name}</b><br>{share:.0%}", palette.INK)
    title = text("Each type and its share, as of trial {0}", frame_number())
    at_first = {"text": "Each type and its share"}
    cell.note(0, 1, title, size=13, xanchor="left", yanchor="bottom", yshift=36, at_first=at_first)
    caption = text(
        "By trial {0}, δ is {1} when D follows A, and {2} when B follows C "
        "(the bars are means, and the dots are one person).",
        frame_number(),
        *map(by_frame, mean[:, 1::2, 1].round(2).T),
    )
    return Drawing(figure, caption)


def draw_bold(run: PainRun) -> Drawing:
    figure = Figure(1, 2, gap=(44, 48), margin=(22, 16, 40, 54), stack=True)
    time, span = run.time, extent(*run.bold)
    for column, first in enumerate("AC"):
        y = axis(span, "" if column else "BOLD (a.u.)", pad=0.11, nticks=6, zeroline=True)
        x = axis((0, time[-1]), "time (s)", pad=0.02, nticks=5)
        cell = figure.cell(0, column, x=x, y=y, title=f"First cue {first}")
        for at in run.event_time:
            cell.event(at, at, palette.MUTED)
        _bold_curves(cell, run, (2 * column, 2 * column + 1))
    relief = run.bold.mean[1] - run.bold.mean[0]
    at = int(np.abs(relief).argmax())
    return Drawing(
        figure,
        f"A → D differs most from A → B at {number(time[at], 2)} s, by {number(relief[at], 2)} "
        "(dotted lines mark the cues and the pain).",
    )


def _bold_curves(cell: Cell, run: PainRun, kinds: tuple[int, int]) -> None:
    """Once they have parted, the upper is named at its peak and the lower at its trough."""
    time, means = run.time, run.bold.mean
    at = int(np.abs(means[kinds[0]] - means[kinds[1]]).argmax())
    ranked = sorted(kinds, key=lambda kind: means[kind, at])
    for kind, anchor in zip(ranked, ("top", "bottom"), strict=True):
        (mean, low, high, example), ink, name = run.bold.at(kind), _TYPE_INKS[kind], _NAMES[kind]
        cell.band(time, low, high, ink)
        cell.line(time, example, ink, width=0.7, compared=False)
        cell.line(time, mean, ink, name, width=2.2)
        tip = at + int((mean[at:] if anchor == "bottom" else -mean[at:]).argmax())
        cell.label(time[tip], mean[tip], f"<b>{name}</b>", ink, xanchor="left", yanchor=anchor)


def draw_session(run: PainRun) -> Drawing:
    delta, order = run.example_delta, run.order[:, 0]
    trial = np.arange(1.0, len(delta) + 1)
    x, y = (
        count_axis(len(delta) + 0.5, "trial"),
        level_axis(extent(delta), tickvals=sorted({0.0, *extent(delta)})),
    )
    figure = Figure(len(EVENTS), gap=(0, 18), margin=(18, 16, 38, 40), min_row=40)
    for row, event in enumerate(EVENTS):
        cell = figure.cell(row, x=x if row == len(EVENTS) - 1 else hidden(x), y=y)
        cell.given.note(0, 1, f"δ at the {event}", xanchor="left", yanchor="bottom")
        sketch.stems(cell, trial, delta[:, row], palette.DELTA)
        cell.cursor(trial)
    first, second = (by_frame([f"v({cues[at]})" for cues in TRIAL_TYPES], order) for at in (0, 1))
    rule = Formula(
        [
            Term("δ", "at the second cue", by_frame(delta[:, 1]), palette.DELTA),
            "=",
            Term(second, "expected now", by_frame(delta[:, :2].sum(axis=1)), palette.VALUE),
            "−",
            Term(first, "expected before", by_frame(delta[:, 0]), palette.VALUE),
        ]
    )
    caption = text(
        "Trial {0} is {1}. The second cue has contradicted the first in {2} of the trials so far.",
        frame_number(),
        by_frame(_NAMES, order),
        by_frame((order % 2).cumsum()),
    )
    return Drawing(figure, caption, [rule])


def draw_values(run: PainRun) -> Drawing:
    values, trial = run.value.starting_at(0), np.arange(run.params.trials + 1.0)
    curves = [
        Curve(cue, _CUE_INKS[at], values.column(at), run.exact_value[at])
        for at, cue in enumerate(CUES)
    ]
    crowd = Crowd(run.params.runs, "person", "people", "trial", trial[1:])
    caption = text(
        "A and C never come next to the pain, yet after trial {0} they predict {1} and {2}.",
        frame_number(),
        *map(by_frame, run.value.mean[:, ::2].round(2).T),
    )
    figure = crowd.draw(trial, curves, fitting_axis(curves, "value v"))
    return Drawing(figure, caption, conclusion="Dashed lines show the true means.")
