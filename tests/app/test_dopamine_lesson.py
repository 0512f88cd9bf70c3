"""Each preset's signature, its named failures, and what is particular to this page."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from dopascope import dopamine
from dopascope.dopamine import measures
from dopascope.dopamine.parameters import EXPERIMENT_LABELS
from dopascope_app import live as frame
from dopascope_app import query
from dopascope_app.figures.frames import at_frame
from dopascope_app.lessons.dopamine import LESSON
from tests.support.live import caption, decode

# Which of each experiment's findings the preset reproduces (+) and misses (-).
VERDICTS = {
    "schultz-1997": "++++",
    "fiorillo-2003": "+++",
    "hollerman-delay-line": "+++-",
    "hollerman-reset": "++-+",
    "hollerman-presence": "---+",
    "hollerman-microstimuli": "+--+",
    "ludvig-2008": "++",
    "waelti-2001": "++",
    "tobler-2003": "+++",
    "tobler-2005": "+-",
    "pan-2005": "+++",
    "amo-2022": "++",
    "kobayashi-exponential": "+--",
    "kobayashi-mixture": "++-",
    "dabney-2020": "+++",
}


def values_of(key, **changes):
    return query.preset_values(LESSON, LESSON.preset(key)) | query.as_texts(changes)


def run_of(key, **changes):
    return dopamine.simulate(query.read(LESSON, values_of(key, **changes)).params)


def marks(run):
    return "".join("+" if each.reproduced else "-" for each in run.verdict.findings)


def curves(panel, name, frame=10**6):
    return [at_frame(each, frame) for each in panel["figure"]["data"] if each.get("name") == name]


@pytest.mark.parametrize("preset", LESSON.presets, ids=lambda preset: preset.key)
def test_each_preset_gets_its_verdict_whatever_the_seed(preset):
    assert {marks(run_of(preset.key, seed=seed)) for seed in range(3)} == {VERDICTS[preset.key]}


@pytest.mark.parametrize(
    ("key", "changes", "verdict"),
    [
        ("schultz-1997", {"learning_rate": 0}, "+---"),
        ("fiorillo-2003", {"negative_scale": 1}, "++-"),
        ("ludvig-2008", {"representation": "delay-line"}, "--"),
        ("waelti-2001", {"design": "2A+ | 100AX+ / 100BY+ | X? / Y?"}, "-+"),
        ("tobler-2003", {"design": "2AX- | 200A+ / 200Y- | 1AX- | A? / X? / Y?"}, "+-+"),
        ("pan-2005", {"learning_rate": 0.1, "trace_decay": 0}, "+--"),
        ("amo-2022", {"learning_rate": 0.02, "trace_decay": 0.9}, "+-"),
        ("kobayashi-mixture", {"discount": 1}, "---"),
        ("dabney-2020", {"population": "single"}, "---"),
    ],
)
def test_a_finding_is_lost_with_what_causes_it(key, changes, verdict):
    assert marks(run_of(key, **changes)) == verdict


def test_the_signatures_have_their_textbook_sizes():
    def at_cue(key):
        return [each.at_cue for each in run_of(key).responses]

    full = 0.98**11  # From the step before the cue to the reward.
    assert_allclose(at_cue("schultz-1997"), [0, full, full], atol=1e-5)
    assert_allclose(at_cue("waelti-2001")[-2:], [0, full / 2], atol=1e-5)
    assert_allclose(at_cue("tobler-2003")[-3:], [full, -full, 0], atol=1e-3)
    assert_allclose(at_cue("fiorillo-2003"), [0, 0.25, 0.5, 0.75, 1], atol=0.07)
    assert_allclose(at_cue("kobayashi-exponential"), 0.9 ** np.array([5, 9, 17, 33]), atol=1e-6)


def test_the_recorded_ramp_grows_as_d_falls_and_is_absent_at_one():
    def ramp(scale):
        run = run_of("fiorillo-2003", negative_scale=scale)
        return run.responses[2].recording[12:15].mean() - run.params.baseline

    assert abs(ramp(1)) < 0.05
    assert 0.5 < ramp(0.5) < ramp(0.17) < ramp(0)


def test_an_explanation_is_dropped_once_it_no_longer_applies():
    answer = LESSON.preset("hollerman-delay-line").answer
    assert "misses it: δ = −1 (it needs > −0.05). The delay line runs on" in answer(
        run_of("hollerman-delay-line")
    )
    assert "model agrees: δ = 0. Findings" in answer(run_of("hollerman-reset"))
    # With no learning X is silent too, but not because it was blocked.
    answer = LESSON.preset("waelti-2001").answer
    assert "A left no error" in answer(run_of("waelti-2001", learning_rate=0.4))
    assert "agrees: δ = 0. Findings" in answer(run_of("waelti-2001", learning_rate=0))


def test_training_is_followed_across_phases(live):
    panels = live(f"dopamine?{query.write({'design': '150A+ | 140A-'})}")["panels"]
    assert "trial 290 with A, δ at the cue is 0." in at_frame(panels["training"]["caption"], 999)
    (cue,) = curves(panels["summary"], "at the cue")
    assert cue["y"][[149, 289]] == pytest.approx([0.98**11, 0], abs=1e-4)


@pytest.mark.parametrize("step", [0.001, 0.07, 0.1, 0.3, 1, 5])
def test_the_api_gives_the_worked_example_at_any_time_step(client, step):
    times = {"time_step": 1, "cue_time": 2, "reward_time": 4, "trial_length": 5}
    values = {key: round(steps * step, 6) for key, steps in times.items()}
    values |= {"design": f"2A+ | A? / A+@{3 * step:g}? | A+", "learning_rate": 0.5, "discount": 0.9}
    body = client.get(f"/api/dopamine?{query.write(values)}").json
    assert_allclose(body["time"], step * np.arange(6))
    by_hand = [
        [0, 0, 0, 0, 1, 0],
        [0, 0, 0, 0.45, 0.5, 0],
        [0, 0, 0.2025, 0.45, -0.75, 0],
        [0, 0, 0.2025, 1.45, -0.75, 0],
        [0, 0, 0.2025, 0.45, 0.25, 0],
    ]
    assert_allclose(body["groups"][0]["delta"], by_hand, atol=1e-15)


def test_amo_pins_the_settings_of_pan():
    pinned = query.read(LESSON, values_of("amo-2022")).pinned
    assert pinned.replace(recording="spikes") == run_of("pan-2005").params


def test_a_row_plays_the_running_mean_and_is_blank_before_its_first_trial(live):
    panel = live("dopamine?focus=recording&averaged_trials=4")["panels"]["recording"]
    delta = dopamine.simulate(dopamine.Parameters()).groups[0].delta
    _, paired, omitted = curves(panel, "δ", frame=20)
    assert_allclose(paired["y"], delta[17:21].mean(axis=0), atol=1e-4)
    assert np.isnan(omitted["y"]).all()
    omitted = curves(panel, "δ")[-1]
    assert omitted["x"][omitted["y"].argmax()] == pytest.approx(1)  # At the cue, not before.


def test_a_long_run_is_thinned_but_ends_on_the_exact_mean(live):
    values = {"design": "2000A+~0.5", "averaged_trials": 7}
    panel = live(f"dopamine?focus=recording&{query.write(values)}")["panels"]["recording"]
    (response,) = dopamine.simulate(dopamine.Parameters(**values)).responses
    assert_allclose(curves(panel, "δ")[0]["y"], response.delta, atol=1e-4)
    rate = curves(panel, "expected spikes/s")[0]["y"][:-1]
    assert_allclose(rate, response.recording, atol=0.01)


def test_the_plots_show_the_runs_own_numbers(live):
    panels = live("dopamine?" + query.write(values_of("dabney-2020")))["panels"]
    found = measures.reversals(run_of("dabney-2020").responses)
    assert_allclose([each["y"][0] for each in curves(panels["summary"], "reversal")], found.points)
    assert_allclose(curves(panels["summary"], "expectile")[0]["y"], found.expectiles)


@pytest.mark.parametrize(("discount", "shown"), [(0.98, "4.95 s"), (1, "∞"), (0, "0 s")])
def test_the_discount_is_shown_in_seconds(live, discount, shown):
    panel = live(f"dopamine?discount={discount}")["panels"]["representation"]
    assert panel["blocks"][0]["parts"][-1]["value"] == shown


def test_divergence_is_explained_on_the_page(live):
    page = live("dopamine?representation=presence&learning_rate=1&trace_decay=1")
    assert "Lower ε below 0.1" in page["warning"]
    assert "diverges" in page["panels"]["findings"]["caption"]


@pytest.mark.parametrize(
    "values",
    [
        {"design": "40000A+"},
        {"design": "60000A+", "time_step": 1},
        {"design": "A+", "time_step": 0.0001},
        {"design": "2000A+", "population": "discounts", "units": 30},
        {
            "design": "ABCDEFGH+",
            "representation": "microstimuli",
            "microstimuli": 1000,
            "trial_length": 99,
        },
        {"design": "30000A+", "representation": "microstimuli", "microstimuli": 300},
        {"design": "9000A+", "representation": "presence", "population": "expectiles", "units": 4},
    ],
)
def test_too_much_work_is_refused(client, values):
    response = client.get(f"/api/dopamine?{query.write(values)}")
    assert response.status_code == 400
    assert "limit" in response.json["error"]


ODD_DESIGNS = [
    "+?",
    "A-",
    "3A+0",
    "A? | 9A+-2 | A?",
    "<b>x</b>: 5B>A+ | A? / X? / Y? ; 4AX+~0.5",
    "9A+@0 / 9B+@1 / 9C+@3",
    "9A+1~0.1@0 / 9B+2~0.5@0 / 9C+3@0",
    "9A+ | A+@0? / A+@3? / +? / A?",
    "90A+1000000 / 9A+0.000001",
    "/".join(f"{cue}+" for cue in "ABCDEFGHIJKLMNOP"),
]


@settings(max_examples=200)
@given(
    st.fixed_dictionaries(
        {
            "design": st.sampled_from(ODD_DESIGNS),
            "experiment": st.sampled_from(list(EXPERIMENT_LABELS)),
            "representation": st.sampled_from(["delay-line", "presence", "microstimuli"]),
            "population": st.sampled_from(["single", "discounts", "expectiles"]),
            "recording": st.sampled_from(["spikes", "photometry"]),
            "learning_rate": st.sampled_from([0, 0.5, 10]),
            "trace_decay": st.sampled_from([0, 1]),
            "cue_time": st.sampled_from([0, 1, 3]),
            "reward_time": st.sampled_from([0, 2, 3]),
            "time_step": st.sampled_from([0.25, 1]),
            "microstimuli": st.sampled_from([1, 6]),
            "baseline": st.sampled_from([0, 100]),
            "cue": st.integers(1, 3),
            "preset": st.sampled_from(list(VERDICTS)),
        }
    )
)
def test_every_summary_copes_with_every_design(values):
    request, clicked = frame.read(LESSON, query.as_texts(values))
    page = decode(frame.render(LESSON, request, clicked))
    for text in (page["answer"] or page["departure"], *(caption(page, n) for n in page["panels"])):
        assert text
        assert "nan" not in text
    assert "<b>x</b>" not in str([panel["figure"] for panel in page["panels"].values()])
