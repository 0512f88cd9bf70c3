"""Real servers on loopback, for tests and benchmarks."""

import io
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import psutil
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

DOPASCOPE = Path(sys.executable).with_name("dopascope")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, port, **options):
    """Start a program, wait until it listens, and end it with its children afterwards."""
    process = subprocess.Popen([str(part) for part in command], start_new_session=True, **options)
    try:
        deadline = time.monotonic() + 400
        while not _listening(port):
            assert process.poll() is None, f"{command[0]} ended with status {process.returncode}"
            assert time.monotonic() < deadline, f"{command[0]} did not start"
            time.sleep(0.05)
        process.url = f"http://127.0.0.1:{port}"
        process.port = port
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _listening(port):
    """Whether something answers. `dopascope serve` opens the port once just to try it."""
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as probe:
        probe.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
        return bool(probe.recv(1))
    return False


def dopascope(port=None, workers=2, program=DOPASCOPE, cwd=None, variables=None, **settings):
    """`dopascope serve`, with `settings` as its environment variables."""
    port = port or free_port()
    named = {f"DOPASCOPE_{name.upper()}": str(value) for name, value in settings.items()}
    command = [program, "serve", "--port", port, "--workers", workers]
    return running(command, port, env=os.environ | named | (variables or {}), cwd=cwd)


def get(url, **request):
    """The status and the body, whatever the status."""
    request["headers"] = {"Accept-Encoding": "gzip", **request.get("headers", {})}
    try:
        with urlopen(Request(url, **request), timeout=300) as response:
            return response.status, response.read()
    except HTTPError as error:
        return error.code, error.read()


def upload(url, content, name="mouse.csv", **fields):
    """The status, and the last line of the answer."""
    boundary, body = encode_multipart({"file": FileStorage(io.BytesIO(content), name), **fields})
    form = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    status, answer = get(url, data=body, headers=form)
    return status, json.loads(answer.strip().splitlines()[-1]) if status != 502 else None


def family(server):
    master = psutil.Process(server.pid)
    return [master, *master.children(recursive=True)]


def aside(server):
    """The ids of its low-priority processes, but not of those that have died and await removal."""
    found = []
    for process in family(server):
        with suppress(psutil.NoSuchProcess):
            if process.nice() == 19 and process.memory_info().rss:
                found.append(process.pid)
    return found


def megabytes(server, kind="Pss"):
    """The memory of all its processes, with each shared page counted once.

    `Pss_Anon` leaves out the libraries, whose share moves when other programs start or stop.
    """
    total = 0
    for process in family(server):
        with suppress(OSError):
            usage = Path(f"/proc/{process.pid}/smaps_rollup").read_text()
            total += sum(map(int, re.findall(rf"^{kind}: +(\d+) kB", usage, re.M)))
    return total * 1024 / 1e6
