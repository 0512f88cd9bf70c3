"""Experiments on the `navigation` page. Each answer is read from the run as it stands."""

import numpy as np

from dopascope import navigation
from dopascope_app.figures.blocks import number
from dopascope_app.lesson import Preset
from dopascope_app.lessons.navigation.view import best, duration, late, late_trials

_FREE = ("learning_rate", "inverse_temperature", "discount", "trials", "runs", "seed")
_MAP = ("size", "start", "goal", "walls", "step_limit")


def _improvement(run: navigation.Run) -> str:
    first = duration(run, run.learners["actor_critic"].steps[:, 0].mean())
    return (
        f"The actor-critic goes from {first} on trial 1 to {late(run, 'actor_critic')} in the "
        f"end; {best(run)}."
    )


def _contest(run: navigation.Run) -> str:
    return (
        f"In the end A_rp takes {late(run, 'arp_smell')} with the smell and "
        f"{late(run, 'arp_goal')} without it. The actor-critic, with δ in place of a smell, takes "
        f"{late(run, 'actor_critic')}; {best(run)}."
    )


def _spread(run: navigation.Run) -> str:
    learning = run.learners["actor_critic"]
    deltas, successes = learning.example.teaching, np.flatnonzero(learning.reached[0])
    if not len(successes):
        return "This animal never finds the goal, so δ is always 0 and it learns nothing."
    if not run.params.learning_rate:
        return "None does: δ is 1 at the goal, but at ε = 0 nothing is learned from it."
    first = successes[0]
    answer = f"Only the last does. On trial {first + 1}, δ is 1 at the goal and 0 until then."
    early = [trial for trial, delta in enumerate(deltas) if delta[0] > 0]
    if not early:
        return f"{answer} The good news has yet to reach the first step."
    return (
        f"{answer} Value then spreads back, and the first step earns a δ on trial {early[0] + 1}."
    )


def _detour(run: navigation.Run) -> str:
    smell, critic = (
        run.learners[name].reached[:, late_trials(run)].mean()
        for name in ("arp_smell", "actor_critic")
    )
    return (
        f"A_rp with the smell arrives on {smell:.0%} of its last trials, and the actor-critic on "
        f"{critic:.0%}."
    )


def _stays(run: navigation.Run) -> bool:
    return run.params.goal == run.params.new_goal or not run.params.moves


def _moving(run: navigation.Run) -> str:
    if _stays(run):
        return "The goal does not move in this run. How fast is the way learned?"
    return (
        f"After trial {run.params.move_after} the goal is moved. "
        "What does δ do, and how long does relearning take?"
    )


def _relearning(run: navigation.Run) -> str:
    if _stays(run) or not run.params.learning_rate:
        return _improvement(run)
    learning, moved = run.learners["actor_critic"], run.params.move_after
    before, after = (
        duration(run, mean) for mean in learning.steps[:, moved - 1 : moved + 1].mean(0)
    )
    dip = number(learning.example.teaching[moved].min(), 2)
    return (
        f"The actor-critic takes {before} before the move and {after} after it, when the example's "
        f"δ falls as low as {dip}. It has habits and no map. In the end it takes "
        f"{late(run, 'actor_critic')}; {best(run)}."
    )


PRESETS: tuple[Preset[navigation.Run], ...] = (
    Preset(
        "Three learners",
        "Two learners are paid only at the goal, and a third can smell it. Which learn the way?",
        _contest,
        about="A_rp is the reward-penalty rule of Barto & Anandan (1985). It has no critic.",
        free=(*_FREE, *_MAP, "smell", "reward_rate", "penalty_ratio"),
    ),
    Preset(
        "First reward",
        "The actor-critic stumbles on the goal for the first time. Which steps get the credit?",
        _spread,
        {"trials": 12, "trial": 1, "rivals": False},
        about="Step through the trials, and watch the value map.",
        free=(*_FREE, *_MAP),
    ),
    Preset(
        "Misleading smell",
        "The smell now passes through walls. Is it still a better teacher than δ?",
        _detour,
        {"smell": "through", "walls": "c2-c4"},
        about="A smell says how near the goal is in a straight line, and value how near by path.",
        free=(*_FREE, *_MAP, "reward_rate", "penalty_ratio"),
    ),
    Preset(
        "The goal moves",
        _moving,
        _relearning,
        {"move_after": 15, "new_goal": "e2", "trials": 28, "inverse_temperature": 4},
        panel="steps",
        control="move_after",
        free=(*_FREE, *_MAP, "move_after", "new_goal"),
    ),
    Preset(
        "Water maze",
        "A rat is released from four sides of a pool with a hidden platform. Can δ and place "
        "cells alone teach it the way?",
        _improvement,
        {
            "world": "pool",
            "runs": 5,
            "trials": 20,
            "time_limit": 60,
            "learning_rate": 0.5,
            "inverse_temperature": 20,
        },
        about="After Foster, Morris & Dayan (2000), with our own time step and learning rates.",
        free=(*_FREE, "platform_x", "platform_y", "field_width", "pool_discount", "time_limit"),
    ),
)
