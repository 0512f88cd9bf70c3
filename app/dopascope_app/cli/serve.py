"""`dopascope serve`: gunicorn, or waitress on Windows."""

import gc
import socket
import sys
import threading
import webbrowser
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from dopascope_app.cli.errors import BadInput


@click.command()
@click.option(
    "--host", help="The address to listen on. [default: 127.0.0.1; 0.0.0.0 serves the room]"
)
@click.option("--port", type=int, help="[default: 8050]")
@click.option("--workers", type=int, help="Server processes. [default: cores + 1, up to 4]")
@click.option("--presets", type=click.Path(path_type=Path), help="A TOML file of your own presets.")
@click.option(
    "--decks", type=click.Path(path_type=Path), help="A deck's file, or a folder of them."
)
@click.option(
    "--theories", type=click.Path(path_type=Path), help="A Python file of your own theories."
)
@click.option("--open", "open_browser", is_flag=True, help="Open the dashboard in a browser.")
def serve(open_browser: bool, **options: Any) -> None:
    """Serve the dashboard. Options override the DOPASCOPE_* environment variables."""
    from pydantic import ValidationError

    from dopascope_app import processes
    from dopascope_app.cli import http_servers
    from dopascope_app.server import create_app
    from dopascope_app.settings import Settings, SetupError

    try:
        settings = Settings(**{key: value for key, value in options.items() if value is not None})
        # Only Linux can give a process the idle time alone.
        app = create_app(settings, read_ahead=settings.read_ahead and sys.platform == "linux")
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
    if sys.platform == "linux":
        processes.start_launcher(_import_readers)
    if sys.platform == "win32":
        http_servers.waitress(app, f"{host}:{settings.port}", announce)
    else:
        http_servers.gunicorn(app, f"{host}:{settings.port}", settings.workers, announce)


def _import_readers() -> None:
    """What only uploads need, once for all their jobs."""
    for library in ("pandas", "h5py", "openpyxl", "scipy.io", "scipy.stats"):
        import_module(library)
    gc.freeze()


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
