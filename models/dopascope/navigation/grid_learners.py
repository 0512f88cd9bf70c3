"""The learners on the grid. Each square has its own weights, so x(s) picks out one set of them."""

import numpy as np
from numpy.random import Generator

from dopascope import choice
from dopascope.arrays import Bools, Floats, Ints
from dopascope.compiled import compilable, compiled
from dopascope.navigation.parameters import Parameters
from dopascope.navigation.trials import AnimalRecord, Learning, actor_critic_maps, learn

# The outputs of A_rp's two units that make each move, as [unit, action].
_OUTPUTS = np.array([[0, 1, 0, 1], [0, 0, 1, 1]])

# Each move's successor, each state's x and y, the start, each trial's goal, and the step limit.
_Task = tuple[Ints, Floats, int, Ints, int]


def actor_critic(params: Parameters) -> Learning:
    """Only the goal pays, and δ judges every step."""
    task, beta = _task(params), params.inverse_temperature
    return learn(
        params,
        lambda rng, logs: _actor_critic(
            rng, logs, task, params.learning_rate, beta, params.discount
        ),
        lambda weights: actor_critic_maps(_on_squares(weights, params), beta),
    )


def reward_penalty(params: Parameters, *, smell: bool) -> Learning:
    """A_rp (Barto & Anandan 1985), rewarded by a stronger smell or only at the goal."""
    through_walls = params.smell == "through"
    pays = np.array(
        [grid.smells_stronger(through_walls) if smell else grid.arrives for grid in params.grids()]
    )
    task, rates = _task(params), (params.reward_rate, params.penalty_ratio)

    def maps(weights: Floats) -> tuple[Floats, None]:
        firing = _sigmoid(_on_squares(weights, params))[..., None]
        return np.where(_OUTPUTS[:, None, None, None], firing, 1 - firing).prod(axis=0), None

    return learn(params, lambda rng, logs: _reward_penalty(rng, logs, task, pays, *rates), maps)


def _task(params: Parameters) -> _Task:
    grids = params.grids()
    grid = grids[0]
    goals = [grid.state(grids[params.phase(done)].goal) for done in range(params.trials)]
    positions = np.ascontiguousarray(grid.positions, np.float64)
    return grid.successor, positions, grid.state(grid.start), np.array(goals), params.step_limit


def _on_squares(weights: Floats, params: Parameters) -> Floats:
    """[trial, state, weight] as [weight, trial, y, x]."""
    return np.moveaxis(weights, -1, 0).reshape(-1, params.trials, params.size, params.size)


@compilable
def _sigmoid(drive: Floats) -> Floats:
    firing: Floats = (1 + np.tanh(drive / 2)) / 2  # This form cannot overflow.
    return firing


@compiled
def _actor_critic(
    rng: Generator, logs: bool, task: _Task, rate: float, beta: float, discount: float
) -> AnimalRecord:
    successor, position, start, goals, step_limit = task
    steps, reached, log = np.zeros(len(goals), np.int64), np.zeros(len(goals), np.bool_), []
    # A state's weights are v, then each m.
    weights = np.zeros((len(successor), 5))
    history = []
    for trial, goal in enumerate(goals):
        weights[goal] = 0  # Trials end here, so it has no value and no policy.
        state = start
        while state != goal and steps[trial] < step_limit:
            probability = choice.softmax(weights[state, 1:], beta)
            action = choice.choose(probability, rng.random())
            after = successor[state, action]
            value, next_value = weights[state, 0], weights[after, 0]
            delta = choice.td_error(1.0 * (after == goal), value, next_value, discount)
            weights[state, 0] += choice.critic_change(delta, rate)
            for each, change in enumerate(choice.actor_change(probability, action, delta, rate)):
                weights[state, 1 + each] += change
            if logs:
                log.append((position[after, 0], position[after, 1], delta, value, next_value))
            steps[trial] += 1
            state = after
        reached[trial] = state == goal
        if logs:
            history.append(weights.copy())
    return steps, reached, history, np.array(log) if logs else np.empty((0, 0))


@compiled
def _reward_penalty(
    rng: Generator, logs: bool, task: _Task, pays: Bools, rate: float, penalty_ratio: float
) -> AnimalRecord:
    """Two units each fire (y = 1) with p = sigmoid(w·x). `pays` is [phase, state, action].

    Δw = ρ [r (y − p) + κ (1 − r)(1 − y − p)] x
    """
    successor, position, start, goals, step_limit = task
    steps, reached, log = np.zeros(len(goals), np.int64), np.zeros(len(goals), np.bool_), []
    weights = np.zeros((len(successor), 2))
    history = []
    for trial, goal in enumerate(goals):
        weights[goal] = 0
        state, phase = start, int(goal != goals[0])
        while state != goal and steps[trial] < step_limit:
            firing = _sigmoid(weights[state, 0]), _sigmoid(weights[state, 1])
            action = (rng.random() < firing[0]) + 2 * (rng.random() < firing[1])
            r = 1.0 * pays[phase, state, action]
            for unit, p in enumerate(firing):
                y = _OUTPUTS[unit, action]
                weights[state, unit] += rate * (r * (y - p) + penalty_ratio * (1 - r) * (1 - y - p))
            state = successor[state, action]
            if logs:
                log.append((position[state, 0], position[state, 1], r))
            steps[trial] += 1
        reached[trial] = state == goal
        if logs:
            history.append(weights.copy())
    return steps, reached, history, np.array(log) if logs else np.empty((0, 0))
