"""What a signal can do without any learning. The baseline is this alone; a theory gets it too."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
import scipy  # Its subpackages load on first use, which keeps them out of start-up.

from dopascope.arrays import Bools, Floats, Ints
from dopascope.experience.events import count_through
from dopascope.recordings import timeline
from dopascope.recordings.prediction import LEAD_IN
from dopascope.recordings.subject import Subject

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Within a day the gain changes by at most this share from one trial to the next.
STEEPEST_DRIFT = 0.05
_TRIALS_PER_RAMP, _MOST_RAMPS = 20, 6
# A kind of trial with this many has a response all of its own.
_COMMON = 8
_MOST_REWARD_SIZES = 6
# Prior standard deviations: of the log gain, and of the offset in the signal's own spread.
_DAY_GAIN, _RAMP_GAIN, _OFFSET = 2.0, 0.5, 3.0
_LARGEST_DAY_GAIN = 5.0


@dataclass(frozen=True, eq=False)
class Nuisance:
    """signal = offset(trial) + gain(trial) × a fixed response, of any shape, to each event.

    The log gain and the offset each have a level for every day, and ramps within it. Their
    coefficients, the gain's first, are together called the drift.
    """

    signal: Floats  # [trial, bin], less its median and over its spread; 0 if not recorded
    recorded: Bools
    events: "csr_array"  # [trial × bin, weight]
    gain_terms: Floats  # [trial, term]
    offset_terms: Floats
    limit: Floats  # [drift]: the largest size of each coefficient
    prior: Floats  # [drift]: 1 / variance

    @classmethod
    def of(cls, subject: Subject) -> Self:
        signal, recorded = subject.recording.signal, subject.recorded
        scaled = (signal - np.median(signal[recorded])) / signal[recorded].std()
        days = np.equal.outer(subject.day, np.arange(subject.day[-1] + 1)).astype(np.float64)
        ramps, lengths = _ramps(days)
        terms, count = np.hstack([days, ramps]), days.shape[1]
        spreads = np.repeat([_DAY_GAIN, _RAMP_GAIN, _OFFSET], [count, len(lengths), terms.shape[1]])
        limit = np.full(len(spreads), np.inf)
        limit[:count], limit[count : terms.shape[1]] = _LARGEST_DAY_GAIN, STEEPEST_DRIFT * lengths
        return cls(
            signal=np.where(recorded, scaled, 0),
            recorded=recorded,
            events=_events(subject),
            gain_terms=terms - terms.mean(axis=0),
            offset_terms=terms,
            limit=limit,
            prior=spreads**-2.0,
        )

    @cached_property
    def sample(self) -> Ints:
        """The row of each entry of `events`."""
        return np.repeat(np.arange(self.signal.size), np.diff(self.events.indptr))

    def without_responses(self) -> Self:
        """For a theory that has to explain the responses' shapes too."""
        return replace(self, events=self.events[:, :0])

    def gain_and_offset(self, drift: Floats) -> tuple[Floats, Floats]:
        of_gain, of_offset = np.split(drift, 2)
        return np.exp(self.gain_terms @ of_gain), self.offset_terms @ of_offset


def _ramps(days: Floats) -> tuple[Floats, Floats]:
    """Each rises by 1 over its number of trials. Bleaching starts fast, so early ones are short."""
    ramps, lengths = [], []
    for today in days.T:
        trials, rank = int(today.sum()), today.cumsum() - 1
        count = min(trials // _TRIALS_PER_RAMP + 1, _MOST_RAMPS)
        knots = trials * np.linspace(0, 1, count + 1) ** 2
        for start, length in zip(knots, np.diff(knots), strict=False):
            ramp = ((rank - start) / length).clip(0, 1)
            ramps.append(today * (ramp - ramp @ today / trials))
            lengths.append(length)
    return np.column_stack(ramps), np.array(lengths)


def _events(subject: Subject) -> "csr_array":
    """A weight for each event and each step since it. Conditions count only through their cues."""
    trials, bins = subject.recorded.shape
    every, order = np.arange(trials), subject.order
    cue = np.unique([repr(kind.cue) for kind in subject.kinds], return_inverse=True)[1][order]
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


def _neighbours(subject: Subject) -> tuple[Floats, Ints, Ints]:
    """The responses to events that reach into a trial's window from outside the trial."""
    experience, zero = timeline.continuous(subject)
    step, lasts = experience.step_of(subject.time_step), round(LEAD_IN / subject.time_step) + 1
    opens = zero + subject.first_bin
    low, high = np.searchsorted(step, [opens - lasts, opens + subject.bins])
    trial, rank = count_through(high - low)
    event = low[trial] + rank
    trial, event = (each[experience.trial[event] != trial] for each in (trial, event))
    return _response(trial, experience.kind[event], step[event] - opens[trial], lasts, subject.bins)


def _response(
    trial: Ints, name: Ints, start: Ints, lasts: int, bins: int, amount: Floats | float = 1.0
) -> tuple[Floats, Ints, Ints]:
    """Values, samples and weights for events of some names, which start in a trial's bin."""
    at = start[:, None] + np.arange(lasts)
    event, lag = np.nonzero((at >= 0) & (at < bins))
    weight = np.unique(name[event] * lasts + lag, return_inverse=True)[1]
    return np.full(len(trial), amount)[event], trial[event] * bins + at[event, lag], weight
