"""What a design is made of. `str` of each part is its notation, and sizes need no expansion."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from dopascope.design.names import in_order
from dopascope.design.seconds import Seconds, decimal
from dopascope.design.trial import TrialType


class Block(NamedTuple):
    """`10A+`: some trials of one type."""

    repeats: int
    trial: TrialType

    def __str__(self) -> str:
        # Without its count, a blank trial after A+ would be the +/- of partial reward.
        if self.repeats == 1 and str(self.trial) != "-":
            return str(self.trial)
        first = self.trial.cues[:1]
        return f"{self.repeats}{' ' if first and len(first[0]) > 1 else ''}{self.trial}"


@dataclass(frozen=True)
class Background:
    """Rewards that come `interval` apart, whatever the trials do.

    None comes in the `before` seconds that lead up to a cue's onset, or the `after` that follow.
    """

    interval: Seconds
    amount: float = 1.0
    before: float = 0.0
    after: float = 0.0

    def __str__(self) -> str:
        amount = "" if self.amount == 1 else f" +{decimal(self.amount)}"
        quiet = f" except {decimal(self.before)} before and {decimal(self.after)} after cues"
        return f"background{amount} every {self.interval}{quiet * bool(self.before or self.after)}"


@dataclass(frozen=True)
class Phase:
    """Blocks that are interleaved evenly, or shuffled. A phase may be empty.

    `gap` runs from a trial's end to the next one's start. `every` runs from start to start, so
    that trials may overlap. At most one is set; with neither, the lesson's usual gap holds.
    """

    blocks: tuple[Block, ...]
    shuffled: bool = False
    gap: Seconds | None = None
    every: Seconds | None = None
    background: Background | None = None

    @cached_property
    def trials(self) -> int:
        return sum(block.repeats for block in self.blocks)

    @cached_property
    def types(self) -> tuple[TrialType, ...]:
        """The distinct trial types, in the order written."""
        return tuple(dict.fromkeys(block.trial for block in self.blocks))

    @cached_property
    def is_random(self) -> bool:
        times = (self.gap, self.every, self.background and self.background.interval)
        return (
            (self.shuffled and len(self.types) > 1)
            or any(trial.is_random for trial in self.types)
            or any(time and time.fixed is None for time in times)
        )

    @property
    def settings(self) -> list[str]:
        """What follows the trials, each after a comma."""
        parts = {"gap ": self.gap, "every ": self.every, "": self.background}
        return [f"{word}{part}" for word, part in parts.items() if part]

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        trials = f"{'!' if self.shuffled else ''}{'/'.join(map(str, self.blocks))}"
        return ", ".join([trials, *self.settings])


@dataclass(frozen=True)
class Group:
    """One fresh animal's training."""

    name: str
    phases: tuple[Phase, ...]

    @cached_property
    def trials(self) -> int:
        """How many trials there are, probes included."""
        return sum(phase.trials for phase in self.phases)

    @cached_property
    def types(self) -> tuple[TrialType, ...]:
        return tuple(dict.fromkeys(trial for phase in self.phases for trial in phase.types))

    @cached_property
    def cues(self) -> tuple[str, ...]:
        return in_order(cue for trial in self.types for cue in trial.cues)

    @cached_property
    def is_random(self) -> bool:
        """Whether two runs can differ."""
        return any(phase.is_random for phase in self.phases)


@dataclass(frozen=True)
class Design:
    groups: tuple[Group, ...]

    @cached_property
    def trials(self) -> int:
        """The trials of all groups together."""
        return sum(group.trials for group in self.groups)

    @cached_property
    def cues(self) -> tuple[str, ...]:
        return in_order(cue for group in self.groups for cue in group.cues)

    @cached_property
    def types(self) -> tuple[TrialType, ...]:
        return tuple(dict.fromkeys(trial for group in self.groups for trial in group.types))

    @cached_property
    def stages(self) -> int:
        """The length of the longest sequence of cues."""
        return max(len(trial.stages) for trial in self.types)

    @cached_property
    def is_random(self) -> bool:
        return any(group.is_random for group in self.groups)

    def map_trials(self, change: Callable[[TrialType], TrialType]) -> "Design":
        """The same design with each trial type changed."""

        def changed(phase: Phase) -> Phase:
            blocks = tuple(Block(repeats, change(trial)) for repeats, trial in phase.blocks)
            return replace(phase, blocks=blocks)

        return Design(
            tuple(Group(group.name, tuple(map(changed, group.phases))) for group in self.groups)
        )

    def __str__(self) -> str:
        texts = []
        for index, group in enumerate(self.groups):
            name = "" if group.name == default_name(index) else f"{group.name}: "
            texts.append(name + " | ".join(map(str, group.phases)))
        return " ".join(" ; ".join(texts).split())


def default_name(index: int) -> str:
    return f"Group {index + 1}"
