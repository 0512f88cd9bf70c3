"""Dopamine through the course of a trial, as a recording would show it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dopascope.arrays import Floats
from dopascope.experience.continuous import Timetable
from dopascope.readout import record
from dopascope.rivals.animal import Animal
from dopascope.rivals.protocol import Parameters
from dopascope.rivals.responses import Condition, Tally, condition_of

# Seconds shown before a trial's start, and after its last event.
BEFORE, AFTER = 1.0, 2.0


@dataclass(frozen=True, eq=False)
class Trace:
    """A condition's last trials. Its means are [theory, step, animal].

    Where chance decides the reward, the trials with it and those without have a trace each.
    """

    params: Parameters
    condition: Condition
    rewarded: bool | None
    time: Floats
    # For each animal: when all of these trials start, and the last as [theory, trial, step].
    onsets: list[Floats] = field(default_factory=list)
    last_trials: list[Floats] = field(default_factory=list)

    @cached_property
    def dopamine(self) -> Tally:
        return self._means(np.concatenate(self.last_trials, axis=1))

    @cached_property
    def recording(self) -> Tally:
        """Each trial is read out first, as a real one is."""
        return self._means(record(np.concatenate(self.last_trials, axis=1), self.params))

    def _means(self, trials: Floats) -> Tally:
        counts = np.array([each.shape[1] for each in self.last_trials])
        means = np.full((len(counts), len(trials), len(self.time)), np.nan)
        for animal in np.flatnonzero(counts):
            start = counts[:animal].sum()
            means[animal] = trials[:, start : start + counts[animal]].mean(axis=1)
        return Tally(np.moveaxis(means, 0, -1))


def empty(condition: Condition, params: Parameters) -> list[Trace]:
    nearly_all, step = np.array([0.99]), params.time_step
    last = max((each.time.quantile(nearly_all)[0] for each in condition.moments), default=0)
    steps = np.arange(-max(round(BEFORE / step), 1), round((last + AFTER) / step) + 2)
    is_unsure = condition.trial is not None and 0 < condition.trial.reward_chance < 1
    outcomes = (True, False) if is_unsure else (None,)
    return [Trace(params, condition, each, np.round(steps * step, 9)) for each in outcomes]


def add_animal(traces: Sequence[Trace], timetable: Timetable, number: int, theories: int) -> None:
    """Find the trials of a group's traces, and make room for each theory's dopamine."""
    conditions = list(dict.fromkeys(trace.condition for trace in traces))
    schedule, averaged = conditions[0].schedule, traces[0].params.averaged_trials
    for trace in traces:
        condition = trace.condition
        if condition.trial is None:
            is_own = condition_of(conditions, timetable)[0] == conditions.index(condition)
            onsets = timetable.experience.time[is_own]
        else:
            phase = slice(*schedule.phase_bounds[condition.phase : condition.phase + 2])
            is_own = timetable.type[phase] == schedule.types.index(condition.trial)
            if trace.rewarded is not None:
                is_own &= schedule.rewarded[number, phase] == trace.rewarded
            onsets = timetable.onset[phase][is_own]
        trace.onsets.append(onsets)
        trace.last_trials.append(np.empty((theories, min(len(onsets), averaged), len(trace.time))))


def add_dopamine(traces: Sequence[Trace], animal: Animal, theory: int) -> None:
    """Of the latest animal. Only these steps are kept, since an hour has thousands."""
    last = [trace.onsets[-1][-trace.params.averaged_trials :] for trace in traces]
    end = max(trace.time[-1] for trace in traces)
    windows, start = animal.around(np.concatenate(last), traces[0].time[0], end), 0
    for trace, own in zip(traces, last, strict=True):
        trace.last_trials[-1][theory] = windows[start : start + len(own), : len(trace.time)]
        start += len(own)
