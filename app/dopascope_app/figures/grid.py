"""A figure is a grid of cells. `arrangement` says where they stand, at any size."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dopascope.arrays import Floats
from dopascope_app.figures import palette
from dopascope_app.figures.arrangement import Grid, Place
from dopascope_app.figures.axes import Axis
from dopascope_app.figures.playback import Moving, by_frame

Values = ArrayLike | Moving
Trace = dict[str, Any]


def plain(users_text: str) -> str:
    """Plotly reads markup in labels, so anything a user typed passes through here."""
    return html.escape(users_text, quote=False).replace("%{", "%&#123;")


class Figure:
    """`rows` and `columns` are counts or relative sizes; `gap` and `margin` are in pixels.

    With `stack`, a phone shows the columns below one another. `min_row` is the least height of a
    row of size 1, which the panel grows to give. A pinned run is laid over the figure where that
    is readable, or shown next to it if `compare_beside` is set.
    """

    def __init__(
        self,
        rows: int | Sequence[float] = 1,
        columns: int | Sequence[float] = 1,
        *,
        gap: tuple[int, int] = (56, 48),
        margin: tuple[int, int, int, int] = (22, 14, 40, 52),
        stack: bool = False,
        min_row: int = 0,
        compare_beside: bool = False,
    ) -> None:
        self.compare_beside = compare_beside
        self._places: dict[str, Place] = {}
        self.grid = Grid(_sizes(rows), _sizes(columns), gap, min_row, self._places)
        self._stacks = stack
        # Marks that cross a whole axis, whose range a pinned run may yet widen.
        self._crossing: list[tuple[Trace, str, tuple[int, ...]]] = []
        self.data: list[Trace] = []
        self.layout: dict[str, Any] = {
            "margin": dict(zip("trbl", margin, strict=True)),
            "annotations": [],
            "meta": {
                "wide": len(self.grid.columns) > 2,
                # What a slide shows from the start: traces, and labels with what differs till then.
                "given": {"traces": [], "labels": {}},
                # For each axis that counts trials, how far along it the player is.
                "clocks": {},
            },
        }

    def cell(
        self,
        row: int = 0,
        column: int = 0,
        *,
        x: Axis,
        y: Axis,
        title: str | Moving = "",
        span: tuple[int, int] = (1, 1),
    ) -> "Cell":
        """A pair of axes that covers `span` rows and columns."""
        number = str(len(self._places) + 1) if self._places else ""
        self._places[number] = (row, column, *span)
        self.layout[f"xaxis{number}"] = {**x, "anchor": f"y{number}"}
        self.layout[f"yaxis{number}"] = {**y, "anchor": f"x{number}"}
        cell = Cell(self, f"x{number}", f"y{number}")
        if title:
            cell.title(title)
        return cell

    def add(self, trace: Trace, *, given: bool = False) -> None:
        if given:
            self.layout["meta"]["given"]["traces"].append(len(self.data))
        self.data.append(trace)

    def cross(self, side: str, ends: tuple[int, ...]) -> None:
        """Stretch the latest trace across its `side` axis: 0 and 1 are that axis's ends."""
        self._crossing.append((self.data[-1], side, ends))

    def to_dict(self) -> dict[str, Any]:
        for trace, side, ends in self._crossing:
            span = self.layout[f"{side}axis{trace[f'{side}axis'][1:]}"]["range"]
            trace[side] = [span[end] for end in ends]
        # Plotly drops axes that no trace uses, and puts their labels on the first ones.
        used = {trace.get("xaxis") for trace in self.data}
        for number in self._places:
            if f"x{number}" not in used:
                Cell(self, f"x{number}", f"y{number}").add({"type": "scatter", "x": [], "y": []})
        meta, margin = self.layout["meta"], self.layout["margin"]
        meta["grid"] = self.grid.arranged(margin)
        meta["stacked"] = self.grid.stacked().arranged(margin) if self._stacks else None
        return {"data": self.data, "layout": self.layout}


def _sizes(count: int | Sequence[float]) -> list[float]:
    return [1] * count if isinstance(count, int) else list(count)


@dataclass(frozen=True)
class Cell:
    figure: Figure
    x: str
    y: str
    is_given: bool = False

    @property
    def given(self) -> "Cell":
        """This cell, for drawing the experiment itself, which a slide shows before any result."""
        return Cell(self.figure, self.x, self.y, is_given=True)

    def add(self, trace: Trace, *, compared: bool = True) -> None:
        """Any plotly trace. One that is not `compared` is left out of a pinned overlay."""
        mark = {} if compared else {"meta": "alone"}
        self.figure.add({**trace, **mark, "xaxis": self.x, "yaxis": self.y}, given=self.is_given)

    def line(
        self,
        x: Values,
        y: Values,
        colour: str,
        name: str = "",
        *,
        width: float = 1.8,
        dash: str = "solid",
        shape: str = "linear",
        fill: float = 0.0,
        compared: bool = True,
    ) -> None:
        """A curve, shaded down to zero at opacity `fill`. With a `name` it answers to hovering."""
        trace: Trace = {
            "type": "scatter",
            "mode": "lines",
            "x": x,
            "y": y,
            "line": {"color": colour, "width": width, "dash": dash, "shape": shape},
            **_hover(name),
        }
        if fill:
            trace |= {"fill": "tozeroy", "fillcolor": palette.translucent(colour, fill)}
        self.add(trace, compared=compared)

    def band(
        self, x: ArrayLike, low: Floats, high: Floats, colour: str, tint: float = 0.16
    ) -> None:
        """The spread around a mean."""
        along = np.asarray(x)
        outline = np.concatenate([along, along[::-1]]), np.concatenate([low, high[::-1]])
        self.area(*outline, palette.translucent(colour, tint))

    def bars(
        self, x: Values, y: Values, colour: str | Sequence[str], name: str = "", **more: Any
    ) -> None:
        self.add(
            {"type": "bar", "x": x, "y": y, "marker": {"color": colour}, **_hover(name), **more}
        )

    def event(self, start: float, end: float, colour: str, tint: float = 0.1) -> None:
        """A dotted line at an instant, or a tint over a stretch of time."""
        if start == end:
            self.given.line([start, end], [], colour, width=1, dash="dot", compared=False)
            self.figure.cross("y", (0, 1))
        else:
            self.given.area([start, start, end, end], [], palette.translucent(colour, tint))
            self.figure.cross("y", (0, 1, 1, 0))

    def follow(self, playhead: ArrayLike, side: str = "x") -> None:
        """This axis counts trials: a slide that plays draws it only up to `playhead[frame]`."""
        self.figure.layout["meta"]["clocks"][getattr(self, side)] = by_frame(playhead)

    def cursor(self, x: Floats) -> None:
        """`follow` the player, with a vertical line at `x[frame]`."""
        self.follow(x)
        self.line(by_frame(x, repeat=2), [], palette.MUTED, width=1, compared=False)
        self.figure.cross("y", (0, 1))

    def label(
        self,
        x: float | Moving,
        y: float | Moving,
        text: str | Moving,
        colour: str = palette.INK,
        *,
        size: int = 12,
        at_first: dict[str, Any] | None = None,
        **more: Any,
    ) -> None:
        """Text at a data point. Labels sit on the curves; there are no legends.

        With `at_first`, a slide shows it from the start, with those properties in place of any
        that would give a result away.
        """
        font, labels = {"color": colour, "size": size}, self.figure.layout["annotations"]
        if self.is_given or at_first is not None:
            self.figure.layout["meta"]["given"]["labels"][str(len(labels))] = at_first or {}
        labels.append(
            {"x": x, "y": y, "xref": self.x, "yref": self.y, "text": text, "font": font, **more}
        )

    def note(
        self, x: float, y: float, text: str | Moving, colour: str = palette.INK, **more: Any
    ) -> None:
        """Text placed by shares of the cell's width and height."""
        self.label(x, y, text, colour, xref=f"{self.x} domain", yref=f"{self.y} domain", **more)

    def title(self, text: str | Moving, at_first: str = "") -> None:
        """The cell's name. One that moves reads `at_first` until a slide is played."""
        plain_text = {"text": text if isinstance(text, str) else at_first}
        self.note(0, 1, text, xanchor="left", yanchor="bottom", size=13, at_first=plain_text)

    def heading(self, x: float, text: str, colour: str, **more: Any) -> None:
        """Text just above the cell, at a place on its x axis."""
        self.given.label(x, 1, text, colour, yref=f"{self.y} domain", yanchor="bottom", **more)

    def area(self, x: Values, y: Values, colour: str) -> None:
        area = {"fill": "toself", "fillcolor": colour, "line": {"width": 0}, **_hover("")}
        self.add({"type": "scatter", "mode": "lines", "x": x, "y": y, **area}, compared=False)


def _hover(name: str) -> Trace:
    if not name:
        return {"hoverinfo": "skip"}
    return {"name": name, "hovertemplate": f"{name} = %{{y:.4~g}} at %{{x:.6~g}}<extra></extra>"}
