"""A request's body must keep arriving, and is read to its end whatever the answer is."""

import io
import socket
import time
from contextlib import suppress
from typing import IO, Any

from flask import Flask, Response, g, request
from werkzeug.exceptions import HTTPException, RequestTimeout

STALL_SECONDS = 20
# Enough for the largest upload at 1 Mbit/s, and for a visitor to take the answer.
_BODY_SECONDS, _ANSWER_SECONDS = 900, 120
_DISCARD_SECONDS = 30


class _Body(io.RawIOBase):
    def __init__(self, stream: IO[bytes], connection: socket.socket) -> None:
        self._stream, self._connection = stream, connection
        self.deadline = time.monotonic() + _BODY_SECONDS

    def readinto(self, buffer: Any) -> int:
        self._connection.settimeout(STALL_SECONDS)
        with suppress(TimeoutError):
            if time.monotonic() < self.deadline:
                chunk = self._stream.read(len(buffer))
                buffer[: len(chunk)] = chunk
                return len(chunk)
        self.deadline = 0
        # Otherwise gunicorn's one accepting thread would wait for the rest.
        self._connection.shutdown(socket.SHUT_RD)
        raise RequestTimeout("The upload stopped arriving. Check the connection, and try again.")

    def discard_the_rest(self) -> None:
        """A proxy that cannot deliver a body takes the server for dead, and stops asking it."""
        self.deadline = min(self.deadline, time.monotonic() + _DISCARD_SECONDS)
        with suppress(HTTPException, OSError):
            while self.read(1 << 16):
                pass
        self._connection.settimeout(_ANSWER_SECONDS)


def install(app: Flask) -> None:
    """For gunicorn. Waitress has the whole body before it calls the app."""

    @app.before_request
    def watch() -> None:
        environ = request.environ
        has_body = environ.get("CONTENT_LENGTH") or "HTTP_TRANSFER_ENCODING" in environ
        if has_body and (connection := environ.get("gunicorn.socket")):
            g.body = environ["wsgi.input"] = _Body(environ["wsgi.input"], connection)

    @app.after_request
    def finish(response: Response) -> Response:
        if "body" in g:
            g.body.discard_the_rest()
        return response
