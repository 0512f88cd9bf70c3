"""Rules in which attention to a cue sets how fast it learns."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from dopascope.experience import Experience
from dopascope.parameters import parameter
from dopascope.theories.salience import SalientRule
from dopascope.theories.trial_rule import State


def first_attention_parameter(default: float) -> float:
    return parameter(
        default,
        "First attention",
        symbol="α₀",
        about="The attention that a new cue draws.",
        bounds=(0, 1),
        slider=(0, 1, 0.01),
    )


class AttentionRule(SalientRule):
    """Cue i learns at `state.rate[i]` times `state.attention[i]`, which `learn` changes too."""

    shown: ClassVar[Mapping[str, str]] = {"attention": "Attention α"}
    linear = False

    first_attention: float = first_attention_parameter(1.0)
    attention_rate: float = parameter(
        0.2,
        "Attention rate",
        symbol="θ",
        about="How fast attention changes. At 0 it is fixed.",
        bounds=(0, 1),
        slider=(0, 1, 0.01),
    )

    def start(self, experience: Experience) -> State:
        state = super().start(experience)
        state.attention = np.full_like(state.w, self.first_attention)
        return state
