"""The grid and the pool themselves, and the layers that a learner's map is made of."""

from itertools import product
from string import ascii_lowercase

import numpy as np

from dopascope import navigation
from dopascope.arrays import Floats, Ints
from dopascope.navigation import pool
from dopascope.navigation.squares import LARGEST_GRID
from dopascope_app.figures import palette
from dopascope_app.figures.axes import Span, axis, hidden
from dopascope_app.figures.grid import Cell, Figure, Trace
from dopascope_app.figures.playback import Moving, by_frame
from dopascope_app.figures.sketch import box, circle, dots, shape, xy
from dopascope_app.lessons.navigation.view import COLOURS, per_trial

# Turns (x, y) into x + iy.
_PLANE = np.array([1, 1j])
_GAP = complex(np.nan, np.nan)
_CIRCLE = circle(1, 73)
_SQUARE = np.append(box(1, 1), _GAP)
# Tail, tip, barb, tip, barb, for an arrow of length 1 that points east from the origin.
_ARROW = np.array([0, 1, 0.68 + 0.2j, 1, 0.68 - 0.2j, _GAP]) - 0.5
# Smaller errors get no dot on the path.
_VISIBLE_ERROR = 0.02
# Larger grids have no room for letters on their squares.
_LETTERED_SIZE = 9
# As a share of a map's width.
KEY_ROOM = 0.14


def arena(figure: Figure, column: int, params: navigation.Parameters) -> Cell:
    """Square axes over the world. The first column has room on its right for the value key."""
    low, high = _edges(params)
    if params.world == "pool":
        # The unit keeps a pinned grid from sharing these axes.
        across = up = hidden({"title": {"text": "m"}})
    else:
        ticks = list(range(0, params.size, 1 + (params.size > 12)))
        bare = {"showline": False, "ticks": "", "tickvals": ticks}
        across = bare | {"ticktext": [ascii_lowercase[tick] for tick in ticks]}
        up = bare | {"ticktext": [str(tick + 1) for tick in ticks], "showticklabels": not column}
    right = high if column else high + KEY_ROOM * (high - low)
    x = axis((low, right), pad=0.006, constrain="domain") | across
    y = axis((low, high), pad=0.006, constrain="domain") | up
    cell = figure.cell(0, column, x=x, y=y)
    figure.layout[f"yaxis{cell.y[1:]}"]["scaleanchor"] = cell.x
    return cell


def grid(cell: Cell, params: navigation.Parameters) -> None:
    first, *_ = grids = params.grids()
    lines, ends = np.arange(params.size + 1) - 0.5, np.array([-0.5, params.size - 0.5, np.nan])
    across, along = lines.repeat(3), np.tile(ends, len(lines))
    cell.line(np.append(across, along), np.append(along, across), palette.AXIS, width=0.6)
    if first.walls:
        walls = (
            np.array([complex(*wall) for wall in sorted(first.walls)])[:, None] + _SQUARE
        ).ravel()
        shape(cell, *xy(walls), palette.MUTED)
    goals = np.array([complex(*each.goal) for each in grids])[:, None] + 0.3 * _CIRCLE[::3]
    _goal(cell, params, goals)
    start = complex(*first.start) + 0.92 * _SQUARE[:-1]
    cell.line(*xy(start), palette.INK, width=1.6)
    if params.size <= _LETTERED_SIZE:
        left, top = start.real.min(), start.imag.max()
        cell.label(left, top, "S", size=11, xanchor="left", yanchor="top")


def rim(cell: Cell) -> None:
    """The pool's wall, with paper outside it to hide the corners of a map."""
    outside = np.append(circle(1.5, 5), _CIRCLE[::-1]) * pool.RADIUS * np.exp(0.25j * np.pi)
    shape(cell, *xy(outside), palette.PAPER)
    cell.line(*xy(pool.RADIUS * _CIRCLE), palette.MUTED, width=2)


def platform(cell: Cell, params: navigation.Parameters) -> None:
    places = np.array([params.platform(0), params.platform(params.move_after)])
    _goal(cell, params, places[:, None] + pool.PLATFORM_RADIUS * _CIRCLE[::3])


def place_fields(cell: Cell, width: float) -> None:
    """Every cell's centre, and the fields of three out to 2σ."""
    dots(cell, *xy(pool.CENTRES), palette.MUTED, 2, line={"width": 0})
    for near, reach in product((-0.45 + 0.4j, -0.2 - 0.5j, 0.55 - 0.2j), (0.5, 1, 1.5, 2)):
        ring = pool.CENTRES[np.abs(pool.CENTRES - near).argmin()] + reach * width * _CIRCLE[::2]
        shape(cell, *xy(ring), palette.translucent(palette.STIMULUS, 0.17))


def value_map(cell: Cell, run: navigation.Run, value: Floats) -> None:
    """The key is drawn on the same axes, so that it stays beside the map in any layout."""
    colours = {"zmin": 0, "zmax": 1, "colorscale": palette.VALUE_WASH, "showscale": False}
    heatmap: Trace = {"type": "heatmap", "hovertemplate": "v = %{z:.3f}<extra></extra>", **colours}
    smooth = "best" if run.params.world == "pool" else False
    cell.add(heatmap | {"x": run.axis, "y": run.axis, "z": by_frame(value), "zsmooth": smooth})
    low, high = _edges(run.params)
    x = low + (high - low) * np.array([1.07, 1.11])
    y = low + (high - low) * np.linspace(0.12, 0.62, 22)
    cell.given.add(heatmap | {"x": x, "y": y, "z": np.linspace(0, 1, 21)[:, None]})
    cell.given.label(x.mean(), y[-1], "<i>v</i><br>1", yanchor="bottom")
    cell.given.label(x.mean(), y[0], "0", yanchor="top")


def arrows(cell: Cell, run: navigation.Run, policy: Floats) -> None:
    """The mean move under the policy: a full arrow is a certain choice, and none is no idea."""
    places = run.axis + 1j * run.axis[:, None]
    if run.params.world == "pool":
        shown, length = np.abs(places) < 0.93 * pool.RADIUS, 0.16
        shown[1::2] = shown[:, 1::2] = False
    else:
        shown, length = np.ones(places.shape, dtype=np.bool_), 0.52
    mean = policy[:, shown] @ (run.directions @ _PLANE)
    strokes = (places[shown, None] + length * mean[..., None] * _ARROW).reshape(len(policy), -1)
    cell.line(by_frame(strokes.real), by_frame(strokes.imag), palette.INK, width=1.6)


def path(cell: Cell, run: navigation.Run, learner: str) -> None:
    """The trial's path, with a dot on each step that taught something."""
    steps, example = run.learners[learner].steps[0], run.learners[learner].example
    route = np.concatenate(example.paths) @ _PLANE
    trial = np.arange(len(steps)).repeat(steps + 1)
    if run.params.world == "grid":
        route = _loosened(route, trial)
    across, up = map(per_trial(steps + 1), xy(route))
    cell.line(across, up, palette.translucent(COLOURS[learner], 0.4), width=3)

    teaching = np.concatenate(example.teaching)
    felt = np.abs(teaching) >= _VISIBLE_ERROR
    before = np.flatnonzero(trial[:-1] == trial[1:])[felt]
    of_trial = per_trial(np.bincount(trial[before], minlength=len(steps)))
    marker = {"size": 7, "color": palette.REWARD, "line": {"color": palette.PAPER, "width": 1}}
    hover = "r = 1"
    if example.value is not None:
        size = 9 if run.params.world == "grid" else 6
        marker |= error_colours(of_trial(teaching[felt]))
        marker |= {"size": size, "line": {"color": palette.INK, "width": 0.7}}
        hover = "δ = %{marker.color:.3f}"
    x, y = xy((route[before] + route[before + 1]) / 2)
    trace = {"type": "scatter", "mode": "markers", "x": of_trial(x), "y": of_trial(y)}
    cell.add(trace | {"marker": marker, "hovertemplate": f"{hover}<extra></extra>"})


def error_colours(errors: Moving) -> dict[str, object]:
    return {"color": errors, "colorscale": palette.DELTA_SCALE, "cmin": -1, "cmax": 1}


def _edges(params: navigation.Parameters) -> Span:
    return (-pool.RADIUS, pool.RADIUS) if params.world == "pool" else (-0.5, params.size - 0.5)


def _loosened(route: pool.Points, trial: Ints) -> pool.Points:
    """Set visits to a square apart, the more so the more a trial's walk retraces itself."""
    _, new = np.unique(route + LARGEST_GRID * trial, return_index=True)
    repeats = 1 - np.bincount(trial[new]) / np.bincount(trial)
    apart: pool.Points = 0.25 * repeats[trial] * np.exp(2.4j * np.arange(len(route)))
    return route + apart


def _goal(cell: Cell, params: navigation.Parameters, outlines: pool.Points) -> None:
    """The goal of the player's trial, and a dotted ring where it is at other times."""
    phases = np.array([params.phase(completed) for completed in range(params.trials)])
    if params.moves:
        other = outlines[::-1]
        x, y = by_frame(other.real, phases), by_frame(other.imag, phases)
        cell.line(x, y, palette.REWARD, dash="dot", width=1.6)
    shape(cell, by_frame(outlines.real, phases), by_frame(outlines.imag, phases), palette.REWARD)
    if params.world == "grid" and params.size <= _LETTERED_SIZE:
        centres = outlines[:, :-1].mean(axis=1)
        x, y = by_frame(centres.real, phases), by_frame(centres.imag, phases)
        cell.label(x, y, "<b>G</b>", palette.PAPER)
