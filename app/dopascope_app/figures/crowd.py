"""Learning curves of many animals: their mean and spread, beside one example."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dopascope.arrays import Floats
from dopascope.population import TAIL, Spread
from dopascope_app.figures import palette
from dopascope_app.figures.axes import Axis, axis, extent
from dopascope_app.figures.grid import Figure
from dopascope_app.figures.labels import label_ends

BAND_NOTE = f"A shaded band holds the middle {1 - 2 * TAIL:.0%} of them."


class Curve(NamedTuple):
    """`exact` is drawn dashed: one level, or one for each point."""

    name: str
    colour: str
    spread: Spread
    exact: Floats | float | None = None


class Crowd(NamedTuple):
    """Who learned, what the x axis counts, and where on it the player's frames lie."""

    size: int
    one: str
    many: str
    unit: str
    playhead: Floats

    def draw(
        self, x: Floats, curves: Sequence[Curve], y: Axis, marks: Sequence[float] = ()
    ) -> Figure:
        """Two cells on the same axes, with a dotted line at each of `marks`."""
        longest = max(len(curve.name) for curve in curves)
        lettered = longest == 1  # Only letters fit between the cells.
        gap, margin = (54 if lettered else 42, 48), (22, 14 + round(6.3 * longest), 40, 54)
        figure = Figure(1, (1, 1.15), gap=gap, margin=margin, stack=True)
        along = count_axis(float(x[-1]), self.unit)
        alone = figure.cell(0, 0, x=along, y=y, title=f"One {self.one}")
        title = f"Mean of {self.size:,} {self.one if self.size == 1 else self.many}"
        together = figure.cell(0, 1, x=along, y={**y, "title": {"text": ""}}, title=title)
        for _, colour, spread, _ in curves:
            # Fainter as there are more, or overlapping bands would bury the means.
            together.band(x, spread.low, spread.high, colour, min(0.16, 0.26 / len(curves)))
        for cell in (together, alone):
            for mark in marks:
                cell.event(mark, mark, palette.INK)
            for _, colour, _, exact in curves:
                if exact is not None:
                    at = x if np.ndim(exact) else x[[0, -1]]
                    level = np.broadcast_to(exact, at.shape)
                    cell.line(at, level, colour, width=1.1, dash="dash", compared=False)
        for name, colour, spread, _ in curves:
            together.line(x, spread.mean, colour, name, width=2.2)
            alone.line(x, spread.example, colour, name, width=1.3)
        alone.cursor(self.playhead)
        together.follow(self.playhead)
        label_ends(together, [(each.name, each.colour, each.spread.mean[-1]) for each in curves])
        if lettered:
            label_ends(alone, [(name, ink, spread.example[-1]) for name, ink, spread, _ in curves])
        return figure


def count_axis(last: float, unit: str) -> Axis:
    """From 0 to `last`, with ticks at whole numbers only."""
    return axis((0, last), unit, **({"dtick": 1} if last < 5 else {"nticks": 5}))


def probability_axis(title: str) -> Axis:
    return axis((0, 1), title, pad=0.03, tickvals=[0, 0.5, 1])


def fitting_axis(curves: Sequence[Curve], title: str) -> Axis:
    parts: list[ArrayLike] = [part for curve in curves for part in curve.spread]
    parts += [curve.exact for curve in curves if curve.exact is not None]
    return axis(extent(*parts), title, pad=0.03, nticks=6, zeroline=True)
