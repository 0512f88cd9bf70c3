"""Which theories the data favour, in one animal and across animals, and which they cannot part."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from dopascope.arrays import Floats
from dopascope.inference import GroupTest
from dopascope.recordings.fitting.assessment import ENOUGH_TRIALS, Baseline, TheoryFit
from dopascope.recordings.fitting.evidence import beats

BASELINE = "baseline"
BASELINE_TITLE = "No learning"
FEWEST_ANIMALS = 3
# Searches end a little apart, so a lead counts only above this share of the leader's own gain.
_SLIGHT = 0.05


@dataclass(frozen=True)
class Ranking:
    """`gains` is each theory's held-out R² less the baseline's, best first.

    `leaders` are those that the data cannot tell from the best, and `learners` those that beat the
    baseline. If no leader does, the baseline is a leader too.
    """

    gains: dict[str, float]
    leaders: tuple[str, ...]
    learners: tuple[str, ...]
    titles: dict[str, str]

    @classmethod
    def within(cls, baseline: Baseline, fits: Sequence[tuple[TheoryFit, Floats]]) -> Self:
        """In one animal, by the test that each theory has to pass against the baseline."""
        level = baseline.r2(baseline.residuals)
        ranked = sorted(fits, key=lambda each: -each[0].held_out_r2)
        residuals = ranked[0][1]
        learners = tuple(fit.key for fit, _ in ranked if fit.finding == "better")
        judged = len(residuals) >= ENOUGH_TRIALS
        least = _SLIGHT * abs(np.sum(baseline.residuals**2 - residuals**2))
        tied = [fit.key for fit, other in ranked if not (judged and beats(residuals, other, least))]
        return cls(
            {fit.key: fit.held_out_r2 - level for fit, _ in ranked},
            _with_baseline(tied, learners),
            learners,
            {BASELINE: BASELINE_TITLE} | {fit.key: fit.title for fit, _ in fits},
        )

    @classmethod
    def across(cls, animals: Sequence["Ranking"]) -> Self:
        """By t-tests on the animals' gains.

        A theory can gain a trifle in every animal by the shape of a rare response, and a t-test
        would find that. So a learner has to pass in some animal too.
        """
        gains = {key: np.array([each.gains[key] for each in animals]) for key in animals[0].gains}
        means = {key: float(gains[key].mean()) for key in gains}
        ranked = sorted(means, key=lambda key: -means[key])
        best = gains[ranked[0]]

        def is_ahead(lead: Floats, level: float, least: float = 0.0) -> bool:
            test = GroupTest.of(lead)
            return test.animals >= FEWEST_ANIMALS and test.mean > least and test.p < level

        # Two-sided at 5% among theories. Against the baseline, they share a one-sided 5%.
        slight = _SLIGHT * abs(best.mean())
        tied = [key for key in ranked if not is_ahead(best - gains[key], 0.05, slight)]
        found = {key for each in animals for key in each.learners}
        learners = tuple(k for k in ranked if k in found and is_ahead(gains[k], 0.1 / len(gains)))
        return cls(
            {key: means[key] for key in ranked},
            _with_baseline(tied, learners),
            learners,
            animals[0].titles,
        )

    @property
    def verdict(self) -> str:
        first, *others = (self.titles[key] for key in self.leaders)
        if BASELINE in self.leaders:
            return "No theory is shown to predict held-out trials better than no learning."
        if not others:
            return f"{first} predicts held-out trials best."
        return f"{first} scores best, but the data cannot tell it from: {'; '.join(others)}."

    def to_dict(self) -> Mapping[str, Any]:
        named = {"leaders": list(self.leaders), "learners": list(self.learners)}
        return {"gains": self.gains, **named, "verdict": self.verdict}


def _with_baseline(tied: Sequence[str], learners: Sequence[str]) -> tuple[str, ...]:
    return (*tied, *([] if set(tied) & set(learners) else [BASELINE]))
