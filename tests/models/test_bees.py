import numpy as np
import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from dopascope.bees import BLUE, YELLOW, Parameters, simulate
from dopascope.population import uniforms
from tests.literal.bees import forage

RISK = Parameters(
    blue_probability=1,
    yellow_nectar=6,
    yellow_probability=1 / 3,
    visits=1200,
    swap_after=600,
    learning_rate=0.3,
    inverse_temperature=23 / 8,
    utility="concave",
)


def meadows(most_nectar, most_beta):
    nectar, share = st.floats(-most_nectar, most_nectar), st.floats(0, 1)
    return st.builds(
        Parameters,
        actor=st.sampled_from(["indirect", "direct"]),
        utility=st.sampled_from(["linear", "concave"]),
        learning_rate=share,
        inverse_temperature=st.floats(0, most_beta),
        reward_baseline=nectar,
        blue_nectar=nectar,
        yellow_nectar=nectar,
        blue_probability=share,
        yellow_probability=share,
        visits=st.just(25),
        swap_after=st.integers(0, 25),
        runs=st.integers(1, 4),
        seed=st.integers(0, 1000),
    )


@pytest.mark.parametrize(
    ("settings", "before", "after"),
    [
        ({}, 0.729, 0.292),
        ({"inverse_temperature": 50}, 0.5, 0.5),
        ({"actor": "direct"}, 0.921, 0.626),
    ],
)
def test_the_books_three_runs(settings, before, after):
    run = simulate(Parameters(runs=20_000, **settings))
    for first, last, expected in ((81, 100, before), (181, 200, after)):
        shares = run.choices.second[first - 1 : last].mean(axis=0)
        # Both figures are samples of 20,000 bees, and the expected one is rounded.
        tolerance = 3 * shares.std() * np.sqrt(2 / 20_000) + 0.0005
        assert run.share_of_yellow(first, last) == pytest.approx(expected, abs=tolerance)
        assert run.p_yellow.mean[first - 1 : last].mean() == pytest.approx(expected, abs=tolerance)


def test_greedy_bees_stick_to_one_colour():
    visits = simulate(Parameters(inverse_temperature=50)).choices.second[20:].mean(axis=0)
    assert np.mean((visits < 0.05) | (visits > 0.95)) > 0.95


@pytest.mark.parametrize(("utility", "constant"), [("concave", 0.80), ("linear", 0.97)])
def test_bees_avoid_risk_even_with_a_linear_utility(utility, constant):
    run = simulate(RISK.replace(utility=utility))
    assert 1 - run.share_of_yellow(401, 600) == pytest.approx(constant, abs=0.01)
    assert run.share_of_yellow(1001, 1200) == pytest.approx(constant, abs=0.025)


@settings(max_examples=60)
@given(meadows(most_nectar=6, most_beta=5))
def test_each_bee_equals_the_literal_loop(params):
    run = simulate(params)
    numbers = uniforms(params.seed, (params.visits, 2), params.runs)
    bees = [forage(params, numbers[..., bee]) for bee in range(params.runs)]
    colour, delta, p_yellow, m = (np.stack(part, axis=-1) for part in zip(*bees, strict=True))
    assert_array_equal(run.choices.second, colour)
    assert_allclose(run.choices.action_value[1:], m, atol=1e-10)
    assert_allclose(run.p_yellow.mean, p_yellow.mean(axis=-1), atol=1e-10)
    assert_allclose(run.example.delta, delta[:, 0], atol=1e-10)
    assert_allclose(params.worth(run.example.nectar), run.example.reward)
    for index in (BLUE, YELLOW):
        counts = (colour == index).cumsum(axis=0)
        expected = counts.mean(axis=1), counts.min(axis=1), counts.max(axis=1), counts[:, 0]
        assert_allclose(run.visits_to.column(index), expected, atol=1e-12)


def test_coin_tossing_bees_learn_each_mean_at_half_the_rate():
    run = simulate(Parameters(inverse_temperature=0, swap_after=200, runs=10_000))
    learned = 1 - (1 - 0.1 / 2) ** np.arange(1, 201)
    assert_allclose(run.action_value.mean, np.outer(learned, [1, 2]), atol=0.02)


@pytest.mark.parametrize("actor", ["indirect", "direct"])
def test_rich_flowers_and_a_firm_choice_stay_finite(actor):
    params = Parameters(actor=actor, inverse_temperature=50, blue_nectar=100, yellow_nectar=200)
    probability = simulate(params).choices.p_second
    assert ((probability >= 0) & (probability <= 1)).all()


@settings(max_examples=40)
@given(meadows(most_nectar=1e6, most_beta=1000))
def test_exports_are_finite_and_keep_their_columns(params):
    run = simulate(params)
    assert b"null" not in orjson.dumps(run.to_dict(), option=orjson.OPT_SERIALIZE_NUMPY)
    table = run.to_table()
    assert list(table) == list(simulate(Parameters(runs=2)).to_table())
    assert {len(column) for column in table.values()} == {params.visits}


def test_a_swap_after_the_last_visit_never_comes():
    assert Parameters(visits=50).expected_reward().tolist() == [[1, 2]] * 50
