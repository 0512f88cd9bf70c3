"""What a reading made of a file so far: its first rows under their roles, and its trace."""

from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from dopascope.arrays import Floats
from dopascope.files import Reading
from dopascope.recordings import Recording
from dopascope_app.figures import palette
from dopascope_app.figures.blocks import cut_short
from dopascope_app.figures.grid import plain

if TYPE_CHECKING:
    from dopascope.files.map.sheet import Sheet
    from dopascope.files.table import Column

_ROWS, _MOST_COLUMNS, _MOST_SHEETS = 4, 60, 8
_POINTS, _MOST_MARKS = 3000, 3000
_CELL = 24


def of(reading: Reading, recording: Recording | None) -> dict[str, Any]:
    return {
        "sheets": [_sheet(sheet, reading) for sheet in reading.sheets[:_MOST_SHEETS]],
        "figure": _session(reading) if reading.stream else recording and _trials(recording),
        "recipe": reading.explicit_recipe().to_toml(),
    }


def _sheet(sheet: "Sheet", reading: Reading) -> dict[str, Any]:
    whole = sheet.whole
    # A trace may start with samples that have no time or no value.
    needed = ("time_column", "signal") if reading.stream else ()
    starts = (int(c.filled.argmax()) for c in whole.columns if sheet.roles.get(c.name) in needed)
    first = max(starts, default=0)
    table = whole.take(slice(first, first + _ROWS))
    shown: list[dict[str, Any]] = []
    for role, run in groupby(table.columns, lambda column: sheet.roles.get(column.name, "")):
        columns = list(run)
        if len(columns) > 8 and role in ("", "signal"):
            more = {"more": len(columns) - 3}
            shown += [*(_column(c, role) for c in columns[:2]), more, _column(columns[-1], role)]
        else:
            shown += [_column(column, role) for column in columns[:_MOST_COLUMNS]]
    return {
        "title": " › ".join(filter(None, [table.file.name, table.name[:60]])),
        "rows": whole.rows.size,
        "offered": sheet.offered,
        "columns": shown[:_MOST_COLUMNS],
    }


def _column(column: "Column", role: str) -> dict[str, Any]:
    cells = [_cell(label) for label in column.labels]
    return {"name": column.name, "role": role, "cells": cells}


def _cell(label: str) -> str:
    if not label:
        return "–"
    try:
        return label if len(label) < 10 else f"{float(label):.7g}"
    except ValueError:
        return cut_short(label, _CELL)


def _session(reading: Reading) -> dict[str, Any]:
    assert reading.stream
    time, values = reading.stream.time, reading.stream.values
    if values is None:
        counts, edges = np.histogram(time, min(_POINTS, 1 + time.size // 3))
        time, values = edges[:-1], counts / max(edges[1] - edges[0], 1e-9)
    elif time.size > _POINTS:  # Each stretch keeps its extremes, so that no peak is lost.
        starts = np.linspace(0, time.size, _POINTS // 2, endpoint=False).astype(int)
        extremes = [keep.reduceat(values, starts) for keep in (np.fmin, np.fmax)]
        time, values = time[starts].repeat(2), np.column_stack(extremes).ravel()
    events = reading.events[: len(palette.SERIES)]
    marks = [
        {
            "x": _listed(times := event.times[:: 1 + event.times.size // _MOST_MARKS]),
            "y": [row] * times.size,
            "yaxis": "y2",
            "mode": "markers",
            "marker": {"symbol": "line-ns", "size": 8, "line": {"width": 1.5, "color": colour}},
            "hovertemplate": "%{x:.2f} s<extra></extra>",
        }
        for row, (event, colour) in enumerate(zip(events, palette.SERIES, strict=False))
    ]
    split = 1 - min(0.11 * len(events), 0.6)
    rows = {
        "domain": [split, 1],
        "range": [len(events) - 0.5, -0.5],
        "tickvals": list(range(len(events))),
        "ticktext": [plain((event.meaning or event.name)[:22]) for event in events],
        "fixedrange": True,
        "automargin": True,
        "zeroline": False,
        "showline": False,
        "ticks": "",
    }
    name = "spikes/s" if reading.stream.values is None else "signal"
    figure = _curve(time, values, "time in the session (s)", name, split - 0.03)
    return {"data": figure["data"] + marks, "layout": figure["layout"] | {"yaxis2": rows}}


def _trials(recording: Recording) -> dict[str, Any]:
    every = slice(None, None, 1 + recording.time.size // _POINTS)
    name = f"mean ({plain(recording.units[:12])})"
    return _curve(recording.time[every], recording.mean()[every], "time from cue (s)", name, 1)


def _curve(time: Floats, values: Floats, x: str, y: str, height: float) -> dict[str, Any]:
    line = {"color": palette.INK, "width": 1}
    return {
        "data": [{"x": _listed(time), "y": _listed(values), "line": line, "hoverinfo": "x+y"}],
        "layout": {
            "xaxis": {"title": {"text": x, "standoff": 4}, "automargin": True},
            "yaxis": {"title": {"text": y}, "domain": [0, height], "fixedrange": True, "nticks": 4},
        },
    }


def _listed(values: Floats) -> list[float]:
    return [float(f"{value:.10g}") for value in values]
