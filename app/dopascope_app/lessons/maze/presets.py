"""Experiments on the `maze` page. Each answer is read from the run as it stands."""

import numpy as np

from dopascope import maze
from dopascope_app.figures.blocks import number
from dopascope_app.lesson import Preset
from dopascope_app.lessons.maze.curves import listed

_BOOK = "After Dayan & Abbott, Theoretical Neuroscience."
_FREE = ("learning_rate", "inverse_temperature", "trials", "runs", "seed")
_REWARDS = ("reward_b_left", "reward_b_right", "reward_c_left", "reward_c_right")


def _evaluation(run: maze.Run) -> str:
    return (
        f"Under random choice A, B and C are worth exactly {listed(run.exact_value)}. "
        f"The rats' mean estimates end at {listed(run.value.mean[-1])}."
    )


def _first_move(run: maze.Run) -> str:
    moves, turn = run.moves, maze.ACTIONS[run.moves.action[0]]
    chance = moves.p_left[1, 0] if moves.action[0] == maze.LEFT else 1 - moves.p_left[1, 0]
    ahead, here = run.params.discount * moves.next_value[0], moves.value[0]
    return (
        f"Turning {turn} at A gives δ = 0 + {number(ahead)} − {number(here)} = "
        f"{number(moves.delta[0])}. That takes v(A) to {number(moves.values[1, 0], 4)}, "
        f"and the chance of turning {turn} from 0.5 to {number(chance, 2)}."
    )


def _improvement(run: maze.Run) -> str:
    return f"The chance of turning left at A, B and C ends at {listed(run.p_left.mean[-1], 2)}."


def _settling(run: maze.Run) -> str:
    at_a = run.every_p_left[-1, 0]
    return (
        f"{np.mean(at_a > 0.9):.0%} of the rats settle on B and {np.mean(at_a < 0.1):.0%} on C, "
        f"whose best exits pay {number(run.best_value[1])} and {number(run.best_value[2])}."
    )


def _hazard(run: maze.Run) -> str:
    _, at_b, at_c = map(number, run.exact_value)
    return (
        f"The critic values what the rat does, and not the best that it could do: at random, B is "
        f"worth {at_b} and C {at_c}. The chance of turning to B ends at "
        f"{number(run.p_left.mean[-1, 0], 2)}."
    )


PRESETS: tuple[Preset[maze.Run], ...] = (
    Preset(
        "Policy evaluation",
        "The rats turn at random. What is each junction worth?",
        _evaluation,
        about=_BOOK,
        panel="maze",
        control="learning_rate",
        free=(*_FREE, *_REWARDS, "discount", "start_values"),
    ),
    Preset(
        "One move",
        lambda run: (
            f"The critic knows the values. The rat turns {maze.ACTIONS[run.moves.action[0]]} at A "
            "and finds no food. What is δ?"
        ),
        _first_move,
        {"learn_policy": True, "start_values": "exact", "trial": 1, "seed": 5},
        about=_BOOK,
        panel="maze",
        control="discount",
        free=(*_FREE, *_REWARDS, "discount"),
    ),
    Preset(
        "Policy improvement",
        "Now δ also trains the actor. Which turns do the rats learn, and which first?",
        _improvement,
        {"learn_policy": True},
        about=f"A junction that is seldom reached is slow to learn. {_BOOK}",
        panel="policy",
        control="learning_rate",
        free=(*_FREE, *_REWARDS, "discount", "start_values"),
    ),
    Preset(
        "Settling too soon",
        lambda run: (
            "The higher β, the sooner rats repeat whatever worked. "
            f"At β = {number(run.params.inverse_temperature)}, do they all find the 5?"
        ),
        _settling,
        {"learn_policy": True, "inverse_temperature": 5},
        about="A rat that has settled no longer explores the other side.",
        panel="policy",
        control="inverse_temperature",
        free=(*_FREE, "discount"),
    ),
    Preset(
        "A hazard at B",
        lambda run: (
            f"The right turn at B still pays 5, and the left now {number(run.params.reward_b_left)}"
            ". Do the rats still go to B?"
        ),
        _hazard,
        {"learn_policy": True, "reward_b_left": -10},
        panel="policy",
        control="reward_b_left",
        free=(*_FREE, "discount", "reward_b_left"),
    ),
)
