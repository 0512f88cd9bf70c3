"""The most work that one request may ask for. No measure draws a trial."""

from collections.abc import Callable

from dopascope.rivals import Parameters
from dopascope.rivals.extent import Extent, extents_of
from dopascope.theories.microstimuli import Microstimuli
from dopascope_app.lesson import Limit


def _total(measure: Callable[[Parameters, Extent], float]) -> Callable[[Parameters], float]:
    return lambda p: sum(measure(p, extent) for extent in extents_of(p.design, p.clock))


def _updates(params: Parameters, extent: Extent) -> float:
    return params.animals * sum(theory.cost(extent.size) for theory in params.chosen().values())


def _averaged(params: Parameters, extent: Extent) -> float:
    return params.animals * extent.averaged(params.averaged_trials)


def _remembered(params: Parameters, extent: Extent) -> float:
    fading = (each for each in params.chosen().values() if isinstance(each, Microstimuli))
    return sum(each.count * each.remembered(extent.size.steps) for each in fading)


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
    Limit(
        "microstimuli × steps of memory",
        5_000_000,
        _total(_remembered),
        ("time_step", "microstimuli_memory_time", "microstimuli_count"),
    ),
)
