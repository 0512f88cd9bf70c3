"""TD(λ) with linear features: the one kernel behind every theory that steps through time.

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
from dopascope.compiled import compiled
from dopascope.experience import NO_TRIAL, Experience
from dopascope.features import Features

# A fainter trace is 0, which keeps it clear of slow, subnormal numbers.
_FAINTEST = 1e-150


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
        _step_through(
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


@compiled
def _step_through(
    features: tuple[Ints, Ints, Floats, Ints, Floats],
    stretches: tuple[Ints, Ints, Ints],
    reward: Floats,
    learns: Bools,
    clamp: Floats,
    order: Ints,
    rules: Floats,
    salience: Floats,
    watch: Ints,
    layout: tuple[bool, bool],
    results: tuple[Floats, Floats, Floats, Floats],
) -> None:
    bounds, first, amplitude, row, basis = features
    span, moves, step_of = stretches
    recur, isolated = layout
    delta, value, weights, watched = results
    learners, count, steps = delta.shape
    width = np.uint64(basis.shape[1])  # Unsigned indices spare a test for negative ones.
    w, e = np.zeros(len(salience)), np.zeros(len(salience))
    x_w, credit = np.zeros(len(span) + 1), np.zeros(len(span))

    def dot_x(w: Floats, t: int, lag: int) -> float:
        """w·x, `lag` steps into stretch t"""
        total = 0.0
        for k in range(np.uint64(bounds[t]), np.uint64(bounds[t + 1])):
            at, moved = np.uint64(first[k]), np.uint64(min(lag, moves[k]) if lag else 0)
            if width == 1:
                total += amplitude[k] * w[at + moved]
            else:
                dot, shown = 0.0, np.uint64(row[k]) + moved
                for i in range(width):
                    dot += w[at + i] * basis[shown, i]
                total += amplitude[k] * dot
        return total

    def add_x(to: Floats, t: int, lag: int, times: float) -> None:
        """to ← to + times × salience × x"""
        for k in range(np.uint64(bounds[t]), np.uint64(bounds[t + 1])):
            at, moved = np.uint64(first[k]), np.uint64(min(lag, moves[k]) if lag else 0)
            if width == 1:
                to[at + moved] += times * (amplitude[k] * salience[at + moved])
            else:
                scale, shown = times * amplitude[k] * salience[at], np.uint64(row[k]) + moved
                for i in range(width):
                    to[at + i] += scale * basis[shown, i]

    def update(t: int, lag: int, change: float, decay: float) -> None:
        """e ← γλ e + x;  w ← w + change × e"""
        if decay == 0:
            add_x(w, t, lag, change)
        else:
            add_x(e, t, lag, 1.0)
            for i in range(len(w)):
                w[i] += change * e[i]
                e[i] = decay * e[i] if abs(e[i]) > _FAINTEST else 0.0

    def steps_moving(t: int) -> int:
        """After so many steps of stretch t, x no longer changes."""
        most = 0
        for k in range(bounds[t], bounds[t + 1]):
            most = max(most, moves[k])
        return most

    def walk(k: int, lags: int, rate: float, discount: float, error: Floats, value: Floats) -> None:
        """Entry k alone moves along its delay line, and meets no weight that it has changed."""
        x, line, shares = amplitude[k], w[first[k] :], salience[first[k] :]
        for lag in range(lags):
            value[lag] = x * line[lag]
            error[lag] = discount * x * line[lag + 1] - value[lag]
        for lag in range(lags):
            line[lag] += rate * error[lag] * x * shares[lag]

    def wait(t: int, lag: int, rate: float, discount: float, error: Floats, value: Floats) -> None:
        """While x stays as it is, δ = (γ − 1) v, so each step leaves the same share of v."""
        add_x(e, t, lag, 1.0)  # Without traces, e is free to hold x.
        now, total = dot_x(w, t, lag), 0.0
        kept = 1 + rate * (discount - 1) * dot_x(e, t, lag)
        add_x(e, t, lag, -1.0)
        for step in range(lag, len(error)):
            error[step], value[step] = (discount - 1) * now, now
            now, total = kept * now, total + error[step]
        add_x(w, t, lag, rate * total)

    for learner in range(learners):
        good, bad = rules[learner, 0], rules[learner, 1]
        discount, decay = rules[learner, 2], rules[learner, 3]
        w[:] = weights[learner]
        for n in range(count + 1):
            for place in range(len(watch)):
                watched[learner, n, place] = w[watch[place]]
            if n == count:
                break
            zero = order[learner, n] * len(span)

            if not recur:
                # No weight is read after it changes, so each step can take its credit afterwards,
                # c(t) = ε δ(t) + γλ c(t+1), which spares a pass over all traces at every step.
                taps = range(np.uint64(bounds[zero]), np.uint64(bounds[zero + steps]))
                x_w[:] = 0
                for k in taps:
                    x_w[np.uint64(step_of[k] - zero)] += amplitude[k] * w[np.uint64(first[k])]
                for step in range(steps):
                    at = np.uint64(zero + step)
                    error = reward[at] + discount * x_w[step + 1] - x_w[step]
                    error = error if np.isnan(clamp[at]) else clamp[at]
                    credit[step] = (good if error > 0 else bad) * error if learns[at] else 0.0
                    delta[learner, n, step], value[learner, n, step] = error, x_w[step]
                for step in range(steps - 1 if decay else 0, 0, -1):
                    credit[step - 1] += decay * credit[step]
                for k in taps:
                    at = np.uint64(first[k])
                    w[at] += credit[np.uint64(step_of[k] - zero)] * amplitude[k] * salience[at]
                continue

            e[:] = 0
            for step in range(steps if isolated else 0):
                value[learner, n, step] = dot_x(w, zero + step, 0)
            step, errors, values = 0, delta[learner, n], value[learner, n]
            for t in range(zero, zero + len(span)):
                last = span[t - zero] - 1
                if last:
                    teaches, moving, walked = learns[max(t - 1, 0)], last, 0
                    own_errors, own_values = errors[step : step + last], values[step : step + last]
                    if decay == 0 and good == bad:
                        moving = min(steps_moving(t), last)
                        if width == 1 and bounds[t + 1] == bounds[t] + 1:
                            walk(
                                bounds[t], moving, good * teaches, discount, own_errors, own_values
                            )
                            walked = moving
                    for lag in range(walked, moving):
                        now = dot_x(w, t, lag)
                        error = discount * dot_x(w, t, lag + 1) - now
                        update(t, lag, (good if error > 0 else bad) * error * teaches, decay)
                        errors[step + lag], values[step + lag] = error, now
                    if moving < last:
                        wait(t, moving, good * teaches, discount, own_errors, own_values)
                    step += last
                now = dot_x(w, t, last)
                later = dot_x(w, t + 1, 0) if t + 1 < zero + len(span) else 0.0
                error = reward[t] + discount * later - now
                error = error if np.isnan(clamp[t]) else clamp[t]
                update(t, last, (good if error > 0 else bad) * error * learns[t], decay)
                errors[step] = error
                if not isolated:
                    values[step] = now
                step += 1
        weights[learner] = w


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
