"""Put the pages and routes together into one WSGI application."""

from flask import Flask, Response
from werkzeug.exceptions import HTTPException

from dopascope.parameters import ParameterError
from dopascope.theories import own
from dopascope_app import course, own_theories, release
from dopascope_app.background import Background
from dopascope_app.budget import Busy
from dopascope_app.cache import ResponseCache
from dopascope_app.decks import DeckError, shelf
from dopascope_app.pages import shell
from dopascope_app.processes import tune_process
from dopascope_app.read_ahead import ReadAhead
from dopascope_app.routes import bodies, data, decks, learning
from dopascope_app.routes.responses import refuse
from dopascope_app.settings import Settings, SetupError
from dopascope_app.uploads import routes as uploads
from dopascope_app.uploads import workbench

# Plotly and Mantine write style attributes, and exported pictures pass through data: and blob:.
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; base-uri 'none'; form-action 'none'"
)


def create_app(settings: Settings | None = None, *, read_ahead: bool = False) -> Flask:
    settings = settings or Settings()
    tune_process()
    app = Flask(__name__, static_folder=None)
    if settings.theories:
        own_theories.load(settings.theories)
        own.hide_folders()
    lessons = course.load(settings.presets)
    fingerprint = release.fingerprint(settings.presets)
    cache = ResponseCache(app, fingerprint, settings.redis_url)
    background = Background()
    ahead = ReadAhead(cache) if read_ahead else None

    app.register_blueprint(data.blueprint(lessons, fingerprint, cache, background, ahead))
    app.register_blueprint(learning.blueprint(background))
    app.register_blueprint(decks.blueprint(_mount(settings), background))
    app.register_blueprint(uploads.blueprint(background))
    app.add_url_rule("/healthz", "health", lambda: {"status": "ok", "release": fingerprint})
    workbenches = {"recordings": workbench.build()}
    shell.install(app, lessons, fingerprint, settings.path_prefix, workbenches)
    bodies.install(app)
    _explain_errors(app)
    _protect(app, settings.frame_ancestors)
    return app


def _mount(settings: Settings) -> shelf.Shelf:
    try:
        return shelf.mount([*shelf.paths_in(settings.decks), *shelf.paths_in(settings.presets)])
    except DeckError as error:
        raise SetupError(str(error)) from None


def _explain_errors(app: Flask) -> None:
    @app.errorhandler(ParameterError)
    def bad_value(error: ParameterError) -> Response:
        return refuse(400, str(error), key=error.key)

    @app.errorhandler(Busy)
    def busy(error: Busy) -> Response:
        response = refuse(503, str(error) or "The server is busy with other large runs.")
        response.headers["Retry-After"] = "2"
        return response

    @app.errorhandler(HTTPException)
    def failed(error: HTTPException) -> Response:
        return refuse(error.code or 500, str(error.description))


def _protect(app: Flask, frame_ancestors: str) -> None:
    # In a policy, * leaves out slides that are opened from a file.
    embedders = "" if frame_ancestors == "*" else f"; frame-ancestors {frame_ancestors}"
    headers = [
        ("Content-Security-Policy", _POLICY + embedders),
        ("X-Content-Type-Options", "nosniff"),
        ("Referrer-Policy", "no-referrer"),
        ("Permissions-Policy", "camera=(), microphone=(), geolocation=()"),
    ]

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.extend(headers)
        return response
