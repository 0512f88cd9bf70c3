"""The most work that one request may ask for. No measure draws a trial."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from dopascope.design import parse
from dopascope.experience.continuous import TAIL, Clock
from dopascope.rivals import Parameters
from dopascope.rivals.traces import AFTER, BEFORE
from dopascope.theories import Size
from dopascope_app.lesson import Limit


class _Extent(NamedTuple):
    """Of one animal of a group, on average. `windows` is the steps shown of all its trials."""

    size: Size
    windows: float
    longest_window: float


@lru_cache(64)
def _extents(design: str, clock: Clock) -> list[_Extent]:
    extents = []
    for group in parse(design).groups:
        seconds, events, windows, longest, types = TAIL, 0.0, 0.0, 0.0, 0
        for index, phase in enumerate(group.phases):
            length = clock.phase_length(group, index)
            free = length / phase.background.interval.mean if phase.background else 0
            seconds, events, types = seconds + length, events + free, types + len(phase.blocks)
            windows += free * (BEFORE + AFTER)
            for repeats, trial in phase.blocks:
                window = clock.length(trial, group, index) + BEFORE + AFTER
                events += repeats * (len(trial.cues) + len(trial.outcomes))
                windows, longest = windows + repeats * window, max(longest, window)
        step = clock.time_step
        size = Size(group.trials, len(group.cues), types, round(events), round(seconds / step))
        extents.append(_Extent(size, windows / step, longest / step))
    return extents


def _total(measure: Callable[[Parameters, _Extent], float]) -> Callable[[Parameters], float]:
    return lambda p: sum(measure(p, extent) for extent in _extents(p.design, p.clock))


def _updates(params: Parameters, extent: _Extent) -> float:
    return params.animals * sum(theory.cost(extent.size) for theory in params.chosen().values())


def _averaged(params: Parameters, extent: _Extent) -> float:
    last = params.averaged_trials * extent.size.trial_types * extent.longest_window
    return params.animals * min(last, extent.windows)


_TIME = ("design", "gap", "reward_delay", "time_step")

LIMITS: tuple[Limit[Parameters], ...] = (
    Limit(
        "steps in one animal of each group",
        6_000_000,
        _total(lambda _, e: e.size.steps),
        _TIME,
        0.35,
    ),
    Limit("steps within trials", 2_000_000, _total(lambda _, e: e.windows), _TIME, 0.6),
    Limit("steps in a trial", 5_000, _total(lambda _, e: e.longest_window), _TIME),
    Limit(
        "events",
        500_000,
        _total(lambda p, e: p.animals * e.size.events),
        ("design", "animals"),
        0.25,
    ),
    Limit(
        "animals × trial types",
        1_000,
        _total(lambda p, e: p.animals * e.size.trial_types),
        ("animals", "design"),
        0.05,
    ),
    Limit(
        "averaged steps", 3_000_000, _total(_averaged), ("averaged_trials", "animals", *_TIME), 0.1
    ),
    Limit("updates", 150_000_000, _total(_updates), ("animals", *_TIME), 0.06),
)
