"""Run many rats through the maze, each with a critic and an actor."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from dopascope import choice
from dopascope.arrays import Floats, Ints
from dopascope.maze import closed_form
from dopascope.maze.protocol import ACTIONS, JUNCTIONS, LEFT, A, B, C, Parameters
from dopascope.population import Spread, columns, nested, spread, uniforms
from dopascope.runs import LessonRun


@dataclass(frozen=True, eq=False)
class Moves:
    """The example rat's moves, two a trial. The tables are as the rat stands at the junction."""

    junction: Ints
    action: Ints
    reward: Floats
    value: Floats
    next_value: Floats
    delta: Floats
    values: Floats  # [move + 1, junction]
    p_left: Floats  # [move + 1, junction]


@dataclass(frozen=True, eq=False)
class Run(LessonRun):
    """v and P(left) as [trial + 1, junction, rat], at the start and after each trial."""

    params: Parameters
    every_value: Floats
    every_p_left: Floats
    moves: Moves

    @cached_property
    def value(self) -> Spread:
        """v as [trial, junction], after the trial."""
        return spread(self.every_value[1:])

    @cached_property
    def p_left(self) -> Spread:
        """P(left) as [trial, junction], after the trial."""
        return spread(self.every_p_left[1:])

    @cached_property
    def first_turn_delta(self) -> Spread:
        """The δ that each turn at A would cause, as [trial + 1, action], from the start on."""
        value = self.every_value
        no_reward = np.zeros(1)
        return spread(choice.td_error(no_reward, value[:, [A]], value[:, B:], self.params.discount))

    @property
    def exact_value(self) -> Floats:
        """What the mean v tends to while every turn is a coin toss."""
        return closed_form.policy_value(self.params)

    @property
    def best_value(self) -> Floats:
        return closed_form.best_value(self.params)

    def _summaries(self) -> dict[str, Spread]:
        return {"value": self.value, "p_left": self.p_left}

    def measures(self) -> dict[str, float]:
        """Means over the rats, after the last trial."""
        return {
            f"{name}: {junction}": mean
            for name, table in (("value", self.every_value), ("P(left)", self.every_p_left))
            for junction, mean in zip(JUNCTIONS, table[-1].mean(axis=-1).tolist(), strict=True)
        }

    def to_dict(self) -> dict[str, Any]:
        """The arrays of `/api/maze`: means, the band's edges, and the example rat."""
        return {
            "trial": np.arange(1, self.params.trials + 1),
            **nested(self._summaries(), value=[JUNCTIONS], p_left=[JUNCTIONS]),
            "exact_value": dict(zip(JUNCTIONS, self.exact_value.tolist(), strict=True)),
            "best_value": dict(zip(JUNCTIONS, self.best_value.tolist(), strict=True)),
            "example_moves": {
                "junction": np.take(JUNCTIONS, self.moves.junction).tolist(),
                "action": np.take(ACTIONS, self.moves.action).tolist(),
                "reward": self.moves.reward,
                "value": self.moves.value,
                "next_value": self.moves.next_value,
                "delta": self.moves.delta,
            },
        }

    def to_table(self) -> dict[str, Any]:
        """Tidy columns with a row per trial and junction, ready for `pandas.DataFrame`."""
        trials = self.params.trials
        return {
            "trial": np.repeat(np.arange(1, trials + 1), len(JUNCTIONS)),
            "junction": list(JUNCTIONS) * trials,
            **columns(self._summaries()),
            "exact_value": np.tile(self.exact_value, trials),
            "best_value": np.tile(self.best_value, trials),
        }


def simulate(params: Parameters) -> Run:
    """Let `runs` rats each run the maze `trials` times.

    No junction is met twice in a trial, so neither move reads what the other has changed, and a
    trial is one update of all three junctions, with δ = 0 at the one that the rat did not reach.

    >>> run = simulate(Parameters(start_values="exact"))
    >>> abs(float(run.moves.delta[0]))
    0.75
    """
    rate, beta = params.learning_rate, params.inverse_temperature
    uniform = uniforms(params.seed, (params.trials, 2), params.runs)
    value = np.zeros((params.trials + 1, len(JUNCTIONS), params.runs))
    if params.start_values == "exact":
        value[0] = closed_form.policy_value(params)[:, None]
    p_left = np.full_like(value, 0.5)
    action_value = np.zeros((len(ACTIONS), *value.shape[1:]))
    probability = choice.softmax(action_value, beta)
    # One flat look-up is much faster than indexing by action and junction.
    payoff, offset = params.reward().T.ravel(), len(ACTIONS) * np.array([[A], [B], [C]])
    next_value = np.zeros_like(value[0])
    by_junction = np.array([0, 1, 1])  # B and C share the second move's number
    example_action = np.empty((params.trials, len(JUNCTIONS)), dtype=np.int64)
    example_delta = np.empty(example_action.shape)

    for trial, (v, after) in enumerate(pairwise(value)):
        action = choice.choose(probability, uniform[trial].take(by_junction, axis=0))
        to_b = action[A] == LEFT
        next_value[A] = np.where(to_b, v[B], v[C])
        delta = choice.td_error(payoff.take(action + offset), v, next_value, params.discount)
        delta[B] *= to_b
        delta[C] *= ~to_b
        np.add(v, choice.critic_change(delta, rate), out=after)
        if params.learn_policy:
            action_value += choice.actor_change(probability, action, delta, rate)
            probability = choice.softmax(action_value, beta)
            p_left[trial + 1] = probability[LEFT]
        example_action[trial], example_delta[trial] = action[:, 0], delta[:, 0]

    moves = _moves(params, example_action, example_delta, value[..., 0], p_left[..., 0])
    return Run(params, value, p_left, moves)


def _moves(params: Parameters, action: Ints, delta: Floats, value: Floats, p_left: Floats) -> Moves:
    """One rat's [trial, junction] tables, retold a move at a time."""
    trial = np.repeat(np.arange(params.trials), 2)
    second = np.where(action[:, A] == LEFT, B, C)
    junction = np.column_stack([np.full_like(second, A), second]).ravel()
    taken = action[trial, junction]
    return Moves(
        junction=junction,
        action=taken,
        reward=params.reward()[taken, junction],
        value=value[trial, junction],
        next_value=np.where(junction == A, value[trial, second[trial]], 0),
        delta=delta[trial, junction],
        values=_by_move(value),
        p_left=_by_move(p_left),
    )


def _by_move(by_trial: Floats) -> Floats:
    """Halfway through a trial, A has changed and the other junctions have not."""
    table = np.repeat(by_trial, 2, axis=0)[:-1]
    table[1::2, A] = by_trial[1:, A]
    return table
