"""What the TD theories of continuous time share. They differ only in their features x."""

import math
import zlib
from abc import abstractmethod
from dataclasses import fields, replace
from typing import Annotated, ClassVar, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from dopascope import common, td_learning
from dopascope.arrays import Floats, Ints
from dopascope.experience import Experience
from dopascope.experience.queries import longest_trial, opening_cues, require_continuous
from dopascope.features import Features
from dopascope.parameters import MAY_BE_BLANK, parameter
from dopascope.theories.theory import Quantity, Search, Signals, Size, Theory

ERROR = r"\delta(t) = r(t) + \gamma\, w \cdot x(t) - w \cdot x(t-1)"

Rate = Annotated[float, Search(0.001, 0.5, log=True)]
Horizon = Annotated[float, Search(0.5, 100, log=True)]
LineTime = Annotated[float | None, MAY_BE_BLANK]


def discount_time(default: float) -> float:
    return parameter(
        default,
        "Discount time",
        symbol="τ",
        unit="s",
        about="The delay that leaves a reward 37% of its worth: γ = exp(−Δt/τ).",
        bounds=(0.01, 1e6),
        slider=(0.5, 30, 0.1),
    )


def trace_time(default: float) -> float:
    return parameter(
        default,
        "Trace time",
        unit="s",
        about="How far back an error reaches: λ = exp(−Δt/this). At 0 it is one step.",
        bounds=(0, 1e6),
        slider=(0, 10, 0.1),
    )


def line_time(usual: float) -> float | None:
    return parameter(
        None,
        "Line length",
        unit="s",
        about="For how long a delay line tells one moment from the next. If blank, it is "
        f"{usual:g} s, or as long as the longest trial if that is longer.",
        bounds=(0, 1e4),
    )


class Stimuli(NamedTuple):
    """The events that a TD theory perceives, which leaves out omissions, on its steps."""

    step: Ints
    kind: Ints
    kinds: int
    # The last step of each stretch: the very first, those with any event, and the very last.
    ends: Ints
    # The most steps from a trial's first event to its last.
    longest_trial: int

    def next_of(self, steps: Ints) -> Ints:
        """For each stimulus, the first of `steps` that is later, or else the very last step."""
        return np.append(steps, self.ends[-1])[np.searchsorted(steps, self.step, "right")]


class Code(NamedTuple):
    """Features, the share of ε at which each weight learns, and what else is worth a look.

    The values of `inside` are those from each stretch's last step until the next one's.
    """

    features: Features
    salience: Floats | float = 1.0
    inside: tuple[tuple[str, Quantity], ...] = ()


class _Encoded(NamedTuple):
    """An experience, ready to be learned from. `step` is each event's."""

    code: Code
    episodes: td_learning.Episodes
    step: Ints
    opening_cues: Ints


# A slider, a sweep or a fit meets one experience many times, with other values of these alone.
_LEARNING = {"learning_rate", "discount_time", "trace_time"}
_LATEST = WeakKeyDictionary[Experience, tuple[object, _Encoded | None]]()
# Whoever keeps an experience counts its events, so what is kept with it must follow them.
_MOST_KEPT_PER_EVENT = 50


class ContinuousTD(Theory):
    """TD(λ) on one unbroken clock. Nothing resets between trials, and δ is on its event's step."""

    told = "Nothing but the events. It never sees an omission, or a cue's end."
    sees_only_onsets = True

    learning_rate: Rate = common.learning_rate(0.1)
    discount_time: Horizon = discount_time(9.9)
    trace_time: float = trace_time(0.0)
    time_step: float = common.time_step(0.2)

    @abstractmethod
    def code(self, stimuli: Stimuli, experience: Experience) -> Code: ...

    def kept(self, seconds: float) -> float:
        """What is left after one step of something that fades with this time constant."""
        return math.exp(-self.time_step / seconds) if seconds else 0.0

    def cost(self, size: Size) -> float:
        return size.steps * (1 + self.traced(size) / 10 * bool(self.trace_time))

    @abstractmethod
    def traced(self, size: Size) -> float:
        """How many weights there are, each of which has a trace."""

    def run(self, experience: Experience) -> Signals:
        require_continuous(experience, self.title)
        code, episodes, step, cues = self._encoded(experience)
        learning = td_learning.learn(
            episodes,
            np.array([0]),
            self.learning_rate,
            self.kept(self.discount_time),
            self.kept(self.trace_time),
            salience=code.salience,
        )
        # The kernel's features are a step late: `value[t]` is v just before step t.
        delta, value = learning.delta[0, 0, :-1], learning.value[0, 0]
        held = code.features.span[1:]
        response = np.zeros((len(experience.learns), 1))
        response[experience.trial[cues], 0] = value[step[cues] + 1] - value[step[cues]]
        signals = Signals(
            at_events=delta[step],
            delta_in_time=delta[None],
            time_step=self.time_step,
            response=response,
            inside={
                "value": Quantity("Value", ["v"], value[1:, None], "step"),
                **{key: q._replace(values=q.values.repeat(held, 0)) for key, q in code.inside},
            },
            diverged=learning.diverged,
        )
        return replace(signals, warning=self._warning(signals, experience))

    def _encoded(self, experience: Experience) -> _Encoded:
        """Kept once it is asked for again, so that a single large run holds nothing."""
        settings = [value for key, value in self if self.is_own() or key not in _LEARNING]
        asked = type(self), settings, _checksums(experience)
        latest, encoded = _LATEST.get(experience, (None, None))
        if encoded is None or asked != latest:
            encoded = self._encode(experience)
            small = encoded.code.features.basis.size <= _MOST_KEPT_PER_EVENT * len(experience.time)
            _LATEST[experience] = asked, encoded if small and asked == latest else None
        return encoded

    def _encode(self, experience: Experience) -> _Encoded:
        step, kinds = experience.step_of(self.time_step), len(experience.cues) + 1
        seen = experience.kind < kinds
        # Two events of one kind on one step are one stimulus.
        distinct = distinct_sorted(np.sort(step[seen] * kinds + experience.kind[seen]))
        # One step more than is shown, so that no δ sees the value cut off by the end.
        ends = distinct_sorted(np.concatenate([[0], step, [experience.steps(self.time_step)]]))
        longest = longest_trial(experience, step)
        stimuli = Stimuli(distinct // kinds, distinct % kinds, kinds, ends, longest)
        code = self.code(stimuli, experience)
        episodes = td_learning.Episodes.of(experience, self.time_step, code.features)
        return _Encoded(code, episodes, step, opening_cues(experience))

    def _warning(self, signals: Signals, experience: Experience) -> str | None:
        lasers = (experience.laser_adds, experience.laser_clamps)
        given = [experience.size, *(each for each in lasers if each is not None)]
        largest = max(np.fmax.reduce(np.abs(each), initial=0) for each in given)
        if np.abs(signals.at_events).max(initial=0) <= 50 * largest and not signals.diverged:
            return None
        return f"{self.title} diverges: its errors dwarf every reward. Lower its learning rate."


class DelayLineTD(ContinuousTD):
    """A line that stopped short of a reward could never predict it, so by default none does."""

    usual_line_time: ClassVar[float]
    line_time: LineTime

    def line_steps(self, longest_trial: int) -> int:
        if self.line_time is None:
            return max(round(self.usual_line_time / self.time_step), longest_trial)
        return round(self.line_time / self.time_step)

    def taps(self, stimuli: Stimuli) -> int:
        """The steps of a line, as far as the experience has them."""
        return min(self.line_steps(stimuli.longest_trial), int(stimuli.ends[-1]))


def _checksums(experience: Experience) -> list[int]:
    """A script may edit its arrays between two runs."""
    columns = (getattr(experience, field.name) for field in fields(experience))
    return [zlib.crc32(each.tobytes()) for each in columns if isinstance(each, np.ndarray)]


def distinct_sorted(values: Ints) -> Ints:
    return values[np.diff(values, prepend=-1) > 0]
