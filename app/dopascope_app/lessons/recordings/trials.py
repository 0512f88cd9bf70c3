"""Heat maps of every trial: the recording, and the model on the same colour scale."""

import textwrap
from typing import Any

import numpy as np

from dopascope.arrays import Floats
from dopascope.recordings import Run
from dopascope.recordings.recording import UNLABELLED, mean_of
from dopascope_app.figures import palette, thinning
from dopascope_app.figures.axes import axis, round_up, unlabelled
from dopascope_app.figures.blocks import number
from dopascope_app.figures.grid import Cell, Figure, plain
from dopascope_app.lesson import Details, Drawing, View
from dopascope_app.lessons.recordings import shared

_MOST_ROWS, _MOST_COLUMNS = 300, 200
# The usual colours at even steps: stops that crowd towards zero would paint the noise.
_SCALE = [(i / 8, colour) for i, (_, colour) in enumerate(palette.DELTA_SCALE)]

METHOD = Details(
    "Method",
    r"""<p>The model meets the cues and rewards of this subject's trials, in their order, and learns
by TD(λ) with $\gamma = e^{-\Delta t/\tau}$. It never sees the signal. What a sensor would make of
its errors is</p>
$$y(t) = \text{offset} + \text{gain} \cdot (k * \delta_d)(t - \text{lag})$$
<p>where $\delta_d$ is δ with its dips scaled by $d$, and the kernel $k$ rises and decays
exponentially.</p>
<p><b>Fit</b> searches these parameters for each subject. It scores them on trials held out from the
search, beside a baseline that gives each event a fixed response of any shape, and a gain that
drifts. TD gets those too, so it wins only if the responses change as it predicts.</p>""",
)


def draw(run: Run, view: View) -> Drawing:
    recording = run.subject.recording
    order = np.concatenate(list(run.groups.values()))
    level = float(np.nan_to_num(mean_of(recording.signal[:, recording.time < 0].ravel(), 0)))
    reach = _reach(recording.signal[run.subject.recorded] - level)
    banded = len(run.groups) > 1
    margin = (40, 64, 40, 76 if banded else 48)
    figure = Figure(1, 2, gap=(12, 48), margin=margin, compare_beside=True)
    x = axis(shared.time_span(run), shared.time_title(run))
    downward = (len(order) + 0.5, 0.5)
    y = axis(downward, **_band_names(run)) if banded else axis(downward, "trial")
    events = [shared.events(run, trials) for trials in run.groups.values()]
    tables = {shared.source(run): recording.signal, "Model": run.predicted}
    for column, (name, table) in enumerate(tables.items()):
        cell = figure.cell(0, column, x=x, y=unlabelled(y) if column else y)
        cell.note(0.5, 1, f"<b>{name}</b>", yanchor="bottom", yshift=16, size=13)
        _heatmap(cell, run, table[order], level, reach, key=bool(column))
        _mark_bands(cell, run, events)
    whose = "The" if run.subject.name == UNLABELLED else f"{run.subject.name}: the"
    caption = (
        f"{whose} model accounts for {number(100 * run.r2, 2)}% of the variance "
        f"of {recording.trials:,} single trials, which run downward."
    )
    return Drawing(figure, caption)


def _reach(deviations: Floats) -> float:
    """One artefact should not wash out the picture."""
    rank = int(0.997 * deviations.size)
    largest = float(np.partition(np.abs(deviations), rank)[rank]) if deviations.size else 0.0
    return round_up(largest) or 1.0


def _heatmap(cell: Cell, run: Run, table: Floats, level: float, reach: float, key: bool) -> None:
    rows = thinning.block_size(table.shape[0], _MOST_ROWS)
    columns = thinning.block_size(table.shape[1], _MOST_COLUMNS)
    bar: dict[str, Any] = {"thickness": 10, "outlinewidth": 0, "xpad": 6, "ypad": 0, "nticks": 6}
    if run.subject.recording.kind == "spikes" and level >= 0:  # No rate is below zero.
        bar |= {"tickvals": [0, reach / 2, reach]}
    cell.add(
        {
            "type": "heatmap",
            "x": thinning.block_centres(run.subject.recording.time, columns),
            "y": thinning.block_centres(np.arange(1.0, len(table) + 1), rows),
            "z": level
            + thinning.pool((table - level).clip(-99 * reach, 99 * reach), rows, columns),
            "zmin": level - reach,
            "zmax": level + reach,
            "colorscale": _SCALE,
            "showscale": key,
            "colorbar": {**bar, "title": {"text": shared.units(run), "side": "right"}},
            "hovertemplate": "%{z:.3~g} at %{x:.3~f} s<extra></extra>",
        }
    )


def _band_names(run: Run) -> dict[str, Any]:
    """Ticks that name each condition with room for its name."""
    ticks, top = {}, 0.5
    for name, trials in run.groups.items():
        if len(trials) > run.subject.recording.trials / 12:
            lines = textwrap.wrap(name, 11, max_lines=3, placeholder="…")
            ticks[top + len(trials) / 2] = "<br>".join(map(plain, lines))
        top += len(trials)
    return {"tickvals": [*ticks], "ticktext": [*ticks.values()], "ticks": ""}


def _mark_bands(cell: Cell, run: Run, events: list[list[shared.Event]]) -> None:
    """A line between the conditions, and each one's own events."""
    top, headed = 0.5, set()
    for trials, own in zip(run.groups.values(), events, strict=True):
        if top > 1:
            cell.line(shared.time_span(run), [top, top], palette.INK, width=1, compared=False)
        for name, time, colour in own:
            cell.line([time, time], [top, top + len(trials)], colour, width=1, dash="dot")
            if name not in headed:
                headed.add(name)
                cell.heading(time, name, colour)
        top += len(trials)
