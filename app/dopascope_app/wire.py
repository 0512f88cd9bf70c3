"""The body of a live response: a JSON header, then its arrays as raw bytes.

    uint32 length of the header | header | arrays, each starting at a multiple of 8

An array stands in the header as {"$": "array", type, at, shape}. A table of floats is rounded to
int16 with its own `scale`. It sends only its `columns` that are not all zero, and each row as its
difference from the row before, since one trial is much like the last.
"""

import struct
from typing import Any

import numpy as np
import orjson
from isal.isal_zlib import crc32
from numpy.typing import NDArray

from dopascope.arrays import Floats
from dopascope.compiled import compiled

_FULL_SCALE, _MISSING = 32767, -32768


def encode(message: dict[str, Any]) -> bytes:
    arrays = _Arrays()
    with np.errstate(over="raise"):
        header = orjson.dumps(message, default=arrays.describe)
    header += b" " * (-(len(header) + 4) % 8)
    return b"".join([struct.pack("<I", len(header)), header, *arrays.parts])


class _Arrays:
    """Stores each distinct array once, however many traces use it."""

    def __init__(self) -> None:
        self.parts: list[bytes] = []
        self._size = 0
        # By checksum, since Python's own hash of the bytes takes longer than packing them.
        self._stored: dict[int, tuple[bytes, int]] = {}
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
        changes, scale, columns = _as_changes(np.require(table, np.float64, ["C", "W"]))
        return {**self._store(changes, "i2"), "scale": scale, "columns": columns}

    def _store(self, array: NDArray[Any], kind: str) -> dict[str, Any]:
        data = array.astype(f"<{kind}", copy=False).tobytes()
        data += bytes(-len(data) % 8)
        same, at = self._stored.setdefault(crc32(data), (data, self._size))
        if at == self._size or same != data:
            at, self._size = self._size, self._size + len(data)
            self.parts.append(data)
        return {"type": kind, "at": at}


@compiled
def _as_changes(table: Floats) -> tuple[NDArray[np.int16], float, tuple[int, int]]:
    """Each row's change from the row before, in units of a scale, over the columns in use."""
    peaks, sums = np.zeros(table.shape[1]), np.zeros(table.shape[1])
    for row in range(len(table)):
        for column in range(len(peaks)):
            size = abs(table[row, column])
            peaks[column] = size if size > peaks[column] else peaks[column]  # Never a NaN.
            sums[column] += size
    used = np.flatnonzero(sums != 0)
    first, last = (used[0], used[-1] + 1) if len(used) else (0, 0)
    scale = peaks.max() / _FULL_SCALE if peaks.max() > 1e-300 else 1.0
    changes, before = (
        np.empty((len(table), last - first), np.int16),
        np.zeros(last - first, np.int32),
    )
    for row in range(len(table)):
        values = table[row, first:last]
        for column in range(len(before)):
            level = np.rint(values[column] * (1 / scale))
            now = np.int32(_MISSING if np.isnan(level) else level)
            # Wraps round, as the sum that undoes it will.
            changes[row, column], before[column] = now - before[column], now
    return changes, scale, (first, last)
