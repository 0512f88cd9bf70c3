"""One error that all cues share."""

from dopascope.arrays import Floats
from dopascope.theories.salience import SalientRule
from dopascope.theories.trial_rule import State
from dopascope.theories.trial_theory import Wording


class RescorlaWagner(SalientRule):
    key = "shared"
    title = "Rescorla-Wagner"
    citation = "Rescorla & Wagner (1972)"
    about = "All cues answer for one prediction, so they compete for the reward."
    equation = r"w_i \leftarrow w_i + \varepsilon_i x_i (r - \sum_j w_j x_j)"
    wording = Wording("{sum}", "εᵢ × δ")

    def learn(self, state: State, x: Floats, r: Floats, v: Floats) -> None:
        state.w += state.rate * x * (r - v)

    def lone_rate(self, cue: str) -> float:
        return float(self.rates([cue])[0, 0])
