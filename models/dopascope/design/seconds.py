"""A time that is fixed, or drawn anew on each use: `30`, `20..40`, `3 + exp 30 max 90`."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dopascope.arrays import Floats


@dataclass(frozen=True)
class Seconds:
    """`offset` plus a draw from a distribution that is cut to the range from `low` to `high`.

    `centre` is the mean before the cut, and `sd` is the normal's. A fixed time is all `offset`.
    If an exponential is `capped`, a longer draw becomes `high` rather than being drawn again.
    """

    offset: float = 0.0
    shape: Literal["fixed", "uniform", "exp", "normal"] = "fixed"
    centre: float = 0.0
    sd: float = 0.0
    low: float = 0.0
    high: float = math.inf
    capped: bool = False

    @property
    def fixed(self) -> float | None:
        return self.offset if self.shape == "fixed" else None

    @property
    def shortest(self) -> float:
        return self.offset + self.low

    @property
    def longest(self) -> float:
        """Infinite, if the distribution is not cut."""
        return self.offset + (0.0 if self.shape == "fixed" else self.high)

    @property
    def mean(self) -> float:
        width = self.high - self.low
        if self.shape == "fixed":
            return self.offset
        if self.shape == "uniform":
            return self.shortest + width / 2
        if self.capped:
            return self.shortest - self.centre * math.expm1(-width / self.centre)
        if self.shape == "exp":
            tail = math.exp(-width / self.centre)
            lost = width * tail / -math.expm1(-width / self.centre) if tail else 0.0
            return self.shortest + self.centre - lost
        density = np.exp(-np.square(self._standard_range) / 2) / math.sqrt(2 * math.pi)
        first, last = self._normal_shares
        return self.offset + self.centre + self.sd * float(density[0] - density[1]) / (last - first)

    def draw(self, rng: np.random.Generator, size: int | tuple[int, ...]) -> Floats:
        """One uniform number goes into each draw, so a longer run starts as a shorter one does."""
        return self.quantile(rng.random(size))

    def quantile(self, share: Floats) -> Floats:
        width = self.high - self.low
        if self.shape == "fixed":
            return np.full(share.shape, self.offset)
        if self.shape == "uniform":
            return self.shortest + share * width
        if self.capped:
            return self.shortest + np.minimum(-self.centre * np.log1p(-share), width)
        if self.shape == "exp":
            return self.shortest - self.centre * np.log1p(share * math.expm1(-width / self.centre))
        from scipy.special import ndtri  # Slow to import, and seldom needed.

        first, last = self._normal_shares
        drawn = self.centre + self.sd * ndtri(first + share * (last - first))
        return np.asarray(self.offset + drawn.clip(self.low, self.high))

    @property
    def _standard_range(self) -> list[float]:
        return [(end - self.centre) / self.sd for end in (self.low, self.high)]

    @property
    def _normal_shares(self) -> list[float]:
        return [math.erfc(-z / math.sqrt(2)) / 2 for z in self._standard_range]

    def __str__(self) -> str:
        if self.shape == "fixed":
            return decimal(self.offset)
        offset = f"{decimal(self.offset)} + " if self.offset else ""
        if self.shape == "uniform":
            return f"{offset}{decimal(self.low)}..{decimal(self.high)}"
        sd = f" sd {decimal(self.sd)}" if self.shape == "normal" else ""
        low = f" min {decimal(self.low)}" if self.low else ""
        bound = "cap" if self.capped else "max"
        high = f" {bound} {decimal(self.high)}" if self.high < math.inf else ""
        return f"{offset}{self.shape} {decimal(self.centre)}{sd}{low}{high}"


def decimal(number: float) -> str:
    """Never with an exponent, whose `e` would be read as a cue."""
    return np.format_float_positional(number + 0.0, trim="-")
