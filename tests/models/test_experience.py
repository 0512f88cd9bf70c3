from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from dopascope import Experience, theories
from dopascope.design import expand, parse
from dopascope.experience import NO_TRIAL, Timing

TIMING = Timing(cue_time=1, cue_gap=0.5, reward_time=1.5, trial_length=3)
PAIRED = [(0.5, "A", 0), (1, "reward", 1), (30.5, "A", 0), (31, "reward", 1)]
RULE = theories.RescorlaWagner(learning_rate=0.2)


def isolated(design):
    (schedule,) = expand(parse(design))
    return TIMING.experience(schedule)


def met(experience):
    rows, turn = experience.met
    names = np.take(experience.names, experience.kind[rows])
    return list(zip(turn.tolist(), experience.time[rows].tolist(), names.tolist(), strict=True))


def test_a_design_is_put_in_time():
    assert met(isolated("B>A+ | A?")) == [
        (0, 0.5, "B"),
        (0, 1, "A"),
        (0, 1.5, "reward"),
        (1, 1, "A"),
        (1, 1.5, "omission"),
    ]


@pytest.mark.parametrize("training", ["1B+@2.5/9B+@2", "9B+@2/1B+@2.5", "5B+@2.5/5B+@2/9C+@3"])
def test_a_reward_is_due_when_training_most_often_has_it(training):
    assert met(isolated(f"{training} | B?"))[-1][1:] == (2, "omission")


def test_trials_end_at_an_outcome_or_a_silence():
    events = [(0, "A", 0), (1, "B", 0), (2, "omission", 0), (3, "A", 0), (20, "reward", 2)]
    experience = Experience.of(events)
    assert experience.trial.tolist() == [0, 0, 0, 1, 2]
    assert experience.present.tolist() == [[1, 1, 0], [1, 0, 0]]
    assert Experience.of(events, trials=[0, 0, 0, 1, 1]).reward.tolist() == [0, 2]


def test_a_time_on_a_step_stays_on_it():
    experience = Experience.of([(step / 10, "A", 0) for step in range(1000)])
    assert experience.step_of(0.1).tolist() == list(range(1000))


@pytest.mark.parametrize(
    ("events", "told"),
    [
        ([], "at least one"),
        ([(2, "A", 0), (1, "B", 0)], "event 2 at 1 s follows one at 2 s"),
        ([("A", 1, 0)], r"event 1 should be \(seconds, name, size\)"),
        ([(0, "Reward", 1)], "only an event named 'reward' pays"),
        ([(0, "reward")], "reward's size"),
        ([(np.nan, "A", 0)], "finite time"),
        ([(-1, "A", 0)], "0 s or more"),
    ],
)
def test_bad_events_are_named(events, told):
    with pytest.raises(ValueError, match=told):
        Experience.of(events)


@pytest.mark.parametrize("key", theories.registered(theories.TrialTheory))
def test_trial_by_trial_theories_do_not_notice_the_time_between_trials(key):
    theory = theories.named(key)()
    apart = isolated("9A+/9AB- | 3B>A+")
    rows, turn = apart.met
    events = [
        (30 * n + time, name, apart.size[row])
        for row, (n, time, name) in zip(rows, met(apart), strict=True)
    ]
    found = theory.run(Experience.of(events, trials=turn))
    assert_allclose(found.at_events, theory.run(apart).at_events, atol=1e-12)


@pytest.mark.parametrize("key", theories.registered())
@pytest.mark.parametrize("events", [PAIRED, PAIRED[1::2], PAIRED[::2]], ids=["both", "r", "cue"])
def test_every_theory_runs_on_any_events_and_describes_itself(key, events):
    theory = theories.named(key)()
    dopamine = theory.run(Experience.of(events)).at_events
    assert dopamine.shape == (len(events),)
    assert np.isfinite(dopamine).all()
    assert theory.about
    assert theory.equation
    assert theory.citation
    assert theory.search_ranges()


def test_a_reward_outside_any_trial_surprises_and_teaches_nothing():
    events = [*PAIRED[:2], (9, "reward", 3), *PAIRED[2:]]
    found = RULE.run(Experience.of(events, trials=[0, 0, NO_TRIAL, 1, 1]))
    assert_allclose(found.at_events, [0, 1, 3, 0.2, 0.8])


def test_a_laser_at_the_outcome_changes_what_a_rule_learns():
    paired = Experience.of(PAIRED)
    added = replace(paired, laser_adds=np.array([0, 0.5, 0.1, 0]))
    assert_allclose(RULE.run(added).at_events, [0, 1.5, 0.4, 0.7])
    clamped = replace(paired, laser_clamps=np.array([np.nan, -1, 0, np.nan]))
    assert_allclose(RULE.run(clamped).at_events, [0, -1, 0, 1.2])
