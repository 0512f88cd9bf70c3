"""A short cut for TD through many trials of a few kinds.

While good and bad news teach at one rate, a trial's δ, v and last weights are affine in its first
weights. So a common kind of trial is stepped through once from each unit weight, and every repeat
of it is a matrix product.
"""

from typing import NamedTuple, Protocol

import numpy as np

from dopascope.arrays import Bools, Floats, Ints


class Trials(NamedTuple):
    """δ and v as [trial, step], and the weights as [trial, weight]."""

    delta: Floats
    value: Floats
    weights: Floats


class StepThrough(Protocol):
    def __call__(self, kind: int, start: Floats, rewarded: bool = True) -> Trials:
        """One trial of that kind from each row of `start`, with the weights that it leaves."""


def worth_mapping(order: Ints, steps: int, size: int) -> Bools | None:
    """For each kind of trial, unless stepping through them all is quicker."""
    if size > 2 * steps or size * steps < 3000:
        return None
    counts = np.bincount(order)
    common = counts > 2 * size
    return common if counts[common].sum() > 0.95 * len(order) else None


def repeat(step_through: StepThrough, order: Ints, common: Bools, start: Floats) -> Trials:
    """The weights are those at the start, and then after each trial."""
    size = len(start)
    maps = {kind: _map(step_through, kind, size) for kind in np.flatnonzero(common).tolist()}
    # A last column of 1 brings in what the reward adds.
    history = np.ones((len(order) + 1, size + 1))
    weights = history[:, :-1]
    weights[0] = start
    delta, value = np.empty((2, len(order), maps[int(common.argmax())].delta.shape[1]))
    for n, kind in enumerate(order.tolist()):
        if kind in maps:
            history[n].dot(maps[kind].weights, out=weights[n + 1])
        else:
            delta[n], value[n], weights[n + 1] = step_through(kind, weights[n : n + 1])
    for kind, mapped in maps.items():
        own = np.flatnonzero(order == kind)
        before = history[own]
        delta[own], value[own] = before @ mapped.delta, before @ mapped.value
    return Trials(delta, value, weights)


def _map(step_through: StepThrough, kind: int, size: int) -> Trials:
    """A row for what each weight does without the reward, and a last one for the reward alone."""
    parts = step_through(kind, np.eye(size), False), step_through(kind, np.zeros((1, size)))
    return Trials(*map(np.concatenate, zip(*parts, strict=True)))
