"""The panels of learning to win and not to lose, under more and less dopamine."""

import numpy as np

from dopascope.arrays import Floats
from dopascope.population import Spread
from dopascope.striatum.drugs import DRUGS, GAIN, LOSS, PAIRS, DrugRun
from dopascope_app.figures import palette, sketch
from dopascope_app.figures.axes import Axis, axis, extent
from dopascope_app.figures.blocks import Formula, Term, number
from dopascope_app.figures.crowd import Crowd, Curve, count_axis, fitting_axis, probability_axis
from dopascope_app.figures.grid import Figure
from dopascope_app.figures.playback import Moving, by_frame, frame_number, text
from dopascope_app.lesson import Drawing

_INKS = (palette.REWARD, palette.MUTED, palette.CHANGE)


def _template(values: Floats) -> str:
    if not np.ptp(values, axis=-1).any():
        return "{1} under all three drugs"
    return "{0} under L-DOPA, {1} under placebo and {2} under haloperidol"


def by_drug(values: Floats) -> str:
    return _template(values).format(*(number(each, 2) for each in values))


def _each(values: Floats) -> Moving:
    """`by_drug` on the player's trial, for [trial, drug]."""
    return text(_template(values), *map(by_frame, values.round(2).T))


def _curves(summary: Spread, pair: int) -> list[Curve]:
    """One curve for each drug, or one for all if they would hide one another."""
    means = summary.mean[:, pair]
    if (means == means[:, :1]).all():
        return [Curve("any drug", palette.MUTED, summary.column(pair, 0))]
    return [Curve(drug, _INKS[at], summary.column(pair, at)) for at, drug in enumerate(DRUGS)]


def _figure(run: DrugRun, curves: list[Curve], y: Axis) -> Figure:
    trial = np.arange(run.params.trials + 1.0)
    crowd = Crowd(run.params.runs, "person", "people", "trial", trial[1:])
    return crowd.draw(trial[-len(curves[0].spread.mean) :], curves, y)


def _choices(run: DrugRun, pair: int, symbol: str) -> Drawing:
    figure = _figure(run, _curves(run.p_frequent, pair), probability_axis(f"P({symbol} symbol)"))
    reading = f"On trial {{0}} the chance of picking the {symbol} symbol is {{1}}."
    return Drawing(figure, text(reading, frame_number(), _each(run.p_frequent.mean[:, pair])))


def draw_gains(run: DrugRun) -> Drawing:
    return _choices(run, GAIN, "winning")


def draw_losses(run: DrugRun) -> Drawing:
    return _choices(run, LOSS, "losing")


def draw_money(run: DrugRun) -> Drawing:
    money = run.money.starting_at(0)
    curves = _curves(money, GAIN)
    return Drawing(
        _figure(run, curves, fitting_axis(curves, "winnings (£)")),
        text(
            "Counted in pounds, by trial {0} people have won {1}, and lost {2}.",
            frame_number(),
            _each(run.money.mean[:, GAIN]),
            _each(-run.money.mean[:, LOSS]),
        ),
    )


def draw_outcomes(run: DrugRun) -> Drawing:
    delta, trial = run.delta.example, np.arange(1.0, run.params.trials + 1)
    figure = Figure(1, 2, gap=(44, 48), margin=(22, 16, 38, 54))
    for pair, name in enumerate(PAIRS):
        y = axis(extent(delta), "" if pair else "outcome δ", pad=0.06, nticks=5, zeroline=True)
        x = count_axis(len(trial) + 0.5, "trial")
        cell = figure.cell(0, pair, x=x, y=y, title=f"{name.capitalize()} pair")
        cell.cursor(trial)
        for drug, shift in ((0, -0.18), (2, 0.18)):
            sketch.stems(cell, trial + shift, delta[:, pair, drug], _INKS[drug])
    more, _, less = np.abs(delta[:, GAIN]).mean(axis=0)
    now = text(
        "On trial {0}, δ in the gain pair is {1} under L-DOPA and {2} under haloperidol.",
        frame_number(),
        *map(by_frame, delta[:, GAIN, ::2].T),
    )
    means = (
        f"Both have the same luck, and its mean sizes are {number(more, 2)} and {number(less, 2)}."
    )
    return Drawing(figure, now, [_rule(run, 0), _rule(run, 2)], means)


def _rule(run: DrugRun, drug: int) -> Formula:
    expected, delta = run.chosen_value[:, GAIN, drug, 0], run.delta.example[:, GAIN, drug]
    return Formula(
        [
            Term("δ", f"gain pair, {DRUGS[drug]}", by_frame(delta), _INKS[drug]),
            "=",
            Term("r", "reward", by_frame(run.reward[:, GAIN, drug, 0])),
            "−",
            Term("m", "expected", by_frame(expected), palette.VALUE),
        ]
    )
