"""δ and v over a run, whether simulated or solved."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dopascope.arrays import Floats
from dopascope.td.parameters import Parameters


@dataclass(frozen=True, eq=False)
class Tables:
    """Both are zero outside the steps `params.active`, so only those are computed and kept."""

    params: Parameters
    active_delta: Floats
    active_value: Floats

    @cached_property
    def delta(self) -> Floats:
        """δ(t) as [trial, step]. Row 0 is trial 1."""
        return self._whole_trials(self.active_delta)

    @cached_property
    def value(self) -> Floats:
        """v(t) as [trial, step], as each trial starts."""
        return self._whole_trials(self.active_value)

    @property
    def trials(self) -> int:
        return len(self.active_delta)

    @property
    def cue_burst(self) -> Floats:
        """δ on each trial at the step before the cue, since δ(t) looks ahead to v(t+1)."""
        return self.at_step(self.active_delta, self.params.cue_step - 1)

    def at_step(self, active_table: Floats, step: int) -> Floats:
        active = self.params.active
        inside = active.start <= step < active.stop
        return active_table[:, step - active.start] if inside else np.zeros(self.trials)

    def _whole_trials(self, active_table: Floats) -> Floats:
        whole = np.zeros((self.trials, self.params.steps))
        whole[:, self.params.active] = active_table
        return whole
