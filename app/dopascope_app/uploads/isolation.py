"""Each job on a visitor's file gets a process of its own, which ends with the response.

A file that crashes its parser harms no one else, a cancelled fit stops at once, and the memory
that held the recording goes back to the system.
"""

import logging
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from dopascope.parameters import ParameterError
from dopascope.recordings import AmbiguityError
from dopascope_app.exports import to_json
from dopascope_app.processes import Child

Message = dict[str, Any]
# A job takes a function that reports its progress, and returns its result.
Job = Callable[[Callable[[Message], None]], Message]

# Only a write shows that the visitor has gone.
HEARTBEAT, HEARTBEAT_SECONDS = b"\n", 0.5
_log = logging.getLogger(__name__)


def _line(message: Message) -> bytes:
    return to_json(message) + b"\n"


def error(text: str) -> bytes:
    return _line({"error": text})


_TOO_LARGE = error("This file needs too much memory. Use the command line for it.")
_STOPPED = error("The work on this file stopped early. It may be damaged.")
# Some libraries end their process when they get no memory.
MAY_NEED_MORE_MEMORY = (_TOO_LARGE, _STOPPED)


def stream(job: Job, most_seconds: float, most_memory: float) -> Generator[bytes]:
    """Lines of JSON: any `progress`, then a `result` or an `error`. Closing this ends the job."""
    with closing(Child()) as child:
        connection, deadline = child.connection, time.monotonic() + most_seconds
        # A timer, since a child that never takes its job would keep this thread from looking.
        timer = threading.Timer(most_seconds, child.kill)
        timer.daemon = True
        timer.start()
        try:
            connection.send(partial(_work, job, most_memory))
            while (
                line := connection.recv_bytes() if connection.poll(HEARTBEAT_SECONDS) else HEARTBEAT
            ):
                yield line
        except (EOFError, OSError):
            slow = f"This took over {most_seconds:g} s. Raise time_step, or use the command line."
            yield error(slow) if time.monotonic() >= deadline else _STOPPED
        finally:
            timer.cancel()
            timer.join()


def _work(job: Job, most_memory: float, sending: Connection) -> None:
    _confine(most_memory)
    # Libraries quote a file's content in their warnings, which would reach the server's log.
    warnings.simplefilter("ignore")
    logging.disable(logging.ERROR)
    try:
        result = job(lambda progress: sending.send_bytes(_line({"progress": progress})))
        last = _line({"result": result})
    except AmbiguityError as asked:
        question = {"key": asked.key, "text": asked.question, "answers": asked.answers}
        last = _line({"question": question})
    except ParameterError as mistake:
        last = _line({"error": str(mistake), "key": mistake.key})
    except MemoryError:
        last = _TOO_LARGE
    except Exception as failure:  # A traceback could quote the file too.
        _log.critical("Work on an upload failed with %s", type(failure).__name__)
        last = error(f"This file could not be used ({type(failure).__name__}).")
    sending.send_bytes(last)
    sending.send_bytes(b"")


def _confine(most_memory: float) -> None:
    """A crash may not dump the file to disk, and no way of packing it may fill the memory."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # Counted from here, since what the libraries have reserved grows with the host's cores.
        reserved = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        current, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if current == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (reserved + int(most_memory), hard))
