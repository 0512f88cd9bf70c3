"""Put a design's trials on one unbroken clock, with time and background rewards between them."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dopascope.arrays import Bools, Floats, Ints
from dopascope.design import Background, Group, Laser, Schedule, Seconds, TrialType
from dopascope.experience.events import NO_TRIAL, Experience

# Seconds from one cue of `B>A` to the next, and from the last trial to the end of the clock.
CUE_GAP, TAIL = 1.0, 5.0


class Moment(NamedTuple):
    """A cue or an outcome of a trial type, at a `time` from the trial's start."""

    time: Seconds
    cue: str | None = None
    duration: float | None = None
    amount: float = 0.0
    chance: float = 0.0
    # Whether a reward that does not come is missed.
    is_due: bool = False
    laser: Laser | None = None


class Timetable(NamedTuple):
    """One animal's experience, and where in the design each part of it comes from."""

    experience: Experience
    onset: Floats  # [trial]
    type: Ints  # [trial], indexing the schedule's types
    phase: Ints  # [trial]
    moment: Ints  # [event], indexing its type's moments
    phase_ends: Floats  # 0, and then when each phase ends


class _Rows(NamedTuple):
    """Events in the making, timed from their trials' starts."""

    time: Floats
    kind: Ints
    size: Floats
    duration: Floats
    trial: Ints
    moment: Ints
    adds: Floats
    clamps: Floats

    def take(self, rows: Ints | Bools) -> "_Rows":
        return _Rows._make(column[rows] for column in self)


@dataclass(frozen=True)
class Clock:
    """What a design leaves unsaid. A trial starts with its first cue, and ends at its last event.

    Trials start halfway through a `time_step`, so that a fixed delay always lasts as many steps.
    """

    gap: Seconds
    reward_delay: float = 1.0
    time_step: float = 0.2

    def moments(self, trial: TrialType, group: Group, phase: int) -> list[Moment]:
        """A trial type's cues, then its outcomes, as they fall in that phase."""
        onsets = _onsets(trial)
        found = [
            Moment(Seconds(onset), cue, marks.duration, laser=marks.laser)
            for cue, onset in onsets.items()
            for marks in [trial.marks_of(cue)]
        ]
        due = self._due(onsets, group, phase)
        for outcome in trial.outcomes:
            is_missed = outcome.amount is None and due is not None
            time = outcome.time or Seconds(due or 0.0 if is_missed else self._usual(trial))
            is_due = is_missed or bool(onsets and outcome.chance) or outcome.laser is not None
            amount = outcome.amount or 0.0
            found.append(Moment(time, None, 0.0, amount, outcome.chance, is_due, outcome.laser))
        return found

    def length(self, trial: TrialType, group: Group, phase: int) -> float:
        """Of a trial, on average."""
        moments = self.moments(trial, group, phase)
        return max(each.time.mean + (each.duration or 0) for each in moments)

    def phase_length(self, group: Group, index: int) -> float:
        """On average. No trial needs to be drawn for it."""
        phase = group.phases[index]
        lengths = [(n, self.length(trial, group, index)) for n, trial in phase.blocks]
        if phase.every:
            return phase.trials * phase.every.mean + max((each for _, each in lengths), default=0)
        return sum(n * (each + (phase.gap or self.gap).mean) for n, each in lengths)

    def _usual(self, trial: TrialType) -> float:
        """When a reward comes: after the last cue's onset or, if it has a duration, its end."""
        cues = [(at, trial.marks_of(cue).duration or 0.0) for cue, at in _onsets(trial).items()]
        return sum(max(cues)) + self.reward_delay if cues else 0.0

    def _due(self, onsets: dict[str, float], group: Group, phase: int) -> float | None:
        """When the latest training with one of these cues most often brought its reward."""
        for earlier in reversed(group.phases[: phase + 1]):
            times = Counter[float]()
            for repeats, other in earlier.blocks:
                theirs, written = _onsets(other), other.outcomes[0].time
                shared = onsets.keys() & theirs.keys()
                if shared and other.reward_chance and not other.probe:
                    paid = written.mean if written else self._usual(other)
                    time = max(onsets[cue] + paid - theirs[cue] for cue in shared)
                    times[max(round(time, 9), 0)] += repeats
            if times:
                return max(sorted(times), key=times.__getitem__)
        return None

    def timetable(self, schedule: Schedule, animal: int = 0, seed: int = 0) -> Timetable:
        """Groups draw their times from the same numbers, so they differ only by design."""
        group, types, phases = schedule.group, schedule.order[animal], schedule.phase
        onset, parts, ends = np.empty(len(types)), [], np.zeros(len(group.phases) + 1)
        for index, phase in enumerate(group.phases):
            if not phase.blocks:
                continue
            trials = np.arange(*schedule.phase_bounds[index : index + 2])
            rng = np.random.default_rng([seed, animal, index])
            waits = (phase.every or phase.gap or self.gap).draw(rng, len(trials))
            lengths, rows = self._fill(schedule, animal, index, trials, rng)
            if not phase.every:
                waits[1:] += lengths[:-1]
            onset[trials] = self._mid_step(ends[index] + waits.cumsum())
            rows = rows._replace(time=rows.time + onset[rows.trial])
            parts.append(rows)
            ends[index + 1 :] = (onset[trials] + lengths).max()
            if phase.background:
                cues = np.sort(rows.time[rows.kind < len(group.cues)])
                times = _background(phase.background, ends[index], ends[-1], cues, rng)
                parts.append(_rows(times, len(group.cues), phase.background.amount, 0, NO_TRIAL))
        rows = _joined(parts)
        order = np.argsort(rows.time, kind="stable")
        rows = rows.take(order)
        experience = Experience(
            group.cues,
            *rows[:5],
            learns=~schedule.is_probe[types],
            order=np.arange(len(types))[None],
            length=float(ends[-1]) + TAIL,
            phase=phases,
            laser_adds=rows.adds if rows.adds.any() else None,
            laser_clamps=None if np.isnan(rows.clamps).all() else rows.clamps,
        )
        return Timetable(experience, onset, types, phases, rows.moment, ends)

    def _mid_step(self, time: Floats) -> Floats:
        return (np.floor(np.round(time / self.time_step, 6)) + 0.5) * self.time_step

    def _fill(
        self, schedule: Schedule, animal: int, phase: int, trials: Ints, rng: np.random.Generator
    ) -> tuple[Floats, _Rows]:
        """How long each of a phase's trials lasts, and their events."""
        group, lengths, parts = schedule.group, np.zeros(len(trials)), []
        reward, types = len(group.cues), schedule.order[animal, trials]
        for trial in group.phases[phase].types:
            places = np.flatnonzero(types == schedule.types.index(trial))
            own, cues = trials[places], len(trial.cues)
            moments = self.moments(trial, group, phase)
            times = [each.time.draw(rng, len(own)) for each in moments]
            for index, (each, time) in enumerate(zip(moments, times, strict=True)):
                lengths[places] = np.maximum(lengths[places], time + (each.duration or 0))
                if each.cue is not None:
                    stays = each.duration or (times[cues] - time).clip(0)
                    kind = group.cues.index(each.cue)
                    parts.append(_rows(time, kind, 0, stays, own, index, each.laser))
                    continue
                is_first = index == cues
                paid = (
                    schedule.rewarded[animal, own]
                    if is_first
                    else rng.random(len(own)) < each.chance
                )
                paid = paid & bool(each.amount)
                rows = _rows(
                    time, reward + ~paid, paid * each.amount + 0.0, 0, own, index, each.laser
                )
                parts.append(rows if each.is_due else rows.take(paid))
        return lengths, _joined(parts)


def _joined(parts: list[_Rows]) -> _Rows:
    return _Rows._make(map(np.concatenate, zip(*parts, strict=True)))


@lru_cache(1024)
def _onsets(trial: TrialType) -> dict[str, float]:
    onsets: dict[str, float] = {}
    for stage in trial.stages:
        usual = max(onsets.values(), default=-CUE_GAP) + CUE_GAP
        for cue in stage:
            written = trial.marks_of(cue).onset
            onsets[cue] = usual if written is None else written
    return onsets


def _rows(
    time: Floats,
    kind: Ints | int,
    size: Floats | float,
    duration: Floats | float,
    trial: Ints | int,
    moment: int = 0,
    laser: Laser | None = None,
) -> _Rows:
    count = len(time)
    return _Rows(
        time,
        np.full(count, kind, np.int64),
        np.full(count, size, np.float64),
        np.full(count, duration, np.float64),
        np.full(count, trial, np.int64),
        np.full(count, moment, np.int64),
        np.full(count, laser.level if laser and not laser.clamps else 0.0, np.float64),
        np.full(count, laser.level if laser and laser.clamps else np.nan, np.float64),
    )


def _background(
    rewards: Background, start: float, end: float, cues: Floats, rng: np.random.Generator
) -> Floats:
    """The times of a phase's background rewards, less those that fall too near a cue."""
    times = np.array([start])
    while times[-1] < end:
        more = rewards.interval.draw(rng, int((end - times[-1]) / rewards.interval.mean) + 10)
        times = np.append(times, times[-1] + more.cumsum())
    times = times[1:][times[1:] < end]
    near = np.searchsorted(cues, times + rewards.before) - np.searchsorted(
        cues, times - rewards.after
    )
    quiet: Floats = times[near == 0]
    return quiet


def end_to_end(isolated: Experience, period: float) -> Experience:
    """The first animal's isolated trials on one clock, starting `period` seconds apart."""
    (rows, turn), met = isolated.met, isolated.order[0]
    return Experience(
        isolated.cues,
        isolated.time[rows] + period * turn,
        isolated.kind[rows],
        isolated.size[rows],
        isolated.duration[rows],
        trial=turn,
        learns=isolated.learns[met],
        order=np.arange(len(met))[None],
        length=period * len(met),
        phase=isolated.phase,
    )
