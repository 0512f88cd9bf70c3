"""A strength for each whole set of cues, which generalises to similar sets."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import ClassVar

import numpy as np

from dopascope import common
from dopascope.arrays import Floats
from dopascope.design import compound
from dopascope.experience import Experience
from dopascope.theories.salience import LearningRate, Salience, salience_of, salience_parameter
from dopascope.theories.theory import Size
from dopascope.theories.trial_rule import State, TrialRule
from dopascope.theories.trial_theory import Wording

# A set without salience is similar to none.
_TINY = 1e-300


class Configural(TrialRule):
    citation = "Pearce (1987, 1994)"
    about = (
        "Only the set of cues $P$ that is presented learns. It borrows strength $E$ from each "
        "other set $Q$ by their similarity, where $m$ is a set's summed salience."
    )
    equation = r"""
        v = \sum_Q \frac{m(P \cap Q)^2}{m(P) m(Q)} E(Q)
        E(P) \leftarrow E(P) + \varepsilon (r - v)
    """
    wording = Wording(change="by similarity")
    shown: ClassVar[Mapping[str, str]] = {"strength": "Set strength E"}

    learning_rate: LearningRate = common.learning_rate(0.05)
    salience: Salience = salience_parameter()

    def start(self, experience: Experience) -> State:
        taught = experience.present.T[experience.learns & experience.present.any(axis=0)]
        sets = taught[np.sort(np.unique(taught, axis=0, return_index=True)[1])]
        salience = salience_of(self.salience, experience.cues)[:, 0]
        # Each cue's share of each set's salience.
        share = sets * salience / (sets @ salience).clip(_TINY)[:, None]
        strength = np.zeros((len(sets), experience.animals))
        return State(
            strength=strength,
            sets=sets,
            salience=salience,
            share=share,
            members=sets * salience,
            signs=2 * sets - 1,
            size=sets.sum(axis=1, keepdims=True),
        )

    def predict(self, state: State, x: Floats) -> Floats:
        similarity = (state.share @ x) * (state.members @ x) / np.maximum(state.salience @ x, _TINY)
        v: Floats = np.add.reduce(similarity * state.strength)
        return v

    def learn(self, state: State, x: Floats, r: Floats, v: Floats) -> None:
        presented = state.signs @ x == state.size  # All of the set's cues, and no other.
        state.strength += presented * (self.learning_rate * (r - v))

    def weights(self, state: State) -> Floats:
        w: Floats = state.share.T @ state.strength
        return w

    def labels(self, name: str, state: State, cues: Sequence[str]) -> Sequence[str]:
        return [compound(list(compress(cues, each))) for each in state.sets]

    def overshoot(self, experience: Experience) -> str | None:
        advice = f"at ε = {self.learning_rate:.4g} each update overshoots. Lower it below 2."
        return advice if self.learning_rate > 2 else None

    def cost(self, size: Size) -> float:
        return size.trials * size.trial_types * (2 + size.cues / 4)
