"""From δ to choice: the softmax, the critic and the actor that every action lesson shares.

Dayan & Abbott, *Theoretical Neuroscience*, sections 9.3 and 9.4. Each function serves many animals
at once, or one animal in compiled code, so it keeps to what both NumPy and Numba can do. Actions
lie along the first axis.

The two rules return the change for the state just left. A table adds it to that state's entry;
with features x(s), such as place cells, each weight gains the change times its own feature.
"""

import math
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

from dopascope.arrays import Floats
from dopascope.compiled import compilable
from dopascope.parameters import parameter

Number = Floats | float
# One animal's, or an array of them.
Amount = TypeVar("Amount", Floats, float)
Action = Any


@compilable
def softmax(action_value: Floats, inverse_temperature: Number) -> Floats:
    """P(a) = exp(β m_a) / Σ exp(β m_a'), for m as [action, ...]. It cannot overflow.

    >>> softmax(np.array([100.0, 200.0]), 50)
    array([0., 1.])
    """
    best = action_value[0]
    for other in action_value[1:]:
        best = np.maximum(best, other)
    odds: Floats = np.exp((action_value - best) * inverse_temperature)
    odds /= sum(odds[1:], odds[0])
    return odds


@compilable
def choose(probability: Floats, uniform: Number) -> Action:
    """The first action whose cumulative probability exceeds the animal's number from [0, 1).

    >>> choose(np.array([[0.2, 0.2], [0.8, 0.8]]), np.array([0.1, 0.5]))
    array([0, 1])
    """
    below = probability[0]
    action = np.int64(below <= uniform)
    for share in probability[1:-1]:
        below = below + share
        action += below <= uniform
    return action


@compilable
def softmax_of_two(own_value: float, other_value: float, inverse_temperature: float) -> float:
    """P(a) where there is one other action, for compiled code: it needs no array.

    >>> softmax_of_two(1.0, 1.0, 50)
    0.5
    """
    return 1 / (1 + math.exp(inverse_temperature * (other_value - own_value)))


@compilable
def td_error(
    reward: Amount, value: Amount, next_value: Amount | float, discount: Amount | float
) -> Amount:
    """δ = r + γ v(s') − v(s), where v(s') is 0 once the episode is over."""
    return reward + discount * next_value - value


@compilable
def critic_change(delta: Amount, learning_rate: Amount | float) -> Amount:
    """Δv(s) = ε δ."""
    return learning_rate * delta


@compilable
def actor_change(
    probability: Floats, action: Action, delta: Number, learning_rate: Number
) -> Floats:
    """Δm_a'(s) = ε (1[a' = a] − P(a'|s)) δ for every action a', as [action, ...].

    >>> actor_change(np.array([[0.5], [0.5]]), np.array([0]), np.array([0.75]), 0.5)
    array([[ 0.1875],
           [-0.1875]])
    """
    change, step = np.empty_like(probability), learning_rate * delta
    for each in range(len(change)):
        change[each] = ((action == each) - probability[each]) * step
    return change


def inverse_temperature(
    default: float,
    slider_top: float = 10.0,
    applies_when: Mapping[str, tuple[str, ...]] | None = None,
) -> float:
    return parameter(
        default,
        "Inverse temperature",
        symbol="β",
        about="How firmly the better action is chosen: 0 is a coin toss.",
        bounds=(0, 1000),
        slider=(0, slider_top, 0.05),
        applies_when=applies_when,
    )
