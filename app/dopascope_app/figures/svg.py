"""A figure of lines, dots and labels as SVG, with no browser. Its text stays editable."""

import html
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dopascope.arrays import Floats
from dopascope_app.figures import palette
from dopascope_app.figures.arrangement import domains
from dopascope_app.figures.axes import round_up
from dopascope_app.figures.blocks import number
from dopascope_app.figures.grid import Figure

Json = Mapping[str, Any]
_ANCHORS = {"left": "start", "right": "end"}
# From a label's anchor to its baseline, in letter heights.
_BASELINES = {"top": 1.0, "bottom": -0.35}


@dataclass(frozen=True)
class _Scale:
    """An axis, and the pixels at which its range starts and ends."""

    axis: Json
    start: float
    end: float

    def at(self, values: ArrayLike, in_shares: bool = False) -> Floats:
        low, high = (0, 1) if in_shares else self.axis["range"]
        shares = (np.asarray(values, np.float64) - low) / (high - low)
        pixels: Floats = self.start + shares * (self.end - self.start)
        return pixels

    def ticks(self) -> list[tuple[float, str]]:
        low, high = sorted(self.axis["range"])
        least = (high - low) / max(abs(self.end - self.start) / 55, 3)
        step = round_up(least, (1, 2, 5, 10))
        round_values = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)
        values = self.axis.get("tickvals", round_values)
        texts = self.axis.get("ticktext") or [number(value, 6) for value in values]
        return list(zip(self.at(values).tolist(), texts, strict=True))


def svg(figure: Figure, width: int, height: int) -> str:
    drawn = figure.to_dict()
    layout, margin = drawn["layout"], drawn["layout"]["margin"]
    sides = {"x": (margin["l"], width - margin["r"]), "y": (height - margin["b"], margin["t"])}
    scales = {
        name.replace("axis", ""): _Scale(layout[name], *np.interp(ends, (0, 1), sides[name[0]]))
        for name, ends in domains(layout, width, height).items()
    }
    parts = [f'<rect width="{width}" height="{height}" fill="{palette.PAPER}"/>']
    for trace in drawn["data"]:
        parts += _marks(trace, scales[trace["xaxis"]], scales[trace["yaxis"]])
    for name in (name for name in scales if name[0] == "x"):
        parts += _axes(scales[name], scales[f"y{name[1:]}"])
    parts += [_label(each, scales) for each in layout["annotations"]]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Arial, Helvetica, sans-serif">\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def _marks(trace: Json, x: _Scale, y: _Scale) -> Iterator[str]:
    points = np.column_stack([x.at(trace["x"]), y.at(trace["y"])])
    known = np.isfinite(points.sum(axis=1))
    if trace.get("mode") == "markers":
        dot = trace["marker"]
        look = f'r="{dot["size"] / 2}" {_paint("fill", dot["color"])}'
        yield from (f'<circle cx="{a:.1f}" cy="{b:.1f}" {look}/>' for a, b in points[known])
    elif known.any():
        moves = np.where(np.append(False, known[:-1]), "L", "M")[known]
        path = "".join(
            f"{m}{a:.1f} {b:.1f}" for m, (a, b) in zip(moves, points[known], strict=True)
        )
        if "fillcolor" in trace:
            yield f'<path d="{path}Z" {_paint("fill", trace["fillcolor"])}/>'
            return
        line = trace["line"]
        dash = "" if line["dash"] == "solid" else ' stroke-dasharray="3"'
        look = f'{_paint("stroke", line["color"])} stroke-width="{line["width"]}"{dash}'
        yield f'<path d="{path}" fill="none" stroke-linejoin="round" {look}/>'


def _paint(part: str, colour: str) -> str:
    """Drawing programs do not read the opacity in #rrggbbaa."""
    return f'{part}="{colour[:7]}" {part}-opacity="{int(colour[7:] or "ff", 16) / 255:.2f}"'


def _axes(x: _Scale, y: _Scale) -> Iterator[str]:
    path = f"M{x.start:.1f} {y.end:.1f}V{y.start:.1f}H{x.end:.1f}"
    for at, text in x.ticks():
        path += f"M{at:.1f} {y.start:.1f}v3"
        yield _text(text, at, y.start + 16)
    for at, text in y.ticks():
        path += f"M{x.start:.1f} {at:.1f}h-3"
        yield _text(text, x.start - 5, at + 4, "end")
    yield f'<path d="{path}" fill="none" stroke="{palette.MUTED}"/>'
    across, up = (scale.axis.get("title", {}).get("text", "") for scale in (x, y))
    yield _text(across, (x.start + x.end) / 2, y.start + 34, size=13)
    turned = f"translate({x.start - 42:.1f} {(y.start + y.end) / 2:.1f}) rotate(-90)"
    yield f'<g transform="{turned}">{_text(up, 0, 0, size=13)}</g>'


def _label(label: Json, scales: Mapping[str, _Scale]) -> str:
    x, y = (
        float(scales[label[f"{side}ref"].split()[0]].at(label[side], " " in label[f"{side}ref"]))
        for side in "xy"
    )
    size = label["font"]["size"]
    y += size * _BASELINES.get(label.get("yanchor", ""), 0.35) - label.get("yshift", 0)
    anchor = _ANCHORS.get(label.get("xanchor", ""), "middle")
    return _text(label["text"], x + label.get("xshift", 0), y, anchor, size, label["font"]["color"])


def _text(
    marked: str, x: float, y: float, anchor: str = "middle", size: int = 12, ink: str = palette.INK
) -> str:
    text = html.escape(html.unescape(re.sub(r"<[^>]*>", "", marked)))
    text = "".join(filter(str.isprintable, text))
    look = f'text-anchor="{anchor}" font-size="{size}" fill="{ink}"'
    return f'<text x="{x:.1f}" y="{y:.1f}" {look}>{text}</text>'
