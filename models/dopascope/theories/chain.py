"""Rescorla-Wagner, where cues also learn to predict each other."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from dopascope.arrays import Floats
from dopascope.experience import Experience
from dopascope.parameters import parameter
from dopascope.theories.salience import SalientRule
from dopascope.theories.theory import Size
from dopascope.theories.trial_rule import State
from dopascope.theories.trial_theory import Wording


class Chain(SalientRule):
    title = "Chained step"
    citation = "Rescorla-Wagner, extended here"
    about = (
        "The weights are Rescorla-Wagner's. Cues also learn links $L$ to each other, and a cue "
        "that is expected but absent lends a share of its weight to the response."
    )
    equation = r"""
        e_j = \sum_i L_{ij} x_i \qquad L_{ij} \leftarrow L_{ij} + \varepsilon_i x_i (x_j - e_j)
        v = w \cdot x + \kappa \sum_j (1 - x_j) e_j w_j
    """
    wording = Wording(note="the chained step is in δ, but teaches nothing")
    shown: ClassVar[Mapping[str, str]] = {"links": "Links L"}

    chaining: float = parameter(
        0.5,
        "Chaining",
        symbol="κ",
        about="How much of an expected cue's weight reaches the response.",
        bounds=(0, 1),
        slider=(0, 1, 0.01),
    )

    def start(self, experience: Experience) -> State:
        state = super().start(experience)
        cues, animals = state.w.shape
        state.links = np.zeros((cues, cues, animals))
        state.link_rate = state.rate[:, None] * (1 - np.eye(cues))[..., None]
        return state

    def predict(self, state: State, x: Floats) -> Floats:
        expected = np.einsum("ijn,in->jn", state.links, x)
        v: Floats = np.add.reduce(np.where(x, x, self.chaining * expected) * state.w)
        return v

    def learn(self, state: State, x: Floats, r: Floats, v: Floats) -> None:
        expected = np.einsum("ijn,in->jn", state.links, x)
        state.w += state.rate * x * (r - np.add.reduce(state.w * x))
        state.links += state.link_rate * x[:, None] * (x - expected)

    def weights(self, state: State) -> Floats:
        w: Floats = state.w + self.chaining * np.einsum("ijn,jn->in", state.links, state.w)
        return w

    def labels(self, name: str, state: State, cues: Sequence[str]) -> Sequence[str]:
        return [f"{one}→{other}" * (one != other) for one in cues for other in cues]

    def cost(self, size: Size) -> float:
        return size.trials * 2 * size.cues**2
