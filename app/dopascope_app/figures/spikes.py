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
    """The y axis of a cell for `Firing`, up to `top_rate` spikes per second."""
    return axis((-top_rate * (_DEPTH + 0.08), top_rate), title, tickvals=[0, top_rate])


class Firing:
    """Spikes that several cells may show. `edges` bound the bins.

    The histogram counts all the `sweeps`, and the raster shows the first `rastered` of them.
    """

    def __init__(
        self,
        spikes: Spikes,
        edges: Floats,
        *,
        sweeps: int,
        bin_seconds: float,
        top_rate: float,
        rastered: int | None = None,
    ) -> None:
        rastered = rastered or sweeps
        shown, self._row = spikes.sweep < rastered, _DEPTH * top_rate / rastered
        self._times = edges[0] + spikes.position[shown] * (edges[1] - edges[0])
        self._levels = -0.06 * top_rate - self._row * spikes.sweep[shown]
        self._places = spikes.bin[shown], spikes.rank[shown]
        # A step plot needs a value at the last edge too.
        self._counts = np.concatenate([spikes.counts, spikes.counts[:, -1:]], axis=1)
        self._edges, self._to_rate = edges, 1 / (sweeps * bin_seconds)

    def draw(
        self, cell: Cell, conditions: int | Ints, colour: str = palette.INK, shade: float = 0.85
    ) -> None:
        """`conditions` is one condition of the spikes, or one for each frame."""
        used, rows = np.unique(np.atleast_1d(conditions), return_inverse=True)
        counts = by_frame(self._counts[used], rows)
        rate = scaled(counts, self._to_rate)
        cell.line(self._edges, rate, palette.INK, "spikes/s", width=0.6, shape="hv", fill=shade)
        cell.figure.data[-1]["fillcolor"] = palette.translucent(colour, shade)
        cell.line(
            revealed(self._times, *self._places, counts, (0, 0)),
            revealed(self._levels, *self._places, counts, (0, -self._row)),
            palette.INK,
            width=1.1,
            compared=False,
        )
