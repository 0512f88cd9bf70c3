"""Cut any theory's dopamine into windows around events, as a recording is."""

from dataclasses import replace

import numpy as np

from dopascope.arrays import RUNAWAY, Floats, Ints, count_through, is_sound
from dopascope.experience import Experience
from dopascope.parameters import ParameterError
from dopascope.theories import Signals, Theory


def signals_of(theory: Theory, experience: Experience) -> Signals:
    """Run a theory, which may be a user's, in continuous time."""
    signals = theory.run(experience)
    if np.shape(signals.at_events) != experience.time.shape:
        message = (
            f"{theory.title} should give at_events one number for each of the "
            f"{len(experience.time)} events, got the shape {np.shape(signals.at_events)}"
        )
        raise ParameterError("theory", message)
    at_events = np.asarray(signals.at_events, dtype=np.float64)
    if is_sound(at_events):
        return replace(signals, at_events=at_events)
    lost = f"{theory.title} diverges: its dopamine passes 1e100, and is 0 from there on."
    at_events = np.where(np.abs(at_events) < RUNAWAY, at_events, np.nan)
    return replace(signals, at_events=at_events, diverged=True, warning=signals.warning or lost)


def windows(values: Floats, starts: Ints, steps: int) -> Floats:
    """`values` [step] as [window, step]. Outside the clock they are 0."""
    at = starts[:, None] + np.arange(steps)
    cut = values.take(at, mode="clip")
    if starts.size and not 0 <= starts.min() <= starts.max() <= len(values) - steps:
        cut[(at < 0) | (at >= len(values))] = 0
    return cut


def dopamine_from(
    starts: Ints, steps: int, signals: Signals, experience: Experience, time_step: float
) -> Floats:
    """Dopamine [window, step] from each of the steps `starts`. It may exist at events alone."""
    if signals.delta_in_time is not None and signals.time_step == time_step:
        return windows(signals.delta_in_time[0], starts, steps)
    # Simultaneous events each show the dopamine of all.
    distinct = np.diff(experience.time, prepend=-1) > 0
    step, dopamine = experience.step_of(time_step)[distinct], signals.at_events[distinct]
    first, last = np.searchsorted(step, [starts, starts + steps])
    window, rank = count_through(last - first)
    events, cut = first[window] + rank, np.zeros((len(starts), steps))
    np.add.at(cut, (window, step[events] - starts[window]), dopamine[events])
    return cut
