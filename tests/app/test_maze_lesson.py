import numpy as np
from numpy.testing import assert_allclose

from dopascope import maze
from dopascope_app import query
from dopascope_app.lessons.maze import LESSON


def test_one_move_is_the_books_arithmetic(live):
    preset = query.write(query.preset_values(LESSON, LESSON.preset("one-move")))
    answer = live(f"maze?{preset}")["answer"]
    assert answer.startswith("Turning left at A gives δ = 0 + 2.5 − 1.75 = 0.75.")
    assert f"to {1 / (1 + np.exp(-0.375)):.2f}" in answer


def test_the_exact_values_are_overlaid(live):
    panel = live("maze?discount=0.5&reward_c_right=4&focus=values")["panels"]["values"]
    dashed = [t["y"][0] for t in panel["figure"]["data"] if t["line"].get("dash") == "dash"]
    assert dashed == [0.5 * (2.5 + 3) / 2, 2.5, 3] * 2


def test_arrows_are_as_thick_as_their_turns_are_likely(live):
    p_left = maze.simulate(maze.Parameters(learn_policy=True)).moves.p_left[:-1]
    traces = live("maze?learn_policy=true&focus=maze")["panels"]["maze"]["figure"]["data"]
    arrows = [
        t["y"]["table"] for t in traces if isinstance(t["y"], dict) and t["y"]["index"] is None
    ]
    thickness = np.array([outline[:, 0] - outline[:, -1] for outline in arrows])
    assert_allclose(thickness[::2] / (thickness[::2] + thickness[1::2]), p_left.T, atol=1e-3)


def test_the_critics_advice_gives_way_to_the_actor(live):
    evaluation = live("maze")["panels"]
    assert "policy" not in evaluation
    assert evaluation["advice"]["conclusion"] == "The exact values would give 0.75 and −0.75."
    assert "advice" not in live("maze?learn_policy=true")["panels"]
