"""The usual preparation of a signal, in its usual order. Each step is off unless asked for."""

from dataclasses import replace
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from dopascope.arrays import Floats
from dopascope.parameters import ParameterError, ParameterSet, parameter
from dopascope.recordings.recording import Recording, mean_of
from dopascope.recordings.session import Session


class Preparation(ParameterSet):
    control_fit: Literal["off", "subtract", "dff"] = parameter(
        "off",
        "Control channel",
        about="Fit the control channel to each day's trace by least squares, and remove the fit.",
        options={"off": "Not used", "subtract": "Subtract its fit", "dff": "dF/F against its fit"},
    )
    z_score: bool = parameter(
        False, "Z-score each day", about="By the mean and spread of that day's whole signal."
    )
    baseline_start: float | None = parameter(
        None,
        "Baseline from",
        unit="s",
        about="Subtract from each trial its mean from this time.",
        bounds=(-3600, 3600),
    )
    baseline_end: float | None = parameter(
        None, "Baseline to", unit="s", about="Where that mean ends.", bounds=(-3600, 3600)
    )

    @model_validator(mode="after")
    def _has_both_ends(self) -> Self:
        if self.baseline_start is None and self.baseline_end is not None:
            raise ParameterError("baseline_start", "is needed too, to subtract a baseline")
        if self.baseline_end is None and self.baseline_start is not None:
            raise ParameterError("baseline_end", "is needed too, to subtract a baseline")
        return self


def prepared(recording: Recording, steps: Preparation) -> Recording:
    """The trials of one file, and its trace, after the steps that work on whole days."""
    session = recording.sessions[0] if recording.sessions else None
    if steps.control_fit != "off":
        if session is None or session.signal is None or session.control is None:
            raise ParameterError("control_fit", "needs a trace and the recipe's `control` column")
        session = replace(session, signal=_less_control(session.signal, session.control, steps))
        units = "dF/F" if steps.control_fit == "dff" else recording.units
        recording = _recut(replace(recording, units=units), session)
    if not steps.z_score:
        return recording
    if session is not None and session.signal is not None:
        return _recut(replace(recording, units="z"), replace(session, signal=_z(session.signal)))
    signal = recording.signal.copy()
    for animal, day in set(zip(recording.subject, recording.session, strict=True)):
        today = (recording.subject == animal) & (recording.session == day)
        signal[today] = _z(signal[today])
    return replace(recording, signal=signal, units="z")


def less_baseline(recording: Recording, steps: Preparation) -> Recording:
    if steps.baseline_start is None or steps.baseline_end is None:
        return recording
    level = window_mean(recording, steps.baseline_start, steps.baseline_end, "baseline")
    return replace(recording, signal=recording.signal - level[:, None])


def window_mean(recording: Recording, start: float, end: float, name: str) -> Floats:
    """Each trial's mean, or NaN if under half was recorded. A bin counts by its share inside."""
    time = recording.time
    if end <= start:
        raise ParameterError(
            f"{name}_end", f"should be after {name}_start ({start:g}), got {end:g}"
        )
    step = float(np.median(np.diff(time))) if time.size > 1 else 0.0
    for side, value in (("start", start), ("end", end)):
        if not time[0] - step - 1e-9 <= value <= time[-1] + step + 1e-9:
            raise ParameterError(
                f"{name}_{side}",
                f"should lie within the trials, which run from {time[0]:g} to {time[-1]:g} s, got "
                f"{value:g}. For a trace, set window_{side} in the recipe",
            )
    edges = np.concatenate([[time[0] - step], (time[1:] + time[:-1]) / 2, [time[-1] + step]])
    share = np.diff(edges.clip(start, end))
    covered = np.isfinite(recording.signal) @ share
    enough = covered > max(share.sum() / 2, 0)
    return np.nan_to_num(recording.signal) @ share / np.where(enough, covered, np.nan)


def _less_control(signal: Floats, control: Floats, steps: Preparation) -> Floats:
    both = np.isfinite(signal) & np.isfinite(control)
    if both.sum() < 3 or not np.ptp(control[both]):
        raise ParameterError("control_fit", "needs a control channel that varies")
    fitted: Floats = np.polynomial.Polynomial.fit(control[both], signal[both], 1)(control)
    if steps.control_fit == "subtract":
        return signal - fitted
    if fitted[both].min() <= 0:
        rule = "gives dF/F only for raw fluorescence, which is above 0; choose to subtract"
        raise ParameterError("control_fit", rule)
    return (signal - fitted) / fitted


def _z(values: Floats) -> Floats:
    centred = values - mean_of(values.ravel(), 0)
    spread = np.sqrt(mean_of(centred.ravel() ** 2, 0))
    if not spread > 0:
        raise ParameterError("z_score", "needs a signal that varies")
    scores: Floats = centred / spread
    return scores


def _recut(recording: Recording, session: Session) -> Recording:
    signal = session.cut(recording.onset, recording.time)
    return replace(recording, signal=signal, sessions=(session,))
