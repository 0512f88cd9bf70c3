"""The installed package serves the page from any folder."""

import json
import re
import site
import subprocess
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.request import urlopen

import pytest

from dopascope_app.release import ASSETS
from tests.support import servers

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet"]


def assert_serves(url):
    page = urlopen(url).read().decode()
    files = {
        name: urlopen(f"{url}/{name}").read() for name in re.findall(r'"(static/[^"]+)"', page)
    }
    (script,) = [body for name, body in files.items() if name.endswith("page.js")]
    assert (ASSETS / "js" / "live.js").read_bytes()[:80] in script
    assert all(files.values())
    assert urlopen(f"{url}/live/td").status == 200


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_serves_the_page(tmp_path, source):
    wanted = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
        (wanted,) = tmp_path.glob("*.whl")
    home = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home], check=True)
    subprocess.run(
        [*PIP, "--python", home / "bin/python", "install", "--no-deps", wanted], check=True
    )
    # Borrow the libraries. A folder named in a .pth file does not bring its editable installs.
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text("\n".join(site.getsitepackages()))
    (tmp_path / "models.py").write_text("raise SystemExit('a lab has its own models.py')")
    with servers.dopascope(workers=1, program=home / "bin/dopascope", cwd=tmp_path) as server:
        assert_serves(server.url)


def test_windows_is_served_by_waitress():
    port = servers.free_port()
    code = f"""
import sys, waitress
from dopascope_app import cli, course, server
course.load()
sys.platform, sys.modules["gunicorn"] = "win32", None
cli.main(["serve", "--port", "{port}"])
"""
    with servers.running([sys.executable, "-c", code], port) as server:
        assert urlopen(f"{server.url}/healthz").headers["Server"] == "waitress"
        assert_serves(server.url)
        with ExitStack() as hall:
            for _ in range(100 * 6):
                phone = hall.enter_context(closing(HTTPConnection("127.0.0.1", port, timeout=30)))
                phone.request("GET", "/healthz")
                assert json.load(phone.getresponse())["status"] == "ok"
