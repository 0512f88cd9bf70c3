"""What a theory holds besides its weights, such as attention or causes, in the example animal."""

import numpy as np

from dopascope.conditioning import Run
from dopascope.conditioning.results import GroupResult
from dopascope.theories import Quantity
from dopascope_app.figures import palette
from dopascope_app.figures.axes import extent
from dopascope_app.figures.blocks import sentence
from dopascope_app.figures.design import short_name
from dopascope_app.figures.grid import Cell, plain
from dopascope_app.figures.labels import label_ends
from dopascope_app.figures.playback import Moving, by_frame, sliced, text
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.conditioning.view import ConditioningView, Strip, is_covered, strips

_MOST_CURVES = 8
_MOST_NAMED = 4


def applies(run: Run) -> bool:
    return bool(_quantities(run))


def _quantities(run: Run) -> list[tuple[tuple[GroupResult, ...], str]]:
    return [
        (groups, name)
        for groups in run.results.values()
        for name in groups[0].course.inside
        if any(group.course.inside[name].labels for group in groups)
    ]


def draw(run: Run, view: ConditioningView) -> Drawing:
    quantities = _quantities(run)
    held = [[_largest(group.course.inside[name]) for group in by] for by, name in quantities]
    every = [each for row in held for each in row]
    labels = [name for each in every for name in each.labels]
    figure, cells = strips(
        run,
        [
            Strip(groups, extent(*(each.values for each in row)), plain(row[0].title))
            for (groups, _), row in zip(quantities, held, strict=True)
        ],
        labels,
    )
    # A cue has the colour that it has in the other panels.
    names = list(dict.fromkeys([*run.design.cues, *labels]))
    if not set(run.design.cues) & set(labels):
        names = names[len(run.design.cues) :]
    colours = {name: palette.SERIES[at % len(palette.SERIES)] for at, name in enumerate(names)}
    room = 0.12 if len(figure.grid.rows) == 1 else 0.19
    for cell, each in zip(cells, every, strict=True):
        _curves(cell, each, colours, room)
    groups, name = quantities[0]
    title = held[0][0].title if len(held) == 1 else ""
    return Drawing(figure, _reading(view.chosen(groups), name), title=title)


def _largest(held: Quantity) -> Quantity:
    """Curves that never leave 0 are left out, unless all are such."""
    peaks = np.abs(held.values).max(axis=0)
    moving = int(np.count_nonzero(peaks)) or len(peaks)
    kept = np.sort(np.argsort(-peaks, kind="stable")[: min(moving, _MOST_CURVES)])
    return held._replace(labels=[held.labels[at] for at in kept], values=held.values[:, kept])


def _curves(cell: Cell, held: Quantity, colours: dict[str, str], room: float) -> None:
    trials = np.arange(len(held.values))
    grown = sliced(trials.astype(float), trials[1:] + 1)
    for index, (name, values) in enumerate(zip(held.labels, held.values.T, strict=True)):
        under, colour = is_covered(held.values, index), colours[name]
        shade = palette.translucent(colour, 0.6) if under else colour
        cell.line(grown, sliced(values, trials[1:] + 1), shade, name, width=5 if under else 2.2)
    finals = zip(held.labels, held.values[-1].tolist(), strict=True)
    if ends := [(short_name(name), colours[name], value) for name, value in finals]:
        label_ends(cell, ends, len(trials) - 1, room)


def _reading(group: GroupResult, name: str) -> Moving:
    whole = group.course.inside[name]
    held = _largest(whole)
    values: list[Moving | str] = [by_frame(np.arange(1, group.trials + 1)), group.name]
    named = []
    for label, curve in zip(held.labels[:_MOST_NAMED], held.values.T, strict=False):
        named.append(f"{{{len(values) + 1}}} for {{{len(values)}}}")
        values += [label, by_frame(curve[1:].round(4))]
    listed = ", ".join(named) + " and more" * (len(held.labels) > _MOST_NAMED) or "none"
    notes = [
        "this is one animal" * (group.runs > 1),
        f"the {_MOST_CURVES} largest are drawn"
        * (len(whole.labels) > len(held.labels) == _MOST_CURVES),
    ]
    return text(sentence(f"After trial {{0}}, “{{1}}” has {listed}", notes), *values)
