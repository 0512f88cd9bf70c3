"""Fit one theory to one subject, and judge it on trials that the fit has not seen."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np

from dopascope.arrays import Floats, Ints
from dopascope.recordings import prediction
from dopascope.recordings.fitting.contenders import Contender, Responder
from dopascope.recordings.fitting.evidence import beats
from dopascope.recordings.fitting.intervals import Interval, intervals, is_open, sharpened
from dopascope.recordings.fitting.nuisance import Nuisance
from dopascope.recordings.fitting.regression import Regression, Solution, least_squares
from dopascope.recordings.fitting.scan import NO_FOLD, Scan
from dopascope.recordings.fitting.search import Point, Search, valleys
from dopascope.recordings.model import Start
from dopascope.recordings.subject import Subject
from dopascope.theories import Theory

Finding = Literal["too-few", "nothing", "no-learning", "better"]
FOLDS = 4
ENOUGH_TRIALS = 20
# Drift is only approximated, so learning must add this share to what the baseline explains.
_SLIGHT = 1e-3
# Two valleys whose costs differ by fewer times one sample's noise are equally good.
_SAME_DEPTH = 10


def folds(subject: Subject) -> Ints:
    """Each run of four recorded trials is dealt out at random, so every fold sees all of learning.

    A fixed rotation could fall in step with the protocol, and hold out a whole condition.
    """
    recorded = np.flatnonzero(subject.recorded.any(axis=1))
    runs = np.tile(np.arange(FOLDS), (recorded.size // FOLDS + 1, 1))
    dealt = np.full(subject.recording.trials, NO_FOLD)
    dealt[recorded] = np.random.default_rng(0).permuted(runs, axis=1).ravel()[: recorded.size]
    return dealt


@dataclass(frozen=True, eq=False)
class Baseline:
    """The nuisance terms alone. Residuals are of held-out trials, as [recorded trial, bin]."""

    subject: Subject
    nuisance: Nuisance
    point: Point
    residuals: Floats
    refits: list[Point]
    """Where each fold's descent ended."""

    @classmethod
    def of(cls, subject: Subject) -> Self:
        nuisance, dealt = Nuisance.of(subject), folds(subject)
        level = Point(np.empty(0), "naive", np.zeros_like(nuisance.prior))
        search = Search(nuisance, dealt >= 0)
        point = search.descend(level, steps=30, enough=0.2)[0]
        if nuisance.has_free_gains:
            search, point, _ = search.settled(point)
        return cls(subject, search.nuisance, point, *_held_out(search, dealt, [[point]] * FOLDS))

    def r2(self, residuals: Floats) -> float:
        """Of the signal less its backgrounds, which has been scaled to a variance of 1."""
        return float(1 - np.vdot(residuals, residuals) / self.nuisance.recorded.sum())

    def finding(self, residuals: Floats, unchanging: Floats) -> Finding:
        """From a theory's residuals, and those of its response without its history.

        The baseline has too few trials to fit a rare size or time of reward. A theory can predict
        the response to one without any learning, so it has to beat that prediction too.
        """
        if len(residuals) < ENOUGH_TRIALS:
            return "too-few"
        flat = self.nuisance.signal[self.nuisance.recorded.any(axis=1)]
        explained = np.sum(flat**2 - self.residuals**2)
        least = _SLIGHT * max(explained, 0)
        if all(beats(residuals, other, least) for other in (self.residuals, unchanging)):
            return "better"
        return "no-learning" if beats(self.residuals, flat) else "nothing"


def _held_out(whole: Search, dealt: Ints, starts: list[list[Point]]) -> tuple[Floats, list[Point]]:
    """Each fold's mean residuals after descents on the others, and where the best of them ended."""
    refits, residuals = [], np.zeros_like(whole.nuisance.signal)
    for fold, points in enumerate(starts):
        search = replace(whole, used=dealt != fold)
        ends = [search.descend(point, steps=8, enough=2) for point in points]
        refits.append(min(ends, key=lambda end: end[1].misfit)[0])
        residuals[dealt == fold] = np.mean([_unseen(solution) for _, solution in ends], axis=0)
    return residuals[dealt >= 0], refits


def _best_without(fold: int, whole: Search, dealt: Ints, points: list[Point]) -> Point:
    search = replace(whole, used=dealt != fold)
    return min(points, key=lambda point: search.solve(point).misfit) if points[1:] else points[0]


def _without_history(
    baseline: Baseline, responder: Responder, best: Point, refits: list[Point]
) -> Floats:
    """Held-out residuals of a theory that responds to each event the same way every time."""
    nuisance, dealt = baseline.nuisance, folds(baseline.subject)
    response = responder.unchanging(best.position, best.start)
    # That leaves out the events which reach in from outside a trial.
    rest = nuisance.less_background(responder.response(best.position, best.start) - response)
    whole = Regression(nuisance, dealt >= 0, baseline.point.drift)
    response += whole.imitation(whole.weight * rest)
    residuals = np.zeros_like(nuisance.signal)
    # Learning and a rare response each bend a drift, so it gets the better of the two.
    for fold, points in enumerate(zip(baseline.refits, refits, strict=True)):
        tried = [least_squares(nuisance, dealt != fold, each.drift, response) for each in points]
        residuals[dealt == fold] = _unseen(min(tried, key=lambda solution: solution.misfit))
    return residuals[dealt >= 0]


def _unseen(solution: Solution) -> Floats:
    """The residuals of the trials that a solution did not use.

    A prediction is capped at the largest trial used, or one wild guess could decide a score.
    """
    signal, used = solution.regression.nuisance.signal, solution.regression.used
    predicted = solution.predicted[~used]
    excess = np.linalg.norm(predicted, axis=1) / (np.linalg.norm(signal[used], axis=1).max() or 1)
    residuals: Floats = signal[~used] - predicted / excess.clip(1)[:, None]
    return residuals


@dataclass(frozen=True, eq=False)
class TheoryFit:
    """One theory in one subject. `theory` holds the values that were fitted to all trials."""

    key: str
    title: str
    theory: Theory
    start: Start
    sensor: dict[str, float]
    intervals: dict[str, Interval]
    """Of the theory's fitted parameters."""
    sensor_intervals: dict[str, Interval]
    held_out_r2: float
    finding: Finding
    undetermined: tuple[str, ...]
    """Which of its parameters and the start the data leave open. Their values mean nothing."""
    cue_delta: Floats
    outcome_delta: Floats

    def to_dict(self) -> dict[str, Any]:
        return {
            "theory": self.key,
            "held_out_r2": self.held_out_r2,
            "finding": self.finding,
            "values": {name: getattr(self.theory, name) for name in self.intervals},
            "start": self.start,
            "intervals": {name: list(interval) for name, interval in self.intervals.items()},
            "undetermined": list(self.undetermined),
            "sensor": self.sensor,
        }


def assess(
    baseline: Baseline, contender: Contender, sharpen: bool = True
) -> tuple[TheoryFit, Floats]:
    """The fit, and its residuals on held-out trials. `sharpen` affects its values alone."""
    subject, nuisance, dealt = baseline.subject, baseline.nuisance, folds(baseline.subject)
    responder = Responder(subject, contender)
    search = Search(nuisance, dealt >= 0, responder)
    unexplained = Search(nuisance, dealt >= 0).solve(baseline.point)
    scan = Scan(responder, unexplained, dealt)
    starts = list(scan.guesses())
    ends = valleys(search, starts, unexplained)
    if scan.is_stepwise:
        # No descent leaves the step that all trials chose, so each fold has to find its own.
        # Many fit alike, and differ in the trial where a response jumps, so it takes their mean.
        rough = ends[0][0]
        found = [scan.climbed(rough, fold) for fold in range(FOLDS)]
        ends = valleys(search, [rough, *scan.climbed(rough), *(f[0] for f in found)], unexplained)
    best, solution = ends[0]
    deepest = solution.cost(solution.noise) + _SAME_DEPTH * solution.noise
    tied = [point for point, end in ends if end.cost(solution.noise) < deepest]
    if nuisance.has_free_gains:
        search, best, solution = search.settled(best)
        tied = [best]
    if not scan.is_stepwise:
        found = [[_best_without(fold, search, dealt, tied)] for fold in range(FOLDS)]
    residuals, refits = _held_out(search, dealt, found)
    finding = baseline.finding(residuals, _without_history(baseline, responder, best, refits))

    if sharpen:
        best, ranges = sharpened(search, best, solution, starts, unexplained, finding == "better")
    else:
        ranges = intervals(search, best, solution)
    own = dict(zip(contender.axes, ranges, strict=False))
    left_open = {name: is_open(own[name], axis) for name, axis in contender.axes.items()}
    left_open["start"] = len({point.start for point in (best, *tied, *refits)}) > 1
    values, sensor = responder.values(best.position)
    # The two time constants play the same part; the shorter is called the rise.
    sensed = dict(zip(sensor, ranges[len(own) :], strict=True))
    if sensor["rise_time"] > sensor["kernel_time"]:
        sensor["rise_time"], sensor["kernel_time"] = sensor["kernel_time"], sensor["rise_time"]
        sensed["rise_time"], sensed["kernel_time"] = sensed["kernel_time"], sensed["rise_time"]
    errors = responder.errors(best.position, best.start)
    cue_delta, outcome_delta = prediction.at_events(subject, errors, sensor["reward_lag"])
    return TheoryFit(
        key=contender.key,
        title=contender.title,
        theory=responder.theory(values),
        start=best.start,
        sensor=sensor,
        intervals=own,
        sensor_intervals=sensed,
        held_out_r2=baseline.r2(residuals),
        finding=finding,
        undetermined=tuple(name for name in left_open if left_open[name] or finding != "better"),
        cue_delta=cue_delta,
        outcome_delta=outcome_delta,
    ), residuals
