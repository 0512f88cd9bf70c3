"""A study gives the same numbers on the web, from the command line and by its own script."""

import io
import json
import runpy
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from click.testing import CliRunner

from dopascope_app.cli import main
from tests.support import studies

KEYS = studies.KEYS | {"control_fit": "subtract", "against": "trial_number,previous_interval"}
ODD_NAME = "=<i>A&1"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    studies.write(tmp_path / "mice", trials=10)
    (tmp_path / "mice/A1").rename(tmp_path / "mice" / ODD_NAME)
    return Path("mice")


def command(*more):
    keys = [f"{key}={value}" for key, value in KEYS.items()]
    return CliRunner().invoke(main, ["study", "mice", *keys, *more])


def test_the_command_saves_everything_and_its_script_repeats_it(folder):
    said = command("--out", "out", "--theory", "anccr", "time_step=0.5", "--jobs", "1").stdout
    assert "4 animals, 9 days, 90 trials." in said
    assert "ANCCR 2022" in said
    result = runpy.run_path("out/repeat.py")["result"]
    for path in Path("out").iterdir():
        assert Path("dopascope-study", path.name).read_bytes() == path.read_bytes()
    assert pd.read_csv("out/trials.csv")["animal"][0] == f"'{ODD_NAME}"
    assert "Dopascope 0." in Path("out/methods.txt").read_text("utf-8")
    drawn = {path.stem: ElementTree.parse(path) for path in Path("out").glob("*.svg")}
    assert set(drawn) == {"means", "preparation", "trial_number", "previous_interval", "theories"}
    assert len(drawn["trial_number"].findall("{*}circle")) == 4
    assert result.plot("previous_interval").layout.xaxis.title.text == "previous interval (s)"


@pytest.mark.parametrize(
    ("more", "cause"),
    [(["--out", "mice"], "new or empty"), (["agianst=x"], "mean against"), (["gone"], "not exist")],
)
def test_the_command_names_a_mistake(folder, more, cause):
    result = command(*more)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_the_web_gives_the_commands_tables_and_asks_its_questions(client, folder):
    def post(keys):
        sent = [(io.BytesIO(path.read_bytes()), path.as_posix()) for path in folder.rglob("*.csv")]
        with client.post("/upload/study", data={**keys, "files": sent}) as response:
            assert response.headers["Cache-Control"] == "no-store"
            return [json.loads(line) for line in response.text.splitlines() if line]

    first, *_, last = post(KEYS)
    assert len(first["progress"]["days"]) == 9
    command("--out", "out")
    for name in ("trials.csv", "tests.csv", "means.svg"):
        assert last["result"]["files"][name] == Path("out", name).read_text("utf-8")
    assert post(KEYS | {"event": "lick"})[-1]["question"]["key"] == "event"
