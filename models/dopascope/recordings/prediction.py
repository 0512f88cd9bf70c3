"""Run a theory through a subject's own trials, and its dopamine through the sensor."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from typing import Protocol

import numpy as np

from dopascope.arrays import Floats
from dopascope.compiled import compiled
from dopascope.experience.events import step_at
from dopascope.recordings import timeline
from dopascope.recordings.model import Model, Setup, Start
from dopascope.recordings.subject import Subject, TrialKind
from dopascope.recordings.trial_td import TrialTD
from dopascope.theories import Theory

# How long before a trial's window an error can come, and still show in it.
_LEAD_IN = 3.0


@dataclass(frozen=True, eq=False)
class Errors:
    """δ as [trial, step], timed like a recording: each error is where it can first be computed.

    Column `zero` is time zero, and holds the error at the cue. After learning diverges, δ is 0.
    """

    delta: Floats
    zero: int
    diverged: bool

    def in_bins(self, subject: Subject) -> Floats:
        return _columns(self.delta, self.zero + subject.first_bin, subject.bins)


class Runner(Protocol):
    """Runs theories through one subject's trials, and keeps the timelines that it builds."""

    def __init__(self, subject: Subject) -> None: ...

    def errors(self, theory: Theory, start: Start, reward_lag: float) -> Errors: ...


class InTrials:
    """Each trial on its own, with no time between them."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._timeline = lru_cache(8)(partial(timeline.isolated, subject))

    @cached_property
    def _pretraining(self) -> dict[TrialKind, int]:
        return dict.fromkeys(self._subject.kinds, 0) | Counter(timeline.pretraining(self._subject))

    def errors(self, theory: Theory, start: Start, reward_lag: float) -> Errors:
        kinds = self._subject.kinds
        if start == "trained":
            kinds, times = zip(*self._pretraining.items(), strict=True)
            theory = theory.model_copy(update={"pretraining": times})
        experience, zero = self._timeline(kinds, reward_lag)
        signals = theory.run(experience)
        assert signals.delta_in_time is not None
        return Errors(signals.delta_in_time, int(zero), signals.diverged)


class InRealTime:
    """All events on one clock. A reward lag between two steps mixes a run at each of them."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._timeline = cache(partial(timeline.continuous, subject))
        self._run = lru_cache(4)(self._run)  # type: ignore[method-assign]

    def errors(self, theory: Theory, start: Start, reward_lag: float) -> Errors:
        late, part = divmod(
            round(reward_lag / self._subject.time_step, 12) * self._subject.is_cued, 1
        )
        early = self._run(theory, start, int(late))
        if not part:
            return early
        later = self._run(theory, start, int(late) + 1)
        mixed = (1 - part) * early.delta + part * later.delta
        return Errors(mixed, early.zero, early.diverged or later.diverged)

    def _run(self, theory: Theory, start: Start, late: int) -> Errors:
        subject, step = self._subject, self._subject.time_step
        experience, zero = self._timeline(start == "trained", late)
        signals = theory.run(experience)
        if signals.delta_in_time is None or signals.time_step is None:
            times, dopamine = experience.time, signals.at_events
        else:
            dopamine = signals.delta_in_time[0]
            times = np.arange(dopamine.size) * signals.time_step
        before = lead_in(subject)
        after = max(subject.first_bin + subject.bins, subject.due.max() + math.ceil(1 / step)) + 2
        if signals.time_step != step or signals.delta_in_time is None:
            dopamine = np.bincount(step_at(times, step), dopamine, experience.steps(step)).astype(
                float
            )
        padded = np.pad(np.nan_to_num(dopamine, posinf=0, neginf=0), (before, after))
        delta = padded[zero[:, None] + np.arange(before + after)]
        return Errors(delta, before, signals.diverged)


def lead_in(subject: Subject) -> int:
    """How many steps before a trial's time 0 its errors are followed from, in real time."""
    earliest = min(subject.first_bin, int(subject.due.min()), 0)
    return math.ceil(_LEAD_IN / subject.time_step) - earliest


def trial_td(setup: Setup) -> Theory:
    return TrialTD(code=setup.code(), time_step=setup.time_step)


def errors(subject: Subject, model: Model) -> Errors:
    learning = model.model_dump(include={"learning_rate", "trace_decay", "discount_time"})
    theory = trial_td(model).replace(**learning)
    return InTrials(subject).errors(theory, model.start, model.reward_lag)


def response(subject: Subject, errors: Errors, model: Model) -> Floats:
    """The signal [trial, bin] at gain 1 and offset 0."""
    return sense(
        subject, errors, model.negative_scale, model.kernel_time, model.rise_time, model.lag
    )


def sense(
    subject: Subject,
    errors: Errors,
    negative_scale: float,
    kernel_time: float,
    rise_time: float,
    lag: float,
) -> Floats:
    step = subject.time_step
    whole, part = divmod(lag / step, 1)
    decay, rise = (math.exp(-step / time) if time else 0.0 for time in (kernel_time, rise_time))
    signal = np.zeros((len(errors.delta), subject.bins))
    first = errors.zero + subject.first_bin - int(whole)
    _sense(errors.delta, float(negative_scale), decay, rise, first, float(part), step, signal)
    return signal


@compiled
def _sense(
    delta: Floats,
    negative_scale: float,
    decay: float,
    rise: float,
    first: int,
    part: float,
    time_step: float,
    signal: Floats,
) -> None:
    """Dip scaling, decay, rise, then a lag of `part` of a step. Bin 0 shows the step `first`."""
    trials, steps = delta.shape
    for trial in range(trials):
        decayed = risen = 0.0
        for step in range(first + signal.shape[1]):
            error = delta[trial, step] if step < steps else 0.0
            scaled = (negative_scale * error if error < 0 else error) / time_step
            decayed = decay * decayed + (1 - decay) * scaled
            before, risen = risen, rise * risen + (1 - rise) * decayed
            if step >= first:
                signal[trial, step - first] = (1 - part) * risen + part * before


def match_gain(response: Floats, signal: Floats) -> tuple[float, float]:
    """Least-squares gain and offset for paired samples. The gain is never negative."""
    if not signal.size:
        return 0.0, 0.0
    mean = response.mean()
    centred = response - mean
    power = centred @ centred
    gain = max(float(centred @ signal / power), 0.0) if power > 1e-18 else 0.0
    return gain, float(signal.mean() - gain * mean)


def r_squared(predicted: Floats, signal: Floats) -> float:
    """The share of the paired samples' variance that is explained; 0 if they have none."""
    variance = signal.var() if signal.size else 0
    return float(1 - np.mean((predicted - signal) ** 2) / variance) if variance > 1e-60 else 0.0


def at_events(subject: Subject, errors: Errors, reward_lag: float) -> tuple[Floats, Floats]:
    """Each trial's δ at the cue (0 if it has none), and where its reward arrives or would."""
    steps = [timeline.arrival(kind.due, reward_lag, subject.time_step) for kind in subject.kinds]
    arrival = np.array(steps)[subject.order]
    trials = np.arange(len(arrival))
    early, late = (errors.zero + edge(arrival).astype(np.int64) for edge in (np.floor, np.ceil))
    outcome = errors.delta[trials, early] + (late > early) * errors.delta[trials, late]
    return np.where(subject.cued, errors.delta[:, errors.zero], 0), outcome


def _columns(array: Floats, first: int, count: int) -> Floats:
    """`array[:, first : first + count]`, with zeros beyond either end."""
    columns = np.zeros((len(array), count))
    low, high = max(first, 0), min(first + count, array.shape[1])
    if low < high:
        columns[:, low - first : high - first] = array[:, low:high]
    return columns
