"""Stand-ins for whatever changes as the player moves. The browser fills them in, unaided.

Put one anywhere in a figure or a formula. Frames count from 0, and a table that is too short
holds its last row. Lines and annotation texts move at full frame rate; anything else redraws
its figure.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dopascope.arrays import Floats, Ints

Moving = dict[str, Any]


def by_frame(
    table: ArrayLike | Sequence[Any], index: Ints | None = None, repeat: int = 0
) -> Moving:
    """`table[frame]`, or `table[index[frame]]`; with `repeat`, that number so many times over."""
    return {"$": "row", "table": table, "index": index, "repeat": repeat}


def latest_of(trials: Ints, frames: int) -> Ints:
    """For each frame, the place in `trials` of the latest one so far, or else of the first.

    >>> latest_of(np.array([1, 3]), 5).tolist()
    [0, 0, 0, 1, 1]
    """
    return (np.searchsorted(trials, np.arange(frames), side="right") - 1).clip(0)


def sliced(values: Floats, ends: Ints, starts: Ints | None = None) -> Moving:
    """`values[starts[frame]:ends[frame]]`, for paths and growing curves."""
    return {"$": "slice", "values": values, "starts": starts, "ends": ends}


def padded(values: Moving, start: int, length: int) -> Moving:
    """A row of `length` zeros, but for `values` from `start` on."""
    return {"$": "padded", "values": values, "start": start, "length": length}


def scaled(values: Moving, factor: float) -> Moving:
    """A row of numbers in another unit, without a second table."""
    return {"$": "scaled", "values": values, "factor": factor}


def banded(first_row: Moving) -> Moving:
    """A square matrix, each of whose rows is the one above, moved one place to the right."""
    return {"$": "banded", "values": first_row}


def revealed(
    values: Floats, slot: Ints, rank: Ints, counts: Moving | Ints, stroke: tuple[float, float]
) -> Moving:
    """A stroke from value + stroke[0] to value + stroke[1] for each `rank < counts[slot]`."""
    return {
        "$": "strokes",
        "values": values,
        "slot": slot,
        "rank": rank,
        "counts": counts,
        "stroke": stroke,
    }


def text(template: str, *values: Moving | float | str) -> Moving:
    """`template` with `{0}`, `{1}`, … filled in. `{0:+}` always shows the sign."""
    return {"$": "text", "template": template, "values": values}


def frame_number(first: int = 1) -> Moving:
    return {"$": "frame", "first": first}
