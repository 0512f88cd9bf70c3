"""Bees choosing between blue and yellow flowers: Dayan & Abbott's section 9.3."""

from dopascope.bees.parameters import BLUE, COLOURS, YELLOW, Parameters
from dopascope.bees.simulation import Run, simulate

__all__ = ["BLUE", "COLOURS", "YELLOW", "Parameters", "Run", "simulate"]
