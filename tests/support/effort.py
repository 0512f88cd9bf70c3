"""How much work something is, counted so that a busy machine gives the same answer."""

import cProfile
import tracemalloc
from contextlib import contextmanager


@contextmanager
def little_work(calls=300_000, megabytes=20):
    """The defaults are about a tenth of a second: of Python's calls, or of filling arrays."""
    tracemalloc.start()
    try:
        with cProfile.Profile() as profile:
            yield
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert sum(entry.callcount for entry in profile.getstats()) < calls
    assert peak < megabytes * 1e6
