"""What a sweep costs beyond its runs, and what the page's sweeps cost in all."""

import time

import numpy as np

import dopascope
from benchmarks.measure import Result, best_seconds
from dopascope import td
from dopascope_app import lessons, live, query
from dopascope_app.lessons.sweep import grid


def map_seconds(lesson, preset):
    """The processor time for a map over the first two parameters on offer."""
    values = query.preset_values(lesson, preset) | {"focus": "sweep"}
    asked = query.read(lesson, values)
    second = list(grid.menus(lesson, asked.params, asked.view)["sweep_by"])[1]
    lesson.simulate(asked.params)  # Compiles what needs it.
    start = time.process_time()
    live.render(lesson, query.read(lesson, values | {"sweep_by": second}), {})
    return time.process_time() - start


def measure():
    params, rates = td.Parameters(), np.linspace(0, 1, 1000)
    swept, bare = best_seconds(
        lambda: dopascope.sweep(params, learning_rate=rates),
        lambda: [td.simulate(params.replace(learning_rate=rate)).cue_burst[-1] for rate in rates],
    )
    what = "td: a sweep of 1,000 runs against a bare loop"
    yield Result(what, swept / bare, "×", at_most=1.5, detail=f"{swept * 1e3:.0f} ms")
    for slug in lessons.SLUGS:
        lesson = lessons.load(slug)
        times = {preset.name: map_seconds(lesson, preset) for preset in lesson.presets}
        slowest = max(times, key=times.get)
        detail = f"{slowest}; median {np.median(list(times.values())):.2f} s"
        yield Result(
            f"{slug}: the slowest preset's map", times[slowest], "s", at_most=4, detail=detail
        )
