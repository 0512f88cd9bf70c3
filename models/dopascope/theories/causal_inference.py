"""ANCCR's loop over events (Jeong et al. 2022). Kinds are indexed a, b and c, and j is the event's.

trace E          a fading count of each kind
predecessors M   M[a, b]: the trace of a when b comes
baseline B       the trace of each kind at random moments
contingency C    w F + (1 − w) P, where P = M − B looks back and F = P B[b]/B[a] looks ahead
worth R          R[a, b]: the size of b that a is credited with
adjusted A       C R, less what the recent causes of a have already announced
"""

import math
from typing import NamedTuple

import numpy as np

from dopascope.arrays import Bools, Floats, Ints
from dopascope.compiled import compiled


class Events(NamedTuple):
    """In order of time. The last two kinds are the reward and its omission."""

    kinds: int
    time: Floats
    kind: Ints
    size: Floats
    laser: Floats  # The level that dopamine is held at, or NaN.
    learns: Bools


class Settings(NamedTuple):
    """The first three hold a value for each event."""

    memory_time: Floats
    learning_rate: Floats
    baseline_rate: Floats
    size_rate: float
    prospective_weight: float
    threshold: float
    reward_meaning: float
    min_rate: float
    time_step: float


@compiled
def infer(events: Events, settings: Settings) -> tuple[Floats, Floats]:
    """Dopamine [event], and P, F, C and F R of each kind with the reward as [event, 4, kind]."""
    n, count, s = events.kinds, len(events.time), settings
    reward, omission = n - 2, n - 1
    trace, recency, met = np.zeros(n), np.zeros(n), np.zeros(n)
    sample, baseline = np.zeros(n), np.zeros(n)
    predecessors, worth = np.zeros((n, n)), np.zeros((n, n))
    contingency, adjusted = np.zeros((n, n)), np.zeros((n, n))
    is_target, counted = np.zeros(n, np.bool_), np.zeros(count, np.bool_)
    is_target[reward] = s.reward_meaning > s.threshold
    dopamine, inside = np.zeros(count), np.zeros((count, 4, n))
    is_expected, last_time, unsampled = False, 0.0, 0

    def compare(i: int) -> None:
        """C, from how much more often than chance a comes before b."""
        w = s.prospective_weight
        for a in range(n):
            per_a = 1 / baseline[a] if baseline[a] >= s.min_rate * s.memory_time[i] else 0.0
            for b in range(n):
                both_met = 1.0 if met[a] * met[b] else 0.0
                back = both_met * (predecessors[a, b] - baseline[a])
                contingency[a, b] = w * (back * baseline[b] * per_a) + (1 - w) * back
                worth[a, b] *= both_met
            back = predecessors[a, reward] - baseline[a] if met[a] * met[reward] else 0.0
            ahead = back * baseline[reward] * per_a
            inside[i, 0, a], inside[i, 1, a] = back, ahead
            inside[i, 2, a], inside[i, 3, a] = contingency[a, reward], ahead * worth[a, reward]

    def causes(c: int, a: int) -> bool:
        return bool(c != a and contingency[c, a] > s.threshold)

    def adjust(j: int) -> None:
        """A, in place and in the order of the kinds, as the authors have it."""
        for b in range(n):
            adjusted[j, b] = 0
        for a in range(n):
            for b in range(n):
                adjusted[a, b] = contingency[a, b] * worth[a, b]
            for c in range(n):
                if causes(c, a):
                    for b in range(n):
                        adjusted[a, b] -= recency[c] * adjusted[c, b]

    def credit(j: int, size: float, released: float) -> None:
        """R follows j's size. After a dip, j's causes share the blame instead."""
        blame = 0.0
        for c in range(n):
            if released >= 0:
                worth[c, j] += s.size_rate * (size - worth[c, j])
            elif causes(c, j):
                blame += recency[c] / met[c]
        for c in range(n):
            if blame and causes(c, j):
                worth[c, j] *= 1 - s.size_rate * recency[c] / met[c] / blame

    def sample_until_next(i: int, unsampled: int) -> int:
        """B follows the traces at each multiple of Δ, which is a geometric series."""
        first = math.ceil(events.time[i] / s.time_step - 1e-6)
        samples = math.ceil(events.time[i + 1] / s.time_step - 1e-6) - first
        repeats, rate = max(samples, 1), s.baseline_rate[i]
        log_fade, log_kept = -s.time_step / s.memory_time[i], math.log1p(-rate)
        apart = -abs(log_fade - log_kept)
        series = math.expm1(repeats * apart) / math.expm1(apart) if apart else float(repeats)
        series *= math.exp((repeats - 1) * max(log_fade, log_kept))
        fade, kept = math.exp(log_fade), math.exp(repeats * log_kept)
        faded = math.exp((repeats - 1) * log_fade)
        for a in range(n):
            sample[a] *= fade
        while samples and unsampled <= i:
            age = first * s.time_step - events.time[unsampled]
            sample[events.kind[unsampled]] += counted[unsampled] * math.exp(-age / s.memory_time[i])
            unsampled += 1
        for a in range(n):
            baseline[a] = kept * baseline[a] + rate * series * sample[a]
            sample[a] *= faded
        return unsampled

    for i in range(count):
        j, size, learns = events.kind[i], events.size[i], events.learns[i]
        if j == omission and not is_expected:
            adjusted[:] = 0
            dopamine[i] = 0.0 if math.isnan(events.laser[i]) else events.laser[i]
            inside[i] = inside[i - 1]
            last_time = events.time[i]  # As in the authors' code, no trace fades over this gap.
        else:
            fade = math.exp(min(last_time - events.time[i], 0) / s.memory_time[i])
            for a in range(n):
                trace[a] = fade * trace[a] + (learns and a == j)
                recency[a] = 1 if a == j else fade * recency[a]
                if learns and is_target[j]:
                    predecessors[a, j] += s.learning_rate[i] * (trace[a] - predecessors[a, j])
            met[j] += learns
            counted[i], last_time = learns, events.time[i]
            compare(i)
            own_worth, worth[j, j] = worth[j, j], size
            adjust(j)
            for b in range(n):
                dopamine[i] += adjusted[j, b] if is_target[b] else 0.0
            if not math.isnan(events.laser[i]):
                dopamine[i] = events.laser[i]
            if learns:
                for c in range(n):
                    is_expected |= j == reward and causes(c, j)
                if j == omission:
                    worth[j, reward], is_target[j] = worth[reward, reward], True
                is_target[j] |= dopamine[i] + s.reward_meaning * (j == reward) > s.threshold
                credit(j, size, dopamine[i])
            else:
                worth[j, j] = own_worth
        if learns and i + 1 < count:
            unsampled = sample_until_next(i, unsampled)
    return dopamine, inside
