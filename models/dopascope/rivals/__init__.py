"""The rival theories of dopamine, side by side on one experiment in continuous time."""

from dopascope.rivals.comparison import scoreboard
from dopascope.rivals.parameters import Parameters
from dopascope.rivals.simulation import Run, simulate

__all__ = ["Parameters", "Run", "scoreboard", "simulate"]
