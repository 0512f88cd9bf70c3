"""Pavlovian conditioning: any design, under any theory that learns trial by trial."""

from dopascope.conditioning.parameters import Parameters
from dopascope.conditioning.simulation import Run, simulate
from dopascope.conditioning.verdicts import scoreboard

__all__ = ["Parameters", "Run", "scoreboard", "simulate"]
