import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from dopascope.experience import REWARD, Event, Experience
from dopascope.features import Features
from dopascope.representations import Representation
from dopascope.td_learning import Episodes, learn, overlap
from dopascope.trial_maps import worth_mapping
from tests.literal.dopamine import learn_asymmetrically
from tests.literal.td import learn_step_by_step

shares = st.sampled_from([0.0, 1.0]) | st.floats(0, 1)
seeds = st.integers(0, 2**32 - 1)
layouts = st.sampled_from(["delay lines", "taps that recur", "dense"])


def random_episodes(rng, steps, layout, kinds=3):
    """The episodes, and the same as (x, r, learns) for a literal loop."""
    x = np.zeros((kinds, steps, 3 * steps))
    if layout == "dense":
        x = rng.normal(size=x.shape) / steps
        features = Features.dense(x)
    else:
        for kind, cue in np.ndindex(kinds, 3):
            onset = rng.integers(steps)
            lags = np.arange(rng.integers(steps - onset + 1))
            taps = lags if layout == "delay lines" else lags // 2
            x[kind, onset + lags, cue * steps + taps] = rng.uniform(-1, 1)
        step, first = np.nonzero(flat := x.reshape(kinds * steps, -1))
        features = Features.of(x.shape, step, first, flat[step, first])
    reward, learns = rng.normal(size=(kinds, steps)), rng.random(kinds) < 0.8
    return Episodes(features, reward, learns[:, None]), list(zip(x, reward, learns, strict=True))


def encode(code, *events, length):
    return Representation(code).episodes(Experience.of_trials([events], [0], length), time_step=1)


@given(seeds, st.integers(1, 12), layouts, shares, shares)
def test_equals_the_loop_for_any_features(seed, steps, layout, discount, trace_decay):
    rng = np.random.default_rng(seed)
    episodes, trials = random_episodes(rng, steps, layout)
    order, rule = rng.integers(3, size=12), (rng.uniform(0, 0.2), discount, trace_decay)
    found = learn(episodes, order, *rule)
    expected = learn_step_by_step([trials[kind] for kind in order], *rule)
    for ours, theirs in zip((found.delta, found.value, found.weights), expected, strict=True):
        assert_allclose(ours[0], theirs, rtol=0, atol=1e-10)
    assert_array_equal(episodes.features.matrix(2), trials[2][0])


@given(seeds, layouts)
def test_learners_that_differ_in_everything_learn_as_each_would_alone(seed, layout):
    rng = np.random.default_rng(seed)
    episodes, trials = random_episodes(rng, 6, layout)
    orders, (rate, discount, decay, tau) = rng.integers(3, size=(4, 9)), rng.random((4, 4))
    found = learn(episodes, orders, rate / 10, discount, decay, optimism=tau)
    for at, order in enumerate(orders):
        good, bad = rate[at] / 5 * tau[at], rate[at] / 5 * (1 - tau[at])
        met = [trials[kind] for kind in order]
        delta, _ = learn_asymmetrically(met, good, bad, discount[at], decay[at])
        assert_allclose(found.delta[at], delta, atol=1e-12)


@pytest.mark.parametrize("trace_decay", [0, 0.9])
def test_long_runs_of_few_kinds_of_trial_equal_the_loop(trace_decay):
    rng = np.random.default_rng(0)
    x, reward = rng.normal(size=(4, 100, 30)) / 30, rng.normal(size=(4, 100))
    learns = np.array([True, False, True, False])
    order = rng.permutation(np.repeat(range(4), [70, 65, 2, 2]))
    assert worth_mapping(order, 100, 30).tolist() == [True, True, False, False]
    episodes, rule = Episodes(Features.dense(x), reward, learns[:, None]), (0.1, 0.95, trace_decay)
    found = learn(episodes, order, *rule)
    expected = learn_step_by_step([(x[k], reward[k], learns[k]) for k in order], *rule)
    for ours, theirs in zip((found.delta, found.value, found.weights), expected, strict=True):
        assert_allclose(ours[0], theirs, rtol=0, atol=1e-10)

    # Two learners are always stepped through.
    own = {"salience": rng.random(30), "start": rng.normal(size=30), "watch": np.array([3, 7])}
    for rate in (0.1, 12):
        mapped, stepped = (learn(episodes, [order] * n, rate, *rule[1:], **own) for n in (1, 2))
        assert mapped.diverged == stepped.diverged
        assert_allclose(mapped.watched[0], stepped.watched[0], rtol=1e-6, atol=1e-10)


def test_four_trials_worked_by_hand():
    episodes, _ = encode("delay-line", Event(2, "A"), Event(4, REWARD, 1), length=5)
    expected = [
        [0, 0, 0, 0, 1, 0],
        [0, 0, 0, 0.45, 0.5, 0],
        [0, 0, 0.2025, 0.45, 0.25, 0],
        [0, 0.091125, 0.30375, 0.3375, 0.125, 0],
    ]
    assert_allclose(learn(episodes, np.zeros(4, int), 0.5, 0.9).delta[0], expected)


@given(layouts)
def test_a_run_resumes_from_its_weights_and_leaves_them_alone(layout):
    rng = np.random.default_rng(1)
    (episodes, _), order = random_episodes(rng, 8, layout), rng.integers(3, size=20)
    whole = learn(episodes, order, 0.1, 0.9, 0.5, watch=np.arange(24))
    start = whole.watched[0, 10].copy()
    rest = learn(episodes, order[10:], 0.1, 0.9, 0.5, start=start)
    assert_allclose(rest.delta, whole.delta[:, 10:], atol=1e-12)
    assert_array_equal(start, whole.watched[0, 10])


def test_salience_scales_each_weights_learning_rate():
    both = Episodes(Features.of((1, 1, 2), np.array([0, 0]), np.array([0, 1])), np.ones((1, 1)))
    found = learn(both, np.zeros(300, int), 0.1, salience=np.array([1.5, 0.5]))
    assert_allclose(found.weights[0], [0.75, 0.25])


def test_a_runaway_stops_before_the_first_trial_past_the_limit():
    episodes = Episodes(Features.dense(np.ones((1, 1, 1))), np.ones((1, 1)))
    found = learn(episodes, np.zeros(2000, int), 4)
    assert found.diverged
    assert_allclose(found.delta.ravel(), (-3.0) ** np.arange(210))  # 3²¹⁰ > 1e100 > 3²⁰⁹
    assert_allclose(found.weights, 1 - 3.0**210)


@pytest.mark.parametrize("code", ["delay-line", "presence", "microstimuli"])
def test_with_no_features_or_no_trials_nothing_is_learned(code):
    episodes, _ = encode(code, length=3)
    assert not learn(episodes, np.zeros(3, int), 0.5, 0.9, 0.9).delta.any()
    assert learn(episodes, np.zeros(0, int), 0.5, 0.9, 0.9).delta.shape == (1, 0, 4)


def test_what_would_read_outside_an_array_is_refused():
    with pytest.raises(IndexError):
        Features.of((1, 2, 3), step=np.array([0]), first=np.array([3]))
    with pytest.raises(IndexError):
        learn(encode("presence", Event(0, "A"), length=3)[0], np.array([1]), 0.5)


def test_overlap_is_the_same_for_lines_and_their_matrix():
    lines = encode("delay-line", Event(0, "A"), Event(2, "B"), length=5)[0].features
    assert overlap(lines, 0, 0.5) == overlap(Features.dense(lines.matrix(0)[None]), 0, 0.5) == 2


def test_a_cue_that_comes_twice_shares_its_delay_line():
    episodes, _ = encode("delay-line", Event(0, "A"), Event(1, "A"), length=2)
    assert_array_equal(episodes.features.matrix(0), [[1, 0, 0], [1, 1, 0], [0, 1, 1]])


def test_a_reward_starts_its_own_microstimuli_on_the_next_step():
    episodes, weights_of = encode("microstimuli", Event(0, "A"), Event(2, REWARD, 1), length=5)
    cue, reward = (episodes.features.matrix(0)[:, weights_of[name]] for name in ("A", REWARD))
    assert not reward[:3].any()
    assert_array_equal(reward[3:], cue[:3])
    assert cue[0, -1] == pytest.approx(1 / np.sqrt(2 * np.pi))
