"""What the same models predict in two experiments on the human striatum."""

from dopascope.striatum.parameters import Parameters
from dopascope.striatum.simulation import Run, simulate

__all__ = ["Parameters", "Run", "simulate"]
