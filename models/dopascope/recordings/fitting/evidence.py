"""Whether one prediction of held-out trials is better than another, by more than noise."""

import numpy as np
import scipy

from dopascope.arrays import Floats

# One-sided. False claims are rarer still, since needless parameters lose on held-out trials.
CONFIDENCE = 0.95
_TRIALS_PER_RUN = 5


def variance(weights: Floats, residuals: Floats) -> float:
    """Of Σ weights × noise, where both are [trial, bin] and the noise is like the residuals.

    Samples in a trial share their noise, so the first estimate pairs every trial's weights with
    every trial's residuals. The second, a sandwich (Liang & Zeger 1986), allows for noise that is
    larger in some trials or is shared by neighbours. The larger counts.
    """
    trials = len(residuals)
    pooled = np.vdot(weights.T @ weights, residuals.T @ residuals) / trials
    runs = np.bincount(np.arange(trials) // _TRIALS_PER_RUN, np.vecdot(weights, residuals))
    return float(max(pooled, runs @ runs))


def beats(winner: Floats, loser: Floats, least: float = 0.0) -> bool:
    """From two sets of residuals [trial, bin]. The winner must gain more than `least` in all.

    The trial with the largest gain is left out, so that no verdict rests on a single trial.
    """
    gains = np.vecdot(loser, loser) - np.vecdot(winner, winner)
    winner, loser, gains = (np.delete(each, gains.argmax(), 0) for each in (winner, loser, gains))
    error = np.sqrt(variance(2 * (loser - winner), winner))
    return bool(gains.sum() > max(least, scipy.special.stdtrit(gains.size - 1, CONFIDENCE) * error))
