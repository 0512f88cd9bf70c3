import numpy as np
import pytest
import scipy.special
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from dopascope import choice, population

seeds = st.integers(0, 2**32 - 1)


@given(seeds, st.integers(2, 8), st.floats(0, 1000), st.sampled_from([1e-3, 1, 1e6]))
def test_softmax_is_scipys_at_any_scale(seed, actions, beta, scale):
    m = np.random.default_rng(seed).normal(0, scale, (actions, 5))
    assert_allclose(choice.softmax(m, beta), scipy.special.softmax(beta * m, axis=0), atol=1e-9)


def test_softmax_does_not_overflow():
    probability = choice.softmax(np.array([100.0, 200.0]), 50)
    assert probability.tolist() == [0, 1]


@pytest.mark.parametrize("shares", [[0.25, 0.75], [0.1, 0, 0.5, 0.4], [0, 1], [1, 0]])
def test_each_action_gets_its_share_of_the_numbers(shares):
    numbers = (np.arange(1000) + 0.5) / 1000
    action = choice.choose(np.array(shares, dtype=float)[:, None], numbers)
    assert_allclose(np.bincount(action, minlength=len(shares)) / 1000, shares)


@given(seeds, st.floats(0, 1000))
def test_the_softmax_of_two_is_the_softmax(seed, beta):
    m = np.random.default_rng(seed).uniform(-0.3, 0.3, 2)
    assert_allclose(choice.softmax_of_two(*m, beta), choice.softmax(m, beta)[0], rtol=1e-12)


def test_the_actors_mean_change_is_the_gradient_of_the_mean_reward():
    m, reward, step = np.array([0.3, -1.0, 0.8]), np.array([1.0, 4.0, -2.0]), 1e-6
    probability = choice.softmax(m, 1)
    changes = choice.actor_change(np.tile(probability, (3, 1)).T, np.arange(3), reward - 1.5, 1)
    nudged = [choice.softmax(m[:, None] + sign * step * np.eye(3), 1) for sign in (1, -1)]
    assert_allclose(changes @ probability, reward @ (nudged[0] - nudged[1]) / (2 * step), atol=1e-8)


@given(seeds, st.integers(1, 60))
def test_the_band_leaves_out_a_tenth_on_each_side(seed, animals):
    values = np.random.default_rng(seed).normal(size=animals)
    band = population.spread(values)
    assert (values < band.low).sum() == (values > band.high).sum() == animals // 10
    assert band.example == values[0]


def test_the_example_keeps_its_luck_in_any_company():
    alone, crowd = population.uniforms(3, (10, 2), 1), population.uniforms(3, (20, 2), 50)
    assert_array_equal(alone[..., 0], crowd[:10, :, 0])
    assert len(np.unique(crowd)) == crowd.size
