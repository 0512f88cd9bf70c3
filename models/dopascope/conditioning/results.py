"""One group under one model, and its summaries over runs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dopascope.conditioning.closed_form import Solution
from dopascope.design import Schedule
from dopascope.population import Spread, columns, nested, spread
from dopascope.theories import TrialSignals, TrialTheory


class Probe(NamedTuple):
    """The response to one kind of probe in one phase, which is counted from 1."""

    cues: str
    phase: int
    mean: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class GroupResult:
    """`course` holds every run. If learning overflows, it ends before the schedule does."""

    theory: TrialTheory
    cues: tuple[str, ...]
    schedule: Schedule
    course: TrialSignals
    analytic: Solution | None

    @property
    def model(self) -> str:
        return self.theory.key

    @property
    def name(self) -> str:
        return self.schedule.group.name

    @property
    def runs(self) -> int:
        return len(self.schedule.order)

    @property
    def trials(self) -> int:
        return len(self.course.delta)

    @cached_property
    def weights(self) -> Spread:
        """[trial + 1, cue]: at the start, then after each trial."""
        return spread(self.course.weights)

    def weight(self, cue: str) -> Spread:
        return self.weights.at(slice(None), self.cues.index(cue))

    @cached_property
    def delta(self) -> Spread:
        return spread(self.course.delta)

    @cached_property
    def response(self) -> Spread:
        return spread(self.course.response)

    @cached_property
    def tests(self) -> tuple[Probe, ...]:
        """The responses to the group's probes. Without any, each cue is probed at the end."""
        phases, types = self.schedule.group.phases, self.schedule.types
        if not any(trial.probe for trial in types):
            return tuple(
                Probe(cue, len(phases), *map(float, self.weights.at(-1, index)[:3]))
                for index, cue in enumerate(self.cues)
            )
        tests = []
        bounds = self.schedule.phase_bounds
        for number, phase in enumerate(phases, start=1):
            if bounds[number] > self.trials:
                break
            span = np.s_[:, bounds[number - 1] : bounds[number]]
            for trial in (each for each in phase.types if each.probe):
                probed = self.schedule.order[span] == types.index(trial)
                responses = self.course.response.T[span][probed].reshape(self.runs, -1)
                summary = map(float, spread(responses.mean(axis=1))[:3])
                tests.append(Probe(trial.label, number, *summary))
        return tuple(tests)

    def response_to(self, cues: str) -> float:
        """The mean response in the last test of these cues."""
        return {test.cues: test.mean for test in self.tests}[cues]

    def _example_trials(self) -> dict[str, Any]:
        """What the first run met on each trial."""
        names = np.array([str(trial) for trial in self.schedule.types], dtype=object)
        return {
            "phase": self.schedule.phase[: self.trials] + 1,
            "trial_type": names[self.schedule.order[0, : self.trials]],
            "example_reward": self.schedule.reward[0, : self.trials],
        }

    def to_dict(self) -> dict[str, Any]:
        analytic = self.analytic
        summaries = {"weights": self.weights, "response": self.response, "delta": self.delta}
        return {
            "name": self.name,
            "runs": self.runs,
            **{key: column.tolist() for key, column in self._example_trials().items()},
            **nested(summaries, weights=[self.cues]),
            "analytic_weights": {self.cues[0]: analytic.mean} if analytic else None,
            "analytic_weights_sd": {self.cues[0]: analytic.sd} if analytic else None,
            "example_delta_in_time": self.course.delta_in_time,
            "example_inside": {
                name: dict(zip(held.labels, held.values.T.copy(), strict=True))
                for name, held in self.course.inside.items()
            },
            "tests": [test._asdict() for test in self.tests],
        }

    def to_table(self, cue: str) -> dict[str, Any]:
        """A row per trial, with the cue's weight after it."""
        weight = self.weight(cue).at(slice(1, None))
        return {
            "rule": np.full(self.trials, self.model, dtype=object),
            "group": np.full(self.trials, self.name, dtype=object),
            "cue": np.full(self.trials, cue, dtype=object),
            "trial": np.arange(1, self.trials + 1),
            **self._example_trials(),
            **columns({"weight": weight, "response": self.response, "delta": self.delta}),
        }
