"""Events on a clock, which every theory reads, and how a design's trials are put on it."""

from dopascope.experience.events import NO_TRIAL, OMISSION, REWARD, Event, Experience
from dopascope.experience.isolated import Timing

__all__ = ["NO_TRIAL", "OMISSION", "REWARD", "Event", "Experience", "Timing"]
