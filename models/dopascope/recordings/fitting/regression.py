"""Least squares for signal = offset + gain × (fixed responses + size × a theory's response).

The fixed responses and the size are linear, so they are solved for exactly at every point that a
search visits (variable projection; Golub & Pereyra 1973).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from dopascope.arrays import Bools, Floats
from dopascope.recordings.fitting.nuisance import Nuisance

# Each fixed response is shrunk as if by this many trials without it, which makes it unique.
_SHRINKAGE = 0.01


class Regression:
    """On the `used` trials, with the gain and offset that `drift` gives them."""

    def __init__(self, nuisance: Nuisance, used: Bools, drift: Floats) -> None:
        self.nuisance, self.used, self.drift = nuisance, used, drift
        self.mask = (nuisance.recorded & used[:, None]).astype(np.float64)
        gain, offset = nuisance.gain_and_offset(drift)
        self.gain, self.offset = gain[:, None], offset[:, None]
        self.weight = self.mask * self.gain
        self._by_weight = events = nuisance.events.T
        squares = (self.weight**2).ravel()[nuisance.sample]
        if events.nnz in (0, events.shape[1]):  # No two responses overlap.
            diagonal = np.bincount(events.indices, squares, events.shape[0]) + _SHRINKAGE
            self.inverse: Any = lambda sums: (sums.T / diagonal).T
        else:
            weighted = events.copy()
            weighted.data *= squares
            gram = weighted @ nuisance.events + _SHRINKAGE * scipy.sparse.eye_array(events.shape[0])
            self.inverse = scipy.sparse.linalg.splu(gram.tocsc(), "MMD_AT_PLUS_A", 0).solve
        self._target = self.mask * (nuisance.signal - self.offset)
        self._fixed = self.inverse(self.by_event(self._target))

    def by_event(self, values: Floats) -> Floats:
        """Xᵀ (gain × values), from [..., trial, bin] to [weight, ...]."""
        sums: Floats = (
            self._by_weight @ (self.weight * values).reshape(*values.shape[:-2], self.mask.size).T
        )
        return sums

    def fixed_responses(self, weights: Floats) -> Floats:
        responses: Floats = (self.nuisance.events @ weights).reshape(self.mask.shape)
        return responses

    def solve(self, response: Floats | None) -> "Solution":
        """The size is never negative. Without a response, this is the baseline."""
        weights, size = self._fixed, 0.0
        if response is not None:
            seen = self.weight * response
            sums, power = self.by_event(seen), np.vdot(seen, seen)
            alike = self.inverse(sums)
            if (changing := power - sums @ alike) > 1e-12 * power + 1e-200:
                size = max(float((np.vdot(seen, self._target) - sums @ weights) / changing), 0.0)
                weights = weights - size * alike
        evoked = self.fixed_responses(weights)
        if size and response is not None:
            evoked += size * response
        evoked *= self.gain
        residual = self._target - self.mask * evoked
        misfit = float(np.vdot(residual, residual) + _SHRINKAGE * weights @ weights)
        return Solution(self, response, size, evoked, residual, misfit)


@dataclass(frozen=True, eq=False)
class Solution:
    regression: Regression
    response: Floats | None
    size: float
    evoked: Floats  # [trial, bin]: all of the prediction but its offset
    residual: Floats  # [trial, bin]: 0 where a sample is not used
    misfit: float

    @property
    def predicted(self) -> Floats:
        return self.evoked + self.regression.offset

    @property
    def noise(self) -> float:
        """The variance of the residuals."""
        return max(self.misfit / float(self.regression.mask.sum()), 1e-14)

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
        self._solution, regression = solution, solution.regression
        nuisance, mask = regression.nuisance, regression.mask
        own = [] if solution.response is None else [solution.response]
        self._dense = np.array([*(solution.size * of_response), *own]).reshape(-1, *mask.shape)
        self._dense *= regression.weight
        dense = self._dense.reshape(len(self._dense), mask.size)
        # A drift term is the same in all of a trial's bins, so each trial is summed first.
        self._slow = slow = [
            (mask * solution.evoked, nuisance.gain_slopes(regression.drift)),
            (mask, nuisance.offset_terms),
        ]
        across = np.hstack([np.vecdot(self._dense, shape) @ terms for shape, terms in slow])
        within = np.block(
            [[a.T @ (np.vecdot(x, y)[:, None] * b) for y, b in slow] for x, a in slow]
        )
        within[np.diag_indices_from(within)] += solution.penalty(noise)
        shared = np.hstack(
            [regression.by_event(self._dense), *(self._by_trial(x) @ a for x, a in slow)]
        )
        self._followed = regression.inverse(shared)
        self.curvature: Floats = (
            np.block([[dense @ dense.T, across], [across.T, within]]) - shared.T @ self._followed
        )
        pull = np.concatenate([np.vecdot(x, solution.residual) @ a for x, a in slow])
        self.downhill: Floats = np.append(
            dense @ solution.residual.ravel(), pull - solution.penalty(noise) * regression.drift
        )

    def _by_trial(self, values: Floats) -> Any:
        """`Regression.by_event` for each trial on its own, as a sparse [weight, trial]."""
        regression = self._solution.regression
        events, (trials, bins) = regression.nuisance.events, values.shape
        data = events.data * (regression.weight * values).ravel()[regression.nuisance.sample]
        by_trial = data, events.indices, events.indptr[::bins]
        return scipy.sparse.csc_array(by_trial, shape=(events.shape[1], trials))

    def change(self, step: Floats) -> Floats:
        """J × step, as [trial, bin]."""
        regression, own = self._solution.regression, len(self._dense)
        change = np.tensordot(step[:own], self._dense, 1)
        for (shape, terms), part in zip(self._slow, np.split(step[own:], 2), strict=True):
            change += shape * (terms @ part)[:, None]
        return change - regression.weight * regression.fixed_responses(self._followed @ step)
