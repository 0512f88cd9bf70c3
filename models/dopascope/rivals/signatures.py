"""The number by which each finding is known, taken from one animal of each of its groups.

A number that the run cannot give, such as a share of no response, is NaN.
"""

import math

import numpy as np

from dopascope.arrays import Floats
from dopascope.experience import OMISSION, REWARD
from dopascope.rivals.animal import Animal

# The cues of the virtual track, one second apart.
TRACK = "ABCDEFGH"


def _mean(values: Floats) -> float:
    return float(values.mean()) if values.size else math.nan


def _share(part: float, whole: float) -> float:
    return part / whole if whole > 1e-6 else math.nan


def _slope(x: Floats, y: Floats) -> float:
    x = x - x.mean()
    return _share(float(x @ y), float(x @ x))


def _running(values: Floats, count: int = 20) -> Floats:
    return np.convolve(values, np.ones(count) / count, "valid")


def _relative(animal: Animal, response: Floats) -> float:
    """As a share of the last 200 responses to A in the first phase."""
    return _share(_mean(response), _mean(animal.at("A", 0)[-200:]))


def omission(animal: Animal) -> list[float]:
    due = animal.experience.time[animal.events(OMISSION, 1)]
    return [_mean(animal.around(due, -0.4, 0.4).sum(axis=1))]


def by_delay(animal: Animal) -> tuple[Floats, Floats]:
    """Each reward's delay and response, after the first two fifths of the trials."""
    rewards = animal.events(REWARD, 0)
    rewards = rewards[animal.experience.trial[rewards] >= 0.4 * len(animal.timetable.onset)]
    onset = animal.timetable.onset[animal.experience.trial[rewards]]
    return animal.experience.time[rewards] - onset, animal.signals.at_events[rewards]


def hidden_state(always: Animal, mostly: Animal) -> list[float]:
    return [_slope(*by_delay(always)), _slope(*by_delay(mostly))]


def growth(animal: Animal) -> list[float]:
    responses = animal.at(REWARD, 0)
    return [_mean(responses[400:500]) - _mean(responses[:20])]


def by_interval(animal: Animal) -> tuple[Floats, Floats]:
    """The time since the last reward and the response, after the first 500."""
    return np.diff(animal.experience.time).round(6)[499:], animal.signals.at_events[500:]


def interval(animal: Animal) -> list[float]:
    gap, responses = by_interval(animal)
    return [_mean(responses[gap > 12]) - _mean(responses[(gap > 3) & (gap <= 12)])]


def longer_delay(animal: Animal) -> list[float]:
    return [_relative(animal, animal.at("A", 1)[-200:])]


def extinction(animal: Animal) -> list[float]:
    if animal.signals.response is None:
        return [math.nan]
    before, after = (
        animal.signals.response[animal.experience.trial[animal.events("A", phase)], 0]
        for phase in (0, 1)
    )
    gone = np.flatnonzero(_running(after) < 0.2 * before[-200:].mean())
    return [_relative(animal, animal.at("A", 1)[gone[0] : gone[0] + 20]) if gone.size else math.nan]


def background(extinguished: Animal, degraded: Animal) -> list[float]:
    first, second = (_relative(each, each.at("A", 1)) for each in (extinguished, degraded))
    return [second - first]


def trial_less(animal: Animal) -> list[float]:
    """In pairs of cues that no other cue comes within 3 s of."""
    gap, responses = np.diff(animal.timetable.onset).round(6), animal.at("A", 0)
    is_pair = (gap[1:-1] >= 0.5) & (gap[1:-1] < 3) & (gap[:-2] > 3) & (gap[2:] > 3)
    first = np.flatnonzero(is_pair) + 1
    return [_share(_mean(responses[first + 1]), _mean(responses[first]))]


def bump(animal: Animal) -> list[float]:
    cues = animal.experience.time[animal.events("A", 0)]
    midway = animal.around(cues, 1, 2 - animal.time_step).sum(axis=1)
    return [float(midway[: len(midway) // 20 * 20].reshape(-1, 20).mean(axis=1).max())]


def _final(responses: Floats) -> float:
    """The mean of the last three tenths."""
    return _mean(responses[-round(0.3 * len(responses)) :])


def contingency(uncued: Animal, cued: Animal) -> list[float]:
    kept, spared = (
        _share(_final(each.at("A", 1)), _final(each.at("A", 0))) for each in (uncued, cued)
    )
    return [spared, spared - kept]


def spacing(short: Animal, long: Animal) -> list[float]:
    def trials_to_half(animal: Animal) -> float:
        responses = animal.at("A", 0)
        final = _mean(responses[-50:])
        return float(np.argmax(responses >= final / 2) + 1) if final > 1e-6 else math.nan

    return [trials_to_half(short) / trials_to_half(long)]


def along_track(animal: Animal) -> tuple[Floats, Floats]:
    """The time of each cue after the first and its response, over the last 200 training runs."""
    responses = np.concatenate([animal.at(cue, 0)[-200:] for cue in TRACK[1:]])
    return np.repeat(np.arange(1.0, len(TRACK)), 200), responses


def ramp(animal: Animal) -> list[float]:
    return [_slope(*along_track(animal))]


def teleport(animal: Animal) -> list[float]:
    """At the cue after the skipped one, against the same cue on other runs."""
    extra = []
    for skipped, landing in ("BC", "DE", "FG"):
        events = animal.events(landing, 1)
        jumped = (
            animal.experience.present[TRACK.index(skipped), animal.experience.trial[events]] == 0
        )
        responses = animal.signals.at_events[events]
        extra.append(_mean(responses[jumped]) - _mean(responses[~jumped]))
    return [float(np.mean(extra))]


def laser(lit: Animal, control: Animal) -> list[float]:
    """At the cue of the probe that ends each group."""
    first, second = (each.signals.at_events[each.experience.is_cue][-1] for each in (lit, control))
    return [float(first - second)]
