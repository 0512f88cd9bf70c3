"""Slow drawings that no setting changes. A server makes each once, when it is first asked for."""

import math
import pickle
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial

from dopascope_app.background import Background
from dopascope_app.budget import Budget, Busy
from dopascope_app.cache import ResponseCache
from dopascope_app.lesson import Drawing

# Seconds. A page gives up on a request after 20.
PATIENCE = 12.0


class FixedDrawings:
    """Make it before the workers are forked."""

    def __init__(self, cache: ResponseCache, background: Background) -> None:
        self._cache, self._background = cache, background
        # One worker makes a drawing, and the others then find it in the cache.
        self._turn = Budget(1)
        self._thread, self._lock = ThreadPoolExecutor(1), threading.Lock()
        self._begun: dict[str, Future[Drawing]] = {}

    def get(self, name: str, draw: Callable[[], Drawing]) -> Drawing:
        """Raises `Busy` if it is not ready in time, and the work goes on. `draw` must pickle."""
        with self._lock:
            begun = self._begun.get(name)
            if begun is None or (begun.done() and isinstance(begun.exception(), Busy | OSError)):
                begun = self._begun[name] = self._thread.submit(self._make, name, draw)
        if not wait([begun], PATIENCE).done:
            raise Busy("This panel is still being computed, which a server does only once.")
        return begun.result()

    def _make(self, name: str, draw: Callable[[], Drawing]) -> Drawing:
        job = partial(self._background.run_apart, draw)
        with self._turn.hold(1, math.inf):
            kept = self._cache.fetch(f"drawing/{name}", lambda: pickle.dumps(job()))
        drawing: Drawing = pickle.loads(kept)
        return drawing
