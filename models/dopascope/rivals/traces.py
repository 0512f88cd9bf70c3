"""Dopamine through the course of a trial, as a recording would show it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dopascope.arrays import Floats
from dopascope.experience.continuous import Timetable
from dopascope.readout import Recorder, record
from dopascope.rivals.animal import Animal
from dopascope.rivals.responses import Condition, Tally, condition_of

# Seconds shown before a trial's start, and after its last event.
BEFORE, AFTER = 1.0, 2.0


@dataclass(frozen=True, eq=False)
class Selection:
    """A condition's trials or, where chance decides the reward, those with it or those without."""

    condition: Condition
    rewarded: bool | None
    time: Floats  # [step], from the trial's start
    onsets: list[Floats]  # For each animal.


@dataclass(frozen=True, eq=False)
class Trace(Selection):
    """With dopamine on the last of its trials. Its means are [theory, step, animal]."""

    last_trials: list[Floats]  # For each animal, [theory, trial, step].
    recorder: Recorder

    @cached_property
    def dopamine(self) -> Tally:
        return self._means(np.concatenate(self.last_trials, axis=1))

    @cached_property
    def recording(self) -> Tally:
        """Each trial is read out first, as a real one is."""
        return self._means(record(np.concatenate(self.last_trials, axis=1), self.recorder))

    def _means(self, trials: Floats) -> Tally:
        counts = np.array([each.shape[1] for each in self.last_trials])
        means = np.full((len(counts), len(trials), len(self.time)), np.nan)
        for animal in np.flatnonzero(counts):
            start = counts[:animal].sum()
            means[animal] = trials[:, start : start + counts[animal]].mean(axis=1)
        return Tally(np.moveaxis(means, 0, -1))


def select(
    conditions: Sequence[Condition], timetables: Sequence[Timetable], time_step: float
) -> list[Selection]:
    """From a group's conditions, those that any of its animals meets."""

    def onsets(index: int, rewarded: bool | None, animal: int) -> Floats:
        condition, timetable = conditions[index], timetables[animal]
        schedule = condition.schedule
        if condition.trial is None:
            is_own = condition_of(conditions, timetable)[0] == index
            return timetable.experience.time[np.flatnonzero(is_own)]
        phase = slice(*schedule.phase_bounds[condition.phase : condition.phase + 2])
        is_own = timetable.type[phase] == schedule.types.index(condition.trial)
        if rewarded is not None:
            is_own &= schedule.rewarded[animal, phase] == rewarded
        return timetable.onset[phase][np.flatnonzero(is_own)]

    found, nearly_all = [], np.array([0.99])
    for index, condition in enumerate(conditions):
        last = max((each.time.quantile(nearly_all)[0] for each in condition.moments), default=0)
        steps = np.arange(-max(round(BEFORE / time_step), 1), round((last + AFTER) / time_step) + 2)
        is_unsure = condition.trial is not None and 0 < condition.trial.reward_chance < 1
        for rewarded in (True, False) if is_unsure else (None,):
            own = [onsets(index, rewarded, animal) for animal in range(len(timetables))]
            if any(map(len, own)):
                found.append(Selection(condition, rewarded, np.round(steps * time_step, 9), own))
    return found


def cut(selections: Sequence[Selection], animal: Animal, number: int, trials: int) -> list[Floats]:
    """That animal's dopamine [trial, step] on each selection's last trials."""
    last = [each.onsets[number][-trials:] for each in selections]
    end = max(each.time[-1] for each in selections)
    windows = animal.around(np.concatenate(last), selections[0].time[0], end)
    parts = np.split(windows, np.cumsum([len(each) for each in last])[:-1])
    return [part[:, : len(each.time)] for part, each in zip(parts, selections, strict=True)]
