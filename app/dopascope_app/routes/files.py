"""Scripts and styles, compressed once however many visitors ask."""

import gzip
from functools import cache

from flask import Blueprint, Response, abort

from dopascope_app.release import ASSETS, style_sheet, whole_plotly
from dopascope_app.routes.responses import FOREVER, send

_FLAT_PLOTLY = "fetched/plotly-cartesian.min.js"


def modules(folder: str = "") -> list[str]:
    """The scripts in a folder of `js`. Those of `view` also run inside an exported file."""
    paths = sorted((ASSETS / "js" / folder).rglob("*.js"))
    return [path.relative_to(ASSETS).as_posix() for path in paths]


def plotly_bundles() -> dict[str, str]:
    """`make run` and the container fetch a bundle without 3D; pip alone installs the whole."""
    return {
        "flat": _FLAT_PLOTLY if (ASSETS / _FLAT_PLOTLY).exists() else "plotly.js",
        "whole": "plotly.js",
    }


def _contents() -> dict[str, bytes]:
    fetched = {*plotly_bundles().values()} - {"plotly.js"}
    return {
        "plotly.js": whole_plotly(),
        "style.css": style_sheet(),
        **{name: (ASSETS / name).read_bytes() for name in (*modules(), *fetched)},
    }


_MIMETYPES = {"js": "text/javascript", "css": "text/css"}


@cache
def _packed(content: bytes) -> bytes:
    return gzip.compress(content)


def address(name: str, release: str) -> str:
    """Relative, so that it holds behind any path prefix."""
    return f"static/{release}/{name}"


def blueprint(release: str, dash_scripts: bytes) -> Blueprint:
    routes = Blueprint("files", __name__)
    contents = _contents() | {"dash.js": dash_scripts}
    packed = {name: _packed(content) for name, content in contents.items()}

    @routes.get(f"/{address('<path:name>', '<asked_release>')}")
    def file(asked_release: str, name: str) -> Response:
        if name not in packed:
            abort(404)
        mimetype = _MIMETYPES[name.rpartition(".")[2]]
        return send(packed[name], mimetype, FOREVER if asked_release == release else "no-store")

    return routes
