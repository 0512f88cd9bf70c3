"""Why a concave utility dislikes a gamble: its chord lies below the curve."""

import numpy as np

from dopascope import bees
from dopascope_app.figures import palette, sketch
from dopascope_app.figures.axes import axis, extent
from dopascope_app.figures.blocks import number
from dopascope_app.figures.grid import Figure
from dopascope_app.lesson import Drawing, View
from dopascope_app.lessons.bees.curves import INKS, swaps


def draw(run: bees.Run, view: View) -> Drawing:
    params = run.params
    nectar, full = params.nectar, params.worth(params.nectar)
    volume = np.linspace(*extent(nectar), 101)
    figure = Figure()
    cell = figure.cell(
        x=axis(extent(nectar), "nectar (µl)", pad=0.04, nticks=7),
        y=axis(extent(params.worth(volume)), "utility r", pad=0.04, nticks=6),
        title="Before the swap" if swaps(params) else "",
    )
    cell.given.line(volume, params.worth(volume), palette.REWARD, "r", width=2.2)
    mean_nectar, mean_worth = params.probability * nectar, params.probability * full
    for at, (name, ink) in enumerate(zip(bees.COLOURS, INKS, strict=True)):
        if params.probability[at] < 1:
            cell.line([0, nectar[at]], [0, full[at]], ink, width=1.2, dash="dash", compared=False)
        sketch.dots(cell, mean_nectar[[at]], mean_worth[[at]], ink, 12)
        point = mean_nectar[at], mean_worth[at]
        cell.label(*point, f"<b>{name}</b>", ink, xanchor="left", yanchor="top", xshift=4)
    blue, yellow = (
        f"{number(each)} µl worth {number(worth, 2)}"
        for each, worth in zip(mean_nectar, mean_worth, strict=True)
    )
    return Drawing(figure, f"On average, a blue flower gives {blue}, and a yellow one {yellow}.")
