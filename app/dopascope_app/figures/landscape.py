"""A quantity over time and trials, as a 3D surface or a heat map."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dopascope.arrays import Floats, Ints
from dopascope_app.figures import palette, thinning
from dopascope_app.figures.axes import Span, axis, extent
from dopascope_app.figures.grid import Cell, Figure, Trace, Values
from dopascope_app.figures.playback import by_frame, padded

# Past this many points a surface redraws too slowly to follow a slider.
_MOST_TRIALS, _MOST_STEPS = 125, 150
_PIXELS_HIGH = 250
_CAMERA = {"eye": {"x": 0.62, "y": -1.72, "z": 0.62}, "center": {"x": 0.0, "y": 0, "z": -0.2}}
_SEE_THROUGH = [(0, 1), (0.485, 1), (0.5, 0.3), (0.515, 1), (1, 1)]
# As a share of the tallest point.
_PLAIN_DIP = 0.05


class Event(NamedTuple):
    """Something that happens in a trial. It is an instant if `start` equals `end`."""

    label: str
    start: float
    end: float
    colour: str


@dataclass(frozen=True, eq=False)
class Landscape:
    """`table` is [trial, step], drawn at `time`: for δ, pass `axes.delta_time`.

    `selected` gives the row to highlight on each frame of the player, if there is one.
    `path` is a line to lay on it, as times and trial numbers.
    """

    table: Floats
    time: Floats
    events: Sequence[Event] = ()
    symbol: str = "δ"
    scale: Sequence[tuple[float, str]] = tuple(palette.DELTA_SCALE)
    time_title: str = "time"
    selected: Ints | None = None
    path: tuple[Floats, Floats] | None = None
    # The steps that `table` covers, if it is zero at all the others.
    steps: slice | None = None

    def draw(self, flat: bool) -> Figure:
        if not flat and min(len(self.table), len(self.time)) > 1:
            return self._surface()
        figure = Figure(margin=(22, 62, 40, 52), compare_beside=True)
        self.heatmap(figure)
        return figure

    @property
    def thinning_note(self) -> str:
        rows, columns = self._blocks
        if rows == columns == 1:
            return ""
        return f" Each block of {rows} × {columns} trials and steps shows its most extreme value."

    @cached_property
    def _blocks(self) -> tuple[int, int]:
        trials, steps = len(self.table), len(self.time)
        return thinning.block_size(trials, _MOST_TRIALS), thinning.block_size(steps, _MOST_STEPS)

    @cached_property
    def _grid(self) -> Trace:
        rows, columns = self._blocks
        heights = thinning.pool(self.table, rows, 1)
        if self.steps:
            whole = np.zeros((len(heights), len(self.time)))
            whole[:, self.steps] = heights
            heights = whole
        return {
            "x": thinning.block_centres(self.time, columns),
            "y": thinning.block_centres(np.arange(1.0, len(self.table) + 1), rows),
            "z": thinning.pool(heights, 1, columns),
            "colorscale": self.scale,
            "hovertemplate": self._hover,
        }

    @property
    def _hover(self) -> str:
        near = "" if self._blocks == (1, 1) else "extreme near "
        place = "time %{x:.4~g}, trial %{y:.0f}"
        return f"{self.symbol} = %{{z:.3~f}}<br>{near}{place}<extra></extra>"

    @cached_property
    def _heights(self) -> Span:
        heights = self._grid["z"]
        return extent([keep.reduce(heights, axis=None, initial=0) for keep in (np.fmin, np.fmax)])

    @property
    def _times(self) -> Span:
        marked = [time for event in self.events for time in (event.start, event.end)]
        return min([float(self.time[0]), *marked]), max([float(self.time[-1]), *marked])

    def heatmap(
        self, figure: Figure, row: int = 0, column: int = 0, reach: float = 0, key: bool = True
    ) -> Cell:
        """Draw into a cell of `figure`, coloured over ±`reach` if that is given."""
        reach = reach or max(map(abs, self._heights))
        trials = (0.5, len(self.table) + 0.5)
        half_step = float(self.time[1] - self.time[0]) / 2 if len(self.time) > 1 else 0.5
        times = (self._times[0] - half_step, self._times[1] + half_step)
        whole = {"dtick": 1} if len(self.table) < 6 else {}
        cell = figure.cell(
            row, column, x=axis(times, self.time_title), y=axis(trials, "trial", **whole)
        )
        colours = {"zmin": -reach, "zmax": reach, "showscale": key, "colorbar": self._key}
        cell.add({"type": "heatmap", **self._grid, **colours})
        for event in self.events:
            for time in {event.start, event.end}:
                cell.event(time, time, event.colour)
            cell.heading((event.start + event.end) / 2, event.label, event.colour)
        if self.path:
            cell.line(*self.path, palette.INK, dash="dash", width=1.5)
        if self.selected is not None:
            # Along the upper edge of its trial's row, which it would otherwise hide.
            edge = self.selected + 1.5
            cell.follow(edge, "y")
            cell.line([], by_frame(edge, repeat=2), palette.INK, width=1)
            figure.cross("x", (0, 1))
        return cell

    @property
    def _key(self) -> dict[str, Any]:
        return {"title": {"text": self.symbol}, **palette.COLOUR_BAR}

    def _surface(self) -> Figure:
        grid, (low, high) = self._grid, self._heights
        reach, last = max(-low, high), len(self.table)
        figure = Figure(margin=(0, 0, 0, 0), compare_beside=True)
        light = {"ambient": 0.82, "diffuse": 0.28, "specular": 0.02, "fresnel": 0}
        quiet = {side: {"highlight": False} for side in "xyz"}
        colours = {"cmin": -reach, "cmax": reach, "showscale": False, "lighting": light}
        # A dip hangs under the sheet where nothing happens, so that sheet lets it show through.
        clear = {"opacityscale": _SEE_THROUGH} if -low > _PLAIN_DIP * reach else {}
        figure.add({"type": "surface", **grid, **colours, **clear, "contours": quiet})
        lift = 0.004 * (high - low)
        for event in self.events:
            x = [event.start, event.start, event.end, event.end, event.start]
            figure.add(_line(x, [1, last, last, 1, 1], [lift] * 5, event.colour, 3), given=True)
        if self.path:
            figure.add(_line(*self.path, self._under(*self.path) + 4 * lift, palette.INK, 5))
        if self.selected is not None:
            figure.layout["meta"]["clocks"]["scene"] = by_frame(self.selected + 1.5)
            figure.add(self._trial_line(self.selected))
        figure.layout["scene"] = {
            "xaxis": axis(self._times, self.time_title, pad=0.005, nticks=6),
            "yaxis": axis((0, last + self._blocks[0]), "trial", nticks=5),
            "zaxis": axis((low, high), self.symbol, pad=0.02, nticks=4),
            "aspectmode": "manual",
            "aspectratio": {"x": 1.4, "y": 1.15, "z": 0.7},
            "camera": _CAMERA,
            "dragmode": "turntable",
            "annotations": [_flag(event, last if i else 1) for i, event in enumerate(self.events)],
        }
        return figure

    def _trial_line(self, selected: Ints) -> Trace:
        """The trial's own values. The surface under it may hold a neighbouring trial's extreme."""
        x, z = self._grid["x"], by_frame(self._grid["z"], selected)
        if self._blocks[0] > 1:
            # Heights to the nearest pixel compress to a fraction of their size.
            pixel = (self._heights[1] - self._heights[0]) / _PIXELS_HIGH
            table = thinning.until_settled(np.rint(self.table * (1 / pixel))) * pixel
            heights = by_frame(table, np.minimum(selected, len(table) - 1))
            x, z = self.time, padded(heights, self.steps.start if self.steps else 0, len(self.time))
        return _line(x, by_frame(selected + 1, repeat=len(x)), z, palette.INK, 5)

    def _under(self, times: Floats, trials: Floats) -> Floats:
        """The surface's height below each point of a path."""
        grid = self._grid
        columns, rows = (
            np.rint(np.interp(at, grid[side], np.arange(len(grid[side])))).astype(int)
            for at, side in ((times, "x"), (trials, "y"))
        )
        heights: Floats = grid["z"][rows, columns]
        return heights


def _line(x: Values, y: Values, z: Values, colour: str, width: float) -> Trace:
    style = {"mode": "lines", "line": {"color": colour, "width": width}, "hoverinfo": "skip"}
    return {"type": "scatter3d", "x": x, "y": y, "z": z, **style}


def _flag(event: Event, trial: int) -> dict[str, Any]:
    """The first event is flat on the first trial, and later ones on the last: label them there."""
    return {
        "x": (event.start + event.end) / 2,
        "y": trial,
        "z": 0,
        "text": event.label,
        "font": {"color": event.colour, "size": 13},
        "bgcolor": palette.translucent(palette.PAPER, 0.8),
        "showarrow": True,
        "arrowhead": 0,
        "arrowwidth": 1,
        "arrowcolor": event.colour,
        "ax": -14 if trial == 1 else 0,
        "ay": -26,
    }
