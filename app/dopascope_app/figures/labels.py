"""Names that stand beside their curves, so that no figure needs a legend."""

from collections.abc import Sequence

import numpy as np

from dopascope_app.figures.grid import Cell


def label_ends(
    cell: Cell, ends: Sequence[tuple[str, str, float]], x: float | None = None, room: float = 0.095
) -> None:
    """Each (name, colour, height) at `x` or the right edge, as near as the other names allow.

    `room` is a name's height, as a share of the y axis.
    """
    low, high = cell.figure.layout[f"yaxis{cell.y[1:]}"]["range"]
    ranked = sorted(ends, key=lambda end: end[2])
    steps = min(room, 1 / len(ends)) * np.arange(len(ends))
    bases = (np.array([height for _, _, height in ranked]) - low) / (high - low) - steps
    # Halfway between pushing crowded names up and pushing them down.
    bases = (np.maximum.accumulate(bases) + np.minimum.accumulate(bases[::-1])[::-1]) / 2
    # In the axis's own units, so that a name follows its curve if a pinned run widens the axis.
    places = low + (high - low) * (np.clip(bases, 0, 1 - steps[-1]) + steps)
    at, xref = (1, f"{cell.x} domain") if x is None else (x, cell.x)
    # Until a slide's answer they stand as a key, since their order would give it away.
    key = [name for name, _, _ in ends]
    for (name, colour, _), y in zip(ranked, places.tolist(), strict=True):
        at_first = {"y": 1, "yref": f"{cell.y} domain", "yshift": -8 - 14 * key.index(name)}
        bold = f"<b>{name}</b>"
        cell.label(at, y, bold, colour, xref=xref, xanchor="left", xshift=2, at_first=at_first)
