"""The meadow: what each colour of flower holds, when they swap, and what nectar is worth."""

from typing import Literal

import numpy as np

from dopascope import choice, common
from dopascope.arrays import Floats
from dopascope.parameters import ParameterSet, parameter

COLOURS = ("blue", "yellow")
BLUE, YELLOW = 0, 1


def _nectar(default: float, colour: str) -> float:
    return parameter(
        default,
        f"Nectar in {colour}",
        unit="µl",
        about=f"What a full {colour} flower holds before the swap. Below zero it punishes.",
        bounds=(-1e6, 1e6),
        slider=(0, 10, 0.1),
    )


def _probability(colour: str) -> float:
    return parameter(
        0.5,
        f"Share of {colour} full",
        about=f"The chance that a {colour} flower holds nectar before the swap.",
        bounds=(0, 1),
        slider=(0, 1, 0.01),
    )


class Parameters(ParameterSet):
    """The defaults are the book's: blue pays 1 and yellow 2 on average, until they swap."""

    actor: Literal["indirect", "direct"] = parameter(
        "indirect",
        "Actor",
        about="Indirect: learn what each colour pays. Direct: learn the choice itself.",
        options={"indirect": "Indirect", "direct": "Direct"},
    )
    learning_rate: float = common.learning_rate(0.1, most=1)
    inverse_temperature: float = choice.inverse_temperature(1.0, slider_top=50)
    reward_baseline: float = parameter(
        1.5,
        "Reward baseline",
        symbol="r̄",
        about="The direct actor repeats choices that pay more than this.",
        bounds=(-1e6, 1e6),
        slider=(0, 5, 0.05),
        applies_when={"actor": ("direct",)},
    )
    blue_nectar: float = _nectar(2.0, "blue")
    blue_probability: float = _probability("blue")
    yellow_nectar: float = _nectar(4.0, "yellow")
    yellow_probability: float = _probability("yellow")
    utility: Literal["linear", "concave"] = parameter(
        "linear",
        "Utility",
        about="What x µl of nectar is worth: x itself, or tanh(x/s), which saturates.",
        options={"linear": "Linear", "concave": "Concave"},
    )
    satiety: float = parameter(
        2.0,
        "Satiety",
        symbol="s",
        unit="µl",
        about="The volume beyond which more nectar adds little.",
        bounds=(1e-3, 1e6),
        slider=(0.5, 10, 0.1),
        applies_when={"utility": ("concave",)},
    )
    visits: int = parameter(
        200,
        "Visits",
        about="How many flowers each bee visits.",
        bounds=(1, 10**7),
        slider=(10, 1200, 10),
    )
    swap_after: int = parameter(
        100,
        "Swap after visit",
        about="After this visit the colours trade payoffs. At 0 they never do.",
        bounds=(0, 10**7),
        slider=(0, "visits", 1),
    )
    runs: int = common.runs(250, "Bees")
    seed: int = common.seed()

    @property
    def nectar(self) -> Floats:
        """What a full flower of each colour holds before the swap."""
        return np.array([self.blue_nectar, self.yellow_nectar])

    @property
    def probability(self) -> Floats:
        return np.array([self.blue_probability, self.yellow_probability])

    def worth(self, nectar: Floats) -> Floats:
        """The reward r for a volume of nectar. An empty flower is worth 0."""
        return np.tanh(nectar / self.satiety) if self.utility == "concave" else nectar

    def by_visit(self, before_swap: Floats) -> Floats:
        """A number per colour as [visit, colour], with the swap applied."""
        before = min(self.swap_after or self.visits, self.visits)
        return np.repeat([before_swap, before_swap[::-1]], [before, self.visits - before], axis=0)

    def expected_reward(self) -> Floats:
        """⟨r⟩ as [visit, colour], which is what the indirect actor's m estimates."""
        return self.by_visit(self.probability * self.worth(self.nectar))
