"""The actor-critic in the water maze: v and every m are weighted sums of place cells."""

from functools import lru_cache

import numpy as np
from numpy.random import Generator

from dopascope import choice
from dopascope.arrays import Floats
from dopascope.compiled import compiled
from dopascope.navigation import pool
from dopascope.navigation.parameters import Parameters
from dopascope.navigation.trials import AnimalRecord, Learning, actor_critic_maps, learn

# Where the example's maps are sampled, along both x and y.
MAP_AXIS = np.linspace(-pool.RADIUS, pool.RADIUS, 21).round(12)

# Each trial's release point and platform, the step limit, and the time step.
_Task = tuple[pool.Points, pool.Points, int, float]


def actor_critic(params: Parameters) -> Learning:
    releases, platforms = (
        np.array([place(completed) for completed in range(params.trials)])
        for place in (params.release_point, params.platform)
    )
    task = releases, platforms, params.longest_trial, params.time_step
    width, beta = params.field_width, params.inverse_temperature
    # Σ x_i² peaks at the centre. Divided by it, ε is the share learned on the spot, as in a table.
    rate = params.learning_rate / float((_fields(np.zeros(1, complex), width) ** 2).sum())

    def maps(weights: Floats) -> tuple[Floats, Floats]:
        outputs = weights.reshape(-1, pool.PLACE_CELLS) @ _map_fields(width)
        outputs = outputs.reshape(*weights.shape[:2], -1).swapaxes(0, 1)
        return actor_critic_maps(outputs.reshape(*outputs.shape[:2], len(MAP_AXIS), -1), beta)

    return learn(
        params,
        lambda rng, logs: _actor_critic(rng, logs, task, width, rate, beta, params.step_discount),
        maps,
    )


@lru_cache(2)
def _map_fields(width: float) -> Floats:
    """[cell, point of the map]."""
    return _fields((MAP_AXIS + 1j * MAP_AXIS[:, None]).ravel(), width).T


@compiled
def _fields(positions: pool.Points, width: float) -> Floats:
    """[position, cell]."""
    fields = np.empty((len(positions), pool.PLACE_CELLS))
    for index, position in enumerate(positions):
        for cell, activity in enumerate(pool.place_fields(position, width)):
            fields[index, cell] = activity
    return fields


@compiled
def _actor_critic(
    rng: Generator,
    logs: bool,
    task: _Task,
    width: float,
    rate: float,
    beta: float,
    discount: float,
) -> AnimalRecord:
    releases, platforms, step_limit, time_step = task
    steps, reached, log = np.zeros(len(releases), np.int64), np.zeros(len(releases), np.bool_), []
    # The critic's weights, then the actor's for each direction.
    weights = np.zeros((9, pool.PLACE_CELLS))
    history = []
    for trial, position in enumerate(releases):
        heading = -position / abs(position)
        activity = pool.place_fields(position, width)
        outputs = weights @ activity
        while not reached[trial] and steps[trial] < step_limit:
            probability = choice.softmax(outputs[1:], beta)
            action = choice.choose(probability, rng.random())
            after, heading = pool.swim(position, heading, action, time_step)
            next_activity = pool.place_fields(after, width)
            reached[trial] = arrived = pool.touches(position, after, platforms[trial])
            value, ahead = outputs[0], 0.0
            for cell in range(pool.PLACE_CELLS):
                ahead += weights[0, cell] * next_activity[cell]
            next_value = 0.0 if arrived else ahead
            delta = choice.td_error(1.0 * arrived, value, next_value, discount)
            actor = choice.actor_change(probability, action, delta, rate)
            # One pass over the weights both changes them and reads them at the next place.
            for output in range(9):
                change = actor[output - 1] if output else choice.critic_change(delta, rate)
                own, total = weights[output], 0.0
                for cell in range(pool.PLACE_CELLS):
                    own[cell] += change * activity[cell]
                    total += own[cell] * next_activity[cell]
                outputs[output] = total
            if logs:
                log.append((after.real, after.imag, delta, value, next_value))
            steps[trial] += 1
            position, activity = after, next_activity
        if logs:
            history.append(weights.copy())
    return steps, reached, history, np.array(log) if logs else np.empty((0, 0))
