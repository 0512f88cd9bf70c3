"""Where runs are computed: small ones in turn, and large ones aside, so that no slider waits."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

import dopascope.arrays  # noqa: F401 - loads both BLAS libraries, so that the limit reaches them
from dopascope.theories import own

T = TypeVar("T")

# Any more would wait longer than a page does.
_MOST_WAITING = 4


class _Process(SpawnProcess):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        # The host's theories are unpickled first, so the child has them before it sees its job.
        self._theories = own.SOURCES
        super().__init__(*arguments, **options)


class _Context(SpawnContext):
    Process = _Process


# A forked copy of a threaded server could inherit a held lock.
CONTEXT = _Context()


class Busy(Exception):
    """Try again shortly."""


def tune_process() -> None:
    # Workers already fill the cores, and BLAS threads would only fight them.
    threadpool_limits(1)
    # Once it has freed a block this large, glibc keeps smaller ones for reuse. Otherwise it
    # returns each run's arrays to the system, and page faults take half of the next run's time.
    np.empty(30_000_000, np.uint8)


def step_aside() -> None:
    """Start a child process with this: it yields the processor, and ends when its parent does."""
    if sys.platform != "win32":
        os.nice(19)
    tune_process()
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


class Background:
    """For each server worker, one thread and one child process, started by their first jobs."""

    def __init__(self) -> None:
        # Threads that compute at once only fight over the interpreter, and one thread keeps its
        # memory warm in the processor's cache.
        self._thread = ThreadPoolExecutor(1)
        self._places = threading.BoundedSemaphore(_MOST_WAITING)
        self._starting = threading.Lock()
        self._pool: ProcessPoolExecutor | None = None

    def run(self, job: Callable[[], T], *, heavy: bool = True) -> T:
        """Wait for a job's result. A heavy job must pickle, and raises `Busy` if many wait."""
        if not heavy:
            return self._thread.submit(job).result()
        if not self._places.acquire(blocking=False):
            raise Busy
        try:
            with self._starting:
                pool = self._pool = self._pool or ProcessPoolExecutor(1, CONTEXT, step_aside)
            return pool.submit(job).result()
        except BrokenExecutor:
            self._pool = None
            raise Busy from None
        finally:
            self._places.release()
