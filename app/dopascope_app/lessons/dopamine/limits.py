"""The most work that one request may ask for. No measure expands the design."""

from collections.abc import Callable

from dopascope.design import parse
from dopascope.dopamine import Parameters
from dopascope.dopamine.learners import Learner
from dopascope.theories import Size
from dopascope_app.lesson import Limit

_LENGTH = ("trial_length", "time_step")
_FEATURES = ("design", "microstimuli", "units")


def _over_groups(
    measure: Callable[[Parameters, Learner, Size], float],
) -> Callable[[Parameters], float]:
    def total(params: Parameters) -> float:
        theory, steps = params.learner, params.steps
        return sum(
            measure(params, theory, Size(n, len(each.cues), len(each.types), 2 * n, n * steps))
            for each in parse(params.design).groups
            for n in [each.trials]
        )

    return total


def _features(params: Parameters, theory: Learner, size: Size) -> float:
    """Those of each kind of trial are built once, whatever the number of units."""
    one_of_each = size._replace(trials=size.trial_types, steps=size.trial_types * params.steps)
    return theory.cost(one_of_each) / theory.learners


LIMITS: tuple[Limit[Parameters], ...] = (
    Limit(
        "trial × step × unit cells",
        1_000_000,
        _over_groups(lambda p, theory, size: size.trials * p.steps * theory.learners),
        ("design", *_LENGTH, "units"),
    ),
    Limit(
        "trials × units",
        50_000,
        _over_groups(lambda _, theory, size: size.trials * theory.learners),
        ("design", "units"),
        0.1,
    ),
    Limit("steps", 5_000, lambda p: p.steps, _LENGTH),
    Limit(
        "trial types × units",
        2_000,
        _over_groups(lambda _, theory, size: size.trial_types * theory.learners),
        ("design", "units"),
        0.025,
    ),
    Limit("features", 5_000_000, _over_groups(_features), (*_FEATURES, *_LENGTH), 0.1),
    Limit(
        "updates",
        400_000_000,
        _over_groups(lambda _, theory, size: theory.cost(size)),
        (*_FEATURES, *_LENGTH),
        0.05,
    ),
)
