"""The step-through panel against the literal loop, and the matrices against matrix algebra."""

import random

import numpy as np
import pytest
from numpy.testing import assert_allclose

import dopascope
from dopascope import td
from dopascope.parameters import ParameterError
from dopascope_app import query
from dopascope_app.figures.frames import at_frame
from tests.literal.td import every_step


def random_params(seed):
    rng = random.Random(seed)
    start = rng.randint(0, 12)
    return td.Parameters(
        trial_length=16,
        time_step=1,
        stimulus_time=rng.randint(0, start),
        reward_start=start,
        reward_end=start + rng.randint(0, 4),
        stimulus_amplitude=rng.choice([1, 1, 0.7, -1.2, 0]),
        reward_total=rng.choice([2, -1]),
        reward_probability=rng.choice([1, 0.6]),
        learning_rate=rng.uniform(0.1, 0.7),
        discount=rng.choice([1, 0.9, 0]),
        trace_decay=rng.choice([0, 0, 0.8, 1]),
        trials=6,
        seed=seed,
    )


@pytest.mark.parametrize("seed", range(40))
def test_every_step_of_every_trial_is_the_literal_loops(seed):
    run = td.simulate(random_params(seed))
    for trial, literal in enumerate(every_step(run.params, run.rewarded), start=1):
        assert_allclose(run.weights[trial - 1], literal["weights"][0], atol=1e-13)
        steps = run.step_through(trial)
        for name, table in literal.items():
            ours, expected = getattr(steps, name), table[run.params.active]
            if table.ndim == 2:
                assert not expected[:, len(steps.lag) :].any()
                expected = expected[:, : len(steps.lag)]
            assert_allclose(ours, expected, atol=1e-13, err_msg=name)


@pytest.mark.parametrize("seed", range(12))
def test_the_panel_shows_the_literal_loops_numbers(live, seed):
    params = random_params(seed)
    literal = every_step(params, td.simulate(params).rewarded)[3]
    response = live(f"td?{query.write(params)}&focus=mechanism&stepped_trial=4")
    steps = range(params.steps)[params.active]
    assert response["timeline"]["frames"] == len(steps)
    for frame, t in enumerate(steps):
        panel = at_frame(response["panels"]["mechanism"], frame)
        now = {name: table[t] for name, table in literal.items()}
        bars = {each.get("name"): each["y"] for each in panel["figure"]["data"]}
        for name, key in (("w", "weights"), ("change", "change")):
            assert_allclose(bars[name], now[key][: len(bars[name])], atol=1e-4)
        shown = [[term["value"] for term in f["parts"] if "value" in term] for f in panel["blocks"]]
        lag = max(t - params.cue_step, 0)
        old, change, cue = (now[key][lag] for key in ("weights", "change", "features"))
        reward, value, ahead = now["reward"], now["value"], params.discount * now["next_value"]
        to_come = sum(params.discount**k * r for k, r in enumerate(literal["reward"][t:]))
        expected = [
            [now["delta"], reward, params.discount, now["next_value"], value],
            [old + change, old, params.learning_rate, now["delta"], cue],
            [(to_come - value) ** 2 / 2, to_come, value],
            [(to_come - value) * cue, to_come, value, cue],
            [to_come, reward, ahead, reward + ahead],
        ]
        assert_allclose(np.concatenate(shown), np.concatenate(expected), atol=1e-6)


@pytest.mark.parametrize("settings", [{}, {"discount": 0.9, "trace_decay": 0.6}])
def test_the_matrices_turn_the_reward_into_the_run(live, settings):
    params = td.Parameters(**settings)
    run, since_cue = td.simulate(params), slice(params.cue_step, params.active.stop)
    panel = live(f"td?{query.write(params)}&focus=matrices")["panels"]["matrices"]
    reward = params.reward()[since_cue]
    for done in (0, 1, 24, 99):
        one, power, limit, learned = (t["z"] for t in at_frame(panel["figure"], done)["data"])
        assert_allclose(power, np.linalg.matrix_power(one, done), atol=1e-4)
        assert_allclose(
            limit, np.linalg.inv(np.eye(25) - params.discount * np.eye(25, k=1)), 0, 1e-4
        )
        assert_allclose(power @ reward, run.delta[done, since_cue], atol=1e-4)
        assert_allclose(learned @ reward, run.value[done, since_cue], atol=1e-4)


@pytest.mark.parametrize(
    ("settings", "why"),
    [("stimulus_time=240", "comes after the reward"), ("time_step=0.1", "takes 1,202 steps")],
)
def test_a_trial_that_cannot_be_stepped_through_says_why(live, settings, why):
    response = live(f"td?{settings}&focus=mechanism")
    assert why in response["panels"]["mechanism"]["caption"]
    assert response["timeline"] is None


def test_weights_are_in_the_api_and_cost_the_dashboard_nothing(client, live, monkeypatch):
    weights = client.get("/api/td?stimulus_amplitude=2&learning_rate=0.2&trials=200").json[
        "weights"
    ]
    assert weights[-1][0] == pytest.approx(1)
    monkeypatch.delattr(td.Run, "weights")
    monkeypatch.delattr(td.Run, "step_through")
    assert len(live("td?trials=17")["panels"]) == 4


def test_python_draws_a_step_and_refuses_a_trial_outside_the_run():
    run = td.simulate(td.Parameters())
    figure = dopascope.plot(run, "mechanism", 18, stepped_trial=3)
    assert "Trial 3" in figure.layout.title.text
    assert "w(80)" in [label.text for label in figure.layout.annotations]
    with pytest.raises(ParameterError, match="from 1 to 100, got 101"):
        run.step_through(101)
