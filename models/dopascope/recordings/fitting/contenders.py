"""A theory as a fit sees it: a point in a unit cube gives a response in every trial and bin."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from dopascope import theories
from dopascope.arrays import Floats
from dopascope.recordings import prediction
from dopascope.recordings.model import Setup, Start
from dopascope.recordings.prediction import Errors, Runner
from dopascope.recordings.subject import Subject
from dopascope.representations import CODE_LABELS
from dopascope.theories import RescorlaWagner, Theory, TrialTheory
from dopascope.theories.own import SOURCES, Source, run_sources

SENSOR = ("negative_scale", "kernel_time", "rise_time", "lag")
# An error this many times the largest reward has run away.
_RUNAWAY = 1e6
_SHUFFLES = 4


class Axis(NamedTuple):
    """The range searched for a parameter: evenly in value ** `power`, or in its log for 0."""

    low: float
    high: float
    power: float = 1.0

    def position(self, value: float) -> float:
        """From 0 at `low` to 1 at `high`."""
        low, high, here = map(self._warp, (self.low, self.high, self._within(value)))
        return (here - low) / (high - low)

    def value(self, position: float) -> float:
        low, high = self._warp(self.low), self._warp(self.high)
        here = low + min(max(float(position), 0), 1) * (high - low)
        return self._within(here ** (1 / self.power) if self.power else math.exp(here))

    def _warp(self, value: float) -> float:
        return float(value**self.power) if self.power else math.log(value)

    def _within(self, value: float) -> float:
        return float(min(max(value, self.low), self.high))


# From one point of a search to the next, most axes stay where they are.
_value = lru_cache(256)(Axis.value)


def sensor_axes(time_step: float) -> dict[str, Axis]:
    """A lag may be one step negative, since some files time a bin by its end."""
    return {
        "reward_lag": Axis(-time_step, 1),
        "negative_scale": Axis(0, 2),
        "kernel_time": Axis(time_step / 8, max(5, time_step), power=0.5),
        "rise_time": Axis(time_step / 8, max(5, time_step), power=0.5),
        "lag": Axis(-time_step, 1),
    }


_TRIAL_TD_AXES = {
    "learning_rate": Axis(1e-5, 1, power=0.25),
    "trace_decay": Axis(0, 1),
    "discount_time": Axis(0.5, 1000, power=-1),
}


class _OwnTheories:
    """Unpickling this defines the theories from the user's files in another process.

    It stays itself, since a cluster's scheduler pickles a job again for its worker.
    """

    def __getstate__(self) -> tuple[dict[str, Source]]:
        return (dict(SOURCES),)

    def __setstate__(self, state: tuple[dict[str, Source]]) -> None:
        run_sources(*state)


@dataclass(frozen=True, eq=False)
class Contender:
    """`axes` are the theory's parameters that are searched. The others keep their values."""

    _first: _OwnTheories = field(default_factory=_OwnTheories, kw_only=True)
    key: str
    title: str
    theory: Theory
    axes: Mapping[str, Axis]
    runner: type[Runner]

    @classmethod
    def trial_td(cls, setup: Setup) -> Self:
        code = setup.representation
        title = f"Trial TD, {CODE_LABELS[code].lower()}"
        theory = prediction.trial_td(setup)
        return cls(f"trial-{code}", title, theory, _TRIAL_TD_AXES, prediction.InTrials)

    @classmethod
    def of(cls, theory: Theory | type[Theory] | str, setup: Setup) -> Self:
        """What was set on an instance is held fixed."""
        if isinstance(theory, str):
            by_title = {_slug(each.title): key for key, each in theories.registered().items()}
            theory = theories.named(by_title.get(_slug(theory), theory.lower()))
        if not isinstance(theory, Theory):
            theory = theory()
        axes = {
            name: Axis(searched.low, searched.high, power=0 if searched.log else 1)
            for name, searched in theory.search_ranges().items()
            if name not in theory.model_fields_set and name != "time_step"
        }
        if "time_step" in type(theory).model_fields:
            theory = theory.model_copy(update={"time_step": setup.time_step})
        return cls(theory.key, theory.title, theory, axes, prediction.InRealTime)


def rivals() -> list[type[Theory]]:
    """Rescorla-Wagner, the theories of dopamine in real time, and the user's own."""
    return [
        theory
        for theory in theories.registered().values()
        if theory is RescorlaWagner or theory.is_own() or not issubclass(theory, TrialTheory)
    ]


def _slug(name: str) -> str:
    return name.lower().replace(" ", "-")


class Responder:
    """A contender in one subject's trials. A position has the theory's axes, then the sensor's."""

    def __init__(self, subject: Subject, contender: Contender) -> None:
        self.subject, self.contender = subject, contender
        self.sensor = sensor_axes(subject.time_step)
        self.axes = [*contender.axes.values(), *self.sensor.values()]
        self._runner = contender.runner(subject)
        self._largest = _RUNAWAY * max(np.abs(subject.recording.reward).max(), 1)
        # The sensor's parameters need no new learning.
        self._errors = lru_cache(len(self.axes) + 2)(self._learn)

    def values(self, position: Floats) -> tuple[dict[str, float], dict[str, float]]:
        """The theory's and the sensor's, apart, since their names may clash."""
        values = map(_value, self.axes, position.tolist())
        own = dict(zip(self.contender.axes, values, strict=False))
        return own, dict(zip(self.sensor, values, strict=True))

    def theory(self, values: Mapping[str, float]) -> Theory:
        return self.contender.theory.model_copy(update=values)

    def errors(self, position: Floats, start: Start) -> Errors:
        own, sensor = self.values(position)
        return self._errors(tuple(own.items()), start, sensor["reward_lag"])

    def response(self, position: Floats, start: Start) -> Floats:
        own, sensor = self.values(position)
        errors = self._errors(tuple(own.items()), start, sensor["reward_lag"])
        return prediction.sense(self.subject, errors, *(sensor[name] for name in SENSOR))

    def unchanging(self, position: Floats, start: Start) -> Floats:
        """The response without its history: each kind of trial's mean, over shuffled orders."""
        order, rng = self.subject.order, np.random.default_rng(0)
        sums = np.zeros((len(self.subject.kinds), self.subject.bins))
        for _ in range(_SHUFFLES):
            shuffled = replace(self.subject, order=rng.permutation(order))
            response = Responder(shuffled, self.contender).response(position, start)
            np.add.at(sums, shuffled.order, response)
        return sums[order] / (_SHUFFLES * np.bincount(order)[order, None])

    def slopes(self, position: Floats, start: Start, step: float = 1e-6) -> Floats:
        """Of the response, as [axis, trial, bin]."""
        here = self.response(position, start)
        steps = np.where(position < 0.5, step, -step)
        moved = np.array([self.response(each, start) for each in position + np.diag(steps)])
        moved -= here
        moved /= steps[:, None, None]
        return moved

    def _learn(self, own: tuple[tuple[str, float], ...], start: Start, reward_lag: float) -> Errors:
        errors = self._runner.errors(self.theory(dict(own)), start, reward_lag)
        if errors.diverged or not np.abs(errors.delta).max() < self._largest:
            return Errors(np.zeros_like(errors.delta), errors.zero, diverged=True)
        return errors
