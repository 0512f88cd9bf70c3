"""The values to report, and how far each could move and still fit about as well."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy

from dopascope.recordings.fitting.contenders import Axis
from dopascope.recordings.fitting.evidence import variance
from dopascope.recordings.fitting.regression import Solution
from dopascope.recordings.fitting.search import Point, Search, valleys

# By chance, n needless weights gain n times one sample's noise, and seldom this many √n more.
_CHANCE = 7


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


def sharpened(
    search: Search,
    best: Point,
    solution: Solution,
    starts: list[Point],
    unexplained: Solution,
    learns: bool,
) -> tuple[Point, list[Interval]]:
    """The values to report, without the nuisance terms that the theory turns out not to need.

    Those only blur the values. If it found nothing, they would leave even its sensor undetermined.
    """
    alone = replace(search, nuisance=search.nuisance.without_responses())
    nearest = min(starts, key=lambda point: alone.solve(point).misfit)
    bare, bare_solution = valleys(alone, [best, nearest], unexplained)[0]
    lost = (bare_solution.misfit - solution.misfit) / solution.noise
    weights = search.nuisance.events.shape[1]
    if learns and lost > weights + _CHANCE * np.sqrt(weights):
        best, solution = valleys(search, [best, bare], unexplained)[0]
    else:
        search, best, solution = alone, bare, bare_solution
    ranges = intervals(search, best, solution)

    # Extinction and a fading gain trade off. The intervals say so, even if no fading is needed.
    steady = replace(search, nuisance=search.nuisance.without_ramps())
    ramps = steady.nuisance.limit == 0
    level, end = steady.descend(best._replace(drift=best.drift * ~ramps), steps=10, enough=0.2)
    if end.misfit - solution.misfit > scipy.special.chdtri(ramps.sum(), 0.01) * solution.noise:
        return best, ranges
    assert search.responder is not None
    values = map(Axis.value, search.responder.axes, level.position)
    return level, [Interval(min(*r, x), max(*r, x)) for r, x in zip(ranges, values, strict=True)]


def is_open(interval: Interval, axis: Axis) -> bool:
    """A share is open if it spans half its range; a scale, a factor of five or to its far end."""
    if axis.power == 1:
        return interval.high - interval.low > (axis.high - axis.low) / 2
    at_an_end = interval.low < 1.01 * axis.low or interval.high > 0.99 * axis.high
    return interval.high > 5 * interval.low or (at_an_end and axis.power < 0)
