"""The classic dopamine experiments: any design, through TD(λ), read out as a recording."""

from dopascope.dopamine.parameters import Parameters
from dopascope.dopamine.simulation import Run, simulate

__all__ = ["Parameters", "Run", "simulate"]
