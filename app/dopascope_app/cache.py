"""Finished, compressed responses: in this worker's memory and, if the host has one, in Redis."""

import hashlib
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from cachetools import TTLCache
from flask import Flask
from flask_caching import Cache

from dopascope_app.settings import SetupError

MOST_BYTES, _LARGEST_BODY = 64_000_000, 8_000_000
# An entry's key and the cache's own records of it.
_ENTRY_BYTES = 500
_LIFETIME = 3600
_REDIS_TIMEOUT, _REDIS_REST = 0.1, 5.0

log = logging.getLogger(__name__)


class ResponseCache:
    def __init__(self, app: Flask, release: str, redis_url: str | None) -> None:
        self._release = release
        self._kept: TTLCache[str, bytes] = TTLCache(
            MOST_BYTES, _LIFETIME, getsizeof=lambda body: len(body) + _ENTRY_BYTES
        )
        self._keeping = threading.Lock()
        self._redis = redis_url and _connect(app, redis_url)
        self._redis_rests_until = 0.0
        self._under_way: dict[str, Future[bytes]] = {}

    def fetch(self, name: str, make: Callable[[], bytes]) -> bytes:
        """When a whole room opens one link, the first request makes it and the rest wait."""
        key = f"{self._release}:{hashlib.sha256(name.encode()).hexdigest()}"
        mine = Future[bytes]()
        if (first := self._under_way.setdefault(key, mine)) is mine:
            try:
                mine.set_result(self._find_or_make(key, make))
            except Exception as error:
                mine.set_exception(error)
            finally:
                del self._under_way[key]
        return first.result()

    def _find_or_make(self, key: str, make: Callable[[], bytes]) -> bytes:
        with self._keeping:
            if (kept := self._kept.get(key)) is not None:
                return kept
        shared = self._ask_redis(lambda redis: redis.get(key))
        body = shared or make()
        if len(body) <= _LARGEST_BODY:
            with self._keeping:
                self._kept[key] = body
            if not shared:
                self._ask_redis(lambda redis: redis.set(key, body))
        return body

    def _ask_redis(self, ask: Callable[[Any], Any]) -> Any:
        """Redis only saves work, so without it the server carries on, and looks again later."""
        if not self._redis or time.monotonic() < self._redis_rests_until:
            return None
        from redis import RedisError

        try:
            return ask(self._redis)
        except RedisError as error:
            self._redis_rests_until = time.monotonic() + _REDIS_REST
            log.warning("Redis is not answering, so each worker caches for itself: %s", error)
            return None


def _connect(app: Flask, url: str) -> object:
    try:
        import redis
    except ImportError:
        raise SetupError("DOPASCOPE_REDIS_URL needs its client: pip install redis") from None

    client = redis.Redis.from_url(
        url, socket_timeout=_REDIS_TIMEOUT, socket_connect_timeout=_REDIS_TIMEOUT, retry=None
    )
    config = {
        "CACHE_TYPE": "RedisCache",
        "CACHE_REDIS_HOST": client,
        "CACHE_KEY_PREFIX": "dopascope:",
        "CACHE_DEFAULT_TIMEOUT": _LIFETIME,
    }
    with app.app_context():
        return Cache(app, config=config).cache
