"""Run each group of a design through each model, on the same trials."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dopascope.arrays import Floats
from dopascope.conditioning import closed_form
from dopascope.conditioning.parameters import GAP, STEPS_PER_SECOND, Parameters
from dopascope.conditioning.results import GroupResult
from dopascope.design import Design, Schedule
from dopascope.design.schedule import expand_group
from dopascope.population import stacked
from dopascope.runs import LessonRun, named_by_design
from dopascope.theories import TrialSignals, TrialTheory

# δ is 0 once the last reward is past. These steps are added to show that.
_QUIET_STEPS = round(GAP * STEPS_PER_SECOND) - 1


@dataclass(frozen=True, eq=False)
class Run(LessonRun):
    """The groups under each model: `params.model` first, then `params.compare` if there is one."""

    params: Parameters
    design: Design
    results: dict[str, tuple[GroupResult, ...]]

    @property
    def groups(self) -> tuple[GroupResult, ...]:
        return self.results[self.params.model]

    @property
    def timed_groups(self) -> tuple[GroupResult, ...]:
        """Those of the first model that has δ within a trial, if any has."""
        timed = (by for by in self.results.values() if by[0].course.delta_in_time is not None)
        return next(timed, ())

    @property
    def time(self) -> Floats | None:
        """The seconds of `delta_in_time`."""
        delta = self.timed_groups[0].course.delta_in_time if self.timed_groups else None
        return None if delta is None else np.arange(delta.shape[1]) / STEPS_PER_SECOND

    @property
    def warning(self) -> str | None:
        """Why the numbers are huge, or why a setting has no effect."""
        for group in (group for groups in self.results.values() for group in groups):
            stop = f"The run stops after trial {group.trials}, before it passes 1e100."
            if told := [*filter(None, [group.course.warning, stop * group.course.diverged])]:
                return f"Learning diverges ({group.theory.title}): {' '.join(told)}"
        if absent := self.params.absent_cues:
            return f"Salience is set for {', '.join(absent)}, which the design does not have."
        return None

    def measures(self) -> dict[str, float]:
        """The mean response in each test, under `params.model`."""
        return named_by_design(
            "response",
            [(g.name, t.phase, f"{t.cues}?", t.mean) for g in self.groups for t in g.tests],
        )

    def to_dict(self) -> dict[str, Any]:
        """The contents of `/api/conditioning`."""
        groups, *compared = ([each.to_dict() for each in by] for by in self.results.values())
        return {
            "groups": groups,
            "compared_groups": compared[0] if compared else None,
            "time": self.time,
            "warning": self.warning,
        }

    def to_table(self) -> dict[str, Any]:
        """Tidy columns with a row per rule, group, cue and trial, ready for `pandas.DataFrame`."""
        groups = (group for groups in self.results.values() for group in groups)
        return stacked([group.to_table(cue) for group in groups for cue in group.cues])


def simulate(params: Parameters) -> Run:
    """Train every group. A group that chance plays no part in is run only once.

    >>> (group,) = simulate(Parameters(design="10A+ | 10AB+ | B?", learning_rate=0.2)).groups
    >>> round(group.response_to("B"), 6)
    0.053362
    """
    design = params.experiment()
    schedules = _schedules(design, params)
    results = {}
    for key, theory in params.models.items():
        scale = 1.0 if theory.linear else params.reward_amount
        met = schedules if scale == 1 else _schedules(params.experiment(amount=1), params)
        results[key] = tuple(
            _train(theory, schedule, as_met, scale, params, design.cues)
            for schedule, as_met in zip(schedules, met, strict=True)
        )
    return Run(params, design, results)


def _schedules(design: Design, params: Parameters) -> list[Schedule]:
    return [
        expand_group(group, (params.seed, index), params.runs if group.is_random else 1)
        for index, group in enumerate(design.groups)
    ]


def _train(
    theory: TrialTheory,
    schedule: Schedule,
    as_met: Schedule,
    scale: float,
    params: Parameters,
    all_cues: tuple[str, ...],
) -> GroupResult:
    """`as_met` is the schedule with its amounts divided by `scale`."""
    cues = schedule.group.cues or all_cues[:1]
    known = all_cues if theory.counts_absent_cues else cues
    course = theory.run(params.timing.experience(as_met, known))
    if known != cues:
        course = replace(course, weights=course.weights[:, [known.index(cue) for cue in cues]])
    if course.delta_in_time is not None:
        quiet = np.zeros((len(course.delta_in_time), _QUIET_STEPS))
        course = replace(course, delta_in_time=np.hstack([course.delta_in_time, quiet]))
    rate = theory.lone_rate(cues[0])
    analytic = None if rate is None else closed_form.solve(schedule.group, rate)
    return GroupResult(theory, cues, schedule, _scaled(course, scale), analytic)


def _scaled(course: TrialSignals, scale: float) -> TrialSignals:
    if scale == 1:
        return course
    names = ("at_events", "weights", "response", "delta")
    return replace(course, **{name: getattr(course, name) * scale + 0.0 for name in names})
