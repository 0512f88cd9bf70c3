"""The model beside a recording, against the literal loop and values worked out by hand."""

import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dopascope.parameters import ParameterError
from dopascope.recordings import (
    AmbiguityError,
    Parameters,
    Recording,
    Setup,
    simulate,
    synthetic,
    with_outcomes,
)
from dopascope.recordings.subject import Subject, binned
from dopascope.representations import CODE_LABELS
from tests.literal.recordings import errors_step_by_step

TIME = np.arange(-5, 40) / 10
BARE = Parameters(kernel_time=0, rise_time=0, lag=0, negative_scale=1, match_gain=False, gain=0.1)


def blank(trials, **labels):
    return Recording.of(TIME, np.zeros((trials, TIME.size)), **labels)


def at(time):
    return int(np.flatnonzero(np.isclose(TIME, time))[0])


def test_errors_follow_the_animals_own_trial_order():
    rng = np.random.default_rng(1)
    cues, rewards = rng.integers(2, size=40), rng.choice([0, 1, 2.5, -1], 40)
    recording = blank(40, condition=np.where(cues, "B", "A"), reward=rewards, reward_time=1)
    run = simulate(BARE.replace(learning_rate=0.3, trace_decay=0.6, discount_time=2), recording)
    literal = errors_step_by_step(cues, rewards, 45, at(0.1), at(1), 0.3, np.exp(-0.05), 0.6)
    np.testing.assert_allclose(run.delta, literal, atol=1e-13)
    np.testing.assert_allclose(run.predicted, literal, atol=1e-13)


@pytest.mark.parametrize("time_step", [0.05, 0.1, 0.25])
@pytest.mark.parametrize("reward_time", [2, 9])
def test_discount_time_keeps_its_meaning_across_bin_sizes(time_step, reward_time):
    params = BARE.replace(time_step=time_step, start="trained", discount_time=4)
    run = simulate(params, blank(3, reward=1, reward_time=reward_time))
    cue = -run.subject.first_bin
    np.testing.assert_allclose(run.delta[:, cue], np.exp(-reward_time / 4))
    np.testing.assert_allclose(np.delete(run.delta, cue, axis=1), 0, atol=1e-14)


@pytest.mark.parametrize("representation", list(CODE_LABELS))
def test_a_trained_animal_has_nothing_left_to_learn(representation):
    params = BARE.replace(representation=representation, start="trained", learning_rate=1e-3)
    recording = blank(300, reward=1, reward_time=2)
    trained = simulate(params, recording).delta
    assert trained[0, at(0)] > 0.3
    assert np.abs(trained[-1] - trained[0]).max() < 0.01


def test_a_trained_presence_cue_has_nothing_to_learn_from_a_reward_just_after_it():
    params = BARE.replace(representation="presence", start="trained", trace_decay=0.2)
    delta = simulate(params.replace(reward_lag=0.05), blank(200, reward=1, reward_time=0.1)).delta
    np.testing.assert_allclose(delta[0], delta[-1], atol=1e-3)


def test_training_is_on_the_first_session_only():
    recording = blank(4, session=[1, 1, 2, 2], reward=[1, 0, 1, 1], reward_time=[1, 1, 3, 3])
    delta = simulate(BARE.replace(start="trained", learning_rate=0), recording).delta
    np.testing.assert_allclose(delta[:, at(1)], [0.5, -0.5, -0.5, -0.5])
    np.testing.assert_allclose(delta[:, at(3)], [0, 0, 1, 1], atol=1e-15)


def test_the_sensor_is_dip_scaling_two_kernels_a_lag_and_a_gain():
    params = Parameters(
        kernel_time=0.4, rise_time=0.15, lag=0.23, negative_scale=0.3, match_gain=False, gain=2
    ).replace(offset=7, learning_rate=0.5)
    run = simulate(params, blank(9, reward=[1] * 8 + [0], reward_time=1))
    expected = np.where(run.delta[-1] < 0, 0.3, 1) * run.delta[-1] / 0.1
    for time in (0.4, 0.15):
        kept = np.exp(-0.1 / time)
        expected = np.convolve(expected, (1 - kept) * kept ** np.arange(45))[:45]
    expected = 7 + 2 * np.interp(TIME - 0.23, TIME, expected, left=0)
    assert run.delta[-1].min() < -0.5
    np.testing.assert_allclose(run.predicted[-1], expected, atol=1e-12)


def test_a_reward_lag_is_shared_between_steps_and_an_uncued_reward_is_never_predicted():
    late = simulate(BARE.replace(reward_lag=0.125), blank(1, reward=1, reward_time=1))
    np.testing.assert_allclose(late.delta[0, at(1) : at(1.4)], [0, 0.75, 0.25, 0])
    for code in CODE_LABELS:
        params = BARE.replace(representation=code, start="trained")
        uncued = simulate(params, blank(20, reward=1, reward_time=0))
        np.testing.assert_allclose(uncued.delta[:, at(0)], 1)


def test_each_subject_gets_its_own_gain():
    first = simulate(Parameters())
    second = simulate(Parameters(mouse=2, learning_rate=0.25))
    assert (first.gain, second.gain) == pytest.approx((4, 1), rel=0.06)
    assert simulate(Parameters(noise=0)).r2 == pytest.approx(1)
    with pytest.raises(ParameterError, match="one subject, got 2"):
        simulate(Parameters(), synthetic())


def test_bins_meet_at_zero_and_skip_what_was_not_recorded():
    signal = [[1, 3, 5, np.nan, 9], [np.nan, np.nan, 1, 2, 3]]
    result = binned(Recording.of([-0.2, -0.1, 0, 0.1, 0.6], signal), 0.2)
    np.testing.assert_array_equal(
        result.signal, [[2, 5, np.nan, np.nan, 9], [np.nan, 1.5, np.nan, np.nan, 3]]
    )


@pytest.mark.parametrize(
    ("conditions", "cues", "count"),
    [
        (["CS+", "CS-"], "named", 2),
        (["cue A", "cue B"], "named", 2),
        (["CS+ reward at 3 s", "CS+ reward moved to 9 s"], "named", 1),
        (["rewarded", "unrewarded", "no reward"], "named", 1),
        (["tone", "omission", "tone_omitted"], "named", 1),
        (["CS+", "CS-"], "one", 1),
        (["rewarded", "omitted"], "each", 2),
    ],
)
def test_which_conditions_share_a_cue_is_stated(conditions, cues, count):
    recording = blank(len(conditions), condition=conditions, reward=1, reward_time=1)
    subject = Subject.of(recording, Setup(cues=cues))
    assert len({kind.cue for kind in subject.kinds}) == count
    assert all(condition in " ".join(subject.notes) for condition in conditions)


def test_a_missing_reward_time_is_asked_for_and_other_gaps_are_stated():
    with pytest.raises(AmbiguityError, match="Set reward_time"):
        simulate(Parameters(), blank(3))
    answered = with_outcomes(blank(3), reward_time=1.5)
    assert answered.reward_time.tolist() == [1.5] * 3
    assert "no outcome as rewarded" in answered.understood[0]
    coded = {"condition": ["A", "B", "B"], "reward_time": [1, 2, np.nan]}
    with pytest.raises(AmbiguityError, match="Which conditions are rewarded"):
        with_outcomes(blank(3, **coded))
    partly = with_outcomes(blank(3, reward=1, **coded))
    assert partly.reward_time.tolist() == [1, 2, 2]
    assert "skip 3" in Subject.of(blank(3, trial=[1, 2, 6], reward_time=1), Setup()).notes[0]


def test_without_outcomes_the_labels_say_which_trials_had_no_reward():
    labels = ["CS+", "CS-", "cs_minus", "CS+ omitted", "no reward", "CS-plus", "physics-1"]
    filled = with_outcomes(blank(7, condition=labels), reward_time=1)
    assert filled.reward.tolist() == [1, 0, 0, 0, 0, 1, 1]
    assert "except in “CS-”, “cs_minus”" in filled.understood[0]


@pytest.mark.parametrize("none", [0, -1, np.nan])
def test_an_omission_dips_however_its_reward_time_is_left_out(none):
    recording = blank(4, reward=[1, 1, 1, 0], reward_time=[1, 1, 1, none])
    delta = simulate(BARE.replace(start="trained", learning_rate=0), recording).delta
    assert delta[-1, at(1)] == pytest.approx(-0.75)


def test_an_unpredicted_reward_among_cued_trials_stays_a_surprise():
    labels = ["predicted"] * 3 + ["unpredicted reward", "unexpected omission"]
    recording = blank(5, condition=labels, reward=[1, 1, 1, 1, 0], reward_time=1)
    run = simulate(BARE.replace(start="trained", learning_rate=0), recording)
    np.testing.assert_allclose(run.delta[:, at(1)], [0.25, 0.25, 0.25, 1, -0.75])
    assert run.delta[3, at(0)] == 0
    assert "“unpredicted reward” has no cue." in run.subject.notes


def test_times_in_the_wrong_unit_are_refused_before_anything_is_built():
    with pytest.raises(ParameterError, match="in seconds"):
        simulate(Parameters(), blank(3, reward_time=3e12))


@settings(max_examples=60)
@given(
    st.builds(
        Parameters,
        representation=st.sampled_from(list(CODE_LABELS)),
        start=st.sampled_from(["naive", "trained"]),
        example=st.sampled_from(["learning", "delayed", "fixed", "noise"]),
        time_step=st.floats(0.03, 10),
        learning_rate=st.floats(0, 10),
        trace_decay=st.floats(0, 1),
        discount_time=st.floats(0.01, 1e6),
        lag=st.floats(-10, 10),
        reward_lag=st.floats(-10, 10),
        trials=st.integers(1, 80),
        noise=st.floats(0, 100),
    )
)
def test_any_parameters_give_finite_numbers(params):
    run = simulate(params)
    json.dumps(run.to_dict(), default=np.ndarray.tolist, allow_nan=False)
    assert len({len(column) for column in run.to_table().values()}) == 1


def test_the_example_is_labelled_seeded_and_light():
    assert simulate(Parameters()).to_dict()["synthetic"] is True
    assert not np.array_equal(synthetic(seed=1).signal, synthetic(seed=2).signal)
    code = (
        "import sys; from dopascope import recordings as r; r.simulate(r.Parameters());"
        "sys.exit(bool({'pandas', 'scipy.optimize', 'flask'} & sys.modules.keys()))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
