"""The maze's values from Bellman's equation, with no learning and no random numbers."""

import numpy as np

from dopascope.arrays import Floats
from dopascope.maze.parameters import LEFT, RIGHT, A, B, C, Parameters


def policy_value(params: Parameters, p_left: Floats | float = 0.5) -> Floats:
    """v at A, B and C for a policy, by solving v = ⟨r⟩ + γ T v. The default policy is random.

    >>> policy_value(Parameters())
    array([1.75, 2.5 , 1.  ])
    """
    left = np.broadcast_to(p_left, 3)
    transition = np.zeros((3, 3))
    transition[A, [B, C]] = left[A], 1 - left[A]
    reward = params.reward()
    mean_reward = left * reward[LEFT] + (1 - left) * reward[RIGHT]
    value = np.linalg.solve(np.eye(3) - params.discount * transition, mean_reward)
    return value.astype(np.float64)


def best_value(params: Parameters) -> Floats:
    """v at A, B and C for a rat that always takes the better turn.

    >>> best_value(Parameters())
    array([5., 5., 2.])
    """
    value: Floats = params.reward().max(axis=0)
    value[A] = params.discount * max(value[B], value[C])
    return value
