"""Belief-state TD: the animal infers whether a trial is under way, and learns on that belief.

A trial is open from its first event until just before its last. The hidden state is "waiting" or,
while a trial is open, the last observation and the steps since it. The belief is then one number.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dopascope import common
from dopascope.arrays import Bools, Floats, Ints
from dopascope.compiled import compiled
from dopascope.experience import NO_TRIAL, Experience
from dopascope.experience.queries import training_phase
from dopascope.features import Features, Lines
from dopascope.theories import continuous_td
from dopascope.theories.continuous_td import ERROR, Code, Horizon, Rate, Stimuli, distinct_sorted
from dopascope.theories.serial_compound import SerialCompound
from dopascope.theories.theory import Quantity, Size


class Likelihoods(NamedTuple):
    """For each observation, which is all that happens on one step, and for the wait before it.

    z is 1 if a trial is open afterwards. A last, empty observation ends the experience.
    """

    step: Ints
    if_open: Floats  # [observation, z]: P(it, z | the last observation, the steps since)
    if_waiting: Floats  # [observation, z]: P(it, z | waiting)
    silence_if_waiting: Floats  # [observation]: P(nothing | waiting)
    silence_if_open: Floats  # [row, steps since the last observation]: P(nothing | open)
    row: Ints  # [observation]
    has_cue: Bools  # [observation]


class BeliefState(SerialCompound):
    key = "belief"
    title = "Belief-state TD"
    citation = "Starkweather, Babayan, Uchida & Gershman (2017)"
    about = (
        "Dopamine is the error in predicted reward, but the animal is unsure whether a trial is "
        "still under way. Its clock counts only as far as it believes so, which is $q$."
    )
    equation = rf"{ERROR}, \quad x = (q \cdot \text{{clock}},\; 1 - q)"
    told = (
        "Each phase's statistics, from its first moment: how often each event follows the last, "
        "and when. So its extinction is instant. Probes are judged by the training before them."
    )

    learning_rate: Rate = common.learning_rate(0.1)
    discount_time: Horizon = continuous_td.discount_time(9.9)

    def code(self, stimuli: Stimuli, experience: Experience) -> Code:
        belief = infer(count(experience, self.time_step))
        changes = np.flatnonzero(belief[1:] != belief[:-1]) + 1
        ends = distinct_sorted(np.sort(np.append(stimuli.ends, changes), kind="stable"))
        clock, waiting = self.lines(stimuli)
        # The clock is left out where nothing is believed open, which is most of the time.
        on = belief[clock.onset] > 0
        lines = Lines(
            onset=np.append(clock.onset[on], 0),
            end=np.append(clock.end[on], ends[-1]),
            first=np.append(clock.first[on], waiting),
            reach=np.append(np.full(on.sum(), clock.reach), 0),
        )
        features = Features.of_lines(ends, waiting + 1, lines)
        q = belief[ends[features.step - 1]]
        features = replace(features, amplitude=np.where(features.first == waiting, 1 - q, q))
        shown = Quantity("Belief in a trial", ["q"], belief[ends[:-1], None], "step")
        return Code(features, inside=(("belief", shown),))

    def cost(self, size: Size) -> float:
        return 2 * super().cost(size) + 100 * size.events


def count(experience: Experience, time_step: float) -> Likelihoods:
    """How often each observation follows each state, in each phase's own training."""
    seen = experience.kind <= len(experience.cues)
    step, kind, trial = (
        each[seen] for each in (experience.step_of(time_step), experience.kind, experience.trial)
    )
    firsts = np.flatnonzero(np.diff(step, prepend=-1))
    last_step = np.zeros(len(experience.learns) + 1, dtype=np.int64)
    last_step[trial] = step
    last_step[NO_TRIAL] = 0
    open_until = np.maximum.accumulate(last_step[trial])[np.diff(step, append=-1) != 0]
    is_open = np.append(open_until > step[firsts], False)
    present = np.zeros((len(firsts) + 1, len(experience.cues) + 1), dtype=np.bool_)
    present[np.searchsorted(step[firsts], step), kind] = True
    packed = np.packbits(present, axis=1)
    observation = _numbered(packed.view(f"S{packed.shape[1]}")[:, 0])
    phase, counts = (
        np.append(each, each[-1:] if len(firsts) else 0)
        for each in (column[seen][firsts] for column in training_phase(experience))
    )

    at = np.append(step[firsts], experience.steps(time_step))
    silence = np.diff(at, prepend=-1) - 1
    was_open, kinds = np.roll(is_open, 1), observation.max() + 1
    opened, waited = 1.0 * (counts & was_open), 1.0 * (counts & ~was_open)
    row = _numbered(phase * kinds + np.roll(observation, 1))
    lags = int(silence[opened > 0].max(initial=0)) + 2
    place = row * lags + silence.clip(max=lags - 1)
    ended = np.bincount(place, opened, (row.max() + 1) * lags).reshape(-1, lags)
    reached = ended[:, ::-1].cumsum(axis=1)[:, ::-1]
    silent = np.bincount(phase, waited * silence)
    waited[-1] = 0  # The end is no observation.
    waits = (silent + np.bincount(phase, waited)).clip(1)

    def tally(state: Ints, weight: Floats) -> Floats:
        """How often each observation came in its state, as [observation, z]."""
        pair = _numbered(state * kinds + observation)
        tallies = np.zeros((pair.max() + 1, 2))
        np.add.at(tallies, (pair, 1 * is_open), weight)
        return tallies[pair]

    return Likelihoods(
        step=at,
        if_open=tally(place, opened) / reached.ravel()[place, None].clip(1),
        if_waiting=tally(phase, waited) / waits[phase, None],
        silence_if_waiting=(silent / waits)[phase],
        silence_if_open=(reached - ended) / reached.clip(1),
        row=row,
        has_cue=np.asarray(present[:, :-1].any(axis=1)),
    )


def _numbered(values: np.ndarray) -> Ints:
    return np.unique(values, return_inverse=True)[1]


@compiled
def infer(given: Likelihoods) -> Floats:
    """q = P(open) after each step, by Bayes' rule."""
    belief = np.zeros(given.step[-1])
    q, start, is_guess = 0.0, 0, False
    for i, step in enumerate(given.step):
        for lag in range(step - start):
            if q == 0:
                break
            if not is_guess:
                known = lag < given.silence_if_open.shape[1]
                still_open = q * given.silence_if_open[given.row[i], lag] if known else 0.0
                waiting = (1 - q) * given.silence_if_waiting[i]
                q = still_open / (still_open + waiting) if still_open else 0.0
            belief[start + lag] = q
        if step == len(belief):
            break
        for prior in (q, 0.0):
            closed = prior * given.if_open[i, 0] + (1 - prior) * given.if_waiting[i, 0]
            opened = prior * given.if_open[i, 1] + (1 - prior) * given.if_waiting[i, 1]
            if closed + opened:
                break
        # A probe's cue that training never showed is taken to open a trial, until the next event.
        is_guess = closed + opened == 0 and given.has_cue[i]
        q = opened / (closed + opened) if opened else 1.0 * is_guess
        belief[step], start = q, step + 1
    return belief
