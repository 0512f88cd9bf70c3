"""One continuous session: its trace or spikes, and every event, on one clock in seconds."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from dopascope.arrays import Floats
from dopascope.experience import Experience

# A time on a bin's edge falls the same way whether the file had seconds or milliseconds.
TIE = 1e-9


@dataclass(frozen=True, eq=False, repr=False)
class Session:
    subject: str
    name: str
    time: Floats
    """When each sample was taken, or each spike fired."""
    signal: Floats | None
    """One value for each time. Spikes have none."""
    control: Floats | None
    """A channel that shares the signal's artefacts, such as the isosbestic one."""
    event_time: Floats
    """Rising."""
    event_name: NDArray[np.str_]
    """As in the file, except that rewards are `reward`, and those due but withheld `omission`."""
    event_size: Floats
    """A reward's amount; 0 for any other event."""
    unobserved: Floats = field(default_factory=lambda: np.empty((0, 2)))
    """[gap, (start, stop)]: when nothing valid was recorded."""

    def experience(self, without: Collection[str] = ()) -> Experience:
        """The events as a theory meets them, from time 0 or the first event, if that is earlier."""
        kept = ~np.isin(self.event_name, list(without))
        time = self.event_time[kept] - self.event_time.min(initial=0)
        columns = time, self.event_name[kept], self.event_size[kept]
        return Experience.of(zip(*(column.tolist() for column in columns), strict=True))

    def cut(self, onsets: Floats, time: Floats) -> Floats:
        """[trial, time]: the mean signal, or spikes a second, in even bins centred on `time`."""
        width = (time[-1] - time[0]) / (time.size - 1)
        edges = onsets[:, None] + np.append(time - width / 2, time[-1] + width / 2) - TIE
        if self.signal is None:
            binned: Floats = np.diff(np.searchsorted(self.time, edges)) / round(width, 12)
        else:
            binned = _bin_means(self.time, self.signal, edges)
        starts, stops = np.sort(self.unobserved, axis=0).T
        begun = np.searchsorted(starts, edges[:, 1:])
        ended = np.searchsorted(stops, edges[:, :-1] + 2 * TIE)
        binned[(begun > ended) | np.isnan(onsets)[:, None]] = np.nan
        return binned


def _bin_means(time: Floats, values: Floats, edges: Floats) -> Floats:
    missing = np.isnan(values)
    level = values[missing.argmin()]  # Keeps the running sum small.
    sums = np.zeros(values.size + 1)
    np.subtract(values, level, out=sums[1:], where=~missing)
    np.cumsum(sums, out=sums)
    at = np.searchsorted(time, edges)
    counts = np.diff(at - np.searchsorted(np.flatnonzero(missing), at))
    means: Floats = level + np.diff(sums[at]) / np.where(counts > 0, counts, np.nan)

    # A bin with no sample but on its edges takes the line between its neighbours.
    inner = np.searchsorted(time, edges[:, :-1] + 3 * TIE)
    between = (inner == at[:, 1:]) & (at[:, 1:] > 0) & (at[:, 1:] < time.size)
    if between.any():
        gaps = np.diff(time)
        between[between] = gaps[at[:, 1:][between] - 1] < 1.6 * np.median(gaps)
        centres = (edges[:, :-1][between] + edges[:, 1:][between]) / 2 + TIE
        means[between] = np.interp(centres, time, values)
    return means
