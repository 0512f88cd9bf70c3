"""The model beside one subject of a recording, trial by trial."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dopascope import common
from dopascope.arrays import Floats, Ints
from dopascope.parameters import parameter
from dopascope.recordings import prediction
from dopascope.recordings.example import EXAMPLE_LABELS, Example, synthetic
from dopascope.recordings.model import Model
from dopascope.recordings.recording import Recording
from dopascope.recordings.subject import Subject
from dopascope.runs import LessonRun

# Learning that overshoots is cut off here, so that the sums of its squares stay finite.
_LARGEST_RESPONSE = 1e60


class Parameters(Model):
    """The model, and the synthetic example that stands in for a file."""

    example: Example = parameter(
        "learning",
        "Synthetic example",
        about="What stands in for a recording until you open one.",
        options=EXAMPLE_LABELS,
    )
    mouse: int = parameter(
        1,
        "Synthetic mouse",
        about="The second learns faster, and its signal is a quarter of the size.",
        bounds=(1, 2),
        options={"1": "Mouse 1", "2": "Mouse 2"},
    )
    trials: int = parameter(
        120,
        "Example's trials",
        about="Trials for each synthetic mouse.",
        bounds=(1, 10**6),
        slider=(20, 400, 10),
    )
    noise: float = parameter(
        0.25,
        "Example's noise",
        about="Its standard deviation, where a surprise reward peaks at about 1.6.",
        bounds=(0, 100),
        slider=(0, 1.5, 0.05),
    )
    seed: int = common.seed()

    def without_example(self) -> Model:
        return Model(**self.model_dump(include=set(Model.model_fields)))

    def synthetic_mice(self) -> Recording:
        return synthetic(self.example, self.trials, self.noise, self.seed)

    def synthetic_mouse(self) -> Recording:
        return self.synthetic_mice().by_subject()[self.mouse - 1]


@dataclass(frozen=True, eq=False)
class Run(LessonRun):
    """`predicted` and `delta` are [trial, bin], like `subject.recording.signal`.

    `predicted` has been through the sensor and is in the signal's units. `delta` has not, and is
    timed like a recording: each error stands in the step where it can first be computed.
    """

    params: Model
    subject: Subject
    errors: prediction.Errors
    predicted: Floats
    gain: float
    offset: float
    is_synthetic: bool

    @property
    def delta(self) -> Floats:
        return self.errors.in_bins(self.subject)

    @cached_property
    def r2(self) -> float:
        """Of single trials. None of them is held out, as they are in a fit."""
        recorded = self.subject.recorded
        signal = self.subject.recording.signal
        return prediction.r_squared(self.predicted[recorded], signal[recorded])

    @cached_property
    def groups(self) -> dict[str, Ints]:
        return self.subject.recording.groups()

    @property
    def warning(self) -> str | None:
        # In extinction alone, a trained start expects a reward of 1.
        rewards = np.abs(self.subject.recording.reward).max() or 1
        if not self.errors.diverged and np.abs(self.errors.delta).max() <= 10 * rewards:
            return None
        return "Learning diverges: each update overshoots. Lower the learning rate."

    def measures(self) -> dict[str, float]:
        return {"R²": self.r2, "gain": self.gain}

    def to_dict(self) -> dict[str, Any]:
        """The arrays of `/api/recordings`."""
        recording, recorded = self.subject.recording, self.subject.recorded
        signal = recording.signal
        if not recorded.all():  # JSON has no NaN, so a bin that was not recorded is None.
            signal = np.ma.masked_array(signal, ~recorded).tolist()
        return {
            "synthetic": self.is_synthetic,
            "subject": self.subject.name,
            "time": recording.time,
            "condition": recording.condition.tolist(),
            "reward": recording.reward,
            "reward_time": recording.reward_time,
            "signal": signal,
            "predicted": self.predicted,
            "delta": self.delta,
            "gain": self.gain,
            "offset": self.offset,
            "r2": self.r2,
            "warning": self.warning,
        }

    def to_table(self) -> dict[str, Any]:
        """Tidy columns with a row per trial and recorded bin, ready for `pandas.DataFrame`."""
        recording, recorded = self.subject.recording, self.subject.recorded
        trial, time_bin = np.nonzero(recorded)
        return {
            **recording.labels(trial),
            "time": recording.time[time_bin],
            "signal": recording.signal[recorded],
            "predicted": self.predicted[recorded],
            "delta": self.delta[recorded],
            "gain": np.full(trial.size, self.gain),
            "offset": np.full(trial.size, self.offset),
        }


def simulate(params: Model, recording: Recording | None = None) -> Run:
    """Run the model on the trials of a recording of one subject, or of a synthetic mouse."""
    shown = Parameters(**dict(params)).synthetic_mouse() if recording is None else recording
    subject = Subject.of(shown, params)
    errors = prediction.errors(subject, params)
    response = prediction.response(subject, errors, params)
    response = response.clip(-_LARGEST_RESPONSE, _LARGEST_RESPONSE)
    gain, offset = params.gain, params.offset
    if params.match_gain:
        recorded = subject.recorded
        gain, offset = prediction.match_gain(response[recorded], subject.recording.signal[recorded])
    predicted = offset + gain * response
    return Run(params, subject, errors, predicted, gain, offset, is_synthetic=recording is None)
