"""ANCCR: dopamine as the adjusted net contingency for causal relations (Jeong et al. 2022)."""

from abc import abstractmethod
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from dopascope import common
from dopascope.arrays import RUNAWAY, Floats
from dopascope.experience import Experience
from dopascope.experience.queries import opening_cues, require_continuous, training_phase
from dopascope.parameters import MAY_BE_BLANK, ParameterError, parameter
from dopascope.theories.causal_inference import Events, Settings, infer
from dopascope.theories.theory import Quantity, Search, Signals, Size, Theory

# The standard deviation in seconds by which simultaneous events are moved apart. Each of them
# then shows the dopamine of all.
_JITTER = 0.1

Ratio = Annotated[float, Search(0.05, 20, log=True)]
Threshold = Annotated[float, Search(0.1, 0.95)]


def _memory_ratio(default: float) -> float:
    return parameter(
        default,
        "Memory",
        symbol="T/I",
        about="How long events are remembered, as a multiple of the mean time between rewards.",
        bounds=(0.001, 1000),
        slider=(0.1, 5, 0.1),
    )


def _share(default: float, label: str, symbol: str, about: str, step: float = 0.01) -> float:
    return parameter(default, label, symbol=symbol, about=about, bounds=(0, 1), slider=(0, 1, step))


def _size_rate(default: float) -> float:
    return _share(default, "Size rate", "αR", "How fast a cause is credited with a reward's size.")


def _threshold(default: float) -> float:
    return _share(default, "Threshold", "θ", "The contingency above which an event is a cause.")


def _reward_meaning(default: float) -> float:
    return _share(default, "Reward's meaning", "β", "Above θ, a reward is a target from the start.")


def _min_rate(default: float) -> float:
    return parameter(
        default,
        "Least rate",
        unit="per s",
        about="An event that is rarer than this predicts nothing.",
        bounds=(1e-12, 1),
    )


class _Retrospective(Theory):
    equation = (
        r"\text{DA}_j = \sum_{b} A_{jb}, \quad "
        r"A_{jb} = C_{jb} R_{jb} - \sum_{c \to j} D_c A_{cb}, \quad C = wF + (1 - w)P"
    )
    told = (
        "Each phase's mean time between rewards, and each moment at which a reward is omitted. "
        "Any laser sets its dopamine to the laser's level."
    )
    sees_only_onsets = True

    memory_ratio: Ratio = _memory_ratio(1.2)
    memory_time: Annotated[float | None, Field(ge=0.001, le=1e9), MAY_BE_BLANK] = parameter(
        None,
        "Fixed memory",
        symbol="T",
        unit="s",
        about="A time constant for the memory of events. If blank, it follows the rewards.",
    )
    size_rate: float = _size_rate(0.2)
    prospective_weight: float = _share(
        0.5, "Prospective weight", "w", "The share of a contingency that looks ahead, not back."
    )
    threshold: Threshold = _threshold(0.6)
    reward_meaning: float = _reward_meaning(1.0)
    min_rate: float = _min_rate(1e-3)
    time_step: float = common.time_step(0.2)

    @abstractmethod
    def rates(self, interval: Floats) -> tuple[Floats, Floats]:
        """How fast predecessors and baselines are learned, given the time between rewards."""

    def cost(self, size: Size) -> float:
        return size.events * (20 + (size.cues + 2) ** 3 / 8)

    def run(self, experience: Experience) -> Signals:
        require_continuous(experience, self.title)
        time, kinds = experience.time, len(experience.names)
        tied = np.flatnonzero(np.diff(time) == 0) + 1
        if tied.size:
            time = time.copy()
            time[tied] += np.random.default_rng(0).normal(0, _JITTER, tied.size)
        order = np.argsort(time, kind="stable")
        _, learns = training_phase(experience)
        columns = time, experience.kind, experience.size, _laser(experience), learns
        interval = reward_interval(experience)[order]
        memory = self.memory_ratio * interval
        settings = Settings(
            np.full_like(memory, self.memory_time) if self.memory_time else memory,
            *self.rates(interval),
            *(getattr(self, name) for name in Settings._fields[3:]),
        )
        dopamine, inside = infer(
            Events._make([kinds, *(each[order] for each in columns)]), settings
        )
        diverged = np.logical_or.accumulate(~(np.abs(dopamine) < RUNAWAY))
        dopamine[diverged] = np.nan
        if tied.size:
            as_given = np.argsort(order)
            instant = np.cumsum(np.diff(experience.time, prepend=-1) > 0)
            together = np.asarray(np.bincount(instant, dopamine[as_given]), dtype=np.float64)
            dopamine, inside = together[instant], inside[as_given]
        back, ahead, net, expected = inside[:, :, :-1].swapaxes(0, 1)
        cues, names = opening_cues(experience), experience.names[:-1]
        response = np.zeros((len(experience.learns), 1))
        np.add.at(response[:, 0], experience.trial[cues], expected[cues, experience.kind[cues]])
        return Signals(
            at_events=dopamine,
            response=response,
            inside={
                "contingency": Quantity("Contingency C", names, net, "event"),
                "retrospective": Quantity("Back from reward, P", names, back, "event"),
                "prospective": Quantity("Ahead to reward, F", names, ahead, "event"),
            },
            diverged=bool(diverged.any()),
            warning=f"{self.title} diverges: causes feed on each other."
            if diverged.any()
            else None,
        )


class ANCCR(_Retrospective):
    key = "anccr"
    title = "ANCCR 2022"
    citation = "Jeong et al. (2022)"
    about = (
        "At each reward the animal looks back for what came before it more often than chance, "
        "$P$, and turns that into a forecast, $F$. Dopamine says how much an event causes "
        "meaningful ones, less what its own recent causes have announced."
    )

    learning_rate: Annotated[float, Search(0.001, 0.5, log=True)] = _share(
        0.02, "Learning rate", "α", "How fast it learns what comes before a target.", 0.005
    )
    baseline_ratio: Annotated[float, Search(0.001, 1, log=True)] = parameter(
        1.0,
        "Baseline rate",
        symbol="k",
        about="How fast it learns what comes by chance, on each step, as a multiple of α.",
        bounds=(0, 1000),
        slider=(0, 1, 0.01),
    )

    @model_validator(mode="after")
    def _baseline_settles(self) -> Self:
        if self.baseline_ratio * self.learning_rate > 1:
            message = f"times learning_rate should be at most 1, got {self.baseline_ratio:g}"
            raise ParameterError("baseline_ratio", message)
        return self

    def rates(self, interval: Floats) -> tuple[Floats, Floats]:
        rate = np.full_like(interval, self.learning_rate)
        return rate, self.baseline_ratio * rate


class ANCCR2026(_Retrospective):
    key = "anccr-2026"
    title = "ANCCR 2026"
    citation = "Burke et al. (2026)"
    about = (
        "ANCCR's search for the causes of rewards, but it learns by the second rather than by the "
        "reward. So the rarer the rewards are, the more each one teaches."
    )
    equation = _Retrospective.equation + "\n" + r"\alpha = 1 - (1 - \alpha_0)^{I/\Delta t}"

    memory_ratio: Ratio = _memory_ratio(0.5)
    learning_time: Annotated[float, Search(100, 1e5, log=True)] = parameter(
        5000.0,
        "Learning time",
        unit="s",
        about="The time constant of all learning. Each step learns the share α₀ = Δt/this.",
        bounds=(1, 1e9),
        slider=(500, 20000, 500),
    )
    size_rate: float = _size_rate(1.0)
    threshold: Threshold = _threshold(0.4)
    reward_meaning: float = _reward_meaning(0.8)
    min_rate: float = _min_rate(1e-6)

    def rates(self, interval: Floats) -> tuple[Floats, Floats]:
        per_step = min(self.time_step / self.learning_time, 1)
        return 1 - (1 - per_step) ** (interval / self.time_step), np.full_like(interval, per_step)


def reward_interval(experience: Experience) -> Floats:
    """I [event]: its phase's mean time between rewards. A phase without keeps the one before."""
    phase, learns = training_phase(experience)
    paid = learns & (experience.kind == len(experience.cues))
    means = np.zeros(phase.max(initial=0) + 1)
    for each in range(len(means)):
        times = experience.time[paid & (phase == each)]
        means[each] = np.ptp(times) / (len(times) - 1) if len(times) > 1 else 0
    known = np.flatnonzero(means)
    if not known.size:
        return np.full(len(phase), max(experience.length, 1.0))
    interval: Floats = means[known[(np.searchsorted(known, phase, "right") - 1).clip(0)]]
    return interval


def _laser(experience: Experience) -> Floats:
    """The authors' code knows only lasers that clamp."""
    level = np.full(len(experience.time), np.nan)
    if experience.laser_adds is not None:
        level = np.where(experience.laser_adds, experience.laser_adds, level)
    if experience.laser_clamps is not None:
        level = np.where(np.isnan(experience.laser_clamps), level, experience.laser_clamps)
    return level
