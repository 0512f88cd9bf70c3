"""Put a design's trials in time, each on a clock of its own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from dopascope.design import Group, Schedule, TrialType
from dopascope.experience.events import OMISSION, REWARD, Event, Experience

# Kept for as long as its schedule is.
_LATEST = WeakKeyDictionary[Schedule, tuple[object, Experience]]()


@dataclass(frozen=True)
class Timing:
    """Where a design's cues and rewards fall in an isolated trial, in seconds from its start.

    The last cues come at `cue_time` and stay until the reward. Earlier ones lead up to them,
    `cue_gap` apart.
    """

    cue_time: float
    cue_gap: float
    reward_time: float
    trial_length: float
    # Whether a reward is due when training has it come, rather than always at `reward_time`.
    due_as_trained: bool = True

    def experience(self, schedule: Schedule, cues: Sequence[str] | None = None) -> Experience:
        """A group's trials. Trial 2k is type k without its reward, and 2k + 1 with it."""
        setting, kept = _LATEST.get(schedule, (None, None))
        if kept is None or setting != (self, cues):
            kept = self._place(schedule, cues)
            _LATEST[schedule] = (self, cues), kept
        return kept

    def _place(self, schedule: Schedule, cues: Sequence[str] | None) -> Experience:
        outcomes = [(trial, paid) for trial in schedule.types for paid in (False, True)]
        experience = Experience.of_trials(
            [self.events(trial, schedule.group, paid) for trial, paid in outcomes],
            schedule.outcome_order,
            self.trial_length,
            [not trial.probe for trial, _ in outcomes],
            cues,
        )
        return replace(experience, phase=schedule.phase)

    def events(self, trial: TrialType, group: Group, rewarded: bool) -> list[Event]:
        """A trial's cues, then its reward or the omission of it."""
        outcome = self.outcome_time(trial, group)
        events = []
        for to_come, stage in zip(reversed(range(len(trial.stages))), trial.stages, strict=True):
            onset = self.cue_time - to_come * self.cue_gap
            duration = self.cue_gap if to_come else max(outcome - onset, 0)
            events += [Event(onset, cue, 0, duration) for cue in stage]
        if rewarded and trial.amount is not None:
            return [*events, Event(outcome, REWARD, trial.amount)]
        return [*events, Event(outcome, OMISSION)]

    def outcome_time(self, trial: TrialType, group: Group) -> float:
        """When the trial's reward comes or, if it has none, is due."""
        if trial.amount is None and self.due_as_trained:
            return self.due_time(trial, group)
        return self._written_time(trial)

    def due_time(self, trial: TrialType, group: Group) -> float:
        """When training most often rewards one of these cues. Of equals, the earliest."""
        rewards = Counter[float]()
        for repeats, other in (block for phase in group.phases for block in phase.blocks):
            if other.reward_chance and not other.probe and set(other.cues) & set(trial.cues):
                rewards[self._written_time(other)] += repeats
        return max(sorted(rewards), key=rewards.__getitem__, default=self._written_time(trial))

    def _written_time(self, trial: TrialType) -> float:
        return self.reward_time if trial.time is None else trial.time
