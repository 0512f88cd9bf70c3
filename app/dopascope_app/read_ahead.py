"""While cores are idle, draw the places on a slider that a hall is about to drag through."""

import logging
import math
import threading
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import partial
from queue import Full, Queue

from dopascope.parameters import declaration, slider_range
from dopascope_app import query, words
from dopascope_app.background import Runner
from dopascope_app.budget import Budget
from dopascope_app.cache import ResponseCache
from dopascope_app.lesson import AnyLesson, Window

# A response's name in the cache, and the job that makes it or declines to.
Job = tuple[str, Callable[[], bytes | None]]

# On a finer slider, few of the places that were drawn would ever be asked for.
_MOST_NOTCHES = 201
_MOST_WAITING = 64

log = logging.getLogger(__name__)


def next_moves(lesson: AnyLesson, request: query.Request) -> list[dict[str, str]]:
    """For a preset as a phone or a slide opens it: each notch of the slider that it has in view."""
    preset, params = lesson.preset(request.view.preset), request.params
    if not (preset and request.view.focus) or request.pinned:
        return []
    if params != words.parameters_of(preset, type(params)):
        return []
    fields = lesson.parameters.model_fields
    usual = (each.start if isinstance(each, Window) else each for each in lesson.controls)
    for key in (preset.control, *usual):
        slider = key in fields and declaration(fields[key])["slider"]
        if slider and words.applies(fields[key], params):
            return [{key: query.as_text(place)} for place in _notches(*slider_range(params, key))]
    return []


def _notches(low: float, high: float, step: float) -> list[float]:
    count = round((high - low) / step) + 1
    return [round(low + step * notch, 9) for notch in range(count * (count <= _MOST_NOTCHES))]


class ReadAhead:
    """Make it before the workers are forked. One low-priority process serves each in turn."""

    def __init__(self, cache: ResponseCache) -> None:
        self._cache, self._turn = cache, Budget(1)
        self._waiting = Queue[Iterable[Job]](_MOST_WAITING)
        self._started = threading.Lock()

    def add(self, jobs: Iterable[Job]) -> None:
        """Nobody waits for these, so they are dropped when there are too many."""
        with suppress(Full):
            self._waiting.put_nowait(jobs)
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        while True:
            jobs = self._waiting.get()
            try:
                with self._turn.hold(1, math.inf), closing(Runner()) as runner:
                    for name, job in jobs:
                        # Not within `fetch`, where a visitor would wait for an idle core too.
                        if not self._cache.holds(name) and (body := runner.run(job)):
                            self._cache.fetch(name, partial(bytes, body))
            except Exception:
                log.exception("A slider could not be drawn ahead")
