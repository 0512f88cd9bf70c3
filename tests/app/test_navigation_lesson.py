import numpy as np
import pytest

from dopascope import navigation
from dopascope_app import query, words
from dopascope_app.figures.frames import at_frame
from dopascope_app.lessons.navigation import LESSON


def traces(response, panel, frame):
    return at_frame(response["panels"][panel]["figure"]["data"], frame)


@pytest.mark.parametrize(
    ("address", "changes"),
    [
        ("click=world,2.3,0.8", {"walls": "c2-c4"}),
        ("click=world,2,3", {"walls": "c3"}),
        ("walls=c3&click=world,2,2", {"walls": ""}),
        ("place=goal&click=world,2,2", {"goal": "c3", "walls": "c4"}),
        ("place=start&click=world,0,0", {"start": "a1", "walls": "c3-c4"}),
        ("place=goal&move_after=5&click=world,4,4", {"new_goal": "e5", "walls": "c3-c4"}),
        ("click=world,3,2", {}),
        ("place=goal&click=world,0,3", {}),
        ("click=world,4.51,0", {}),
        ("world=pool&trials=1&click=world,-0.204,0.9", {"platform_x": "-0.2", "platform_y": "0.6"}),
        (
            "world=pool&trials=2&move_after=1&click=world,0.2,0.3",
            {"platform_x": "-0.2", "platform_y": "-0.3"},
        ),
    ],
)
def test_a_click_changes_the_world(live, address, changes):
    assert live(f"navigation?{address}")["clicked"] == changes


def test_a_walled_off_goal_gets_a_message_everywhere(live, client):
    assert "No path leads" in live("navigation?walls=c1-c5")["warning"]
    data = client.get("/api/navigation?walls=c1-c5&trials=2").json
    assert data["shortest"] == [None, None]
    assert "No path leads" in data["warning"]
    header, row, *_ = client.get("/api/navigation.csv?walls=c1-c5&trials=2").text.splitlines()
    assert dict(zip(header.split(","), row.split(","), strict=True))["shortest"] == ""


def test_each_frame_shows_that_trial_of_the_example(live):
    response = live("navigation")
    example = navigation.simulate(navigation.Parameters()).learners["actor_critic"].example
    for frame in (0, 7, 19):
        value_map, _ = (t for t in traces(response, "world", frame) if t["type"] == "heatmap")
        np.testing.assert_allclose(value_map["z"], example.value[frame], atol=1e-4)
        _, errors = traces(response, "errors", frame)
        np.testing.assert_allclose(errors["y"], example.teaching[frame], atol=1e-6)


@pytest.mark.parametrize("address", ["move_after=15", "world=pool&runs=1&trials=12"])
def test_the_rule_adds_up_on_every_trial(live, address):
    (rule,) = live(f"navigation?{address}")["panels"]["errors"]["blocks"]
    for frame in range(25):
        terms = at_frame(rule["parts"], frame)[::2]
        delta, reward, discount, following, value = (term["value"] for term in terms)
        assert delta == pytest.approx(reward + discount * following - value, abs=1e-6)


def preset_run(key):
    values = query.preset_values(LESSON, LESSON.preset(key))
    return navigation.simulate(query.read(LESSON, values).params)


def test_the_presets_show_what_they_ask_about():
    first = preset_run("first-reward").learners["actor_critic"]
    assert first.reached[0, 0]
    misled = preset_run("misleading-smell").learners
    assert (
        misled["arp_smell"].steps[:, -4:].mean() > 3 * misled["actor_critic"].steps[:, -4:].mean()
    )
    moved = preset_run("the-goal-moves").learners["actor_critic"].steps.mean(axis=0)
    assert moved[15] > 3 * max(moved[14], moved[-1])
    swims = preset_run("water-maze").learners["actor_critic"].steps.mean(axis=0)
    assert swims[0] > 5 * swims[-4:].mean()


@pytest.mark.parametrize(
    "changes",
    [
        {"trials": 1, "runs": 1, "step_limit": 1},
        {"walls": "c1-c5", "trials": 3, "move_after": 2},
        {"move_after": 9, "trials": 3, "learning_rate": 0},
        {"world": "pool", "trials": 2, "runs": 1, "move_after": 1},
    ],
)
def test_every_answer_holds_for_other_parameters(changes):
    for preset in LESSON.presets:
        values = {k: v for k, v in preset.values.items() if k not in LESSON.view.model_fields}
        run = navigation.simulate(navigation.Parameters(**values | changes))
        said = words.of_preset(preset, run)
        answer = said.answer or said.departure
        assert answer.endswith(".")
        assert "nan" not in answer


@pytest.mark.parametrize(
    "address",
    [
        "step_limit=1000000",
        "runs=1000&step_limit=400",
        "runs=1000&trials=500&step_limit=1",
        "size=20&trials=500",
        "world=pool&time_step=0.01",
        "world=pool&runs=1000",
    ],
)
def test_too_much_work_is_refused(client, address):
    response = client.get(f"/api/navigation?{address}")
    assert response.status_code == 400
    assert "the limit here is" in response.json["error"]
