import os
import socket
import subprocess

import pytest
from click.testing import CliRunner

from dopascope_app.cli import main
from tests.literal.recordings import mouse
from tests.support import servers
from tests.support.recordings import as_csv


def dopascope(*arguments):
    return CliRunner().invoke(main, arguments)


def test_run_prints_what_the_api_returns(client):
    assert (
        dopascope("run", "td", "trials=3", "seed=0").stdout == client.get("/api/td?trials=3").text
    )


@pytest.mark.parametrize("link", ["http://hall:8050/?trials=3&trial=2", "https://x/a/td?trials=3"])
def test_run_reads_a_link(client, link):
    assert (
        dopascope("run", link, "--format", "csv").stdout == client.get("/api/td.csv?trials=3").text
    )


def test_a_port_in_use_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = dopascope("serve", "--port", str(taken.getsockname()[1]))
    assert result.exit_code == 2
    assert "in use" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "td", "discount=2"], "discount: should be at most 1, got '2'"),
        (["run", "td", "discount"], "key=value"),
        (["run", "https://x/deck/td-solved/3"], "a deck's link"),
        (["run", "https://x/#slides=eNqF"], "a deck's link"),
        (["run", "tdd"], "there is no lesson 'tdd'"),
        (["run", "td", "trials=9999999"], "the limit here is 20,000,000"),
        (["serve", "--port", "0"], "port"),
        (["serve", "--presets", "missing.toml"], "missing.toml"),
    ],
)
def test_bad_input_exits_with_2_and_the_cause(arguments, cause):
    result = dopascope(*arguments)
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.parametrize("link", ["http://hall/maze/?seed=1&seed=2", "/class/Maze?seed=1&seed=2"])
def test_run_reads_a_link_as_the_server_does(client, link):
    assert dopascope("run", link).stdout == client.get("/api/maze?seed=1&seed=2").text


@pytest.mark.parametrize(
    ("output", "cause"), [("data.csv", "would replace"), ("gone/delta.csv", "folder is missing")]
)
def test_fit_checks_where_it_will_write_before_it_starts(tmp_path, output, cause):
    (file := tmp_path / "data.csv").write_text("kept")
    result = dopascope("fit", str(file), "--regressor", str(tmp_path / output))
    assert (result.exit_code, file.read_text()) == (2, "kept")
    assert cause in result.stderr


def test_output_is_utf8_under_a_windows_code_page(tmp_path):
    (tmp_path / "mouse.csv").write_bytes(as_csv(mouse(0.2, trials=24)))
    command = [servers.DOPASCOPE, "fit", "mouse.csv", "--jobs", "1", "--regressor", "delta.csv"]
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "ε" in subprocess.check_output(command, cwd=tmp_path, env=windows).decode()
    assert (tmp_path / "delta.csv").stat().st_size
    assert b"fit" in subprocess.check_output([servers.DOPASCOPE, "--help"], env=windows)
