"""How large an experiment is, reckoned from its design before any trial is drawn."""

from functools import lru_cache
from typing import NamedTuple

from dopascope.design import parse
from dopascope.experience.continuous import TAIL, Clock
from dopascope.rivals.traces import AFTER, BEFORE
from dopascope.theories import Size


class Extent(NamedTuple):
    """Of one animal of a group, on average. `windows` is the steps shown of all its trials."""

    size: Size
    windows: float
    longest_window: float

    def averaged(self, trials: int) -> float:
        """The steps in so many last trials of each type."""
        return min(trials * self.size.trial_types * self.longest_window, self.windows)


@lru_cache(64)
def extents_of(design: str, clock: Clock) -> list[Extent]:
    extents = []
    for group in parse(design).groups:
        seconds, events, windows, longest, types = TAIL, 0.0, 0.0, 0.0, 0
        for index, phase in enumerate(group.phases):
            length = clock.phase_length(group, index)
            free = length / phase.background.interval.mean if phase.background else 0
            seconds, events, types = seconds + length, events + free, types + len(phase.blocks)
            windows += free * (BEFORE + AFTER)
            for repeats, trial in phase.blocks:
                window = clock.length(trial, group, index) + BEFORE + AFTER
                events += repeats * (len(trial.cues) + len(trial.outcomes))
                windows, longest = windows + repeats * window, max(longest, window)
        step = clock.time_step
        steps = round(seconds / step), round(max(longest - BEFORE - AFTER, 0) / step)
        size = Size(group.trials, len(group.cues), types, round(events), *steps)
        extents.append(Extent(size, windows / step, longest / step))
    return extents
