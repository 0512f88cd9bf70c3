"""The sweep panel, address and command."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import dopascope
from dopascope import conditioning, td
from dopascope_app import course, live, query
from dopascope_app.cli import main
from tests.support.live import decode

LESSONS = course.load()
each_lesson = pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)


def swept(slug, text):
    """The response for the sweep panel, drawn in this process."""
    lesson = LESSONS[slug]
    response = decode(live.render(lesson, *live.read(lesson, query.split(f"focus=sweep&{text}"))))
    return response | response["panels"].get("sweep", {})


@each_lesson
def test_every_preset_has_finite_measures(lesson):
    for preset in lesson.presets:
        params = query.read(lesson, query.preset_values(lesson, preset)).params
        measures = lesson.simulate(params).measures()
        assert measures
        assert all(type(value) is float and np.isfinite(value) for value in measures.values())


@each_lesson
def test_the_curve_has_the_numbers_of_the_package_and_is_never_on_the_dashboard(lesson):
    panel = swept(lesson.slug, "")
    curve, key = panel["figure"]["data"][0], next(iter(panel["choices"]["sweep"]))
    at = np.flatnonzero(np.isfinite(np.array(curve["y"], float)))[1]
    value = float(f"{curve['x'][at]:.6g}")
    table = dopascope.sweep(lesson.parameters(), **{key: [value]})
    assert curve["y"][at] == pytest.approx(table.iloc[0, 1], rel=1e-5)
    assert panel["heavy"]
    dashboard = decode(live.render(lesson, query.read(lesson, {}), {}))
    assert "sweep" in set(dashboard["available"]) - set(dashboard["panels"])


def test_a_map_equals_the_closed_form():
    panel = swept("conditioning", "design=5A%2B&sweep=reward_amount&sweep_by=learning_rate")
    cells = panel["figure"]["data"][0]
    amounts, rates = (np.convolve(cells[side], [0.5, 0.5], "valid") for side in "xy")
    np.testing.assert_allclose(cells["z"], np.outer(1 - (1 - rates) ** 5, amounts), atol=1e-4)


@pytest.mark.parametrize(
    ("text", "opened"),
    [
        ("click=sweep,0.301,9", {"learning_rate": "0.3"}),
        ("sweep=model&click=sweep,-3,0", {"model": "separate"}),
        (
            "sweep_by=reward_amount&click=sweep,0.49,-0.98",
            {"learning_rate": "0.5", "reward_amount": "-1"},
        ),
    ],
)
def test_a_click_opens_the_nearest_run(text, opened):
    response = swept("conditioning", text)
    assert response["clicked"] == {**opened, "focus": ""}
    assert "weights" in response["panels"]


def test_runs_that_diverge_or_are_invalid_are_left_out_and_counted():
    panel = swept("td", "")
    assert np.nanmax(panel["figure"]["data"][0]["y"]) < 5
    assert "left out with a warning). Learning diverges" in panel["caption"]
    assert "left out as invalid" in swept("td", "sweep=reward_end")["caption"]


def test_a_large_run_gets_fewer_points_and_then_none():
    small, large = (len(swept("bees", f"runs={n}")["figure"]["data"][0]["x"]) for n in (10, 5000))
    assert small > large
    assert "too large" in swept("td", "trials=50000&time_step=20&sweep_by=discount")["caption"]


def test_the_address_and_the_command_give_the_table_of_the_package(client):
    settings = ["learning_rate=0.1,0.3", "discount=0.9..1:3", "omit=5,6", "omit=7", "trials=60"]
    expected = dopascope.sweep(
        td.Parameters(trials=60),
        learning_rate=[0.1, 0.3],
        discount=[0.9, 0.95, 1],
        omit=["5,6", "7"],
    ).assign(omit=["5,6", "7"] * 6)
    printed = CliRunner().invoke(main, ["sweep", "td", *settings]).stdout
    assert client.get(f"/api/td/sweep.csv?{'&'.join(settings)}").text == printed
    table = pd.read_csv(io.StringIO(printed), float_precision="round_trip")
    pd.testing.assert_frame_equal(table[list(expected)], expected, check_exact=True)
    assert set(table.trials) == {60}


def test_the_command_takes_a_link_and_several_processes():
    link = "http://localhost/conditioning?preset=blocking&model=td&focus=tests"
    arguments = ["sweep", link, "model=shared,separate", "--format", "json", "--jobs", "2"]
    result = json.loads(CliRunner().invoke(main, arguments).stdout)
    run = conditioning.simulate(conditioning.Parameters(**result["params"], model="separate"))
    assert result["rows"][1] == {"model": "separate", **run.measures()}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("trials=5", "several values"),
        ("discount=0.5,7", "discount: "),
        ("discount=a..b", "LOW..HIGH:COUNT"),
        ("discount=0..inf", "LOW..HIGH:COUNT"),
        ("discount=0..1:999999999", "count from 2"),
        ("discount=0..1:900&seed=1..900:900", "810,000 runs"),
        ("discount=0..1:900&trials=15000", "times the work"),
        ("trials=5,900000", "the limit here"),
        ("discont=1&discont=2", "did you mean discount"),
    ],
)
def test_a_bad_or_large_sweep_is_refused_with_its_cause(client, text, cause):
    response = client.get(f"/api/td/sweep?{text}")
    assert response.status_code == 400
    assert cause in response.json["error"]
