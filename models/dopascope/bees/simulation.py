"""Let a swarm loose on the meadow."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dopascope.arrays import Floats, Ints
from dopascope.bees import actors
from dopascope.bees.parameters import BLUE, COLOURS, YELLOW, Parameters
from dopascope.population import Spread, columns, nested, spread, uniforms
from dopascope.runs import LessonRun


@dataclass(frozen=True, eq=False)
class Example:
    """One bee's visits. `colour` is `BLUE` or `YELLOW`; δ is r − m, or r − r̄ if direct."""

    colour: Ints
    nectar: Floats
    reward: Floats
    delta: Floats


@dataclass(frozen=True, eq=False)
class Run(LessonRun):
    """Every bee's choices, and summaries over the bees with a row per visit."""

    params: Parameters
    choices: actors.Choices
    example: Example

    @cached_property
    def p_yellow(self) -> Spread:
        """The probability of yellow as each visit is chosen."""
        return spread(self.choices.p_second)

    @cached_property
    def action_value(self) -> Spread:
        """m as [visit, colour], after the visit."""
        return spread(self.choices.action_value[1:])

    @cached_property
    def visits_to(self) -> Spread:
        """Visits so far as [visit, colour]."""
        yellow = spread(self.choices.second.cumsum(axis=0, dtype=np.int32))
        total = np.arange(1.0, self.params.visits + 1)
        blue = (total - part for part in (yellow.mean, yellow.high, yellow.low, yellow.example))
        return Spread(*(np.column_stack(pair) for pair in zip(blue, yellow, strict=True)))

    def share_of_yellow(self, first: int, last: int) -> float:
        """The share of all bees' visits `first` to `last` that went to yellow."""
        return float(self.choices.second[first - 1 : last].mean())

    def _summaries(self) -> dict[str, Spread]:
        summaries = {"p_yellow": self.p_yellow}
        for name, both in (("m", self.action_value), ("visits", self.visits_to)):
            for index, colour in enumerate(COLOURS):
                summaries[f"{name}_{colour}"] = both.column(index)
        return summaries

    def _example_visits(self) -> dict[str, Any]:
        return {**vars(self.example), "colour": np.take(COLOURS, self.example.colour).tolist()}

    def measures(self) -> dict[str, float]:
        """Shares of all bees' visits, which the swap of the payoffs divides in two."""
        visits, swap = self.params.visits, self.params.swap_after
        spans = {"all": (1, visits)}
        if 0 < swap < visits:
            spans = {"before the swap": (1, swap), "after the swap": (swap + 1, visits)}
        shares = {f"visits to yellow: {n}": self.share_of_yellow(*s) for n, s in spans.items()}
        last = self.choices.action_value[-1].mean(axis=-1).tolist()
        return shares | {f"last value: {name}": m for name, m in zip(COLOURS, last, strict=True)}

    def to_dict(self) -> dict[str, Any]:
        """The arrays of `/api/bees`: means, the band's edges, and the example bee."""
        result = {"visit": np.arange(1, self.params.visits + 1), **nested(self._summaries())}
        result["example"].update(self._example_visits())
        return result

    def to_table(self) -> dict[str, Any]:
        """Tidy columns with a row per visit, ready for `pandas.DataFrame`."""
        return {
            "visit": np.arange(1, self.params.visits + 1),
            **columns(self._summaries()),
            **{f"example_{name}": each for name, each in self._example_visits().items()},
        }


def simulate(params: Parameters) -> Run:
    """Send `runs` bees to `visits` flowers each.

    >>> run = simulate(Parameters())
    >>> round(run.share_of_yellow(81, 100), 1), round(run.share_of_yellow(181, 200), 1)
    (0.7, 0.3)
    """
    for_choice, for_flower = uniforms(params.seed, (params.visits, 2), params.runs).swapaxes(0, 1)
    full = for_flower[:, None] < params.by_visit(params.probability)[..., None]
    reward = full * params.by_visit(params.worth(params.nectar))[..., None]
    rates = params.learning_rate, params.inverse_temperature
    if params.actor == "indirect":
        choices = actors.indirect_actor(reward, for_choice, *rates)
    else:
        choices = actors.direct_actor(reward, for_choice, *rates, params.reward_baseline)

    colour = np.where(choices.second[:, 0], YELLOW, BLUE)
    met = np.arange(params.visits), colour
    nectar = (full[..., 0] * params.by_visit(params.nectar))[met]
    indirect = params.actor == "indirect"
    expected = choices.action_value[..., 0][met] if indirect else params.reward_baseline
    earned = reward[..., 0][met]
    return Run(params, choices, Example(colour, nectar, earned, earned - expected))
