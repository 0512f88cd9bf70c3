"""What happens in each trial: the cue, the reward, and when the reward is left out."""

from functools import lru_cache
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BeforeValidator, field_validator, model_validator

from dopascope import common
from dopascope.arrays import Floats
from dopascope.experience import REWARD, Event, Experience
from dopascope.parameters import (
    SteppedParameters,
    parameter,
    require_at_most,
    split_commas,
)

_MOST_TRIALS = 10**7
_MOST_OMITTED = 200
_TIME_BOUNDS = (0, 1e9)
_ON_GRID = (0, "trial_length", "time_step")


class Parameters(SteppedParameters):
    """The defaults are those of Figure 9.2. Times are multiples of `time_step`."""

    trial_length: float = parameter(
        250.0,
        "Trial length",
        about="The last time in a trial, inclusive.",
        bounds=_TIME_BOUNDS,
        slider=(0, 500, "time_step"),
    )
    time_step: float = parameter(
        5.0,
        "Time step",
        about="The time from one step to the next.",
        bounds=(1e-6, 1e6),
        slider=(1, 10, 1),
    )
    stimulus_time: float = parameter(
        100.0, "Stimulus time", about="When the cue comes.", bounds=_TIME_BOUNDS, slider=_ON_GRID
    )
    stimulus_amplitude: float = parameter(
        1.0,
        "Stimulus amplitude",
        symbol="u",
        about="The cue's strength. Learning goes at the rate εu².",
        bounds=(-100, 100),
        slider=(0, 2, 0.05),
    )
    reward_start: float = parameter(
        180.0,
        "Reward start",
        about="The first time of the reward.",
        bounds=_TIME_BOUNDS,
        slider=_ON_GRID,
    )
    reward_end: float = parameter(
        220.0,
        "Reward end",
        about="The last time of the reward, inclusive.",
        bounds=_TIME_BOUNDS,
        slider=_ON_GRID,
    )
    reward_shape: Literal["bump", "box"] = parameter(
        "bump",
        "Reward shape",
        about="How the reward is spread over its window.",
        options={"bump": "Bump", "box": "Box"},
    )
    reward_total: float = parameter(
        2.0,
        "Total reward",
        about="The reward summed over its window. A negative total is punishment.",
        bounds=(-1e6, 1e6),
        slider=(-4, 4, 0.1),
    )
    reward_probability: float = parameter(
        1.0,
        "Reward probability",
        symbol="p",
        about="The chance that a trial is rewarded.",
        bounds=(0, 1),
        slider=(0, 1, 0.01),
    )
    omit: Annotated[tuple[int, ...], BeforeValidator(split_commas)] = parameter(
        (),
        "Omitted trials",
        about="Trials without reward, as in 15,30; up to 200. Any past the last trial wait unused.",
    )
    learning_rate: float = common.learning_rate(0.4, slider_top=1.5)
    discount: float = common.discount(1.0)
    trace_decay: float = common.trace_decay(0.0)
    trials: int = parameter(
        100,
        "Trials",
        about="How many trials are run.",
        bounds=(1, _MOST_TRIALS),
        slider=(1, 500, 1),
    )
    seed: int = common.seed()

    @field_validator("omit")
    @classmethod
    def _each_trial_once(cls, omit: tuple[int, ...]) -> tuple[int, ...]:
        if len(omit) > _MOST_OMITTED:
            raise ValueError(f"should list at most {_MOST_OMITTED} trials, got {len(omit)}")
        if stray := [trial for trial in omit if not 1 <= trial <= _MOST_TRIALS]:
            raise ValueError(f"should number trials from 1 to {_MOST_TRIALS:,}, got {stray[0]}")
        return tuple(sorted(set(omit)))

    @model_validator(mode="after")
    def _fits_the_trial(self) -> Self:
        self._require_in_trial("trial_length", "stimulus_time", "reward_end", "reward_start")
        require_at_most("reward_start", self.reward_start, "reward_end", self.reward_end)
        return self

    @property
    def cue_step(self) -> int:
        return self.step_at(self.stimulus_time)

    @property
    def active(self) -> slice:
        """The steps from the first event to the end of the reward. δ and v are 0 at all others."""
        first = min(max(self.cue_step - 1, 0), self.step_at(self.reward_start))
        return slice(first, self.step_at(self.reward_end) + 1)

    @property
    def effective_rate(self) -> float:
        """a = εu², the one number that sets how fast, and whether, learning converges."""
        return self.learning_rate * self.stimulus_amplitude**2

    def stimulus(self) -> Floats:
        """u(t): one pulse."""
        stimulus = np.zeros(self.steps)
        stimulus[self.cue_step] = self.stimulus_amplitude
        return stimulus

    def reward(self) -> Floats:
        """r(t) on a rewarded trial. The bump is ∝ exp(−(4(t − centre)/width)²)."""
        first, last = self.step_at(self.reward_start), self.step_at(self.reward_end)
        shape = _bump(last - first + 1, reach=2 if self.reward_shape == "bump" else 0)
        reward = np.zeros(self.steps)
        reward[first : last + 1] = self.reward_total * shape / shape.sum()
        return reward

    def experience(self) -> Experience:
        """Trial 0 is the cue alone, and trial 1 has the reward. Its clock counts `active` steps."""
        active = self.active
        reward = self.reward()[active].tolist()
        cue = [Event(self.cue_step - active.start, "cue")] * (self.cue_step < active.stop)
        paid = [Event(step, REWARD, size) for step, size in enumerate(reward) if size]
        return Experience.of_trials([cue, cue + paid], np.arange(2), len(reward) - 1)

    def reward_chance(self) -> Floats:
        """The probability of reward on each trial."""
        chance = np.full(self.trials, self.reward_probability)
        chance[[trial - 1 for trial in self.omit if trial <= self.trials]] = 0
        return chance


@lru_cache(1)
def _bump(steps: int, reach: float) -> Floats:
    """Each panel of a page asks for it again."""
    return np.exp(-(np.linspace(-reach, reach, steps) ** 2))
