"""Run the trials through TD learning, on a delay line."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from dopascope import td_learning
from dopascope.arrays import Bools, Floats
from dopascope.parameters import ParameterError
from dopascope.representations import Representation
from dopascope.runs import LessonRun
from dopascope.td import closed_form
from dopascope.td.parameters import Parameters
from dopascope.td.steps import Steps, unroll, weights_of
from dopascope.td.tables import Tables

# δ and v then take 1.6 GB.
_MOST_CELLS = 10**8
# One trial's tables of steps × lags then take 0.8 GB.
_MOST_UNROLLED = 5000
_MOST_KEPT_STEPS = 2000


@dataclass(frozen=True, eq=False)
class Run(Tables, LessonRun):
    """`delta` and `value` as [trial, step]. A run that overflows stops before `diverged_at`."""

    time: Floats
    rewarded: Bools
    diverged_at: int | None

    @cached_property
    def analytic(self) -> closed_form.Solution:
        """The closed form for the same trials: exact, or the expectation if reward is random."""
        return closed_form.solve(self.params, self.trials)

    @cached_property
    def weights(self) -> Floats:
        """w(τ) as [trial, lag], as each trial starts. Column k is for the lag `time[k]`."""
        return weights_of(self.params, self.value)

    def step_through(self, trial: int) -> Steps:
        """What the rule sees and does at each step of one trial, counted from 1.

        >>> steps = simulate(Parameters()).step_through(10)
        >>> (steps.change != 0).sum(axis=1).max().item()  # Without traces, one weight at a time.
        1
        """
        if trial not in range(1, self.trials + 1):
            rule = f"should be a whole number from 1 to {self.trials}"
            raise ParameterError("trial", f"{rule}, got {trial!r:.60}")
        if (steps := self.active_delta.shape[1]) > _MOST_UNROLLED:
            rule = f"should leave at most {_MOST_UNROLLED:,} steps to step through"
            raise ParameterError("time_step", f"{rule}, got {steps:,}")
        row = int(trial) - 1
        rewarded = bool(self.rewarded[row])
        return unroll(self.params, rewarded, self.active_value[row], self.active_delta[row])

    @cached_property
    def warning(self) -> str | None:
        """Why the numbers are huge, if the learning rate overshoots."""
        rate = self.params.effective_rate
        if rate <= 1 or np.abs(self.active_delta).max() <= 2 * abs(self.params.reward_total):
            return None
        if rate >= 2:
            fate = f"Learning diverges: at εu² = {rate:.4g}, 2 or more, it never settles."
        else:
            fate = f"Learning diverges before it settles: εu² = {rate:.4g} is between 1 and 2."
        stop = f" The run stops before trial {self.diverged_at}, where δ passes 1e100."
        return (
            f"{fate} Each update overshoots, so errors grow on their way back to the cue."
            f"{stop if self.diverged_at else ''} Lower ε or u until εu² ≤ 1."
        )

    def measures(self) -> dict[str, float]:
        """The reward error is δ summed over the reward's window."""
        in_window = self.params.reward()[self.params.active] != 0
        curves = {"cue burst": self.cue_burst, "reward error": self.active_delta @ in_window}
        return {
            f"{name}: {which}": float(trials.mean())
            for name, curve in curves.items()
            for which, trials in (("last trial", curve[-1:]), ("all trials", curve))
            if self.trials
        }

    def to_dict(self) -> dict[str, Any]:
        """The arrays of `/api/td`."""
        return {
            "time": self.time,
            "rewarded": self.rewarded,
            "delta": self.delta,
            "value": self.value,
            "weights": self.weights,
            "analytic_delta": self.analytic.delta,
            "analytic_value": self.analytic.value,
            "analytic_is_expectation": self.analytic.is_expectation,
            "diverged_at": self.diverged_at,
            "warning": self.warning,
        }

    def to_table(self) -> dict[str, Any]:
        """Tidy columns with a row per trial and step, ready for `pandas.DataFrame`."""
        trials, steps = self.delta.shape
        return {
            "trial": np.repeat(np.arange(1, trials + 1), steps),
            "time": np.tile(self.time, trials),
            "stimulus": np.tile(self.params.stimulus(), trials),
            "reward": np.where(self.rewarded[:, None], self.params.reward(), 0).ravel(),
            "value": self.value.ravel(),
            "delta": self.delta.ravel(),
            "analytic_value": self.analytic.value.ravel(),
            "analytic_delta": self.analytic.delta.ravel(),
        }


@lru_cache(16)
def _episodes(params: Parameters) -> td_learning.Episodes:
    return Representation().episodes(params.experience(), 1, amplitude=params.stimulus_amplitude)[0]


def simulate(params: Parameters) -> Run:
    """Learn to predict the reward from the cue.

    >>> run = simulate(Parameters())
    >>> round(float(run.cue_burst[49]), 6)  # on trial 50
    0.802631
    """
    if (cells := params.trials * params.steps) > _MOST_CELLS:
        raise ParameterError("trials", f"trials × steps should be at most 1e8, got {cells:,}")
    rewarded = np.random.default_rng(params.seed).random(params.trials) < params.reward_chance()
    rule = {key: getattr(params, key) for key in ("learning_rate", "discount", "trace_decay")}
    # A slider or a sweep often changes the rule alone.
    build = _episodes if params.steps <= _MOST_KEPT_STEPS else _episodes.__wrapped__
    episodes = build(params.model_copy(update=dict.fromkeys(rule, 0.0)))
    learning = td_learning.learn(episodes, rewarded.astype(np.int64), **rule)
    done = learning.delta.shape[1]
    return Run(
        params=params,
        time=params.time(),
        rewarded=rewarded[:done],
        active_delta=learning.delta[0],
        active_value=learning.value[0],
        diverged_at=done + 1 if learning.diverged else None,
    )
