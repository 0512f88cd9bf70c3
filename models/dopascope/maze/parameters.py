"""The maze. From A, left leads to B and right to C; each of those has two exits."""

from typing import Literal

import numpy as np

from dopascope import choice, common
from dopascope.arrays import Floats
from dopascope.parameters import ParameterSet, parameter

JUNCTIONS = ("A", "B", "C")
A, B, C = range(3)
ACTIONS = ("left", "right")
LEFT, RIGHT = range(2)


def _reward(default: float, action: str, junction: str) -> float:
    return parameter(
        default,
        f"Reward {action} of {junction}",
        about=f"The food found by turning {action} at {junction}. Below zero it punishes.",
        bounds=(-1e6, 1e6),
        slider=(-10, 10, 0.5),
    )


class Parameters(ParameterSet):
    """The defaults are the book's. Each trial starts at A and takes two moves."""

    learn_policy: bool = parameter(
        False,
        "Actor learns",
        about="Off: every turn is a coin toss and only the critic learns. On: δ trains both.",
    )
    learning_rate: float = common.learning_rate(0.5, most=1)
    inverse_temperature: float = choice.inverse_temperature(
        1.0, applies_when={"learn_policy": ("true",)}
    )
    discount: float = common.discount(1.0, slider_bottom=0)
    reward_b_left: float = _reward(0.0, "left", "B")
    reward_b_right: float = _reward(5.0, "right", "B")
    reward_c_left: float = _reward(2.0, "left", "C")
    reward_c_right: float = _reward(0.0, "right", "C")
    start_values: Literal["zero", "exact"] = parameter(
        "zero",
        "Critic starts",
        about="At zero, or already knowing the exact values of choosing at random.",
        options={"zero": "At zero", "exact": "Exact"},
    )
    trials: int = parameter(
        100,
        "Trials",
        about="How many times each rat runs the maze.",
        bounds=(1, 10**7),
        slider=(1, 300, 1),
    )
    runs: int = common.runs(250, "Rats")
    seed: int = common.seed()

    def reward(self) -> Floats:
        """r as [action, junction]."""
        return np.array(
            [
                [0, self.reward_b_left, self.reward_c_left],
                [0, self.reward_b_right, self.reward_c_right],
            ]
        )
