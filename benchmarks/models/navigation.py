"""The navigation learners against their literal loops, and the cost of a page's run."""

import itertools

from benchmarks.measure import Result, best_seconds, speed_up
from dopascope.navigation import Parameters, pool, simulate
from dopascope.navigation.trials import generator_of
from tests.literal import navigation as literal


def _grid_one_by_one(params: Parameters) -> None:
    for animal in range(params.runs):
        literal.reward_penalty(params, generator_of(params.seed, animal), smell=True)
        literal.reward_penalty(params, generator_of(params.seed, animal), smell=False)
        literal.actor_critic(params, generator_of(params.seed, animal))


def _pool_one_by_one(params: Parameters) -> None:
    for rat in range(params.runs):
        literal.water_maze(params, generator_of(params.seed, rat), pool.as_pairs(pool.CENTRES))


def measure() -> list[Result]:
    crowd, rats = Parameters(runs=500), Parameters(world="pool")
    simulate(rats)  # Compiles, or loads what was compiled.
    seeds = itertools.count()  # The reward-penalty learners of a repeated run would be kept.
    (default,) = best_seconds(lambda: simulate(Parameters(seed=next(seeds))))
    return [
        Result("navigation: the default run", default * 1e3, "ms"),
        speed_up(
            "navigation: 500 animals × 3 learners against the literal loops",
            lambda: _grid_one_by_one(crowd),
            lambda: simulate(crowd.replace(seed=next(seeds))),
            at_least=10,
        ),
        speed_up(
            "navigation: 12 rats in the water maze against the literal loop",
            lambda: _pool_one_by_one(rats),
            lambda: simulate(rats),
            at_least=4,
        ),
    ]
