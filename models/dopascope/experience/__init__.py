"""Events on a clock: the one place where trials are put in time."""

from dopascope.experience.events import NO_TRIAL, OMISSION, REWARD, Event, Experience
from dopascope.experience.isolated import Timing

__all__ = ["NO_TRIAL", "OMISSION", "REWARD", "Event", "Experience", "Timing"]
