"""Each job on a visitor's file gets a process of its own, which ends with the response.

A file that crashes its parser harms no one else, a cancelled fit stops at once, and the memory
that held the recording goes back to the system.
"""

import logging
import sys
import time
import warnings
from collections.abc import Callable, Generator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from dopascope.parameters import ParameterError
from dopascope.recordings import AmbiguityError
from dopascope_app.background import CONTEXT, step_aside
from dopascope_app.exports import to_json

Message = dict[str, Any]
# A job takes a function that reports its progress, and returns its result.
Job = Callable[[Callable[[Message], None]], Message]

# Only a write shows that the visitor has gone.
_HEARTBEAT_SECONDS = 0.5
# Several times what the largest allowed file needs.
MOST_MEMORY = 2 * 10**9
_log = logging.getLogger(__name__)


def stream(job: Job, most_seconds: float) -> Generator[bytes]:
    """Lines of JSON: any `progress`, then a `result` or an `error`. Closing this ends the job."""
    receiving, sending = CONTEXT.Pipe(duplex=False)
    process = CONTEXT.Process(target=_work, args=(job, sending), daemon=True)
    deadline = time.monotonic() + most_seconds
    with receiving:
        with sending:
            process.start()
        try:
            while time.monotonic() < deadline:
                line = receiving.recv_bytes() if receiving.poll(_HEARTBEAT_SECONDS) else b"\n"
                if not line:
                    return
                yield line
            late = f"This took over {most_seconds:g} s. Raise time_step, or use the command line."
            yield _line({"error": late})
        except (EOFError, OSError):
            yield _line({"error": "The work on this file stopped early. It may be damaged."})
        finally:
            process.kill()
            process.join()


def _work(job: Job, sending: Connection) -> None:
    step_aside()
    _confine()
    # Libraries quote a file's content in their warnings, which would reach the server's log.
    warnings.simplefilter("ignore")
    logging.disable(logging.ERROR)
    last: Message
    try:
        last = {"result": job(lambda progress: sending.send_bytes(_line({"progress": progress})))}
    except AmbiguityError as error:
        last = {"question": {"key": error.key, "text": error.question, "answers": error.answers}}
    except ParameterError as error:
        last = {"error": str(error), "key": error.key}
    except MemoryError:
        last = {"error": "This file needs too much memory. Use the command line for it."}
    except Exception as error:  # A traceback could quote the file too.
        _log.critical("Work on an upload failed with %s", type(error).__name__)
        last = {"error": f"This file could not be used ({type(error).__name__})."}
    sending.send_bytes(_line(last))
    sending.send_bytes(b"")


def _confine() -> None:
    """A crash may not dump the file to disk, and no way of packing it may fill the memory."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # Counted from here, since what the libraries have reserved grows with the host's cores.
        reserved = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        current, hard = resource.getrlimit(resource.RLIMIT_AS)
        if current == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (reserved + MOST_MEMORY, hard))


def _line(message: Message) -> bytes:
    return to_json(message) + b"\n"
