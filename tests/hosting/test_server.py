import hashlib
import json
import multiprocessing
import os
import resource
import shutil
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from urllib.parse import quote
from urllib.request import urlopen

import numpy as np
import psutil
import pytest
import redis
from flask import Flask
from hypothesis import given
from hypothesis import strategies as st

from dopascope_app import course, query
from dopascope_app.background import RUN_MEMORY
from dopascope_app.cache import ResponseCache
from dopascope_app.ring import Ring
from dopascope_app.settings import Settings
from tests.support import queries, servers
from tests.support.servers import get


def test_the_server_stays_on_loopback_unless_told_otherwise(monkeypatch):
    assert Settings().host == "127.0.0.1"
    monkeypatch.setenv("DOPASCOPE_HOST", "0.0.0.0")
    assert Settings().host == "0.0.0.0"


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 3000)), min_size=1))
def test_the_cache_gives_what_was_put_or_nothing_and_keeps_the_latest(entries):
    ring, kept = Ring(5000), {}
    for number, (name, size) in enumerate(entries):
        key = hashlib.sha256(bytes(name)).digest()
        kept[key] = np.random.default_rng(number).bytes(size)
        ring.put(key, kept[key])
        assert ring.get(key) == kept[key]
        assert all(ring.get(key) in (body, None) for key, body in kept.items())


def test_what_one_worker_has_made_serves_the_others():
    cache = ResponseCache(Flask(__name__), "release", None)
    worker = multiprocessing.get_context("fork").Process(
        target=cache.fetch, args=("link", lambda: b"figure")
    )
    worker.start()
    worker.join()
    assert cache.fetch("link", lambda: b"made again") == b"figure"


def test_requests_for_one_response_share_the_work():
    cache, made, release = ResponseCache(Flask(__name__), "release", None), [], threading.Event()

    def make():
        made.append(release.wait())
        return b"figure"

    with ThreadPoolExecutor(8) as room:
        asked = [room.submit(cache.fetch, "link", make) for _ in range(8)]
        threading.Timer(0.2, release.set).start()
    assert [each.result() for each in asked] == [b"figure"] * 8
    assert len(made) == 1


def test_idle_connections_do_not_keep_others_waiting():
    with servers.dopascope(workers=1) as server, ExitStack() as phones:
        for _ in range(100):
            phone = phones.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            phone.sendall(b"GET /healthz HTTP/1.1\r\n")
        assert get(f"{server.url}/live/td")[0] == 200


def test_redis_is_shared_within_a_release_and_may_stop(require, tmp_path):
    program, port = require(shutil.which("redis-server"), "REDIS-SERVER"), servers.free_port()
    url = f"redis://127.0.0.1:{port}"
    command = [
        program,
        "--bind",
        "127.0.0.1",
        "--port",
        port,
        "--save",
        "",
        "--loglevel",
        "warning",
    ]

    def worker(release):
        return ResponseCache(Flask(__name__), release, url)

    with servers.dopascope(workers=1, redis_url=url) as server:
        with servers.running(command, port, cwd=tmp_path):
            assert worker("old").fetch("figure", lambda: b"first") == b"first"
            assert worker("old").fetch("figure", lambda: b"second") == b"first"
            assert worker("new").fetch("figure", lambda: b"second") == b"second"
            assert get(f"{server.url}/live/td")[0] == 200
            assert redis.from_url(url).dbsize() == 3
        assert get(f"{server.url}/live/td?seed=1")[0] == 200


def test_sliders_are_served_while_large_runs_wait():
    with servers.dopascope(workers=1) as server, ThreadPoolExecutor(8) as visitors:
        large = f"{server.url}/live/td?trials=19000&seed="
        assert get(f"{large}99")[0] == 200
        helpers = servers.aside(server)
        assert helpers
        # A stopped helper stands for a run that takes as long as it likes.
        for pid in helpers:
            os.kill(pid, signal.SIGSTOP)
        waiting = [visitors.submit(get, f"{large}{seed}") for seed in range(6)]
        status, body = next(as_completed(waiting)).result()
        assert status == 503
        assert "busy" in json.loads(body)["error"]
        assert get(f"{server.url}/live/td?learning_rate=0.3")[0] == 200
        for pid in helpers:
            os.kill(pid, signal.SIGCONT)
        assert [job.result()[0] for job in waiting].count(200) >= 4


@pytest.mark.slow
def test_the_largest_runs_fit_their_share_of_memory_and_larger_ones_are_refused():
    with servers.dopascope(workers=1) as server:
        assert get(f"{server.url}/live/td?trials=19000")[0] == 200
        (helper,) = servers.aside(server)
        at_rest = psutil.Process(helper).memory_info().data
        resource.prlimit(helper, resource.RLIMIT_DATA, (at_rest + int(RUN_MEMORY),) * 2)
        rats = "runs=1000000&trials=1&learn_policy=true"
        assert get(f"{server.url}/live/maze?{rats}&pin={quote(rats + '&seed=1')}")[0] == 200
        for lesson in course.load().values():
            for key in sorted({limit.keys[0] for limit in lesson.limits}):
                values = queries.largest(lesson, key)
                pinned = query.write(values | {"pin": query.write(values)})
                assert get(f"{server.url}/live/{lesson.slug}?{pinned}")[0] == 200, pinned
                beyond = queries.grown(lesson, values, key, 10_000)
                if not queries.valid(lesson, beyond):
                    assert get(f"{server.url}/api/{lesson.slug}?{query.write(beyond)}")[0] == 400
        assert servers.aside(server) == [helper]


def test_a_hosts_theory_reaches_the_page_and_every_extra_worker(tmp_path):
    (file := tmp_path / "random.py").write_text(
        "from dopascope.theories import TrialRule\n"
        "class Copying(TrialRule):\n"
        "    share: float = 0.25\n"
        "    def learn(self, state, x, r, v):\n"
        "        state.w[:] = self.share * r\n"
    )
    with servers.dopascope(workers=1, theories=file) as server:
        file.write_text("")
        link = "conditioning?model=copying&design=4000A%2B"
        with urlopen(f"{server.url}/api/{link}") as response:
            assert json.load(response)["groups"][0]["weights"]["A"][-1] == 0.25
        assert get(f"{server.url}/live/{link}")[0] == 200
        with urlopen(f"{server.url}/api/{link.replace('?', '.py?')}") as response:
            assert b"theories.load('random.py')" in response.read()
        assert servers.aside(server), "the large run was not sent aside"
        assert get(f"{server.url}/api/conditioning?theories={file}")[0] == 400
