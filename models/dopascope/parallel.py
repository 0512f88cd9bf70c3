"""Independent jobs on any `concurrent.futures` executor, or on none."""

import itertools
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, as_completed
from functools import partial
from typing import NamedTuple, TypeVar

from threadpoolctl import threadpool_limits

T = TypeVar("T")


class Progress(NamedTuple):
    done: int
    total: int


def counter(progress: Callable[[Progress], object], total: int) -> Callable[[], object]:
    """Reports that nothing is done yet, and one job more at each call."""
    done = itertools.count(1)
    progress(Progress(0, total))
    return lambda: progress(Progress(next(done), total))


def run_all(
    jobs: Sequence[Callable[[], T]], executor: Executor | None, tick: Callable[[], object]
) -> list[T]:
    """Their results in order. If `tick`, called as each ends, raises, the rest are cancelled."""
    with threadpool_limits(1):  # Outermost, so that jobs on threads cannot leave the limit set.
        return _run([partial(_on_one_core, job) for job in jobs], executor, tick)


def _on_one_core(job: Callable[[], T]) -> T:
    """Small matrices gain nothing from threads, and sums then round alike on every executor."""
    with threadpool_limits(1):
        return job()


def _run(
    jobs: Sequence[Callable[[], T]], executor: Executor | None, tick: Callable[[], object]
) -> list[T]:
    if executor is None:
        results = []
        for job in jobs:
            results.append(job())
            tick()
        return results
    futures = [executor.submit(job) for job in jobs]
    try:
        for future in as_completed(futures):
            future.result()
            tick()
        return [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()
