"""One group's run, and its responses to each trial type."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dopascope.arrays import Bools, Floats, Ints
from dopascope.design import Schedule, TrialType
from dopascope.dopamine.learners import Learner, UnitSignals, mean_of
from dopascope.dopamine.parameters import Parameters
from dopascope.dopamine.trial_steps import TrialSteps, steps_of
from dopascope.readout import record


@dataclass(frozen=True, eq=False)
class Animal:
    """Its arrays include the probes. If the run overflows, they stop before that trial."""

    params: Parameters
    schedule: Schedule
    timings: tuple[TrialSteps, ...]
    theory: Learner
    signals: UnitSignals

    @property
    def unit_delta(self) -> Floats:
        """δ [unit, trial, step]."""
        return self.signals.unit_delta

    @property
    def optimism(self) -> Floats:
        return self.theory.optimism

    @property
    def name(self) -> str:
        return self.schedule.group.name

    @property
    def trials(self) -> int:
        return len(self.unit_delta[0])

    @property
    def diverged_at(self) -> int | None:
        return self.trials + 1 if self.trials < self.schedule.group.trials else None

    @cached_property
    def delta(self) -> Floats:
        """δ [trial, step], averaged over the units."""
        held = self.signals.delta_in_time
        return self.unit_delta[0] if held is None else held

    @cached_property
    def value(self) -> Floats | None:
        """v [trial, step] as each trial starts, averaged over the units. Only TD has it."""
        return None if self.signals.unit_value is None else mean_of(self.signals.unit_value)

    @property
    def weights(self) -> dict[str, Floats]:
        """Each stimulus's final weights, averaged over the units."""
        return self.signals.weights

    @property
    def order(self) -> Ints:
        """Each trial's index into `timings`."""
        return self.schedule.order[0, : self.trials]

    @property
    def rewarded(self) -> Bools:
        return self.schedule.rewarded[0, : self.trials]

    @cached_property
    def responses(self) -> tuple["Response", ...]:
        """One for each trial type of each phase, in the order written."""
        found = []
        bounds = self.schedule.phase_bounds
        for index, phase in enumerate(self.schedule.group.phases):
            order = self.order[bounds[index] : bounds[index + 1]]
            for trial in phase.types:
                kind = self.schedule.types.index(trial)
                trials = bounds[index] + np.flatnonzero(order == kind)
                if trials.size:
                    found.append(Response(self, self.timings[kind], index + 1, trials))
        return tuple(found)


@dataclass(frozen=True, eq=False)
class Response:
    """The trials of one type in one phase. Phases count from 1, and trials from 0."""

    animal: Animal
    timing: TrialSteps
    phase: int
    trials: Ints

    @property
    def trial(self) -> TrialType:
        return self.timing.trial

    @cached_property
    def averaged(self) -> Ints:
        return self.trials[-self.animal.params.averaged_trials :]

    @cached_property
    def delta(self) -> Floats:
        """The mean δ [step]."""
        return mean_of(self.animal.delta[self.averaged])

    @cached_property
    def recording(self) -> Floats:
        """The mean recording [step]. Each trial is read out first, as a real one is."""
        return mean_of(record(self.animal.delta[self.averaged], self.animal.params))

    @cached_property
    def cue_step(self) -> int:
        """The onset of the first cue, or where a cue would be."""
        params = self.animal.params
        return self.timing.cues[0].onset if self.timing.cues else params.step_at(params.cue_time)

    @property
    def at_cue(self) -> float:
        """δ as the cue comes, which arrays hold a step before its onset."""
        return float(self.delta[self.cue_step - 1]) if self.cue_step else 0.0

    @cached_property
    def at_reward(self) -> float:
        """δ at the reward's time, over the trials that had one if any did."""
        given = self.averaged[self.animal.rewarded[self.averaged]]
        trials = given if given.size else self.averaged
        return float(self.animal.delta[trials, self.timing.reward_step].mean())


def train(schedule: Schedule, params: Parameters, theory: Learner) -> Animal:
    timings = tuple(steps_of(trial, schedule.group, params) for trial in schedule.types)
    signals = theory.run(params.timing.experience(schedule))
    return Animal(params, schedule, timings, theory, signals)
