"""Subjects that a worker holds for a minute, so that a slider's move need not send them again."""

import hashlib
import mmap
import secrets
import threading
import time

from dopascope.recordings import Recording

IDLE_SECONDS = 60
_MOST_HELD = 12
SECRET_LENGTH = 32
_MARK, _MOST_CLOSED = 16, 4096


def tickets(count: int) -> list[str]:
    """One file's tickets share a secret, so that any of them closes it."""
    secret = secrets.token_hex(SECRET_LENGTH // 2)
    return [f"{secret}{number}" for number in range(count)]


def _mark(ticket: str) -> tuple[slice, bytes]:
    """Where, and as what, a file is marked closed."""
    mark = hashlib.blake2b(ticket[:SECRET_LENGTH].encode(), digest_size=_MARK).digest()
    start = int.from_bytes(mark) % _MOST_CLOSED * _MARK
    return slice(start, start + _MARK), mark


class HeldSubjects:
    """The subjects on show, in this worker's memory alone, each under a secret that its page holds.

    One that is gone, or that another worker has, is simply sent again. Make it before the
    workers are forked: they share the marks of closed files, and nothing else.
    """

    def __init__(self, idle_seconds: float = IDLE_SECONDS) -> None:
        self._idle_seconds = idle_seconds
        self._held: dict[str, tuple[Recording, float]] = {}
        self._lock = threading.Lock()
        self._sweeping = False
        self._closed = mmap.mmap(-1, _MOST_CLOSED * _MARK)

    def put(self, ticket: str, subject: Recording) -> None:
        with self._lock:
            self._held.pop(ticket, None)
            self._held[ticket] = subject, time.monotonic() + self._idle_seconds
            if len(self._held) > _MOST_HELD:
                del self._held[next(iter(self._held))]
            if not self._sweeping:
                self._sweeping = True
                threading.Thread(target=self._sweep, daemon=True).start()

    def get(self, ticket: str) -> Recording | None:
        return self._held.get(ticket, (None, 0))[0] if self._is_open(ticket) else None

    def close(self, ticket: str) -> None:
        """Every worker lets go of the file's subjects at its next sweep."""
        place, mark = _mark(ticket)
        self._closed[place] = mark

    def _is_open(self, ticket: str) -> bool:
        place, mark = _mark(ticket)
        return self._closed[place] != mark

    def _sweep(self) -> None:
        while True:
            with self._lock:
                now = time.monotonic()
                self._held = {
                    k: v for k, v in self._held.items() if v[1] > now and self._is_open(k)
                }
                if not self._held:
                    self._sweeping = False
                    return
            time.sleep(min(1, self._idle_seconds))
