"""An amount that all of a server's workers draw on, each claim in its turn."""

import mmap
import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

_MOST_CLAIMS = 320
_CLAIM = np.dtype([("pid", "i8"), ("turn", "i8"), ("amount", "f8"), ("granted", "?")])


class Busy(Exception):
    """Try again shortly."""


class Budget:
    """Make it before the workers are forked. Unlike a semaphore, it outlives a killed holder."""

    def __init__(self, total: float) -> None:
        self.total = total
        self._claims = np.frombuffer(mmap.mmap(-1, _MOST_CLAIMS * _CLAIM.itemsize), _CLAIM)
        forks = sys.platform != "win32"
        self._lock = multiprocessing.get_context("fork").Lock() if forks else threading.Lock()

    @contextmanager
    def claim(self, amount: float) -> Iterator["Claim"]:
        """A place in the queue. Leaving the block gives up the place, or what was granted."""
        with self._lock:
            self._forget_the_dead()
            if self._claims["pid"].all():
                raise Busy
            row = int(self._claims["pid"].argmin())
            turn = self._claims["turn"].max() + 1
            self._claims[row] = os.getpid(), turn, min(amount, self.total), False
        try:
            yield Claim(self, row)
        finally:
            self._claims["pid"][row] = 0

    @contextmanager
    def hold(self, amount: float, patience: float) -> Iterator[None]:
        """Raises `Busy` if the amount is not granted within `patience` seconds."""
        with self.claim(amount) as claim:
            if not claim.wait(patience):
                raise Busy
            yield

    def grant(self, row: int) -> int:
        """0 if the claim is granted, else its place in the queue. One that fits may go ahead."""
        with self._lock:
            self._forget_the_dead()
            mine, claims = self._claims[row], self._claims[self._claims["pid"] != 0]
            free = self.total - claims["amount"][claims["granted"]].sum()
            earlier = claims["amount"][~claims["granted"] & (claims["turn"] < mine["turn"])]
            if mine["amount"] + earlier[earlier <= free].sum() <= free:
                mine["granted"] = True
            return 0 if mine["granted"] else len(earlier) + 1

    def _forget_the_dead(self) -> None:
        pids = self._claims["pid"]
        for pid in set(pids.tolist()) - {0, os.getpid()}:
            try:
                os.kill(pid, 0)
            except ProcessLookupError:
                pids[pids == pid] = 0


class Claim:
    def __init__(self, budget: Budget, row: int) -> None:
        self._budget, self._row = budget, row

    def wait(self, seconds: float) -> bool:
        """Whether it is granted by then."""
        deadline = time.monotonic() + seconds
        while place := self._budget.grant(self._row):
            if (left := deadline - time.monotonic()) <= 0:
                return False
            time.sleep(min(0.01 * place, left))
        return True
