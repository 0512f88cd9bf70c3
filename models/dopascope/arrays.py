"""Array types, and the one sum that values and traces are both made of."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas
from scipy.linalg.lapack import dtbtrs

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
# A run stops here, so that squares and sums of its numbers are still finite.
RUNAWAY = 1e100
# SciPy's stubs ask for keywords, which would double the cost of a call.
daxpy: Callable[..., object] = blas.daxpy


def discounted_sum(signal: Floats, factor: float) -> Floats:
    """Σ_k factorᵏ · signal(t + k) along the last axis, by solving (I − factor·S) y = signal.

    >>> discounted_sum(np.array([0.0, 0.0, 1.0]), 0.5)
    array([0.25, 0.5 , 1.  ])
    """
    if factor == 0 or not signal.size:  # LAPACK corrupts memory when handed nothing.
        return signal
    steps = signal.shape[-1]
    if signal.size > steps**2:
        # With more rows than steps, it is quicker to take each step for all rows at once.
        by_step = np.array(signal.reshape(-1, steps).T, dtype=np.float64, order="C")
        for later, earlier in pairwise(by_step[::-1]):
            daxpy(later, earlier, len(later), factor)
        return by_step.T.reshape(signal.shape)
    bands = np.full((2, steps), -factor, dtype=np.float64, order="F")
    summed: Floats = dtbtrs(bands, signal.reshape(-1, steps).T, diag="U")[0]
    return summed.T.reshape(signal.shape)


def is_sound(array: Floats) -> bool:
    """Whether no number passes `RUNAWAY`, or is NaN."""
    return bool(array.min(initial=0) > -RUNAWAY and array.max(initial=0) < RUNAWAY)


def sound_rows(array: Floats) -> int:
    """How many rows come before the first that is not sound."""
    sound = (np.abs(array) < RUNAWAY).all(axis=tuple(range(1, array.ndim)))
    return int(np.logical_and.accumulate(sound).sum())
