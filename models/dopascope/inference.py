"""The test across animals, in which each animal counts once."""

import math
from typing import NamedTuple, Self

import numpy as np
import scipy

from dopascope.arrays import Floats


class GroupTest(NamedTuple):
    """A two-sided t-test of the animals' values against 0, with the 95% interval of their mean.

    >>> test = GroupTest.of(np.array([1.0, 2.0, 3.0]))
    >>> round(test.t, 3), round(test.p, 3)
    (3.464, 0.074)
    """

    animals: int
    mean: float
    low: float
    high: float
    t: float
    p: float

    @classmethod
    def of(cls, values: Floats) -> Self:
        """Animals without a value are left out. Under two, or with no spread, there is no test."""
        known = values[np.isfinite(values)]
        mean = float(known.mean()) if known.size else math.nan
        if known.size < 2 or not np.ptp(known):
            return cls(known.size, mean, math.nan, math.nan, math.nan, math.nan)
        error = float(known.std(ddof=1)) / math.sqrt(known.size)
        half = float(scipy.special.stdtrit(known.size - 1, 0.975)) * error
        p = 2 * float(scipy.special.stdtr(known.size - 1, -abs(mean / error)))
        return cls(known.size, mean, mean - half, mean + half, mean / error, p)
