import numpy as np
import pytest
from numpy.testing import assert_allclose

from dopascope import bees
from dopascope_app.figures.frames import at_frame


def test_the_swarm_and_the_example_are_drawn_from_the_run(live):
    run = bees.simulate(bees.Parameters(seed=4))
    traces = live("bees?seed=4&focus=choice")["panels"]["choice"]["figure"]["data"]
    mean, example = (trace["y"] for trace in traces if trace.get("name") == "yellow")
    assert_allclose(mean, run.p_yellow.mean, rtol=1e-6)
    assert_allclose(example, run.p_yellow.example, rtol=1e-6)


@pytest.mark.parametrize("actor", ["indirect", "direct"])
def test_the_rule_on_the_page_adds_up_on_every_visit(live, actor):
    run = bees.simulate(bees.Parameters(actor=actor))
    (formula,) = live(f"bees?actor={actor}&focus=meadow")["panels"]["meadow"]["blocks"]
    reward, _, expected, _, delta, _, change = formula["parts"]
    delta, change = (term["value"]["values"][0]["table"] for term in (delta, change))
    differences = [
        at_frame(reward, n)["value"] - at_frame(expected, n)["value"] for n in range(200)
    ]
    assert_allclose(differences, delta, atol=1e-6)
    doubt = np.abs(run.example.colour - run.p_yellow.example) if actor == "direct" else 1
    assert_allclose(change, 0.1 * doubt * delta, atol=1e-6)


def test_the_utility_curve_comes_with_a_concave_utility(live):
    assert "utility" not in live("bees")["panels"]
    caption = live("bees?utility=concave&blue_probability=1")["panels"]["utility"]["caption"]
    assert f"a blue flower gives 2 µl worth {np.tanh(1):.2f}" in caption


def test_an_undecided_swarm_is_not_said_to_change_sides(live):
    assert "changes sides" in live("bees?preset=indirect-actor")["answer"]
    undecided = live("bees?preset=indirect-actor&inverse_temperature=50")["answer"]
    assert "no clear favourite" in undecided


@pytest.mark.parametrize("swap", [0, 1, 199, 200])
def test_answers_hold_wherever_the_swap_is(live, swap):
    answer = live(f"bees?preset=indirect-actor&runs=5&swap_after={swap}")["answer"]
    assert answer.startswith("Yellow gets")
    assert ("after the swap" in answer) == (0 < swap < 200)
