"""Where a grid's cells stand, in a form that holds at any size.

Gaps are in pixels and plotly wants shares, so each end of an axis is sent as (share, gaps): it
lies at `share + gaps × gap`, where `gap` is one gap's share of the pixels that there are.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypedDict

# Row, column, and how many of each a cell covers.
Place = tuple[int, int, int, int]
End = tuple[float, float]

# The gaps together never take more than this share of a figure.
_MOST_GAPS = 0.7
_STACKED_GAP, _STACKED_ROW, _AXIS_WIDTH = 64, 105, 44


class Side(TypedDict):
    gap: int
    # The largest share that a gap may take.
    most: float
    axes: dict[str, tuple[End, End]]


class Arrangement(TypedDict):
    x: Side
    y: Side
    # The least height in pixels, or 0 if any will do.
    least: float
    # The right margin in pixels.
    right: int


class Grid(NamedTuple):
    """`rows` and `columns` are relative sizes, and `places` is by the suffix of a cell's axes."""

    rows: Sequence[float]
    columns: Sequence[float]
    gap: tuple[int, int]
    min_row: int
    places: dict[str, Place]
    least_right: int = 0

    def stacked(self) -> "Grid":
        """One column, in reading order."""
        names = sorted(self.places, key=lambda name: self.places[name][:2])
        places = {name: (row, 0, 1, 1) for row, name in enumerate(names)}
        gap = (0, max(self.gap[1], _STACKED_GAP))
        # Labels that stood in the gap between two columns now need the margin.
        right = self.gap[0] - _AXIS_WIDTH if len(self.columns) > 1 else 0
        return Grid([1] * len(names), [1], gap, max(self.min_row, _STACKED_ROW), places, right)

    def arranged(self, margin: Mapping[str, int]) -> Arrangement:
        x, y = _sides(tuple(self.rows), tuple(self.columns), self.gap, *self.places.items())
        fixed = self.gap[1] * (len(self.rows) - 1) + margin["t"] + margin["b"]
        return {
            "x": x,
            "y": y,
            "least": self.min_row and sum(self.rows) * self.min_row + fixed,
            "right": max(margin["r"], self.least_right),
        }


@lru_cache(256)
def _sides(
    rows: Sequence[float], columns: Sequence[float], gap: Sequence[int], *places: tuple[str, Place]
) -> tuple[Side, Side]:
    # Rows count down from the top, and plotly's y counts up.
    across = {f"xaxis{n}": (at, wide) for n, (_, at, _, wide) in places}
    up = {f"yaxis{n}": (len(rows) - at - tall, tall) for n, (at, _, tall, _) in places}
    return _side(columns, gap[0], across), _side(rows[::-1], gap[1], up)


def _side(sizes: Sequence[float], gap: int, spans: Mapping[str, tuple[int, int]]) -> Side:
    gaps, total = len(sizes) - 1, sum(sizes)

    def end(cells: int, gaps_before: int) -> End:
        share = sum(sizes[:cells]) / total
        return share, gaps_before - share * gaps

    axes = {name: (end(at, at), end(at + n, at + n - 1)) for name, (at, n) in spans.items()}
    return {"gap": gap, "most": _MOST_GAPS / max(gaps, 1), "axes": axes}


def domains(layout: Mapping[str, Any], width: float, height: float) -> dict[str, list[float]]:
    """Each axis's domain in a figure of this size, as `look.js` evaluates it."""
    margin, arrangement = layout["margin"], layout["meta"]["grid"]
    room = {"x": width - margin["l"] - margin["r"], "y": height - margin["t"] - margin["b"]}
    found = {}
    for direction, pixels in room.items():
        side = arrangement[direction]
        gap = min(side["gap"] / max(pixels, 1), side["most"])
        for name, ends in side["axes"].items():
            found[name] = [share + gaps * gap for share, gaps in ends]
    return found
