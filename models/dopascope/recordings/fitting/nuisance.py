"""What a signal can do without any learning. The baseline is this alone; a theory gets it too."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
import scipy  # Its subpackages load on first use, which keeps them out of start-up.
from scipy.linalg import block_diag

from dopascope.arrays import Bools, Floats, Ints, count_through
from dopascope.experience import NO_TRIAL, Experience
from dopascope.recordings import timeline
from dopascope.recordings.fitting.design import Design
from dopascope.recordings.prediction import lead_in
from dopascope.recordings.subject import Subject

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Within a day the gain changes by at most this share from one trial to the next.
STEEPEST_DRIFT = 0.05
_TRIALS_PER_RAMP, _MOST_RAMPS = 20, 6
# A kind of trial with this many has a response all of its own.
_COMMON = 8
_MOST_REWARD_SIZES = 6
# Prior standard deviations of the log gain.
_DAY_GAIN, _RAMP_GAIN = 2.0, 0.5
_LARGEST_DAY_GAIN = 5.0
# With an offset, a decay of this many seconds is close to the tail of any slow sensor.
_TAIL_TIME = 2.0
# A response that starts this many seconds before a trial's window can reach the lab's baseline.
_BASELINE_REACH = 10.0
# Resampling or smoothing moves a response ahead of its event. A theory's two lags can follow it
# by this many steps, so the fixed responses must too.
_EARLY = 2


@dataclass(frozen=True, eq=False)
class Nuisance:
    """signal = background(trial) + gain(trial) × a fixed response, of any shape, to each event.

    Each trial has a background of its own: an offset, and the tail of whatever came before. It is
    projected out of signal and predictions alike, so a subtracted baseline changes nothing.
    The gain has a level for every day, and runs straight between a few knots within it. Its
    coefficients are called the drift.
    """

    signal: Floats  # [trial, bin], less its background and over its spread; 0 if not recorded
    recorded: Bools
    backgrounds: Floats  # [trial, shape, bin], orthonormal in each trial's recorded bins
    events: "csr_array"  # [trial × bin, weight]
    between: Floats  # [trial, knot]: linear interpolation
    gain_terms: Floats  # [knot, drift], of the log gain
    limit: Floats  # [drift]: the largest size of each coefficient
    prior: Floats  # [drift]: 1 / variance
    free: Bools  # [trial]: has a gain of its own, in place of the drift
    own_gain: Floats  # [trial]: 1, unless it is free

    @classmethod
    def of(cls, subject: Subject) -> Self:
        recorded, backgrounds = subject.recorded, _backgrounds(subject)
        signal = _less(backgrounds, np.where(recorded, subject.recording.signal, 0))
        free, size = free_gains(subject), np.linalg.norm(signal, axis=1, keepdims=True)
        # Or those that had a quiet baseline would outweigh the rest.
        signal[free] *= np.median(size[recorded.any(axis=1)]) / size[free].clip(1e-12)
        knots = [_knots(count) for count in np.bincount(subject.day)]
        between = block_diag(*map(_interpolation, knots))
        # At a day's knots: its level, then each ramp, which rises by 1 from a knot to the next.
        terms = block_diag(*(_level_and_ramps(each) for each in knots))
        spreads = np.concatenate([[_DAY_GAIN] + [_RAMP_GAIN] * (k.size - 1) for k in knots])
        limits = [np.append(_LARGEST_DAY_GAIN, STEEPEST_DRIFT * np.diff(each)) for each in knots]
        return cls(
            signal=signal / (signal[recorded].std() or 1),
            recorded=recorded,
            backgrounds=backgrounds,
            events=_events(subject),
            between=between,
            # The mean gain is 1, unless it has to move against free gains.
            gain_terms=terms if free.any() else terms - between.mean(axis=0) @ terms,
            limit=np.concatenate(limits),
            prior=spreads**-2.0,
            free=free,
            own_gain=np.ones(len(signal)),
        )

    @property
    def has_free_gains(self) -> bool:
        return bool(self.free.any())

    def less_background(self, values: Floats) -> Floats:
        """Of [..., trial, bin]. What was not recorded becomes 0."""
        return _less(self.backgrounds, self.recorded * values)

    @cached_property
    def design(self) -> "Design":
        return Design(self.events, self.recorded, self.backgrounds)

    def without_responses(self) -> Self:
        """For a theory that has to explain the responses' shapes too."""
        return replace(self, events=self.events[:, :0])

    def without_ramps(self) -> Self:
        """With a gain that is steady within each day."""
        return replace(self, limit=np.where(self.prior == _RAMP_GAIN**-2, 0, self.limit))

    def regained(self, predicted: Floats) -> Self:
        """With the gain for each free trial at which a prediction fits it best."""
        power = np.vecdot(predicted, predicted)
        doubt = np.mean((self.signal - predicted) ** 2) + 1e-14
        factor = (np.vecdot(predicted, self.signal) + doubt) / (power + doubt)
        return replace(self, own_gain=self.own_gain * np.where(self.free, factor.clip(0.2, 5), 1))

    def gain(self, drift: Floats) -> Floats:
        return np.where(self.free, self.own_gain, self.between @ np.exp(self.gain_terms @ drift))

    def gain_slopes(self, drift: Floats) -> Floats:
        """Of the log gain, as [trial, drift]."""
        at_knots = np.exp(self.gain_terms @ drift)[:, None]
        slopes: Floats = self.between @ (at_knots * self.gain_terms) / (self.between @ at_knots)
        return np.where(self.free[:, None], 0, slopes)


def free_gains(subject: Subject) -> Bools:
    """The trials whose scale may depend on the events around them, without any learning.

    A lab that cuts its own trials may divide each by the spread or the level of its baseline. A
    response nearby then shrinks the trial, as if it had been expected, and its noise with it.
    """
    free = np.full(subject.recording.trials, subject.is_scaled_by_trial)
    is_table = not subject.recording.sessions
    if is_table and timeline.has_real_times(subject):
        experience, zero = timeline.continuous(subject)
        before = round(_BASELINE_REACH / subject.time_step) - subject.first_bin
        trial, event = _nearby(subject, experience, zero, before)
        age = (zero[trial] - experience.step_of(subject.time_step)[event]) * subject.time_step
        tails = (age > 0) * np.abs(experience.size[event]) * np.exp(-np.abs(age) / _TAIL_TIME)
        lingering = np.bincount(trial, tails, len(free)).astype(np.float64)
        free[trial] |= subject.has_uneven_noise or subject.is_quieter_with(lingering)
    return free


def _backgrounds(subject: Subject) -> Floats:
    tail = np.exp(-np.arange(subject.bins) * subject.time_step / _TAIL_TIME)
    shapes = subject.recorded[:, :, None] * np.column_stack([np.ones_like(tail), tail])
    basis, strength, _ = np.linalg.svd(shapes, full_matrices=False)
    return np.ascontiguousarray((basis * (strength[:, None] > 1e-9)).mT)


def _less(backgrounds: Floats, values: Floats) -> Floats:
    """Overwrites `values`."""
    values -= np.vecmat(np.matvec(backgrounds, values), backgrounds)
    return values


def _knots(trials: int) -> Floats:
    """Bleaching starts fast, so the early ones are close together."""
    ramps = min(trials // _TRIALS_PER_RAMP + 1, _MOST_RAMPS)
    return trials * np.linspace(0, 1, ramps + 1) ** 2


def _interpolation(knots: Floats) -> Floats:
    return np.column_stack([np.interp(np.arange(knots[-1]), knots, k) for k in np.eye(knots.size)])


def _level_and_ramps(knots: Floats) -> Floats:
    terms = np.tri(knots.size)
    terms[:, 1:] -= _interpolation(knots).mean(axis=0) @ terms[:, 1:]
    return terms


def _events(subject: Subject) -> "csr_array":
    """A weight for each event and each step since it. Conditions count only through their cues."""
    trials, bins = subject.recorded.shape
    every, order = np.arange(trials), subject.order
    cue = _cues(subject)[:-1]
    reward = subject.recording.reward
    common = np.bincount(order, subject.recorded.any(axis=1))[order] >= _COMMON
    whole = np.where(common, order, len(subject.kinds) + cue)
    responses = [_response(every, whole, np.zeros_like(every), bins, bins)]

    # Rare kinds of trial share a response to their cue, and one to their outcome, whenever it is.
    rare = np.flatnonzero(~common)
    sizes, size = np.unique(reward, return_inverse=True)
    graded = len(sizes) > _MOST_REWARD_SIZES
    outcome = (cue * len(sizes) + (reward != 0 if graded else size))[rare]
    due = subject.due[rare] - subject.first_bin - 1
    responses.append(_response(rare, outcome, due, bins, bins))
    if graded:
        amount = reward[rare] / np.abs(reward).max()
        responses.append(_response(rare, cue[rare], due, bins, bins, amount))
    if timeline.has_real_times(subject):
        responses.append(_neighbours(subject))
    return scipy.sparse.hstack(
        [
            scipy.sparse.csr_array((values, (rows, at)), (trials * bins, at.max() + 1))
            for values, rows, at in responses
            if at.size
        ],
        format="csr",
    )


def _cues(subject: Subject) -> Ints:
    """A number for each trial's cue, and last, where `NO_TRIAL` points, that of no cue."""
    cues = [*(repr(kind.cue) for kind in subject.kinds), repr(None)]
    numbers: Ints = np.unique(cues, return_inverse=True)[1][np.append(subject.order, NO_TRIAL)]
    return numbers


def _nearby(subject: Subject, experience: Experience, zero: Ints, before: int) -> tuple[Ints, Ints]:
    """Pairs of a trial and another's event, from `before` steps ahead of time 0 to its end."""
    ends = zero - before, zero + subject.first_bin + subject.bins + _EARLY
    low, high = np.searchsorted(experience.step_of(subject.time_step), ends)
    trial, rank = count_through(high - low)
    event = low[trial] + rank
    other = experience.trial[event] != trial
    return trial[other], event[other]


def _neighbours(subject: Subject) -> tuple[Floats, Ints, Ints]:
    """The responses to events that reach into a trial's window from outside the trial."""
    experience, zero = timeline.continuous(subject)
    step, before = experience.step_of(subject.time_step), lead_in(subject)
    # As long as a theory's response to them can be, or its tail would pass for learning.
    opens, lasts = zero + subject.first_bin, before + subject.first_bin + subject.bins
    trial, event = _nearby(subject, experience, zero, before)
    size, amount = experience.size[event], np.ones(event.size)
    if np.unique(size).size > _MOST_REWARD_SIZES:
        size, amount = np.sign(size), np.where(size, size / np.abs(size).max(), 1)
    traits = experience.kind[event], _cues(subject)[experience.trial[event]], size
    name = np.unique(np.column_stack(traits), axis=0, return_inverse=True)[1]
    start = step[event] - opens[trial] - _EARLY
    return _response(trial, name, start, lasts + _EARLY, subject.bins, amount)


def _response(
    trial: Ints, name: Ints, start: Ints, lasts: int, bins: int, amount: Floats | float = 1.0
) -> tuple[Floats, Ints, Ints]:
    """Values, samples and weights for events of some names, which start in a trial's bin."""
    at = start[:, None] + np.arange(lasts)
    event, lag = np.nonzero((at >= 0) & (at < bins))
    weight = np.unique(name[event] * lasts + lag, return_inverse=True)[1]
    return np.full(len(trial), amount)[event], trial[event] * bins + at[event, lag], weight
