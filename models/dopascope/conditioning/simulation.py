"""Run each group of a design through each model, on the same trials."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from dopascope.conditioning import closed_form, rules
from dopascope.conditioning.protocol import MODELS, Model, Parameters
from dopascope.conditioning.results import GroupResult
from dopascope.conditioning.rules import Course
from dopascope.conditioning.temporal import temporal_difference
from dopascope.conditioning.timing import Timing
from dopascope.design import Design, Schedule, compound
from dopascope.design.schedule import expand_group
from dopascope.engine import RUNAWAY

_RULES: dict[Model, Callable[[Schedule, tuple[str, ...], Parameters], Course]] = {
    "shared": rules.shared_error,
    "separate": rules.separate_errors,
    "kalman": rules.kalman_filter,
    "td": temporal_difference,
}


@dataclass(frozen=True, eq=False)
class Run:
    """The groups under each model: `params.model` first, then `params.compare` if there is one."""

    params: Parameters
    design: Design
    results: dict[Model, tuple[GroupResult, ...]]

    @property
    def groups(self) -> tuple[GroupResult, ...]:
        return self.results[self.params.model]

    @property
    def warning(self) -> str | None:
        """Why the numbers are huge, or why a setting has no effect."""
        for model, groups in self.results.items():
            for group in groups:
                if overshoot := _overshoot(group, self.params):
                    return f"Learning diverges ({MODELS[model]}): {overshoot}"
        if absent := self.params.absent_cues:
            return f"Salience is set for {', '.join(absent)}, which the design does not have."
        return None

    def to_dict(self) -> dict[str, Any]:
        """The contents of `/api/conditioning`."""
        groups, *compared = ([each.to_dict() for each in by] for by in self.results.values())
        return {
            "groups": groups,
            "compared_groups": compared[0] if compared else None,
            "time": Timing.of(self.design).time if "td" in self.results else None,
            "warning": self.warning,
        }

    def to_table(self) -> dict[str, Any]:
        """Tidy columns with a row per rule, group, cue and trial, ready for `pandas.DataFrame`."""
        parts = [
            group.to_table(cue)
            for groups in self.results.values()
            for group in groups
            for cue in group.cues
        ]
        return {column: np.concatenate([part[column] for part in parts]) for column in parts[0]}


def simulate(params: Parameters) -> Run:
    """Train every group. A group that chance plays no part in is run only once.

    >>> (group,) = simulate(Parameters(design="10A+ | 10AB+ | B?", learning_rate=0.2)).groups
    >>> round(group.response_to("B"), 6)
    0.053362
    """
    design = params.experiment()
    schedules = [
        expand_group(group, (params.seed, index), params.runs if group.is_random else 1)
        for index, group in enumerate(design.groups)
    ]
    results = {
        model: tuple(
            _train(model, schedule, schedule.group.cues or design.cues[:1], params)
            for schedule in schedules
        )
        for model in params.models
    }
    return Run(params, design, results)


def _train(
    model: Model, schedule: Schedule, cues: tuple[str, ...], params: Parameters
) -> GroupResult:
    with np.errstate(all="ignore"):
        course = _until_runaway(_RULES[model](schedule, cues, params))
    analytic = None
    if model in ("shared", "separate"):
        rate = params.learning_rate * float(params.salience_of(cues)[0])
        analytic = closed_form.solve(schedule.group, rate)
    return GroupResult(model, cues, schedule, course, analytic)


def _until_runaway(course: Course) -> Course:
    """The trials before any number passes `RUNAWAY`."""
    parts = [course.weights[1:], course.response, course.delta]
    if course.delta_in_time is not None:
        parts.append(course.delta_in_time)
    # An overflow never heals, so the last weights speak for the earlier ones.
    if all(np.abs(part).max() < RUNAWAY for part in (course.weights[-1], *parts[2:])):
        return course
    sizes = np.max([np.abs(part).reshape(len(part), -1).max(axis=1) for part in parts], axis=0)
    sound = int(np.logical_and.accumulate(sizes < RUNAWAY).sum())
    return Course(course.weights[: sound + 1], *(part[:sound] for part in parts[1:]))


def _overshoot(group: GroupResult, params: Parameters) -> str | None:
    taught = [trial.cues for trial in group.schedule.types if trial.cues and not trial.probe]
    if group.model == "kalman" or not taught:
        return None
    together = [(cue,) for cues in taught for cue in cues] if group.model == "separate" else taught
    rate, cues = max((params.learning_rate * params.salience_of(c).sum(), c) for c in together)
    limit = 1 if group.model == "td" else 2
    stopped = group.trials < group.schedule.group.trials
    reward = max(abs(trial.amount or 0) for trial in group.schedule.types)
    if not stopped and (rate <= limit or np.abs(group.course.weights).max() <= 2 * reward):
        return None
    stop = f" The run stops after trial {group.trials}, before it passes 1e100." if stopped else ""
    return (
        f"on {compound(cues)} trials ε × salience adds up to {rate:.4g}, so each update "
        f"overshoots.{stop} Lower ε or salience until that is below {limit}."
    )
