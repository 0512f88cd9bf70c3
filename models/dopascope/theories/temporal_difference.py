"""TD(λ) within isolated trials, with a delay line for each cue."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from dopascope import common, td_learning
from dopascope.arrays import Floats, Ints, sound_rows
from dopascope.experience import NO_TRIAL, Experience
from dopascope.representations import Representation
from dopascope.theories import salience as saliences
from dopascope.theories.salience import LearningRate, Salience
from dopascope.theories.theory import Search, Size
from dopascope.theories.trial_theory import TrialSignals, TrialTheory, Wording, is_implausible

TIME_STEP = 0.1
# From a cue to its reward, in the conditioning lesson.
_USUAL_STEPS = 5
# Animals are run a batch at a time, since most of δ and v is dropped.
_BATCH_CELLS = 500_000


class TemporalDifference(TrialTheory):
    key = "td"
    title = "TD"
    citation = "Sutton & Barto (1990)"
    about = (
        "Each cue has a weight for each step since its onset, and a better prediction teaches as "
        "a reward does. The weight drawn is the first, the value that the cue's onset brings."
    )
    equation = r"\delta(t) = r(t) + \gamma v(t+1) - v(t)"
    wording = Wording("v(t) − γv(t+1)", "at onset", "when due", "TD's when the reward is due")
    tells_time = True

    learning_rate: LearningRate = common.learning_rate(0.05)
    salience: Salience = saliences.salience_parameter()
    discount: Annotated[float, Search(0.8, 1)] = common.discount(1.0)
    trace_decay: Annotated[float, Search(0, 1)] = common.trace_decay(0.0)

    def run(self, experience: Experience) -> TrialSignals:
        """The response is v as the last cue comes on, and a trial's δ is δ at its outcome."""
        if experience.isolated:
            return self._run_isolated(experience)
        trials, rows = experience.cut(lead=TIME_STEP)
        signals = self._run_isolated(trials)
        at_events = np.where(experience.trial == NO_TRIAL, experience.size, np.nan)
        at_events[rows] = signals.at_events
        return replace(signals, at_events=at_events, delta_in_time=None, time_step=None)

    def _run_isolated(self, experience: Experience) -> TrialSignals:
        episodes, weights_of = Representation().episodes(experience, TIME_STEP)
        _, steps, size = episodes.features.shape
        levels, salience = saliences.salience_of(self.salience, experience.cues), np.ones(size)
        seen = [at for at, cue in enumerate(experience.cues) if cue in weights_of]
        lines = [weights_of[experience.cues[at]] for at in seen]
        for line, level in zip(lines, levels[seen], strict=True):
            salience[line] = level
        cued, due = _last_steps(experience)

        animals, trials = experience.order.shape
        weights = np.zeros((trials + 1, len(levels), animals))
        response, delta = np.empty((2, trials, animals))
        batch, sound = max(_BATCH_CELLS // max(trials * steps, 1), 1), trials
        for first in reversed(range(0, animals, batch)):
            some = slice(first, first + batch)
            learning = td_learning.learn(
                episodes,
                experience.order[some],
                self.learning_rate,
                self.discount,
                self.trace_decay,
                salience=salience,
                watch=np.array([line.start for line in lines], dtype=np.int64),
            )
            sound = min(sound, learning.delta.shape[1])
            order = experience.order[some, :sound]
            weights[: sound + 1, seen, some] = learning.watched[:, : sound + 1].transpose(1, 2, 0)
            response[:sound, some] = _at(learning.value, cued[order])
            delta[:sound, some] = _at(learning.delta, due[order])

        sound = min(sound, sound_rows(weights[1:]))
        weights, in_time = weights[: sound + 1], learning.delta[0, :sound].copy()
        swings = sound < trials or is_implausible(weights, experience)
        return TrialSignals(
            at_events=experience.at_events(in_time, TIME_STEP),
            delta_in_time=in_time,
            time_step=TIME_STEP,
            weights=weights,
            response=response[:sound],
            delta=delta[:sound],
            diverged=sound < trials,
            warning=saliences.overshoot(self.learning_rate * levels, experience, 1)
            if swings
            else None,
        )

    def advice(self, trials: int) -> str:
        """Without traces, the error moves back ε steps a trial."""
        arrives = trials * self.learning_rate >= _USUAL_STEPS * (1 - self.trace_decay)
        return "" if arrives else "TD may need more trials, or a larger λ, to reach the cue"

    def cost(self, size: Size) -> float:
        return size.steps * (2 + size.cues)


def _last_steps(experience: Experience) -> tuple[Ints, Ints]:
    """For each kind of trial, the step of its last cue, and that of its last outcome."""
    last = np.zeros((2, len(experience.learns)), dtype=np.int64)
    np.maximum.at(last, (1 - experience.is_cue, experience.trial), experience.step_of(TIME_STEP))
    return last[0], last[1]


def _at(values: Floats, step: Ints) -> Floats:
    """From [animal, trial, step], the step [animal, trial] of each, as [trial, animal]."""
    return np.take_along_axis(values[:, : step.shape[1]], step[..., None], axis=2)[..., 0].T
