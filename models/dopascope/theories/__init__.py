"""Theories of learning and of dopamine, one to a file. Each runs on any `Experience`.

>>> from dopascope import Experience
>>> pairings = Experience.of([(0, "A", 0), (1, "reward", 1), (20, "A", 0), (21, "reward", 1)])
>>> RescorlaWagner(learning_rate=0.2).run(pairings).at_events.tolist()
[0.0, 1.0, 0.2, 0.8]
"""

from dopascope.parameters import parameter
from dopascope.theories.anccr import ANCCR, ANCCR2026
from dopascope.theories.belief_state import BeliefState
from dopascope.theories.context import Context
from dopascope.theories.microstimuli import Microstimuli
from dopascope.theories.rescorla_wagner import RescorlaWagner
from dopascope.theories.salience import SalientRule
from dopascope.theories.serial_compound import SerialCompound
from dopascope.theories.theory import (
    Quantity,
    Search,
    Signals,
    Size,
    Theory,
    named,
    registered,
    unregister,
)
from dopascope.theories.trial_rule import State, TrialRule, TrialSignals, TrialTheory

__all__ = [
    "ANCCR",
    "ANCCR2026",
    "BeliefState",
    "Context",
    "Microstimuli",
    "Quantity",
    "RescorlaWagner",
    "SalientRule",
    "Search",
    "SerialCompound",
    "Signals",
    "Size",
    "State",
    "Theory",
    "TrialRule",
    "TrialSignals",
    "TrialTheory",
    "named",
    "parameter",
    "registered",
    "unregister",
]
