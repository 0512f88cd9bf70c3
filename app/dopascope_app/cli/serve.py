"""`dopascope serve`: gunicorn, or waitress on Windows."""

import gc
import socket
import sys
import threading
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dopascope_app.cli.errors import BadInput

if TYPE_CHECKING:
    from flask import Flask

# A phone that downloads slowly holds one of gunicorn's threads. They start only as needed.
_THREADS, _CONNECTIONS = 400, 2000


@click.command()
@click.option(
    "--host", help="The address to listen on. [default: 127.0.0.1; 0.0.0.0 serves the room]"
)
@click.option("--port", type=int, help="[default: 8050]")
@click.option("--workers", type=int, help="Server processes. [default: cores + 1, up to 4]")
@click.option("--presets", type=click.Path(path_type=Path), help="A TOML file of your own presets.")
@click.option(
    "--theories", type=click.Path(path_type=Path), help="A Python file of your own theories."
)
@click.option("--open", "open_browser", is_flag=True, help="Open the dashboard in a browser.")
def serve(open_browser: bool, **options: Any) -> None:
    """Serve the dashboard. Options override the DOPASCOPE_* environment variables."""
    from pydantic import ValidationError

    from dopascope_app.server import create_app
    from dopascope_app.settings import Settings, SetupError
    from dopascope_app.uploads.jobs import MOST_BYTES

    try:
        settings = Settings(**{key: value for key, value in options.items() if value is not None})
        app = create_app(settings)
    except ValidationError as error:
        mistakes = [f"{each['loc'][0]}: {each['msg']}" for each in error.errors()]
        raise BadInput("\n".join(mistakes)) from None
    except SetupError as error:
        raise BadInput(str(error)) from None
    _require_free(settings.host, settings.port)
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    everywhere = settings.host in ("0.0.0.0", "::")
    address = f"http://{'localhost' if everywhere else host}:{settings.port}/"

    def announce() -> None:
        click.echo(f"Dopascope is at {address} (Ctrl+C stops it)", err=True)
        if everywhere:
            name = f"http://{socket.gethostname()}:{settings.port}/"
            click.echo(f"The room needs this computer's name or address, as in {name}", err=True)
        if open_browser:
            threading.Timer(0.3, webbrowser.open, [address]).start()

    _rehearse()
    # The collector need not walk the libraries again, and forked workers keep sharing them.
    gc.freeze()
    if sys.platform == "win32":
        import waitress

        # Larger bodies would be spooled to disk, and an upload must not be.
        in_memory = {"inbuf_overflow": 2 * MOST_BYTES, "outbuf_overflow": 2 * MOST_BYTES}
        announce()
        waitress.serve(
            app,
            listen=f"{host}:{settings.port}",
            threads=16,
            connection_limit=500,
            **in_memory,
        )
    else:
        _gunicorn(
            app,
            bind=f"{host}:{settings.port}",
            workers=settings.workers,
            when_ready=lambda _: announce(),
        )


def _rehearse() -> None:
    """Compile and import what the presets need now, so that no visitor's slider waits for it."""
    from dopascope_app import course, live, query

    for lesson in course.load().values():
        for preset in lesson.presets:
            live.render(lesson, query.read(lesson, {"preset": preset.key}), {})


def _require_free(host: str, port: int) -> None:
    """Workers that share a port would also share it, silently, with another server."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise BadInput(f"cannot listen on {host}, port {port}: {error.strerror}") from None


def _gunicorn(app: "Flask", **options: Any) -> None:
    import resource

    from gunicorn.app.base import BaseApplication

    # The usual 256 or 1,024 open files are fewer than a full hall's connections.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * _CONNECTIONS if hard == resource.RLIM_INFINITY else min(2 * _CONNECTIONS, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    options |= {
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

        def load(self) -> "Flask":
            return app

    Application().run()
