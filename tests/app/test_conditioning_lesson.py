import csv
import io
from urllib.parse import urlencode

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dopascope.conditioning import Parameters
from dopascope.design import parse
from dopascope_app import query
from dopascope_app.figures.frames import at_frame
from dopascope_app.lessons.conditioning import LESSON
from tests.support.effort import little_work


def address(suffix="", **values):
    return f"conditioning{suffix}?{urlencode(values)}"


def preset(name, **changes):
    return address(**query.preset_values(LESSON, LESSON.preset(name)) | changes)


def test_the_api_gives_each_groups_weights_from_the_start(client):
    body = client.get("/api/" + address(design="10A+ | 10AB+", learning_rate=0.2)).json
    (group,) = body["groups"]
    assert group["name"] == "Group 1"
    assert group["weights"]["B"][:11] == [0] * 11
    assert group["weights"]["B"][20] == pytest.approx(0.053362, abs=5e-7)


@pytest.mark.parametrize("design", ["10A(US", "0A+", "999999999A+", "10A%20", "10A+"])
def test_a_wrong_design_in_a_link_is_pointed_at(client, design):
    response = client.get(f"/api/conditioning?design={design}")
    assert response.status_code == 400
    assert response.json["error"].startswith("design: at character")
    assert response.json["error"].endswith("^")


@pytest.mark.parametrize(
    "values",
    [
        {"design": "900000A+"},
        {"design": "A+~0.5", "runs": 10**6},
        {"design": "4000ABCDEFGH+"},
        {"design": "200A+@15", "reward_probability": 0.5, "runs": 5000, "model": "td"},
        {"design": "99ABCDEFGHIJ+~.5@9", "runs": 1000, "compare": "td"},
        {"design": "!500AB+@15/500A-", "model": "td", "runs": 400},
    ],
)
def test_too_much_work_is_refused_quickly(client, values):
    with little_work():
        response = client.get("/api/" + address(**values))
    assert "the limit here is" in response.json["error"]


def test_the_table_shows_phases_and_keeps_its_columns(client):
    def rows(runs):
        text = client.get("/api/" + address(".csv", design="2A+~0.5 | 3A-", runs=runs)).text
        return list(csv.DictReader(io.StringIO(text)))

    few, many = rows(2), rows(20)
    assert list(few[0]) == list(many[0])
    assert [(row["phase"], row["runs"]) for row in many] == [("1", "20")] * 2 + [("2", "20")] * 3


def test_every_scoreboard_cell_links_to_a_run_with_the_same_verdict(live):
    (table,) = live(address(focus="scoreboard"))["panels"]["scoreboard"]["blocks"]
    assert len(table["rows"]) == len(LESSON.presets)
    for _, *cells in table["rows"]:
        for title, cell in zip(table["header"][1:], cells, strict=True):
            if not cell["query"]:
                assert "1 or 0" in cell["hint"]
                continue
            verdict = "agrees" if cell["tone"] == "good" else "misses it"
            assert f"{title} {verdict}" in live(f"conditioning?{cell['query']}")["answer"]


def test_an_answer_follows_the_sliders_and_the_design(live):
    assert "agrees (B: blocking 0.053, control 0.497)" in live(preset("blocking"))["answer"]
    assert "misses it" in live(preset("blocking", learning_rate=0))["answer"]
    rewritten = live(preset("blocking", design="5A+"))
    assert rewritten["question"] == rewritten["answer"] == ""
    assert rewritten["departure"] == "Changed from “Blocking”: Design 5A+."


def test_the_api_counts_probes_as_trials_that_change_nothing(client):
    body = client.get("/api/" + address(design="A? | 2A+ | A+? | A-", learning_rate=0.5)).json
    assert body["groups"][0]["weights"] == {"A": [0, 0, 0.5, 0.75, 0.75, 0.375]}


def test_the_closed_form_lies_on_the_curve(live):
    figure = live(address(design="20A+ | 20A-"))["panels"]["weights"]["figure"]
    lines = at_frame(figure["data"], 39)
    (dashed,) = (each for each in lines if each["line"].get("dash") == "dash")
    (simulated,) = (each for each in lines if each.get("name") == "A")
    np.testing.assert_allclose(dashed["y"], simulated["y"], atol=1e-6)
    assert dashed["y"][20] == pytest.approx(1 - 0.95**20)


@pytest.mark.parametrize(
    ("model", "expected"),
    [("shared", [0.8, 1, 0.2, 0.16]), ("separate", [1, 1, 0, 0.2])],
)
def test_the_worked_rule_has_the_trials_numbers(live, model, expected):
    panel = live(address(design="A+ | AB+ | B?", model=model, learning_rate=0.2))["panels"]
    for frame in (1, 2):  # A probe keeps the last trial that taught something.
        (formula,) = at_frame(panel["weights"]["blocks"], frame)
        shown, *numbers = (part["value"] for part in formula["parts"] if isinstance(part, dict))
        assert shown == "AB"
        assert numbers == pytest.approx(expected)


def test_the_surface_is_offered_for_td_with_bursts_at_their_cues(live):
    assert "surface" not in live(address())["available"]
    panel = live(preset("second-order", model="shared", compare="td", focus="heatmap"))["panels"]
    heatmap = panel["surface"]["figure"]["data"][0]
    (at_b,) = np.flatnonzero(np.isclose(heatmap["x"], 0.5))
    assert heatmap["z"][:, at_b].max() == pytest.approx(0.58746, abs=1e-4)


blocks = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "2", "150"]),
    st.sampled_from(["", "A", "AB", "C>B>A"]),
    st.sampled_from(["+", "-", "-?", "+?", "+0", "+-1000000", "+~0.5", "+@0", "+@3"]),
)
phases = st.builds(
    "{}{}".format,
    st.sampled_from(["", "!"]),
    st.lists(blocks, min_size=1, max_size=2).map("/".join),
)
groups = st.lists(phases, min_size=1, max_size=3).map("||".join)


@settings(max_examples=60)
@given(
    groups=st.lists(groups, min_size=1, max_size=4),
    models=st.tuples(*[st.sampled_from(list(Parameters.offered()))] * 2),
    rate=st.sampled_from([0, 0.3, 1.5, 10]),
    salience=st.sampled_from(["", "A:100,B:0"]),
    amount=st.sampled_from([1, 0, -1e6, 1e-320]),
    group=st.integers(1, 5),
)
def test_any_design_can_be_drawn(live, client, groups, models, rate, salience, amount, group):
    values = {
        "design": ";".join([*groups, "A?"]),
        **dict(zip(("model", "compare"), models, strict=True)),
        "learning_rate": rate,
        "salience": salience,
        "reward_amount": amount,
        "runs": 3,
    }
    chosen = [theory() for key, theory in Parameters.offered().items() if key in models]
    written = [t.amount or 0 for each in parse(values["design"]).groups for t in each.types]
    if any(theory.refusal(written) for theory in chosen):
        assert "another rule" in client.get("/api/" + address(**values)).json["error"]
        return
    for focus in ("", "surface"):
        panels = live(address(**values, group=group, focus=focus))["panels"].values()
        assert all(each["caption"] and "nan" not in each["caption"] for each in panels)
    assert "null," not in client.get("/api/" + address(**values)).text.replace('":null', "")
