"""One cue, one reward, many trials: Dayan & Abbott's Figure 9.2, simulated and solved."""

from dopascope.td.parameters import Parameters
from dopascope.td.simulation import Run, simulate

__all__ = ["Parameters", "Run", "simulate"]
