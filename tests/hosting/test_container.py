"""The server under what the Dockerfile and compose.yaml impose, which bubblewrap can as well."""

import json
import re
import shutil
import site
import sys
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import pynwb
import pytest

from tests.support import servers
from tests.support.recordings import nwb

ROOT = Path(__file__).parents[2]


def add_session(file):
    cues, signal = 10.0 + 12 * np.arange(24), np.random.default_rng(0).normal(size=6200)
    file.add_acquisition(pynwb.TimeSeries(name="dff", data=signal, unit="z", rate=20.0))
    file.add_trial_column("reward_time", "When reward came")
    for cue in cues:
        file.add_trial(start_time=cue, stop_time=cue + 5, reward_time=cue + 2)


def confined(program, port):
    """A read-only root, an empty /tmp, no home, no privileges, and the image's environment."""
    settings = dict(
        re.findall(r"\b([A-Z_]+)=(\S+)", (ROOT / "Dockerfile").read_text().split("ENV")[-1])
    )
    settings |= {"DOPASCOPE_HOST": "127.0.0.1", "DOPASCOPE_PORT": port, "HOME": "/nonexistent"}
    settings["PYTHONPATH"] = f"{ROOT / 'models'}:{ROOT / 'app'}"
    code = {ROOT, sys.prefix, sys.base_prefix, *site.getsitepackages()}
    return [
        *(program, "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"),
        *(part for folder in code for part in ("--ro-bind", folder, folder)),
        *("--unshare-user", "--uid", 10001, "--gid", 10001, "--cap-drop", "ALL"),
        *("--chdir", "/", "--clearenv"),
        *(part for setting in settings.items() for part in ("--setenv", *setting)),
        *(servers.DOPASCOPE, "serve", "--workers", 1),
    ]


@pytest.mark.slow
def test_every_lesson_an_nwb_file_and_a_fit_need_no_home_or_writable_root(require, tmp_path):
    program, port = require(shutil.which("bwrap"), "BUBBLEWRAP"), servers.free_port()
    recording = nwb(tmp_path, add_session).read_bytes()
    with servers.running(confined(program, port), port) as server:
        for lesson in json.load(urlopen(f"{server.url}/api/lessons")):
            for address in ("{slug}", "live/{slug}", "api/{slug}", "api/{slug}.csv"):
                assert servers.get(f"{server.url}/{address.format_map(lesson)}")[0] == 200
        for job in ("read", "fit"):
            _, last = servers.upload(f"{server.url}/upload/{job}", recording, "session.nwb")
            assert "result" in last, last
