import json
import os
import resource
import shutil
import signal
import socket
import subprocess
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import redis
from flask import Flask

from dopascope_app import course, query
from dopascope_app.cache import ResponseCache
from dopascope_app.settings import Settings
from tests.support import queries, servers


def get(url):
    try:
        with urlopen(Request(url, headers={"Accept-Encoding": "gzip"}), timeout=120) as response:
            return response.status, response.read()
    except HTTPError as error:
        return error.code, error.read()


def children(pid):
    listed = subprocess.run(["ps", "-o", "pid=", "--ppid", str(pid)], capture_output=True)
    return [int(child) for child in listed.stdout.split()]


def test_the_server_stays_on_loopback_unless_told_otherwise(monkeypatch):
    assert Settings().host == "127.0.0.1"
    monkeypatch.setenv("DOPASCOPE_HOST", "0.0.0.0")
    assert Settings().host == "0.0.0.0"


def test_the_cache_is_bounded_in_bytes():
    cache = ResponseCache(Flask(__name__), "release", None)
    tracemalloc.start()
    for size, count in ((32_000, 2000), (250_000, 300), (8_000_000, 12), (20_000_000, 3)):
        for number in range(count):
            cache.fetch(f"{size}/{number}", lambda size=size: bytes(size))
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 110e6
    assert cache.fetch("250000/299", lambda: b"made again") == bytes(250_000)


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
        (worker,) = children(server.pid)
        helpers = children(worker)
        assert 19 in [os.getpriority(os.PRIO_PROCESS, pid) for pid in helpers]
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


def test_the_largest_runs_fit_a_memory_cap_and_larger_ones_are_refused():
    with servers.dopascope(workers=1) as server:
        assert get(f"{server.url}/healthz")[0] == 200
        (worker,) = children(server.pid)
        resource.prlimit(worker, resource.RLIMIT_DATA, (1_500_000_000,) * 2)
        for lesson in course.load().values():
            for key in {limit.keys[0] for limit in lesson.limits}:
                values = queries.largest(lesson, key)
                assert get(f"{server.url}/live/{lesson.slug}?{query.write(values)}")[0] == 200
                beyond = queries.grown(lesson, values, key, 10_000)
                if not queries.valid(lesson, beyond):
                    assert get(f"{server.url}/api/{lesson.slug}?{query.write(beyond)}")[0] == 400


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
        (worker,) = children(server.pid)
        assert children(worker), "the large run was not sent aside"
        assert get(f"{server.url}/api/conditioning?theories={file}")[0] == 400
