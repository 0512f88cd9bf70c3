"""Take one theory through an experiment, and keep what an experimenter would."""

from typing import NamedTuple

import numpy as np

from dopascope import alignment
from dopascope.arrays import Floats
from dopascope.rivals import traces
from dopascope.rivals.animal import Animal
from dopascope.rivals.experiment import Experiment
from dopascope.rivals.findings import Finding, Verdict
from dopascope.theories import Theory


class Learning(NamedTuple):
    """Lists are by group, and then by animal. Dopamine that has diverged counts as 0.

    An hour has thousands of steps, so only each group's first animal is kept whole.
    """

    examples: list[Animal]
    dopamine: list[list[Floats]]  # [event]
    last_trials: list[list[list[Floats]]]  # For each of the group's selections, [trial, step].
    verdicts: dict[Finding, Verdict]
    warning: str | None


def learn(theory: Theory, experiment: Experiment, averaged: int = 1) -> Learning:
    groups, step = experiment.groups, experiment.clock.time_step
    kept = Learning([], [[] for _ in groups], [[] for _ in groups], {}, None)
    values = {
        f: np.full((experiment.animals, len(f.criteria)), np.nan) for f in experiment.findings
    }

    def train(number: int) -> str | None:
        """One animal of each group. Their steps are freed before the next ones' are made."""
        tables = (group.timetables[number] for group in groups)
        animals = [Animal(t, alignment.signals_of(theory, t.experience), step) for t in tables]
        kept.examples.extend(animals * (number == 0))
        for index, (group, animal) in enumerate(zip(groups, animals, strict=True)):
            signals = animal.signals
            at_events = np.nan_to_num(signals.at_events) if signals.diverged else signals.at_events
            kept.dopamine[index].append(at_events)
            kept.last_trials[index].append(traces.cut(group.selections, animal, number, averaged))
        if not any(animal.signals.diverged or animal.signals.warning for animal in animals):
            for finding, places in experiment.findings.items():
                values[finding][number] = finding.measure(*(animals[place] for place in places))
        return next((animal.signals.warning for animal in animals if animal.signals.warning), None)

    warnings = [train(number) for number in range(experiment.animals)]
    verdicts = {finding: Verdict(finding, own) for finding, own in values.items()}
    return kept._replace(verdicts=verdicts, warning=next(filter(None, warnings), None))
