"""An error for each cue."""

from dopascope.arrays import Floats
from dopascope.theories.salience import SalientRule
from dopascope.theories.trial_rule import State
from dopascope.theories.trial_theory import Wording


class SeparateErrors(SalientRule):
    key = "separate"
    title = "Separate errors"
    citation = "Bush & Mosteller (1951)"
    about = "Each cue learns as if it were alone."
    equation = r"w_i \leftarrow w_i + \varepsilon_i x_i (r - w_i)"
    wording = Wording("{own}", "εᵢ × δ", note="separate errors averaged")
    separate_errors = True

    def learn(self, state: State, x: Floats, r: Floats, v: Floats) -> None:
        state.w += state.rate * x * (r - state.w)

    def lone_rate(self, cue: str) -> float:
        return float(self.rates([cue])[0, 0])
