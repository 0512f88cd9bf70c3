"""The fit finds what is there, and claims nothing that is not."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from dopascope.parameters import ParameterError
from dopascope.recordings import Recording, Setup, fit, read, simulate, synthetic
from dopascope.recordings.fitting.assessment import Baseline, folds
from dopascope.recordings.subject import Subject
from tests.literal.recordings import mouse
from tests.support.calibration import delay_line_fit
from tests.support.recordings import public

SETUP = Setup(time_step=0.2)


def first_mouse(example, **more):
    recording = synthetic(example, **more)
    return recording.take(recording.subject == recording.subjects[0])


@pytest.fixture(scope="module")
def learned():
    return fit(mouse(0.15, trials=120), SETUP)


def test_it_recovers_learning_made_by_the_literal_loop_and_beats_the_baseline(learned):
    [result] = learned.fits
    assert result.model.learning_rate == pytest.approx(0.15, rel=0.25)
    assert result.intervals["learning_rate"].low < 0.15 < result.intervals["learning_rate"].high
    assert result.intervals["trace_decay"].low < 0.8 < result.intervals["trace_decay"].high
    assert result.model.start == "naive"
    assert result.held_out_r2 > result.baseline_r2 + 0.05
    assert result.finding == "better"
    assert "learning_rate" not in result.undetermined
    assert max(result.r2_by_representation, key=result.r2_by_representation.get) == "delay-line"


def test_the_table_and_regressor_hold_the_fitted_model(learned):
    table, regressor = learned.to_table(), learned.regressor()
    assert table["learning_rate_low"] < table["learning_rate"] < table["learning_rate_high"]
    assert table["delay_line_r2"] == table["held_out_r2"]
    run = simulate(learned.fits[0].model, learned.recording)
    np.testing.assert_array_equal(regressor["cue_delta"], run.delta[:, 5])
    first = np.flatnonzero(regressor["reward"])[0]
    assert regressor["outcome_delta"][first] == pytest.approx(1)
    omitted = (regressor["condition"] == "CS+") & (regressor["reward"] == 0)
    assert regressor["outcome_delta"][omitted][-1] < -0.4


@pytest.mark.parametrize(
    ("learning_rate", "trace_decay", "drawn"),
    [(0.05, 0, 0), (0.4, 0, 1), (0.04, 0.9, 1), (0.3, 0.5, 0)],
)
def test_the_fit_recovers_slow_and_fast_learners(learning_rate, trace_decay, drawn):
    fitted = delay_line_fit(mouse(learning_rate, trace_decay, drawn=drawn, seed=3))
    assert fitted.theory.learning_rate == pytest.approx(learning_rate, rel=0.25)


def test_without_noise_the_fit_is_exact_in_any_units():
    recording = first_mouse("delayed", noise=0, trials=60)
    tiny = replace(recording, signal=recording.signal * 1e-6)
    model = fit(tiny).fits[0].model
    assert model.start == "trained"
    found = [model.learning_rate, model.trace_decay, model.discount_time, model.negative_scale]
    assert [*found, model.gain] == pytest.approx([0.1, 0.9, 6, 0.5, 4e-6], rel=0.01)


def test_on_pure_noise_it_claims_nothing():
    [result] = fit(first_mouse("noise", trials=60), SETUP).fits
    assert result.finding == "nothing"
    assert max(result.r2_by_representation.values()) < 0.005
    assert result.baseline_r2 < 0
    assert set(result.undetermined) == {"learning_rate", "trace_decay", "discount_time", "start"}
    assert "do not determine" in result.verdict


def test_responses_that_never_change_are_not_called_learning():
    fitted = fit(first_mouse("fixed", trials=60), SETUP)
    [result] = fitted.fits
    assert set(fitted.regressor()["finding"]) == {"no-learning"}
    assert result.held_out_r2 > 0.3
    assert result.finding == "no-learning"
    assert "learning_rate" in result.undetermined


def test_intervals_narrow_with_the_noise():
    def width(noise):
        return np.ptp(
            delay_line_fit(mouse(0.15, noise=noise, trials=80)).intervals["learning_rate"]
        )

    assert 2 < width(0.4) / width(0.1) < 8


def test_a_held_out_trial_is_predicted_from_the_others():
    recording = mouse(0.2, trials=40)
    dealt = folds(Subject.of(recording, SETUP))
    assert np.bincount(dealt).tolist() == [10] * 4
    bump = 50 * np.outer(dealt == 0, np.arange(30) == 25)
    spoiled = replace(recording, signal=recording.signal + bump)
    residuals = Baseline.of(Subject.of(spoiled, SETUP)).residuals * spoiled.signal.std()
    np.testing.assert_allclose(residuals[dealt == 0, 25], 50, atol=3)


@pytest.mark.parametrize("delays", [4, 12])
def test_the_baseline_follows_rewards_whose_time_varies(delays):
    time, due = np.arange(-5, 25) / 5, np.resize(1 + np.arange(delays) / 5, 72)
    signal = 2.0 * np.isclose(time, 0.2) + 3 * np.isclose(time, due[:, None] + 0.4)
    subject = Subject.of(Recording.of(time, signal, reward=1, reward_time=due), SETUP)
    np.testing.assert_allclose(Baseline.of(subject).residuals, 0, atol=0.02)


def uncued(trials=12):
    rng, time = np.random.default_rng(0), np.arange(-3, 10) / 5
    signal = (time >= 0) * np.exp(-time) + 0.1 * rng.standard_normal((trials, time.size))
    signal[2], signal[5, 4] = np.nan, np.nan
    return Recording.of(time, signal, subject=["a"] * 10 + ["b"] * (trials - 10), reward_time=0)


def test_an_executor_changes_nothing_and_progress_reaches_the_end():
    heard = []
    alone = fit(uncued(), SETUP)
    with ThreadPoolExecutor(2) as pool:
        shared = fit(uncued(), SETUP, executor=pool, progress=heard.append)
    assert shared.to_dict() == alone.to_dict()
    assert [step.done for step in heard] == list(range(heard[0].total + 1))
    assert "“b” has under 8 recorded trials, so it is not fitted." in alone.left_out
    assert "learning_rate" in alone.fits[0].undetermined


def test_raising_from_progress_cancels_the_jobs_that_wait():
    submitted = []

    class Watched(ThreadPoolExecutor):
        def submit(self, job):
            submitted.append(super().submit(job))
            return submitted[-1]

    def stop(progress):
        if progress.done:
            raise KeyboardInterrupt

    many = replace(mouse(0.2, trials=400), subject=np.repeat(list("abcdefghij"), 40))
    with Watched(1) as pool, pytest.raises(KeyboardInterrupt):
        fit(many, SETUP, executor=pool, progress=stop)
    assert sum(future.cancelled() for future in submitted) > len(submitted) / 2


def test_too_little_data_is_refused_with_its_cause():
    with pytest.raises(ParameterError, match="never changes"):
        fit(Recording.of(np.arange(5), np.ones((20, 5)), reward_time=1))
    with pytest.raises(ParameterError, match="under 3 time steps"):
        fit(mouse(0.2, trials=10), Setup(time_step=10))


def test_in_a_real_mouse_the_result_is_as_the_docs_say():
    recording = read(public("trained_and_delayed.csv"))
    [result] = fit(recording.take(recording.subject == "HJ-FP-F2"), SETUP).fits
    assert result.finding == "no-learning"
    assert result.baseline_r2 == pytest.approx(0.75, abs=0.02)


def test_a_theory_that_cannot_learn_from_the_trials_gains_nothing_in_real_mice():
    for each in fit(read(public("unpredicted_reward.csv")), SETUP).fits:
        assert each.held_out_r2 == pytest.approx(each.baseline_r2, abs=0.001)
