"""Shrink a table for drawing without losing a spike: each block keeps its most extreme value."""

import math

import numpy as np

from dopascope.arrays import Floats
from dopascope.compiled import compiled

# As a share of a curve's height, this is below the precision with which tables are sent.
_UNSEEN = 1e-5


def block_size(length: int, most: int) -> int:
    return math.ceil(length / most)


def block_centres(positions: Floats, size: int) -> Floats:
    """Evenly spaced even if the last block is short, since plotly resamples uneven grids."""
    if size == 1:
        return positions
    spacing = float(positions[1] - positions[0])
    return float(positions[0]) + spacing * (np.arange(0, len(positions), size) + (size - 1) / 2)


def pool(table: Floats, rows: int, columns: int) -> Floats:
    """The signed value of largest size in each block of `rows` × `columns`.

    >>> pool(np.array([[0.0, 1.0, 0.0], [0.0, 0.5, -2.0]]), 2, 2)
    array([[ 1., -2.]])
    """
    if rows == columns == 1:
        return table
    high, low = (
        _reduce(keep, _reduce(keep, table, rows).T, columns).T for keep in (np.fmax, np.fmin)
    )
    return np.where(high >= -low, high, low)


def until_settled(table: Floats) -> Floats:
    """The player holds a table's last row, so rows that would be drawn like it need not follow."""
    return table[: _settled_at(np.require(table, np.float64, ["C", "W"])) + 1]


@compiled
def _settled_at(table: Floats) -> int:
    last = table[-1]
    tolerance = _UNSEEN * np.abs(last).max()
    for row in range(len(table) - 1, 0, -1):
        alike = 0
        for column in range(len(last)):
            alike += abs(table[row - 1, column] - last[column]) <= tolerance
        if alike < len(last):
            return row
    return 0


def _reduce(keep: np.ufunc, table: Floats, size: int) -> Floats:
    if size == 1:
        return table
    kept = table[::size].copy(order="K")
    for offset in range(1, size):
        part = table[offset::size]
        keep(kept[: len(part)], part, out=kept[: len(part)])
    return kept
