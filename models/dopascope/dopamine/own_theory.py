"""Run a user's theory on the lesson's trials, and lay its dopamine out as TD's is."""

import numpy as np

from dopascope import alignment
from dopascope.dopamine.learners import UnitSignals
from dopascope.experience import Experience
from dopascope.experience.continuous import end_to_end
from dopascope.theories import Theory

# Seconds between the trials, which a theory of continuous time needs.
GAP = 30.0


def run(theory: Theory, isolated: Experience, time_step: float) -> UnitSignals:
    steps = isolated.steps(time_step)
    period = steps + round(GAP / time_step)
    experience = end_to_end(isolated, period * time_step)
    signals = alignment.signals_of(theory, experience)
    starts = period * np.arange(len(experience.learns))
    delta = alignment.dopamine_from(starts, steps + 1, signals, experience, time_step)
    # The lesson's arrays hold all but the outcome's δ a step early.
    outcomes = ~experience.is_cue
    trial = experience.trial[outcomes]
    at = trial, experience.step_of(time_step)[outcomes] - starts[trial]
    at_outcomes, delta[at] = delta[at], 0
    delta = delta[:, 1:]
    delta[at] += at_outcomes
    lost = experience.trial[np.isnan(signals.at_events)].min(initial=len(delta))
    return UnitSignals(
        at_events=signals.at_events,
        diverged=signals.diverged,
        warning=signals.warning,
        unit_delta=np.nan_to_num(delta[None, :lost]),
        weights={},
    )
