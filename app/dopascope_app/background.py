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
        self._child: Child | None = None

    def run(self, job: Callable[[], T], *, heavy: bool = True, kind: str = "") -> T:
        """Wait for a job's result. A heavy job must pickle, and raises `Busy` if many wait."""
        if not heavy:
            return self._turns.submit(job, kind).result()
        if not self._places.acquire(blocking=False):
            raise Busy
        try:
            with self._one_at_a_time, self.memory.hold(RUN_MEMORY, _PATIENCE):
                # A child may have been killed while it was idle, which is no fault of the job's.
                outcome = self._ask_child(job) or self._ask_child(job)
        finally:
            self._places.release()
        return cast(T, _result(outcome))

    def run_apart(self, job: Callable[[], T]) -> T:
        """Wait for a long job, which has a child of its own so that no other run waits for it."""
        with self.memory.hold(RUN_MEMORY, math.inf), closing(Child()) as child:
            return cast(T, _result(_ask(child, _answer, job)))

    def _ask_child(self, job: Callable[[], object]) -> _Outcome:
        first = [] if self._child else [_answer]
        try:
            self._child = self._child or Child()
        except OSError:
            return None
        if (outcome := _ask(self._child, *first, job)) is None:
            self._child.close()
            self._child = None
        return outcome


def _ask(child: Child, *messages: object) -> _Outcome:
    try:
        for message in messages:
            child.connection.send(message)
        return cast(_Outcome, child.connection.recv())
    except (EOFError, OSError):
        return None


def _result(outcome: _Outcome) -> Any:
    result, error = outcome or (None, Busy())
    if error:
        raise error
    return result


def _answer(connection: Connection) -> None:
    while True:
        try:
            connection.send((connection.recv()(), None))
        except Exception as error:
            error.add_note(traceback.format_exc())
            connection.send((None, error))
