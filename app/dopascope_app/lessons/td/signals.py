"""A run as the panels read it. What several of them need is worked out once."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from dopascope import td
from dopascope.arrays import Floats
from dopascope.td import closed_form
from dopascope.td_learning import value_change
from dopascope_app.figures import palette
from dopascope_app.figures.axes import Axis, Span, axis, delta_time, extent
from dopascope_app.figures.landscape import Event
from dopascope_app.figures.playback import Moving, by_frame, padded
from dopascope_app.figures.thinning import until_settled

# A diverging run is cut off at this many times the reward, or its first trials would look flat.
_CEILING = 10


@dataclass(frozen=True, eq=False)
class Signal:
    """A quantity until it settles: over the active steps, as a moving curve, and its range."""

    table: Floats
    curve: Moving
    span: Span


class ShownRun(td.Run):
    def in_view(self, table: Floats) -> Floats:
        if self.params.effective_rate <= 1:
            return table
        ceiling = _CEILING * abs(self.params.reward_total)
        return np.clip(table, -ceiling, ceiling)

    def signal(self, over_active_steps: Floats) -> Signal:
        table, active = until_settled(self.in_view(over_active_steps)), self.params.active
        return Signal(
            table, padded(by_frame(table), active.start, self.params.steps), extent(table)
        )

    @cached_property
    def errors(self) -> Signal:
        return self.signal(self.active_delta)

    @cached_property
    def values(self) -> Signal:
        return self.signal(self.active_value)

    @cached_property
    def changes(self) -> Signal:
        """γ v(t+1) − v(t), which is also δ on a probe whose reward is omitted."""
        return self.signal(value_change(self.active_value, self.params.discount))

    @cached_property
    def reward(self) -> Floats:
        return self.params.reward()

    @cached_property
    def error_time(self) -> Floats:
        return delta_time(self.time, self.params.time_step)

    @cached_property
    def time_axis(self) -> Axis:
        return axis((0, float(self.error_time[-1])), "time", nticks=5)

    @cached_property
    def events(self) -> tuple[Event, Event]:
        params = self.params
        outcome = "punishment" if params.reward_total < 0 else "reward"
        return (
            Event("cue", params.stimulus_time, params.stimulus_time, palette.STIMULUS),
            Event(outcome, params.reward_start, params.reward_end, palette.REWARD),
        )

    @cached_property
    def error_when_due(self) -> Floats:
        """δ summed over the reward window, on each trial."""
        first = self.params.step_at(self.params.reward_start) - self.params.active.start
        totals: Floats = self.active_delta[:, first:].sum(axis=1)
        return totals

    @cached_property
    def change_when_due(self) -> Floats:
        """The same sum without the reward."""
        return self.error_when_due - self.params.reward_total * self.rewarded

    @cached_property
    def ridge(self) -> Floats:
        """The predicted time of the ridge on trials 1, 2, …, or nothing if none travels."""
        params = self.params
        path = delta_time(closed_form.ridge_path(params, self.trials), params.time_step)
        if len(path) < 2 or not params.reward_total or params.stimulus_time > params.reward_end:
            return np.empty(0)
        if not params.trace_decay:
            return path
        # A trace gives the ridge a long tail, so its centre of mass runs far ahead of its crest.
        steady = params.model_copy(update={"reward_probability": 1.0, "omit": ()})
        return self.crest(closed_form.solve(steady, len(path)).active_delta)

    def crest(self, active_delta: Floats) -> Floats:
        """When δ is most like the outcome on each trial, after the cue's own burst."""
        params = self.params
        after_cue = active_delta[:, params.cue_step - params.active.start :] * params.reward_total
        times: Floats = self.error_time[params.cue_step + after_cue.argmax(axis=1)]
        return times

    def reading(self, numbers: Floats) -> Moving:
        """A number for each trial, with rounding error shown as the zero that it is."""
        noise = 1e-13 * abs(self.params.reward_total)
        return by_frame(np.where(np.abs(numbers) < noise, 0, numbers))


def simulate(params: td.Parameters) -> ShownRun:
    return shown(td.simulate(params))


def shown(run: td.Run) -> ShownRun:
    return ShownRun(**{field.name: getattr(run, field.name) for field in fields(run)})
