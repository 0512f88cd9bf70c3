"""Uploads wait their turn for memory, so that any number of them stay within the server's."""

from collections.abc import Callable, Generator
from contextlib import ExitStack, closing

from flask import Response, abort, request

from dopascope_app.background import RUN_MEMORY
from dopascope_app.budget import Budget, Busy
from dopascope_app.uploads import isolation
from dopascope_app.uploads.jobs import MOST_BYTES

READ_SECONDS, FIT_SECONDS, WAIT_SECONDS = 120, 600, 600
# The files that all workers hold. Each is copied once, on its way to its job.
BODY_BYTES = 150e6
# A job starts with this much, and so much more for each byte of its files.
_LEAST_MEMORY, _MEMORY_PER_BYTE = 250e6, 12
# Until its body is read a request can send nothing, and proxies wait a minute for that.
_BODY_PATIENCE = 40
MOST_BODY = MOST_BYTES + 1_000_000
TOO_LARGE = (
    f"Files may hold {MOST_BYTES / 1e6:g} MB together. "
    "Save a smaller part, or use the command line, which has no limit."
)
_BUSY = isolation.error("The server is busy with other files. Try again in a while.")


class Admission:
    def __init__(self, memory: Budget) -> None:
        self._memory, self._bodies = memory, Budget(BODY_BYTES)
        # Fits run for minutes, so they leave room for opening a file, or for a large run.
        self._fits = Budget(memory.total - RUN_MEMORY)

    def answer(self, read_job: Callable[[], tuple[isolation.Job, bool]]) -> Response:
        """`read_job` reads the request's body, and gives the job and whether it is a fit."""
        chunked = "Transfer-Encoding" in request.headers
        size = request.content_length or (MOST_BODY if chunked else 0)
        if size > MOST_BODY:
            abort(413, TOO_LARGE)
        with ExitStack() as held:
            held.enter_context(self._bodies.hold(size, _BODY_PATIENCE))
            # The header keeps nginx from holding progress back, or spooling the result to its disk.
            response = Response(
                self._lines(*read_job(), size),
                mimetype="application/x-ndjson",
                headers={"X-Accel-Buffering": "no"},
            )
            response.call_on_close(held.pop_all().close)
        return response

    def _lines(self, job: isolation.Job, is_fit: bool, size: int) -> Generator[bytes]:
        """A small file may unpack to a large one, and then runs again with all that a job gets."""
        most = self._fits.total
        try:
            for memory in sorted({min(_LEAST_MEMORY + _MEMORY_PER_BYTE * size, most), most}):
                with closing(self._in_turn(job, is_fit, memory)) as lines:
                    for line in lines:
                        if memory < most and line in isolation.MAY_NEED_MORE_MEMORY:
                            break
                        yield line
                    else:
                        return
        except Busy:
            yield _BUSY

    def _in_turn(self, job: isolation.Job, is_fit: bool, memory: float) -> Generator[bytes]:
        with ExitStack() as held:
            for budget in [self._fits, self._memory] if is_fit else [self._memory]:
                claim = held.enter_context(budget.claim(memory))
                for _ in range(round(WAIT_SECONDS / isolation.HEARTBEAT_SECONDS)):
                    if claim.wait(isolation.HEARTBEAT_SECONDS):
                        break
                    yield isolation.HEARTBEAT
                else:
                    raise Busy
            yield from isolation.stream(job, FIT_SECONDS if is_fit else READ_SECONDS, memory)
