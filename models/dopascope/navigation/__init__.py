"""Finding a goal: A_rp against the actor-critic on a grid, and place cells in a water maze."""

from dopascope.navigation.parameters import Parameters
from dopascope.navigation.simulation import Run, simulate

__all__ = ["Parameters", "Run", "simulate"]
