"""Weights with an uncertainty, which sets how fast each one learns."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from dopascope.arrays import Floats
from dopascope.experience import Experience
from dopascope.parameters import parameter
from dopascope.theories.salience import Salience, salience_of, salience_parameter
from dopascope.theories.theory import Size
from dopascope.theories.trial_rule import State, TrialRule
from dopascope.theories.trial_theory import Wording


class Kalman(TrialRule):
    title = "Kalman filter"
    citation = "Dayan & Kakade (2001)"
    about = (
        "The error is shared, and the gain $k$ follows the weights' covariance $C$. So a familiar "
        "cue learns slowly, and an absent cue can change with its old partner."
    )
    equation = r"""
        k = \frac{Cx}{x^T C x + \sigma^2} \qquad w \leftarrow w + k (r - w \cdot x)
        C \leftarrow C - k x^T C + qI
    """
    wording = Wording("{sum}", "gain × δ")
    shown: ClassVar[Mapping[str, str]] = {"covariance": "Uncertainty C"}

    salience: Salience = salience_parameter()
    prior_variance: float = parameter(
        1.0,
        "Kalman prior",
        symbol="C₀",
        about="The variance of each weight before the first trial.",
        bounds=(0, 1e3),
        slider=(0, 3, 0.05),
    )
    drift_variance: float = parameter(
        0.01,
        "Kalman drift",
        symbol="q",
        about="The variance that each trial adds to each weight.",
        bounds=(0, 1e3),
        slider=(0, 0.2, 0.001),
    )
    noise_variance: float = parameter(
        1.0,
        "Kalman noise",
        symbol="σ²",
        about="The variance that the filter expects of the reward.",
        bounds=(1e-3, 1e6),
        slider=(0.05, 5, 0.05),
    )

    def start(self, experience: Experience) -> State:
        """Salience scales a cue's prior variance and its drift."""
        state = super().start(experience)
        diagonal = np.diagflat(salience_of(self.salience, experience.cues))[..., None]
        state.drift = self.drift_variance * diagonal
        state.covariance = self.prior_variance * diagonal.repeat(experience.animals, axis=2)
        return state

    def learn(self, state: State, x: Floats, r: Floats, v: Floats) -> None:
        state.covariance += state.drift
        spread = np.einsum("ijn,jn->in", state.covariance, x)
        gain = spread / (np.add.reduce(spread * x) + self.noise_variance)
        state.w += gain * (r - v)
        state.covariance -= gain[:, None] * spread

    def labels(self, name: str, state: State, cues: Sequence[str]) -> Sequence[str]:
        return [
            one if i == j else f"{one} with {other}" * (i < j)
            for i, one in enumerate(cues)
            for j, other in enumerate(cues)
        ]

    def cost(self, size: Size) -> float:
        return size.trials * size.cues**2
