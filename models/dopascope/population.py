"""Many animals at once: their random numbers, and their mean and spread beside one example.

Animals lie along the last axis, and animal 0 is the example.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dopascope.arrays import Floats

# The share of animals left out on each side of the band.
TAIL = 0.1
_MOST_KEPT = 100_000


def uniforms(seed: int, shape: tuple[int, ...], runs: int) -> Floats:
    """Numbers from [0, 1) as [*shape, animal].

    The example has a stream of its own, so its story is the same in any company, and a longer
    first axis only continues it. A slider meets the same numbers again, so a few are kept.
    """
    small = math.prod(shape) * runs <= _MOST_KEPT
    return (
        _uniforms(seed, shape, runs).copy() if small else _uniforms.__wrapped__(seed, shape, runs)
    )


@lru_cache(12)
def _uniforms(seed: int, shape: tuple[int, ...], runs: int) -> Floats:
    example, others = np.random.default_rng(seed).spawn(2)
    numbers = others.random((*shape, runs))
    numbers[..., 0] = example.random(shape)
    return numbers


class Spread(NamedTuple):
    """The mean, the band from `low` to `high` that holds the middle 80%, and the example."""

    mean: Floats
    low: Floats
    high: Floats
    example: Floats

    def at(self, *index: int | slice) -> "Spread":
        return Spread(*(part[index] for part in self))

    def column(self, *index: int) -> "Spread":
        """One curve over the first axis."""
        return self.at(slice(None), *index)

    def starting_at(self, start: Floats | float) -> "Spread":
        """With a row put first, for the value that every animal starts from."""
        return Spread(*(np.insert(part, 0, start, axis=0) for part in self))


def spread(values: NDArray[Any]) -> Spread:
    """Summarise [..., animal]. The band's edges are values that animals really had.

    >>> [float(part) for part in spread(np.arange(20.0))]
    [9.5, 2.0, 17.0, 0.0]
    """
    if values.shape[-1] == 1:
        only = values[..., 0].astype(np.float64)
        return Spread(only, only, only, only)
    ranked = np.sort(values)  # Several times faster than `np.quantile`.
    left_out = int(TAIL * values.shape[-1])
    low, high = ranked[..., left_out].copy(), ranked[..., -1 - left_out].copy()
    return Spread(values.mean(axis=-1), low, high, values[..., 0].copy())


def nested(summaries: Mapping[str, Spread], **labels: Sequence[Sequence[str]]) -> dict[str, Any]:
    """For JSON: each mean under its name, and the same names under `low`, `high` and `example`.

    `labels` names the entries along a summary's later axes, which become dictionaries.
    """
    means, *others = (
        {
            name: _split(getattr(each, part), labels.get(name, ()))
            for name, each in summaries.items()
        }
        for part in Spread._fields
    )
    return {**means, **dict(zip(Spread._fields[1:], others, strict=True))}


def _split(array: Floats, labels: Sequence[Sequence[str]]) -> Floats | dict[str, Any]:
    if not labels:
        return np.ascontiguousarray(array)
    return {label: _split(array[:, at], labels[1:]) for at, label in enumerate(labels[0])}


def columns(summaries: Mapping[str, Spread]) -> dict[str, Floats]:
    """For a table: `x_mean`, `x_low`, `x_high` and `x_example` for each name x, flattened."""
    return {
        f"{name}_{part}": array.ravel()
        for name, each in summaries.items()
        for part, array in each._asdict().items()
    }


def stacked(tables: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Tables with the same columns, one under another."""
    return {key: np.concatenate([table[key] for table in tables]) for key in tables[0]}
