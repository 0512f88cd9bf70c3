"""One subject's trials on the model's time grid: what it met, and what was recorded."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy

from dopascope.arrays import Bools, Floats, Ints
from dopascope.parameters import ParameterError
from dopascope.recordings.cues import cue_names, cue_notes
from dopascope.recordings.model import Setup
from dopascope.recordings.protocol import with_outcomes
from dopascope.recordings.recording import Recording, mean_of

# Far beyond any trial. It catches times in the wrong unit before they fill the memory.
_MOST_STEPS = 20_000
# Squares and sums of anything smaller are finite.
_LARGEST = 1e20
_EXCERPT = 12


class TrialKind(NamedTuple):
    cue: str | None
    reward: float
    due: int  # steps from time zero to the reward, given or not


@dataclass(frozen=True, eq=False)
class Subject:
    """`recording` is binned; its first bin starts `first_bin` steps from time zero."""

    name: str
    recording: Recording
    time_step: float
    first_bin: int
    kinds: tuple[TrialKind, ...]
    order: Ints
    notes: tuple[str, ...]
    """What was assumed. They quote the file, so show them as text."""
    excerpt: Floats
    """The fullest few trials, as they were sampled."""

    @classmethod
    def of(cls, recording: Recording, setup: Setup) -> "Subject":
        """From a recording of one subject, or `ParameterError` if it cannot be modelled."""
        if (subjects := len(recording.subjects)) != 1:
            raise ParameterError(
                "recording",
                f"should hold one subject, got {subjects}; choose one of recording.by_subject()",
            )
        recording = with_outcomes(recording)
        _require_sane(recording, setup.time_step)
        cued = recording.reward_time > 0
        cue_of = cue_names(recording.take(cued), setup.cues)
        due = np.rint(recording.reward_time / setup.time_step).astype(np.int64)
        due[cued] = due[cued].clip(1)
        trials = [
            TrialKind(cue_of[condition] if steps > 0 else None, reward, steps)
            for condition, reward, steps in zip(
                recording.condition.tolist(), recording.reward.tolist(), due.tolist(), strict=True
            )
        ]
        numbers = {kind: number for number, kind in enumerate(dict.fromkeys(trials))}
        return cls(
            name=str(recording.subject[0]),
            recording=binned(recording, setup.time_step),
            time_step=setup.time_step,
            first_bin=int(_bin_of(recording.time[0], setup.time_step)),
            kinds=tuple(numbers),
            order=np.array([numbers[kind] for kind in trials]),
            notes=(*cue_notes(cue_of), *_gap_notes(recording)),
            excerpt=recording.signal[np.isnan(recording.signal).sum(axis=1).argsort()[:_EXCERPT]],
        )

    @property
    def bins(self) -> int:
        return self.recording.time.size

    @property
    def cued(self) -> Bools:
        """Which trials have a cue."""
        return np.array([kind.cue is not None for kind in self.kinds])[self.order]

    @property
    def is_cued(self) -> bool:
        return any(kind.cue is not None for kind in self.kinds)

    @cached_property
    def recorded(self) -> Bools:
        return np.isfinite(self.recording.signal)

    @cached_property
    def is_scaled_by_trial(self) -> bool:
        """Whether each trial was z-scored: in some window, all have a mean of 0 and one spread."""
        signal = self.excerpt[np.isfinite(self.excerpt).any(axis=1)]
        signal = signal[:, np.ptp(signal, axis=0) > 0]
        if not signal.size:
            return False
        # The running sums are the same at the two ends of that window.
        sums = np.pad(signal.cumsum(axis=1), ((0, 0), (1, 0))).T
        distance, nearest = np.array(scipy.spatial.KDTree(sums).query(sums, k=2))
        first, last = sorted(map(int, nearest[distance[:, 1].argmin()]))
        window = signal[:, first:last]
        spread = window.std(axis=1)
        return bool(max(np.ptp(spread), np.abs(window.mean(axis=1)).max()) < 0.02 * spread.mean())

    @cached_property
    def _roughness(self) -> Floats:
        """The log size of each bend in the signal, which is mostly noise."""
        bends = np.abs(np.diff(self.recording.signal, 2))
        return np.log(np.where(bends > 0, bends, np.nan))

    @cached_property
    def has_uneven_noise(self) -> bool:
        """Whether a trial that is rough in its first half is so in its second."""
        halves = np.array([mean_of(half, 1) for half in np.array_split(self._roughness, 2, axis=1)])
        return _rise_together(*halves[:, np.isfinite(halves).all(axis=0)])

    def is_quieter_with(self, amount: Floats) -> bool:
        """Whether the trials with more of something have less noise."""
        known = np.isfinite(self._roughness).any(axis=1)
        return bool(known.any()) and _rise_together(
            amount[known], -np.nanmedian(self._roughness[known], axis=1)
        )

    @cached_property
    def day(self) -> Ints:
        """Each trial's session, counted from 0."""
        session = self.recording.session
        return np.append(0, np.cumsum(session[1:] != session[:-1]))

    @property
    def due(self) -> Ints:
        """Each trial's reward step."""
        return np.array([kind.due for kind in self.kinds])[self.order]


def binned(recording: Recording, width: float) -> Recording:
    """Means in bins that meet at time zero. A bin's time is where its samples lie, on average."""
    numbers = _bin_of(recording.time, width).astype(np.int64)
    filled, firsts = np.unique(numbers - numbers[0], return_index=True)
    recorded = np.isfinite(recording.signal)
    sums = np.add.reduceat(np.where(recorded, recording.signal, 0), firsts, axis=1)
    counts = np.add.reduceat(recorded, firsts, axis=1, dtype=np.int64)
    signal = np.full((recording.trials, filled[-1] + 1), np.nan)
    signal[:, filled] = sums / np.where(counts > 0, counts, np.nan)
    within = float(np.mean(recording.time - numbers * width))
    starts = np.arange(numbers[0], numbers[-1] + 1, dtype=np.float64) * width
    time = (starts + within).round(9)
    return replace(recording, time=time, signal=signal)


def steps_spanned(recording: Recording, time_step: float) -> float:
    """The length of the model's trial, which covers the cue, the window and every reward."""
    times = np.concatenate([[0], recording.time[[0, -1]], recording.reward_time])
    return (float(np.nanmax(times)) - float(np.nanmin(times))) / time_step + 1


def _rise_together(first: Floats, second: Floats) -> bool:
    """Whether they are correlated, at 5% one-sided."""
    if not first.size:
        return False
    first, second = first - first.mean(), second - second.mean()
    chance = np.sqrt((first @ first) * (second @ second) / first.size)
    return bool(first @ second > scipy.special.ndtri(0.95) * chance)


def _bin_of(time: Floats, width: float) -> Floats:
    # A sample on an edge belongs to the later bin, whichever way its time was rounded.
    return np.floor(time / width + 1e-6)


def _require_sane(recording: Recording, time_step: float) -> None:
    steps = steps_spanned(recording, time_step)
    if steps > _MOST_STEPS:
        raise ParameterError(
            "time_step",
            f"makes a trial of {steps:.6g} steps, above {_MOST_STEPS:,}. Raise it, or check "
            "that the file's times are in seconds",
        )
    for name, values in (("signal", recording.signal), ("reward", recording.reward)):
        if (np.abs(values) > _LARGEST).any():
            raise ParameterError("file", f"has a {name} beyond ±{_LARGEST:g}")


def _gap_notes(recording: Recording) -> list[str]:
    jumps = np.diff(recording.trial)[recording.session[1:] == recording.session[:-1]]
    skipped = jumps[jumps > 1].sum() - (jumps > 1).sum()
    if skipped < 1:
        return []
    return [f"The trial numbers skip {skipped:,.0f}; the model learns from listed trials only."]
