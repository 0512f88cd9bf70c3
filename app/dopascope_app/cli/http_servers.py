"""The HTTP servers that `dopascope serve` runs: gunicorn, or waitress on Windows."""

import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from flask import Flask

from dopascope_app.uploads.jobs import MOST_BYTES

# A phone that downloads slowly holds one of gunicorn's threads. They start only as needed.
_THREADS, _CONNECTIONS = 400, 2000
# Windows can watch 512 sockets at once.
_WAITRESS_CONNECTIONS, _WAITRESS_SPARE, _WAITRESS_THREADS = 500, 50, 100
# A browser sends its request well within this time of connecting.
_IDLE_SECONDS = 0.5


def gunicorn(app: Flask, address: str, workers: int, when_ready: Callable[[], None]) -> None:
    import resource

    from gunicorn.app.base import BaseApplication
    from gunicorn.arbiter import Arbiter

    # The usual 256 or 1,024 open files are fewer than a full hall's connections.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * _CONNECTIONS if hard == resource.RLIM_INFINITY else min(2 * _CONNECTIONS, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    options = {
        "bind": address,
        "workers": workers,
        "when_ready": lambda _: when_ready(),
        "post_worker_init": lambda _: _start_worker(),
        "worker_class": "gthread",
        "threads": _THREADS,
        "worker_connections": _CONNECTIONS,
        "keepalive": 30,
        # Linux then deals connections out evenly. Otherwise one worker can take a whole burst.
        "reuse_port": sys.platform == "linux",
        "graceful_timeout": 5,
        # A link with a design and a pin is longer than the default 4,094 bytes.
        "limit_request_line": 8190,
        "control_socket_disable": True,
        "loglevel": "warning",
    }

    class Application(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for key, value in options.items():
                self.cfg.set(key, value)

        def load(self) -> Flask:
            return app

    class Master(Arbiter):  # type: ignore[misc]
        def handle_hup(self) -> None:
            """The terminal has closed. Gunicorn would take that as the word to reload."""
            if not under_nohup:
                self.handle_int()

    Master(Application()).run()


def _start_worker() -> None:
    # The master decides what a hang-up means.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    # A thread that wakes would otherwise interrupt a run, only to wait for the interpreter.
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def waitress(app: Flask, address: str, when_ready: Callable[[], None]) -> None:
    from waitress.server import TcpWSGIServer

    class Server(TcpWSGIServer):  # type: ignore[misc]
        def readable(self) -> Any:
            """Each phone keeps up to six connections open, so the longest idle make room."""
            channels = self.active_channels.values()
            if (excess := len(channels) + _WAITRESS_SPARE - _WAITRESS_CONNECTIONS) > 0:
                since = time.time() - _IDLE_SECONDS
                unused = (
                    c for c in channels if not (c.request or c.requests or c.total_outbufs_len)
                )
                for channel in sorted(unused, key=lambda c: c.last_activity)[:excess]:
                    channel.will_close |= channel.last_activity < since
            return super().readable()

    server = Server(
        app,
        listen=address,
        threads=_WAITRESS_THREADS,
        connection_limit=_WAITRESS_CONNECTIONS,
        # Larger bodies would be spooled to disk, and an upload must not be.
        inbuf_overflow=2 * MOST_BYTES,
        outbuf_overflow=2 * MOST_BYTES,
        max_request_body_size=2 * MOST_BYTES,
    )
    when_ready()
    server.run()
