"""The example bee at one visit: where it lands, what it finds and what it learns."""

import numpy as np

from dopascope import bees
from dopascope.arrays import Floats
from dopascope_app.figures import palette, sketch
from dopascope_app.figures.axes import axis
from dopascope_app.figures.blocks import Formula, Term, number
from dopascope_app.figures.crowd import count_axis
from dopascope_app.figures.grid import Cell, Figure
from dopascope_app.figures.playback import by_frame, frame_number, text
from dopascope_app.lesson import Drawing, View
from dopascope_app.lessons.bees.curves import INKS, swaps

_FLOWERS = np.array([-3.3, 3.3])
_PETALS = (palette.VALUE, palette.PETAL)
_BLOSSOM = sketch.circle(0.5 + 0.5 * np.abs(np.sin(np.linspace(0, 6 * np.pi, 121))) ** 0.7, 121)
_BAR = 1.8  # half the length of the bar that shows the odds


def draw(run: bees.Run, view: View) -> Drawing:
    figure = Figure((3, 1), gap=(0, 6), margin=(2, 16, 38, 16), min_row=48, compare_beside=True)
    cell = sketch.canvas(figure, (-5, 5), (-1.75, 1.6))
    for colour in (bees.BLUE, bees.YELLOW):
        _flower(cell, run, colour)
    _odds(cell, run.p_yellow.example)
    _bee(cell, run)
    _record(figure, run)
    caption = text(
        "This bee has made {1} of its {0} visits to yellow (a short stroke is an empty flower).",
        frame_number(),
        by_frame(run.example.colour.cumsum()),
    )
    return Drawing(figure, caption, [_rule(run)])


def _flower(cell: Cell, run: bees.Run, colour: int) -> None:
    params, x = run.params, float(_FLOWERS[colour])
    sketch.shape(cell.given, *sketch.xy(x + _BLOSSOM), _PETALS[colour])
    sketch.shape(cell.given, *sketch.xy(x + sketch.circle(0.42)), palette.PAPER)
    offers = [
        f"{number(nectar)} µl in {number(100 * share)}% of them"
        for nectar, share in zip(params.nectar, params.probability, strict=True)
    ]
    offer = by_frame(offers, params.by_visit(np.arange(2.0))[:, colour].astype(np.int64))
    cell.given.label(x, -1.4, offer, palette.REWARD, size=13)
    value = sketch.rounded(run.choices.action_value[:-1, colour, 0])
    cell.label(x, 1.32, text("m = {0}", by_frame(value)), INKS[colour], size=13)


def _odds(cell: Cell, p_yellow: Floats) -> None:
    """A bar shared between the colours in proportion to their chances."""
    x, y = sketch.xy(sketch.box(2 * _BAR, 0.36))
    split = _BAR * (1 - 2 * p_yellow[:, None])
    sketch.shape(cell.given, x, y, _PETALS[bees.BLUE])
    sketch.shape(cell.given, by_frame(np.where(x < 0, split, x)), y, _PETALS[bees.YELLOW])
    cell.given.label(0, 0.95, "chance of a visit", palette.MUTED)
    for side, chance, ink in zip((-1, 1), (1 - p_yellow, p_yellow), INKS, strict=True):
        cell.label(side * 1.2, 0.48, sketch.percent(chance), ink, size=13)


def _bee(cell: Cell, run: bees.Run) -> None:
    """Drawn at both flowers; the player picks one."""
    turn = sketch.circle(1.0, 21)
    body, wing = 0.36 * turn.real + 0.21j * turn.imag, 0.11 * turn.real + 0.2j * turn.imag
    parts = (
        (wing * np.exp(0.5j) - 0.12 + 0.3j, palette.FAINT),
        (wing * np.exp(-0.4j) + 0.08 + 0.32j, palette.FAINT),
        (body, palette.INK),
        (sketch.box(0.09, 0.36) - 0.12, palette.PETAL),
        (sketch.box(0.09, 0.38) + 0.07, palette.PETAL),
    )
    for outline, fill in parts:
        x, y = sketch.xy(outline)
        at = by_frame(x + _FLOWERS[:, None], run.example.colour)
        sketch.shape(cell, at, y, fill, palette.INK, width=0.7)
    found = text("finds {0} µl", by_frame(run.example.nectar))
    cell.label(0, -0.75, found, palette.REWARD, size=14)


def _record(figure: Figure, run: bees.Run) -> None:
    """Every visit as a stroke, in the row of its colour."""
    visit = np.arange(1.0, run.params.visits + 1)
    rows = axis((-0.1, 2.2), visible=False)
    cell = figure.cell(1, x=count_axis(run.params.visits + 0.5, "visit"), y=rows)
    height = np.where(run.example.nectar != 0, 0.9, 0.3)
    for colour, ink in enumerate(INKS):
        sketch.stems(cell, visit, height * (run.example.colour == colour), ink, 1.1 * colour)
    for swap in swaps(run.params):
        cell.event(swap, swap, palette.INK)
    cell.cursor(visit)


def _rule(run: bees.Run) -> Formula:
    params, colour = run.params, run.example.colour
    met = np.arange(params.visits), colour
    history = run.choices.action_value[..., 0]
    if params.actor == "indirect":
        rule, expected = "ε δ", Term("m", "expected", by_frame(history[met]), palette.VALUE)
    else:
        rule, expected = "ε (1 − P) δ", Term("r̄", "baseline", params.reward_baseline, palette.VALUE)
    delta = sketch.without_dust(run.example.delta)
    change = text("{0:+}", by_frame(np.diff(history, axis=0)[met] * (delta != 0)))
    return Formula(
        [
            Term("r", "reward", by_frame(run.example.reward), palette.REWARD),
            "−",
            expected,
            "=",
            Term("δ", "error", text("{0:+}", by_frame(delta)), palette.DELTA),
            "so",
            Term(f"Δm = {rule}", by_frame(bees.COLOURS, colour), change),
        ]
    )
