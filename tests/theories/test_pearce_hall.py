from functools import partial

from hypothesis import given
from numpy.testing import assert_allclose

from tests.literal import associative as literal
from tests.support.rules import (
    assert_literal,
    designs,
    quick,
    rates,
    responses,
    shares,
    trained,
)


def test_worked_values():
    assert_allclose(responses("2A+ | A- | A?", model="pearce-hall"), [0, 0.18, 0.364, 0.29848])


@quick
@given(designs("+2", "+0.3"), shares, shares, shares)
def test_equals_the_literal_loop(design, rate, first, theta):
    rate = 0.011 + rate / 3  # Round rates can land on δ = 0, where rounding picks the branch.
    loop = partial(literal.pearce_hall, rates=rates(rate), first=first, gamma=theta)
    values = {"learning_rate": rate, "first_attention": first, "attention_rate": theta}
    assert_literal(loop, design, model="pearce-hall", **values)


def test_nothing_is_learned_at_no_error():
    fixed = {"learning_rate": 0.5, "first_attention": 1, "attention_rate": 0}
    assert_allclose(responses("5A+", model="pearce-hall", **fixed), [0, 0.5, 1, 1, 1])


def test_attention_fades_while_nothing_surprises():
    attention = trained("20A-", model="pearce-hall").course.inside["attention"]
    assert list(attention.labels) == ["A"]
    assert_allclose(attention.values[:, 0], [0.9 * 0.8**n for n in range(21)])
