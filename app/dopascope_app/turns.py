"""Small runs take turns on one thread. When several wait, the quick ones go first."""

import itertools
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import PriorityQueue
from typing import Any, TypeVar

T = TypeVar("T")

# A job lets quicker ones pass for at most this many times its own length.
_PATIENCE = 200
_LONGEST = 0.025


class Turns:
    """Threads that compute at once would only fight over the interpreter."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._waiting = PriorityQueue[tuple[float, int, str, Callable[[], Any], Future[Any]]]()
        self._numbers = itertools.count()
        self._seconds: dict[str, float] = {}

    def submit(self, job: Callable[[], T], kind: str = "") -> Future[T]:
        """A job is expected to take as long as the last one of its `kind`."""
        due, result = time.monotonic() + _PATIENCE * self._seconds.get(kind, 0), Future[T]()
        self._waiting.put((due, next(self._numbers), kind, job, result))
        self._thread.submit(self._run_next)
        return result

    def _run_next(self) -> None:
        *_, kind, job, result = self._waiting.get()
        start = time.thread_time()
        try:
            result.set_result(job())
        except BaseException as error:
            result.set_exception(error)
        self._seconds[kind] = min(time.thread_time() - start, _LONGEST)
