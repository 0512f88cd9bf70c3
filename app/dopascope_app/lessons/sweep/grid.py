"""Which runs a page's sweep makes: along each slider, as closely as the web's budget allows."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from math import ceil, floor

import numpy as np
from pydantic.fields import FieldInfo

from dopascope.arrays import Floats
from dopascope.parameters import ParameterError, ParameterSet, declaration, label, slider_range
from dopascope_app import query, sweeps, words
from dopascope_app.figures.axes import round_up
from dopascope_app.lesson import AnyLesson, View

# About how many values each slider gets, in a curve and in a map. The first that fits is used.
_COUNTS = {1: (51, 21, 11, 6, 3), 2: (21, 11, 6, 3)}


@dataclass(frozen=True)
class Swept:
    """A parameter's values, spelled as in a link. Choices have `labels`, and stand at 0, 1, …"""

    key: str
    title: str
    values: list[str]
    current: str
    labels: list[str] | None = None

    @property
    def positions(self) -> Floats:
        return (
            np.arange(len(self.values), dtype=float)
            if self.labels
            else np.array(self.values, float)
        )

    @property
    def current_position(self) -> float | None:
        if self.labels:
            return self.values.index(self.current) if self.current in self.values else None
        return float(self.current) if self.current else None

    def named(self, index: int) -> str:
        return self.labels[index] if self.labels else self.values[index].replace("-", "−")


@dataclass(frozen=True)
class Runs:
    """`params` is by place along the axes. Settings that are invalid or too large are left out."""

    axes: list[Swept]
    params: dict[tuple[int, ...], ParameterSet]


def menus(lesson: AnyLesson, params: ParameterSet, view: View) -> dict[str, dict[str, str]]:
    """What can be swept, main sliders first. The first entry of a menu is its default."""
    fields = type(params).model_fields
    main = [key for key in lesson.control_keys if key in fields]
    ranked = sorted(
        dict.fromkeys([*main, *fields]),
        key=lambda key: (key != "learning_rate", not declaration(fields[key])["slider"]),
    )
    offered = {
        key: label(fields[key])
        for key in ranked
        if words.applies(fields[key], params) and _can_sweep(fields[key])
    }
    first = view.sweep if view.sweep in offered else next(iter(offered))
    others = {key: name for key, name in offered.items() if key != first}
    return {"sweep": offered, "sweep_by": {"none": "Nothing", **others}}


def plan(lesson: AnyLesson, params: ParameterSet, view: View) -> Runs | None:
    """None if even the coarsest sweep is too much work."""
    chosen = (
        getattr(view, name) if getattr(view, name) in menu else next(iter(menu))
        for name, menu in menus(lesson, params, view).items()
    )
    keys = [key for key in chosen if key != "none"]
    for count in _COUNTS[len(keys)]:
        if runs := _within_budget(lesson, params, [_swept(params, key, count) for key in keys]):
            return runs
    return None


def _within_budget(lesson: AnyLesson, params: ParameterSet, axes: list[Swept]) -> Runs | None:
    runs, work = {}, 0.0
    for place in product(*(range(len(axis.values)) for axis in axes)):
        changes = {axis.key: axis.values[index] for axis, index in zip(axes, place, strict=True)}
        with suppress(ParameterError):
            runs[place] = query.within_limits(lesson, params.replace(**changes))
            if (work := work + sweeps.work(lesson, [runs[place]])) > sweeps.BUDGET:
                return None
    return Runs(axes, runs) if runs else None


def _can_sweep(field: FieldInfo) -> bool:
    return bool(_options(field) or (sweeps.number_type(field) and declaration(field)["slider"]))


def _options(field: FieldInfo) -> dict[str, str]:
    if field.annotation is bool:
        return {"false": "Off", "true": "On"}
    return dict(declaration(field)["options"] or {})


def _swept(params: ParameterSet, key: str, count: int) -> Swept:
    field, current = type(params).model_fields[key], query.as_text(getattr(params, key))
    declared = declaration(field)
    title = label(field) + (f" ({declared['unit']})" if declared["unit"] else "")
    if options := _options(field):
        return Swept(key, title, list(options), current, list(options.values()))
    low, high, step = slider_range(params, key)
    # As the slider does, the sweep stretches to a value that was typed past its end.
    reached = [low, high, *([float(current)] if current else [])]
    numbers = _round_numbers(min(reached), max(reached), step, count)
    return Swept(key, title, [f"{number:.12g}" for number in numbers], current)


def _round_numbers(low: float, high: float, step: float, count: int) -> list[float]:
    """The two ends and, between them, multiples of 1, 2, 5, 10, … steps."""
    if high == low:
        return [low]
    spacing = step * round_up(max((high - low) / (count - 1) / step, 1), (1, 2, 5, 10))
    inner = range(ceil(low / spacing + 0.45), floor(high / spacing - 0.45) + 1)
    return [low, *(spacing * times for times in inner), high]
