"""The start of each phase, event by event, as the first animal of each group meets it."""

from collections import defaultdict

import numpy as np

from dopascope import rivals
from dopascope.arrays import Floats, Ints
from dopascope.design import parse
from dopascope.experience import Experience
from dopascope.rivals.experiment import Group
from dopascope_app.figures import palette
from dopascope_app.figures.axes import Axis, axis, hidden
from dopascope_app.figures.blocks import number
from dopascope_app.figures.design import name_margin, short_name
from dopascope_app.figures.grid import Cell, Figure
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.rivals.view import RivalsView

# Over all phases of a row.
_TRIALS, _MOST_EVENTS = 8, 400
# A name needs this share of the row to itself.
_NAME_ROOM = 0.03
# From the row's line: where each kind of mark starts and ends.
_STROKES = {
    palette.STIMULUS: (0, -0.25),
    palette.REWARD: (0, 0.3),
    palette.AXIS: (0, 0.3),
    palette.CHANGE: (-0.3, 0.35),
}


def draw(run: rivals.Run, view: RivalsView) -> Drawing:
    names = [group.name for group in run.groups]
    phases = max(len(group.schedule.group.phases) for group in run.groups)
    figure = Figure([len(names)], margin=(18, 8, 2, name_margin(names)), min_row=36)
    ticks: Axis = {"tickvals": list(range(len(names))), "ticktext": [*map(short_name, names)]}
    bare: Axis = {"showline": False, "ticks": "", "tickfont": {"color": palette.INK}}
    rows = axis((len(names) - 0.6, -0.65), **ticks, **bare)
    cell = figure.cell(x=hidden(axis((0, phases))), y=rows).given
    strokes: dict[str, list[Floats]] = defaultdict(list)
    for phase in range(phases):
        met = [(row, group) for row, group in enumerate(run.groups) if _trials(group, phase)]
        if not met:
            continue
        seconds = max(_stretch(group, phase, max(_TRIALS // phases, 2)) for _, group in met)
        whose = f"phase {phase + 1}" if phases > 2 else f"start of phase {phase + 1}"
        heading = (
            f"{whose}: {number(seconds, 2)} s" if phases > 1 else f"first {number(seconds, 2)} s"
        )
        cell.heading(phase, heading if phases < 7 else "", palette.MUTED, xanchor="left", size=11)
        for row, group in met:
            cell.line([phase, phase + 0.96], [row, row], palette.FAINT, width=1.5, compared=False)
            timetable = group.timetables[0]
            start = timetable.phase_ends[phase]
            end = min(start + seconds, timetable.phase_ends[phase + 1] + 1e-6)
            first, last = np.searchsorted(timetable.experience.time, [start + 1e-6, end])
            shown = np.arange(first, min(last, first + _MOST_EVENTS))
            x = phase + 0.95 * (timetable.experience.time[shown] - start) / seconds
            _add_marks(strokes, timetable.experience, shown, x, row)
            _name_cues(cell, timetable.experience, shown, x, row, phases * _NAME_ROOM)
            _draw_durations(cell, timetable.experience, shown, x, row, 0.95 / seconds, phase + 0.96)
    for colour, parts in strokes.items():
        x, y = np.concatenate(parts, axis=1)
        cell.line(x, y, colour, width=2, compared=False)
    key = ["cues above the line", "rewards in green"]
    key += ["omissions in grey"] * (palette.AXIS in strokes) + ["the laser in purple"] * (
        palette.CHANGE in strokes
    )
    caption = f"These are one animal's events, with {', '.join(key[:-1])} and {key[-1]}."
    design = parse(run.params.design)
    if any(p.blocks and not (p.gap or p.every) for group in design.groups for p in group.phases):
        caption += f" Where no gap is given, it is {run.params.clock.gap}."
    return Drawing(figure, caption)


def _trials(group: Group, phase: int) -> int:
    phases = group.schedule.group.phases
    return phases[phase].trials if phase < len(phases) else 0


def _stretch(group: Group, phase: int, trials: int) -> float:
    """The seconds that so many of the phase's trials take, on average."""
    start, end = group.timetables[0].phase_ends[phase : phase + 2]
    return max(float(end - start) * min(trials / _trials(group, phase), 1), 1.0)


def _add_marks(
    strokes: dict[str, list[Floats]], experience: Experience, shown: Ints, x: Floats, row: int
) -> None:
    kind = experience.kind[shown] - len(experience.cues)
    is_lit = np.zeros(len(shown), dtype=np.bool_)
    if experience.laser_adds is not None:
        is_lit |= experience.laser_adds[shown] != 0
    if experience.laser_clamps is not None:
        is_lit |= ~np.isnan(experience.laser_clamps[shown])
    for (colour, ends), own in zip(
        _STROKES.items(), (kind < 0, kind == 0, kind == 1, is_lit), strict=True
    ):
        if own.any():
            heights = np.tile([row + ends[0], row + ends[1], np.nan], own.sum())
            strokes[colour].append(np.array([x[own].repeat(3), heights]))


def _draw_durations(
    cell: Cell, experience: Experience, shown: Ints, x: Floats, row: int, scale: float, edge: float
) -> None:
    """A cue's stroke is widened for as long as it stays on."""
    lasting = experience.duration[shown] > 0
    if lasting.any():
        left = x[lasting]
        right = np.minimum(left + scale * experience.duration[shown][lasting], edge)
        corners = np.column_stack([left, left, right, right]).ravel()
        heights = np.tile(row - np.array([0, 0.25, 0.25, 0]), len(left))
        cell.area(corners, heights, palette.translucent(palette.STIMULUS, 0.35))


def _name_cues(
    cell: Cell, experience: Experience, shown: Ints, x: Floats, row: int, room: float
) -> None:
    cues, free_from = experience.is_cue[shown], -1.0
    for at in np.unique(x[cues]).tolist():
        if at >= free_from:
            name = " ".join(experience.cues[k] for k in experience.kind[shown][cues & (x == at)])
            cell.label(at, row - 0.2, short_name(name), palette.STIMULUS, size=10, yanchor="bottom")
            free_from = at + room * max(len(name) / 1.5, 1)
