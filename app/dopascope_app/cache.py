"""Finished, compressed responses: in the server's memory and, if the host has one, in Redis."""

import hashlib
import logging
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from flask import Flask
from flask_caching import Cache

from dopascope_app.ring import Ring
from dopascope_app.settings import SetupError

MOST_BYTES, _LARGEST_BODY = 128_000_000, 8_000_000
_LIFETIME = 3600
_REDIS_TIMEOUT, _REDIS_REST = 0.1, 5.0

log = logging.getLogger(__name__)


class ResponseCache:
    def __init__(self, app: Flask, release: str, redis_url: str | None) -> None:
        self._release = release
        self._kept = Ring(MOST_BYTES)
        self._redis = redis_url and _connect(app, redis_url)
        self._redis_rests_until = 0.0
        self._under_way: dict[bytes, Future[bytes]] = {}

    def fetch(self, name: str, make: Callable[[], bytes]) -> bytes:
        """When a whole room opens one link, the first request makes it and the rest wait."""
        key, mine = self._key(name), Future[bytes]()
        if (first := self._under_way.setdefault(key, mine)) is mine:
            try:
                mine.set_result(self._find_or_make(key, make))
            except Exception as error:
                mine.set_exception(error)
            finally:
                del self._under_way[key]
        return first.result()

    def holds(self, name: str) -> bool:
        return self._kept.get(self._key(name)) is not None

    def _key(self, name: str) -> bytes:
        return hashlib.sha256(f"{self._release}:{name}".encode()).digest()

    def _find_or_make(self, key: bytes, make: Callable[[], bytes]) -> bytes:
        if (kept := self._kept.get(key)) is not None:
            return kept
        shared = self._ask_redis(lambda redis: redis.get(key.hex()))
        body = shared or make()
        if len(body) <= _LARGEST_BODY:
            self._kept.put(key, body)
            if not shared:
                self._ask_redis(lambda redis: redis.set(key.hex(), body))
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
            log.warning("Redis is not answering, so this server caches for itself: %s", error)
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
