"""The view options of the `dopamine` page, and what its panels share."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dopascope import dopamine
from dopascope.arrays import Floats, Ints
from dopascope.design import compound
from dopascope.dopamine.animal import Animal, Response
from dopascope.dopamine.trial_steps import TrialSteps
from dopascope.parameters import parameter
from dopascope_app.figures import palette
from dopascope_app.figures.axes import Axis, axis, delta_time
from dopascope_app.figures.blocks import rounded
from dopascope_app.figures.grid import Cell
from dopascope_app.figures.landscape import Event
from dopascope_app.lesson import Drawing, View, picked

NOTHING_RAN = Drawing(None, "δ overflows on the very first trial, so there is nothing to draw.")


class DopamineView(View):
    cue: int = parameter(
        1,
        "Cue",
        about="Which cue or compound is followed across training, counted in the order written.",
        bounds=(1, 1000),
    )
    types: int = parameter(
        1,
        "Types",
        about="If not all trial types fit, 1 is the last phases and the rest page through them.",
        bounds=(1, 1000),
    )
    every_phase: bool = parameter(
        False, "Every phase", about="Keep the early phases' trial types when there are many."
    )


class Training(NamedTuple):
    """The training trials on which one animal met one cue or compound, and its commonest type."""

    response: Response
    trials: Ints

    @property
    def name(self) -> str:
        return self.response.trial.label or "no cue"


def trainings(run: dopamine.Run) -> list[Training]:
    """The cues that are met more than once, or all of them if none is."""
    by_cue: dict[tuple[Animal, str], list[Response]] = {}
    for response in [each for each in run.responses if not each.trial.probe] or run.responses:
        by_cue.setdefault((response.animal, response.trial.label), []).append(response)
    found = [
        Training(
            max(responses, key=lambda each: len(each.trials)),
            np.sort(np.concatenate([each.trials for each in responses])),
        )
        for responses in by_cue.values()
    ]
    return [each for each in found if len(each.trials) > 1] or found


def followed(run: dopamine.Run, view: DopamineView) -> Training:
    return picked(trainings(run), view.cue)


def in_group(run: dopamine.Run, response: Response) -> str:
    return f" in {response.animal.name}" if len(run.groups) > 1 else ""


def events(response: Response) -> list[Event]:
    """The cues, and the reward or the time when it is due."""
    return _events(response.timing, response.animal.params.time_step)


@lru_cache(256)
def _events(timing: TrialSteps, time_step: float) -> list[Event]:
    onsets: dict[int, list[str]] = {}
    for cue in timing.cues:
        onsets.setdefault(cue.onset, []).append(cue.name)
    marks = [(compound(names), step, palette.STIMULUS) for step, names in onsets.items()]
    if timing.trial.reward_chance:
        outcome = "punishment" if timing.trial.expected_reward < 0 else "reward"
        marks.append((outcome, timing.reward_step, palette.REWARD))
    if not timing.trial.reward_chance or timing.due_step != timing.reward_step:
        marks.append(("due", timing.due_step, palette.MUTED))
    return [Event(label, at * time_step, at * time_step, colour) for label, at, colour in marks]


def mark_events(cell: Cell, response: Response) -> None:
    """A reward's mark covers its whole step, at whose end its δ is drawn."""
    time_step = response.animal.params.time_step
    for event in events(response):
        if event.colour != palette.STIMULUS:
            cell.event(event.start, event.start + time_step, event.colour, tint=0.22)
        else:
            cell.event(event.start, event.end, event.colour)


def error_time(run: dopamine.Run) -> Floats:
    return delta_time(run.time, run.params.time_step)


def tail(run: dopamine.Run) -> int:
    """Steps of silence that are drawn after the trial, to show the response to a late reward."""
    params = run.params
    latest = max(each.reward_step for animal in run.groups for each in animal.timings)
    return max(latest + max(params.steps // 8, 2) - (params.steps - 1), 0)


def time_axis(run: dopamine.Run) -> Axis:
    end = float(error_time(run)[-1]) + tail(run) * run.params.time_step
    return axis((0, end), "time (s)", nticks=6)


def in_view(run: dopamine.Run, delta: Floats) -> Floats:
    """A diverging run is cut off, or its first trials would look flat."""
    return np.clip(delta, -run.plausible_error, run.plausible_error) if run.warning else delta


def amount(run: dopamine.Run, value: float) -> str:
    return rounded(value, run.largest_reward, 2)
