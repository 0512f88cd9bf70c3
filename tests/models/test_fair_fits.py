"""Drift is not called learning, labels change no verdict, and any theory can be ranked."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from dopascope import theories
from dopascope.inference import GroupTest
from dopascope.parameters import ParameterError
from dopascope.recordings import Model, Ranking, Recording, Setup, fit, simulate, timeline
from dopascope.recordings.fitting import design
from dopascope.recordings.fitting.assessment import Baseline, assess, folds
from dopascope.recordings.fitting.contenders import Contender, Responder
from dopascope.recordings.fitting.nuisance import Nuisance, free_gains
from dopascope.recordings.fitting.regression import Regression
from dopascope.recordings.fitting.scan import Scan
from dopascope.recordings.session import Session
from dopascope.recordings.subject import Subject
from tests.literal.recordings import mouse
from tests.support import calibration
from tests.support.calibration import (
    DRIFTS,
    PREPARATIONS,
    RIVALS,
    SETUP,
    TIME,
    delay_line_fit,
    prepared,
)


def responding(cue, outcome, noise=0.04, **labels):
    """Responses of these sizes, trial by trial, at 0 and 2 s."""
    bumps = [(at <= TIME) * np.exp(-(TIME - at) / 0.3) for at in (0, 2)]
    signal = np.outer(cue, bumps[0]) + np.outer(outcome, bumps[1])
    signal += noise * np.random.default_rng(0).standard_normal(signal.shape)
    return Recording.of(TIME, signal, reward_time=2, **labels)


@pytest.mark.parametrize(
    "gain",
    [np.linspace(1, 0.4, 100), np.linspace(1, 0.15, 60), 0.5 + 0.5 * 0.9 ** np.arange(80)],
    ids=["fading", "nearly gone", "bleaching"],
)
@pytest.mark.parametrize("noise", [0.001, 0.1])
def test_responses_that_only_fade_are_not_learning(gain, noise):
    assert delay_line_fit(responding(0.4 * gain, gain, noise, reward=1)).finding == "no-learning"


@pytest.mark.parametrize("rewarded", [0, 20])
def test_extinction_is_learning_from_a_trained_start(rewarded):
    left = np.append(np.ones(rewarded), 0.9 ** np.arange(40))
    paid = np.arange(left.size) < rewarded
    recording = responding(2 * left, -left * ~paid, reward=paid)
    assert simulate(Model(start="trained"), recording).warning is None
    result = delay_line_fit(recording)
    assert (result.finding, result.start) == ("better", "trained")
    assert result.theory.learning_rate == pytest.approx(0.1, abs=0.015)


def test_ten_trials_are_too_few_to_tell():
    [result] = fit(mouse(0.3, trials=10), SETUP).fits
    assert result.verdict.startswith("Too few trials to tell")


@pytest.mark.parametrize("label", ["{cue} {stage}", "{stage}_{cue}", "{stage}"])
def test_labels_that_name_the_stage_of_training_change_nothing(label):
    plain = mouse(0.15, trials=90)
    if "cue" not in label:
        plain = plain.take(plain.condition == "CS+")
    stages = np.array(["early", "middle", "late"])[np.arange(plain.trials) * 3 // plain.trials]
    labels = [label.format(cue=c, stage=s) for c, s in zip(plain.condition, stages, strict=True)]
    first, second = map(delay_line_fit, (plain, replace(plain, condition=np.array(labels))))
    assert first.finding == second.finding == "better"
    assert first.held_out_r2 == pytest.approx(second.held_out_r2, abs=1e-6)


def test_slight_learning_is_found_among_the_gains_of_many_days():
    recording = mouse(0.05, trials=240, noise=0.5)
    assert delay_line_fit(replace(recording, session=np.arange(240) // 20)).finding == "better"


def test_a_slice_of_the_calibration():
    cases = [(drift, seed) for drift in DRIFTS for seed in range(2)]
    nulls = [delay_line_fit(calibration.without_learning(*case)).finding for case in cases]
    assert np.mean(np.equal(nulls, "better")) <= 0.05
    mice = [calibration.with_learning(*case) for case in cases]
    fits = [(delay_line_fit(recording), truth) for recording, truth in mice]
    assert np.mean([fitted.finding == "better" for fitted, _ in fits]) >= 0.8
    assert np.mean([list(calibration.covered(*each).values()) for each in fits]) >= 0.85


@pytest.mark.parametrize(("seed", "key"), list(enumerate(RIVALS)))
def test_a_slice_of_the_rivals_calibration(seed, key):
    recording = calibration.without_learning_on_a_clock(DRIFTS[seed], seed)
    assert not calibration.claims(prepared(recording, PREPARATIONS[-seed]), [key])[key]


@pytest.mark.parametrize(("seed", "key"), [(0, "belief"), (2, "compound")])
def test_trials_scaled_by_a_baseline_that_the_file_lacks_are_not_learning(seed, key):
    recording = calibration.without_learning_on_a_clock(DRIFTS[seed // 2], seed)
    assert not calibration.claims(prepared(recording, "z-scored by earlier samples"), [key])[key]


def test_a_response_that_resampling_moves_ahead_of_its_event_is_not_learning():
    recording = calibration.without_learning_on_a_clock("growing", 103)
    early = prepared(recording, "z-scored whole, then interpolated")
    assert not calibration.claims(early, ["shared"])["shared"]


def test_gains_are_free_where_a_trials_own_df_over_f_shrinks_it_after_a_reward():
    recording = calibration.without_learning_on_a_clock("flat", 103)
    raw, divided = (Subject.of(prepared(recording, how), SETUP) for how in ("raw", "dF/F of 100%"))
    assert not divided.has_uneven_noise
    assert free_gains(divided).mean() > 0.9
    assert not free_gains(raw).any()


def test_gains_are_free_near_another_event_in_a_table_with_uneven_noise():
    # Rewards come 2 s into a trial, whose window runs from −1 to 5 s.
    onset = np.add.outer(100 * np.arange(8), [0, 12, 26, 60, 64.0]).ravel()
    even = responding(np.ones(40), np.ones(40), reward=1, onset=onset)
    table = replace(even, signal=even.signal * np.geomspace(1, 5, 40)[:, None])
    assert free_gains(Subject.of(table, SETUP)).tolist() == [False, True, False, True, True] * 8
    trace = Session("all", "all", onset, onset, None, onset, np.full(40, "on"), 0 * onset)
    for other in (even, replace(table, sessions=(trace,)), replace(table, onset=np.nan * onset)):
        assert not free_gains(Subject.of(other, SETUP)).any()


@pytest.mark.parametrize(("key", "seed"), [("belief", 0), ("anccr", 0)])
def test_a_rival_finds_its_own_learning(key, seed):
    theory = theories.named(key)(**calibration.GENERATORS[key])
    assert calibration.claims(calibration.made_by(theory, seed, noises=[0.05]), [key])[key]


def test_a_stepwise_theory_finds_its_own_learning_in_noisy_mice():
    theory = theories.ANCCR(**calibration.GENERATORS["anccr"])
    # A fold's single best step finds it in none of these, and the mean of its steps in all.
    mice = [calibration.made_by(theory, seed) for seed in (4, 5, 11)]
    assert any(calibration.claims(each, ["anccr"])["anccr"] for each in mice)


def test_no_fold_of_a_stepwise_theory_is_chosen_by_its_held_out_trials():
    recording = prepared(calibration.without_learning_on_a_clock("flat", 0), "raw")
    baseline = Baseline.of(Subject.of(recording, SETUP))
    responder = Responder(baseline.subject, Contender.of("anccr", SETUP))
    dealt = folds(baseline.subject)
    rest = Regression(baseline.nuisance, dealt >= 0, baseline.point.drift).solve(None)
    spoiled = replace(rest, residual=np.where(dealt[:, None], 1, -30) * rest.residual)
    scans = [Scan(responder, each, dealt) for each in (rest, spoiled)]
    like = next(scans[0].guesses())
    assert scans[0].is_stepwise
    np.testing.assert_array_equal(*(scan.climbed(like, fold=0)[0].position for scan in scans))


@pytest.mark.parametrize("curve", [lambda r: r**2 / 8, lambda r: (r - 2).clip(0)])
def test_a_fixed_response_that_curves_with_the_rewards_size_is_not_learning(curve):
    reward = np.random.default_rng(0).uniform(0.1, 4, 100).round(2)
    recording = responding(np.ones(100), curve(reward), reward=reward)
    assert delay_line_fit(recording).finding == "no-learning"


def test_a_users_theory_is_fitted_and_wins_on_its_own_data():
    class Gloomy(theories.TrialRule):
        rate: float = theories.parameter(0.5, "Rate", about="", bounds=(0, 1))

        def learn(self, state, x, r, v):
            state.w += self.rate * np.where(r < v, 2, 0.5) * x * (r - v)

    try:
        recording = calibration.made_by(Gloomy(rate=0.3), seed=1)
        result = fit(recording, SETUP, theories=["Rescorla-Wagner", Gloomy])
    finally:
        theories.unregister("gloomy")
    [fitted] = result.fits
    assert fitted.ranking.leaders == ("gloomy",)
    assert fitted.theories["gloomy"].theory.rate == pytest.approx(0.3, rel=0.15)
    assert "at their recorded times" in fitted.notes[-1]
    assert set(result.theory_table()["theory"]) >= {"gloomy", "shared", "trial-presence"}
    with pytest.raises(ParameterError, match="anccr"):
        fit(recording, theories=["ancr"])


def test_theories_meet_the_real_times_and_the_rewards_between_trials():
    times, names = np.array([10, 12, 21, 40, 42.0]), np.array(["on", "reward"])[[0, 1, 1, 0, 1]]
    session = Session("all", "all", times, times, None, times, names, 1.0 * (names == "reward"))
    recording = responding([1, 1], [1, 1], reward=1, onset=[10, 40], sessions=(session,))
    experience, _ = timeline.continuous(Subject.of(recording, SETUP))
    np.testing.assert_allclose(experience.time - experience.time[0], times - 10)
    assert experience.trial.tolist() == [0, 0, -1, 1, 1]


def with_tails(decay, due):
    """Fixed responses to close rewards, through a sensor that takes `decay` seconds."""
    rng = np.random.default_rng(0)
    onset = np.cumsum(6 * due + rng.integers(8, 40, 100)) / 5
    since = (onset[:, None, None] + TIME[:, None] - onset).round(6) - due
    reward = rng.choice([0, 1, 1] if due else [1, 3], onset.size)
    signal = np.where(since >= 0, np.exp(-np.abs(since) / decay), 0) @ reward
    signal += 0.03 * rng.standard_normal(signal.shape)
    return Recording.of(TIME, signal, reward=reward, reward_time=due, onset=onset)


@pytest.mark.parametrize(
    ("decay", "due", "how", "key"),
    [
        (1.2, 0, "raw", "shared"),
        (4, 0, "raw", "anccr"),
        (2, 2, "raw", "shared"),
        (2, 2, "baseline subtracted", "microstimuli"),
        (4, 0, "z-scored by baseline", "microstimuli"),
        (1.2, 0, "z-scored whole", "anccr"),
    ],
)
def test_the_tail_of_an_earlier_response_is_not_learning(decay, due, how, key):
    baseline = Baseline.of(Subject.of(prepared(with_tails(decay, due), how), SETUP))
    assert baseline.r2(baseline.residuals) > 0.97
    assert assess(baseline, Contender.of(key, SETUP), sharpen=False)[0].finding == "no-learning"


def test_whatever_was_subtracted_from_each_trial_changes_nothing():
    plain = mouse(0.15, trials=60)
    plain.signal[3, :7] = np.nan
    levels = np.random.default_rng(0).normal(0, 5, (plain.trials, 1))
    first, second = map(delay_line_fit, (plain, replace(plain, signal=plain.signal - levels)))
    assert first.held_out_r2 == pytest.approx(second.held_out_r2, abs=1e-6)
    assert first.theory.learning_rate == pytest.approx(second.theory.learning_rate, rel=1e-4)


@pytest.mark.parametrize("how", PREPARATIONS)
def test_z_scores_of_single_trials_are_recognised(how):
    subject = Subject.of(prepared(mouse(0.15, trials=30), how), Setup(time_step=0.5))
    assert subject.is_scaled_by_trial == how.startswith("z-scored")


def test_learning_is_found_in_z_scored_trials():
    [result] = fit(prepared(mouse(0.15, trials=80), "z-scored by baseline"), SETUP).fits
    assert result.finding == "better"
    assert result.model.learning_rate == pytest.approx(0.15, rel=0.25)
    assert "z-scored" in result.notes[-1]


@pytest.mark.parametrize("most_dense", [0, 400], ids=["iterated", "direct"])
@pytest.mark.parametrize("gaps", [False, True])
def test_the_regression_is_least_squares_with_two_more_terms_for_each_trial(
    most_dense, gaps, monkeypatch
):
    monkeypatch.setattr(design, "_MOST_DENSE_WEIGHTS", most_dense)
    recording, rng = mouse(0.15, trials=16), np.random.default_rng(0)
    recording.signal[gaps & (rng.random(recording.signal.shape) < 0.1)] = np.nan
    nuisance = Nuisance.of(Subject.of(recording, SETUP))
    drift, used = rng.normal(0, 0.3, nuisance.prior.size), np.arange(16) % 4 > 0
    response, gain = rng.normal(nuisance.signal), np.repeat(nuisance.gain(drift), TIME.size)
    own = np.kron(np.eye(16), np.column_stack([TIME**0, np.exp(-TIME / 2)]))
    evoked = gain[:, None] * np.column_stack([nuisance.events.toarray(), response.ravel()])
    seen, weights = (nuisance.recorded & used[:, None]).ravel(), nuisance.events.shape[1]
    terms = np.hstack([evoked, own])[seen]
    shrinking = np.sqrt(design.SHRINKAGE) * np.eye(weights, terms.shape[1])
    target = np.append(nuisance.signal.ravel()[seen], np.zeros(weights))
    expected = np.linalg.lstsq(np.vstack([terms, shrinking]), target)[0][weights]
    assert Regression(nuisance, used, drift).solve(response).size == pytest.approx(expected, 1e-5)


def test_across_animals_a_ranking_says_what_it_cannot_tell_apart():
    def across(**gains):
        titles = {key: key for key in (*gains, "baseline")}
        rows = [dict(zip(gains, row, strict=True)) for row in zip(*gains.values(), strict=True)]
        return Ranking.across([Ranking(row, (), tuple(gains), titles) for row in rows])

    ranking = across(a=[5, 6, 7, 6], b=[6, 5, 6, 6], c=[1, 1, 3, 2])
    assert ranking.verdict == "a scores best, but the data cannot tell it from: b."
    assert "baseline" in across(a=[1, -1, 2, 0], b=[0, 0, -1, 0]).leaders


def test_the_group_test_is_scipys():
    values = np.random.default_rng(0).normal(0.5, 1, 9)
    test, expected = GroupTest.of(np.append(values, np.nan)), stats.ttest_1samp(values, 0)
    found = [test.t, test.p, test.low, test.high]
    assert found == pytest.approx([*expected, *expected.confidence_interval()])
