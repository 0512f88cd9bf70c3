"""Between a trial's events and its one error: what lasers do to δ, and where dopamine shows."""

from weakref import WeakKeyDictionary

import numpy as np

from dopascope.arrays import Bools, Floats
from dopascope.experience import NO_TRIAL, Experience

# A fit or a sweep runs on one experience many times.
_ROLES = WeakKeyDictionary[Experience, tuple[Floats, Bools]]()


def lasers(experience: Experience) -> tuple[Floats, Floats | None]:
    """What is added to each trial's error, and what replaces it unless NaN."""
    added, clamped = np.zeros(len(experience.learns)), None
    outcomes = ~experience.is_cue & (experience.trial != NO_TRIAL)
    if experience.laser_adds is not None:
        np.add.at(added, experience.trial[outcomes], experience.laser_adds[outcomes])
    if experience.laser_clamps is not None:
        clamped = np.full(len(added), np.nan)
        np.fmax.at(clamped, experience.trial[outcomes], experience.laser_clamps[outcomes])
    return added, clamped


def at_events(experience: Experience, response: Floats, delta: Floats) -> Floats:
    """The prediction comes with a trial's first cues, and is settled at its first outcome."""
    rows, turn = experience.met
    if experience not in _ROLES:
        _ROLES[experience] = _roles(experience)
    unexplained, (predicts, settles) = _ROLES[experience]
    # A trial that never ran has NaN. `NO_TRIAL` reads the last entry, which is 0.
    by_trial = np.full((2, experience.order.shape[1] + 1), np.nan)
    by_trial[0, : len(response)], by_trial[1, : len(delta)], by_trial[:, -1] = response, delta, 0
    dopamine: Floats = unexplained + predicts * by_trial[0, turn] + settles * by_trial[1, turn]
    if (clamps := experience.laser_clamps) is not None:
        return np.where(np.isnan(clamps[rows]), dopamine, clamps[rows])
    return dopamine


def _roles(experience: Experience) -> tuple[Floats, Bools]:
    """For each event met: its dopamine but for v and δ, and whether it shows v, or δ."""
    rows, turn = experience.met
    dopamine, is_cue, time = experience.size[rows], experience.is_cue[rows], experience.time[rows]
    if experience.laser_adds is not None:
        dopamine += experience.laser_adds[rows]
    shows = np.zeros((2, len(rows)), dtype=np.bool_)

    cues = np.flatnonzero((turn != NO_TRIAL) & is_cue)
    onset = np.full(turn.max(initial=0) + 1, np.inf)
    np.minimum.at(onset, turn[cues], time[cues])
    shows[0, cues] = time[cues] == onset[turn[cues]]

    # δ counts all that a trial pays, so what comes later is taken off its first outcome.
    outcomes = np.flatnonzero((turn != NO_TRIAL) & ~is_cue)
    settled, first = np.unique(turn[outcomes], return_index=True)
    dopamine[outcomes[first]] -= np.bincount(turn[outcomes], dopamine[outcomes])[settled]
    shows[1, outcomes[first]] = True
    return dopamine, shows
