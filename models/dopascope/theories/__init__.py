"""Theories of learning and of dopamine, one to a file. Each runs on any `Experience`.

>>> from dopascope import Experience
>>> pairings = Experience.of([(0, "A", 0), (1, "reward", 1), (20, "A", 0), (21, "reward", 1)])
>>> RescorlaWagner(learning_rate=0.2).run(pairings).at_events.tolist()
[0.0, 1.0, 0.2, 0.8]
"""

from dopascope.parameters import parameter
from dopascope.theories.anccr import ANCCR, ANCCR2026
from dopascope.theories.belief_state import BeliefState
from dopascope.theories.chain import Chain
from dopascope.theories.configural import Configural
from dopascope.theories.context import Context
from dopascope.theories.kalman import Kalman
from dopascope.theories.latent_cause import LatentCause
from dopascope.theories.mackintosh import Mackintosh
from dopascope.theories.microstimuli import Microstimuli
from dopascope.theories.own import load
from dopascope.theories.pearce_hall import PearceHall
from dopascope.theories.registry import named, registered, unregister
from dopascope.theories.rescorla_wagner import RescorlaWagner
from dopascope.theories.salience import SalientRule
from dopascope.theories.separate_errors import SeparateErrors
from dopascope.theories.serial_compound import SerialCompound
from dopascope.theories.temporal_difference import TemporalDifference
from dopascope.theories.theory import Quantity, Search, Signals, Size, Theory
from dopascope.theories.theory_choice import TheoryChoice
from dopascope.theories.trial_rule import State, TrialRule
from dopascope.theories.trial_theory import TrialSignals, TrialTheory, Wording

__all__ = [
    "ANCCR",
    "ANCCR2026",
    "BeliefState",
    "Chain",
    "Configural",
    "Context",
    "Kalman",
    "LatentCause",
    "Mackintosh",
    "Microstimuli",
    "PearceHall",
    "Quantity",
    "RescorlaWagner",
    "SalientRule",
    "Search",
    "SeparateErrors",
    "SerialCompound",
    "Signals",
    "Size",
    "State",
    "TemporalDifference",
    "Theory",
    "TheoryChoice",
    "TrialRule",
    "TrialSignals",
    "TrialTheory",
    "Wording",
    "load",
    "named",
    "parameter",
    "registered",
    "unregister",
]
