"""The lesson's own theory: TD(λ) on isolated trials, in one learner or in a population of them."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dopascope import common, td_learning
from dopascope.arrays import Floats, largest
from dopascope.experience import Experience
from dopascope.parameters import parameter
from dopascope.representations import CODE_LABELS, Code, Representation
from dopascope.theories import Signals, Size, Theory

_MICROSTIMULI = {"representation": ("microstimuli",)}


@dataclass(frozen=True, eq=False, kw_only=True)
class UnitSignals(Signals):
    """δ and v as [unit, trial, step], and the units' mean final weights for each stimulus."""

    unit_delta: Floats
    unit_value: Floats | None = None
    weights: dict[str, Floats]


class Learner(Theory):
    """What the lesson asks of a theory: δ on each step of isolated trials, in one unit or more."""

    listed = False

    @property
    def learners(self) -> int:
        return 1

    @property
    def optimism(self) -> Floats:
        """Each unit's τ = ε₊/(ε₊ + ε₋). At ½ a unit weighs good and bad news alike."""
        return np.full(self.learners, 0.5)

    @abstractmethod
    def run(self, experience: Experience) -> UnitSignals: ...


class TD(Learner):
    """Its units meet the same trials, and may differ in γ or in optimism."""

    key = "td"
    title = "TD(λ)"

    representation: Code = parameter(
        "delay-line",
        "Representation",
        about="How the time since a cue is coded.",
        options=CODE_LABELS,
    )
    reset_on_reward: bool = parameter(
        False, "Reset at reward", about="A reward ends the features of the cues before it."
    )
    microstimuli: int = parameter(
        Representation.microstimuli,
        "Microstimuli",
        symbol="m",
        about="How many features each cue, and the reward, starts.",
        bounds=(1, 1000),
        slider=(1, 100, 1),
        applies_when=_MICROSTIMULI,
    )
    microstimulus_width: float = common.microstimulus_width(
        Representation.microstimulus_width, _MICROSTIMULI
    )
    memory_decay: float = parameter(
        Representation.memory_decay,
        "Memory decay",
        about="The share of a stimulus’s memory that is left after each step.",
        bounds=(0, 1),
        slider=(0.8, 1, 0.001),
        applies_when=_MICROSTIMULI,
    )
    learning_rate: float = common.learning_rate(0.3)
    discount: float = common.discount(0.98)
    trace_decay: float = common.trace_decay(0.0)
    population: Literal["single", "discounts", "expectiles"] = parameter(
        "single",
        "Population",
        about="One learner, or several that differ in γ, or in how they weigh good and bad news.",
        options={"single": "One learner", "discounts": "Mixed γ", "expectiles": "Distributional"},
    )
    units: int = parameter(
        7,
        "Units",
        about="How many learners the population has.",
        bounds=(2, 1000),
        slider=(2, 20, 1),
        applies_when={"population": ("discounts", "expectiles")},
    )
    time_step: float = common.time_step(0.1)

    @property
    def learners(self) -> int:
        return 1 if self.population == "single" else self.units

    @property
    def discounts(self) -> Floats:
        """Each unit's γ. In a mix, −ln γ takes the quantiles of an exponential distribution.

        The mean of γᵗ then tends to the hyperbola 1/(1 + kt), where k is −ln `discount`
        (Kurth-Nelson & Redish 2009).
        """
        if self.population != "discounts":
            return np.full(self.learners, self.discount)
        return self.discount ** -np.log1p(-self._quantiles)

    @property
    def optimism(self) -> Floats:
        return self._quantiles if self.population == "expectiles" else super().optimism

    @property
    def _quantiles(self) -> Floats:
        return (np.arange(self.units) + 0.5) / self.units

    @property
    def discount_time(self) -> float | None:
        """T in γᵏ = exp(−kΔt/T), in seconds. None when γ = 1, which never discounts."""
        if self.discount == 1:
            return None
        return -self.time_step / math.log(self.discount) if self.discount else 0.0

    @property
    def time_code(self) -> Representation:
        return Representation(
            self.representation,
            self.reset_on_reward,
            self.microstimuli,
            self.microstimulus_width,
            self.memory_decay,
        )

    def cost(self, size: Size) -> float:
        """A delay line touches a weight for each cue on a step. The other codes touch them all."""
        weights = (size.cues + 1) * self.time_code.size(1)
        return self.learners * size.steps * weights

    def run(self, experience: Experience) -> UnitSignals:
        episodes, weights_of = self.time_code.episodes(experience, self.time_step)
        rule = self.learning_rate, self.discounts, self.trace_decay
        learning = td_learning.learn(episodes, experience.order, *rule, optimism=self.optimism)
        delta, weights = mean_of(learning.delta), mean_of(learning.weights)
        return UnitSignals(
            at_events=experience.at_events(delta, self.time_step),
            delta_in_time=delta,
            time_step=self.time_step,
            diverged=learning.diverged,
            warning=self._warning(experience, learning),
            unit_delta=learning.delta,
            unit_value=learning.value,
            weights={name: weights[span] for name, span in weights_of.items()},
        )

    def safe_learning_rate(self, experience: Experience) -> float:
        """Up to this ε, no update moves v(t) by more than the error that caused it."""
        features = self.time_code.episodes(experience, self.time_step)[0].features
        decay = float(self.discounts.max()) * self.trace_decay
        taught = [each for each in np.unique(experience.order) if experience.learns[each]]
        overlap = max((td_learning.overlap(features, each, decay) for each in taught), default=0)
        return 1 / max(overlap * 2 * float(self.optimism.max()), 1e-100)

    def _warning(self, experience: Experience, learning: td_learning.Learning) -> str | None:
        """Each cue of a compound may rightly predict a whole reward, and no more."""
        reward, cues = largest(experience.size), experience.present.sum(axis=0).max()
        peak, promise = learning.largest_error, largest(learning.value)
        runs_away = learning.diverged or peak > 2 * reward * (1 + cues)
        if not runs_away and promise <= 1.25 * reward * max(cues, 1):
            return None
        safe = self.safe_learning_rate(experience)
        seen = (
            f"δ passes 1e100 on trial {learning.delta.shape[1] + 1}, where the run stops"
            if learning.diverged
            else f"{'δ' if peak > promise else 'v'} reaches {max(peak, promise):.3g}, though no "
            f"reward is above {reward:g}"
        )
        if self.learning_rate <= safe:
            feeds = f"Learning diverges: {seen}. The errors feed on each other; lower ε or γ."
            return feeds if runs_away else None
        return (
            f"Learning {'diverges' if runs_away else 'overshoots'}: {seen}. Features that are "
            f"active together add their updates, so here v moves by up to "
            f"{self.learning_rate / safe:.3g} times each error. Lower ε below {safe:.3g}."
        )


def mean_of(array: Floats) -> Floats:
    """Over the first axis, with no copy when there is only one row."""
    mean: Floats = array[0] if len(array) == 1 else np.add.reduce(array) / len(array)
    return mean
