"""The theories of continuous time against their authors' code, literal loops and each other."""

import json
import math
import os
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from dopascope import Experience, dopamine, theories
from dopascope.design import expand, parse, parse_seconds
from dopascope.experience.continuous import Clock
from dopascope.theories import belief_state
from dopascope.theories.microstimuli import Microstimuli
from tests.literal import rivals as literal

CONTINUOUS = ("compound", "context", "microstimuli", "belief", "anccr", "anccr-2026")


def experience_of(design, seed=0, gap="exp 4", step=0.2):
    schedule = expand(parse(design), seed)[0]
    return Clock(parse_seconds(gap), time_step=step).timetable(schedule, seed=seed).experience


def listed(experience):
    names = [experience.names[kind] for kind in experience.kind]
    return list(zip(experience.time.tolist(), names, experience.size.tolist(), strict=True))


@pytest.fixture(scope="module")
def reference():
    path = Path(os.environ.get("DOPASCOPE_TEST_REFERENCE", ""))
    if not path.is_file():
        pytest.skip("DOPASCOPE_TEST_REFERENCE does not name the outputs of the authors' code")
    return json.loads(path.read_text())


def test_anccr_gives_a_worked_example():
    events = [(t + at, name, size) for t in (0.5, 20.5, 40.5) for at, name, size in PAIR]
    theory = theories.ANCCR(
        memory_time=10,
        learning_rate=0.5,
        size_rate=0.5,
        baseline_ratio=0.1,
        threshold=0.3,
        time_step=1,
    )
    expected = [0, 0.25, 0.109836, 0.389319, 0.295745, 0.309338]
    assert_allclose(theory.run(Experience.of(events)).at_events, expected, atol=1e-6)


PAIR = ((0, "A", 0), (1, "reward", 1))


@pytest.mark.parametrize("number", range(3))
def test_anccr_equals_its_authors_code(reference, number, monkeypatch):
    case = reference["anccr"]["cases"][number]
    given, experience = case["parameters"], Experience.of(case["events"])
    clamps = np.full(len(experience.time), np.nan)
    for event, level in case.get("clamps", []):
        clamps[event] = level
    monkeypatch.setattr(
        theories.anccr, "reward_interval", lambda _: 0 * experience.time + given["T"]
    )
    signals = theories.ANCCR(
        memory_ratio=1,
        learning_rate=given["alpha"],
        baseline_ratio=given["k"],
        size_rate=given["alpha_r"],
        prospective_weight=given["w"],
        threshold=given["theta"],
    ).run(replace(experience, laser_clamps=clamps))
    assert_allclose(signals.at_events, case["outputs"]["dopamine"], rtol=0, atol=1e-9)
    net = signals.inside["contingency"].values
    theirs = np.array(case["outputs"]["net_contingency_with_reward"])[:, : net.shape[1]]
    assert_allclose(net, theirs, rtol=0, atol=1e-9)


@pytest.mark.parametrize("number", range(2))
def test_belief_state_td_equals_its_authors_code(reference, number, monkeypatch):
    case = reference["belief"]["cases"][number]
    model, steps = np.array(case["model"]), case["steps"] + 1
    experience = replace(Experience.of(case["events"]), length=0.2 * case["steps"])
    step = np.append(experience.step_of(0.2), steps)
    seen, lag = np.append(experience.kind + 1, 0), np.diff(step, prepend=0)
    padded = np.concatenate([model, np.zeros((steps, 3, 2))])
    theirs = belief_state.Likelihoods(
        step=step,
        if_open=padded[lag, seen],
        if_waiting=model[0, seen],
        silence_if_waiting=np.full(len(step), model[0, 0, 0]),
        silence_if_open=model[None, 1:, 0, 1].copy(),
        row=0 * step,
        has_cue=seen == 1,
    )
    monkeypatch.setattr(belief_state, "count", lambda *_: theirs)
    signals = theories.BeliefState(discount_time=-0.2 / math.log(0.98)).run(experience)
    belief = signals.inside["belief"].values[1:, 0]
    assert_allclose(belief, case["outputs"]["belief_open"], rtol=0, atol=1e-9)
    assert_allclose(signals.delta_in_time[0, 1:], case["outputs"]["delta"], rtol=0, atol=1e-9)


TYPES = [
    *["A+", "A-", "A+~0.6@0.6..2", "B>A+2~0.7", "AB+", "+", "B-", "C+-1@3", "A+@1 +0.5~0.5@2.4"],
    *["A+[laser =0.4]", "B[laser =0]>A-", "B@0 C@0.4+[laser -0.5]"],
]
blocks = st.builds("{}{}".format, st.integers(2, 12), st.sampled_from(TYPES))
phases = st.builds(
    "!{}{}".format,
    st.lists(blocks, min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", ", gap 0..1", ", every exp 2", ", gap 12, background every exp 5"]),
)
designs = st.lists(phases, min_size=1, max_size=2).map("|".join).map("8A+ | {}".format)


def on_steps(experience):
    """What is seen and paid on each step, and the lasers."""
    steps = experience.steps(0.2)
    seen, rewards, added, clamped = [set() for _ in range(steps)], np.zeros(steps), {}, {}
    for i, (step, (_, name, size)) in enumerate(
        zip(experience.step_of(0.2), listed(experience), strict=True)
    ):
        seen[step] |= {name} - {"omission"}
        rewards[step] += size
        if experience.laser_adds is not None:
            added[step] = added.get(step, 0) + experience.laser_adds[i]
        if experience.laser_clamps is not None and not np.isnan(experience.laser_clamps[i]):
            clamped[step] = max(clamped.get(step, -9), experience.laser_clamps[i])
    return seen, rewards, added, clamped


def literal_beliefs(experience, seen):
    step, steps = experience.step_of(0.2), len(seen)
    is_open, phases = [False] * steps, [None] * steps
    noticed = experience.kind <= len(experience.cues)
    for trial in range(len(experience.phase)):
        own = step[noticed & (experience.trial == trial)]
        if own.size:
            is_open[own[0] : own[-1]] = [True] * (own[-1] - own[0])
    # A step is in the phase of the next event that is seen, and that in its next trial's.
    phase = experience.phase[-1]
    for event in reversed(range(len(step))):
        if experience.trial[event] >= 0:
            phase = experience.phase[experience.trial[event]]
        if noticed[event]:
            until = step[event] + 1 if phases[0] is not None else steps
            phases[:until] = [phase] * until
    return literal.beliefs(seen, is_open, phases)


@pytest.mark.parametrize("key", CONTINUOUS[:4])
@settings(max_examples=20, deadline=None)
@given(design=designs, seed=st.integers(0, 99), trace=st.sampled_from([0, 1.5]))
def test_each_td_theory_equals_the_step_by_step_loop(key, design, seed, trace):
    experience = experience_of(design, seed)
    seen, rewards, added, clamped = on_steps(experience)
    names = list(experience.names[:-1])
    features, own = {
        "compound": lambda: (literal.compound(seen, names, 16), {"line_time": 3}),
        "context": lambda: (literal.context(seen, names, 15), {"line_time": 3}),
        "microstimuli": lambda: (
            literal.microstimuli(seen, names, 5, 0.08, math.exp(-0.2 / 0.5)),
            {"count": 5, "memory_time": 0.5},
        ),
        "belief": lambda: (
            literal.belief_features(seen, names, 16, literal_beliefs(experience, seen)),
            {"line_time": 3},
        ),
    }[key]()
    theory = theories.named(key)(learning_rate=0.05, discount_time=3, trace_time=trace, **own)
    rule = 0.05, math.exp(-0.2 / 3), math.exp(-0.2 / trace) if trace else 0
    expected = literal.td(features, rewards, *rule, added, clamped)
    assert_allclose(theory.run(experience).delta_in_time[0], expected, rtol=0, atol=1e-10)


@settings(max_examples=40, deadline=None)
@given(design=designs, seed=st.integers(0, 99), ratio=st.sampled_from([0.002, 0.05, 2]))
def test_anccr_equals_the_event_by_event_loop(design, seed, ratio):
    experience = experience_of(design, seed)
    apart = np.cumsum(np.random.default_rng(seed).uniform(0, 0.03, len(experience.time)))
    experience = replace(experience, time=experience.time + apart)
    lasers = [None if np.isnan(each) else each for each in theories.anccr._laser(experience)]
    events = [(*event, laser) for event, laser in zip(listed(experience), lasers, strict=True)]
    theory = theories.ANCCR(memory_time=4, learning_rate=0.5, baseline_ratio=ratio, threshold=0.3)
    expected = literal.anccr(events, 4, 0.5, 0.5 * ratio, 0.2, 0.5, 0.3, 1, 1e-3, 0.2)
    assert_allclose(theory.run(experience).at_events, expected, rtol=1e-7, atol=1e-9)


def test_anccr_2026_is_the_same_rule_with_rates_set_by_the_time_between_rewards():
    experience = experience_of("60A+, gap 99")
    rate = 1 - (1 - 4e-5) ** (100 / 0.2)
    events = [(*event, None) for event in listed(experience)]
    expected = literal.anccr(events, 50, rate, 4e-5, 1, 0.5, 0.4, 0.8, 1e-6, 0.2)
    assert_allclose(theories.ANCCR2026().run(experience).at_events, expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize(("lines_end", "reset"), [("event", True), ("never", False)])
def test_with_isolated_trials_td_in_continuous_time_is_the_dopamine_lesson(lines_end, reset):
    """Trials are isolated once the gaps outlast the lines, and the context has no value."""
    design = "40A+@{0}/20AB+2@{0}/10B- | 5A+@{1}/5A-"
    params = dopamine.Parameters(
        design=design.format(2, 1.5), reset_on_reward=reset, trace_decay=0, trial_length=4
    )
    theory = theories.Context(
        learning_rate=0.3,
        discount_time=params.learner.discount_time,
        time_step=0.1,
        line_time=3.1,
        lines_end=lines_end,
        context_salience=0,
    )
    # The lesson's δ(t) is on the step before the cue, so its reward is a step further from it.
    experience = experience_of(design.format(1.1, 0.6), gap="8", step=0.1)
    onsets = experience.step_of(0.1)[np.diff(experience.trial, prepend=-1) > 0]
    delta = theory.run(experience).delta_in_time[0, onsets[:, None] + np.arange(-9, 32)]
    assert_allclose(delta, dopamine.simulate(params).groups[0].delta, rtol=0, atol=1e-12)


@pytest.mark.parametrize(("key", "delay"), [("context", 12), ("compound", 100), ("belief", 100)])
def test_a_line_reaches_a_late_reward_unless_it_is_given_a_length(key, delay):
    experience = experience_of(f"300A+@{delay}, gap exp 300")
    usual, short = (
        theories.named(key)(line_time=line, discount_time=1).run(experience).at_events[-1]
        for line in (None, delay - 2)
    )
    assert abs(usual) < 0.01
    assert short > 0.5  # A last tap that stays on predicts a part.


@pytest.mark.parametrize("key", CONTINUOUS)
def test_a_probe_teaches_nothing_and_shows_what_was_learned(key):
    experience = experience_of("600A+, gap exp 30 | 30A?, gap 300")
    responses = theories.named(key)().run(experience).at_events[experience.is_cue]
    assert responses[-1] > 0.3
    assert_allclose(responses[-28:], responses[-1], atol=0.01)


@pytest.mark.parametrize("key", CONTINUOUS)
@pytest.mark.parametrize("events", [[(0, "A", 0)], [(0, "omission", 0)], [(3, "reward", 2)] * 2])
def test_the_smallest_experiences_run(key, events):
    assert np.isfinite(theories.named(key)().run(Experience.of(events)).at_events).all()


@pytest.mark.parametrize("key", CONTINUOUS)
def test_a_laser_shows_where_no_reward_was_ever_due(key):
    dopamine = theories.named(key)().run(experience_of("5A-[laser =0.7]")).at_events
    assert_allclose(dopamine[1::2], 0.7)


def test_isolated_trials_are_refused_by_name():
    isolated = Experience.of_trials([[]], np.array([0]), 1.0)
    with pytest.raises(ValueError, match="ANCCR 2022 needs the time between trials"):
        theories.ANCCR().run(isolated)


@pytest.mark.parametrize("key", CONTINUOUS[:4])
def test_earlier_runs_on_an_experience_change_no_later_one(key):
    design, kind = "!12A+~0.8@1..3/6B-, background every exp 9", theories.registered()[key]
    shared = experience_of(design)
    line = {"memory_time" if key == "microstimuli" else "line_time": 1}
    for values in ({}, {}, {"discount_time": 2}, {"trace_time": 1}, line, line, {"time_step": 0.1}):
        again, fresh = (kind(**values).run(each) for each in (shared, experience_of(design)))
        np.testing.assert_array_equal(again.delta_in_time, fresh.delta_in_time)


def test_an_experience_that_is_edited_between_runs_is_read_anew():
    experience, theory = Experience.of([(1, "tone", 0), (2, "reward", 1)]), Microstimuli(count=2)
    assert [theory.run(experience).at_events[1] for _ in range(3)] == [1, 1, 1]
    experience.size[1] = 5
    assert theory.run(experience).at_events[1] == 5


def test_a_few_events_keep_no_large_table_of_features_alive():
    experience = Experience.of([(1, "tone", 0), (600, "reward", 1)])
    theory = Microstimuli(count=200)
    theory.run(experience)
    tracemalloc.start()
    theory.run(experience)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 100_000
