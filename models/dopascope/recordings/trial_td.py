"""TD(λ) on isolated trials, from a naive or a trained start: the model of the Recordings page."""

import math
from typing import cast
from weakref import WeakKeyDictionary

import numpy as np
from scipy.linalg import solve

from dopascope import td_learning
from dopascope.arrays import Floats, discounted_sum, fading_sum
from dopascope.experience import Experience
from dopascope.representations import Representation
from dopascope.td_learning import Episodes
from dopascope.theories import Signals, Theory

# Microstimuli overlap so much that some mixtures of them would take for ever to learn. A trained
# animal has learned those that are at least this strong, relative to the average.
_WEAKEST_LEARNED = 1e-3
# A fit runs one experience many times. An entry goes when its experience does.
_EPISODES: WeakKeyDictionary[Experience, dict[object, Episodes]] = WeakKeyDictionary()


class TrialTD(Theory):
    listed = False  # It cannot run in continuous time.

    code: Representation
    time_step: float
    learning_rate: float = 0.1
    trace_decay: float = 0.9
    discount_time: float = 6.0
    pretraining: tuple[int, ...] = ()
    """How often a trained animal has met each of the experience's kinds of trial."""

    def run(self, experience: Experience) -> Signals:
        known, key = _EPISODES.setdefault(experience, {}), (self.code, self.time_step)
        if key not in known:
            known[key] = self.code.episodes(experience, self.time_step, delay=1)[0]
        discount = math.exp(-self.time_step / self.discount_time)
        learning = td_learning.learn(
            known[key],
            experience.order,
            self.learning_rate,
            discount,
            self.trace_decay,
            start=self._trained_weights(known[key], discount) if self.pretraining else 0.0,
        )
        delta = learning.delta[0]
        if learning.diverged:
            delta = np.pad(delta, ((0, experience.order.size - len(delta)), (0, 0)))
        return Signals(
            at_events=experience.at_events(delta, self.time_step, delay=1),
            delta_in_time=delta,
            time_step=self.time_step,
            diverged=learning.diverged,
        )

    def _trained_weights(self, episodes: Episodes, discount: float) -> Floats:
        """The weights at which the pretraining trials teach nothing more, on average."""
        features, counts = episodes.features, np.array(self.pretraining)
        _, steps, size = features.shape
        if self.code.code == "delay-line":
            # Each weight is read at one step of a trial, so it is the mean return from there.
            returns = discounted_sum(episodes.reward, discount).ravel()[features.step]
            times = counts[features.step // steps]
            visits = np.bincount(features.first, times, size)
            return cast(Floats, np.bincount(features.first, times * returns, size) / visits.clip(1))

        # Σ e(t) δ(t) = 0 over all steps, where δ is linear in the weights.
        pull, taught = np.zeros((size, size)), np.zeros(size)
        for kind in np.flatnonzero(counts).tolist():
            by_weight = features.matrix(kind).T
            traces = fading_sum(by_weight, discount * self.trace_decay)
            taught += counts[kind] * traces @ episodes.reward[kind]
            pull -= counts[kind] * traces @ td_learning.value_change(by_weight, discount).T
        if not pull.any():
            return np.zeros(size)
        return solve(pull + _WEAKEST_LEARNED * pull.trace() / size * np.eye(size), taught)
