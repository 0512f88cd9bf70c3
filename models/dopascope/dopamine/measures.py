"""The numbers that experiments report, taken from a run's responses."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from dopascope.arrays import Floats, Ints
from dopascope.dopamine.animal import Response
from dopascope.readout import scale_dips

# δ is an amount per step, so whatever is spread over time is summed over this many seconds.
MOMENT = 0.1


def per_moment(delta: Floats, time_step: float) -> Floats:
    """δ [..., step] summed over the `MOMENT` that starts at each step, or over a longer step.

    >>> per_moment(np.array([1.0, 2.0, 4.0]), 0.04)
    array([5., 6., 4.])
    """
    steps, total = MOMENT / time_step, delta.copy()
    for ahead in range(1, min(math.ceil(steps - 1e-9), delta.shape[-1])):
        total[..., :-ahead] += min(steps - ahead, 1) * delta[..., ahead:]
    return total


def ramp(response: Response) -> float:
    """The sum of δ, its dips scaled, over the last third of the wait for the reward."""
    end = response.timing.reward_step
    start = end - max((end - response.cue_step) // 3, 1)
    if start < response.cue_step:
        return 0.0
    late = response.animal.delta[response.averaged, start:end]
    return float(scale_dips(late, response.animal.params.negative_scale).sum(axis=1).mean())


class Dip(NamedTuple):
    """The lowest δ `per_moment`, where it starts, and how many steps are below half of it."""

    depth: float
    step: int
    width: int


def uncut(response: Response) -> Floats:
    """Its mean δ, less the last step: there the trial's end cuts off what is still predicted."""
    is_due = response.timing.reward_step == len(response.delta) - 1
    return response.delta if is_due else response.delta[:-1]


def dip(response: Response, start: int, end: int | None = None) -> Dip:
    """The dip among the steps from `start` up to `end`."""
    delta = per_moment(uncut(response)[start:end], response.animal.params.time_step)
    depth = float(delta.min(initial=0))
    steps = uncut(response)[start:end]
    step = start + int(delta.argmin()) if depth else start
    return Dip(depth, step, int(np.sum(steps < steps.min(initial=0) / 2)))


def when_due(response: Response) -> float:
    """δ in the moment at which the reward is due."""
    from_then = response.delta[response.timing.due_step :]
    whole = from_then[:-1] if len(from_then) > 1 else from_then
    return float(per_moment(whole, response.animal.params.time_step)[0])


def omission_dip(response: Response) -> Dip:
    """From the cue until the reward is overdue by twice the usual wait."""
    cue, due = response.cue_step, response.timing.due_step
    return dip(response, cue, due + 2 * abs(due - cue) + 1)


def timing_dip(response: Response) -> float:
    """When an early reward would have come, or until a late one is overdue by half its wait."""
    reward, due = response.timing.reward_step, response.timing.due_step
    if reward < due:
        return min(when_due(response), 0.0)
    overdue = due + abs(due - response.cue_step) // 2 + 1
    return dip(response, response.cue_step, min(reward, overdue)).depth


class ByTrial(NamedTuple):
    """On each trial: δ at the cue, its peak between cue and reward, and δ at the reward.

    The peak is `per_moment`, and before a punishment it is a trough. `peak_step` is where δ is
    highest, from cue to reward inclusive.
    """

    cue: Floats
    between: Floats
    reward: Floats
    peak_step: Floats


def by_trial(response: Response, trials: Ints | None = None) -> ByTrial:
    """Over the response's own trials, or over others with the same cues."""
    delta = response.animal.delta[response.trials if trials is None else trials]
    sign = -1 if response.trial.expected_reward < 0 else 1
    cue, reward = response.cue_step, response.timing.reward_step
    first = min(max(cue - 1, 0), reward)
    waiting = per_moment(delta[:, cue:reward], response.animal.params.time_step)
    return ByTrial(
        cue=delta[:, cue - 1] if cue else np.zeros(len(delta)),
        between=sign * (sign * waiting).max(axis=1, initial=0),
        reward=delta[:, reward],
        peak_step=first + delta[:, first : reward + 1].argmax(axis=1).astype(np.float64),
    )


def delay(response: Response) -> float:
    """Seconds from the cue to the reward."""
    steps = response.timing.reward_step - response.cue_step
    return round(steps * response.animal.params.time_step, 12)


def exponential(x: Floats) -> Floats:
    return np.exp(-x)


def hyperbola(x: Floats) -> Floats:
    return 1 / (1 + x)


def fit_decay(
    shape: Callable[[Floats], Floats], delays: Floats, bursts: Floats
) -> Callable[[Floats], Floats]:
    """The least-squares curve A·shape(kD). The best A for a k is exact, so only k is searched."""
    longest = delays.max() if delays.max() > 0 else 1.0
    low, high = np.log([1e-6, 300])
    for _ in range(4):
        rates = np.exp(np.linspace(low, high, 65)) / longest
        curves = shape(rates[:, None] * delays.clip(0))
        heights = curves @ bursts / np.vecdot(curves, curves)
        best = int(np.square(heights[:, None] * curves - bursts).sum(axis=1).argmin())
        low, high = np.log(longest * rates[[max(best - 1, 0), min(best + 1, 64)]])
    return lambda at: heights[best] * shape(rates[best] * at.clip(0))


def expectiles(rewards: Floats, chances: Floats, levels: Floats) -> Floats:
    """The v at which τ E[(r − v)₊] = (1 − τ) E[(v − r)₊], for each τ in `levels`.

    >>> expectiles(np.array([0.0, 1.0]), np.array([0.5, 0.5]), np.array([0.25, 0.9]))
    array([0.25, 0.9 ])
    """
    knots = np.unique(rewards)
    surprise = rewards - knots[:, None]
    good, bad = surprise.clip(min=0) @ chances, -surprise.clip(max=0) @ chances
    # Both sides are linear between the rewards, so interpolation is exact.
    return np.array([np.interp(0, (1 - level) * bad - level * good, knots) for level in levels])


class Reversals(NamedTuple):
    """Each unit's δ at each reward size as [unit, size], and the size at which it changes sign."""

    optimism: Floats
    sizes: Floats
    delta: Floats
    points: Floats
    expectiles: Floats


def reversals(responses: Sequence[Response]) -> Reversals:
    """From one animal's responses to one cue, whose reward varies in size."""
    animal, step = responses[0].animal, responses[0].timing.reward_step
    trials = np.concatenate([response.averaged for response in responses])
    rewards = animal.schedule.reward[0, trials]
    errors = animal.unit_delta[:, trials, step]
    sizes = np.unique(rewards)
    offered = [
        (size, chance * len(each.trials))
        for each in responses
        for size, chance in [
            (each.trial.amount or 0.0, each.trial.reward_chance),
            (0.0, 1 - each.trial.reward_chance),
        ]
    ]
    amounts, counts = np.array(offered).T
    levels = animal.optimism
    return Reversals(
        optimism=levels,
        sizes=sizes,
        delta=np.column_stack([errors[:, rewards == size].mean(axis=1) for size in sizes]),
        # δ rises one for one with the reward, so it would be 0 at r − δ.
        points=np.mean(rewards - errors, axis=1),
        expectiles=expectiles(amounts, counts, levels),
    )
