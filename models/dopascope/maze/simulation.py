"""Run many rats through the maze, each with a critic and an actor."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dopascope import choice
from dopascope.arrays import Floats, Ints
from dopascope.compiled import compiled
from dopascope.maze import closed_form
from dopascope.maze.parameters import ACTIONS, JUNCTIONS, LEFT, A, B, C, Parameters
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

    >>> run = simulate(Parameters(start_values="exact"))
    >>> abs(float(run.moves.delta[0]))
    0.75
    """
    uniform = uniforms(params.seed, (params.trials, 2), params.runs)
    value = np.zeros((params.trials + 1, len(JUNCTIONS), params.runs))
    if params.start_values == "exact":
        value[0] = closed_form.policy_value(params)[:, None]
    p_left = np.full_like(value, 0.5)
    rates = params.learning_rate, params.inverse_temperature, params.discount
    reward = np.array(params.reward(), np.float64, order="C")
    action, delta = _run_trials(value, p_left, uniform, reward, *rates, params.learn_policy)
    return Run(params, value, p_left, _moves(params, action, delta, value[..., 0], p_left[..., 0]))


@compiled
def _run_trials(
    value: Floats,
    p_left: Floats,
    uniform: Floats,
    reward: Floats,
    rate: float,
    beta: float,
    discount: float,
    learn_policy: bool,
) -> tuple[Ints, Floats]:
    """Fills in `value` and `p_left`. Returns the first rat's action and δ as [trial, junction]."""
    trials, _, rats = uniform.shape
    # What one action value gains the other loses, so m(left) stands for both.
    m_left, place = np.zeros((3, rats)), np.empty(rats, np.int64)
    first_action, first_delta = np.zeros((trials, 3), np.int64), np.zeros((trials, 3))
    for trial in range(trials):
        v, p = value[trial + 1], p_left[trial + 1]
        for junction in range(3):
            for rat in range(rats):
                v[junction, rat] = value[trial, junction, rat]
                p[junction, rat] = p_left[trial, junction, rat]
        place[:] = A
        for move in range(2):
            for rat in range(rats):
                here = place[rat]
                action = int(p[here, rat] <= uniform[trial, move, rat])
                place[rat] = B + action
                next_value = v[place[rat], rat] if move == 0 else 0.0
                delta = choice.td_error(reward[action, here], v[here, rat], next_value, discount)
                v[here, rat] += choice.critic_change(delta, rate)
                if learn_policy:
                    m = m_left[here, rat] + rate * ((action == LEFT) - p[here, rat]) * delta
                    m_left[here, rat], p[here, rat] = m, choice.softmax_of_two(m, -m, beta)
                if rat == 0:
                    first_action[trial, here], first_delta[trial, here] = action, delta
    return first_action, first_delta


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
