"""Attention goes to cues whose outcomes surprise."""

from collections.abc import Sequence

import numpy as np

from dopascope.arrays import Floats
from dopascope.theories.attention import AttentionRule, first_attention_parameter
from dopascope.theories.trial_rule import State
from dopascope.theories.trial_theory import Wording


class PearceHall(AttentionRule):
    title = "Pearce-Kaye-Hall"
    citation = "Pearce, Kaye & Hall (1982)"
    about = (
        r"A present cue's attention $\alpha$ follows the size of its recent errors, up to 1. It "
        r"gains from the whole reward while $\delta = r - w \cdot x$ is positive, and else loses."
    )
    equation = r"""
        w_i \leftarrow w_i + \varepsilon_i \alpha_i x_i (r \text{ if } \delta > 0 \text{, else } \delta)
        \alpha_i \leftarrow \alpha_i + \theta x_i (|\delta| - \alpha_i)
    """  # noqa: E501
    wording = Wording("{sum}", "by attention")

    first_attention: float = first_attention_parameter(0.9)

    def learn(self, state: State, x: Floats, r: Floats, v: Floats) -> None:
        delta, alpha = r - v, state.attention
        state.w += state.rate * alpha * x * np.where(delta > 0, r, delta)
        state.attention = np.minimum(alpha + self.attention_rate * x * (abs(delta) - alpha), 1)

    def refusal(self, amounts: Sequence[float]) -> str | None:
        if min(amounts, default=0) >= 0:
            return None
        return f"{self.title} could never extinguish a negative amount, such as {min(amounts):g}"
