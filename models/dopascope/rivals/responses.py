"""Each trial type's responses under each theory, gathered over the animals of a group."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dopascope.arrays import Floats, Ints
from dopascope.design import Schedule, TrialType, compound
from dopascope.experience import NO_TRIAL, OMISSION, REWARD
from dopascope.experience.continuous import Clock, Moment, Timetable

BACKGROUND = "background"
# A type's trials are averaged in blocks of about ten, and in at most this many.
_MOST_BLOCKS = 50


@dataclass(frozen=True, eq=False)
class Condition:
    """A trial type in one phase of one group, both counted from 0, or that phase's background."""

    schedule: Schedule
    group: int
    phase: int
    trial: TrialType | None
    moments: Sequence[Moment]

    @property
    def group_name(self) -> str:
        return self.schedule.group.name

    @cached_property
    def name(self) -> str:
        return BACKGROUND if self.trial is None else str(self.trial)

    @cached_property
    def cues(self) -> str:
        return BACKGROUND if self.trial is None else self.trial.label or "no cue"

    @property
    def count(self) -> int:
        """Its trials or, for the background, those of its phase."""
        blocks = self.schedule.group.phases[self.phase].blocks
        return sum(n for n, trial in blocks if self.trial in (None, trial))


def conditions(schedule: Schedule, group: int, clock: Clock) -> list[Condition]:
    found = []
    for index, phase in enumerate(schedule.group.phases):
        for trial in phase.types:
            moments = clock.moments(trial, schedule.group, index)
            found.append(Condition(schedule, group, index, trial, moments))
        if phase.background and phase.blocks:
            found.append(Condition(schedule, group, index, None, ()))
    return found


def condition_of(conditions: Sequence[Condition], timetable: Timetable) -> tuple[Ints, Ints]:
    """For each event, its index among the group's conditions, and its trial or else the next."""
    schedule, experience = conditions[0].schedule, timetable.experience
    table = np.zeros((len(schedule.group.phases), len(schedule.types) + 1), dtype=np.int64)
    for index, each in enumerate(conditions):
        table[each.phase, -1 if each.trial is None else schedule.types.index(each.trial)] = index
    condition, trial = table[timetable.phase, timetable.type][experience.trial], experience.trial
    if (is_free := trial == NO_TRIAL).any():
        time, trial, bounds = (
            experience.time[is_free],
            trial.copy(),
            np.array(schedule.phase_bounds),
        )
        phase = np.searchsorted(timetable.phase_ends, time, "right") - 1
        condition[is_free] = table[phase, -1]
        trial[is_free] = np.searchsorted(timetable.onset, time).clip(
            bounds[phase], bounds[phase + 1] - 1
        )
    return condition, trial


@dataclass(frozen=True, eq=False)
class Tally:
    """A number for each animal, as [..., animal]. It is NaN for one that met no such event."""

    values: Floats

    @cached_property
    def mean(self) -> Floats:
        met = ~np.isnan(self.values)
        return _ratio(np.where(met, self.values, 0).sum(axis=-1), met.sum(axis=-1))

    @cached_property
    def sd(self) -> Floats:
        """The standard deviation over animals, which is 0 for a single one."""
        met = ~np.isnan(self.values)
        squares = np.where(met, np.square(self.values - self.mean[..., None]), 0).sum(axis=-1)
        sd: Floats = np.sqrt(squares / np.maximum(met.sum(axis=-1) - 1, 1))
        return sd


def _ratio(total: Floats, count: Ints) -> Floats:
    return np.where(count, total / np.maximum(count, 1), np.nan)


@dataclass(frozen=True, eq=False)
class Response:
    """Dopamine at one event of a condition: simultaneous cues, a reward or an omission.

    `early` and `late` are means over its first and last occurrences, as [theory, animal].
    `course` is [theory, block, animal], over the blocks of trials that centre on `trials`.
    """

    condition: Condition
    event: str
    is_cue: bool
    early: Tally
    late: Tally
    course: Tally
    trials: Floats
    # Whether `early` and `late` are taken from different trials.
    has_course: bool


class _Slot(NamedTuple):
    """Where a response comes from. Each moment has two places: the second is for an omission."""

    condition: int
    place: int
    event: str
    is_cue: bool


def _slots(index: int, condition: Condition) -> list[_Slot]:
    together: dict[float, list[int]] = {}
    for moment, each in enumerate(condition.moments):
        if each.cue is not None:
            together.setdefault(each.time.mean, []).append(moment)
    slots = [
        _Slot(index, 2 * own[0], compound([str(condition.moments[m].cue) for m in own]), True)
        for _, own in sorted(together.items())
    ]
    outcomes = [moment for moment, each in enumerate(condition.moments) if each.cue is None] or [0]
    for number, moment in enumerate(outcomes, start=1):
        suffix = f" {number}" * (len(outcomes) > 1)
        for missed, name in enumerate((REWARD, OMISSION)):
            slots.append(_Slot(index, 2 * moment + missed, name + suffix, False))
    return slots


def gather(
    conditions: Sequence[Condition],
    timetables: Sequence[Timetable],
    dopamine: Sequence[Floats],
    averaged: int,
) -> list[Response]:
    """A group's responses, from each animal's timetable and its dopamine as [theory, event].

    The events are sorted by response and trial, so that every mean is a step of a running sum.
    """
    slots = [slot for index, each in enumerate(conditions) for slot in _slots(index, each)]
    bounds = np.array(conditions[0].schedule.phase_bounds)
    places, trials = max(slot.place for slot in slots) + 2, bounds[-1] + 1
    phase = np.array([conditions[slot.condition].phase for slot in slots])
    count = np.array([conditions[slot.condition].count for slot in slots])
    blocks = np.minimum(count, (count // 10).clip(20, _MOST_BLOCKS))
    through = (np.arange(_MOST_BLOCKS + 1) / blocks[:, None]).clip(max=1)
    edges = bounds[phase, None] + np.rint(through * np.diff(bounds)[phase, None]).astype(np.int64)
    codes = np.array([slot.condition * places + slot.place for slot in slots])
    means, most = [], np.zeros(len(slots), dtype=np.int64)
    for timetable, signal in zip(timetables, dopamine, strict=True):
        condition, trial = condition_of(conditions, timetable)
        is_omission = timetable.experience.kind > len(timetable.experience.cues)
        key = (condition * places + 2 * timetable.moment + is_omission) * trials + trial
        order = np.argsort(key, kind="stable")
        at = np.searchsorted(key[order], codes[:, None] * trials + edges)
        first, last = at[:, :1], at[:, -1:]
        starts = np.hstack([first, np.maximum(last - averaged, first), at[:, :-1]])
        ends = np.hstack([np.minimum(first + averaged, last), last, at[:, 1:]])
        sums = np.zeros((len(signal), len(order) + 1))
        np.cumsum(signal.take(order, axis=1), axis=1, out=sums[:, 1:])
        means.append(_ratio(sums.take(ends, axis=1) - sums.take(starts, axis=1), ends - starts))
        most = np.maximum(most, (last - first)[:, 0])
    table = np.stack(means, axis=-1).swapaxes(0, 1)
    centres, met = (
        (edges[:, :-1] + edges[:, 1:] + 1) / 2,
        np.asarray(~np.isnan(table[:, 0, 2:]).all(axis=-1)),
    )
    return [
        Response(
            conditions[slot.condition],
            slot.event,
            slot.is_cue,
            early=Tally(own[:, 0]),
            late=Tally(own[:, 1]),
            course=Tally(own[:, 2:][:, has]),
            trials=trials_at[has],
            has_course=bool(met_most >= 2 * averaged),
        )
        for slot, own, trials_at, has, met_most in zip(
            slots, table, centres, met, most, strict=True
        )
        if met_most
    ]


class Difference(NamedTuple):
    """How far two theories are apart on one response, in standard deviations over animals."""

    response: Response
    when: str  # "early" or "late"
    theories: tuple[int, int]
    separation: float

    @property
    def tally(self) -> Tally:
        return self.response.early if self.when == "early" else self.response.late


def differences(responses: Sequence[Response], least_sd: float) -> list[Difference]:
    """For each response the two theories that differ most, and the largest difference first.

    No spread counts as less than `least_sd`, or a design without chance would rank rounding error.
    """
    timed = [(r, when) for r in responses for when in ("early", "late")[not r.has_course :]]
    if not timed or len(responses[0].late.values) < 2:
        return []
    tally = Tally(np.array([(r.early if when == "early" else r.late).values for r, when in timed]))
    first, second = np.triu_indices(tally.mean.shape[1], 1)
    spread = np.sqrt((tally.sd[:, first] ** 2 + tally.sd[:, second] ** 2) / 2).clip(least_sd)
    apart = np.abs(tally.mean[:, first] - tally.mean[:, second]) / spread
    found = [
        Difference(response, when, (int(first[pair]), int(second[pair])), float(own[pair]))
        for (response, when), own, pair in zip(timed, apart, apart.argmax(axis=1), strict=True)
    ]
    return sorted(found, key=lambda each: -each.separation)
