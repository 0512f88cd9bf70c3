"""A recording cut into trials: what every file shape is read into, and what a fit takes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dopascope.arrays import Bools, Floats, Ints
from dopascope.recordings.session import Session

Kind = Literal["photometry", "spikes"]
Labels = NDArray[np.str_]

# The subject, session or condition of trials that have none.
UNLABELLED = "all"
_LABELS = ("subject", "session", "trial", "condition", "reward", "reward_time")


def mean_of(values: Floats, axis: int) -> Floats:
    """The mean of what was recorded; NaN where nothing was."""
    recorded = np.isfinite(values)
    if recorded.all():
        counts: Any = values.shape[axis] or np.nan
    else:
        values, counts = np.where(np.isnan(values), 0, values), recorded.sum(axis=axis)
        counts = np.where(counts > 0, counts, np.nan)
    mean: Floats = values.sum(axis=axis) / counts
    return mean


@dataclass(frozen=True, eq=False, repr=False)
class Recording:
    """Trials on one time axis. Each subject's trials are in the order that it met them.

    >>> Recording.of([0.0, 0.5], [[1.0, 2.0], [3.0, np.nan]], subject="F2").mean()
    array([2., 2.])
    """

    time: Floats
    """Seconds from the cue, or other aligning event. Rising, though not always evenly."""
    signal: Floats
    """[trial, time]. NaN was not recorded; a whole trial can be NaN."""
    subject: Labels
    session: Labels
    condition: Labels
    trial: Floats
    """The trial's number in its session, with the file's gaps. Counts from 1 if it gives none."""
    reward: Floats
    """The amount of reward: 0 is none, NaN is not known."""
    reward_time: Floats
    """When reward came or was due, in seconds. 0 is an uncued reward, NaN is not known."""
    onset: Floats
    """When the trial's time 0 came on its session's clock. NaN is not known."""
    columns: Mapping[str, NDArray[Any]]
    """Whatever else the file says of each trial, as numbers or text."""
    sessions: tuple[Session, ...]
    """What the trials were cut from. A table of trials has none."""
    kind: Kind
    units: str
    understood: tuple[str, ...]
    """How the file was read, in plain sentences. They quote the file, so show them as text."""

    @classmethod
    def of(
        cls,
        time: ArrayLike,
        signal: ArrayLike,
        *,
        subject: ArrayLike = UNLABELLED,
        session: ArrayLike = UNLABELLED,
        condition: ArrayLike = UNLABELLED,
        trial: ArrayLike | None = None,
        reward: ArrayLike = np.nan,
        reward_time: ArrayLike = np.nan,
        onset: ArrayLike = np.nan,
        columns: Mapping[str, ArrayLike] | None = None,
        sessions: tuple[Session, ...] = (),
        kind: Kind = "photometry",
        units: str = "dF/F",
        understood: tuple[str, ...] = (),
    ) -> Self:
        """A recording from arrays. Each label is one value for all trials, or one per trial."""
        time, signal = np.asarray(time, np.float64), np.asarray(signal, np.float64)
        if signal.ndim != 2 or signal.shape[1:] != time.shape:
            raise ValueError(f"signal should be [trial, {time.size} times], got {signal.shape}")
        if not (np.isfinite(time).all() and (np.diff(time) > 0).all()):
            raise ValueError("time should rise from each sample to the next")
        trials = len(signal)

        def per_trial(name: str, values: ArrayLike, dtype: type | None) -> NDArray[Any]:
            if np.shape(values) not in ((), (trials,)):
                raise ValueError(f"{name} should be 1 or {trials} values, got {np.shape(values)}")
            return np.broadcast_to(np.asarray(values, dtype), trials).copy()

        return cls(
            time=time,
            signal=signal,
            subject=per_trial("subject", subject, str),
            session=per_trial("session", session, str),
            condition=per_trial("condition", condition, str),
            trial=per_trial("trial", np.arange(1, trials + 1) if trial is None else trial, float),
            reward=per_trial("reward", reward, float),
            reward_time=per_trial("reward_time", reward_time, float),
            onset=per_trial("onset", onset, float),
            columns={name: per_trial(name, each, None) for name, each in (columns or {}).items()},
            sessions=sessions,
            kind=kind,
            units=units,
            understood=understood,
        )

    def __repr__(self) -> str:
        return f"<Recording of {self.trials} trials × {self.time.size} samples, in {self.units}>"

    @property
    def trials(self) -> int:
        return len(self.signal)

    @property
    def subjects(self) -> list[str]:
        """In order of first appearance, as are `conditions`."""
        return list(dict.fromkeys(self.subject.tolist()))

    @property
    def conditions(self) -> list[str]:
        return list(dict.fromkeys(self.condition.tolist()))

    def take(self, trials: Bools | Ints) -> Self:
        """Some of the trials, as in `recording.take(recording.subject == "F2")`."""
        kept = set(zip(self.subject[trials].tolist(), self.session[trials].tolist(), strict=True))
        return replace(
            self,
            signal=self.signal[trials],
            onset=self.onset[trials],
            columns={name: values[trials] for name, values in self.columns.items()},
            sessions=tuple(each for each in self.sessions if (each.subject, each.name) in kept),
            **self.labels(trials),
        )

    def by_subject(self) -> list[Self]:
        return [self.take(self.subject == name) for name in self.subjects]

    def groups(self) -> dict[str, Ints]:
        """Each condition's trials. Where only some are rewarded, the others stand apart."""
        groups = {}
        for condition in sorted(self.conditions):
            trials = np.flatnonzero(self.condition == condition)
            name = "All trials" if condition == UNLABELLED else condition
            rewarded = self.reward[trials] != 0
            if rewarded.all() or not rewarded.any():
                groups[name] = trials
            else:
                groups[f"{name}, rewarded"] = trials[rewarded]
                groups[f"{name}, unrewarded"] = trials[~rewarded]
        return groups

    def labels(self, trials: Bools | Ints | slice = slice(None)) -> dict[str, Any]:
        """Whose each trial is, its condition and its outcome, as columns."""
        return {name: getattr(self, name)[trials] for name in _LABELS}

    def mean(self) -> Floats:
        """The mean over trials at each time."""
        return mean_of(self.signal, 0)
