"""Experiments on the `bees` page. Each answer is read from the run as it stands."""

import numpy as np

from dopascope import bees
from dopascope_app.figures.blocks import number
from dopascope_app.lesson import Preset
from dopascope_app.lessons.bees.curves import swaps

_BOOK = "After Dayan & Abbott, Theoretical Neuroscience."
_RISK = {
    "blue_probability": 1,
    "yellow_nectar": 6,
    "yellow_probability": 1 / 3,
    "learning_rate": 0.3,
    "inverse_temperature": 23 / 8,
    "visits": 1200,
    "swap_after": 600,
    "runs": 50,
}


def _shares(run: bees.Run) -> str:
    """Over the last fifth of each half."""
    swap, visits = run.params.swap_after, run.params.visits

    def share(start: int, last: int) -> str:
        first = last - (last - start - 1) // 5
        return f"{run.share_of_yellow(first, last):.0%} of visits {first} to {last}"

    if not swaps(run.params):
        return f"Yellow gets {share(0, visits)}."
    return f"Yellow gets {share(0, swap)}, and after the swap {share(swap, visits)}."


def _reversal(run: bees.Run) -> str:
    if not swaps(run.params):
        return _shares(run)
    lean = run.p_yellow.mean[run.params.swap_after :] - 0.5
    if abs(lean[0]) < 0.1:
        return f"{_shares(run)} The swarm has no clear favourite when the colours swap."
    turned = np.flatnonzero(lean * lean[0] < 0)
    if not len(turned):
        return f"{_shares(run)} The swarm has not changed sides by the end."
    return f"{_shares(run)} The swarm changes sides {turned[0]} visits after the swap."


def _sticking(run: bees.Run) -> str:
    yellow = run.choices.second.mean(axis=0)
    stuck = np.mean(np.abs(yellow - 0.5) >= 0.45)
    moral = ": what is never tried is never revalued" if stuck >= 0.1 else ""
    return (
        f"{stuck:.0%} of the bees give at least 95% of their visits to one colour{moral}. "
        f"{_shares(run)}"
    )


def _risk(run: bees.Run) -> str:
    blue, yellow = run.params.probability * run.params.worth(run.params.nectar)
    return (
        f"At first a blue flower is worth {number(blue, 2)} on average and a yellow one "
        f"{number(yellow, 2)}. {_shares(run)}"
    )


def _hot_stove(run: bees.Run) -> str:
    if not (run.params.learning_rate and run.params.inverse_temperature):
        return f"{_risk(run)} With ε or β at 0, what a bee finds has no effect on its choices."
    return f"{_risk(run)} A run of empty flowers lowers m, and a lower m means fewer visits."


def _following(run: bees.Run) -> str:
    if not swaps(run.params):
        return "Yellow always pays twice as much as blue. Do the bees find that out?"
    swap = run.params.swap_after
    return f"Yellow pays twice as much as blue, until they swap at visit {swap}. Do bees follow?"


def _greed(run: bees.Run) -> str:
    return (
        "The higher β, the more surely a bee takes the colour that it values more. "
        f"Does it do well at β = {number(run.params.inverse_temperature)}?"
    )


_FREE = ("learning_rate", "inverse_temperature", "visits", "runs", "seed")


PRESETS: tuple[Preset[bees.Run], ...] = (
    Preset(
        "Indirect actor",
        _following,
        _reversal,
        about=_BOOK,
        panel="values",
        control="learning_rate",
        free=(*_FREE, "swap_after"),
    ),
    Preset(
        "Greedy bees",
        _greed,
        _sticking,
        {"inverse_temperature": 50},
        about=_BOOK,
        panel="visits",
        control="inverse_temperature",
        free=(*_FREE, "swap_after"),
    ),
    Preset(
        "Direct actor",
        "These bees learn the choice itself, and not what flowers pay. How fast do they reverse?",
        _reversal,
        {"actor": "direct"},
        about=_BOOK,
        panel="choice",
        free=(*_FREE, "reward_baseline"),
    ),
    Preset(
        "Risk aversion",
        "Until the swap, blue always holds 2 µl and yellow 6 µl one time in three. Which wins?",
        _risk,
        {**_RISK, "utility": "concave"},
        about="Real (1991) found that bumblebees prefer the constant flower. We chose the curve.",
        panel="utility",
        control="satiety",
        free=(*_FREE, "satiety"),
    ),
    Preset(
        "Risk, linear utility",
        "Now nectar is worth just its volume, so both colours pay the same. Are bees indifferent?",
        _hot_stove,
        _RISK,
        panel="choice",
        control="inverse_temperature",
        free=_FREE,
    ),
)
