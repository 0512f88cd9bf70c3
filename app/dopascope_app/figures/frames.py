"""Fill in the stand-ins of `playback` for one frame, as `frames.js` does for the player."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

import numpy as np


def at_frame(value: Any, frame: int) -> Any:
    """A copy of `value` with no stand-in left in it."""
    if isinstance(value, list | tuple):
        return [at_frame(item, frame) for item in value]
    if not isinstance(value, dict):
        return value
    if "$" in value:
        return _filled(value, frame)
    return {key: at_frame(item, frame) for key, item in value.items()}


def _filled(part: dict[str, Any], frame: int) -> Any:
    def held(rows: Any, row: int = frame) -> Any:
        return rows[min(row, len(rows) - 1)]

    match part["$"]:
        case "row":
            row = held(part["table"], frame if part["index"] is None else held(part["index"]))
            return np.full(part["repeat"], row) if part["repeat"] else row
        case "slice":
            start = 0 if part["starts"] is None else held(part["starts"])
            return part["values"][start : held(part["ends"])]
        case "padded":
            row = at_frame(part["values"], frame)
            return np.pad(row, (part["start"], part["length"] - part["start"] - len(row)))
        case "scaled":
            return np.multiply(at_frame(part["values"], frame), part["factor"])
        case "banded":
            row = at_frame(part["values"], frame)
            return np.array([np.pad(row[: len(row) - i], (i, 0)) for i in range(len(row))])
        case "strokes":
            counts = np.take(at_frame(part["counts"], frame), np.asarray(part["slot"], int))
            shown = np.asarray(part["values"])[np.less(part["rank"], counts)]
            return np.add.outer(shown, [*part["stroke"], np.nan]).ravel()
        case "text":
            values = at_frame(part["values"], frame)
            return re.sub(
                r"\{(\d+)(:\+)?\}",
                lambda place: format_number(values[int(place[1])], signed=bool(place[2])),
                part["template"],
            )
        case _:
            return part["first"] + frame


def format_number(value: float | str, signed: bool = False) -> str:
    """Three decimals, or two digits for a number that would otherwise read as zero.

    >>> [*map(format_number, (0.0625, -0.00123, 3e-7)), format_number(2.0, signed=True)]
    ['0.063', '−0.0012', '3.0e−7', '+2']
    """
    if isinstance(value, str):
        return value
    exact, size = Decimal(float(value) + 0.0), abs(value)
    two_digits = Context(2, ROUND_HALF_UP).plus(exact)
    if size and not 1e-4 <= size < 1e6:
        text = f"{two_digits:.1e}"
    else:
        rounded = two_digits if size < 0.01 else exact.quantize(Decimal("0.001"), ROUND_HALF_UP)
        text = f"{rounded.normalize():f}"
    return "+" * bool(signed and value > 0) + text.replace("-", "−")
