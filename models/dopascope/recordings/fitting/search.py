"""Find a theory's best parameters, by Levenberg-Marquardt down a few valleys."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dopascope.arrays import Bools, Floats
from dopascope.recordings.fitting.contenders import Responder
from dopascope.recordings.fitting.nuisance import Nuisance
from dopascope.recordings.fitting.regression import Slopes, Solution, least_squares
from dopascope.recordings.model import Start

_LONGEST_STRIDE = 0.25
# A valley is followed while it gains at least this share of what the best one gains.
_PROMISING = 0.8
_ROUNDS = 4


class Point(NamedTuple):
    """The baseline has no position."""

    position: Floats
    start: Start
    drift: Floats


@dataclass(frozen=True, eq=False)
class Search:
    """The misfit on the `used` trials. A theory learns from every trial's events regardless."""

    nuisance: Nuisance
    used: Bools
    responder: Responder | None = None

    def solve(self, point: Point) -> Solution:
        response = self.responder.response(point.position, point.start) if self.responder else None
        return least_squares(self.nuisance, self.used, point.drift, response)

    def slopes(self, point: Point, solution: Solution) -> Slopes:
        none = np.empty((0, *solution.predicted.shape))
        slopes = self.responder.slopes(point.position, point.start) if self.responder else none
        return Slopes(solution, slopes, solution.noise)

    def descend(self, point: Point, steps: int, enough: float = 1.0) -> tuple[Point, Solution]:
        """Stops once a step gains less than `enough` times one sample's noise."""
        solution, damping = self.solve(point), 1e-4
        size = [np.inf] * (self.responder is not None)
        for _ in range(steps):
            slopes, noise = self.slopes(point, solution), solution.noise
            room = [
                np.concatenate([_stride(own), size, self.nuisance.limit + drift])
                for own, drift in (
                    (point.position, point.drift),
                    (1 - point.position, -point.drift),
                )
            ]
            # The noise term keeps a parameter that hardly matters from wandering.
            scale = slopes.curvature.diagonal().clip(0) + 1e4 * noise
            for _ in range(5):
                curvature = slopes.curvature + np.diag(damping * scale)
                step = _bounded_step(curvature, slopes.downhill, -room[0], room[1])
                moved = point._replace(
                    position=(point.position + step[: point.position.size]).clip(0, 1),
                    drift=point.drift + step[-point.drift.size :],
                )
                tried = self.solve(moved)
                gained = solution.cost(noise) - tried.cost(noise)
                if gained > 0 or step @ slopes.downhill < enough * noise:
                    break
                damping *= 12
            if gained > 0:
                point, solution, damping = moved, tried, damping / 6
            if gained < enough * noise:
                break
        return point, solution

    def settled(self, point: Point) -> tuple["Search", Point, Solution]:
        """Free gains take many rounds to settle, so this search starts from where they ended."""
        search = self
        for _ in range(_ROUNDS):
            point, solution = search.descend(point, steps=3)
            search = replace(search, nuisance=solution.regression.nuisance)
        return search, point, solution


def _stride(room: Floats) -> Floats:
    """A bound is neared by degrees: on it a slope may vanish, and the search could not return."""
    return np.minimum(0.7 * room, _LONGEST_STRIDE)


def _bounded_step(curvature: Floats, downhill: Floats, low: Floats, high: Floats) -> Floats:
    """Newton's step. Whatever would pass a bound is held there, and the rest solved again."""
    step = np.zeros_like(downhill)
    free = ~(((low > -1e-12) & (downhill < 0)) | ((high < 1e-12) & (downhill > 0)))
    for _ in range(6):
        pull = downhill[free] - curvature[free][:, ~free] @ step[~free]
        step[free] = np.linalg.solve(curvature[free][:, free], pull)
        beyond = free & ((step < low) | (step > high))
        step, free = step.clip(low, high), free & ~beyond
        if not beyond.any():
            break
    return step


def valleys(
    search: Search, starts: list[Point], baseline: Solution
) -> list[tuple[Point, Solution]]:
    """The bottoms of the deepest valleys, best first."""

    def best_first(ends: list[tuple[Point, Solution]]) -> list[tuple[Point, Solution]]:
        return sorted(ends, key=lambda end: end[1].cost(baseline.noise))

    def gain(solution: Solution) -> float:
        return baseline.cost(baseline.noise) - solution.cost(baseline.noise)

    rough = best_first([search.descend(guess, steps=3) for guess in starts])
    least = _PROMISING * gain(rough[0][1])
    kept = rough[:1] + [each for each in rough[1:] if gain(each[1]) > least]
    return best_first([search.descend(point, steps=30, enough=0.2) for point, _ in kept])
