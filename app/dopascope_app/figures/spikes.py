"""A histogram standing on its raster, as in Schultz, Dayan & Montague (1997)."""

import numpy as np

from dopascope.arrays import Floats, Ints
from dopascope.readout import Spikes
from dopascope_app.figures import palette
from dopascope_app.figures.axes import Axis, axis
from dopascope_app.figures.grid import Cell
from dopascope_app.figures.playback import by_frame, revealed, scaled

# The raster hangs below zero on the histogram's own axis, and is this deep next to its height.
_DEPTH = 0.6


def spike_axis(top_rate: float, title: str = "") -> Axis:
    """The y axis of a cell for `draw_spikes`, up to `top_rate` spikes per second."""
    return axis((-top_rate * (_DEPTH + 0.08), top_rate), title, tickvals=[0, top_rate])


def draw_spikes(
    cell: Cell,
    spikes: Spikes,
    edges: Floats,
    *,
    conditions: int | Ints,
    sweeps: int,
    bin_seconds: float,
    top_rate: float,
    rastered: int | None = None,
    colour: str = palette.INK,
    shade: float = 0.85,
) -> None:
    """`edges` bound the bins. `conditions` is one condition of `spikes`, or one for each frame.

    The histogram counts all the `sweeps`, and the raster shows the first `rastered` of them.
    """
    used, rows = np.unique(np.atleast_1d(conditions), return_inverse=True)
    table = spikes.counts[used]
    # A step plot needs a value at the last edge too.
    counts = by_frame(np.concatenate([table, table[:, -1:]], axis=1), rows)
    rate = scaled(counts, 1 / (sweeps * bin_seconds))
    cell.line(edges, rate, palette.INK, "spikes/s", width=0.6, shape="hv", fill=shade)
    cell.figure.data[-1]["fillcolor"] = palette.translucent(colour, shade)
    rastered = rastered or sweeps
    shown, row = spikes.sweep < rastered, _DEPTH * top_rate / rastered
    times = edges[0] + spikes.position[shown] * (edges[1] - edges[0])
    levels = -0.06 * top_rate - row * spikes.sweep[shown]
    bins, ranks = spikes.bin[shown], spikes.rank[shown]
    cell.line(
        revealed(times, bins, ranks, counts, (0, 0)),
        revealed(levels, bins, ranks, counts, (0, -row)),
        palette.INK,
        width=1.1,
        compared=False,
    )
