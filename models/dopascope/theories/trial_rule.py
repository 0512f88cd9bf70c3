"""Rules that learn once a trial, from which cues came (x) and the reward (r).

Animals lie along the last axis of every array, so a rule is written once for any number of them.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np

from dopascope.arrays import Bools, Floats, Ints, is_sound, sound_rows
from dopascope.experience import Experience
from dopascope.parameters import ParameterError
from dopascope.theories import trial_events
from dopascope.theories.theory import Quantity
from dopascope.theories.trial_theory import TrialSignals, TrialTheory, is_implausible

_TRIALS_TRIED = 20
# Cues × animals. Below this, the number of NumPy calls counts for more than their size.
_FEW = 200


class State(SimpleNamespace):
    """What the animals remember: arrays under any names."""


class TrialRule(TrialTheory):
    """Write `learn`. Probes, lasers, many animals, divergence and dopamine come with it."""

    # Arrays of the state to plot, each with its title. Their rows are cues, or else `labels`.
    shown: ClassVar[Mapping[str, str]] = {}
    sees_only_onsets = True

    def start(self, experience: Experience) -> State:
        """Before any trial. The weights w are [cue, animal]."""
        return State(w=np.zeros((len(experience.cues), experience.animals)))

    def predict(self, state: State, x: Floats) -> Floats:
        """The response v [animal] to the cues x [cue, animal], which are 1 if present."""
        few = x.size < _FEW  # Each form of w·x is the quicker in its case.
        v: Floats = np.vecdot(state.w.T, x.T) if few else np.add.reduce(state.w * x)
        return v

    @abstractmethod
    def learn(self, state: State, x: Floats, r: Floats, v: Floats) -> None:
        """Change the state after a trial with the cues x, the reward r and the response v."""

    def weights(self, state: State) -> Floats:
        """A short cut to the response [cue, animal] to each cue alone, for this `predict`."""
        w: Floats = state.w
        return w

    def labels(self, name: str, state: State, cues: Sequence[str]) -> Sequence[str]:
        """What each row of a `shown` array is. A row with an empty label is left out."""
        rows = np.size(getattr(state, name)[..., 0])
        if rows == len(cues):
            return cues
        pairs = [f"{one}→{other}" for one in cues for other in cues]
        return pairs if rows == len(pairs) else [f"{name} {row + 1}" for row in range(rows)]

    def overshoot(self, experience: Experience) -> str | None:
        """Why the updates overshoot, if they do."""
        return None

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        """What a parent says of its own rule is not true of a changed one."""
        if vars(cls).keys() & {"start", "predict", "learn"}:
            inherited = {"lone_rate", "wording", "equation", "about", "citation"} - set(vars(cls))
            for name in inherited:
                setattr(cls, name, getattr(TrialRule, name))
        super().__pydantic_init_subclass__(**options)

    def run(self, experience: Experience) -> TrialSignals:
        if self.is_own() and experience.animals > 1:
            self._require_separate_animals(experience)
        if reason := self.refusal(sorted(set(experience.reward.tolist()))):
            raise ParameterError("rewards", reason)
        state = self.start(experience)
        with np.errstate(all="ignore"):
            weights, response, reward, held = self._follow(state, experience)
            expected = response
            if self.separate_errors:
                expected = response / experience.present.sum(axis=0).clip(1)[experience.order.T]
            delta = np.subtract(reward, expected, out=reward)
        sound = len(delta)
        # An overflow never heals, so the last weights speak for the earlier ones.
        if diverged := not (is_sound(delta) and is_sound(weights[-1])):
            sound = min(sound_rows(weights[1:]), sound_rows(delta))
        weights, response, delta = weights[: sound + 1], response[:sound], delta[:sound]
        inside = {}
        for name, values in held.items():
            labels = self.labels(name, state, experience.cues)
            rows = [row for row, label in enumerate(labels) if label]
            curves = values.reshape(len(values), -1)[: sound + 1, rows]
            inside[name] = Quantity(self.shown[name], [labels[row] for row in rows], curves)
        overshoot = self.overshoot(experience)
        swings = overshoot and (diverged or is_implausible(weights, experience))
        return TrialSignals(
            at_events=trial_events.at_events(experience, response[:, 0], delta[:, 0]),
            weights=weights,
            response=response,
            delta=delta,
            inside=inside,
            diverged=diverged,
            warning=overshoot if swings else None,
        )

    def _follow(
        self, state: State, experience: Experience
    ) -> tuple[Floats, Floats, Floats, dict[str, Floats]]:
        """Over all trials: the weights, the response, the reward as taught, and what is shown."""
        order, present = np.ascontiguousarray(experience.order.T), experience.present
        trials, animals = order.shape
        added, clamped = trial_events.lasers(experience)
        reward, learners = (experience.reward + added).take(order), [animals] * trials
        if not experience.learns.all():
            learners = np.count_nonzero(experience.learns.take(order), axis=1).tolist()
        weights, response = np.empty((trials + 1, len(present), animals)), np.empty(order.shape)
        memory = vars(state)
        if missing := sorted(self.shown.keys() - memory.keys()):
            raise ValueError(f"{type(self).__name__} shows {missing[0]}, which start does not set")
        held = {name: np.empty((trials + 1, *memory[name].shape[:-1])) for name in self.shown}
        predict, read_weights = self.predict, self._weigher(weights[0].shape)
        learn: Callable[..., object] = self.learn
        taught = reward.view()
        taught.flags.writeable = False

        for trial, (x, r) in enumerate(zip(_cues_by_trial(present, order), taught, strict=True)):
            weights[trial] = read_weights(state)
            for name, values in held.items():
                values[trial] = memory[name][..., 0]
            response[trial] = v = predict(state, x)
            if clamped is not None:
                level = clamped[order[trial]]
                np.copyto(reward[trial], v + level, where=np.isfinite(level))
            if 0 < learners[trial] < animals:
                self._learn_where(experience.learns[order[trial]], state, x, r, v)
            elif learners[trial] and learn(state, x, r, v) is not None:
                raise TypeError(
                    f"{type(self).__name__}.learn should change state, and return nothing"
                )

        weights[-1] = read_weights(state)
        for name, values in held.items():
            values[-1] = memory[name][..., 0]
        return weights, response, reward, held

    def _require_separate_animals(self, experience: Experience) -> None:
        """A sum without `axis=0` raises no error, but mixes the animals up."""
        own = experience.order[0, :_TRIALS_TRIED]
        other = np.arange(len(own)) % len(experience.learns)
        with np.errstate(all="ignore"):
            once, again, beside_another = (
                self._follow(self.start(pair), pair)[0][..., 0]
                for second in (own, own, other)
                for pair in [replace(experience, order=np.array([own, second]))]
            )
        # A rule that draws random numbers cannot be tried in this way.
        if np.array_equal(once, again) and not np.allclose(once, beside_another, equal_nan=True):
            raise ValueError(
                f"in {type(self).__name__}, one animal's trials change what another learns. "
                "Arrays are [cue, animal], so sum over cues with axis=0"
            )

    def _weigher(self, shape: tuple[int, ...]) -> Callable[[State], Floats]:
        """`weights`, unless a subclass has changed `predict` since."""
        latest = next(
            vars(c) for c in type(self).__mro__ if vars(c).keys() & {"predict", "weights"}
        )
        if "weights" in latest:
            return self.weights
        alone = np.eye(shape[0])[..., None].repeat(shape[1], axis=2)
        return lambda state: np.reshape([self.predict(state, x) for x in alone], shape)

    def _learn_where(self, learns: Bools, state: State, x: Floats, r: Floats, v: Floats) -> None:
        """For a shuffled trial that is a probe to some of the animals."""
        own = (name for name, array in vars(state).items() if np.shape(array)[-1:] == r.shape)
        before = {name: np.copy(getattr(state, name)) for name in own}
        self.learn(state, x, r, v)
        for name, array in before.items():
            setattr(state, name, np.where(learns, getattr(state, name), array))


def _cues_by_trial(present: Floats, order: Ints) -> Iterable[Floats]:
    """x for each trial in turn. For many animals, one at a time stays in the processor's cache."""
    if len(present) * order.shape[1] < _FEW:
        return np.ascontiguousarray(present.take(order, axis=1).swapaxes(0, 1))
    return (present.take(kinds, axis=1, mode="clip") for kinds in order)  # the quickest mode
