"""Axis ranges, and the time at which δ is drawn."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dopascope.arrays import Floats

Axis = dict[str, Any]
Span = tuple[float, float]

TIMING_NOTE = "Each δ(t) is drawn at t + 1 step, when it can first be computed."
_ROUND = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)


def delta_time(time: Floats, time_step: float) -> Floats:
    """Where every plot draws δ(t): one step later, so that no burst precedes its cause."""
    return time + time_step


def round_up(size: float, leading: Sequence[float] = _ROUND) -> float:
    """The next power of ten times one of `leading`. Such ranges hold still as a slider moves.

    >>> round_up(27), round_up(27, (1, 2, 5, 10))
    (30.0, 50.0)
    """
    if size < 1e-300:
        return 0.0
    unit = 10.0 ** math.floor(math.log10(size))
    return next(step * unit for step in leading if step * unit >= size * (1 - 1e-9))


def extent(*arrays: ArrayLike) -> Span:
    """A round range that holds zero and all the values."""
    tables = [np.asarray(each) for each in arrays]
    low = min(float(table.min(initial=0)) for table in tables)
    high = max(float(table.max(initial=0)) for table in tables)
    noise = 1e-9 * (high - low)
    low, high = (
        (-round_up(-low) if -low > noise else 0.0),
        (round_up(high) if high > noise else 0.0),
    )
    return (low, high) if high > low else (0.0, 1.0)


def axis(span: Span, title: str = "", *, pad: float = 0.0, **more: Any) -> Axis:
    """An axis over a fixed range, widened by the share `pad` at each end."""
    low, high = span
    room = pad * (high - low) if high != low else 0.5
    fixed = {"range": [low - room, high + room], **more}
    return {"title": {"text": title}, **fixed} if title else fixed


def level_axis(span: Span, title: str = "", **more: Any) -> Axis:
    """A y axis for a short strip: room for the line's width, and only two ticks."""
    ticks = [0.0, max(span, key=abs)]
    return axis(span, title, pad=0.08, **{"tickvals": ticks, **more})


def unlabelled(shared: Axis) -> Axis:
    """The same axis, for a cell whose neighbour carries the numbers."""
    return {**shared, "title": {"text": ""}, "showticklabels": False}


def hidden(shared: Axis) -> Axis:
    return {**shared, "visible": False}
