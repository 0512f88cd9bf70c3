"""The closed form as pictures: A, its powers, and the matrix that learning tends to."""

import numpy as np

from dopascope.arrays import Floats, fading_sum
from dopascope.td import closed_form
from dopascope_app.figures import palette, thinning
from dopascope_app.figures.axes import axis, unlabelled
from dopascope_app.figures.grid import Figure
from dopascope_app.figures.playback import Moving, banded, by_frame, frame_number, text
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.td.signals import ShownRun
from dopascope_app.lessons.td.view import TDView

_MOST_ROWS = 60
# Entries of a run that diverges are cut off here; the colours have ended long before.
_CEILING = 10
_HOVER = "%{z:.3~g} of the reward at %{x:.6~g} counts at time %{y:.6~g}<extra></extra>"


def draw(run: ShownRun, view: TDView) -> Drawing:
    params = run.params
    if params.stimulus_time > params.reward_end:
        return Drawing(None, "The cue comes after the reward, so A has nothing to act on.")
    powers = closed_form.power_rows(params, max(run.trials, 2))
    identity, lags = powers[0], np.arange(powers.shape[1])
    # Multiplying by (I − γS)⁻¹ sums a first row from left to right.
    learned = fading_sum(identity - powers, params.discount)
    size = thinning.block_size(len(lags), _MOST_ROWS)
    times = thinning.block_centres(params.stimulus_time + params.time_step * lags, size)

    def thinned(rows: Floats) -> Floats:
        return thinning.pool(rows.clip(-_CEILING, _CEILING), 1, size)

    def still(row: Floats) -> Moving:
        return by_frame(thinned(row[None]))

    n = frame_number(first=0)
    pictures: tuple[tuple[str | Moving, str, Moving], ...] = (
        ("A: one trial", "", still(powers[1])),
        (text("Aⁿ, with n = {0}", n), "Aⁿ", by_frame(thinned(powers))),
        ("(I − γS)⁻¹: the limit", "", still(np.float_power(params.discount, lags))),
        ("(I − γS)⁻¹ (I − Aⁿ)", "", by_frame(thinned(learned))),
    )
    figure = Figure(2, 2, gap=(22, 34), margin=(22, 10, 40, 54), min_row=110)
    half = size * params.time_step / 2
    ends = float(times[0]) - half, float(times[-1]) + half
    square = {"constrain": "domain", "nticks": 4}
    for place, (title, at_first, first_row) in enumerate(pictures):
        row, column = divmod(place, 2)
        x = axis(ends, "time of the reward", constraintoward="left" if column else "right") | square
        y = axis(ends[::-1], "time t", scaleanchor=f"x{place + 1 if place else ''}") | square
        cell = figure.cell(
            row, column, x=x if row else unlabelled(x), y=unlabelled(y) if column else y
        )
        cell.title(title, at_first)
        # Plotly misplaces the axes of a held-back picture if a colour bar shows without it.
        colours = {"colorscale": palette.DELTA_SCALE, "zmin": -1, "zmax": 1}
        colours["showscale"] = place == 1
        picture = {"type": "heatmap", "x": times, "y": times, "z": banded(first_row)}
        drawn = {**picture, **colours, "colorbar": palette.COLOUR_BAR, "hovertemplate": _HOVER}
        (cell if column else cell.given).add(drawn)
        if at_first:
            largest = text("largest: {0}", by_frame(np.abs(powers).max(axis=1)))
            cell.note(0.03, 0.03, largest, palette.MUTED, xanchor="left", yanchor="bottom")
    caption = text(
        "On trial {0}, n = {1} trials are complete. Multiply the reward r by the top right matrix "
        "to get δ, and by the bottom right one to get v.",
        frame_number(),
        n,
    )
    return Drawing(figure, caption, conclusion=_conclusion(run, size))


def _conclusion(run: ShownRun, size: int) -> str:
    rate = run.params.effective_rate
    fate = "As Aⁿ fades, the bottom right matrix fills in to match the limit."
    if not 0 < rate < 2:
        fate = "At this learning rate Aⁿ never fades, so the limit is never reached."
    skipped = " That holds for a run in which every trial is rewarded." * (not run.rewarded.all())
    return f"{skipped} {fate}{f' Each square stands for {size} steps.' * (size > 1)}".strip()
