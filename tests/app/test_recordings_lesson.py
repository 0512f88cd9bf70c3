"""The recordings lesson on its synthetic example, and `dopascope fit`."""

import json
import runpy

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from dopascope_app import fit_table
from dopascope_app.cli import main
from tests.literal.recordings import mouse
from tests.support.recordings import as_csv


def test_the_means_are_those_of_the_api_with_their_standard_errors(client, live):
    data = client.get("/api/recordings?noise=0.5").json
    signal = np.array(data["signal"])[np.array(data["condition"]) == "CS-"]
    *_, band, mean, _ = live("recordings?noise=0.5")["panels"]["means"]["figure"]["data"]
    np.testing.assert_allclose(mean["y"], signal.mean(axis=0), atol=1e-6)
    error = signal.std(axis=0, ddof=1) / np.sqrt(len(signal))
    np.testing.assert_allclose(mean["y"] - band["y"][:60], error, atol=1e-6)


def test_the_heat_maps_share_a_scale_and_the_model_has_been_through_the_sensor(live):
    figure = live("recordings?noise=0")["panels"]["trials"]["figure"]
    signal, model = (trace for trace in figure["data"] if trace["type"] == "heatmap")
    assert (signal["zmin"], signal["zmax"]) == (model["zmin"], model["zmax"])
    np.testing.assert_allclose(model["z"], signal["z"], atol=1e-3)
    assert "Synthetic" in str(figure["layout"]["annotations"])


@pytest.mark.parametrize(
    ("name", "reading"),
    [
        ("A mouse learns", "learning adds something"),
        ("The wrong learning rate", "no evidence of learning"),
        ("Reward is delayed", "learning adds something"),
        ("Nothing is learned", "no evidence of learning"),
        ("Pure noise", "found nothing"),
    ],
)
def test_each_experiment_shows_its_point(client, live, name, reading):
    [lesson] = [each for each in client.get("/api/lessons").json if each["slug"] == "recordings"]
    [preset] = [each for each in lesson["presets"] if each["name"] == name]
    assert reading in live(f"recordings?{preset['query']}")["answer"]


def test_rounding_never_closes_an_interval():
    assert fit_table.with_interval(0.99924, 0.99637, 1) == "0.9992 [0.9964, 1]"
    rng = np.random.default_rng(0)
    for low, share in zip(
        10 ** rng.uniform(-5, 3, 200), 10 ** rng.uniform(-6, 1, 200), strict=True
    ):
        text = fit_table.with_interval(low, low, low * (1 + share))
        _, first, last = (float(each.strip("[,]")) for each in text.replace("−", "-").split())
        assert last - first == pytest.approx(low * share, rel=0.2)


def test_the_command_fits_a_file_and_its_script_gives_the_same_numbers(tmp_path):
    file, regressor, script = (tmp_path / name for name in ("it's.csv", "delta.csv", "fit.py"))
    file.write_bytes(as_csv(mouse(0.2, trials=60, time_step=0.25), without=["outcome_time_s"]))
    command = ["fit", str(file), "--time-step", "0.25", "--format", "json", "--jobs", "1"]
    asked = CliRunner().invoke(main, command)
    assert asked.exit_code == 2
    assert "Set reward_time" in asked.stderr

    outputs = ["--regressor", str(regressor), "--script", str(script)]
    [fitted] = json.loads(CliRunner().invoke(main, [*command, "reward_time=2", *outputs]).stdout)[
        "fits"
    ]
    assert fitted["subject"] == "M1"
    assert fitted["learning_rate"] == pytest.approx(0.2, rel=0.25)
    assert fitted["held_out_r2"] > fitted["baseline_r2"]
    repeated = runpy.run_path(str(script))
    for key in ("learning_rate", "discount_time", "trace_decay", "held_out_r2", "baseline_r2"):
        assert repeated["table"][key][0] == pytest.approx(fitted[key], rel=1e-6)
    written = pd.read_csv(regressor)
    np.testing.assert_allclose(written["outcome_delta"], repeated["regressor"]["outcome_delta"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--time-step", "0"], "time_step"), (["--representation", "x"], "delay-line"), ([], "file")],
)
def test_the_command_names_the_cause_of_bad_input(tmp_path, arguments, cause):
    result = CliRunner().invoke(main, ["fit", str(tmp_path / "absent.csv"), *arguments])
    assert result.exit_code == 2
    assert cause in result.stderr
