"""One type of trial: its cues and its outcomes. Times are in seconds from the trial's start."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from dopascope.design.names import compound, written
from dopascope.design.seconds import Seconds, decimal


@dataclass(frozen=True)
class Laser:
    """Adds `level` to dopamine at an event or, if it `clamps`, holds dopamine at that level."""

    level: float
    clamps: bool = False

    def __str__(self) -> str:
        return f"laser {'=' if self.clamps else '+' * (self.level >= 0)}{decimal(self.level)}"


@dataclass(frozen=True)
class CueMarks:
    """What `A@1[for 2, laser =0]` says of a cue. None leaves the choice to the lesson."""

    cue: str
    onset: float | None = None
    duration: float | None = None
    laser: Laser | None = None

    def __str__(self) -> str:
        onset = "" if self.onset is None else f"@{decimal(self.onset)}"
        duration = self.duration and f"for {decimal(self.duration)}"
        notes = ", ".join(str(note) for note in (duration, self.laser) if note)
        return f"{written(self.cue)}{onset}{notes and f'[{notes}]'}"


@dataclass(frozen=True)
class Outcome:
    """`+2~0.5@1.5`. `amount` is None for no reward, and negative for punishment.

    `time` is None for the lesson's usual time. The laser fires whether or not the reward comes.
    """

    amount: float | None = None
    probability: float = 1.0
    time: Seconds | None = None
    laser: Laser | None = None

    @property
    def chance(self) -> float:
        return 0.0 if self.amount is None else self.probability

    def __str__(self) -> str:
        text = "-" if self.amount is None else "+" + decimal(self.amount) * (self.amount != 1)
        if self.probability != 1:
            text += f"~{decimal(self.probability)}"
        if self.time:
            text += f"@({self.time})" if " " in str(self.time) else f"@{self.time}"
        return text + (f"[{self.laser}]" if self.laser else "")


@dataclass(frozen=True)
class TrialType:
    """Cues in order of onset, then outcomes: `B>AX+2` has the stages (("B",), ("A", "X")).

    `amount`, `probability`, `time` and `reward_chance` speak of the first outcome, which is the
    only one in most designs. `marks` lists only the cues that have any. A probe teaches nothing.
    """

    stages: tuple[tuple[str, ...], ...]
    outcomes: tuple[Outcome, ...] = (Outcome(),)
    probe: bool = False
    marks: tuple[CueMarks, ...] = ()

    @cached_property
    def cues(self) -> tuple[str, ...]:
        return tuple(cue for stage in self.stages for cue in stage)

    @property
    def label(self) -> str:
        """The cues alone, as in `B>AX` or `light & tone`."""
        return ">".join(map(compound, self.stages))

    def marks_of(self, cue: str) -> CueMarks:
        return next((marks for marks in self.marks if marks.cue == cue), CueMarks(cue))

    @property
    def amount(self) -> float | None:
        return self.outcomes[0].amount

    @property
    def probability(self) -> float:
        return self.outcomes[0].probability

    @property
    def time(self) -> float | None:
        """None unless a fixed time is written."""
        time = self.outcomes[0].time
        return time.fixed if time else None

    @property
    def reward_chance(self) -> float:
        return self.outcomes[0].chance

    @property
    def expected_reward(self) -> float:
        """Of all outcomes together."""
        return sum((outcome.amount or 0.0) * outcome.probability for outcome in self.outcomes)

    @property
    def is_random(self) -> bool:
        return any(
            0 < outcome.chance < 1 or (outcome.time and outcome.time.fixed is None)
            for outcome in self.outcomes
        )

    def scaled(self, amount: float, probability: float) -> Self:
        """With each reward's amount and probability multiplied."""
        outcomes = tuple(
            outcome
            if outcome.amount is None
            else replace(
                outcome,
                amount=_product(outcome.amount, amount),
                probability=_product(outcome.probability, probability),
            )
            for outcome in self.outcomes
        )
        return replace(self, outcomes=outcomes)

    def __str__(self) -> str:
        cues = ">".join(compound([str(self.marks_of(c)) for c in stage]) for stage in self.stages)
        is_plain_probe = self.probe and self.stages and self.outcomes == (Outcome(),)
        outcomes = "" if is_plain_probe else " ".join(map(str, self.outcomes))
        return f"{cues}{outcomes}{'?' if self.probe else ''}"


def _product(first: float, second: float) -> float:
    """To 15 digits, so that a label reads 0.3 for 3 × 0.1."""
    return float(f"{first * second:.15g}") + 0.0
