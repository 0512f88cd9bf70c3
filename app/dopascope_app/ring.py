"""The latest responses, in one block of memory that all of a server's workers share.

A cache for each worker would compute every place on a slider once per worker, and the libraries
that share one need a server or a disk.
"""

import mmap
import struct

import numpy as np
from isal.isal_zlib import crc32

# A key, its body's place and size, and a checksum of the key and body.
_ENTRY = struct.Struct("<32sQQI")
_BYTES_PER_ENTRY = 1000


class Ring:
    """Make it before the workers are forked. New bodies overwrite the oldest.

    There is no lock for a killed worker to hold: what was overwritten fails its checksum.
    """

    def __init__(self, size: int) -> None:
        self._entries = size // _BYTES_PER_ENTRY
        self._index, self._bodies = mmap.mmap(-1, self._entries * _ENTRY.size), mmap.mmap(-1, size)
        self._next = np.frombuffer(mmap.mmap(-1, 8), np.int64)

    def get(self, key: bytes) -> bytes | None:
        """`key` is a SHA-256 digest."""
        found, start, size, checksum = _ENTRY.unpack_from(self._index, self._entry(key))
        if found != key:
            return None
        body = self._bodies[start : start + size]
        return body if crc32(body, crc32(key)) == checksum else None

    def put(self, key: bytes, body: bytes) -> None:
        start, size = int(self._next[0]), len(body)
        if start + size > len(self._bodies):
            start = 0
        self._next[0] = start + size
        self._bodies[start : start + size] = body
        _ENTRY.pack_into(self._index, self._entry(key), key, start, size, crc32(body, crc32(key)))

    def _entry(self, key: bytes) -> int:
        return int.from_bytes(key[:8]) % self._entries * _ENTRY.size
