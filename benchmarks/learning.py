"""The mechanism's panels beside an ordinary one, at the usual size and the longest trial drawn."""

from functools import partial

from benchmarks.decks import processor_ms
from benchmarks.measure import Result
from dopascope_app import lessons, live, query

SIZES = {"default": "", "400 steps × 500 trials": "time_step=0.3125&trials=500&trace_decay=0.9"}


def measure():
    lesson = lessons.load("td")
    for size, values in SIZES.items():
        for panel in ("traces", "mechanism", "matrices"):
            request = query.read(lesson, query.split(values) | {"focus": panel})
            draw = partial(live.render, lesson, request, {})
            yield Result(f"td {panel}, {size}", min(processor_ms(draw) for _ in range(5)), "ms")
