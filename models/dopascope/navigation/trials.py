"""What animals did in their trials: all of them in outline, and the first in full."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from dopascope import choice
from dopascope.arrays import Bools, Floats, Ints
from dopascope.navigation.parameters import Parameters

# By trial: the steps taken, whether they ended at the goal, and the weights as it ended.
# Then a row for each step: its x and y, what it taught, and for a critic v(s) and v(s').
AnimalRecord = tuple[Ints, Bools, list[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Example:
    """One animal in full. Its maps are as each trial ends, sampled on the run's `axis`."""

    paths: list[Floats]
    """For each trial, [step, (x, y)], from the start to where the last step ended."""
    teaching: list[Floats]
    """For each trial, what each step taught: δ for the actor-critic, r for A_rp."""
    policy: Floats
    """P(a|s) as [trial, y, x, action]."""
    value: Floats | None = None
    """v(s) as [trial, y, x]. A_rp has no critic."""
    expected: list[Floats] | None = None
    """For each trial, [step, (v(s), v(s'))]: the values from which each δ was computed."""


@dataclass(frozen=True, eq=False)
class Learning:
    """Steps taken, and whether they ended at the goal, as [animal, trial]; and the first animal."""

    steps: Ints
    reached: Bools
    example: Example


def generator_of(seed: int, animal: int) -> np.random.Generator:
    """Each animal has its own stream, so adding animals leaves the first ones as they were."""
    return np.random.default_rng([seed, animal])


@lru_cache(256)
def _first_state(seed: int, animal: int) -> Mapping[str, Any]:
    return generator_of(seed, animal).bit_generator.state


def learn(
    params: Parameters,
    run_animal: Callable[[np.random.Generator, bool], AnimalRecord],
    maps: Callable[[Floats], tuple[Floats, Floats | None]],
) -> Learning:
    """Run each animal, and let the first keep logs. `maps` makes its policy and value."""
    # Numba takes longer to meet a new generator than to run an animal, so one is reset.
    rng = np.random.default_rng(0)

    def record_of(animal: int) -> AnimalRecord:
        rng.bit_generator.state = _first_state(params.seed, animal)
        return run_animal(rng, animal == 0)

    *first, weights, log = record_of(0)
    others = (record_of(animal)[:2] for animal in range(1, params.runs))
    steps, reached = map(np.array, zip(first, *others, strict=True))

    def by_trial(columns: Floats) -> list[Floats]:
        record = np.ascontiguousarray(columns)
        return [record[start:end] for start, end in pairwise([0, *steps[0].cumsum().tolist()])]

    policy, value = maps(np.array(weights))
    example = Example(
        paths=[
            np.concatenate([[params.start_point(completed)], path])
            for completed, path in enumerate(by_trial(log[:, :2]))
        ],
        teaching=by_trial(log[:, 2]),
        policy=policy,
        value=value,
        expected=None if value is None else by_trial(log[:, 3:]),
    )
    return Learning(steps, reached, example)


def actor_critic_maps(outputs: Floats, inverse_temperature: float) -> tuple[Floats, Floats]:
    """Policy and value, from v and then each m as [output, trial, y, x]."""
    policy = choice.softmax(outputs[1:], inverse_temperature)
    return np.moveaxis(policy, 0, -1).copy(), outputs[0].copy()
