"""What an animal meets, as events on a clock. Every theory reads this, and nothing else."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from dopascope.arrays import Bools, Floats, Ints, count_through

REWARD = "reward"
OMISSION = "omission"
# The trial of an event that is in none, such as a background reward.
NO_TRIAL = -1
# Where trials are not given, this many seconds without an event end one.
SILENCE = 10.0


class Event(NamedTuple):
    """A cue, of size 0, or a `reward`, or the `omission` of one. Times are in seconds."""

    time: float
    name: str
    size: float = 0.0
    duration: float = 0.0


@dataclass(frozen=True, eq=False)
class Experience:
    """A table of events, and the order in which each animal meets the table's trials.

    In continuous time there is one animal, the events are in order on one clock of `length`
    seconds, and the trials come once each. If trials are `isolated`, the clock starts again with
    each and lasts `length`; the table then holds each kind of trial once, for all animals.
    """

    cues: tuple[str, ...]
    time: Floats  # [event]
    kind: Ints  # [event], indexing `names`
    size: Floats  # [event]
    duration: Floats  # [event]: how long a cue stays on, or 0 for an instant
    trial: Ints  # [event], or `NO_TRIAL`
    learns: Bools  # [trial]: a probe teaches nothing
    order: Ints  # [animal, trials met]
    length: float
    isolated: bool = False
    phase: Ints | None = None  # [trials met], counted from 0
    laser_adds: Floats | None = None  # [event]: added to dopamine
    laser_clamps: Floats | None = None  # [event]: replaces dopamine, unless NaN

    @classmethod
    def of(
        cls, events: Iterable[Sequence[float | str]], trials: Sequence[int] | None = None
    ) -> Self:
        """One animal's `(seconds, name, size)`, in order of time. `trials` numbers each event's.

        Without `trials`, a trial ends at its reward or omission, or after 10 s of silence.

        >>> paired = Experience.of([(0.5, "tone", 0), (1.5, "reward", 1), (20.5, "tone", 0)])
        >>> paired.cues, paired.trial.tolist(), paired.reward.tolist()
        (('tone',), [0, 0, 1], [1.0, 0.0])
        """
        table = [_read_event(number, event) for number, event in enumerate(events, start=1)]
        if not table:
            raise ValueError("events: should hold at least one (seconds, name, size)")
        cues = tuple(sorted({event.name for event in table} - {REWARD, OMISSION}))
        time, kind, size, duration = _columns(table, cues)
        if (early := np.flatnonzero(np.diff(time) < 0)).size:
            at = early[0] + 1
            raise ValueError(
                f"events: should be in order of time, but event {at + 1} at {time[at]:g} s "
                f"follows one at {time[at - 1]:g} s"
            )
        if trials is None:
            ends = (kind[:-1] >= len(cues)) | (np.diff(time) > SILENCE)
            trial = np.append(0, ends.cumsum())
        elif len(trials) != len(table):
            raise ValueError(f"trials: should have {len(table)} numbers, got {len(trials)}")
        else:
            trial = np.array(trials, dtype=np.int64)
        count = int(trial.max()) + 1
        learns, order = np.ones(count, dtype=np.bool_), np.arange(count)[None]
        length = float((time + duration).max())
        return cls(cues, time, kind, size, duration, trial, learns, order, length)

    @classmethod
    def of_trials(
        cls,
        trials: Sequence[Sequence[Event]],
        order: Ints,
        length: float,
        learns: Sequence[bool] | None = None,
        cues: Sequence[str] | None = None,
    ) -> Self:
        """Isolated trials: the events of each kind, met in `order` [animal, trial] or [trial]."""
        table = [event for events in trials for event in sorted(events, key=lambda e: e.time)]
        if cues is None:
            cues = sorted({event.name for event in table} - {REWARD, OMISSION})
        return cls(
            tuple(cues),
            *_columns(table, cues),
            trial=np.repeat(np.arange(len(trials)), [len(events) for events in trials]),
            learns=np.array([True] * len(trials) if learns is None else learns, dtype=np.bool_),
            order=np.atleast_2d(order),
            length=length,
            isolated=True,
        )

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.cues, REWARD, OMISSION)

    @property
    def animals(self) -> int:
        return len(self.order)

    @property
    def is_cue(self) -> Bools:
        return self.kind < len(self.cues)

    @cached_property
    def present(self) -> Floats:
        """x as [cue, trial]: 1 if the cue comes in that trial."""
        present = np.zeros((len(self.cues), len(self.learns)))
        cued = self.is_cue & (self.trial != NO_TRIAL)
        present[self.kind[cued], self.trial[cued]] = 1
        return present

    @cached_property
    def reward(self) -> Floats:
        """r as [trial]: all that is paid in it."""
        totals = np.bincount(self.trial - NO_TRIAL, self.size, len(self.learns) + 1)
        return np.asarray(totals[1:], dtype=np.float64)

    @cached_property
    def met(self) -> tuple[Ints, Ints]:
        """The events that the first animal meets, in turn: each one's row, and its turn's trial."""
        if not self.isolated:
            return np.arange(len(self.time)), self.trial
        bounds = np.searchsorted(self.trial, np.arange(len(self.learns) + 1))
        turn, rank = count_through(np.diff(bounds)[self.order[0]])
        return bounds[self.order[0]][turn] + rank, turn

    def cut(self, lead: float) -> tuple["Experience", Ints]:
        """Continuous trials, isolated `lead` seconds before their first events, and their rows."""
        rows = np.flatnonzero(self.trial != NO_TRIAL)
        rows = rows[np.argsort(self.trial[rows], kind="stable")]
        trial = self.trial[rows]
        time = self.time[rows] - self.time[rows][np.searchsorted(trial, trial)] + lead
        columns: dict[str, Any] = {
            name: None if (column := getattr(self, name)) is None else column[rows]
            for name in ("kind", "size", "duration", "trial", "laser_adds", "laser_clamps")
        }
        return replace(self, time=time, length=time.max(initial=0), isolated=True, **columns), rows

    def step_of(self, time_step: float) -> Ints:
        """The step in which each event falls."""
        return step_at(self.time, time_step)

    def at_events(self, delta: Floats, time_step: float, delay: int = 0) -> Floats:
        """Read δ [isolated trial, step] at each event met. Trials that never ran give NaN.

        δ(t) looks ahead to v(t+1), so a cue's is a step before its features start.
        """
        rows, turn = self.met
        step = (self.step_of(time_step) + (delay - 1) * self.is_cue)[rows]
        ran = np.searchsorted(turn, len(delta))
        dopamine = np.full(len(rows), np.nan)
        dopamine[:ran] = delta[turn[:ran], step[:ran]] * (step[:ran] >= 0)
        return dopamine

    def steps(self, time_step: float) -> int:
        """How many steps the clock has."""
        return int(step_at(self.length, time_step)) + 1


def step_at(time: Floats | float, time_step: float) -> Ints:
    """The margin keeps a time that is on a step, such as 0.3 s, out of the step before."""
    steps: Ints = np.floor(time / time_step + 5e-7).astype(np.int64)
    return steps


def _read_event(number: int, row: Sequence[float | str]) -> Event:
    try:
        time, name, *rest = row
        event = Event(float(time), str(name), *map(float, rest))
    except (TypeError, ValueError):
        problem = "should be (seconds, name, size)"
    else:
        if not (0 <= event.time < np.inf and 0 <= event.duration < np.inf):
            problem = "should have a finite time and duration of 0 s or more"
        elif not np.isfinite(event.size) or (event.name == REWARD and not rest):
            problem = "should give the reward's size as a finite number"
        elif event.size and event.name != REWARD:
            problem = f"should have size 0, as only an event named {REWARD!r} pays"
        else:
            return event
    raise ValueError(f"events: event {number} {problem}, got {row!r:.80}")


def _columns(table: Sequence[Event], cues: Sequence[str]) -> tuple[Floats, Ints, Floats, Floats]:
    kinds = {name: kind for kind, name in enumerate((*cues, REWARD, OMISSION))}
    return (
        np.array([event.time for event in table], dtype=np.float64),
        np.array([kinds[event.name] for event in table], dtype=np.int64),
        np.array([event.size for event in table], dtype=np.float64),
        np.array([event.duration for event in table], dtype=np.float64),
    )
