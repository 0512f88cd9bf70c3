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

    `leaders` are those that the data cannot tell from the best. With the baseline among them,
    there is no evidence for any theory.
    """

    gains: dict[str, float]
    leaders: tuple[str, ...]
    titles: dict[str, str]

    @classmethod
    def within(cls, baseline: Baseline, fits: Sequence[tuple[TheoryFit, Floats]]) -> Self:
        """In one animal, by the test that each theory has to pass against the baseline."""
        level = baseline.r2(baseline.residuals)
        ranked = sorted(fits, key=lambda each: -each[0].held_out_r2)
        best, residuals = ranked[0]
        judged = len(residuals) >= ENOUGH_TRIALS
        least = _SLIGHT * abs(np.sum(baseline.residuals**2 - residuals**2))
        tied = [fit.key for fit, other in ranked if not (judged and beats(residuals, other, least))]
        return cls(
            {fit.key: fit.held_out_r2 - level for fit, _ in ranked},
            (*tied, *([] if best.finding == "better" else [BASELINE])),
            {BASELINE: BASELINE_TITLE} | {fit.key: fit.title for fit, _ in fits},
        )

    @classmethod
    def across(cls, animals: Sequence["Ranking"]) -> Self:
        """By paired t-tests on the animals' gains. The baseline has to lose to the best of many."""
        gains = {key: np.array([each.gains[key] for each in animals]) for key in animals[0].gains}
        means = {key: float(gains[key].mean()) for key in gains}
        ranked = sorted(means, key=lambda key: -means[key])
        best = gains[ranked[0]]

        def loses(others: Floats | float, level: float) -> bool:
            test = GroupTest.of(best - others)
            return (
                test.animals >= FEWEST_ANIMALS
                and test.mean > _SLIGHT * abs(best.mean())
                and test.p < level
            )

        # Two-sided at 5% among the theories, and one-sided at 5% in all against the baseline.
        tied = [key for key in ranked if not loses(gains[key], 0.05)]
        learns = loses(0.0, 0.1 / len(gains))
        return cls(
            {key: means[key] for key in ranked},
            (*tied, *([] if learns else [BASELINE])),
            animals[0].titles,
        )

    @property
    def verdict(self) -> str:
        first, *others = (self.titles[key] for key in self.leaders)
        if BASELINE in self.leaders:
            return "No theory is shown to predict held-out trials better than no learning."
        if not others:
            return f"{first} predicts held-out trials best."
        return f"{first} scores best, but the data cannot tell it from {'; '.join(others)}."

    def to_dict(self) -> Mapping[str, Any]:
        return {"gains": self.gains, "leaders": list(self.leaders), "verdict": self.verdict}
