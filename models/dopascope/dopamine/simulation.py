"""Run each group of a design under its theory, and hold the result against an experiment."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dopascope.arrays import Floats
from dopascope.design import expand, parse
from dopascope.dopamine import findings, measures, roles
from dopascope.dopamine.animal import Animal, Response, train
from dopascope.dopamine.learners import TD
from dopascope.dopamine.parameters import Parameters
from dopascope.population import stacked
from dopascope.readout import record
from dopascope.runs import LessonRun, named_by_design


class Verdict(NamedTuple):
    """One sentence on whether the run reproduces the experiment, and the findings behind it."""

    summary: str
    findings: list[findings.Finding]


@dataclass(frozen=True, eq=False)
class Run(LessonRun):
    """One seeded run. The cue burst is at the step before the cue, since δ(t) sees v(t+1)."""

    params: Parameters
    time: Floats
    groups: tuple[Animal, ...]

    @cached_property
    def responses(self) -> tuple[Response, ...]:
        return tuple(response for animal in self.groups for response in animal.responses)

    @cached_property
    def verdict(self) -> Verdict:
        if self.params.experiment == "none":
            return Verdict("No experiment is chosen to compare with.", [])
        if self.warning:
            return Verdict("Learning overshoots or diverges, so this run tests nothing.", [])
        if len(self.groups) > 1:
            reason = "The papers compare trials within one animal, and this design has groups"
            return Verdict(f"{reason}, so no paper is scored.", [])
        try:
            found = findings.check(self.params.experiment, self.responses)
        except roles.MissingTrialsError as needs:
            return Verdict(f"To be compared with this experiment, the design needs {needs}", [])
        held = sum(each.reproduced for each in found)
        return Verdict(f"These settings reproduce {held} of the {len(found)} findings.", found)

    @cached_property
    def largest_reward(self) -> float:
        return max(abs(each.trial.amount or 0) for a in self.groups for each in a.timings)

    @cached_property
    def plausible_error(self) -> float:
        """As far as a figure follows a diverging δ."""
        cues = max(len(each.cues) for animal in self.groups for each in animal.timings)
        return 2 * self.largest_reward * (1 + cues)

    @property
    def warning(self) -> str | None:
        """Why the numbers are too large, if learning overshoots."""
        return next(filter(None, (animal.signals.warning for animal in self.groups)), None)

    @property
    def td(self) -> TD | None:
        """The theory, unless it is a user's."""
        theory = self.groups[0].theory
        return theory if isinstance(theory, TD) else None

    def measures(self) -> dict[str, float]:
        """δ at the cue and at the reward's time, for each type of trial."""
        each = [((r.animal.name, r.phase, str(r.trial)), r) for r in self.responses]
        at_cue = [(*name, response.at_cue) for name, response in each if response.trial.cues]
        at_reward = [(*name, response.at_reward) for name, response in each]
        return named_by_design("cue error", at_cue) | named_by_design("reward error", at_reward)

    def to_dict(self) -> dict[str, Any]:
        """The arrays of `/api/dopamine`. Trials and phases are numbered from 1."""
        return {
            "time": self.time,
            "discount_time": self.td and self.td.discount_time,
            "units": self._describe_units(),
            "groups": [_describe(animal) for animal in self.groups],
            "verdict": self.verdict.summary,
            "findings": [asdict(finding) for finding in self.verdict.findings],
            "warning": self.warning,
        }

    def _describe_units(self) -> dict[str, Floats]:
        units = {"discount": self.td.discounts, "optimism": self.td.optimism} if self.td else {}
        with suppress(roles.MissingTrialsError):
            found = measures.reversals(roles.lottery(self.responses))
            units |= {"reversal_point": found.points, "expectile": found.expectiles}
        return units

    def to_table(self) -> dict[str, Any]:
        """Tidy columns with a row per group, trial and step, ready for `pandas.DataFrame`."""
        return stacked([_tabulate(animal, self.time) for animal in self.groups])


def _describe(animal: Animal) -> dict[str, Any]:
    return {
        "name": animal.name,
        "trial_type": _labels(animal).tolist(),
        "phase": animal.schedule.phase[: animal.trials] + 1,
        "reward": animal.schedule.reward[0, : animal.trials],
        "delta": animal.delta,
        "value": animal.value,
        "weights": animal.weights,
        "responses": [
            {
                "trial_type": str(response.trial),
                "phase": response.phase,
                "trials": response.averaged + 1,
                "at_cue": response.at_cue,
                "at_reward": response.at_reward,
                "delta": response.delta,
                "recording": response.recording,
            }
            for response in animal.responses
        ],
        "diverged_at": animal.diverged_at,
    }


def _labels(animal: Animal) -> Any:
    return np.array([str(timing.trial) for timing in animal.timings], dtype=object)[animal.order]


def _tabulate(animal: Animal, time: Floats) -> dict[str, Any]:
    trials, steps = animal.delta.shape
    reward_steps = np.array([timing.reward_step for timing in animal.timings])[animal.order]
    reward = np.zeros((trials, steps))
    reward[np.arange(trials), reward_steps] = animal.schedule.reward[0, :trials]
    return {
        "group": np.full(trials * steps, animal.name, dtype=object),
        "phase": np.repeat(animal.schedule.phase[:trials] + 1, steps),
        "trial": np.repeat(np.arange(1, trials + 1), steps),
        "trial_type": np.repeat(_labels(animal), steps),
        "time": np.tile(time, trials),
        "reward": reward.ravel(),
        "value": np.full(reward.size, np.nan) if animal.value is None else animal.value.ravel(),
        "delta": animal.delta.ravel(),
        "recorded": record(animal.delta, animal.params).ravel(),
    }


def simulate(params: Parameters) -> Run:
    """Train a fresh animal for each group of the design.

    >>> free, paired, omitted = simulate(Parameters()).responses
    >>> round(free.at_reward, 3), round(paired.at_reward, 3), round(omitted.at_reward, 3)
    (1.0, 0.0, -1.0)
    """
    schedules, theory = expand(parse(params.design), params.seed), params.learner
    return Run(params, params.time(), tuple(train(each, params, theory) for each in schedules))
