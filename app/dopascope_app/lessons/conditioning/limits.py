"""The most work that the web allows, measured without expanding the design."""

from collections.abc import Callable

from dopascope.conditioning import Parameters
from dopascope.conditioning.parameters import STEPS_PER_SECOND
from dopascope.design import Group, parse
from dopascope.theories import Size
from dopascope_app.lesson import Limit


def _total(params: Parameters, per_run: Callable[[Group], float]) -> float:
    return sum(
        per_run(group) * (params.runs if group.is_random else 1)
        for group in params.experiment().groups
    )


def _points(group: Group) -> int:
    return group.trials * (len(group.cues) or 1)


def _curve_points(params: Parameters) -> int:
    return sum(map(_points, parse(params.design).groups))


def _updates(params: Parameters) -> float:
    """Each theory knows its own cost."""
    steps = round(params.timing.trial_length * STEPS_PER_SECOND) + 1
    every_cue = len(parse(params.design).cues)
    theories = params.models.values()

    def cost(group: Group) -> float:
        size = Size(group.trials, len(group.cues), len(group.types), steps=group.trials * steps)
        return max(
            theory.cost(size._replace(cues=every_cue) if theory.counts_absent_cues else size)
            for theory in theories
        )

    return _total(params, cost)


def _runs(params: Parameters) -> int:
    return params.runs if params.experiment().is_random else 1


_SIZE = ("runs", "design")

LIMITS: tuple[Limit[Parameters], ...] = (
    Limit("trials", 5_000, lambda params: parse(params.design).trials, ("design",)),
    Limit("runs", 5_000, _runs, ("runs",)),
    Limit("trial × cue points", 20_000, _curve_points, ("design",)),
    Limit("run × trial × cue cells", 1_000_000, lambda params: _total(params, _points), _SIZE),
    Limit("updates under one rule", 60_000_000, _updates, _SIZE, light_share=0.1),
)
