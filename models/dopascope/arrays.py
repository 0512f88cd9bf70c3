"""Array types, and the one sum that values and traces are both made of."""

import numpy as np
from numpy.typing import NDArray

from dopascope.compiled import compiled

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
# A run stops here, so that squares and sums of its numbers are still finite.
RUNAWAY = 1e100


def discounted_sum(signal: Floats, factor: float) -> Floats:
    """Σ_k factorᵏ · signal(t + k) along the last axis.

    >>> discounted_sum(np.array([0.0, 0.0, 1.0]), 0.5)
    array([0.25, 0.5 , 1.  ])
    """
    if factor == 0 or not signal.size:
        return signal
    summed = np.array(signal, dtype=np.float64, order="C")
    _sum_backwards(summed.reshape(-1, signal.shape[-1]), float(factor))
    return summed


def fading_sum(signal: Floats, factor: float) -> Floats:
    """Σ_k factorᵏ · signal(t − k) along the last axis, as in an eligibility trace.

    >>> fading_sum(np.array([1.0, 0.0, 0.0]), 0.5)
    array([1.  , 0.5 , 0.25])
    """
    return discounted_sum(signal[..., ::-1], factor)[..., ::-1]


@compiled
def _sum_backwards(rows: Floats, factor: float) -> None:
    for row in rows:
        later = 0.0
        for step in range(len(row) - 1, -1, -1):
            later = row[step] = row[step] + factor * later


def largest(array: Floats) -> float:
    """The largest magnitude, without a copy. NaN if any number is."""
    return float(max(array.max(initial=0), -array.min(initial=0)))


def is_sound(array: Floats) -> bool:
    """Whether no number passes `RUNAWAY`, or is NaN."""
    return largest(array) < RUNAWAY


def sound_rows(array: Floats) -> int:
    """How many rows come before the first that is not sound."""
    sound = (np.abs(array) < RUNAWAY).all(axis=tuple(range(1, array.ndim)))
    return int(np.logical_and.accumulate(sound).sum())


def count_through(lengths: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths laid end to end: each place's run, and its rank within it.

    >>> [part.tolist() for part in count_through(np.array([2, 0, 3]))]
    [[0, 0, 2, 2, 2], [0, 1, 0, 1, 2]]
    """
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) - (lengths.cumsum() - lengths)[run]
