"""Theories that follow many animals through trials, as the conditioning lesson needs."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from dopascope.arrays import Floats, largest
from dopascope.experience import Experience
from dopascope.theories.theory import Signals, Theory


@dataclass(frozen=True, eq=False, kw_only=True)
class TrialSignals(Signals):
    """Every animal, trial by trial. A cue's weight is the response to it alone."""

    weights: Floats  # [trial + 1, cue, animal]: at the start, then after each trial
    response: Floats  # [trial, animal]
    delta: Floats  # [trial, animal]


class Wording(NamedTuple):
    """How a page names the terms of δ = r − expected → Δw, when it works through a trial."""

    # In this, {sum} stands for the present cues' weights, and {own} for the cue that is followed.
    expected: str = "v"
    change: str = "change"
    error: str = "error"
    # How to read δ, where it is not simply r − v.
    note: str = ""


class TrialTheory(Theory):
    wording: ClassVar[Wording] = Wording()
    # Whether each cue learns from an error of its own. δ is then the mean of those errors.
    separate_errors: ClassVar[bool] = False
    # If false, doubling every reward does not double the response. A lesson that scales rewards
    # then runs the amounts as written, and scales the results.
    linear: ClassVar[bool] = True
    # Whether a cue that only other groups meet matters, by its absence.
    counts_absent_cues: ClassVar[bool] = False
    # Whether it can tell when, within a trial, each event comes.
    tells_time: ClassVar[bool] = False

    @abstractmethod
    def run(self, experience: Experience) -> TrialSignals: ...

    def lone_rate(self, cue: str) -> float | None:
        """The ε at which a cue that is trained alone follows w ← w + ε (r − w), if it does."""
        return None

    def advice(self, trials: int) -> str:
        """What to bear in mind of a phase with only this many trials."""
        return ""


def is_implausible(weights: Floats, experience: Experience) -> bool:
    """Whether a cue ever predicts over twice the largest reward."""
    return largest(weights) > 2 * largest(experience.reward)
