"""Second-order pain conditioning, after Seymour et al. (2004), by TD learning.

Cue A is usually followed by B and high pain, and cue C by D and low pain. On a switch the second
cue comes from the other chain, and it is the second cue that decides the pain.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dopascope import td_learning
from dopascope.arrays import Floats, Ints
from dopascope.experience import REWARD, Event, Experience
from dopascope.population import Spread, nested, spread, uniforms
from dopascope.representations import Representation
from dopascope.runs import LessonRun
from dopascope.striatum import bold
from dopascope.striatum.parameters import Parameters
from dopascope.striatum.table import Block, tidy

CUES = ("A", "B", "C", "D")
TRIAL_TYPES = ("AB", "AD", "CD", "CB")
EVENTS = ("first cue", "second cue", "pain")
_BOLD_SAMPLES = 81


@dataclass(frozen=True, eq=False)
class PainRun(LessonRun):
    """Model predictions. Each δ belongs to the event that reveals it, in the order of `EVENTS`."""

    params: Parameters
    order: Ints  # [trial, person], indexing `TRIAL_TYPES`
    weights: Floats  # [trial + 1, cue + 1, person], ending in a constant 1
    errors: Floats  # [trial type, event, cue + 1]: δ as a linear map of the weights

    @cached_property
    def value(self) -> Spread:
        """The pain predicted by each cue as [trial, cue], after the trial."""
        return spread(self.weights[1:, :-1])

    @cached_property
    def delta(self) -> Spread:
        """The δ that each type of trial would cause if it came now, as [trial, type, event]."""
        flat = self.errors.reshape(-1, len(CUES) + 1) @ self.weights[:-1]
        return spread(flat.reshape(len(flat), *self.errors.shape[:2], -1))

    @property
    def example_delta(self) -> Floats:
        """The δ that the example person met, as [trial, event]."""
        return self.delta.example[np.arange(len(self.order)), self.order[:, 0]]

    @property
    def exact_value(self) -> Floats:
        """The mean pain that follows each cue, which its mean value tends to."""
        high, low = self.params.high_pain, self.params.low_pain
        shift = self.params.switch_probability * (high - low)
        return np.array([high - shift, high, low + shift, low])

    @property
    def event_time(self) -> Floats:
        return self.params.cue_interval * np.arange(len(EVENTS), dtype=np.float64)

    @property
    def time(self) -> Floats:
        """Seconds from the first cue, at which BOLD is given."""
        return np.linspace(0, self.event_time[-1] + bold.RESPONSE_LENGTH, _BOLD_SAMPLES)

    def bold_response(self, delta: Floats) -> Floats:
        """BOLD [..., time] for δ [..., event]: each δ adds its own haemodynamic response."""
        return delta @ bold.haemodynamic_response(self.time - self.event_time[:, None])

    @cached_property
    def _session_delta(self) -> Floats:
        """Each person's δ averaged over the session, as [person, type, event]."""
        weights: Floats = self.weights[:-1].mean(axis=0)
        return np.moveaxis(self.errors @ weights, -1, 0)

    @cached_property
    def bold(self) -> Spread:
        """BOLD as [type, time], averaged over the session as a scanner's analysis would."""
        return spread(np.moveaxis(self.bold_response(self._session_delta), 0, -1))

    def measures(self) -> dict[str, float]:
        """Means over people: the last values, and the session's δ at the second cue."""
        values = zip(CUES, self.weights[-1, :-1].mean(axis=-1).tolist(), strict=True)
        errors = zip(TRIAL_TYPES, self._session_delta[..., 1].mean(axis=0).tolist(), strict=True)
        return {f"value: {cue}": value for cue, value in values} | {
            f"second cue error: {kind}": error for kind, error in errors
        }

    def to_dict(self) -> dict[str, Any]:
        """The arrays of `/api/striatum`: means, the band's edges, and the example person."""
        return {
            "trial": np.arange(1, len(self.order) + 1),
            "events": EVENTS,
            "time": self.time,
            **nested(self._summaries(), value=[CUES], delta=[TRIAL_TYPES], bold=[TRIAL_TYPES]),
            "exact_value": dict(zip(CUES, self.exact_value.tolist(), strict=True)),
            "example_trial_type": np.take(TRIAL_TYPES, self.order[:, 0]).tolist(),
        }

    def _summaries(self) -> dict[str, Spread]:
        by_time = Spread(*(part.T for part in self.bold))
        return {"value": self.value, "delta": self.delta, "bold": by_time}

    def to_table(self) -> dict[str, Any]:
        """Tidy columns with a row per number predicted, ready for `pandas.DataFrame`."""
        trial = range(1, len(self.order) + 1)
        return tidy(
            Block("value", self.value, {"trial": trial, "condition": CUES}),
            Block("delta", self.delta, {"trial": trial, "condition": TRIAL_TYPES, "event": EVENTS}),
            Block("bold", self.bold, {"condition": TRIAL_TYPES, "time": self.time.tolist()}),
        )


def _events(cues: str, params: Parameters) -> list[Event]:
    """Three steps: nothing, then each cue alone. The pain ends the last step."""
    pain = params.high_pain if cues[1] == "B" else params.low_pain
    return [Event(1, cues[0]), Event(2, cues[1]), Event(2, REWARD, pain)]


def simulate(params: Parameters) -> PainRun:
    for_cue, for_switch = uniforms(params.seed, (params.trials, 2), params.runs).swapaxes(0, 1)
    order = 2 * (for_cue >= 0.5) + (for_switch < params.switch_probability)
    experience = Experience.of_trials([_events(cues, params) for cues in TRIAL_TYPES], order.T, 2)
    episodes, weights_of = Representation("presence").episodes(experience, time_step=1)
    by_cue = np.array([weights_of[cue].start for cue in CUES])
    learning = td_learning.learn(episodes, order.T, params.learning_rate, watch=by_cue)
    weights = np.ones((learning.watched.shape[1], len(CUES) + 1, params.runs))
    weights[:, :-1] = learning.watched.transpose(1, 2, 0)
    x = np.array([episodes.features.matrix(kind).T[by_cue] for kind in range(len(TRIAL_TYPES))])
    errors = np.dstack([td_learning.value_change(x, 1).mT, episodes.reward])
    return PainRun(params, order, weights, errors)
