import numpy as np
import pytest
from numpy.testing import assert_allclose

from dopascope import td
from dopascope_app.figures.frames import at_frame

PULSE = "time_step=1&reward_total=1&reward_start={0}&reward_end={0}"


def named(panel, name, frame):
    return [t for t in at_frame(panel["figure"], frame)["data"] if t.get("name") == name]


def test_the_cue_is_part_of_the_set_up_and_nothing_that_training_changes_is(live):
    figure = live("td?focus=traces&omit=90")["panels"]["traces"]["figure"]
    given = [figure["data"][i].get("name") for i in figure["layout"]["meta"]["given"]["traces"]]
    assert list(filter(None, given)) == ["u", "u", "r", "v", "Δv", "δ"]


def test_only_the_panel_in_focus_is_drawn(live):
    assert list(live("td")["panels"]) == ["surface", "traces", "dopamine", "analytic"]
    assert list(live("td?focus=traces")["panels"]) == ["traces"]
    assert live("td?focus=heatmap")["panels"]["surface"]["name"] == "heatmap"


@pytest.mark.parametrize("plot", ["surface", "heatmap"])
def test_bursts_line_up_with_their_markers_in_every_plot(live, plot):
    panels = live(f"td?{PULSE.format(20)}&trial_length=30&stimulus_time=10&plot={plot}")["panels"]
    surface = panels["surface"]["figure"]["data"][0]
    assert surface["x"][surface["z"][-1].argmax()] == 10
    # The reward's own error is complete one step after it comes.
    assert surface["x"][surface["z"][0].argmax()] == 21
    curves = [
        named(panels["traces"], "δ", 99)[1],
        named(panels["dopamine"], "δ", 99)[1],
        named(panels["dopamine"], "spikes/s", 99)[1],
        named(panels["analytic"], "closed form", 99)[1],
    ]
    assert [curve["x"][np.argmax(curve["y"])] for curve in curves] == [10] * 4


def test_thinning_keeps_both_narrow_peaks(live):
    address = f"td?{PULSE.format(203)}&trial_length=299&stimulus_time=101&trials=2000&focus=surface"
    surface = live(address)["panels"]["surface"]["figure"]["data"][0]
    assert surface["z"].size < 20_000
    assert surface["z"][0].max() == pytest.approx(1, abs=1e-4)
    assert surface["z"][-1].max() == pytest.approx(1, abs=1e-4)


def test_thinning_keeps_a_dip_on_one_trial(live):
    address = f"td?{PULSE.format(203)}&trials=2000&omit=1501&focus=surface"
    assert live(address)["panels"]["surface"]["figure"]["data"][0]["z"].min() < -0.999


def test_the_rule_shows_the_numbers_of_the_selected_trial(live):
    run = td.simulate(td.Parameters(discount=0.9))
    (rule,) = at_frame(live("td?discount=0.9&time=190")["panels"]["traces"]["blocks"], 4)
    delta, reward, discount, following, now = (part["value"] for part in rule["parts"][::2])
    assert delta == pytest.approx(run.delta[4, 38], rel=1e-6)
    assert delta == pytest.approx(reward + discount * following - now, abs=1e-6)


def test_a_click_on_the_traces_chooses_the_time(live):
    assert live("td?click=traces,151.2,0")["clicked"] == {"time": "145"}


def test_the_three_cases_are_probes_of_the_selected_trial(live):
    panel = live("td?omit=90&focus=dopamine")["panels"]["dopamine"]
    reward = td.Parameters().reward()
    unpredicted, predicted, omitted = (curve["y"] for curve in named(panel, "δ", 89))
    assert_allclose(unpredicted, reward, atol=1e-6)
    assert_allclose(predicted[20:], 0, atol=1e-3)
    assert_allclose(omitted[20:], -reward[20:], atol=1e-3)
    assert_allclose(named(panel, "δ", 0)[1]["y"], reward, atol=1e-4)
    surprised, calm, paused = (np.mean(c["y"][39:44]) for c in named(panel, "spikes/s", 89))
    assert surprised > 3 * calm > 6 * paused


def test_punishment_keeps_its_dips_in_view(live):
    scene = live("td?reward_total=-2")["panels"]["surface"]["figure"]["layout"]["scene"]
    assert scene["zaxis"]["range"][0] <= -2


@pytest.mark.parametrize(
    ("rate", "regime"),
    [
        (0, "nothing is learned"),
        (0.4, "converges smoothly"),
        (1.5, "swings to and fro"),
        (9, "never converges"),
    ],
)
def test_the_regime_is_named_and_divergence_is_explained(live, rate, regime):
    response = live(f"td?learning_rate={rate}&trials=500")
    assert regime in response["panels"]["analytic"]["caption"]
    assert bool(response["warning"]) == (rate > 1)
    heights = response["panels"]["surface"]["figure"]["data"][0]["z"]
    assert np.isfinite(heights).all()
    assert heights[0].max() > 0.01 * heights.max()


def test_random_reward_is_compared_with_a_labelled_expectation(live):
    assert "expectation" in live("td?reward_probability=0.5")["panels"]["analytic"]["caption"]


@pytest.mark.parametrize("omit", [(), (250,), (300,)])
@pytest.mark.parametrize("rate", [0, 0.9])
def test_the_player_has_every_trial_of_a_run_that_settles(live, rate, omit):
    run = td.simulate(td.Parameters(learning_rate=rate, trials=300, omit=omit))
    address = f"td?learning_rate={rate}&trials=300&omit={','.join(map(str, omit))}&focus=traces"
    panel = live(address)["panels"]["traces"]
    for name, table in (("δ", run.delta), ("v", run.value)):
        drawn = [named(panel, name, frame)[1]["y"] for frame in range(300)]
        assert_allclose(drawn, table, atol=1e-4)
