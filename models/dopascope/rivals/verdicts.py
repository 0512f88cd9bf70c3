"""Hold theories against a finding, on the very same animals."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dopascope import alignment
from dopascope.arrays import Floats
from dopascope.design import Schedule, parse
from dopascope.design.schedule import expand_group
from dopascope.experience.continuous import Timetable
from dopascope.rivals.animal import Animal
from dopascope.rivals.findings import Finding, Outcome
from dopascope.rivals.protocol import Parameters
from dopascope.theories import Theory


class Verdict(NamedTuple):
    """A finding's numbers under one theory, as [animal, criterion]. NaN meets no criterion."""

    finding: Finding
    values: Floats

    @property
    def outcome(self) -> Outcome:
        return self.finding.outcome(self.values)

    @property
    def means(self) -> list[float | None]:
        """For each criterion, over the animals that have a number."""
        known = [each[np.isfinite(each)] for each in self.values.T]
        return [float(each.mean()) if each.size else None for each in known]


def schedules(params: Parameters) -> list[Schedule]:
    """All groups draw from the same random numbers, so their order changes nothing."""
    groups = parse(params.design).groups
    return [expand_group(group, (params.seed, 0), params.animals) for group in groups]


def timetables(params: Parameters, groups: Sequence[Schedule]) -> Iterator[list[Timetable]]:
    """One of each group, for each animal in turn."""
    for animal in range(params.animals):
        yield [params.clock.timetable(group, animal, params.seed) for group in groups]


def train(theory: Theory, groups: Sequence[Timetable], time_step: float) -> list[Animal]:
    return [
        Animal(each, alignment.signals_of(theory, each.experience), time_step) for each in groups
    ]


def measure(finding: Finding, animals: Sequence[Animal]) -> list[float]:
    """From an animal of each group, in the finding's own order."""
    if any(each.signals.diverged for each in animals):
        return [np.nan] * len(finding.criteria)
    return finding.measure(*animals)
