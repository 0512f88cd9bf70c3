"""Where runs are computed: small ones in turn, and large ones aside, so that no slider waits."""

import math
import threading
import traceback
from collections.abc import Callable
from contextlib import closing
from multiprocessing.connection import Connection
from typing import Any, TypeVar, cast

from dopascope_app.budget import Budget, Busy
from dopascope_app.processes import Child
from dopascope_app.turns import Turns

T = TypeVar("T")
# A job's result and its error, or None if the child has died.
_Outcome = tuple[Any, Exception | None] | None

# Bytes for the large runs and the uploads' jobs of all workers together, and for one large run.
WORK_MEMORY, RUN_MEMORY = 1500e6, 500e6
# Any more would wait longer than a page does.
_MOST_WAITING, _PATIENCE = 4, 10


class Background:
    """For each server worker, one thread and one child process, started by their first jobs."""

    def __init__(self) -> None:
        self.memory = Budget(WORK_MEMORY)
        self._turns = Turns()
        self._places = threading.BoundedSemaphore(_MOST_WAITING)
        self._one_at_a_time = threading.Lock()
        self._runner = Runner()

    def run(self, job: Callable[[], T], *, heavy: bool = True, kind: str = "") -> T:
        """Wait for a job's result. A heavy job must pickle, and raises `Busy` if many wait."""
        if not heavy:
            return self._turns.submit(job, kind).result()
        if not self._places.acquire(blocking=False):
            raise Busy
        try:
            with self._one_at_a_time, self.memory.hold(RUN_MEMORY, _PATIENCE):
                return self._runner.run(job)
        finally:
            self._places.release()

    def run_apart(self, job: Callable[[], T]) -> T:
        """Wait for a long job, which has a child of its own so that no other run waits for it."""
        with self.memory.hold(RUN_MEMORY, math.inf), closing(Runner()) as runner:
            return runner.run(job)


class Runner:
    """A child process that is started by its first job, and runs one at a time."""

    def __init__(self) -> None:
        self._child: Child | None = None

    def run(self, job: Callable[[], T]) -> T:
        """The job must pickle. Raises `Busy` if no child survives it."""
        # A child may have been killed while it was idle, which is no fault of the job's.
        result, error = self._attempt(job) or self._attempt(job) or (None, Busy())
        if error:
            raise error
        return cast(T, result)

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child = None

    def _attempt(self, job: Callable[[], object]) -> _Outcome:
        try:
            if self._child is None:
                self._child = Child()
                self._child.connection.send(_answer)
            self._child.connection.send(job)
            return cast(_Outcome, self._child.connection.recv())
        except (EOFError, OSError):
            self.close()
            return None


def _answer(connection: Connection) -> None:
    while True:
        try:
            connection.send((connection.recv()(), None))
        except Exception as error:
            error.add_note(traceback.format_exc())
            connection.send((None, error))
