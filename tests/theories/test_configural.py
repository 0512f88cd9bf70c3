from functools import partial

from hypothesis import given
from numpy.testing import assert_allclose

from tests.literal import associative as literal
from tests.support.rules import (
    SALIENCE,
    assert_literal,
    designs,
    quick,
    responses,
    shares,
    trained,
)


def test_worked_values():
    assert_allclose(responses("A+ | AB+ | B?/AB?", model="configural"), [0, 0.1, 0.09, 0.28])


@quick
@given(designs("+2", "+-1"), shares)
def test_equals_the_literal_loop(design, rate):
    loop = partial(literal.configural, salience=SALIENCE, rate=rate)
    assert_literal(loop, design, model="configural", learning_rate=rate)


def test_a_cue_without_salience_is_not_seen():
    found = responses("50A+ | AB?/B?", model="configural", salience="B:0", learning_rate=1)
    assert_allclose(found[-2:], [1, 0])


def test_negative_patterning_makes_the_compound_an_inhibitor():
    """E(A) + E(AB)/2 = 1 and E(A) + E(AB) = 0."""
    strength = trained("400A+/400B+/400AB-", model="configural").course.inside["strength"]
    assert list(strength.labels) == ["A", "B", "AB"]
    assert_allclose(strength.values[-1], [2, 2, -2], atol=1e-9)
