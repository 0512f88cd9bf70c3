"""Least squares for signal = gain × (fixed responses + size × a theory's response).

The fixed responses and the size are linear, so they are solved for exactly at every point that a
search visits (variable projection; Golub & Pereyra 1973).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dopascope.arrays import Bools, Floats
from dopascope.recordings.fitting.design import SHRINKAGE
from dopascope.recordings.fitting.nuisance import Nuisance

_ALTERNATIONS = 2


class Regression:
    """On the `used` trials, with the gain that `drift` gives them, and without backgrounds."""

    def __init__(self, nuisance: Nuisance, used: Bools, drift: Floats) -> None:
        self.nuisance, self.used, self.drift = nuisance, used, drift
        self.gain = nuisance.gain(drift)[:, None]
        self.weight = self.gain * used[:, None]
        self.inverse = nuisance.design.inverse(self.weight[:, 0])
        self._target = used[:, None] * nuisance.signal
        self._fixed = self.inverse(self.by_event(self._target))

    def by_event(self, values: Floats) -> Floats:
        """Xᵀ (gain × values), from [..., trial, bin] to [weight, ...]."""
        samples = (self.weight * values).reshape(-1, self._target.size)
        sums = np.array([self.nuisance.design.by_weight @ each for each in samples]).T
        return sums.reshape(self.nuisance.events.shape[1], *values.shape[:-2])

    def fixed_responses(self, weights: Floats) -> Floats:
        responses = (self.nuisance.events @ weights).reshape(self._target.shape)
        return self.nuisance.less_background(responses)

    def imitation(self, values: Floats) -> Floats:
        """The fixed responses that, times the gain, come closest to values without background."""
        return self.fixed_responses(self.inverse(self.by_event(values)))

    def solve(self, response: Floats | None) -> "Solution":
        """The size is never negative. Without a response, this is the baseline."""
        weights, size = self._fixed, 0.0
        if response is not None:
            response = self.nuisance.less_background(response)
            seen = self.weight * response
            sums, power = self.by_event(seen), np.vdot(seen, seen)
            alike = self.inverse(sums)
            if (changing := power - sums @ alike) > 1e-12 * power + 1e-200:
                size = max(float((np.vdot(seen, self._target) - sums @ weights) / changing), 0.0)
                weights = weights - size * alike
        predicted = self.fixed_responses(weights)
        if size and response is not None:
            predicted += size * response
        predicted *= self.gain
        residual = self._target - self.used[:, None] * predicted
        misfit = float(np.vdot(residual, residual) + SHRINKAGE * weights @ weights)
        return Solution(self, response, size, predicted, residual, misfit)


def least_squares(
    nuisance: Nuisance, used: Bools, drift: Floats, response: Floats | None
) -> "Solution":
    """Free gains are solved for in turn with the rest, those of unused trials too."""
    solution = Regression(nuisance, used, drift).solve(response)
    for _ in range(_ALTERNATIONS * nuisance.has_free_gains):
        nuisance = nuisance.regained(solution.predicted)
        solution = Regression(nuisance, used, drift).solve(response)
    return solution


@dataclass(frozen=True, eq=False)
class Solution:
    regression: Regression
    response: Floats | None
    size: float
    predicted: Floats  # [trial, bin]
    residual: Floats  # [trial, bin]: 0 where a sample is not used
    misfit: float

    @cached_property
    def noise(self) -> float:
        """The variance of the residuals."""
        samples = np.count_nonzero(self.regression.nuisance.recorded[self.regression.used])
        return max(self.misfit / float(samples), 1e-14)

    def penalty(self, noise: float) -> Floats:
        """What the priors add to the diagonal of the normal equations."""
        return noise * self.regression.nuisance.prior

    def cost(self, noise: float) -> float:
        return self.misfit + float(self.penalty(noise) @ self.regression.drift**2)


class Slopes:
    """How the prediction changes with a theory's parameters, its size, and then the drift.

    `of_response` [parameter, trial, bin] holds the slopes of the theory's response. The fixed
    responses follow each change, so what they can imitate is left out of `curvature`, JᵀJ.
    """

    def __init__(self, solution: Solution, of_response: Floats, noise: float) -> None:
        self._regression = regression = solution.regression
        nuisance, residual = regression.nuisance, solution.residual
        own = [] if solution.response is None else [solution.response[None]]
        self._dense = np.concatenate([nuisance.less_background(of_response), *own])
        self._dense[: len(of_response)] *= solution.size
        self._dense *= regression.weight
        # A drift term is the same in all of a trial's bins, so each trial is summed first.
        self._shape = shape = regression.used[:, None] * solution.predicted
        if nuisance.has_free_gains:
            along = np.vecdot(self._dense, shape) / (np.vecdot(shape, shape) + noise)
            self._dense -= (nuisance.free * along)[..., None] * shape
        dense = self._dense.reshape(len(self._dense), residual.size)
        self._terms = terms = nuisance.gain_slopes(regression.drift)
        across = np.vecdot(self._dense, shape) @ terms
        within = terms.T * np.vecdot(shape, shape) @ terms + np.diag(solution.penalty(noise))
        by_trial = nuisance.design.by_trial(regression.weight * shape)
        shared = np.hstack([regression.by_event(self._dense), by_trial @ terms])
        self._followed = regression.inverse(shared)
        self.curvature: Floats = (
            np.block([[dense @ dense.T, across], [across.T, within]]) - shared.T @ self._followed
        )
        pull = np.vecdot(shape, residual) @ terms - solution.penalty(noise) * regression.drift
        self.downhill: Floats = np.append(dense @ residual.ravel(), pull)

    def change(self, step: Floats) -> Floats:
        """J × step, as [trial, bin]."""
        regression, own = self._regression, len(self._dense)
        change = np.tensordot(step[:own], self._dense, 1)
        change += self._shape * (self._terms @ step[own:])[:, None]
        return change - regression.weight * regression.fixed_responses(self._followed @ step)
