"""A design as a timeline of phases, and its parts as labels."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from dopascope.arrays import Floats
from dopascope.design import Phase, Schedule
from dopascope_app.figures import palette
from dopascope_app.figures.axes import axis, hidden
from dopascope_app.figures.blocks import cut_short
from dopascope_app.figures.grid import Cell, Figure, plain

# Each phase shows a mark for at most this many of its first trials.
_MOST_MARKS = 200
_MOST_LETTERS = 20
_MARK_COLOURS = (palette.AXIS, palette.REWARD, palette.DELTA, palette.CHANGE)


def design_label(part: object) -> str:
    """A phase or a trial type as a figure shows it, with true minus signs."""
    return plain(str(part).replace("-", "−"))


def short_name(name: str) -> str:
    """A group's name, cut to fit a figure."""
    return plain(cut_short(name, _MOST_LETTERS))


def name_margin(names: Sequence[str]) -> int:
    """The pixels that a column of short names needs."""
    return 14 + 7 * min(max(map(len, names)), _MOST_LETTERS)


def timeline_caption(schedules: Sequence[Schedule]) -> str:
    types = [trial for schedule in schedules for trial in schedule.types]
    punished = ", red if punished" if any((trial.amount or 0) < 0 for trial in types) else ""
    probes = ", purple if a probe" if any(trial.probe for trial in types) else ""
    longest = max(phase.trials for schedule in schedules for phase in schedule.group.phases)
    cut = f", up to {_MOST_MARKS} in a phase" if longest > _MOST_MARKS else ""
    colours = f"green if rewarded{punished}{probes}, and otherwise grey"
    return f"The marks are one animal's trials{cut}. Each is {colours}."


def timeline(schedules: Sequence[Schedule]) -> Figure:
    """A row per group and a box per phase, over a mark for each trial of the first run."""
    names = [schedule.group.name for schedule in schedules]
    edges = _phase_edges(schedules)
    figure = Figure([len(names)], margin=(2, 8, 2, name_margin(names)), min_row=32)
    rows = axis(
        (len(names) - 0.5, -0.5),
        tickvals=list(range(len(names))),
        ticktext=[*map(short_name, names)],
    )
    bare = {"showline": False, "ticks": "", "tickfont": {"color": palette.INK}}
    cell = figure.cell(x=hidden(axis((0, 1))), y=rows | bare)
    _boxes(cell, schedules, edges)
    _marks(cell, schedules, edges)
    return figure


def _phase_edges(schedules: Sequence[Schedule]) -> Floats:
    """[phase, start and end]. Widths follow the trials, but leave each label some room."""
    columns = [
        [phase for phase in column if phase]
        for column in zip_longest(*(schedule.group.phases for schedule in schedules))
    ]
    trials = np.array([max(phase.trials for phase in column) for column in columns])
    letters = np.array([max(len(str(phase)) for phase in column) + 3 for column in columns])
    widths = (trials / trials.sum() + letters / letters.sum()) / 2
    ends, gap = np.cumsum(widths), min(0.003, widths.min() / 4)
    return np.column_stack([ends - widths + gap, ends - gap])


def _boxes(cell: Cell, schedules: Sequence[Schedule], edges: Floats) -> None:
    placed = [
        (row, column, phase)
        for row, schedule in enumerate(schedules)
        for column, phase in enumerate(schedule.group.phases)
        if phase.blocks
    ]
    rows, columns, phases = zip(*placed, strict=True)
    starts, ends = edges[list(columns)].T
    boxes = {
        "type": "bar",
        "orientation": "h",
        "base": starts.tolist(),
        "x": ends - starts,
        "y": [row - 0.12 for row in rows],
        "width": 0.6,
        "marker": {"color": [*map(_tint, phases)], "line": {"width": 0}},
        "text": [*map(design_label, phases)],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"color": palette.INK, "size": 13},
        "hoverinfo": "skip",
    }
    cell.add(boxes, compared=False)


def _tint(phase: Phase) -> str:
    paid = sum(n * trial.expected_reward for n, trial in phase.blocks if not trial.probe)
    colour = palette.REWARD if paid > 0 else palette.DELTA if paid < 0 else palette.MUTED
    return palette.translucent(colour, 0.14)


def _marks(cell: Cell, schedules: Sequence[Schedule], edges: Floats) -> None:
    """All the marks of one colour in a row are one comb-shaped outline, which draws quickly."""
    combs: dict[int, list[Floats]] = {}
    for row, schedule in enumerate(schedules):
        bounds, phase = np.array(schedule.phase_bounds), schedule.phase
        place = np.arange(len(phase)) - bounds[phase]
        marked = np.flatnonzero(place < _MOST_MARKS)
        order, phase = schedule.order[0, marked], phase[marked]
        pitch = (edges[phase, 1] - edges[phase, 0]) / np.diff(bounds).clip(max=_MOST_MARKS)[phase]
        left = edges[phase, 0] + pitch * place[marked]
        right = left + np.maximum(0.7 * pitch, pitch - 0.003)
        outcomes = np.array([1 + ((trial.amount or 0) < 0) for trial in schedule.types])
        kinds = np.where(
            schedule.is_probe[order], 3, outcomes[order] * schedule.rewarded[0, marked]
        )
        corners = np.column_stack([left, left, right, right])
        for kind in set(kinds.tolist()):
            x = corners[kinds == kind].ravel()
            y = row + np.tile([0.36, 0.22, 0.22, 0.36], len(x) // 4)
            combs.setdefault(kind, []).extend([np.array([x, y]), np.full((2, 1), np.nan)])
    for kind, parts in combs.items():
        x, y = np.concatenate(parts[:-1], axis=1)
        cell.area(x, y, _MARK_COLOURS[kind])
