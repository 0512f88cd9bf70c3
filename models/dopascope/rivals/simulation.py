"""Run each chosen theory on the very same events, for every animal of every group."""

import warnings
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from dopascope.arrays import Floats
from dopascope.experience import NO_TRIAL
from dopascope.rivals import responses
from dopascope.rivals.animal import Animal
from dopascope.rivals.experiment import Experiment, Group
from dopascope.rivals.extent import extents_of
from dopascope.rivals.findings import Finding, Relation, Verdict
from dopascope.rivals.learning import Learning, learn
from dopascope.rivals.parameters import Parameters
from dopascope.rivals.responses import Condition, Difference, Response, Tally
from dopascope.rivals.traces import Trace
from dopascope.runs import LessonRun
from dopascope.theories import Signals, Theory
from dopascope.theories.continuous_td import ContinuousTD

# As a share of the largest reward: no recording is more precise than this.
LEAST_SD = 0.01


@dataclass(frozen=True, eq=False)
class Run(LessonRun):
    """Lists and arrays have the theories in the order of `theories`."""

    params: Parameters
    theories: list[Theory]
    experiment: Experiment
    learnings: list[Learning]

    @property
    def groups(self) -> list[Group]:
        return self.experiment.groups

    @cached_property
    def dopamine(self) -> list[list[Floats]]:
        """For each group and each of its animals, as [theory, event]."""
        by_group = zip(*(each.dopamine for each in self.learnings), strict=True)
        return [[np.array(own) for own in zip(*group, strict=True)] for group in by_group]

    def examples(self, group: int) -> list[Animal]:
        """The group's first animal under each theory."""
        return [each.examples[group] for each in self.learnings]

    @cached_property
    def verdicts(self) -> dict[Finding, list[Verdict]]:
        """If the design is a published experiment's: each theory's verdict on its findings."""
        return {f: [each.verdicts[f] for each in self.learnings] for f in self.experiment.findings}

    @property
    def divergence(self) -> str | None:
        return " ".join(each.warning for each in self.learnings if each.warning) or None

    @property
    def warning(self) -> str | None:
        """That a theory diverges, or that it cannot see all that the design says."""
        return " ".join(filter(None, [self.divergence, _unseen_durations(self)])) or None

    @cached_property
    def responses(self) -> list[Response]:
        averaged = self.params.averaged_trials
        return [
            response
            for each, dopamine in zip(self.groups, self.dopamine, strict=True)
            for response in responses.gather(each.conditions, each.timetables, dopamine, averaged)
        ]

    @cached_property
    def traces(self) -> list[Trace]:
        found = []
        for index, group in enumerate(self.groups):
            animals = list(zip(*(each.last_trials[index] for each in self.learnings), strict=True))
            for place, selection in enumerate(group.selections):
                last = [np.array([own[place] for own in animal]) for animal in animals]
                found.append(Trace(**vars(selection), last_trials=last, recorder=self.params))
        return found

    @cached_property
    def largest_reward(self) -> float:
        sizes = [np.abs(g.timetables[0].experience.size).max(initial=0) for g in self.groups]
        return float(max(sizes)) or 1.0

    @cached_property
    def disagreements(self) -> list[Difference]:
        """The responses on which the theories differ most come first."""
        return responses.differences(self.responses, LEAST_SD * self.largest_reward)

    def describe(self, condition: Condition) -> str:
        """With its group and phase, where there are several."""
        group = [condition.group_name] * (len(self.groups) > 1)
        phases = len(condition.schedule.group.phases) > 1
        return ", ".join([*group, *[f"phase {condition.phase + 1}"] * phases, condition.name])

    def binned(self, group: int, relation: Relation) -> Floats:
        """The mean response [theory, bin, animal] at each time of a finding's relation."""
        edges = relation.bin_edges
        means = np.full((len(self.theories), len(edges) - 1, self.params.animals), np.nan)
        for number, timetable in enumerate(self.groups[group].timetables):
            for index, dopamine in enumerate(self.dopamine[group][number]):
                animal = Animal(timetable, Signals(at_events=dopamine), self.params.time_step)
                time, response = relation.points(animal)
                bins = np.searchsorted(edges, time.round(6), "right")
                count, total = (
                    np.bincount(bins, w, len(edges) + 1)[1:-1] for w in (None, response)
                )
                np.divide(total, count, out=means[index, :, number], where=count > 0)
        return means

    def measures(self) -> dict[str, float]:
        """The findings' numbers, and each theory's late responses."""
        found = {
            f"{criterion.measure}: {theory.title}": mean
            for finding, judged in self.verdicts.items()
            for theory, verdict in zip(self.theories, judged, strict=True)
            for criterion, mean in zip(finding.criteria, verdict.means, strict=True)
            if mean is not None
        }
        for response in self.responses:
            at = f"dopamine at {response.event} ({self.describe(response.condition)})"
            means = zip(self.theories, response.late.mean.tolist(), strict=True)
            found |= {f"{at}: {theory.title}": mean for theory, mean in means}
        return found

    def to_dict(self) -> dict[str, Any]:
        """The arrays of `/api/rivals`. Trials and phases are numbered from 1."""
        keys = [theory.key for theory in self.theories]

        def by_theory(tally: Tally) -> dict[str, Any]:
            pairs = zip(keys, tally.mean, tally.sd, strict=True)
            return {key: {"mean": mean, "sd": sd} for key, mean, sd in pairs}

        return {
            "theories": {theory.key: theory.title for theory in self.theories},
            "groups": [
                {
                    "name": group.name,
                    "events": _events(group, 0),
                    "dopamine": dict(zip(keys, dopamine[0], strict=True)),
                }
                for group, dopamine in zip(self.groups, self.dopamine, strict=True)
            ],
            "responses": [
                _place(each.condition)
                | {"event": each.event, "trial": each.trials}
                | {part: by_theory(getattr(each, part)) for part in ("early", "late", "course")}
                for each in self.responses
            ],
            "traces": [
                _place(each.condition)
                | {"rewarded": each.rewarded, "time": each.time}
                | {"dopamine": by_theory(each.dopamine), "recording": by_theory(each.recording)}
                for each in self.traces
            ],
            "disagreements": [
                _place(each.response.condition)
                | {"event": each.response.event, "when": each.when, "separation": each.separation}
                | {"theories": [keys[index] for index in each.theories]}
                for each in self.disagreements
            ],
            "findings": [_judged(f, keys, judged) for f, judged in self.verdicts.items()],
            "warning": self.warning,
        }

    def to_table(self) -> dict[str, Any]:
        """Tidy columns with a row per group, animal, theory and event, for `pandas.DataFrame`."""
        parts = defaultdict(list)
        for group, animals in zip(self.groups, self.dopamine, strict=True):
            for animal, signals in enumerate(animals):
                events = _events(group, animal)
                for theory, dopamine in zip(self.theories, signals, strict=True):
                    labels = {"group": group.name, "animal": animal + 1, "model": theory.key}
                    for key, label in labels.items():
                        kind = object if isinstance(label, str) else None
                        parts[key].append(np.full(len(dopamine), label, dtype=kind))
                    for key, column in (events | {"dopamine": dopamine}).items():
                        parts[key].append(column)
        return {key: np.concatenate(columns) for key, columns in parts.items()}


def _unseen_durations(run: Run) -> str:
    blind = [theory.title for theory in run.theories if theory.sees_only_onsets]
    types = (trial for group in run.groups for trial in group.schedule.types)
    if not blind or not any(marks.duration for trial in types for marks in trial.marks):
        return ""
    whom = "any theory here" if len(blind) == len(run.theories) else " or ".join(blind)
    return (
        f"A cue's end is not seen by {whom}: its duration only times what follows. "
        "To have it seen, write it as a cue, as in A>(off)@2+@3."
    )


def _place(condition: Condition) -> dict[str, Any]:
    return {
        "group": condition.group_name,
        "phase": condition.phase + 1,
        "trial_type": condition.name,
    }


def _events(group: Group, animal: int) -> dict[str, Any]:
    """A background reward is in trial 0."""
    timetable = group.timetables[animal]
    experience = timetable.experience
    types = np.array([*map(str, group.schedule.types), responses.BACKGROUND], dtype=object)
    in_time = np.searchsorted(timetable.phase_ends, experience.time, "right")
    is_free = experience.trial == NO_TRIAL
    return {
        "phase": np.where(is_free, in_time, timetable.phase[experience.trial] + 1),
        "trial": experience.trial + 1,
        "trial_type": types[np.append(timetable.type, -1)[experience.trial]],
        "time": experience.time.round(9),
        "event": np.array(experience.names, dtype=object)[experience.kind],
        "size": experience.size,
    }


def _judged(finding: Finding, keys: list[str], judged: list[Verdict]) -> dict[str, Any]:
    criteria = {each.measure: each.bound for each in finding.criteria}
    return {
        "name": finding.name,
        "claim": finding.claim,
        "source": finding.source,
        "criteria": criteria,
        "verdicts": {
            key: {"reproduced": each.outcome, "means": dict(zip(criteria, each.means, strict=True))}
            for key, each in zip(keys, judged, strict=True)
        },
    }


# A slider changes one theory, so the events and the other theories' runs are kept, if small.
# A class may have every preset open, but a run with every time step is too large to keep many.
_MOST_KEPT, _MOST_KEPT_EVENTS, _MOST_KEPT_STEPS, _MOST_KEPT_AVERAGED = 20, 25_000, 10**6, 200_000
_kept_by_steps, _kept_by_events = lru_cache(2)(learn), lru_cache(_MOST_KEPT)(learn)


@lru_cache(_MOST_KEPT)
def _kept(experiment: Experiment) -> Experiment:
    return experiment


def _is_small(params: Parameters) -> bool:
    groups = extents_of(params.design, params.clock)
    averaged = sum(each.averaged(params.averaged_trials) for each in groups)
    return (
        params.animals * sum(each.size.events for each in groups) <= _MOST_KEPT_EVENTS
        and params.animals * averaged <= _MOST_KEPT_AVERAGED
        and sum(each.size.steps for each in groups) <= _MOST_KEPT_STEPS
    )


def simulate(params: Parameters) -> Run:
    """Train fresh animals for each group of the design, under each chosen theory.

    >>> run = simulate(Parameters(design="1000A+", theory="belief", rival="anccr-2026"))
    >>> [(each.event, abs(each.late.mean).round().tolist()) for each in run.responses]
    [('A', [1.0, 1.0]), ('reward', [0.0, 0.0])]
    """
    run = run_theories(params)
    if unseen := _unseen_durations(run):
        warnings.warn(unseen, stacklevel=2)
    return run


def run_theories(params: Parameters) -> Run:
    """`simulate`, for a caller that shows the run's `warning` itself."""
    theories = list(params.chosen().values())
    experiment = Experiment(params.design, params.clock, params.animals, params.seed)
    if small := _is_small(params):
        experiment = _kept(experiment)

    def train(theory: Theory) -> Learning:
        kept = _kept_by_steps if isinstance(theory, ContinuousTD) else _kept_by_events
        keep = small and not theory.is_own()
        return (kept if keep else learn)(theory, experiment, params.averaged_trials)

    return Run(params, theories, experiment, list(map(train, theories)))
