"""Two ways to learn which of two actions to take, for many animals at once.

Both take `reward` [choice, action, ...], what each action would pay, and `uniform` [choice, ...],
the numbers that decide the choices. The trailing axes are animals.
"""

from typing import Any, NamedTuple

import numpy as np

from dopascope import choice
from dopascope.arrays import Bools, Floats
from dopascope.compiled import compiled


class Choices(NamedTuple):
    action_value: Floats  # [choice + 1, action, ...]: m at the start and after each choice
    second: Bools  # [choice, ...]: whether the second action was taken
    p_second: Floats  # [choice, ...]: its probability


def indirect_actor(
    reward: Floats, uniform: Floats, learning_rate: float, inverse_temperature: float
) -> Choices:
    """m_a ← m_a + ε (r − m_a) for the chosen action only: a critic for each action."""
    return _choices(reward, uniform, learning_rate, inverse_temperature, False, 0.0)


def direct_actor(
    reward: Floats,
    uniform: Floats,
    learning_rate: float,
    inverse_temperature: float,
    reward_baseline: float,
) -> Choices:
    """m_a' ← m_a' + ε (1[a' = a] − P(a')) (r − r̄) for both actions a'."""
    return _choices(reward, uniform, learning_rate, inverse_temperature, True, reward_baseline)


def _choices(
    reward: Floats, uniform: Floats, rate: float, beta: float, direct: bool, baseline: float
) -> Choices:
    count, _, *animals = reward.shape
    numbers = np.array(np.broadcast_to(uniform, (count, *animals)), order="C").reshape(count, -1)
    pays = np.ascontiguousarray(reward, np.float64).reshape(count, 2, -1)
    parts = _forage(pays, numbers, float(rate), float(beta), direct, float(baseline))
    return Choices(*(part.reshape(*part.shape[:-1], *animals) for part in parts))


@compiled
def _forage(
    reward: Floats, uniform: Floats, rate: float, beta: float, direct: bool, baseline: float
) -> tuple[Any, Any, Any]:
    count, animals = uniform.shape
    m = np.zeros((count + 1, 2, animals))
    second, p_second = np.empty(uniform.shape, np.bool_), np.empty(uniform.shape)
    for step in range(count):
        for animal in range(animals):
            p_second[step, animal] = choice.softmax_of_two(
                m[step, 1, animal], m[step, 0, animal], beta
            )
        for animal in range(animals):
            p = p_second[step, animal]
            second[step, animal] = action = int(1 - p <= uniform[step, animal])
            r = reward[step, action, animal]
            m[step + 1, 0, animal], m[step + 1, 1, animal] = m[step, 0, animal], m[step, 1, animal]
            if direct:
                change = rate * (action - p) * (r - baseline)
                m[step + 1, 0, animal] -= change
                m[step + 1, 1, animal] += change
            else:
                m[step + 1, action, animal] += rate * (r - m[step, action, animal])
    return m, second, p_second
