"""Responses to the probes, as bars by group."""

from collections import Counter

from dopascope.conditioning import Run
from dopascope.conditioning.results import GroupResult, Probe
from dopascope_app.figures import palette
from dopascope_app.figures.axes import Axis, axis, extent
from dopascope_app.figures.blocks import sentence
from dopascope_app.figures.design import name_margin, short_name
from dopascope_app.figures.grid import Cell, Figure, plain
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.conditioning.view import ConditioningView, amounts, cue_colour, rounded

_MOST_BARS = 24

_Bar = tuple[GroupResult, Probe]


def draw(run: Run, view: ConditioningView) -> Drawing:
    tested = {
        model: [(group, test) for group in groups for test in group.tests]
        for model, groups in run.results.items()
    }
    shown = {model: bars[:_MOST_BARS] for model, bars in tested.items() if bars}
    if not shown:
        return Drawing(None, "The run stops before its first probe.")
    low, high = extent(amounts(run), [test[2:] for bars in shown.values() for _, test in bars])
    room = 0.3 * (high - low)  # For the numbers at the bars' ends.
    x = axis((low - 0.1 * room * (low < 0), high + room), "response", nticks=5, zeroline=True)
    x["zerolinecolor"] = palette.AXIS
    sizes = [len(bars) + len({group.name for group, _ in bars}) * 0.7 for bars in shown.values()]
    labels = {model: _labels(bars) for model, bars in shown.items()}
    margin = (22, 10, 38, name_margin([label for each in labels.values() for label in each]))
    figure = Figure(sizes, gap=(0, 48), margin=margin, min_row=20)
    for row, (model, bars) in enumerate(shown.items()):
        names = list(dict.fromkeys(group.name for group, _ in bars))
        # Each group's name takes a short row above its bars.
        places = [at + 0.7 * (names.index(group.name) + 1) for at, (group, _) in enumerate(bars)]
        ticks: Axis = {"tickvals": places, "ticktext": [*map(plain, labels[model])], "ticks": ""}
        cell = figure.cell(
            row,
            x=x if row == len(shown) - 1 else {**x, "title": {"text": ""}},
            y=axis((places[-1] + 0.6, -0.5), showline=False, **ticks),
            title=f"<b>{plain(bars[0][0].theory.title)}</b>" if len(shown) > 1 else "",
        )
        _bars(cell, run, bars, places)
    notes = [f"the first {_MOST_BARS}"] if len(tested[run.params.model]) > _MOST_BARS else []
    return Drawing(figure, _result(run, next(iter(shown.values())), notes))


def _labels(bars: list[_Bar]) -> list[str]:
    times = Counter((group.name, test.cues) for group, test in bars)
    return [
        f"{test.cues or 'no cue'}?" + f" phase {test.phase}" * (times[group.name, test.cues] > 1)
        for group, test in bars
    ]


def _bars(cell: Cell, run: Run, bars: list[_Bar], places: list[float]) -> None:
    tests = [test for _, test in bars]
    cell.bars(
        [test.mean for test in tests],
        places,
        [
            cue_colour(run, test.cues) if test.cues in run.design.cues else palette.MUTED
            for test in tests
        ],
        orientation="h",
        width=0.62,
    )
    named = set()
    for (group, test), place in zip(bars, places, strict=True):
        if group.name not in named:
            named.add(group.name)
            above: Axis = {"xref": f"{cell.x} domain", "xanchor": "left", "yanchor": "bottom"}
            cell.given.label(0, place - 0.31, short_name(group.name), size=13, **above)
        if test.low < test.high:
            cell.line([test.low, test.high], [place, place], palette.INK, compared=False)
        end = max(test.mean, test.high, 0)
        cell.label(end, place, rounded(test.mean, run), xanchor="left", xshift=3)


def _result(run: Run, bars: list[_Bar], notes: list[str]) -> str:
    def told(bar: _Bar) -> str:
        group, test = bar
        return f"{rounded(test.mean, run)} to {test.cues or 'no cue'} in “{group.name}”"

    ranked = sorted(bars, key=lambda bar: bar[1].mean)
    result = f"The response is {' and '.join(map(told, bars))}"
    if len(bars) > 2:
        result = f"Responses range from {told(ranked[0])} up to {told(ranked[-1])}"
    if len(run.results) > 1:
        result = f"{bars[0][0].theory.title}: t{result[1:]}"
    if any(test.low < test.high for _, test in bars):
        notes = [*notes, "the lines span the middle 80% of the animals"]
    if not all(group.schedule.is_probe.any() for group in run.groups):
        notes = [*notes, "without probes, each cue is tested at the end"]
    return sentence(result, notes)
