"""The run, solved. This module never imports the simulator, so their agreement is a proof.

From the cue on, with a = εu², S the shift (Sv)(t) = v(t+1), and n trials completed:

    δ_n = Aⁿ r        v_n = (I − γS)⁻¹ (I − Aⁿ) r        A = (1 − a) I + a B

B is one jump back in time: γS, or γ(1 − λ) S (I − γλS)⁻¹ with traces. I and B commute, so
Aⁿ r = Σ_k P(K = k) Bᵏ r with K ~ Binomial(n, a).
"""

from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dopascope.arrays import Floats, discounted_sum
from dopascope.compiled import compiled
from dopascope.td.parameters import Parameters
from dopascope.td.tables import Tables

# Far below rounding error, and far above the subnormal numbers that slow a processor down.
_NEGLIGIBLE = 1e-87
# Random reward can keep a run small while its expectation overflows.
_LARGEST = 1e150


class Solution(Tables):
    @property
    def is_expectation(self) -> bool:
        return 0 < self.params.reward_probability < 1


def solve(params: Parameters, trials: int | None = None) -> Solution:
    """The first `trials` trials, or all of them."""
    chance = params.reward_chance()[:trials]
    reward, cue = params.reward()[params.active], params.cue_step - params.active.start
    delta = np.outer(chance, reward)
    value = np.zeros_like(delta)
    if cue < len(reward):
        with np.errstate(all="ignore"):
            predicted = _predicted_reward(reward[cue:], len(chance), params)
        if params.effective_rate > 1:
            predicted = np.nan_to_num(predicted).clip(-_LARGEST, _LARGEST)
        delta[:, cue:] -= predicted
        value[:, cue:] = discounted_sum(predicted, params.discount)
        if cue:
            delta[:, cue - 1] += params.discount * value[:, cue]
    return Solution(params, delta, value)


def value_limit(params: Parameters) -> Floats:
    """v∞(t) = p Σ_k γᵏ r(t+k) from the cue on: the fixed point, reached if 0 < εu² < 2."""
    limit = params.reward_probability * discounted_sum(params.reward(), params.discount)
    limit[: params.cue_step] = 0
    return limit


def power_rows(params: Parameters, count: int) -> Floats:
    """The first row of Aⁿ for each n below `count`, from the cue to the end of the reward.

    Each further row is the one above, moved one place to the right.
    """
    last_column = np.zeros(max(params.active.stop - params.cue_step, 1))
    last_column[-1] = 1
    with np.errstate(all="ignore"):
        powers = _powers(last_column, count, params)[:, ::-1]
    return np.nan_to_num(powers).clip(-_LARGEST, _LARGEST)


def ridge_speed(params: Parameters) -> float:
    """Steps that the ridge's centre of mass moves back each trial: εu² if γ = 1 and λ = 0.

    It is 0 where no ridge travels: without learning, with λ = 1, or when εu² > 1 makes it ring.
    """
    rate, decay = params.effective_rate, params.discount * params.trace_decay
    if not (0 < rate <= 1 and params.trace_decay < 1 and params.discount > 0):
        return 0.0
    surviving = rate * params.discount * (1 - params.trace_decay) / (1 - decay)
    return surviving / (1 - rate + surviving) / (1 - decay) if surviving else 0.0


def ridge_path(params: Parameters, trials: int) -> Floats:
    """The time of the ridge's centre on trials 1, 2, …, until it reaches the cue."""
    centre = (params.reward_start + params.reward_end) / 2
    speed = ridge_speed(params) * params.time_step
    times = centre - speed * np.arange(trials if speed else 0, dtype=np.float64)
    return times[times >= params.stimulus_time - params.time_step]


def _predicted_reward(reward: Floats, trials: int, params: Parameters) -> Floats:
    """(I − γS) v_n = (I − Aⁿ) r, less what each omitted trial would have taught."""
    predicted = reward - _powers(reward, trials, params)
    if params.omit:
        taught = np.diff(predicted, axis=0)
        for trial in params.omit:
            predicted[trial:] -= taught[: max(trials - trial, 0)]
    predicted *= params.reward_probability
    return predicted


def _powers(reward: Floats, trials: int, params: Parameters) -> Floats:
    """Aⁿ r for each n below `trials`."""
    rate = params.effective_rate
    if 0 < rate < 1:
        jumps = min(trials, len(reward))
        return _binomial(trials, jumps, rate) @ _jumps(reward, jumps, params)
    # Above 1 the binomial terms alternate in sign and cancel, so take the powers one by one.
    return _repeat(reward, trials, rate, params)


def _jumps(reward: Floats, count: int, params: Parameters) -> Floats:
    """Bᵏ r for each k below `count`. Without traces that is γᵏ r(t+k)."""
    if params.trace_decay:
        return _repeat(reward, count, 1.0, params)
    shifted = sliding_window_view(np.concatenate([reward, np.zeros(count - 1)]), len(reward))
    jumped: Floats = params.discount ** np.arange(count)[:, None] * shifted
    return jumped


def _repeat(reward: Floats, count: int, rate: float, params: Parameters) -> Floats:
    """r, M r, M² r, … for M = (1 − rate) I + rate · B."""
    rows = np.zeros((count, len(reward)))
    rows[0] = reward
    reach = rate * params.discount * (1 - params.trace_decay)
    decay = params.discount * params.trace_decay
    for before, after in pairwise(rows):
        np.multiply(discounted_sum(before, decay)[1:], reach, out=after[:-1])
        if rate != 1:
            after += (1 - rate) * before
    return rows


@compiled
def _binomial(trials: int, jumps: int, rate: float) -> Floats:
    """P(K = k) as [n, k], by Pascal's rule: each trial moves a share a of each term on by one."""
    chances = np.zeros((trials, jumps))
    chances[0, 0], low, high = 1, 0, 1  # The terms outside low:high are negligible.
    for n in range(1, trials):
        high = min(high + 1, jumps)
        before, now = chances[n - 1, low:high], chances[n, low:high]
        now[0] = before[0] - rate * before[0]
        for k in range(1, len(now)):
            now[k] = before[k] + rate * (before[k - 1] - before[k])
        while low < high and chances[n, low] < _NEGLIGIBLE:
            low += 1
        if low == high:
            break
        while chances[n, high - 1] < _NEGLIGIBLE:
            high -= 1
    return chances
