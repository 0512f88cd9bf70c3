"""Run a user's theory on the lesson's trials, and lay its dopamine out as TD's is."""

import numpy as np

from dopascope import alignment
from dopascope.dopamine.learners import Learner, UnitSignals
from dopascope.experience import Experience
from dopascope.experience.continuous import end_to_end
from dopascope.theories import Size, Theory

# Seconds between the trials, which a theory of continuous time needs.
GAP = 30.0


class OnOneClock(Learner):
    """Any theory, with the trials laid end to end for it."""

    theory: Theory
    time_step: float

    def cost(self, size: Size) -> float:
        between = size.trials * round(GAP / self.time_step)
        return self.theory.cost(size._replace(steps=size.steps + between))

    def run(self, experience: Experience) -> UnitSignals:
        steps, time_step = experience.steps(self.time_step), self.time_step
        period = steps + round(GAP / time_step)
        clock = end_to_end(experience, period * time_step)
        signals = alignment.signals_of(self.theory, clock)
        starts = period * np.arange(len(clock.learns))
        delta = alignment.dopamine_from(starts, steps + 1, signals, clock, time_step)
        # The lesson's arrays hold all but the outcome's δ a step early.
        outcomes = ~clock.is_cue
        trial = clock.trial[outcomes]
        at = trial, clock.step_of(time_step)[outcomes] - starts[trial]
        at_outcomes, delta[at] = delta[at], 0
        delta = delta[:, 1:]
        delta[at] += at_outcomes
        lost = clock.trial[np.isnan(signals.at_events)].min(initial=len(delta))
        return UnitSignals(
            at_events=signals.at_events,
            diverged=signals.diverged,
            warning=signals.warning,
            unit_delta=np.nan_to_num(delta[None, :lost]),
            weights={},
        )
