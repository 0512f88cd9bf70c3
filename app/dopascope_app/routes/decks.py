"""Decks over HTTP. One that a visitor sends is read, answered and forgotten."""

from functools import partial
from typing import Any

import orjson
from flask import Blueprint, Response, abort, redirect, request
from werkzeug import Response as WerkzeugResponse

from dopascope_app import lessons, query
from dopascope_app.background import Background
from dopascope_app.decks import Deck, DeckError, export, files, read
from dopascope_app.decks.shelf import EXERCISES, Shelf
from dopascope_app.routes.data import query_values
from dopascope_app.routes.responses import compress, refuse, send

# About six seconds of runs, in the units of `query.weight`.
MOST_WORK = 200
# Reading a longer deck than this would delay other visitors.
_LIGHT_BYTES = 20_000


def blueprint(shelf: Shelf, background: Background) -> Blueprint:
    routes = Blueprint("decks", __name__)
    described = {name: _packed(deck.describe()) for name, deck in shelf.items()}
    index = _packed(
        [
            {"name": name, "title": deck.title, "slides": len(deck.slides)}
            for name, deck in shelf.items()
            if name.removesuffix(EXERCISES) not in lessons.SLUGS or name in lessons.SLUGS
        ]
    )

    def find(name: str) -> str:
        if name.lower() not in shelf:
            abort(404, f"There is no deck {name[:60]!r}. The decks are {', '.join(shelf)}.")
        return name.lower()

    @routes.get("/deck/<name>", strict_slashes=False)
    @routes.get("/deck/<name>/<int:number>", strict_slashes=False)
    def short_address(name: str, number: int = 1) -> WerkzeugResponse:
        slides = shelf[find(name)].slides
        number = min(max(number, 1), len(slides))
        slide = slides[number - 1]
        # Text stands on the page of the next slide that has one.
        near = (*slides[number - 1 :], *reversed(slides))
        lesson = next((each.lesson for each in near if each.lesson), lessons.load(lessons.HOME))
        changes = {"present": "true"} | query_values()
        # A pin in the address is short already. The slide's own must not follow the changes.
        pin = {"pin": changes.pop("pin")} if "pin" in changes else {}
        values = query.shortened(lesson, slide.values | changes) | pin
        # Relative, so that it holds behind any path prefix.
        up = "../" * (request.path.count("/") - 1)
        link = f"{up}{lesson.slug}?{query.write(values | {'slide': number})}"
        return redirect(f"{link}#deck={name.lower()}")

    @routes.get("/api/decks")
    def list_decks() -> Response:
        return send(index, "application/json")

    @routes.get("/api/decks/<name>")
    def mounted(name: str) -> Response:
        return send(described[find(name)], "application/json")

    @routes.post("/api/deck")
    def read_deck() -> Response:
        content, check = _sent(), "check" in request.args
        job = partial(_describe, content, is_json=request.is_json, check=check)
        body = background.run(job, heavy=check or len(content) > _LIGHT_BYTES)
        return send(body, "application/json", "no-store")

    @routes.post("/api/deck/choices")
    def choices() -> Response:
        content = _sent()
        deck = _read(content, is_json=request.is_json) if len(content) < _LIGHT_BYTES else None
        if not (deck and deck.slides):
            raise DeckError("Send a deck of one slide.")
        offered = background.run(deck.slides[0].choices, heavy=deck.work() > 1)
        return send(_packed(offered), "application/json", "no-store")

    @routes.post(f"/api/deck/<any({', '.join(export.FORMS)}):form>")
    def export_deck(form: str) -> Response:
        body = background.run(partial(_export, _sent(), form, is_json=request.is_json))
        return send(body, "text/html", "no-store")

    @routes.errorhandler(DeckError)
    def mistaken(error: DeckError) -> Response:
        return refuse(400, str(error), mistakes=error.mistakes)

    return routes


def _sent() -> bytes:
    """A deck's file; with `?packed`, as its link holds it."""
    if (request.content_length or 0) > 2 * files.MOST_BYTES:
        raise DeckError(files.TOO_LARGE)
    request.max_content_length = 2 * files.MOST_BYTES
    content = files.unpack(request.get_data()) if "packed" in request.args else request.get_data()
    if len(content) > files.MOST_BYTES:
        raise DeckError(files.TOO_LARGE)
    return content


def _read(content: bytes, *, is_json: bool, most_work: float = 0) -> Deck:
    if is_json:
        # By way of the file, so that whatever is accepted can also be saved.
        try:
            content = files.write(orjson.loads(content)).encode()
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise DeckError("This JSON is not a deck's document.") from None
    return read(content, files.MOST_SLIDES, most_work)


def _describe(content: bytes, *, is_json: bool, check: bool) -> bytes:
    deck = _read(content, is_json=is_json, most_work=MOST_WORK * check)
    described = deck.describe()
    if len(described["file"].encode()) > files.MOST_BYTES:
        raise DeckError(files.TOO_LARGE)
    doubts = deck.doubts() if check and deck.work() <= MOST_WORK else []
    return _packed(described | {"doubts": doubts})


def _export(content: bytes, form: str, *, is_json: bool) -> bytes:
    deck = _read(content, is_json=is_json)
    if not deck.slides:
        raise DeckError("This deck has no slides.")
    if deck.work() > MOST_WORK:
        raise DeckError(
            "This deck's runs are too large to export here. "
            "Save its file, and export that with the command `dopascope deck`."
        )
    return compress([export.page(deck, form).encode()])


def _packed(value: Any) -> bytes:
    return compress([orjson.dumps(value)])
