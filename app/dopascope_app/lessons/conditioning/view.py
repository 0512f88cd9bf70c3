"""The view options of the `conditioning` page, and what its panels share."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dopascope.arrays import Floats, Ints
from dopascope.conditioning import Run
from dopascope.conditioning.results import GroupResult
from dopascope.design.notation import MAX_GROUPS
from dopascope.parameters import parameter
from dopascope_app.figures import blocks, palette
from dopascope_app.figures.axes import Span, axis
from dopascope_app.figures.design import design_label, short_name
from dopascope_app.figures.grid import Cell, Figure, plain
from dopascope_app.lesson import View, picked

_MOST_COLUMNS = 3
# About this many letters of phase labels fit across a figure.
_LETTERS_ACROSS = 66
# About how many pixels a letter of a curve's name takes.
_LETTER = 7


class ConditioningView(View):
    group: int = parameter(
        1,
        "Group shown",
        about="The group that the worked rule and TD's surface follow, counted from 1.",
        bounds=(1, MAX_GROUPS),
    )

    def chosen(self, groups: tuple[GroupResult, ...]) -> GroupResult:
        return picked(groups, self.group)


def group_choices(run: Run) -> dict[str, list[str]]:
    return {"group": [group.name for group in run.groups]}


def every_result(run: Run) -> list[GroupResult]:
    return [group for groups in run.results.values() for group in groups]


def longest(run: Run) -> int:
    return max(group.trials for group in every_result(run))


def cue_colour(run: Run, cue: str) -> str:
    return palette.SERIES[run.design.cues.index(cue) % len(palette.SERIES)]


def amounts(run: Run) -> list[float]:
    """Axes always reach these, so that they hold still while a slider slows the learning."""
    return [trial.amount or 0.0 for trial in run.design.types]


def rounded(value: float, run: Run) -> str:
    return blocks.rounded(value, max(map(abs, amounts(run))))


def to_scale(values: Floats, run: Run) -> Floats:
    """`rounded`, for a caption that moves."""
    scale = max(map(abs, amounts(run)))
    return values.round(blocks.decimals(scale)) if scale > 1e-300 else values


def is_covered(curves: Floats, index: int) -> bool:
    """Whether a later curve runs along this one, which must then be wider to be seen."""
    own = curves[:, index, None]
    return bool(((own == curves[:, index + 1 :]) & (own != 0)).sum() > 1)


class Strip(NamedTuple):
    """One theory's groups, and the y axis that they share."""

    groups: Sequence[GroupResult]
    span: Span
    title: str


def small_multiples(
    run: Run, span: Span, title: str, names: Sequence[str] = ()
) -> tuple[Figure, list[Cell]]:
    """A cell for each of `every_result`, on shared axes."""
    return strips(run, [Strip(groups, span, title) for groups in run.results.values()], names)


def strips(run: Run, parts: Sequence[Strip], names: Sequence[str]) -> tuple[Figure, list[Cell]]:
    """A cell for each group of each strip, with its phases, and room for the curves' `names`."""
    groups = len(run.groups)
    rows_each = math.ceil(groups / _MOST_COLUMNS)
    columns = len(parts) if groups == 1 else math.ceil(groups / rows_each)
    rows = 1 if groups == 1 else rows_each * len(parts)
    room = _LETTER * (max((len(short_name(name)) for name in names), default=1) - 1)
    gap, margin = (46 + room, 44), (22, 20 + room, 38, 52)
    figure = Figure(rows, columns, gap=gap, margin=margin, stack=True, min_row=76)
    trials = longest(run)
    x = axis(
        (0, 1.02 * trials), "trial", nticks=8 - columns, **({"dtick": 1} if trials < 6 else {})
    )
    # The top of each cell is kept for the phases' labels.
    headroom = 0.18 if rows == 1 else 0.42
    cells = []
    for number, (results, (low, high), title) in enumerate(parts):
        y = axis((low - 0.06 * (high - low), high + headroom * (high - low)), nticks=5)
        y["zeroline"] = True
        for place, group in enumerate(results):
            row, column = (0, number) if groups == 1 else divmod(place, columns)
            row += number * rows_each if groups > 1 else 0
            titled = not column or (groups == 1 and title != parts[0].title)
            name = f"<b>{short_name(group.name)}</b>"
            cell = figure.cell(
                row,
                column,
                x=x if row == rows - 1 else {**x, "title": {"text": ""}},
                y={**y, "title": {"text": title}} if titled else y,
                title=f"{name} · {plain(group.theory.title)}" if len(run.results) > 1 else name,
            )
            _mark_phases(cell, group, _LETTERS_ACROSS / columns / trials, 13 - columns)
            cell.follow(np.arange(1.0, trials + 1))
            cells.append(cell)
    return figure, cells


def _mark_phases(cell: Cell, group: GroupResult, letters_per_trial: float, size: int) -> None:
    for position, (start, end, labels) in enumerate(_training_phases(group)):
        if position % 2:
            cell.event(start, end, palette.AXIS)
        room = (end - start) * letters_per_trial + 1
        if label := next((each for each in labels if len(each) <= room), ""):
            cell.given.label(
                (start + end) / 2,
                1,
                design_label(label),
                palette.MUTED,
                size=size,
                yref=f"{cell.y} domain",
                yanchor="top",
            )


def _training_phases(group: GroupResult) -> Iterator[tuple[int, int, list[str]]]:
    """Each with its labels, from the longest to the shortest."""
    spans = zip(pairwise(group.schedule.phase_bounds), group.schedule.group.phases, strict=False)
    for number, ((start, end), phase) in enumerate(spans, 1):
        if end <= group.trials and not all(trial.probe for _, trial in phase.blocks):
            yield start, end, [str(phase), str(phase).replace(" & ", "&"), f"phase {number}"]


def learning_trials(group: GroupResult) -> Ints:
    """The example run's trials that are not probes, counted from 0."""
    return np.flatnonzero(~group.schedule.is_probe[group.schedule.order[0, : group.trials]])
