"""Show a pinned run with the current one, on shared axes."""

from typing import Any

from dopascope_app.figures import palette
from dopascope_app.figures.axes import Axis
from dopascope_app.figures.grid import Figure, Trace
from dopascope_app.figures.playback import Moving

_COLOUR_RANGES = (("zmin", min), ("cmin", min), ("zmax", max), ("cmax", max))


def compare(current: Figure, pinned: Figure) -> Figure | None:
    """Lay `pinned` over `current`, or return it to be shown alongside. Both are changed."""
    overlay = _can_overlay(current, pinned)
    _share_ranges(current.layout, pinned.layout)
    if overlay:
        ghosts = [_ghost(trace) for trace in pinned.data if trace.get("meta") != "alone"]
        current.data.extend(ghosts)
        _share_clocks(current.layout["meta"]["clocks"], pinned.layout["meta"]["clocks"])
        return None
    _share_ranges(current.layout.get("scene", {}), pinned.layout.get("scene", {}))
    for key, widest in _COLOUR_RANGES:
        for pair in zip(_coloured(current, key), _coloured(pinned, key), strict=False):
            pair[0][key] = pair[1][key] = widest(trace[key] for trace in pair)
    return pinned


def _can_overlay(current: Figure, pinned: Figure) -> bool:
    """Only curves and bars, and only if each axis means the same in both."""
    kinds = {trace["type"] for trace in current.data + pinned.data}
    return (
        not (current.compare_beside or pinned.compare_beside)
        and kinds <= {"scatter", "bar"}
        and _meanings(current) == _meanings(pinned)
    )


def _meanings(figure: Figure) -> dict[str, object]:
    return {
        name: (each.get("title"), list(each.get("ticktext", ())), each.get("type"))
        for name, each in figure.layout.items()
        if name[1:5] == "axis"
    }


def _share_ranges(first: dict[str, Any], second: dict[str, Any]) -> None:
    for name in first.keys() & second.keys():
        if name[1:5] != "axis" or first[name].get("title") != second[name].get("title"):
            continue
        # A range that follows the player is a stand-in, and stays each run's own.
        if all(isinstance(each[name].get("range"), list) for each in (first, second)):
            start, end = first[name]["range"]
            ends = [start, end, *second[name]["range"]]
            shared = sorted([min(ends), max(ends)], reverse=bool(start > end))
            if first[name]["range"] != second[name]["range"]:
                _share_ticks(first[name], second[name], abs(shared[1] - shared[0]))
            first[name]["range"] = second[name]["range"] = shared


def _share_ticks(first: Axis, second: Axis, length: float) -> None:
    """Ticks chosen for one run's range would crowd on the wider one, and miss its far end."""
    if any("tickvals" not in each or "ticktext" in each for each in (first, second)):
        return
    room = length / (max(len(first["tickvals"]), len(second["tickvals"])) + 1)
    ticks: list[float] = []
    for tick in sorted({*first["tickvals"], *second["tickvals"]}, key=lambda t: (t != 0, -abs(t))):
        if all(abs(tick - other) >= room for other in ticks):
            ticks.append(tick)
    first["tickvals"] = second["tickvals"] = sorted(ticks)


def _share_clocks(own: dict[str, Moving], pinned: dict[str, Moving]) -> None:
    """The player goes on to the end of the longer run."""
    for name in own.keys() & pinned.keys():
        own[name] = max(own[name], pinned[name], key=lambda clock: len(clock["table"]))


def _coloured(figure: Figure, key: str) -> list[Trace]:
    return [trace for trace in figure.data if key in trace]


def _ghost(trace: Trace) -> Trace:
    """Dotted lines and hollow bars, in the colours of the quantities they stand for."""
    ghost = {**trace, "opacity": 0.8, "name": f"pinned {trace.get('name', '')}"}
    ghost.pop("text", None)
    if "hovertemplate" in trace:
        ghost["hovertemplate"] = f"pinned {trace['hovertemplate']}"
    if trace["type"] == "bar":
        clear = palette.translucent(palette.PAPER, 0)
        ghost["marker"] = {"color": clear, "line": {"color": palette.INK, "width": 1.5}}
    else:
        line = trace.get("line", {})
        # The outline of a filled shape is too thin to stand for it.
        width = max(line.get("width", 0), 1.6)
        ghost |= {"fill": "none", "line": {**line, "dash": "dot", "width": width}}
        if "marker" in trace:
            ghost["marker"] = {**trace["marker"], "symbol": "circle-open"}
    return ghost
