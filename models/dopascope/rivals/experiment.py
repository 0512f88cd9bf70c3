"""What every animal of every group meets, whichever theory it learns by."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dopascope.design import Schedule, parse
from dopascope.design.schedule import expand_group
from dopascope.experience.continuous import Clock, Timetable
from dopascope.rivals import responses, traces
from dopascope.rivals.findings import FINDINGS, Finding
from dopascope.rivals.responses import Condition
from dopascope.rivals.traces import Selection


class Group(NamedTuple):
    schedule: Schedule
    conditions: list[Condition]
    timetables: list[Timetable]  # One for each animal.
    selections: list[Selection]

    @property
    def name(self) -> str:
        return self.schedule.group.name


@dataclass(frozen=True)
class Experiment:
    design: str
    clock: Clock
    animals: int
    seed: int = 0

    @cached_property
    def groups(self) -> list[Group]:
        """All draw from the same random numbers, so their order changes nothing."""
        groups = []
        for index, group in enumerate(parse(self.design).groups):
            schedule = expand_group(group, (self.seed, 0), self.animals)
            conditions = responses.conditions(schedule, index, self.clock)
            tables = [self.clock.timetable(schedule, n, self.seed) for n in range(self.animals)]
            selections = traces.select(conditions, tables, self.clock.time_step)
            groups.append(Group(schedule, conditions, tables, selections))
        return groups

    @cached_property
    def findings(self) -> dict[Finding, list[int]]:
        """Those whose experiment this is, each with the places of its own groups."""
        places = {finding: finding.groups_in(parse(self.design)) for finding in FINDINGS}
        return {finding: own for finding, own in places.items() if own is not None}
