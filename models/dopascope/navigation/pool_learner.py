"""The actor-critic in the water maze: v and every m are weighted sums of place cells."""

import numpy as np
from numpy.random import Generator

from dopascope import choice
from dopascope.arrays import Floats
from dopascope.compiled import compiled
from dopascope.navigation import pool
from dopascope.navigation.protocol import Parameters
from dopascope.navigation.trials import Learning, Life, actor_critic_maps, learn

# Where the example's maps are sampled, along both x and y.
MAP_AXIS = np.linspace(-pool.RADIUS, pool.RADIUS, 21).round(12)

# Each trial's release point and platform, the step limit, and the time step.
_Course = tuple[pool.Points, pool.Points, int, float]


def actor_critic(params: Parameters) -> Learning:
    releases, platforms = (
        np.array([place(completed) for completed in range(params.trials)])
        for place in (params.release_point, params.platform)
    )
    course = releases, platforms, params.longest_trial, params.time_step
    width, beta = params.field_width, params.inverse_temperature
    # Σ x_i² peaks at the centre. Divided by it, ε is the share learned on the spot, as in a table.
    rate = params.learning_rate / float((_fields(np.zeros(1, complex), width) ** 2).sum())

    def maps(weights: Floats) -> tuple[Floats, Floats]:
        fields = _fields((MAP_AXIS + 1j * MAP_AXIS[:, None]).ravel(), width)
        outputs = np.tensordot(weights, fields.T, axes=1).swapaxes(0, 1)
        return actor_critic_maps(outputs.reshape(*outputs.shape[:2], len(MAP_AXIS), -1), beta)

    return learn(
        params,
        lambda rng: _actor_critic(rng, course, width, rate, beta, params.step_discount),
        maps,
    )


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
    rng: Generator, course: _Course, width: float, rate: float, beta: float, discount: float
) -> Life:
    releases, platforms, step_limit, time_step = course
    steps, reached, log = np.zeros(len(releases), np.int64), np.zeros(len(releases), np.bool_), []
    # The critic's weights, then the actor's for each direction.
    weights = np.zeros((9, pool.PLACE_CELLS))
    history = []
    for trial, position in enumerate(releases):
        heading = -position / abs(position)
        activity = pool.place_fields(position, width)
        while not reached[trial] and steps[trial] < step_limit:
            outputs = weights @ activity
            probability = choice.softmax(outputs[1:], beta)
            action = choice.choose(probability, rng.random())
            after, heading = pool.swim(position, heading, action, time_step)
            next_activity = pool.place_fields(after, width)
            reached[trial] = arrived = pool.touches(position, after, platforms[trial])
            next_value = 0.0 if arrived else weights[0] @ next_activity
            delta = choice.td_error(1.0 * arrived, outputs[0], next_value, discount)
            actor = choice.actor_change(probability, action, delta, rate)
            for output in range(9):
                change = actor[output - 1] if output else choice.critic_change(delta, rate)
                for cell in range(pool.PLACE_CELLS):
                    weights[output, cell] += change * activity[cell]
            log.append((after.real, after.imag, delta, outputs[0], next_value))
            steps[trial] += 1
            position, activity = after, next_activity
        history.append(weights.copy())
    return steps, reached, history, np.array(log)
