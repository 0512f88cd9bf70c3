"""Rules that learn once a trial, from which cues came (x) and the reward (r).

Runs lie along the last axis, so that each trial is a few long vector sums.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from dopascope.arrays import Floats, Ints
from dopascope.conditioning.protocol import Parameters
from dopascope.design import Schedule


@dataclass(frozen=True, eq=False)
class Course:
    """What any rule did in one group. The response is the reward that it predicted."""

    weights: Floats  # [trial + 1, cue, run]: at the start, then after each trial
    response: Floats  # [trial, run]
    delta: Floats  # [trial, run]
    delta_in_time: Floats | None = None  # [trial, step] of the first run, for TD


def shared_error(schedule: Schedule, cues: tuple[str, ...], params: Parameters) -> Course:
    """w_i ← w_i + ε_i x_i (r − Σ_j w_j x_j): Rescorla-Wagner, Dayan & Abbott's equation 9.2."""
    order = _distinct_orders(schedule)
    rates = _rates(schedule, cues, params)
    return _follow_error(schedule, cues, order, _by_trial(rates, order))


def separate_errors(schedule: Schedule, cues: tuple[str, ...], params: Parameters) -> Course:
    """w_i ← w_i + ε_i x_i (r − w_i). The δ reported is the mean of the present cues' errors."""
    present, rates = _present(schedule, cues), _rates(schedule, cues, params)
    order, reward = _distinct_orders(schedule), schedule.reward.T
    weights = np.zeros((len(order) + 1, len(cues), reward.shape[1]))
    for gain, paid, before, after in zip(
        _by_trial(rates, order), reward, weights, weights[1:], strict=False
    ):
        np.add(before, gain * (paid - before), out=after)
    response = np.einsum("tcn,ctn->tn", weights[:-1], present[:, order])
    return Course(weights, response, reward - response / present.sum(axis=0).clip(1)[order])


def kalman_filter(schedule: Schedule, cues: tuple[str, ...], params: Parameters) -> Course:
    """w ← w + k (r − w·x), where the gain k follows each weight's uncertainty."""
    order = _distinct_orders(schedule)
    return _follow_error(schedule, cues, order, _kalman_gains(schedule, order, cues, params))


def _kalman_gains(
    schedule: Schedule, order: Ints, cues: tuple[str, ...], params: Parameters
) -> Iterable[Floats]:
    """C ← C + qI;  k = Cx/(xᵀCx + σ²);  C ← C − k xᵀC. Salience scales a cue's C₀ and q."""
    learns = ~schedule.is_probe
    present = _present(schedule, cues) * learns
    salience = params.salience_of(cues)[:, None]
    drift = params.drift_variance * salience * learns
    covariance = np.zeros((len(cues), len(cues), order.shape[1]))
    variance = np.einsum("iin->in", covariance)  # A view of the diagonal.
    variance += params.prior_variance * salience
    for seen, wander in zip(_by_trial(present, order), _by_trial(drift, order), strict=True):
        variance += wander
        spread = np.einsum("ijn,jn->in", covariance, seen)
        gain = spread / (np.einsum("in,in->n", spread, seen) + params.noise_variance)
        covariance -= gain[:, None] * spread
        yield gain


def _follow_error(
    schedule: Schedule, cues: tuple[str, ...], order: Ints, gains: Iterable[Floats]
) -> Course:
    """w ← w + gain × (r − w·x), with a gain [cue, run] for each trial."""
    # One block for all results: with many runs, fresh memory costs more than the sums do.
    block = np.empty((len(order) + 1, len(cues) + 2, len(schedule.order)))
    weights, response, delta = block[:, :-2], block[:-1, -2], block[:-1, -1]
    weights[0] = 0
    delta[:] = schedule.reward.T
    present = _by_trial(_present(schedule, cues), order)
    for seen, gain, predicted, error, before, after in zip(
        present, gains, response, delta, weights, weights[1:], strict=False
    ):
        np.einsum("cn,cn->n", before, seen, out=predicted)
        error -= predicted
        np.multiply(gain, error, out=after)
        after += before
    return Course(weights, response, delta)


def _distinct_orders(schedule: Schedule) -> Ints:
    """Trial types as [trial, run]. Unless a phase is shuffled, one run stands for all."""
    shuffled = any(phase.shuffled for phase in schedule.group.phases)
    return np.ascontiguousarray((schedule.order if shuffled else schedule.order[:1]).T)


def _by_trial(table: Floats, order: Ints) -> Iterable[Floats]:
    """A table [cue, trial type] as [cue, run] for each trial in turn."""
    if order.shape[1] == 1:
        return iter(table.T[order[:, 0], :, None])
    # A trial at a time stays in the processor's cache, and "wrap" skips a bounds check.
    return (table.take(kinds, axis=1, mode="wrap") for kinds in order)


def _present(schedule: Schedule, cues: tuple[str, ...]) -> Floats:
    """x as [cue, trial type]."""
    return np.array([[cue in trial.cues for trial in schedule.types] for cue in cues], dtype=float)


def _rates(schedule: Schedule, cues: tuple[str, ...], params: Parameters) -> Floats:
    """ε_i x_i as [cue, trial type], and 0 on a probe."""
    rates = params.learning_rate * params.salience_of(cues)
    return rates[:, None] * _present(schedule, cues) * ~schedule.is_probe
