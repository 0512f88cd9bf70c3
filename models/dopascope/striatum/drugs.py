"""Learning to win and not to lose under dopamine drugs, after Pessiglione et al. (2006).

People choose between two symbols, as the indirect actor chooses between flowers. One pair can
win £1 and the other can lose it. A drug changes only what the money is worth.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dopascope.arrays import Bools, Floats
from dopascope.bees import actors
from dopascope.population import Spread, nested, spread, uniforms
from dopascope.runs import LessonRun
from dopascope.striatum.parameters import Parameters
from dopascope.striatum.table import Block, tidy

DRUGS = ("L-DOPA", "placebo", "haloperidol")
PAIRS = ("gain", "loss")
GAIN, LOSS = range(2)
RARE, FREQUENT = range(2)


@dataclass(frozen=True, eq=False)
class DrugRun(LessonRun):
    """Model predictions. The frequent symbol is the one that more often wins, or loses."""

    params: Parameters
    choices: actors.Choices  # the animal axes are [pair, drug, person]
    outcome: Bools  # [trial, pair, drug, person]: whether money changed hands

    @cached_property
    def reward(self) -> Floats:
        return self.outcome * worth(self.params)[..., None]

    @cached_property
    def p_frequent(self) -> Spread:
        """The probability of choosing the frequent symbol, as [trial, pair, drug]."""
        return spread(self.choices.p_second)

    @cached_property
    def chosen_value(self) -> Floats:
        """m of the chosen symbol before the outcome, as [trial, pair, drug, person]."""
        before = self.choices.action_value[:-1]
        return np.where(self.choices.second, before[:, FREQUENT], before[:, RARE])

    @cached_property
    def delta(self) -> Spread:
        """δ at the outcome, as [trial, pair, drug]."""
        return spread(self.reward - self.chosen_value)

    @cached_property
    def money(self) -> Spread:
        """Pounds won so far, as [trial, pair, drug]; losses are negative."""
        return spread((self.outcome * np.array([1, -1])[:, None, None]).cumsum(axis=0))

    def _summaries(self) -> dict[str, Spread]:
        return {"p_frequent": self.p_frequent, "delta": self.delta, "money": self.money}

    def measures(self) -> dict[str, float]:
        """Each person's money at the end, on average."""
        totals = self.outcome.sum(axis=0).mean(axis=-1).tolist()
        return {
            f"money {fate}: {drug}": total
            for fate, by_drug in zip(("won", "lost"), totals, strict=True)
            for drug, total in zip(DRUGS, by_drug, strict=True)
        }

    def to_dict(self) -> dict[str, Any]:
        """The arrays of `/api/striatum`: means, the band's edges, and the example person."""
        summaries = self._summaries()
        return {
            "trial": np.arange(1, self.params.trials + 1),
            **nested(summaries, **dict.fromkeys(summaries, (PAIRS, DRUGS))),
        }

    def to_table(self) -> dict[str, Any]:
        """Tidy columns with a row per number predicted, ready for `pandas.DataFrame`."""
        axes = {"trial": range(1, self.params.trials + 1), "condition": PAIRS, "drug": DRUGS}
        return tidy(*(Block(name, each, axes) for name, each in self._summaries().items()))


def worth(params: Parameters) -> Floats:
    """R: the reward when money changes hands, as [pair, drug]."""
    gain = np.array([params.levodopa_gain, 1, params.haloperidol_gain])
    return np.array([gain, -gain if params.scale_losses else -np.ones_like(gain)])


def simulate(params: Parameters) -> DrugRun:
    """Each person meets the same luck under every drug, so any difference is the drug's."""
    numbers = uniforms(params.seed, (params.trials, 2, len(PAIRS), 1), params.runs)
    for_choice, for_outcome = numbers.swapaxes(0, 1)
    chance = np.array([1 - params.outcome_probability, params.outcome_probability])
    pays = for_outcome[:, None] < chance.reshape(-1, 1, 1, 1)
    reward = pays * worth(params)[..., None]
    choices = actors.indirect_actor(
        reward, for_choice, params.learning_rate, params.inverse_temperature
    )
    return DrugRun(params, choices, np.where(choices.second, pays[:, FREQUENT], pays[:, RARE]))
