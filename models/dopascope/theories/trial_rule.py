"""Rules that learn once a trial, from which cues came (x) and the reward (r).

Animals lie along the last axis of every array, so a rule is written once for any number of them.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import ClassVar

import numpy as np

from dopascope.arrays import Bools, Floats, is_sound, sound_rows
from dopascope.experience import NO_TRIAL, Experience
from dopascope.parameters import ParameterError
from dopascope.theories.theory import Quantity, Signals, Theory


class State(SimpleNamespace):
    """What the animals remember: arrays under any names."""


@dataclass(frozen=True, eq=False, kw_only=True)
class TrialSignals(Signals):
    """Every animal's course over trials. A cue's weight is the response to it alone."""

    weights: Floats  # [trial + 1, cue, animal]: at the start, then after each trial
    response: Floats  # [trial, animal]
    delta: Floats  # [trial, animal]


class TrialTheory(Theory):
    """A theory that follows many animals through trials, as the conditioning lesson needs."""

    # If false, doubling every reward does not double the response. The lesson then runs the
    # amounts as written, and scales the results.
    linear: ClassVar[bool] = True
    # Whether a cue that only other groups meet matters, by its absence.
    counts_absent_cues: ClassVar[bool] = False

    @abstractmethod
    def run(self, experience: Experience) -> TrialSignals: ...


class TrialRule(TrialTheory):
    """Write `learn`. Probes, many animals, divergence and dopamine at events come with it."""

    # Arrays of the state to plot, each with its title. Their rows are cues, or else `labels`.
    shown: ClassVar[Mapping[str, str]] = {}

    def start(self, experience: Experience) -> State:
        """Before any trial. The weights w are [cue, animal]."""
        return State(w=np.zeros((len(experience.cues), experience.animals)))

    def predict(self, state: State, x: Floats) -> Floats:
        """The response v [animal] to the cues x [cue, animal], which are 1 if present."""
        v: Floats = np.add.reduce(state.w * x)
        return v

    @abstractmethod
    def learn(self, state: State, x: Floats, r: Floats, v: Floats) -> None:
        """Change the state after a trial with the cues x, the reward r and the response v."""

    def weights(self, state: State, alone: Floats) -> Floats | Sequence[Floats]:
        """The response [cue, animal] to each x of `alone`, which holds one cue each."""
        if type(self).predict is TrialRule.predict:
            w: Floats = state.w
            return w
        return [self.predict(state, x) for x in alone]

    def error(self, x: Floats, r: Floats, v: Floats) -> Floats:
        """δ [trial, animal], which stands for dopamine at the outcome. x is a count of cues."""
        return r - v

    def labels(self, name: str, state: State, cues: Sequence[str]) -> Sequence[str]:
        """What each row of a `shown` array is. A row with an empty label is left out."""
        rows = np.size(getattr(state, name)[..., 0])
        return cues if rows == len(cues) else [f"{name} {row + 1}" for row in range(rows)]

    def overshoot(self, experience: Experience) -> str | None:
        """Why the updates overshoot, if they do."""
        return None

    def run(self, experience: Experience) -> TrialSignals:
        if reason := self.refusal(sorted(set(experience.reward.tolist()))):
            raise ParameterError("rewards", reason)
        order = np.ascontiguousarray(experience.order.T)
        reward, state = experience.reward.take(order), self.start(experience)
        with np.errstate(all="ignore"):
            weights, response, held = self._follow(state, experience, reward)
            delta = self.error(experience.present.sum(axis=0).take(order), reward, response)
            sound = sound_trials(weights, delta)
        response, delta = response[:sound], delta[:sound]
        inside = {}
        for name, values in held.items():
            labels = self.labels(name, state, experience.cues)
            rows = [row for row, label in enumerate(labels) if label]
            curves = values.reshape(len(values), -1)[: sound + 1, rows]
            inside[name] = Quantity(self.shown[name], [labels[row] for row in rows], curves)
        diverged = sound < len(order)
        swings = diverged or is_implausible(weights[: sound + 1], experience)
        return TrialSignals(
            at_events=_at_events(experience, response[:, 0], delta[:, 0]),
            weights=weights[: sound + 1],
            response=response,
            delta=delta,
            inside=inside,
            diverged=diverged,
            warning=self.overshoot(experience) if swings else None,
        )

    def _follow(
        self, state: State, experience: Experience, reward: Floats
    ) -> tuple[Floats, Floats, dict[str, Floats]]:
        """The weights, the responses and the shown arrays over all trials."""
        (trials, animals), cues = reward.shape, len(experience.cues)
        order, present = np.ascontiguousarray(experience.order.T), experience.present
        learns = experience.learns.take(order)
        learners = np.count_nonzero(learns, axis=1).tolist()
        alone = np.broadcast_to(np.eye(cues)[..., None], (cues, cues, animals))
        weights, response = np.empty((trials + 1, cues, animals)), np.empty(reward.shape)
        memory = vars(state)
        held = {name: np.empty((trials + 1, *memory[name].shape[:-1])) for name in self.shown}
        predict, learn, read_weights = self.predict, self.learn, self.weights
        for trial in range(trials + 1):
            weights[trial] = read_weights(state, alone) if cues else 0
            for name, values in held.items():
                values[trial] = memory[name][..., 0]
            if trial == trials:
                break
            x = present.take(order[trial], 1)
            response[trial] = v = predict(state, x)
            if learners[trial] == animals:
                learn(state, x, reward[trial], v)
            elif learners[trial]:
                self._learn_where(learns[trial], state, x, reward[trial], v)
        return weights, response, held

    def _learn_where(self, learns: Bools, state: State, x: Floats, r: Floats, v: Floats) -> None:
        """For a shuffled trial that is a probe to some of the animals."""
        before = {
            name: array.copy()
            for name, array in vars(state).items()
            if np.shape(array)[-1:] == r.shape
        }
        self.learn(state, x, r, v)
        for name, array in before.items():
            setattr(state, name, np.where(learns, getattr(state, name), array))


def sound_trials(weights: Floats, delta: Floats) -> int:
    """How many trials come before any number passes `RUNAWAY`."""
    # An overflow never heals, so the last weights speak for the earlier ones.
    if is_sound(delta) and is_sound(weights[-1]):
        return len(delta)
    return min(sound_rows(weights[1:]), sound_rows(delta))


def is_implausible(weights: Floats, experience: Experience) -> bool:
    """Whether a cue ever predicts over twice the largest reward."""
    most = 2 * np.abs(experience.reward).max(initial=0)
    return bool(max(weights.max(initial=0), -weights.min(initial=0)) > most)


def _at_events(experience: Experience, response: Floats, delta: Floats) -> Floats:
    """The prediction comes with a trial's first cues, and is settled at its first outcome."""
    rows, turn = experience.met
    dopamine, is_cue = experience.size[rows], experience.is_cue[rows]
    sound = (turn != NO_TRIAL) & (turn < len(response))
    time = experience.time[rows]
    onset = np.full(len(response), np.inf)
    cues = np.flatnonzero(sound & is_cue)
    np.minimum.at(onset, turn[cues], time[cues])
    cues = cues[time[cues] == onset[turn[cues]]]
    dopamine[cues] = response[turn[cues]]
    outcomes = np.flatnonzero(sound & ~is_cue)
    settled, first = np.unique(turn[outcomes], return_index=True)
    paid = experience.reward[experience.order[0, settled]]
    dopamine[outcomes[first]] += delta[settled] - paid
    dopamine[turn >= len(response)] = np.nan
    return dopamine
