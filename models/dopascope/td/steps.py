"""One trial of a run, opened up: the delay line, the trace and the weights at every step."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import toeplitz

from dopascope.arrays import Floats, discounted_sum, fading_sum
from dopascope.td.parameters import Parameters


@dataclass(frozen=True, eq=False)
class Steps:
    """The steps `params.active` of one trial. Tables are [step, lag], for the lags that they reach.

    `weights` are as each step starts, and `change` is what that step adds to them.
    """

    time: Floats
    lag: Floats
    features: Floats
    trace: Floats
    weights: Floats
    change: Floats
    reward: Floats
    reward_to_come: Floats
    value: Floats
    next_value: Floats
    delta: Floats


def weights_of(params: Parameters, value: Floats) -> Floats:
    """w(τ) from v as [trial, step]: after a single pulse u, v(cue + τ) = w(τ) u."""
    weights = np.zeros_like(value)
    if params.stimulus_amplitude:
        since_cue = value[:, params.cue_step :]
        weights[:, : since_cue.shape[1]] = since_cue / params.stimulus_amplitude
    return weights


def unroll(params: Parameters, rewarded: bool, active_value: Floats, delta: Floats) -> Steps:
    """From one trial's v and δ. No step changes a weight that a later one reads."""
    active, whole_trial = params.active, np.zeros((1, params.steps))
    whole_trial[0, active] = active_value
    lags = max(active.stop - params.cue_step, 1)
    features = toeplitz(params.stimulus()[active], np.zeros(lags))
    trace = fading_sum(features.T, params.discount * params.trace_decay).T
    change = params.learning_rate * delta[:, None] * trace
    first_weights = weights_of(params, whole_trial)[:, :lags]
    reward = params.reward()[active] * rewarded
    return Steps(
        time=params.time()[active],
        lag=params.time()[:lags],
        features=features,
        trace=trace,
        weights=np.vstack([first_weights, change[:-1]]).cumsum(axis=0),
        change=change,
        reward=reward,
        reward_to_come=discounted_sum(reward, params.discount),
        value=active_value,
        next_value=np.append(active_value[1:], 0),
        delta=delta,
    )
