"""Where runs are computed: small ones in turn, and large ones aside, so that no slider waits."""

import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from typing import Any, TypeVar, cast

from dopascope_app.budget import Budget, Busy
from dopascope_app.processes import Child

T = TypeVar("T")

# Bytes for the large runs and the uploads' jobs of all workers together, and for one large run.
WORK_MEMORY, RUN_MEMORY = 1500e6, 500e6
# Any more would wait longer than a page does.
_MOST_WAITING, _PATIENCE = 4, 10


class Background:
    """For each server worker, one thread and one child process, started by their first jobs."""

    def __init__(self) -> None:
        self.memory = Budget(WORK_MEMORY)
        # Threads that compute at once only fight over the interpreter, and one thread keeps its
        # memory warm in the processor's cache.
        self._thread = ThreadPoolExecutor(1)
        self._places = threading.BoundedSemaphore(_MOST_WAITING)
        self._one_at_a_time = threading.Lock()
        self._child: Child | None = None

    def run(self, job: Callable[[], T], *, heavy: bool = True) -> T:
        """Wait for a job's result. A heavy job must pickle, and raises `Busy` if many wait."""
        if not heavy:
            return self._thread.submit(job).result()
        if not self._places.acquire(blocking=False):
            raise Busy
        try:
            with self._one_at_a_time, self.memory.hold(RUN_MEMORY, _PATIENCE):
                # A child may have been killed while it was idle, which is no fault of the job's.
                outcome = self._ask_child(job) or self._ask_child(job)
        finally:
            self._places.release()
        result, error = outcome or (None, Busy())
        if error:
            raise error
        return cast(T, result)

    def _ask_child(self, job: Callable[[], object]) -> tuple[Any, Exception | None] | None:
        """The result or the error, or None if the child has died."""
        try:
            if self._child is None:
                self._child = Child()
                self._child.connection.send(_answer)
            self._child.connection.send(job)
            result, error = self._child.connection.recv()
        except (EOFError, OSError):
            if self._child:
                self._child.close()
            self._child = None
            return None
        return result, error


def _answer(connection: Connection) -> None:
    while True:
        try:
            connection.send((connection.recv()(), None))
        except Exception as error:
            error.add_note(traceback.format_exc())
            connection.send((None, error))
