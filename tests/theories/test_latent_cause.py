from functools import partial

from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from tests.literal import associative as literal
from tests.support.rules import (
    assert_literal,
    designs,
    quick,
    responses,
    trained,
)


def test_worked_values():
    assert_allclose(responses("A+ | A?", model="latent-cause"), [0.5, 0.595238], atol=5e-7)


@quick
@given(designs(), st.sampled_from([0.1, 1, 2.5, 1000]))
def test_equals_the_literal_loop(design, concentration):
    loop = partial(literal.latent_cause, names="ABC", concentration=concentration)
    assert_literal(loop, design, model="latent-cause", concentration=concentration)


def test_the_cues_of_other_groups_count_by_their_absence():
    expected, _ = literal.latent_cause(9 * [("B", 1, True)], "ABC")
    group = trained("9B+ ; AC-", model="latent-cause")
    assert_allclose(group.response.mean, expected)
    assert_allclose(group.weight("B").mean[:-1], expected)


def test_a_new_context_and_outcome_make_a_new_cause():
    trials = trained("20AX+ | 20AY-", model="latent-cause").course.inside["trials"]
    assert list(trials.labels) == ["#1 AX+", "#2 AY−"]
    assert trials.values[[20, 40]].tolist() == [[20, 0], [20, 20]]
