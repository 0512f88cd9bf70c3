"""A design under TD: the engine's trials, with a delay line for each cue."""

from itertools import accumulate

import numpy as np

from dopascope import engine
from dopascope.conditioning.protocol import Parameters
from dopascope.conditioning.rules import Course
from dopascope.conditioning.timing import Timing
from dopascope.design import Schedule, parse


def temporal_difference(schedule: Schedule, cues: tuple[str, ...], params: Parameters) -> Course:
    """A cue's weight is its first lag's: the value that its onset brings.

    The response is v as the last cue comes on, and a trial's δ is δ when its reward is due.
    """
    timing = Timing.of(parse(params.design))
    lags = [timing.lags(schedule.group, cue) for cue in cues]
    *firsts, size = accumulate(lags, initial=0)
    rule = engine.Rule(params.learning_rate, params.discount, params.trace_decay)
    salience = np.repeat(params.salience_of(cues), lags)

    maps, readings = [], []
    for trial in schedule.types:
        lines = tuple(
            engine.Line(firsts[cues.index(cue)], onset, timing.line_length(onset))
            for cue, onset in timing.onsets(trial).items()
        )
        due = timing.reward_step(trial)
        reward = np.zeros(timing.steps)
        reward[due] = trial.amount or 0.0
        kind = engine.Trial(engine.DelayLines(size, lines), reward, learns=not trial.probe)
        value = np.append(kind.feature_matrix()[timing.last_cue], 0)
        paid = engine.trial_map(kind, rule, salience)
        for mapped in (_without_reward(paid), paid):
            maps.append(mapped)
            readings.append((value, mapped.delta[due]))

    order = schedule.outcome_order
    history = engine.weight_history(maps, order[0] if len(order) == 1 else order)
    history = history.reshape(len(order), -1, size + 1)
    before = history[:, :-1]
    read = np.empty((*order.shape, 2))
    delta_in_time = np.empty((order.shape[1], timing.steps))
    for index, (mapped, reading) in enumerate(zip(maps, readings, strict=True)):
        met = order == index
        read[met] = before[met] @ np.transpose(reading)
        delta_in_time[met[0]] = before[0, met[0]] @ mapped.delta.T
    response, delta = read.T
    return Course(history.transpose(1, 2, 0)[:, firsts], response, delta, delta_in_time)


def _without_reward(paid: engine.TrialMap) -> engine.TrialMap:
    """The reward enters a map only through its constant term."""
    delta, weights = paid.delta.copy(), paid.weights.copy()
    delta[:, -1] = weights[:-1, -1] = 0
    return engine.TrialMap(delta, weights)
