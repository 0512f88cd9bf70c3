import subprocess
import sys

import numpy as np
import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dopascope.navigation import Parameters, pool, simulate
from dopascope.navigation.squares import name_square, name_squares, read_squares
from dopascope.navigation.trials import generator_of
from tests.literal import navigation as literal

LITERAL = {
    "arp_smell": lambda params, rng: literal.reward_penalty(params, rng, smell=True),
    "arp_goal": lambda params, rng: literal.reward_penalty(params, rng, smell=False),
    "actor_critic": literal.actor_critic,
}


def assert_same_lives(learning, lives, tolerance):
    assert learning.steps.tolist() == [[len(taught) for _, taught, _ in life] for life in lives]
    assert learning.reached.tolist() == [[reached for *_, reached in life] for life in lives]
    example = learning.example
    for path, teaching, trial in zip(example.paths, example.teaching, lives[0], strict=True):
        np.testing.assert_allclose(path, trial[0], rtol=0, atol=tolerance)
        np.testing.assert_allclose(teaching, trial[1], rtol=0, atol=tolerance)


def assert_grid_is_literal(params):
    for name, learning in simulate(params).learners.items():
        lives = [
            LITERAL[name](params, generator_of(params.seed, animal))
            for animal in range(params.runs)
        ]
        assert_same_lives(learning, lives, tolerance=1e-14)


def late_steps(run, learner, trials=5):
    return run.learners[learner].steps[:, -trials:].mean()


@st.composite
def grids(draw):
    size = draw(st.integers(2, 6))
    squares = st.tuples(st.integers(0, size - 1), st.integers(0, size - 1))
    start, goal, new_goal, *walls = draw(st.lists(squares, min_size=3, max_size=14, unique=True))
    return Parameters(
        size=size,
        start=name_square(start),
        goal=name_square(goal),
        new_goal=name_square(new_goal),
        walls=name_squares(walls),
        move_after=draw(st.integers(0, 7)),
        trials=draw(st.integers(1, 6)),
        runs=draw(st.integers(1, 3)),
        step_limit=draw(st.integers(1, 40)),
        smell=draw(st.sampled_from(["around", "through"])),
        learning_rate=draw(st.floats(0, 1)),
        discount=draw(st.floats(0, 1)),
        inverse_temperature=draw(st.floats(0, 1000)),
        reward_rate=draw(st.floats(0, 100)),
        penalty_ratio=draw(st.floats(0, 1)),
        seed=draw(st.integers(0, 99)),
    )


def test_each_grid_learner_equals_its_literal_loop():
    assert_grid_is_literal(Parameters(move_after=15, trials=30))


@settings(max_examples=60)
@given(grids())
def test_any_grid_equals_the_literal_loops(params):
    assert_grid_is_literal(params)


@pytest.mark.parametrize(
    "changes", [{}, {"time_step": 0.1, "time_limit": 40, "field_width": 0.3, "platform_x": -0.5}]
)
def test_the_water_maze_equals_its_literal_loop(changes):
    params = Parameters(world="pool", runs=3, trials=8, move_after=6, **changes)
    centres = pool.as_pairs(pool.CENTRES)
    lives = [literal.water_maze(params, generator_of(0, rat), centres) for rat in range(3)]
    learning = simulate(params).learners["actor_critic"]
    assert np.abs(learning.example.value).max() > 0.1
    assert_same_lives(learning, lives, tolerance=1e-11)


@given(grids())
def test_the_shortest_path_is_that_of_dynamic_programming(params):
    grid = params.grids()[0]
    length = literal.path_lengths(grid.goal, grid.walls, grid.size)[grid.start]
    assert grid.shortest == (length if length < np.inf else None)


@pytest.mark.parametrize(
    "world",
    [{}, {"size": 7, "start": "a1", "goal": "f5", "walls": "d2-d6", "step_limit": 200}],
)
def test_without_a_smell_only_the_actor_critic_finds_the_shortest_path(world):
    # The page's rates are quicker, but leave half the animals on a detour in the larger world.
    patient = Parameters(runs=60, trials=250, learning_rate=0.5, inverse_temperature=4)
    run = simulate(patient.replace(**world))
    shortest = run.shortest[-1]
    assert np.median(run.learners["actor_critic"].steps[:, -1]) == shortest
    assert late_steps(run, "actor_critic") < 1.25 * shortest
    assert late_steps(run, "arp_smell") < 1.25 * shortest
    assert late_steps(run, "arp_goal") > 5 * shortest


def test_a_smell_through_the_wall_leads_a_rp_astray():
    run = simulate(Parameters(smell="through", runs=40))
    assert late_steps(run, "arp_smell") > 3 * late_steps(run, "actor_critic")


def test_values_along_the_learned_path_are_powers_of_the_discount():
    example = simulate(Parameters(runs=1, trials=200)).learners["actor_critic"].example
    x, y = example.paths[-1][:-1].astype(int).T
    np.testing.assert_allclose(example.value[-1, y, x], 0.9 ** np.arange(6)[::-1], atol=1e-3)
    np.testing.assert_allclose(example.teaching[-1], 0, atol=1e-3)


def test_the_first_reward_teaches_only_the_last_square():
    params = Parameters(runs=1, trials=1, step_limit=10_000)
    example = simulate(params).learners["actor_critic"].example
    before, goal = example.paths[0][-2:].astype(int)
    assert example.teaching[0].tolist() == [0] * (len(example.paths[0]) - 2) + [1]
    assert example.value[0, before[1], before[0]] == example.value.sum() == params.learning_rate
    action = literal.MOVES.index(tuple(goal - before))
    lead = np.exp(params.inverse_temperature * params.learning_rate)
    assert example.policy[0, before[1], before[0], action] == pytest.approx(lead / (lead + 3))


def test_a_rp_policy_points_down_the_corridor():
    params = Parameters(start="a1", goal="e1", walls="a2-e2", runs=1, trials=60)
    run = simulate(params)
    policy = run.learners["arp_smell"].example.policy
    np.testing.assert_allclose(policy.sum(axis=-1), 1)
    np.testing.assert_allclose(policy[-1, 0, :4] @ run.directions, [[1, 0]] * 4, atol=0.05)


def test_a_moved_goal_first_disappoints_and_is_then_learned():
    run = simulate(
        Parameters(new_goal="e5", move_after=20, trials=60, runs=60, inverse_temperature=4)
    )
    learning = run.learners["actor_critic"]
    assert run.shortest[19:21] == [6, 5]
    assert learning.example.teaching[20].min() < -0.5
    assert not learning.example.value[20:, 4, 4].any()
    before, after, late = np.median(learning.steps[:, [19, 20, -1]], axis=0)
    assert after > 2 * max(before, late)


def test_rats_learn_the_water_maze_and_then_search_the_old_place():
    run = simulate(Parameters(world="pool", runs=10, trials=25, move_after=24))
    learning = run.learners["actor_critic"]
    seconds = learning.steps * run.params.time_step
    assert seconds[:, 0].mean() > 60
    assert seconds[:, 20:24].mean() < 12
    assert seconds[:, 24].mean() > 60
    assert (learning.steps >= run.shortest).all()
    assert np.hypot(*np.concatenate(learning.example.paths).T).max() <= pool.RADIUS


def test_with_a_short_horizon_value_peaks_at_the_platform():
    run = simulate(Parameters(world="pool", runs=1, pool_discount=0.98, platform_y=-0.2))
    value = run.learners["actor_critic"].example.value[-1]
    y, x = np.unravel_index(value.argmax(), value.shape)
    assert abs(complex(run.axis[x], run.axis[y]) - run.params.platform(0)) < 0.16
    assert value.max() == pytest.approx(1, abs=0.1)


def test_place_cells_are_493_gaussians_spread_over_the_pool():
    on, beside = (pool.place_fields(pool.CENTRES[0] + away, 0.16) for away in (0, 0.16j))
    assert on.shape == (493,)
    assert (on[0], beside[0]) == pytest.approx((1, np.exp(-0.5)))
    assert 0.98 < np.abs(pool.CENTRES).max() <= pool.RADIUS
    gaps = np.sort(np.abs(pool.CENTRES[:, None] - pool.CENTRES))[:, 1]
    assert 0.06 < gaps.min() <= gaps.max() < 0.09


def test_an_unreachable_goal_is_explained_and_trials_are_bounded():
    run = simulate(Parameters(walls="c1-c5", trials=3))
    assert run.shortest == [None] * 3
    assert "No path leads from a4 to the goal at d3" in run.warning
    for learning in run.learners.values():
        assert (learning.steps == 60).all()
        assert not learning.reached.any()


def test_other_hopeless_trials_are_explained():
    assert "goal at d1" in simulate(Parameters(walls="c1,d2,e1", move_after=1, trials=2)).warning
    assert "Raise the step limit" in simulate(Parameters(step_limit=5)).warning
    assert "Raise the time limit" in simulate(Parameters(world="pool", time_limit=1)).warning
    assert simulate(Parameters(step_limit=6)).warning is None


def test_adding_animals_or_trials_leaves_the_first_as_they_were():
    few, many = simulate(Parameters(runs=2, trials=5)), simulate(Parameters(runs=9, trials=8))
    for name, learning in few.learners.items():
        np.testing.assert_array_equal(learning.steps, many.learners[name].steps[:2, :5])


@pytest.mark.parametrize("width", [0.06, 2])
@pytest.mark.parametrize("beta", [0, 1000])
def test_the_pool_stays_finite_at_the_bounds(width, beta):
    params = Parameters(
        world="pool",
        field_width=width,
        inverse_temperature=beta,
        learning_rate=1,
        pool_discount=1,
        time_step=1,
        runs=1,
    )
    example = simulate(params).learners["actor_critic"].example
    assert np.abs(example.value).max() < 100
    np.testing.assert_allclose(example.policy.sum(axis=-1), 1)


def test_exports_keep_their_shape_in_every_world():
    runs = [
        simulate(Parameters(runs=2, trials=3, **changes))
        for changes in ({}, {"walls": "c1-c5"}, {"world": "pool"})
    ]
    for run in runs:
        table = run.to_table()
        assert list(table) == ["learner", "animal", "trial", "steps", "reached", "shortest"]
        assert {len(column) for column in table.values()} == {6 * len(run.learners)}
        data = orjson.loads(orjson.dumps(run.to_dict(), option=orjson.OPT_SERIALIZE_NUMPY))
        rows = table["learner"] == "actor_critic"
        assert np.ravel(data["learners"]["actor_critic"]["steps"]).tolist() == list(
            table["steps"][rows]
        )


@given(st.sets(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=50))
def test_walls_survive_their_spelling(squares):
    assert read_squares(name_squares(squares)) == squares


def test_the_same_walls_have_one_spelling():
    assert Parameters(walls=" C4 c3,,c4-c3").walls == "c3-c4"
    assert Parameters(walls="").grids()[0].shortest == 4


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"goal": "3d"}, "goal: should name a square from a1 to t20, as in c2, got '3d'"),
        ({"walls": "a1-z99"}, "walls: should name a square .* got 'z99'"),
        ({"walls": "a1-a2-a3"}, "walls: should name a square"),
        ({"goal": "c3"}, "goal: should be clear of walls, got c3"),
        ({"goal": "a4"}, "goal: should differ from start"),
        ({"new_goal": "c4", "move_after": 3}, "new_goal: should be clear of walls"),
        ({"goal": "h2"}, "size: should be at least 8 to hold h2, got 5"),
        ({"learning_rate": 3}, "learning_rate: should be at most 1"),
    ],
)
def test_a_bad_world_is_refused_by_name(changes, message):
    with pytest.raises(ValueError, match=message):
        Parameters(**changes)


def test_importing_loads_no_web_or_slow_modules():
    heavy = "{'dash', 'flask', 'plotly', 'pandas', 'scipy.stats'}"
    code = f"import sys, dopascope.navigation; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_turn_that_cancels_the_momentum_heads_the_chosen_way(monkeypatch):
    monkeypatch.setattr(pool, "MOMENTUM", 0.5)
    assert pool.swim(0j, -1 + 0j, 0, pool.TICK) == (pool.SPEED * pool.TICK, 1)


def test_a_run_shares_no_array_with_an_earlier_one():
    first = simulate(Parameters(learning_rate=0.2)).learners["arp_smell"]
    steps = first.steps.copy()
    first.steps[:] = 0
    again = simulate(Parameters(learning_rate=0.3)).learners["arp_smell"]
    np.testing.assert_array_equal(again.steps, steps)
