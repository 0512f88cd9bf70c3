"""Low-priority processes for work that must not delay a slider, and how they are started."""

import ctypes
import os
import platform
import select
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import parent_process
from multiprocessing.connection import Connection
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any

import numpy as np
import scipy.linalg  # noqa: F401 - loads the second BLAS library, so that the limit reaches it
from threadpoolctl import threadpool_limits

from dopascope.theories import own

_LAUNCH_SECONDS, _EXIT_SECONDS = 10, 60
_M_ARENA_MAX = -8
_launcher: socket.socket | None = None


class _Process(SpawnProcess):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        # The host's theories are unpickled first, so the child has them before it sees its job.
        self._theories = own.SOURCES
        super().__init__(*arguments, **options)


class _Context(SpawnContext):
    Process = _Process


# A forked copy of a threaded server could inherit a held lock.
CONTEXT = _Context()


def tune_process() -> None:
    # Workers already fill the cores, and BLAS threads would only fight them.
    threadpool_limits(1)
    # Once it has freed a block this large, glibc keeps smaller ones for reuse. Otherwise it
    # returns each run's arrays to the system, and page faults take half of the next run's time.
    np.empty(30_000_000, np.uint8)
    # It would keep that much for each thread, where the next thread's upload cannot use it.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


class Child:
    """A process that calls the first thing it is sent with its own end of `connection`.

    It ends when it is closed, or when this process does.
    """

    def __init__(self) -> None:
        self.connection: Connection
        self._spawned: SpawnProcess | None = None
        self._forked: int | None = None
        if not self._fork():
            self.connection, theirs = CONTEXT.Pipe()
            with theirs:
                self._spawned = CONTEXT.Process(target=_start, args=(theirs,), daemon=True)
                self._spawned.start()

    def _fork(self) -> bool:
        if _launcher is None:
            return False
        self.connection, theirs = CONTEXT.Pipe()
        with suppress(OSError, EOFError):
            with theirs:
                socket.send_fds(_launcher, [b"."], [theirs.fileno()])
            if self.connection.poll(_LAUNCH_SECONDS):
                self._forked = self.connection.recv()
                return True
        self.connection.close()
        return False

    def kill(self) -> None:
        """From any thread. Whoever waits on `connection` then gets an error."""
        if self._spawned:
            self._spawned.kill()
        elif (pid := self._forked) and not _has_hung_up(self.connection, 0):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def close(self) -> None:
        """Returns once its memory is free, which takes seconds when no core is idle."""
        self.kill()
        if self._forked:
            _has_hung_up(self.connection, 1000 * _EXIT_SECONDS)
        self._forked = None
        self.connection.close()
        if self._spawned:
            self._spawned.join()


def start_launcher(prepare: Callable[[], None]) -> None:
    """From now on children are forked from a copy of this process, which must have one thread.

    They then start in milliseconds and share its memory. A spawned one imports for a second, and
    the standard library's fork server would be a further interpreter for each worker.
    """
    global _launcher
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    if os.fork():
        theirs.close()
        _launcher = ours
        return
    try:
        ours.close()
        # It ends with the last process that could ask it, and leaves no child to be waited for.
        for ignored in (signal.SIGINT, signal.SIGHUP, signal.SIGCHLD):
            signal.signal(ignored, signal.SIG_IGN)
        prepare()
        while sent := socket.recv_fds(theirs, 1, 1)[1]:
            with Connection(sent[0]) as connection, suppress(BrokenPipeError):
                if pid := os.fork():
                    connection.send(pid)
                else:
                    theirs.close()
                    # A core that runs only such work counts as free when a worker wakes.
                    with suppress(OSError):
                        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
                    _serve(connection, lambda: _has_hung_up(connection, None))
    finally:
        os._exit(0)


def _has_hung_up(connection: Connection, milliseconds: int | None) -> bool:
    watch = select.poll()
    watch.register(connection, select.POLLHUP)
    return bool(watch.poll(milliseconds))


def _start(connection: Connection) -> None:
    tune_process()
    if parent := parent_process():
        _serve(connection, parent.join)


def _serve(connection: Connection, wait_for_parent: Callable[[], object]) -> None:
    def follow_parent() -> None:
        wait_for_parent()
        os._exit(0)

    try:
        threading.Thread(target=follow_parent, daemon=True).start()
        work = connection.recv()
        if sys.platform != "win32":
            os.nice(19)
        work(connection)
    finally:
        os._exit(0)
