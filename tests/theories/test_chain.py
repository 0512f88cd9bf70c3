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
    assert_allclose(responses("AB- | A+ | B?", model="chain"), [0, 0, 0.02])


@quick
@given(designs("+2", "+-1"), shares, shares)
def test_equals_the_literal_loop(design, rate, kappa):
    loop = partial(literal.chain, rates=rates(rate / 2), kappa=kappa)
    assert_literal(loop, design, model="chain", learning_rate=rate / 2, chaining=kappa)


@quick
@given(designs("+2", "+-1"))
def test_without_chaining_it_is_rescorla_wagner(design):
    unchained, shared = (trained(design, model=m, chaining=0).course for m in ("chain", "shared"))
    assert_allclose(unchained.weights, shared.weights, atol=1e-14)
    assert_allclose(unchained.delta, shared.delta, atol=1e-14)


def test_a_cue_that_comes_alone_unlearns_its_link():
    links = trained("AB- | A-", model="chain").course.inside["links"]
    assert list(links.labels) == ["A→B", "B→A"]
    assert_allclose(links.values, [[0, 0], [0.2, 0.2], [0.16, 0.2]])
