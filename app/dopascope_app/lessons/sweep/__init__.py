"""The sweep panel, which every lesson gets: a headline measure against one parameter or two."""

import time
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from dopascope.parameters import ParameterSet
from dopascope.sweeps import measure
from dopascope.theories import registered
from dopascope_app import query
from dopascope_app.lesson import AnyLesson, Drawing, Panel, Run, View
from dopascope_app.lessons.sweep import charts, grid

# The limits foresee the work of our own runs, but not that of a host's theory.
_MOST_SECONDS = 8
_TOO_LARGE = (
    "These runs are too large to sweep here. Make them smaller, or use dopascope sweep on your "
    "own machine."
)


def with_sweep(lesson: AnyLesson) -> AnyLesson:
    sweep = _Sweep(lesson)
    panel: Panel[Any, Any] = Panel(
        "sweep",
        "Sweep",
        sweep.draw,
        width=12,
        options=("measure", "sweep", "sweep_by"),
        on_dashboard=False,
        heavy=True,
        click=sweep.open_run,
    )
    return replace(lesson, panels=(*lesson.panels, panel))


class _Sweep:
    def __init__(self, lesson: AnyLesson) -> None:
        self.lesson = lesson
        # Moving a swept parameter, or choosing another measure, needs no new runs.
        # A notebook may define a theory anew, so the theories are part of the key.
        self.measured = lru_cache(1024)(lambda params, _: measure(lesson.simulate, params))

    def draw(self, run: Run, view: View) -> Drawing:
        own = run.measures()
        name = view.measure if view.measure in own else next(iter(own), "")
        choices = {
            "measure": {each: each for each in own},
            **grid.menus(self.lesson, run.params, view),
        }
        if not name:
            return Drawing(None, "This run has nothing to measure.", choices=choices)
        if not (runs := grid.plan(self.lesson, run.params, view)):
            return Drawing(None, _TOO_LARGE, choices=choices)
        results, deadline = {}, time.thread_time() + _MOST_SECONDS
        theories = tuple(registered().values())
        for place, params in runs.params.items():
            if time.thread_time() > deadline:
                return Drawing(None, _TOO_LARGE, choices=choices)
            results[place] = self.measured(params, theories)
        return replace(charts.draw(runs.axes, results, name, own), choices=choices)

    def open_run(
        self, params: ParameterSet, view: View, x: float, y: float
    ) -> Mapping[str, object]:
        """The dashboard of the run that is nearest to a click."""
        if not (runs := grid.plan(self.lesson, params, view)):
            return {}

        def distance(place: tuple[int, ...]) -> float:
            return sum(
                float((axis.positions[index] - clicked) / (np.ptp(axis.positions) or 1)) ** 2
                for axis, index, clicked in zip(runs.axes, place, (x, y), strict=False)
            )

        nearest = query.as_texts(runs.params[min(runs.params, key=distance)])
        return {**{axis.key: nearest[axis.key] for axis in runs.axes}, "focus": ""}
