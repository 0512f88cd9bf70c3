"""The installed package serves the page from any folder, on each platform that is named."""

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
    (script,) = [body for name, body in files.items() if name.endswith("page/live.js")]
    assert script == (ASSETS / "js" / "page" / "live.js").read_bytes()
    assert all(files.values())
    assert urlopen(f"{url}/live/td").status == 200


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.slow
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


PLATFORMS = {
    "Linux on x86-64": "x86_64-manylinux_2_28",
    "Linux on ARM": "aarch64-manylinux_2_28",
    "macOS on Apple silicon": "aarch64-apple-darwin",
    "Windows on x86-64": "x86_64-pc-windows-msvc",
}


def promised():
    """Each Python and platform of the README's one sentence about them."""
    readme = " ".join((ROOT / "README.md").read_text(encoding="utf-8").split())
    first, last, named = re.search(r"Python 3.(\d+) to 3.(\d+), under (.+?)\.", readme).groups()
    pythons = [f"3.{minor}" for minor in range(int(first), int(last) + 1)]
    return [(python, name) for name in re.split(", | or ", named) for python in pythons]


@pytest.mark.parametrize(("python", "platform"), promised())
@pytest.mark.slow
def test_the_pins_have_wheels_wherever_the_readme_says(python, platform):
    uv = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--only-binary", ":all:"]
    target = ["--python-version", python, "--python-platform", PLATFORMS[platform]]
    wanted = ["pyproject.toml", "--extra", "redis", "--constraint", "requirements.txt"]
    resolved = subprocess.run([*uv, *target, *wanted], cwd=ROOT, capture_output=True, text=True)
    assert resolved.returncode == 0, resolved.stderr
    pinned = set(re.findall(r"^\S+==\S+", (ROOT / "requirements.txt").read_text(), re.M))
    assert set(re.findall(r"^\S+==\S+", resolved.stdout, re.M)) <= pinned


def test_nothing_tells_users_to_install_from_an_index_that_lacks_the_name():
    places = ["app", "assets", "docs", "models", "*.md"]
    search = ["git", "grep", "-IE", r"""pip install ['"]?dopascope""", "--", *places]
    found = subprocess.run(search, cwd=ROOT, capture_output=True, text=True)
    assert (found.returncode, found.stdout) == (1, "")
