"""Read a live response with the browser's own decoder."""

import atexit
import base64
import json
import shutil
import subprocess
import threading
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from dopascope_app.figures.frames import at_frame

_ONE_AT_A_TIME = threading.Lock()


@cache
def _decoder():
    """Playwright brings its own Node."""
    node = shutil.which("node", path=files("playwright") / "driver")
    script = Path(__file__).with_name("decode.js")
    process = subprocess.Popen([node, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    atexit.register(process.communicate)
    return process


def _array(item):
    if item.keys() != {"dtype", "shape", "bytes"}:
        return item
    return np.frombuffer(base64.b64decode(item["bytes"]), item["dtype"]).reshape(item["shape"])


def decode(body):
    with _ONE_AT_A_TIME:
        process = _decoder()
        process.stdin.write(base64.b64encode(body) + b"\n")
        process.stdin.flush()
        return json.loads(process.stdout.readline(), object_hook=_array)


def caption(response, panel):
    """A panel's caption at the end of the run."""
    drawn, timeline = response["panels"][panel], response["timeline"]
    reading = at_frame(drawn["caption"], timeline["frames"] - 1 if timeline else 0)
    return f"{reading} {drawn['conclusion']}".strip()
