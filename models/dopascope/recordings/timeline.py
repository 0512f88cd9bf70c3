"""A subject's trials as an `Experience`: each on its own, or all on the animal's real clock."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dopascope.arrays import Floats, Ints
from dopascope.experience import NO_TRIAL, OMISSION, REWARD, Event, Experience
from dopascope.parameters import ParameterError
from dopascope.recordings.cues import is_never_rewarded
from dopascope.recordings.subject import Subject, TrialKind

# Where a file has no times, one trial ends this many seconds before the next starts.
ASSUMED_GAP = 30.0
PRETRAINING_TRIALS = 200
_MOST_STEPS = 50_000_000
# Twice the log likelihood ratio at which a cue's rewards have changed: about 1 in 1,000 by chance.
_CHANGE = 16


class Timeline(NamedTuple):
    """`zero` is the step of time 0: one for all isolated trials, or one for each listed trial."""

    experience: Experience
    zero: Ints


def pretraining(subject: Subject) -> list[TrialKind]:
    """What a trained animal has met before: each cue's opening trials, until its rewards change.

    If these hold no reward, the file opens in extinction, and the cues used to be rewarded.
    """
    first_day = [subject.kinds[kind] for kind in subject.order[subject.day == 0]]
    opening = []
    for cue in dict.fromkeys(kind.cue for kind in first_day):
        own = [kind for kind in first_day if kind.cue == cue]
        opening += own[: _first_change(np.array([kind.reward != 0 for kind in own], float))]
    if any(kind.reward for kind in opening if kind.cue is not None):
        return opening
    size = max((kind.reward for kind in subject.kinds), key=abs) or 1.0
    return [
        kind if kind.cue is None or is_never_rewarded(kind.cue) else kind._replace(reward=size)
        for kind in opening
    ]


def _first_change(rewarded: Floats) -> int:
    """How many trials come before the chance of reward clearly changes."""

    def fit(hits: Floats, trials: Floats) -> Floats:
        counts = np.array([hits, trials - hits])
        likelihood: Floats = (counts * np.log(counts.clip(1e-9) / trials.clip(1))).sum(axis=0)
        return likelihood

    hits, trials = rewarded.cumsum(), np.arange(1.0, len(rewarded) + 1)
    split = fit(hits, trials) + fit(hits[-1] - hits, trials[-1] - trials)
    if 2 * (split.max() - split[-1]) < _CHANGE:
        return len(rewarded)
    return _first_change(rewarded[: split.argmax() + 1])


def arrival(due: int, reward_lag: float, time_step: float) -> float:
    """Steps from time zero to the reward. At time zero, a reward lag is just another lag."""
    return due if due <= 0 else max(round(due + reward_lag / time_step, 12), 1)


def isolated(subject: Subject, kinds: Sequence[TrialKind], reward_lag: float) -> Timeline:
    """`kinds` starts with the subject's own. A reward between two steps is shared between them."""
    step = subject.time_step
    arrivals = [arrival(kind.due, reward_lag, step) for kind in kinds]
    zero = -min(0, math.floor(min(arrivals)))
    # The step after the window is for a negative lag.
    last = zero + max(subject.first_bin + subject.bins, math.floor(max(arrivals)) + 1, 1)
    trials = []
    for kind, at in zip(kinds, arrivals, strict=True):
        whole, part = divmod(at, 1)
        events = [
            Event((zero + whole + late) * step, REWARD if size else OMISSION, size)
            for late, size in enumerate((kind.reward * (1 - part), kind.reward * part))
            if size or not late
        ]
        if kind.cue is not None:
            events.append(Event(zero * step, _cue(kind), duration=whole * step))
        trials.append(events)
    return Timeline(Experience.of_trials(trials, subject.order, last * step), np.array(zero))


def has_real_times(subject: Subject) -> bool:
    return bool(np.isfinite(subject.recording.onset[subject.recorded.any(axis=1)]).all())


def clock_note(subject: Subject) -> str:
    if has_real_times(subject):
        return "Theories other than trial TD meet the events at their recorded times."
    return f"The file has no times between trials, so they are taken to be {ASSUMED_GAP:g} s apart."


def continuous(subject: Subject, trained: bool = False, late: int = 0) -> Timeline:
    """Days follow one another without their nights. Cued rewards come `late` steps late."""
    step = subject.time_step
    kinds = [subject.kinds[kind] for kind in subject.order]
    zero, background = _onsets(subject)
    if trained:
        opening = pretraining(subject)
        dealt = np.random.default_rng(0).permutation(max(PRETRAINING_TRIALS, len(opening)))
        kinds = [opening[each % len(opening)] for each in dealt] + kinds
        earlier = np.resize(np.diff(zero, prepend=0).clip(1), len(dealt)).cumsum()
        zero = np.append(earlier, earlier[-1] + zero)
        background = [(earlier[-1] + at, size) for at, size in background]
    paying = {kind.cue for kind in kinds if kind.reward}
    # Events sit in the middle of their steps, where rounding cannot move them.
    events = [(Event((at + 0.5) * step, REWARD, size), NO_TRIAL) for at, size in background]
    for trial, (kind, at) in enumerate(zip(kinds, zero.tolist(), strict=True)):
        due = arrival(kind.due, late * step, step)
        if kind.cue is not None:
            events.append((Event((at + 0.5) * step, _cue(kind), 0, due * step), trial))
        # An animal can only miss a reward that this cue has sometimes brought.
        if kind.reward or kind.cue in paying:
            name = REWARD if kind.reward else OMISSION
            events.append((Event((at + due + 0.5) * step, name, kind.reward), trial))
    events.sort(key=lambda each: each[0].time)
    events = events or [(Event(0, OMISSION), 0)]
    experience = Experience.of(*zip(*events, strict=True))
    end = (zero.max() + subject.first_bin + subject.bins + 2) * step
    if end / step > _MOST_STEPS:
        raise ParameterError(
            "time_step",
            f"makes {end / step:.3g} steps of “{subject.name}”'s sessions, above {_MOST_STEPS:,}. "
            "Raise it, or check that the file's times are in seconds",
        )
    experience = replace(
        experience,
        learns=np.ones(len(kinds), np.bool_),
        order=np.arange(len(kinds))[None],
        length=max(experience.length, end),
    )
    return Timeline(experience, zero[-subject.recording.trials :])


def _onsets(subject: Subject) -> tuple[Ints, list[tuple[int, float]]]:
    """Each trial's step on one clock, and the step and size of each reward outside the trials."""
    recording, step = subject.recording, subject.time_step
    before = -min(subject.first_bin, subject.due.min(), 0)
    length = before + max(subject.first_bin + subject.bins, subject.due.max(), 0)
    period = length + math.ceil(ASSUMED_GAP / step)
    if not has_real_times(subject):
        return period * np.arange(1, recording.trials + 1), []
    # A trial that is aligned to a lick, and had none, still had its reward.
    listed = np.asarray(recording.columns.get("trigger_time", recording.onset), np.float64)
    onset = np.where(np.isnan(recording.onset), listed, recording.onset)
    sessions = {session.name: session for session in recording.sessions}
    zero, end = np.zeros(recording.trials, np.int64), 0
    background: list[tuple[int, float]] = []
    for day in range(subject.day[-1] + 1):
        today = np.flatnonzero(subject.day == day)
        known = today[np.isfinite(onset[today])]
        times = np.interp(today, known, onset[known]) if known.size else today * period * step
        free: Floats = np.empty(0)
        sizes = free
        if session := sessions.get(recording.session[today[0]]):
            own = np.append(times + recording.reward_time[today], listed[today])
            paid = np.flatnonzero(session.event_name == REWARD)
            paid = paid[_distance(session.event_time[paid], own) > step]
            free, sizes = session.event_time[paid], np.nan_to_num(session.event_size[paid], nan=1)
        steps = np.rint((np.append(times, free) - np.append(times, free).min()) / step)
        usual_gap = np.median(np.diff(np.sort(steps))) if steps.size > 1 else period
        placed = (end + max(usual_gap, length) + steps).astype(np.int64)
        zero[today], end = placed[: today.size], placed.max()
        background += zip(placed[today.size :].tolist(), sizes.tolist(), strict=True)
    return zero, background


def _distance(times: Floats, others: Floats) -> Floats:
    """From each time to the nearest of the others."""
    fence = np.concatenate([[-np.inf], np.sort(others[np.isfinite(others)]), [np.inf]])
    after = np.searchsorted(fence, times)
    nearest: Floats = np.minimum(fence[after] - times, times - fence[after - 1])
    return nearest


def _cue(kind: TrialKind) -> str:
    return f"cue {kind.cue}"
