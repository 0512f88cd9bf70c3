"""From δ to what an electrode or a sensor would record. Nothing here feeds back into learning."""

import math
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

from dopascope.arrays import Floats, Ints, fading_sum
from dopascope.compiled import compiled

RecordingKind = Literal["spikes", "photometry"]


@dataclass(frozen=True)
class Readout:
    """signal = baseline + gain × (δ, its dips scaled, through a causal exponential kernel).

    The kernel has unit area and decays in `kernel_time` seconds. δ is an amount per step, so it
    is divided by the step: `gain` is extra spikes per unit of δ, whatever the step.
    """

    baseline: float = 5.0
    gain: float = 4.0
    negative_scale: float = 1 / 6
    kernel_time: float = 0.05

    def signal(self, delta: Floats, time_step: float) -> Floats:
        """A photometry trace for δ [..., step], with `time_step` in seconds."""
        smoothed = smooth(scale_dips(delta, self.negative_scale), time_step, self.kernel_time)
        return self.baseline + self.gain / time_step * smoothed

    def rate(self, delta: Floats, time_step: float) -> Floats:
        """A firing rate in spikes per second, which cannot fall below zero."""
        return np.maximum(self.signal(delta, time_step), 0)


class Recorder(Protocol):
    """A lesson's parameters, as far as they say how dopamine is recorded."""

    recording: RecordingKind
    baseline: float
    gain: float
    negative_scale: float
    kernel_time: float
    sensor_time: float
    time_step: float


def record(delta: Floats, by: Recorder) -> Floats:
    """δ [..., step] as a firing rate in Hz, or as a sensor's change from its baseline."""
    neuron = Readout(by.baseline, by.gain, by.negative_scale, by.kernel_time)
    if by.recording == "spikes":
        return neuron.rate(delta, by.time_step)
    return smooth(neuron.signal(delta, by.time_step) - by.baseline, by.time_step, by.sensor_time)


def smooth(signal: Floats, time_step: float, kernel_time: float) -> Floats:
    """Pass [..., step] through a causal exponential kernel of unit area."""
    kept = math.exp(-time_step / kernel_time) if kernel_time else 0.0
    return (1 - kept) * fading_sum(signal, kept)


def scale_dips(delta: Floats, negative_scale: float) -> Floats:
    """Dopamine neurons fire slowly, so they have less room to dip than to burst."""
    return np.where(delta < 0, negative_scale * delta, delta)


@dataclass(frozen=True, eq=False)
class Spikes:
    """Poisson spikes for several conditions, drawn from one shared pool.

    Condition c holds the pool's spikes with `rank < counts[c, bin]`. Similar rates therefore give
    similar rasters, which keeps a raster steady from one trial to the next.
    """

    counts: Ints  # [condition, bin], summed over sweeps
    bin: Ints
    rank: Ints
    position: Floats  # in bins from the start of the first
    sweep: Ints


def draw_spikes(rate: Floats, bin_width: float, sweeps: int, rng: np.random.Generator) -> Spikes:
    """Spikes over `sweeps` repeats of each rate [condition, bin]; `bin_width` is in seconds."""
    expected = rate * (bin_width * sweeps)
    ceiling = expected.max(axis=0)
    sizes = rng.poisson(ceiling)
    bins = np.repeat(np.arange(len(sizes)), sizes)
    firsts = np.cumsum(sizes) - sizes
    # Lay the bins' ranges end to end, so that one sorted list holds them all.
    floors = np.cumsum(ceiling + 1) - (ceiling + 1)
    thresholds = np.sort(floors[bins] + ceiling[bins] * rng.random(len(bins)))
    return Spikes(
        counts=_count_below(thresholds, np.ascontiguousarray(expected + floors)) - firsts,
        bin=bins,
        rank=np.arange(len(bins)) - firsts[bins],
        position=bins + rng.random(len(bins)),
        sweep=rng.integers(sweeps, size=len(bins)),
    )


@compiled
def _count_below(ascending: Floats, levels: Floats) -> Ints:
    """`np.searchsorted`, by walking on from the row before, which is seldom more than a step."""
    counts, count = np.empty(levels.shape, np.int64), 0
    for column in range(levels.shape[1]):
        for row in range(len(levels)):
            while count < len(ascending) and ascending[count] < levels[row, column]:
                count += 1
            while count and ascending[count - 1] >= levels[row, column]:
                count -= 1
            counts[row, column] = count
    return counts
