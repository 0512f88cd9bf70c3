"""Where a trial type's events fall among the steps, for reading its responses."""

from dataclasses import dataclass
from typing import NamedTuple

from dopascope.design import Group, TrialType
from dopascope.dopamine.parameters import Parameters


class Cue(NamedTuple):
    """On from `onset` until just before `offset`."""

    name: str
    onset: int
    offset: int


@dataclass(frozen=True)
class TrialSteps:
    """The cues, when the reward comes if it does, and when training has it come."""

    trial: TrialType
    cues: tuple[Cue, ...]
    reward_step: int
    due_step: int


def steps_of(trial: TrialType, group: Group, params: Parameters) -> TrialSteps:
    timing, step = params.timing, params.step_at
    *cues, outcome = timing.events(trial, group, rewarded=True)
    # The last cues stay on through the outcome's step.
    last = max((cue.time for cue in cues), default=0)
    spans = (
        Cue(cue.name, step(cue.time), step(cue.time + cue.duration) + (cue.time == last))
        for cue in cues
    )
    return TrialSteps(trial, tuple(spans), step(outcome.time), step(timing.due_time(trial, group)))
