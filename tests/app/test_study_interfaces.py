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
from tests.literal.recordings import mouse
from tests.support import studies
from tests.support.recordings import as_csv

KEYS = studies.KEYS | {"control_fit": "subtract", "against": "trial_number,previous_interval"}
ODD_NAME = "=<i>A&1"
OWN = """
from dopascope.theories import TrialRule

class Plain(TrialRule):
    learning_rate: float = 0.2

    def learn(self, state, x, r, v):
        state.w += self.learning_rate * x * (r - v)
"""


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
    said = command("--out", "out", "--theory", "shared", "time_step=0.5", "--jobs", "1").stdout
    assert "4 animals, 9 days, 90 trials." in said
    assert "Rescorla-Wagner" in said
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
    alone = post(KEYS | {"theory": "none", "time_step": 0.5})[-1]["result"]["files"]
    assert set(pd.read_csv(io.StringIO(alone["theories.csv"]))["theory"].str[:6]) == {"trial-"}
    assert post(KEYS | {"event": "lick"})[-1]["question"]["key"] == "event"


def test_a_theory_from_a_file_is_fitted_alike_in_worker_processes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(OWN)
    Path("trials.csv").write_bytes(as_csv(mouse(0.2, trials=30, time_step=0.5)))
    words = "fit trials.csv time_step=0.5 --theories mine.py --theory plain --format json --jobs"
    here, spread = (CliRunner().invoke(main, f"{words} {jobs}").stdout for jobs in (1, 2))
    assert "learning_rate" in json.loads(spread)["fits"][0]["theories"][-1]["values"]
    assert spread == here


def test_the_page_ranks_the_rivals_on_one_file(client):
    file = io.BytesIO(as_csv(mouse(0.2, trials=24, time_step=0.5))), "trials.csv"
    with client.post("/upload/rank?time_step=0.5", data={"file": file}) as response:
        result = json.loads(response.text.splitlines()[-1])["result"]
    assert "ANCCR 2022" in json.dumps(result["ranking"]["table"])
    assert "theories=['all']" in result["files"][-1]["text"]
