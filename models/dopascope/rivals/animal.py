"""One simulated animal under one theory, and the responses that an experimenter would pick out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dopascope import alignment
from dopascope.arrays import Floats, Ints
from dopascope.experience import Experience
from dopascope.experience.continuous import Timetable
from dopascope.experience.events import step_at
from dopascope.theories import Signals


@dataclass(frozen=True, eq=False)
class Animal:
    timetable: Timetable
    signals: Signals
    time_step: float

    @property
    def experience(self) -> Experience:
        return self.timetable.experience

    def events(self, name: str, phase: int) -> Ints:
        """The events of that name in the trials of that phase, counted from 0."""
        is_named = self.experience.kind == self.experience.names.index(name)
        return np.flatnonzero(is_named & (self._phase == phase))

    @cached_property
    def _phase(self) -> Ints:
        """Of each event, or −1 outside the trials."""
        return np.append(self.timetable.phase, -1)[self.experience.trial]

    def at(self, name: str, phase: int) -> Floats:
        """Dopamine at those events."""
        return self.signals.at_events[self.events(name, phase)]

    def around(self, times: Floats, start: float, end: float) -> Floats:
        """Dopamine [time, step], from `start` to `end` seconds after each, inclusive."""
        first, last = (round(each / self.time_step) for each in (start, end))
        starts = step_at(times, self.time_step) + first
        cut = starts, last - first + 1, self.signals, self.experience, self.time_step
        dopamine = alignment.dopamine_from(*cut)
        return np.nan_to_num(dopamine) if self.signals.diverged else dopamine
