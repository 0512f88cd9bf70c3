"""Real servers on loopback, for tests and benchmarks."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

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
        deadline = time.monotonic() + 120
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
