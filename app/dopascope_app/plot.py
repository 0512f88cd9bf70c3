"""A panel as a plotly figure that stands alone: the page's own drawing, at one frame and size."""

import textwrap
from dataclasses import replace
from typing import Any

import plotly.graph_objects as go

from dopascope.parameters import ParameterError
from dopascope.runs import lesson_of
from dopascope_app import lessons
from dopascope_app.figures import palette
from dopascope_app.figures.arrangement import domains
from dopascope_app.figures.blocks import Entry, Formula, Table, Term
from dopascope_app.figures.frames import at_frame, format_number
from dopascope_app.figures.grid import Figure, plain
from dopascope_app.lesson import PAGE_KEYS, AnyLesson, Drawing, Panel, Run, Timeline

# In pixels.
_TITLE, _LINE, _LETTER, _EDGE, _ROW = 34, 18, 6.6, 12, 26
_PLOT_HEIGHT, _STRIP_HEIGHT = 440, 120
_TONES = {"plain": palette.INK, "good": palette.REWARD, "bad": palette.DELTA}


def plot(
    run: Any,
    panel: str | None = None,
    trial: int | None = None,
    *,
    width: int = 900,
    height: int | None = None,
    **view_keys: Any,
) -> go.Figure:
    if not hasattr(run, "params"):
        raise TypeError(f"expected a run, as from td.simulate(params), got {type(run).__name__}")
    lesson = lessons.load(lesson_of(run.params).__name__.rpartition(".")[2])
    run = lesson.for_panels(run)
    chosen = _panel(lesson, run, panel)
    for key in PAGE_KEYS & view_keys.keys():
        raise ParameterError(key, "belongs to the page, and a figure has no use for it")
    flat = {"plot": "heatmap"} if panel and panel == chosen.flat_name else {}
    view = lesson.view(focus=chosen.name, **flat | view_keys).fitted_to(run.params)
    drawing = chosen.draw(run, view)
    frame = _frame(lesson.timeline_of([chosen], run, view), trial)
    titled = replace(drawing, title=drawing.title or chosen.title)
    return standalone(titled, width, height, frame, is_strip=not chosen.height)


def standalone(
    drawing: Drawing, width: int, height: int | None, frame: int = 0, is_strip: bool = False
) -> go.Figure:
    figure = at_frame(drawing.figure.to_dict(), frame) if drawing.figure else _tables(drawing)
    layout, notes = figure["layout"], _notes(drawing, frame, int((width - 2 * _EDGE) / _LETTER))
    margin = layout["margin"]
    plot_height = max(layout["meta"]["grid"]["least"], _STRIP_HEIGHT if is_strip else _PLOT_HEIGHT)
    below = _LINE * len(notes) + _EDGE
    height = height or int(layout.pop("height", plot_height)) + _TITLE + below
    note_shift = {"xshift": _EDGE - margin["l"], "yshift": -margin["b"] - 2}
    margin["t"] += _TITLE
    margin["b"] += below
    for name, domain in domains(layout, width, height).items():
        layout[name]["domain"] = domain
    corner = {"x": 0, "y": 0, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "top"}
    font = {"size": 13, "color": palette.MUTED}
    note = {**corner, **note_shift, "text": "<br>".join(notes), "align": "left", "font": font}
    layout["annotations"].append(note)
    title = {"text": f"<b>{plain(drawing.title)}</b>", "font": {"size": 15}}
    place = {"x": _EDGE / width, "y": 1 - _EDGE / height, "yanchor": "top"}
    size = {"width": width, "height": height}
    layout |= {"title": title | place, "template": palette.TEMPLATE, "meta": None, **size}
    return go.Figure(figure)


def _panel(lesson: AnyLesson, run: Run, name: str | None) -> Panel[Any, Any]:
    if not name:
        return lesson.panel_in_focus("", run)
    available = [panel for panel in lesson.panels if panel.applies(run)]
    if (chosen := lesson.panel(name)) and chosen in available:
        return chosen
    names = ", ".join(each for p in available for each in (p.name, p.flat_name) if each)
    raise ParameterError("panel", f"should be one of {names} for this run, got {name!r:.60}")


def _frame(timeline: Timeline | None, trial: int | None) -> int:
    if timeline is None:
        return 0
    last = timeline.first + timeline.frames - 1
    if trial is None:
        trial = last if timeline.start is None else timeline.start
    if trial not in range(timeline.first, last + 1):
        rule = f"should be a whole number from {timeline.first} to {last}"
        raise ParameterError("trial", f"{rule}, got {trial!r:.60}")
    return int(trial) - timeline.first


def _notes(drawing: Drawing, frame: int, letters: int) -> list[str]:
    """The lines under the figure: its rule with the current numbers, its table, and its caption."""
    paragraphs = []
    for block in drawing.blocks:
        if isinstance(block, Formula):
            paragraphs.append(" ".join(_term(part, frame) for part in block.parts))
        elif drawing.figure:
            rows = [block.header, *([_entry(each).text for each in row] for row in block.rows)]
            paragraphs += [" · ".join(filter(None, row)) for row in rows]
    paragraphs.append(f"{at_frame(drawing.caption, frame)} {drawing.conclusion}")
    return [plain(line) for each in paragraphs for line in textwrap.wrap(each, letters)]


def _term(part: Any, frame: int) -> str:
    if not isinstance(part, Term):
        return str(at_frame(part, frame))
    symbol, label, value = at_frame([part.symbol, part.label, part.value], frame)
    return f"{symbol or label} [{format_number(value)}]"


def _entry(cell: Entry | str) -> Entry:
    return Entry(cell) if isinstance(cell, str) else cell


def _tables(drawing: Drawing) -> dict[str, Any]:
    """For a panel that has no plot. Its tables stand one above another."""
    tables = [block for block in drawing.blocks if isinstance(block, Table) and block.rows]
    heights = [_ROW * (len(table.rows) + 3) for table in tables]
    total = sum(heights)
    data = [
        _table(table, [1 - sum(heights[: at + 1]) / total, 1 - sum(heights[:at]) / total])
        for at, table in enumerate(tables)
    ]
    layout = Figure(margin=(4, _EDGE, 4, _EDGE)).to_dict()["layout"]
    unseen = {"xaxis": {"visible": False}, "yaxis": {"visible": False}}
    return {"data": data, "layout": {**layout, **unseen, "height": total + _ROW}}


def _table(table: Table, domain: list[float]) -> dict[str, Any]:
    columns = [[*map(_entry, column)] for column in zip(*table.rows, strict=True)]
    look = {"align": "left", "fill": {"color": palette.PAPER}, "line": {"color": palette.FAINT}}
    cells = {
        "values": [[plain(entry.text) for entry in column] for column in columns],
        "font": {"color": [[_TONES[entry.tone] for entry in column] for column in columns]},
        "height": _ROW,
    }
    widths = [max(9, *(len(entry.text) for entry in column)) for column in columns]
    headings = (
        "<br>".join(map(plain, textwrap.wrap(name, width, break_long_words=False)))
        for name, width in zip(table.header, widths, strict=True)
    )
    return {
        "type": "table",
        "domain": {"y": domain},
        "columnwidth": [width + 3 for width in widths],
        "header": {**look, "values": [f"<b>{heading}</b>" for heading in headings]},
        "cells": look | cells,
    }
