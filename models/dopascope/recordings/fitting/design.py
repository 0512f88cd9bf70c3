"""The normal equations of the fixed responses, for any gain in each trial."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import scipy

from dopascope.arrays import Bools, Floats

if TYPE_CHECKING:
    from scipy.sparse import csc_array, csr_array
    from scipy.sparse.linalg import LinearOperator

# Each fixed response is shrunk as if by this many trials without it, which makes it unique.
SHRINKAGE = 0.01
_MOST_DENSE_WEIGHTS, _TOLERANCE = 400, 1e-6
Operator = Callable[[Floats], Floats]


class Design:
    """X is `events` [trial × bin, weight], and B holds each trial's `backgrounds`."""

    def __init__(self, events: "csr_array", recorded: Bools, backgrounds: Floats) -> None:
        self.events, self.by_weight, self._recorded = events, events.T, recorded
        self._sample = np.repeat(np.arange(recorded.size), np.diff(events.indptr))
        self._trial = self._sample // recorded.shape[1]
        self._squares = events.data * recorded.ravel()[self._sample]
        self._shared = scipy.sparse.hstack([*map(self.by_trial, backgrounds.swapaxes(0, 1))], "csc")
        seen = recorded[recorded.any(axis=1)]
        # Then a response is a mean of like trials, which has no background if they have none.
        self._apart = not events.nnz or (events.nnz == recorded.size and (seen == seen[0]).all())
        is_dense = not self._apart and events.shape[1] <= _MOST_DENSE_WEIGHTS
        self._dense = self._shared.toarray() if is_dense else None

    def by_trial(self, values: Floats) -> "csc_array":
        """Xᵀ values for each trial on its own, as [weight, trial]."""
        events, (trials, bins) = self.events, values.shape
        entries = events.data * values.ravel()[self._sample], events.indices, events.indptr[::bins]
        return scipy.sparse.csc_array(entries, shape=(events.shape[1], trials))

    def inverse(self, gain: Floats) -> Operator:
        """Multiplies by the inverse of Xᵀ gain² (1 − B Bᵀ) X + shrinkage."""
        events, weights = self.events, self.events.shape[1]
        squares = self._squares * gain[self._trial] ** 2
        if self._apart:
            diagonal = np.bincount(events.indices, squares, weights) + SHRINKAGE
            return lambda sums: (sums.T / diagonal).T
        weighted = scipy.sparse.csr_array((squares, events.indices, events.indptr), events.shape)
        gram = weighted.T @ events + SHRINKAGE * scipy.sparse.eye_array(weights)
        gains = np.resize(gain, self._shared.shape[1])
        if self._dense is not None:
            shared = self._dense * gains
            factors = scipy.linalg.lu_factor(gram.toarray() - shared @ shared.T, check_finite=False)
            return partial(scipy.linalg.lu_solve, factors, check_finite=False)

        # B Bᵀ would fill a large matrix. It changes little, so a few iterations allow for it.
        def product(values: Floats) -> Floats:
            by_trial = gains[:, None] ** 2 * (self._shared.T @ values)
            result: Floats = gram @ values - self._shared @ by_trial
            return result

        nearly = scipy.sparse.linalg.splu(gram.tocsc(), "MMD_AT_PLUS_A", 0).solve
        return partial(_by_conjugate_gradients, product, nearly)


def _by_conjugate_gradients(product: Operator, nearly_inverse: Operator, sums: Floats) -> Floats:
    """All columns at once, as one long vector."""
    columns = sums.reshape(len(sums), -1)
    scale = np.linalg.norm(columns, axis=0).clip(1e-100)

    def flat(operator: Operator) -> "LinearOperator[np.float64]":
        return scipy.sparse.linalg.LinearOperator(
            (sums.size, sums.size),
            lambda x: operator(x.reshape(columns.shape)).ravel(),
            dtype=float,
        )

    target = (columns / scale).ravel()
    solved = scipy.sparse.linalg.cg(flat(product), target, rtol=_TOLERANCE, M=flat(nearly_inverse))[
        0
    ]
    result: Floats = (solved.reshape(columns.shape) * scale).reshape(sums.shape)
    return result
