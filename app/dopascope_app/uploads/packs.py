"""One subject in a compact form, which the browser sends back with each live request."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from dopascope.parameters import ParameterError
from dopascope.recordings import Recording
from dopascope.recordings.recording import Kind
from dopascope.recordings.subject import binned
from dopascope_app.figures.axes import round_up
from dopascope_app.lessons.recordings.limits import MOST_TRIALS

_MOST_SAMPLES = 400
_LONGEST_LABEL = 200
# The signal in base 64, and the labels.
MOST_PACK_BYTES = MOST_TRIALS * (_MOST_SAMPLES * 6 + 3 * _LONGEST_LABEL)

_Label = Annotated[str, Field(max_length=_LONGEST_LABEL)]
_Labels = Annotated[list[_Label], Field(min_length=1, max_length=MOST_TRIALS)]
_Numbers = Annotated[list[float], Field(min_length=1, max_length=MOST_TRIALS)]


class _Pack(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, ser_json_bytes="base64", val_json_bytes="base64")

    subject: _Label
    kind: Kind
    units: _Label
    time: _Numbers
    signal: bytes  # float32 [trial, time]
    session: _Labels
    condition: _Labels
    trial: _Numbers
    reward: _Numbers
    reward_time: _Numbers


def pack(subject: Recording) -> str:
    """A finely sampled signal is binned for drawing. Fits and exports read the file itself."""
    if subject.time.size > _MOST_SAMPLES:
        least = float(np.ptp(subject.time)) / (_MOST_SAMPLES - 2)
        subject = binned(subject, round_up(least, (1, 2.5, 5, 10)))  # These divide usual steps.
    return _Pack(
        subject=subject.subjects[0][:_LONGEST_LABEL],
        kind=subject.kind,
        units=subject.units[:_LONGEST_LABEL],
        time=subject.time.tolist(),
        signal=subject.signal.astype("<f4").tobytes(),
        session=[label[:_LONGEST_LABEL] for label in subject.session.tolist()],
        condition=[label[:_LONGEST_LABEL] for label in subject.condition.tolist()],
        trial=np.nan_to_num(subject.trial).tolist(),
        reward=subject.reward.tolist(),
        reward_time=subject.reward_time.tolist(),
    ).model_dump_json()


def unpack(body: bytes) -> Recording:
    try:
        labels = dict(_Pack.model_validate_json(body))
        time, signal = labels.pop("time"), np.frombuffer(labels.pop("signal"), "<f4")
        with np.errstate(invalid="ignore"):
            return Recording.of(time, signal.reshape(len(labels["trial"]), len(time)), **labels)
    except ValueError:
        raise ParameterError("file", "arrived damaged; open it again") from None
