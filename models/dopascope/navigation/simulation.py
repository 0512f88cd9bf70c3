"""Put the learners in the world, and hold them against the shortest path."""

from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from dopascope import population
from dopascope.arrays import Floats
from dopascope.navigation import grid, grid_learners, pool, pool_learner
from dopascope.navigation.parameters import Parameters
from dopascope.navigation.trials import Learning
from dopascope.runs import LessonRun

_NAMES = {"actor_critic": "actor-critic", "arp_goal": "ARP, goal only", "arp_smell": "ARP, smell"}
_MOST_KEPT = 30_000


@dataclass(frozen=True, eq=False)
class Run(LessonRun):
    """`learners` has `actor_critic` and, on the grid, `arp_smell` and `arp_goal`.

    `shortest` is the fewest steps on each trial, or None where walls cut the goal off. Maps are
    sampled at `axis` along both x and y, and `directions` is each action's (x, y).
    """

    params: Parameters
    learners: dict[str, Learning]
    shortest: list[int | None]
    axis: Floats
    directions: Floats

    @property
    def warning(self) -> str | None:
        """Why some trials cannot succeed, if they cannot."""
        params = self.params
        if None in self.shortest:
            goal = params.new_goal if params.phase(self.shortest.index(None)) else params.goal
            return (
                f"No path leads from {params.start} to the goal at {goal}, so those trials end "
                f"unrewarded after {params.step_limit} steps. Remove a wall or move the goal."
            )
        if (needed := max(filter(None, self.shortest))) > params.longest_trial:
            limit = "step" if params.world == "grid" else "time"
            return (
                f"The shortest path takes {needed} steps, but a trial ends after "
                f"{params.longest_trial}. Raise the {limit} limit."
            )
        return None

    def measures(self) -> dict[str, float]:
        """Means over the animals."""
        return {
            f"{name}: {_NAMES[learner]}": float(learning.steps[:, trials].mean())
            for name, trials in (("mean steps", slice(None)), ("last steps", slice(-1, None)))
            for learner, learning in self.learners.items()
        }

    def to_dict(self) -> dict[str, Any]:
        """The arrays of `/api/navigation`."""
        return {
            "shortest": self.shortest,
            "axis": self.axis,
            "directions": self.directions,
            "learners": {
                name: {
                    "mean_steps": learning.steps.mean(axis=0),
                    "steps": learning.steps,
                    "reached": learning.reached,
                    "example": vars(learning.example),
                }
                for name, learning in self.learners.items()
            },
            "warning": self.warning,
        }

    def to_table(self) -> dict[str, Any]:
        """Tidy columns with a row per learner, animal and trial, ready for `pandas.DataFrame`."""
        learnings = self.learners.values()
        steps = np.array([learning.steps for learning in learnings])
        learner, animal, trial = np.indices(steps.shape).reshape(3, -1)
        return {
            "learner": np.array(list(self.learners))[learner],
            "animal": animal + 1,
            "trial": trial + 1,
            "steps": steps.ravel(),
            "reached": np.ravel([learning.reached for learning in learnings]),
            "shortest": np.array(self.shortest)[trial],
        }

    def steps(self, learner: str) -> population.Spread:
        """Steps on each trial: the mean and spread over animals, and the example's."""
        return population.spread(self.learners[learner].steps.T.astype(np.float64))


def simulate(params: Parameters) -> Run:
    """Learn the way to the goal.

    >>> run = simulate(Parameters())
    >>> run.shortest[-1], int(run.learners["actor_critic"].steps[:, -1].min())
    (6, 6)
    """
    return _in_the_pool(params) if params.world == "pool" else _on_the_grid(params)


def _on_the_grid(params: Parameters) -> Run:
    shortest = [each.shortest for each in params.grids()]
    return Run(
        params=params,
        learners={"actor_critic": grid_learners.actor_critic(params), **_reward_penalties(params)},
        shortest=[shortest[params.phase(completed)] for completed in range(params.trials)],
        axis=np.arange(params.size, dtype=np.float64),
        directions=grid.MOVES.astype(np.float64),
    )


def _reward_penalties(params: Parameters) -> dict[str, Learning]:
    """The actor-critic's sliders leave these as they were, so small ones are kept."""
    if params.trials * (params.runs + params.size**2 + params.step_limit) > _MOST_KEPT:
        return _both_reward_penalties.__wrapped__(params)
    unused = dict.fromkeys(("learning_rate", "inverse_temperature", "discount"), 0.0)
    return deepcopy(_both_reward_penalties(params.model_copy(update=unused)))


@lru_cache(8)
def _both_reward_penalties(params: Parameters) -> dict[str, Learning]:
    return {
        "arp_goal": grid_learners.reward_penalty(params, smell=False),
        "arp_smell": grid_learners.reward_penalty(params, smell=True),
    }


def _in_the_pool(params: Parameters) -> Run:
    return Run(
        params=params,
        learners={"actor_critic": pool_learner.actor_critic(params)},
        shortest=[
            pool.shortest(
                params.release_point(completed), params.platform(completed), params.time_step
            )
            for completed in range(params.trials)
        ],
        axis=pool_learner.MAP_AXIS,
        directions=pool.as_pairs(pool.DIRECTIONS),
    )
