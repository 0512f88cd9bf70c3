"""The world, the learners' settings, and the trials that they are given."""

import math
from functools import lru_cache, partial
from itertools import product
from typing import Literal, Self

from pydantic import field_validator, model_validator

from dopascope import choice, common
from dopascope.navigation import pool
from dopascope.navigation.grid import Grid
from dopascope.navigation.squares import (
    LARGEST_GRID,
    name_square,
    name_squares,
    read_square,
    read_squares,
)
from dopascope.parameters import ParameterError, ParameterSet, parameter

_GRID = {"world": ("grid",)}
_POOL = {"world": ("pool",)}
PLATFORM_REACH = 0.6


def _square(default: str, label: str, about: str) -> str:
    return parameter(default, label, about=about, max_length=20, applies_when=_GRID)


def _platform(default: float, axis: str, towards: str) -> float:
    return parameter(
        default,
        f"Platform {axis}",
        unit="m",
        about=f"How far {towards} of the pool's centre the platform lies.",
        bounds=(-PLATFORM_REACH, PLATFORM_REACH),
        slider=(-PLATFORM_REACH, PLATFORM_REACH, 0.05),
        applies_when=_POOL,
    )


# A grid keeps the paths that it has found, and most sliders leave it as it is.
_grid = lru_cache(16)(Grid)


class Parameters(ParameterSet):
    """Squares are named as in chess, with a1 at the bottom left."""

    world: Literal["grid", "pool"] = parameter(
        "grid",
        "World",
        about="Three learners on a grid, or the actor-critic with place cells in a pool.",
        options={"grid": "Grid", "pool": "Water maze"},
    )
    size: int = parameter(
        5,
        "Grid size",
        about="Squares along each side.",
        bounds=(2, LARGEST_GRID),
        slider=(2, 12, 1),
        applies_when=_GRID,
    )
    start: str = _square("a4", "Start", "The square where every trial begins, as in a4.")
    goal: str = _square("d3", "Goal", "The square that pays 1 and ends the trial.")
    walls: str = parameter(
        "c3-c4",
        "Walls",
        about="Blocked squares and blocks of them, as in b1,c3-c4.",
        max_length=1500,
        applies_when=_GRID,
    )
    move_after: int = parameter(
        0,
        "Move the goal after trial",
        about="0 leaves it where it is. The pool's platform moves to the opposite side.",
        bounds=(0, 10**6),
        slider=(0, "trials", 1),
    )
    new_goal: str = _square("d1", "New goal", "The square that the goal moves to, if it moves.")
    step_limit: int = parameter(
        60,
        "Step limit",
        about="A trial that has not reached the goal by then ends unrewarded.",
        bounds=(1, 10**6),
        slider=(10, 400, 10),
        applies_when=_GRID,
    )
    learning_rate: float = common.learning_rate(0.9, most=1)
    inverse_temperature: float = choice.inverse_temperature(12.0, slider_top=40)
    discount: float = parameter(
        0.9,
        "Discount",
        symbol="γ",
        about="What the goal is worth one square further away.",
        bounds=(0, 1),
        slider=(0, 1, 0.01),
        applies_when=_GRID,
    )
    smell: Literal["around", "through"] = parameter(
        "around",
        "Smell at walls",
        about="Around walls it leads along a shortest path; through them it can mislead.",
        options={"around": "Around", "through": "Through"},
        applies_when=_GRID,
    )
    reward_rate: float = parameter(
        2.0,
        "A_rp learning rate",
        symbol="ρ",
        about="How strongly A_rp repeats a rewarded move.",
        bounds=(0, 100),
        slider=(0, 5, 0.05),
        applies_when=_GRID,
    )
    penalty_ratio: float = parameter(
        0.05,
        "A_rp penalty ratio",
        symbol="κ",
        about="How strongly A_rp avoids an unrewarded move, as a share of ρ.",
        bounds=(0, 1),
        slider=(0, 1, 0.01),
        applies_when=_GRID,
    )
    platform_x: float = _platform(0.35, "x", "east")
    platform_y: float = _platform(0.35, "y", "north")
    field_width: float = parameter(
        0.16,
        "Place field width",
        symbol="σ",
        unit="m",
        about="The standard deviation of each place cell's Gaussian field.",
        bounds=(0.06, 2),
        slider=(0.06, 0.6, 0.01),
        applies_when=_POOL,
    )
    pool_discount: float = parameter(
        0.9975,
        "Discount per 0.1\u00a0s",
        symbol="γ",
        about="What the platform is worth a tenth of a second earlier.",
        bounds=(0, 1),
        slider=(0.95, 1, 0.0005),
        applies_when=_POOL,
    )
    time_step: float = parameter(
        0.5,
        "Time step",
        unit="s",
        about="The time from one choice of direction to the next.",
        bounds=(0.01, 1),
        slider=(0.1, 1, 0.1),
        applies_when=_POOL,
    )
    time_limit: float = parameter(
        120.0,
        "Time limit",
        unit="s",
        about="A swim that has not found the platform by then ends unrewarded.",
        bounds=(1, 10**4),
        slider=(10, 120, 5),
        applies_when=_POOL,
    )
    trials: int = parameter(
        20, "Trials", about="Attempts by each animal.", bounds=(1, 10**6), slider=(1, 100, 1)
    )
    runs: int = common.runs(12, slider_top=50)
    seed: int = common.seed()

    @field_validator("start", "goal", "new_goal")
    @classmethod
    def _spell_square(cls, text: str) -> str:
        return name_square(read_square(text))

    @field_validator("walls")
    @classmethod
    def _spell_walls(cls, text: str) -> str:
        return name_squares(read_squares(text))

    @model_validator(mode="after")
    def _fits_the_grid(self) -> Self:
        if self.world != "grid":
            return self
        walls = read_squares(self.walls)
        marked = {key: read_square(getattr(self, key)) for key in self.marked}
        for key, square in marked.items():
            if square in walls or (key != "start" and square == marked["start"]):
                rule = "be clear of walls" if square in walls else "differ from start"
                free = set(product(range(self.size), range(self.size))) - walls - {*marked.values()}
                # The new goal is not drawn until it is in use, so it may have been built over.
                nearest = min(sorted(free), key=partial(math.dist, square), default=None)
                instead = name_square(nearest) if nearest and key == "new_goal" else None
                raise ParameterError(key, f"should {rule}, got {name_square(square)}", instead)
        farthest = max([*marked.values(), *sorted(walls)], key=max)
        if (needed := max(farthest) + 1) > self.size:
            rule = f"should be at least {needed} to hold {name_square(farthest)}, got {self.size}"
            raise ParameterError("size", rule, nearest=needed)
        return self

    @property
    def moves(self) -> bool:
        """Whether the goal moves before the last trial."""
        return 0 < self.move_after < self.trials

    @property
    def marked(self) -> tuple[str, ...]:
        """The keys of the squares in use: the start, then each goal."""
        return ("start", "goal", "new_goal") if self.moves else ("start", "goal")

    @property
    def step_discount(self) -> float:
        if self.world == "grid":
            return self.discount
        return float(self.pool_discount ** (self.time_step / pool.TICK))

    @property
    def longest_trial(self) -> int:
        """The most steps that a trial can take."""
        if self.world == "grid":
            return self.step_limit
        return math.floor(self.time_limit / self.time_step + 1e-9)

    def phase(self, completed: int) -> int:
        """1 once the goal has moved, for an animal that has completed that many trials; else 0."""
        return int(self.moves and self.move_after <= completed)

    def grids(self) -> list[Grid]:
        """The grid in each phase."""
        walls, start = frozenset(read_squares(self.walls)), read_square(self.start)
        goals = (getattr(self, key) for key in self.marked[1:])
        return [_grid(self.size, walls, start, read_square(goal)) for goal in goals]

    def platform(self, completed: int) -> complex:
        return complex(self.platform_x, self.platform_y) * (-1 if self.phase(completed) else 1)

    def start_point(self, completed: int) -> tuple[float, float]:
        """Where the next trial begins, as x and y."""
        if self.world == "grid":
            return read_square(self.start)
        point = self.release_point(completed)
        return point.real, point.imag

    def release_point(self, completed: int) -> complex:
        return complex(pool.STARTS[completed % len(pool.STARTS)])
