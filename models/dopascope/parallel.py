"""Independent jobs on any `concurrent.futures` executor, or on none."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, as_completed
from typing import TypeVar

T = TypeVar("T")


def run_all(
    jobs: Sequence[Callable[[], T]], executor: Executor | None, tick: Callable[[], None]
) -> list[T]:
    """Their results in order. If `tick`, called as each ends, raises, the rest are cancelled."""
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
