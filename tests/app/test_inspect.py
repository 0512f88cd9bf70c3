import json
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from dopascope_app.cli import main
from tests.support.recordings import SIGNAL, TIME, csv, events, trace, trials


@pytest.fixture
def inspect(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = trials().assign(**{"0.000": np.nan})
    for name, frame in {"trials": table, "trace": trace(), "events": events()}.items():
        (tmp_path / f"{name}.csv").write_text(csv(frame))
    return lambda *arguments: CliRunner().invoke(main, ["inspect", *arguments])


def test_json_gives_trials_time_and_mean(inspect):
    summary = json.loads(inspect("trials.csv", "--format", "json").stdout)
    assert (summary["trials"], summary["time"]) == (8, TIME.tolist())
    assert summary["mean"].pop(4) is None
    assert summary["mean"] == pytest.approx(np.delete(SIGNAL.mean(axis=0), 4))


def test_text_says_what_was_understood(inspect):
    result = inspect("trace.csv", "--events", "events.csv", "window_end=3")
    assert result.stdout.startswith("4 trials of 81 samples, from -1 to 3 s")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.csv"], "absent.csv cannot be opened"),
        (["trace.csv"], "--events"),
        (["trials.csv", "rate=0"], "rate: should be"),
        (["trials.csv", "rate"], "key=value"),
        (["trace.csv", "--events", "events.csv", "event=lick"], "one of: 'cue'"),
    ],
)
def test_bad_input_exits_with_its_cause(inspect, arguments, cause):
    result = inspect(*arguments)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_a_recipe_is_saved_and_used_again(inspect):
    files = ["trace.csv", "--events", "events.csv"]
    first = inspect(*files, "window_end=2,5", "--save-recipe", "lab.toml")
    assert "to 2.5 s" in first.stdout
    assert inspect(*files, "--recipe", "lab.toml").stdout == first.stdout
    assert "to 3 s" in inspect(*files, "--recipe", "lab.toml", "window_end=3").stdout
    assert ".toml" in inspect(*files, "--save-recipe", "trace.csv").stderr


def test_help_lists_the_keys(inspect):
    assert "reward_event" in inspect("--help").stdout


def test_pandas_waits_until_a_file_is_read():
    code = "import sys, dopascope_app.cli, dopascope.recordings; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
