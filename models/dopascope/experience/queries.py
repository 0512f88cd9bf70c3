"""What the theories of continuous time ask of an experience."""

import numpy as np

from dopascope.arrays import Bools, Ints
from dopascope.experience.events import NO_TRIAL, Experience


def require_continuous(experience: Experience, theory: str) -> None:
    if experience.isolated:
        raise ValueError(
            f"experience: {theory} needs the time between trials, which isolated trials lack; "
            "build it with Experience.of, or use the rivals lesson"
        )


def opening_cues(experience: Experience) -> Ints:
    """The events of the cues that each trial starts with."""
    cues = np.flatnonzero(experience.is_cue & (experience.trial != NO_TRIAL))
    onset = np.full(len(experience.learns), np.inf)
    np.minimum.at(onset, experience.trial[cues], experience.time[cues])
    opening: Ints = cues[experience.time[cues] == onset[experience.trial[cues]]]
    return opening


def longest_trial(experience: Experience, step: Ints) -> int:
    """The most steps from a trial's first event to its last. `step` is each event's."""
    inside = experience.trial != NO_TRIAL
    trial, step = experience.trial[inside], step[inside]
    first = np.full(len(experience.learns), step.max(initial=0))
    np.minimum.at(first, trial, step)
    return int((step - first[trial]).max(initial=0))


def training_phase(experience: Experience) -> tuple[Ints, Bools]:
    """For each event: the latest phase with any training, and whether the event teaches.

    A background reward is in the phase of the next trial, and teaches if the last one did.
    """
    inside = experience.trial != NO_TRIAL
    trials, met = experience.trial[inside], inside.cumsum()
    learns = np.append(True, experience.learns[trials])[met]
    if experience.phase is None or not trials.size:
        return np.zeros(len(inside), dtype=np.int64), learns
    phase = experience.phase[trials[(met - inside).clip(max=len(trials) - 1)]]
    return np.maximum.accumulate(phase * learns), learns
