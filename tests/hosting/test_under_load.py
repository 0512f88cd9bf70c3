"""Real servers, met by a class that uploads at once, stalls, and loses processes."""

import os
import re
import shutil
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from tests.literal.recordings import mouse
from tests.support import servers
from tests.support.recordings import as_csv
from tests.support.servers import get, upload

MANUAL = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text()
RECORDING = as_csv(mouse(0.2, trials=24))


def padded(size):
    """A file that is quickly found to be no recording."""
    return b"\x89HDF\r\n\x1a\n" + bytes(size)


@pytest.fixture(scope="module")
def shared():
    with servers.dopascope() as running:
        yield running


@pytest.fixture
def server():
    """For a test that counts processes, or ends them."""
    with servers.dopascope() as running:
        yield running


@pytest.fixture
def impatient():
    port = servers.free_port()
    code = f"""
from dopascope_app import cli
from dopascope_app.routes import bodies
bodies.STALL_SECONDS = 3
cli.main(["serve", "--port", "{port}", "--workers", "2"])
"""
    with servers.running([sys.executable, "-c", code], port) as running:
        yield running


@pytest.fixture
def proxy(shared, require, tmp_path):
    """The manual's own nginx configuration, with both its servers ours."""
    program, port = require(shutil.which("nginx"), "NGINX"), servers.free_port()
    site = re.sub(r":805[01]", f":{shared.port}", re.search(r"```nginx(.*?)```", MANUAL, re.S)[1])
    site = site.replace("server {", f"server {{ listen 127.0.0.1:{port};")
    folders = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}"
        f"http {{ access_log off; {folders} {site} }}"
    )
    command = [program, "-p", tmp_path, "-c", "nginx.conf", "-e", "errors.log"]
    with servers.running(command, port) as nginx:
        yield f"{nginx.url}/dopascope"


def test_a_class_that_uploads_together_is_served_in_turn(shared):
    with ThreadPoolExecutor(30) as room:
        answers = room.map(upload, [f"{shared.url}/upload/read"] * 30, [RECORDING] * 30)
    assert [(status, list(last)) for status, last in answers] == [(200, ["result"])] * 30


@pytest.mark.parametrize(
    ("path", "status"), [("upload/read", 200), ("upload/fit?trials=x", 400), ("qr", 400)]
)
def test_no_upload_makes_a_proxy_give_the_server_up(proxy, path, status):
    with ThreadPoolExecutor(30) as room:
        answers = room.map(upload, [f"{proxy}/{path}"] * 30, [padded(7_000_000)] * 30)
        assert get(f"{proxy}/live/td")[0] == 200
    assert [found for found, _ in answers] == [status] * 30
    assert get(f"{proxy}/live/td")[0] == 200


def test_stalled_uploads_give_up_their_places(impatient):
    head = (
        b"POST /upload/read HTTP/1.1\r\nHost: hall\r\nContent-Length: 75000000\r\n"
        b"Content-Type: multipart/form-data; boundary=b\r\n\r\n--b\r\n"
    )
    with ExitStack() as stack:
        address = "127.0.0.1", impatient.port
        phones = [stack.enter_context(socket.create_connection(address, 60)) for _ in range(4)]
        for phone in phones:
            phone.sendall(head)
        assert "result" in upload(f"{impatient.url}/upload/read", RECORDING)[1]
        assert [phone.recv(12) for phone in phones] == [b"HTTP/1.1 408"] * 4


def test_large_uploads_wait_for_memory(server):
    upload(f"{server.url}/upload/read", padded(0))  # Its answer follows the readers' imports.
    at_rest, peak, content = servers.megabytes(server, "Pss_Anon"), 0, padded(65_000_000)
    with ThreadPoolExecutor(6) as room:
        sent = [room.submit(upload, f"{server.url}/upload/read", content) for _ in range(6)]
        while wait(sent, timeout=0.1).not_done:
            peak = max(peak, servers.megabytes(server, "Pss_Anon"))
            assert len(servers.aside(server)) <= 1
    assert {each.result()[0] for each in sent} <= {200, 503}
    assert 65 < peak - at_rest < 500


def test_a_run_works_after_its_idle_process_and_that_ones_launcher_were_killed(server):
    large = f"{server.url}/live/td?trials=19000&focus=traces&seed="
    assert get(f"{large}0")[0] == 200
    (helper,) = servers.aside(server)
    launcher = psutil.Process(helper).ppid()
    os.kill(helper, signal.SIGKILL)
    assert [get(f"{large}{seed}")[0] for seed in range(1, 5)] == [200] * 4
    for pid in (launcher, *servers.aside(server)):
        os.kill(pid, signal.SIGKILL)
    assert get(f"{large}5")[0] == 200


def test_closing_the_terminal_stops_every_process(server):
    family = servers.family(server)
    os.killpg(server.pid, signal.SIGHUP)
    assert server.wait(60) == 0
    _, alive = psutil.wait_procs(family[1:], 10)
    assert {process.status() for process in alive} <= {psutil.STATUS_ZOMBIE}
