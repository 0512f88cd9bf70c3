"""Where a search starts: the best of many points, tried with the baseline's gain."""

import itertools
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, partial

import numpy as np
import scipy

from dopascope.arrays import Floats, Ints
from dopascope.recordings.fitting.contenders import Responder
from dopascope.recordings.fitting.regression import Solution
from dopascope.recordings.fitting.search import Point
from dopascope.recordings.model import Start

_POINTS_PER_AXIS = 6
# Slopes say nothing of a threshold, so a theory that has one is scanned more finely.
_STEPWISE_POINTS_PER_AXIS, _CLIMBED = 32, 3
# A summit is kept if it explains at least this share of what the highest does.
_COMPARABLE = 0.5
_STRIDES = (1 / 4, 1 / 8, 1 / 16, 1 / 32)
# What a response is asked to explain: the signal as it is, or what the baseline leaves.
_SIGNAL, _REST = 0, 1
NO_FOLD = -1


class Scan:
    """Each point is tried once, and scored on the trials outside each fold, which `dealt` gives."""

    def __init__(self, responder: Responder, baseline: Solution, dealt: Ints) -> None:
        self._responder, self._baseline = responder, baseline
        self._used = dealt[:, None] != np.append(np.arange(dealt.max() + 1), NO_FOLD)
        self._own = len(responder.contender.axes)
        self._starts: list[Start] = ["naive", "trained"] if responder.subject.is_cued else ["naive"]
        self._products = cache(self._products)  # type: ignore[method-assign]
        # A lag of whole steps sits on a corner of the misfit, where the slope says little.
        step = responder.subject.time_step
        self._lags = np.array([-0.7 * step, 0, 0.1, 0.2, 0.4, 0.7]) + step / 20

    def guesses(self) -> Iterator[Point]:
        """For each start, what best explains the signal and what best explains the rest."""
        for start in self._starts:
            scores = [partial(self._explained, NO_FOLD, start, way) for way in (_SIGNAL, _REST)]
            best = {tuple(max(self._points, key=score)): score for score in scores}
            for position, score in best.items():
                guess = max(self._varied(np.array(position), lag=self._lags), key=score)
                if self._responder.subject.is_cued:
                    guess = max(self._varied(guess, reward_lag=self._lags[1:]), key=score)
                yield Point(guess, start, self._baseline.regression.drift)

    def climbed(self, like: Point, fold: int = NO_FOLD) -> list[Point]:
        """A compass search from the best points of a fine scan, all with the sensor of `like`."""

        def score(point: Point) -> float:
            return self._explained(fold, point.start, _REST, point.position)

        def neighbours(point: Point, stride: float) -> list[Point]:
            moves = stride * np.eye(self._own, point.position.size)
            return [
                point._replace(position=(point.position + m).clip(0, 1)) for m in (*moves, *-moves)
            ]

        spread = self._spread(like.position, _STEPWISE_POINTS_PER_AXIS)
        spread[0] = np.append(self._points[0][: self._own], like.position[self._own :])
        points = [Point(each, start, like.drift) for each in spread for start in self._starts]
        ends = sorted(points, key=score)[-_CLIMBED:]
        for index, stride in itertools.product(range(len(ends)), _STRIDES):
            while score(best := max(neighbours(ends[index], stride), key=score)) > score(
                ends[index]
            ):
                ends[index] = best
        ends.sort(key=score, reverse=True)
        return [end for end in ends if score(end) >= _COMPARABLE * score(ends[0])]

    @cached_property
    def is_stepwise(self) -> bool:
        """Whether some parameter has no slope, and yet matters."""
        response, here = partial(self._responder.response, start="naive"), self._points[0]
        slopes = self._responder.slopes(here, "naive")
        return any(
            not np.array_equal(response(here * ~axis), response(np.maximum(here, axis)))
            for axis, slope in zip(np.eye(self._own, here.size, dtype=bool), slopes, strict=False)
            if not slope.any()
        )

    @cached_property
    def _points(self) -> list[Floats]:
        """The theory's defaults come first. The sensor suits the mean response."""
        contender, sensor = self._responder.contender, self._responder.sensor
        step = self._responder.subject.time_step
        usual = (0, 0.5, 0.4, step, step / 20)
        position = [
            axis.position(getattr(contender.theory, k)) for k, axis in contender.axes.items()
        ]
        position += [axis.position(x) for axis, x in zip(sensor.values(), usual, strict=True)]
        sensors = self._varied(np.array(position), lag=self._lags, kernel_time=[0.15, 0.6])
        score = partial(self._explained, NO_FOLD, "naive", _SIGNAL)
        return self._spread(max(sensors, key=score), _POINTS_PER_AXIS)

    def _spread(self, position: Floats, per_axis: int) -> list[Floats]:
        """A position, and others that differ in the theory's own parameters."""
        halton = scipy.stats.qmc.Halton(self._own, scramble=False)
        spread: Floats = halton.random(per_axis * self._own + 1)[1:]
        return [position, *(np.append(each, position[self._own :]) for each in spread)]

    def _varied(self, position: Floats, **grid: Iterable[float]) -> Iterator[Floats]:
        sensor = self._responder.sensor
        at = [self._own + list(sensor).index(name) for name in grid]
        for values in itertools.product(*grid.values()):
            varied = position.copy()
            varied[at] = [sensor[name].position(x) for name, x in zip(grid, values, strict=True)]
            yield varied

    def _explained(self, fold: int, start: Start, way: int, position: Floats) -> float:
        match, power = self._products(tuple(position.round(12)), start)[way, :, fold]
        return float(max(match, 0) ** 2 / (power + 1e-200))

    def _products(self, position: tuple[float, ...], start: Start) -> Floats:
        """A response with its target, and with itself, as [way, 2, fold]."""
        regression = self._baseline.regression
        response = self._responder.response(np.array(position), start)
        seen = regression.weight * regression.nuisance.less_background(response)
        changing = seen - regression.weight * regression.imitation(seen)
        pairs = (seen, regression.nuisance.signal), (changing, self._baseline.residual)
        by_trial = np.array([[np.vecdot(x, target), np.vecdot(x, x)] for x, target in pairs])
        by_fold: Floats = by_trial @ self._used
        return by_fold
