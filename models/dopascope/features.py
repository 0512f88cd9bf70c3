"""Features x(t) for linear TD, stored by the few that are active at each step."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from dopascope.arrays import Floats, Ints, count_through


class Lines(NamedTuple):
    """Stimuli that each show on the steps after `onset`, up to and including `end`.

    Their weights start at `first`. After `reach` steps they stay on the same tap or row.
    """

    onset: Ints
    end: Ints
    first: Ints
    reach: Ints | int


@dataclass(frozen=True, eq=False)
class Features:
    """Entry k shows `amplitude[k] * basis[row[k]]` to the weights from `first[k]` on.

    Steps are numbered through all episodes. Step t has the entries `bounds[t]` to `bounds[t + 1]`.

    Hours of continuous time are stored by stretches instead, of `span[t]` steps each. Within one,
    entry k moves on a tap or a row of the basis with each step, `moves[k]` times at most.
    """

    shape: tuple[int, int, int]  # episodes, steps, weights
    bounds: Ints
    first: Ints
    amplitude: Floats
    row: Ints
    basis: Floats
    span: Ints
    moves: Ints

    @classmethod
    def of(
        cls,
        shape: tuple[int, int, int],
        step: Ints,
        first: Ints,
        amplitude: Floats | float = 1.0,
        row: Ints | int = 0,
        basis: Floats | None = None,
    ) -> Self:
        """From entries in any order. Without a basis, each is one feature, as a delay line's tap.

        >>> Features.of((1, 3, 2), step=np.array([1, 2]), first=np.array([0, 1])).matrix(0).T
        array([[0., 1., 0.],
               [0., 0., 1.]])
        """
        episodes, steps, weights = shape
        basis = np.ones((1, 1)) if basis is None else np.ascontiguousarray(basis, np.float64)
        by_step = np.argsort(step, kind="stable")
        bounds = np.zeros(episodes * steps + 1, dtype=np.int64)
        np.cumsum(np.bincount(step, minlength=episodes * steps), out=bounds[1:])
        amplitudes = np.full(len(step), amplitude, dtype=np.float64)[by_step]
        rows = np.full(len(step), row, dtype=np.int64)[by_step]
        # Compiled code checks no index.
        for index, most in ((first, weights - basis.shape[1]), (rows, len(basis) - 1)):
            if len(step) and not 0 <= index.min() <= index.max() <= most:
                raise IndexError("a feature lies outside the weights or the basis")
        if basis.shape[1] == 1:
            amplitudes, rows, basis = amplitudes * basis[rows, 0], 0 * rows, np.ones((1, 1))
        span = np.ones(steps, dtype=np.int64)
        return cls(shape, bounds, first[by_step], amplitudes, rows, basis, span, 0 * rows)

    @classmethod
    def of_lines(cls, ends: Ints, weights: int, lines: Lines, basis: Floats | None = None) -> Self:
        """One episode, in stretches whose last steps are `ends`. Each line must start at one.

        >>> cue = Lines(onset=np.array([2]), end=np.array([9]), first=np.array([0]), reach=4)
        >>> taps = Features.of_lines(np.array([2, 5, 9]), 5, cue)
        >>> taps.span.tolist(), taps.first.tolist(), taps.moves.tolist()
        ([3, 3, 4], [0, 3], [4, 1])
        """
        starts, stops = np.searchsorted(ends, [lines.onset, lines.end.clip(max=ends[-1])])
        line, rank = count_through(stops - starts)
        by_stretch = np.argsort(starts[line] + rank, kind="stable")
        line, before = line[by_stretch], (starts[line] + rank)[by_stretch]
        reach = np.broadcast_to(lines.reach, starts.shape)[line]
        moved = np.minimum(ends[before] - lines.onset[line], reach)
        shape, first = (1, len(ends), weights), lines.first[line]
        # Placed at the ends of their lines first, for `of` to check that all of each line fits.
        if basis is None:
            placed = cls.of(shape, before + 1, first + reach)
            placed = replace(placed, first=first + moved)
        else:
            placed = replace(cls.of(shape, before + 1, first, 1.0, reach, basis), row=moved)
        return replace(placed, span=np.diff(ends, prepend=-1), moves=reach - moved)

    @classmethod
    def dense(cls, features: Floats) -> Self:
        """From any array [episode, step, weight]."""
        episodes, steps, weights = features.shape
        step = np.arange(episodes * steps)
        basis = features.reshape(len(step), weights)
        return cls.of((episodes, steps, weights), step, 0 * step, row=step, basis=basis)

    @cached_property
    def step(self) -> Ints:
        """Each entry's step."""
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))

    @cached_property
    def recur(self) -> bool:
        """Whether an episode may show a weight twice. A delay line's never does."""
        _, steps, weights = self.shape
        if self.span.max() > 1:
            return True
        visits = np.bincount(self.step // steps * weights + self.first)
        return self.basis.shape[1] > 1 or bool(visits.max(initial=0) > 1)

    def matrix(self, episode: int) -> Floats:
        """x as [step, weight]."""
        _, steps, weights = self.shape
        entries = slice(self.bounds[episode * steps], self.bounds[(episode + 1) * steps])
        places = self.step[entries] % steps * weights + self.first[entries]
        shown = self.amplitude[entries, None] * self.basis[self.row[entries]]
        cells = places[:, None] + np.arange(self.basis.shape[1])
        summed = np.bincount(cells.ravel(), shown.ravel(), steps * weights)
        return np.asarray(summed, dtype=np.float64).reshape(steps, weights)
