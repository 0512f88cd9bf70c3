"""The body of a live response: a JSON header, then its arrays as raw bytes.

    uint32 length of the header | header | arrays, each starting at a multiple of 8

An array stands in the header as {"$": "array", type, at, shape}. A table of floats is rounded to
int16 with its own `scale`. It sends only its `columns` that are not all zero, and each row as its
difference from the row before, since one trial is much like the last.
"""

import math
import struct
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from dopascope.arrays import largest

_FULL_SCALE, _MISSING = 32767, -32768


def encode(message: dict[str, Any]) -> bytes:
    arrays = _Arrays()
    with np.errstate(over="raise"):
        header = orjson.dumps(message, default=arrays.describe)
    header += b" " * (-(len(header) + 4) % 8)
    return b"".join([struct.pack("<I", len(header)), header, *arrays.offsets])


class _Arrays:
    """Stores each distinct array once, however many traces use it."""

    def __init__(self) -> None:
        self.offsets: dict[bytes, int] = {}
        self._size = 0
        self._described: dict[int, dict[str, Any]] = {}

    def describe(self, item: object) -> object:
        if isinstance(item, np.generic):
            return item.item()
        if not isinstance(item, np.ndarray):
            raise TypeError(f"a figure cannot hold a {type(item).__name__}")
        if item.dtype.kind not in "fiub" or item.size <= 8:
            return item.tolist()
        if id(item) not in self._described:
            self._described[id(item)] = {"$": "array", "shape": item.shape, **self._pack(item)}
        return self._described[id(item)]

    def _pack(self, array: NDArray[Any]) -> dict[str, Any]:
        if array.dtype.kind != "f":
            return self._store(array, "i2" if np.abs(array).max() <= _FULL_SCALE else "i4")
        if array.ndim > 1:
            return self._pack_table(array.reshape(len(array), -1))
        try:
            return self._store(array, "f4")
        except FloatingPointError:
            return self._store(array, "f8")

    def _pack_table(self, table: NDArray[Any]) -> dict[str, Any]:
        used = np.flatnonzero((table != 0).any(axis=0))
        first, last = (int(used[0]), int(used[-1]) + 1) if len(used) else (0, 0)
        levels = table[:, first:last].copy()
        peak = largest(levels)
        if has_gaps := math.isnan(peak):
            peak = largest(np.nan_to_num(levels))
        scale = peak / _FULL_SCALE if peak > 1e-300 else 1.0
        levels *= 1 / scale
        np.rint(levels, out=levels)
        if has_gaps:
            levels[np.isnan(levels)] = _MISSING
        changes = levels.astype(np.int16)
        changes[1:] -= changes[:-1]  # Wraps round, as the sum that undoes it will.
        return {**self._store(changes, "i2"), "scale": scale, "columns": (first, last)}

    def _store(self, array: NDArray[Any], kind: str) -> dict[str, Any]:
        data = array.astype(f"<{kind}", copy=False).tobytes()
        data += bytes(-len(data) % 8)
        at = self.offsets.setdefault(data, self._size)
        if at == self._size:
            self._size += len(data)
        return {"type": kind, "at": at}
