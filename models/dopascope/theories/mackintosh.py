"""Attention goes to the cues that predict best."""

import numpy as np

from dopascope.arrays import Floats
from dopascope.theories.attention import AttentionRule, first_attention_parameter
from dopascope.theories.trial_rule import State
from dopascope.theories.trial_theory import Wording

_LEAST_ATTENTION = 0.1


class Mackintosh(AttentionRule):
    citation = "Mackintosh (1975), as formalised by Le Pelley et al. (2016)"
    about = (
        r"Each cue has an error of its own. Its attention $\alpha$ rises if it predicts the reward "
        "better than the other cues together do, and stays between 0.1 and 1."
    )
    equation = r"""
        w_i \leftarrow w_i + \varepsilon_i \alpha_i x_i (r - w_i)
        \alpha_i \leftarrow \alpha_i + \theta x_i (|r - (v - w_i)| - |r - w_i|)
    """
    wording = Wording("{own}", "εᵢ × α × δ", note="separate errors averaged")
    separate_errors = True

    first_attention: float = first_attention_parameter(0.4)

    def learn(self, state: State, x: Floats, r: Floats, v: Floats) -> None:
        own_error, others_error, alpha = r - state.w, r - v + state.w, state.attention
        state.w += state.rate * alpha * x * own_error
        moved = alpha + self.attention_rate * (abs(others_error) - abs(own_error))
        state.attention = np.where(x, np.minimum(np.maximum(moved, _LEAST_ATTENTION), 1), alpha)
