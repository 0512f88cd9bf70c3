"""TD(λ) with linear features, for every theory that steps through time.

    v(t) = w·x(t)
    δ(t) = r(t) + γ v(t+1) − v(t)       both from the current weights; v = 0 past an episode's end
    e ← γλ e + x(t);  w ← w + ε δ(t) e  at every step; e = 0 as an episode starts

Dayan & Abbott, *Theoretical Neuroscience*, section 9.2. An episode is one isolated trial, or all
of a continuous experience. Features that start a step after their event put δ on the event's step.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from dopascope import trial_maps
from dopascope.arrays import (
    RUNAWAY,
    Bools,
    Floats,
    Ints,
    fading_sum,
    largest,
    sound_rows,
)
from dopascope.experience import NO_TRIAL, Experience
from dopascope.features import Features
from dopascope.td_kernel import step_through


@dataclass(frozen=True, eq=False)
class Episodes:
    """Each kind of episode, with arrays as [episode, step]. Unless NaN, `clamp` replaces δ.

    If the features come in stretches, so do these arrays. Each speaks of its stretch's last step.
    """

    features: Features
    reward: Floats
    learns: Bools | bool = True
    clamp: Floats | None = None
    isolated: bool = True

    @classmethod
    def of(cls, experience: Experience, time_step: float, features: Features) -> Self:
        """Rewards, lasers and probes on the features' steps. A probe lasts until the next trial."""
        shape = features.shape[:2]
        stretch = np.searchsorted(features.span.cumsum(), experience.step_of(time_step), "right")
        at = (experience.trial * experience.isolated, stretch)
        reward, clamp = np.zeros(shape), None
        np.add.at(reward, at, experience.size)
        if experience.laser_adds is not None:
            np.add.at(reward, at, experience.laser_adds)
        if experience.laser_clamps is not None:
            clamp = np.full(shape, np.nan)
            np.fmax.at(clamp, at, experience.laser_clamps)
        learns = experience.learns[:, None] if experience.isolated else np.ones(shape, np.bool_)
        if not experience.isolated and not experience.learns.all():
            inside = experience.trial != NO_TRIAL
            spans = np.diff(at[1][inside], prepend=0, append=shape[1])
            learns[0] = np.append(True, experience.learns[experience.trial[inside]]).repeat(spans)
        return cls(features, reward, learns, clamp, experience.isolated)


@dataclass(frozen=True, eq=False)
class Learning:
    """What each learner did. v is as an isolated trial starts, or else as each step comes.

    If δ passes `RUNAWAY`, isolated trials stop before that one, and a continuous run turns to NaN.
    """

    delta: Floats  # [learner, episode, step]
    value: Floats  # [learner, episode, step]
    weights: Floats  # [learner, weight], at the end
    watched: Floats  # [learner, episode + 1, watched weight]: at the start, then after each
    diverged: bool = False

    @cached_property
    def largest_error(self) -> float:
        return largest(self.delta)


def learn(
    episodes: Episodes,
    order: Ints,
    learning_rate: Floats | float,
    discount: Floats | float = 1.0,
    trace_decay: Floats | float = 0.0,
    *,
    optimism: Floats | float = 0.5,
    salience: Floats | float = 1.0,
    start: Floats | float = 0.0,
    watch: Ints | None = None,
) -> Learning:
    """Run the episodes in `order`, which is [episode] or [learner, episode].

    Learners may differ in their order, ε, γ, λ and optimism τ: the rate is 2τε when δ > 0, and
    2(1 − τ)ε otherwise. `salience` scales ε, and `start` gives w, for each weight.
    """
    features, order = episodes.features, np.atleast_2d(order)
    kinds, _, size = features.shape
    watch = np.arange(0) if watch is None else np.arange(size)[watch]
    if order.size and not 0 <= order.min() <= order.max() < kinds:
        raise IndexError(f"order should number the episodes from 0 to {kinds - 1}")
    good, bad = 2 * learning_rate * optimism, 2 * learning_rate * (1 - optimism)
    settings = good, bad, discount, discount * trace_decay
    rules = np.empty((np.broadcast(np.empty(len(order)), *settings).size, len(settings)))
    for column, setting in zip(rules.T, settings, strict=True):
        column[:] = setting
    learners = _Learners(episodes, rules, np.full(size, salience, dtype=np.float64), watch)

    learning = learners.run(order, start)
    if learning.largest_error < RUNAWAY:
        return learning
    if episodes.isolated:
        sound = sound_rows(learning.delta.swapaxes(0, 1))
        return replace(learners.run(order[:, :sound], start), diverged=True)
    lost = np.logical_or.accumulate(~(np.abs(learning.delta) < RUNAWAY), axis=-1)
    learning.delta[lost] = learning.value[lost] = np.nan
    return replace(learning, diverged=True)


class _Learners(NamedTuple):
    episodes: Episodes
    rules: Floats  # [learner, ε after good news | ε after bad news | γ | γλ]
    salience: Floats
    watch: Ints

    def run(self, order: Ints, start: Floats | float) -> Learning:
        episodes, (_, steps, size) = self.episodes, self.episodes.features.shape
        start = np.full((len(self.rules), size), start, dtype=np.float64)
        is_linear = len(self.rules) == 1 and self.rules[0, 0] == self.rules[0, 1]
        if is_linear and episodes.isolated and episodes.clamp is None and episodes.features.recur:
            common = trial_maps.worth_mapping(order[0], steps, size)
            if common is not None:
                with np.errstate(all="ignore"):
                    delta, value, w = trial_maps.repeat(self._trial, order[0], common, start[0])
                return Learning(delta[None], value[None], w[None, -1], w[None, :, self.watch])
        return self._step(order, start, episodes.reward)

    def _trial(self, kind: int, start: Floats, rewarded: bool = True) -> trial_maps.Trials:
        each = self._step(np.array([[kind]]), start, self.episodes.reward * rewarded)
        return trial_maps.Trials(each.delta[:, 0], each.value[:, 0], each.weights)

    def _step(self, order: Ints, start: Floats, reward: Floats) -> Learning:
        episodes, features = self.episodes, self.episodes.features
        shape, by_stretch = (len(start), order.shape[1]), features.shape[:2]
        steps, clamp = int(features.span.sum()), episodes.clamp
        learning = Learning(
            delta=np.empty((*shape, steps)),
            value=np.empty((*shape, steps)),
            weights=start.copy(),
            watched=np.empty((shape[0], shape[1] + 1, len(self.watch))),
        )
        step_through(
            (features.bounds, features.first, features.amplitude, features.row, features.basis),
            (features.span, features.moves, features.step),
            np.full(by_stretch, reward, dtype=np.float64).ravel(),
            np.full(by_stretch, episodes.learns, dtype=np.bool_).ravel(),
            np.full(by_stretch, np.nan if clamp is None else clamp, dtype=np.float64).ravel(),
            np.full(shape, order, dtype=np.int64),
            np.full((len(start), self.rules.shape[1]), self.rules),
            self.salience,
            self.watch,
            (features.recur, episodes.isolated),
            (learning.delta, learning.value, learning.weights, learning.watched),
        )
        return learning


def value_change(value: Floats, discount: float) -> Floats:
    """γ v(t+1) − v(t) along the last axis: δ, but for the reward."""
    change = -value
    change[..., :-1] += discount * value[..., 1:]
    return change


def overlap(features: Features, episode: int, decay: float) -> float:
    """The largest x(t)·e(t). An update moves v(t) by up to ε times this times δ(t)."""
    if features.recur:
        x = features.matrix(episode)
        return float(np.vecdot(x, fading_sum(x.T, decay).T).max())
    inside = features.step // features.shape[1] == episode
    return float(np.bincount(features.step[inside], features.amplitude[inside] ** 2).max(initial=0))
