"""How far each fitted parameter could move and still fit about as well."""

from typing import NamedTuple

import numpy as np
import scipy

from dopascope.recordings.fitting.evidence import variance
from dopascope.recordings.fitting.regression import Solution
from dopascope.recordings.fitting.search import Point, Search


class Interval(NamedTuple):
    low: float
    high: float


def intervals(search: Search, point: Point, solution: Solution) -> list[Interval]:
    """95% intervals on each axis, from the slopes of the prediction. The drift is unknown too."""
    assert search.responder is not None
    axes, slopes = search.responder.axes, search.slopes(point, solution)
    # Each axis is a unit long, which bounds the variance of a parameter that has no effect.
    prior = np.concatenate([np.ones(len(axes)), [1e-9], search.nuisance.prior]) * solution.noise
    added = np.append(prior[: len(axes) + 1], np.zeros(point.drift.size))
    inverse = np.linalg.pinv(slopes.curvature + np.diag(added), rtol=1e-14, hermitian=True)
    seen = search.nuisance.recorded.any(axis=1)
    quantile = scipy.special.stdtrit(seen.sum() - 1, 0.975)
    found = []
    for axis, middle, row in zip(axes, point.position, inverse, strict=False):
        from_noise = variance(slopes.change(row)[seen], solution.residual[seen])
        half = quantile * np.sqrt(from_noise + solution.noise * prior @ row**2)
        found.append(Interval(axis.value(middle - half), axis.value(middle + half)))
    return found
