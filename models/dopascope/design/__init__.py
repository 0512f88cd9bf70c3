"""Experiments as text, apart from any learning rule.

>>> blocking = parse("Blocking: 10a+|10ab+|b? ; Control: |10ab+|b?")
>>> print(blocking)
Blocking: 10A+ | 10AB+ | B? ; Control: | 10AB+ | B?
>>> [schedule.phase_bounds for schedule in expand(blocking)]
[(0, 10, 20, 21), (0, 0, 10, 11)]
"""

from dopascope.design.errors import DesignError
from dopascope.design.field import DesignText, TimedDesignText, design_parameter
from dopascope.design.names import compound
from dopascope.design.notation import parse
from dopascope.design.read_time import parse_seconds
from dopascope.design.schedule import Schedule, expand
from dopascope.design.seconds import Seconds
from dopascope.design.structure import Background, Block, Design, Group, Phase
from dopascope.design.trial import CueMarks, Laser, Outcome, TrialType
from dopascope.design.words import in_words

__all__ = [
    "Background",
    "Block",
    "CueMarks",
    "Design",
    "DesignError",
    "DesignText",
    "Group",
    "Laser",
    "Outcome",
    "Phase",
    "Schedule",
    "Seconds",
    "TimedDesignText",
    "TrialType",
    "compound",
    "design_parameter",
    "expand",
    "in_words",
    "parse",
    "parse_seconds",
]
