"""A sweep as curves, bars or a map, with a ring at the run that the page has now."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np

from dopascope.arrays import Floats
from dopascope.sweeps import Measured
from dopascope_app.figures import palette
from dopascope_app.figures.axes import Axis, axis, extent
from dopascope_app.figures.blocks import rounded, sentence
from dopascope_app.figures.design import name_margin, short_name
from dopascope_app.figures.grid import Cell, Figure, plain
from dopascope_app.figures.labels import label_ends
from dopascope_app.lesson import Drawing
from dopascope_app.lessons.sweep.grid import Swept

Results = Mapping[tuple[int, ...], Measured]


def draw(axes: Sequence[Swept], results: Results, name: str, own: dict[str, float]) -> Drawing:
    """`own` holds the measures of the current run, and `name` is the chosen one."""
    # A run that diverges would flatten all the others. A warning that all share is not about one.
    warnings = [result.warning for result in results.values() if result.warning]
    if len(warnings) < len(results):
        results = {place: each for place, each in results.items() if not each.warning}
    else:
        warnings = []
    table = _table(axes, results, name)
    if np.isnan(table).all():
        return Drawing(None, f"No run of this sweep has the measure “{name}”.")
    if len(axes) == 2:
        figure = _map(axes, table, name)
    else:
        names = [name] if axes[0].labels else _alike(name, own)
        figure = _curves(axes[0], {each: _table(axes, results, each) for each in names}, name, own)
    unrun = table.size - len(results) - len(warnings)
    notes = [
        f"the ring marks the current run of {len(results)}",
        f"{unrun} left out as invalid or too large" if unrun else "",
        f"{len(warnings)} left out with a warning" if warnings else "",
    ]
    first_warning = f" {warnings[0].split('. ')[0].rstrip('.')}." if warnings else ""
    caption = sentence(_range(axes, table, name), notes) + first_warning
    return Drawing(figure, caption, hint="Click to open another run.")


def _table(axes: Sequence[Swept], results: Results, name: str) -> Floats:
    table = np.full([len(each.values) for each in axes], np.nan)
    for place, result in results.items():
        table[place] = result.measures.get(name, np.nan)
    return np.where(np.isfinite(table), table, np.nan)


def _alike(name: str, own: dict[str, float]) -> list[str]:
    """The measures of the same quantity, as many as there are colours."""
    alike = [each for each in own if each.partition(": ")[0] == name.partition(": ")[0]]
    first = alike.index(name) // len(palette.SERIES) * len(palette.SERIES)
    return alike[first : first + len(palette.SERIES)]


def _range(axes: Sequence[Swept], table: Floats, name: str) -> str:
    scale = float(np.nanmax(np.abs(table)))

    def told(flat: np.intp) -> str:
        place = np.unravel_index(flat, table.shape)
        where = (f"{a.title} = {a.named(int(i))}" for a, i in zip(axes, place, strict=True))
        return f"{rounded(table[place], scale)} at {' and '.join(where)}"

    least, most = (rounded(float(end(table)), scale) for end in (np.nanmin, np.nanmax))
    if least == most:
        return f"“{name}” stays at {least}"
    return f"“{name}” runs from {told(np.nanargmin(table))} to {told(np.nanargmax(table))}"


def _axis(swept: Swept, span: tuple[float, float], pad: float = 0.0) -> Axis:
    if not swept.labels:
        return axis(span, plain(swept.title), pad=pad)
    ticks = ["<br>".join(map(plain, textwrap.wrap(each, 12))) for each in swept.labels]
    span = (-0.5, len(ticks) - 0.5)
    named = {"tickvals": swept.positions.tolist(), "ticktext": ticks, "tickangle": "auto"}
    return axis(span, plain(swept.title), automargin=True, **named)


def _curves(swept: Swept, curves: dict[str, Floats], name: str, own: dict[str, float]) -> Figure:
    x, is_alone = swept.positions, len(curves) == 1
    members = {each: each.partition(": ")[2] for each in curves}
    figure = Figure(margin=(14, 16 if is_alone else name_margin([*members.values()]), 44, 58))
    span = extent(np.nan_to_num([*curves.values()]))
    title = plain(name if is_alone else name.partition(": ")[0])
    y = axis(span, title, pad=0.04, zeroline=True)
    cell = figure.cell(x=_axis(swept, (x[0], x[-1]), pad=0.02), y=y)
    ends = []
    for (each, values), colour in zip(curves.items(), palette.SERIES, strict=False):
        if swept.labels:
            cell.bars(x, values, colour, width=0.6, hovertemplate="%{y:.4~g}<extra></extra>")
        elif np.isfinite(values).any():
            cell.line(x, values, colour, plain(each), width=2.6 if each == name else 1.4)
            figure.data[-1] |= {"mode": "lines+markers", "marker": {"size": 5, "color": colour}}
            ends.append((short_name(members[each]), colour, values[np.isfinite(values)][-1]))
    if not is_alone:
        last = x[np.isfinite(curves[name])][-1]
        label_ends(cell, ends, last + 0.01 * (x[-1] - x[0]), room=0.05)
    _ring(cell, swept.current_position, own[name])
    return figure


def _map(axes: Sequence[Swept], table: Floats, name: str) -> Figure:
    x, y = (_edges(each.positions) for each in axes)
    figure = Figure(margin=(26, 70, 44, 104 if axes[1].labels else 58), compare_beside=True)
    cell = figure.cell(
        x=_axis(axes[0], (x[0], x[-1])), y=_axis(axes[1], (y[0], y[-1])), title=plain(name)
    )
    low, high = float(np.nanmin(table)), float(np.nanmax(table))
    reach = max(-low, high)
    colours = {"colorscale": palette.AMOUNT_SCALE, "zmin": low, "zmax": max(high, low + 1e-9)}
    if min(-low, high) > 1e-3 * reach:
        colours = {"colorscale": palette.DELTA_SCALE, "zmin": -reach, "zmax": reach}
    bar = {"thickness": 12, "outlinewidth": 0, "xpad": 6}
    hover = {"hovertemplate": "%{z:.3~g}<extra></extra>", "hoverongaps": False}
    cell.add({"type": "heatmap", "x": x, "y": y, "z": table.T, "colorbar": bar, **colours, **hover})
    _ring(cell, axes[0].current_position, axes[1].current_position)
    return figure


def _edges(centres: Floats) -> Floats:
    """Each cell reaches halfway to its neighbours, so a click in it opens its own run."""
    steps = np.diff(centres) if len(centres) > 1 else np.ones(1)
    after = centres + np.resize(np.append(steps, steps[-1]), len(centres)) / 2
    return np.insert(after, 0, centres[0] - steps[0] / 2)


def _ring(cell: Cell, x: float | None, y: float | None) -> None:
    if x is None or y is None or not np.isfinite(y):
        return
    for colour, width in ((palette.PAPER, 4.5), (palette.INK, 2)):
        marker = {"symbol": "circle-open", "size": 13, "color": colour, "line": {"width": width}}
        ring = {"type": "scatter", "mode": "markers", "marker": marker, "hoverinfo": "skip"}
        cell.add({**ring, "x": [x], "y": [y]}, compared=False)
