"""The actor-critic in a maze of three junctions: Dayan & Abbott's section 9.4."""

from dopascope.maze.parameters import ACTIONS, JUNCTIONS, LEFT, RIGHT, Parameters
from dopascope.maze.simulation import Moves, Run, simulate

__all__ = ["ACTIONS", "JUNCTIONS", "LEFT", "RIGHT", "Moves", "Parameters", "Run", "simulate"]
