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
    assert_allclose(responses("A+ | 2AB+ | B?", model="mackintosh"), [0, 0.08, 0.2336, 0.150656])


@quick
@given(designs("+2", "+-1"), shares, shares, shares)
def test_equals_the_literal_loop(design, rate, first, theta):
    loop = partial(literal.mackintosh, rates=rates(rate), first=first, theta=theta)
    values = {"learning_rate": rate, "first_attention": first, "attention_rate": theta}
    assert_literal(loop, design, model="mackintosh", **values)


@quick
@given(designs("+2", "+-1"))
def test_at_fixed_attention_it_is_separate_errors(design):
    fixed = trained(design, model="mackintosh", first_attention=0.5, attention_rate=0).course
    separate = trained(design, model="separate", learning_rate=0.1).course
    assert_allclose(fixed.weights, separate.weights, atol=1e-14)
    assert_allclose(fixed.delta, separate.delta, atol=1e-14)


def test_attention_goes_to_the_better_predictor():
    attention = trained("30A+ | 30AB+", model="mackintosh").course.inside["attention"]
    assert dict(zip(attention.labels, attention.values[-1], strict=True)) == {"A": 1, "B": 0.1}
