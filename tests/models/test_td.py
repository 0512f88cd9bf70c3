import math
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from dopascope import td
from dopascope.td import closed_form
from tests.literal.td import delay_line, learn_step_by_step


def run(**values):
    return td.simulate(td.Parameters(**values))


def pulse(length, cue, reward, **more):
    """Steps of 1, and a reward of 1 at one time."""
    times = {
        "trial_length": length,
        "stimulus_time": cue,
        "reward_start": reward,
        "reward_end": reward,
    }
    return run(time_step=1, reward_total=1, **times, **more)


certain = st.sampled_from([0.0, 1.0, 1.0])
shares = st.one_of(st.sampled_from([0.0, 1.0]), st.floats(0, 1))


@st.composite
def parameters(draw, most_rate=1.0, probability=certain):
    step = draw(st.sampled_from([0.1, 1, 5]))
    last, trials = draw(st.integers(0, 30)), draw(st.integers(1, 40))
    start, end = sorted(draw(st.tuples(st.integers(0, last), st.integers(0, last))))
    amplitude = draw(st.sampled_from([1.0, -1.0, 0.5, 1.7]))
    return td.Parameters(
        time_step=step,
        trial_length=last * step,
        stimulus_time=draw(st.integers(0, last)) * step,
        stimulus_amplitude=amplitude,
        reward_start=start * step,
        reward_end=end * step,
        reward_shape=draw(st.sampled_from(["bump", "box"])),
        reward_total=draw(st.floats(-4, 4)),
        reward_probability=draw(probability),
        omit=draw(st.lists(st.integers(1, trials + 2), max_size=4)),
        learning_rate=draw(shares) * most_rate / amplitude**2,
        discount=draw(shares),
        trace_decay=draw(shares),
        trials=trials,
        seed=draw(st.integers(0, 99)),
    )


@given(parameters(probability=shares))
def test_simulation_equals_the_literal_loop(params):
    result = td.simulate(params)
    features = delay_line(params.stimulus())
    trials = [(features, params.reward() * paid, True) for paid in result.rewarded]
    rule = params.learning_rate, params.discount, params.trace_decay
    delta, value, _ = learn_step_by_step(trials, *rule)
    assert_allclose(result.delta, delta, rtol=0, atol=1e-10)
    assert_allclose(result.value, value, rtol=0, atol=1e-10)


@given(parameters())
def test_simulation_equals_the_closed_form(params):
    result = td.simulate(params)
    assert_allclose(result.analytic.delta, result.delta, rtol=0, atol=1e-10)
    assert_allclose(result.analytic.value, result.value, rtol=0, atol=1e-10)


@given(parameters(most_rate=2.4))
def test_the_closed_form_follows_an_overshooting_run(params):
    result = td.simulate(params)
    size = max(1, np.abs(result.value).max())
    assert_allclose(result.analytic.delta, result.delta, rtol=0, atol=1e-10 * size)


@pytest.mark.parametrize(
    "values",
    [
        {
            "time_step": 1,
            "trial_length": 999,
            "reward_start": 900,
            "reward_end": 990,
            "trials": 1000,
        },
        {"trials": 19_000, "learning_rate": 0.002, "omit": "5,9000"},
        {"time_step": 1, "trials": 2000, "trace_decay": 0.8, "discount": 0.99},
    ],
)
def test_the_closed_form_holds_at_the_size_limit(values):
    result = run(**values)
    assert_allclose(result.analytic.value, result.value, rtol=0, atol=1e-10)
    assert_allclose(result.analytic.delta, result.delta, rtol=0, atol=1e-10)


def test_random_reward_averages_to_the_expectation():
    values = {"reward_probability": 0.3, "trials": 30, "omit": "4", "stimulus_time": 160}
    runs = [run(**values, seed=seed) for seed in range(600)]
    deltas = np.array([each.delta for each in runs])
    error = deltas.std(axis=0) / np.sqrt(len(runs))
    assert runs[0].analytic.is_expectation
    assert np.all(np.abs(deltas.mean(axis=0) - runs[0].analytic.delta) <= 5 * error + 1e-12)


def test_four_trials_by_hand():
    expected = [
        [0, 0, 0, 0, 1, 0],
        [0, 0, 0, 0.45, 0.5, 0],
        [0, 0, 0.2025, 0.45, 0.25, 0],
        [0, 0.091125, 0.30375, 0.3375, 0.125, 0],
    ]
    assert_allclose(pulse(5, 2, 4, learning_rate=0.5, discount=0.9, trials=4).delta, expected)


def test_the_cue_burst_of_figure_9_2():
    assert_allclose(run().delta[[49, 74, 99], 19], [0.802631, 1.962324, 1.999902], atol=5e-7)


def test_values_reach_their_limit():
    result = run(trials=400, discount=0.9, trace_decay=0.3)
    assert_allclose(result.value[-1], closed_form.value_limit(result.params), atol=1e-12)


@pytest.mark.parametrize(("discount", "trace_decay"), [(1, 0), (0.9, 0), (0.95, 0.4)])
def test_the_ridge_path_is_the_centre_of_mass_of_the_error(discount, trace_decay):
    result = run(
        time_step=1, stimulus_time=0, trials=40, discount=discount, trace_decay=trace_decay
    )
    centres = result.delta @ result.time / result.delta.sum(axis=1)
    assert_allclose(closed_form.ridge_path(result.params, 40), centres)


@pytest.mark.parametrize(("rate", "peak"), [(1.05, 4e3), (1.5, 3e46)])
def test_overshooting_has_a_huge_transient_and_says_so(rate, peak):
    result = pulse(110, 5, 105, learning_rate=rate, trials=900)
    assert np.abs(result.delta[:, 5:]).max() == pytest.approx(peak, rel=0.2)
    assert "between 1 and 2" in result.warning


def test_a_run_that_overflows_stops_with_finite_numbers():
    result = run(learning_rate=10, stimulus_amplitude=100, trials=500)
    assert result.diverged_at == len(result.delta) + 1 < 500
    assert all(np.isfinite(column).all() for column in result.to_table().values())
    assert "never settles" in result.warning


def test_without_learning_the_error_is_the_reward():
    result = run(learning_rate=0)
    assert_array_equal(result.delta, np.tile(result.params.reward(), (100, 1)))


def test_punishment_mirrors_reward():
    assert_array_equal(run(reward_total=-2).delta, -run().delta)


def test_value_does_not_leak_across_trials():
    result = pulse(10, 0, 10, discount=0.9, trials=300)
    assert_allclose(result.value[-1], 0.9 ** np.arange(10, -1, -1))
    assert result.value.max() <= 1


def test_an_omitted_reward_dips():
    result = pulse(59, 41, 53, learning_rate=0.3, omit="15,30")
    assert np.flatnonzero(result.delta[0]).tolist() == [53]
    assert result.delta[29, 53] == pytest.approx(-0.997933, abs=5e-7)


def test_more_trials_keep_the_earlier_draws():
    short, long = (run(reward_probability=0.5, seed=7, trials=n) for n in (20, 60))
    assert_array_equal(short.delta, long.delta[:20])


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"learning_rate": -1}, "learning_rate: should be at least 0, got '-1'"),
        ({"discount": "nan"}, "discount: needs a finite number"),
        (
            {"stimulus_time": 101},
            r"stimulus_time: should be a multiple of time_step \(5\), got 101",
        ),
        ({"reward_start": 225}, r"reward_start: should be at most reward_end \(220\), got 225"),
        ({"omit": "0"}, "omit: should number trials from 1 to 10,000,000, got 0"),
        ({"omit": "9" * 30}, "omit: should number trials from 1 to 10,000,000, got 999"),
        ({"lerning_rate": 1}, "did you mean learning_rate"),
        ({"trials": 10**7}, "trials × steps should be at most"),
    ],
)
def test_errors_name_the_key_the_rule_and_the_value(values, message):
    with pytest.raises(ValueError, match=message):
        run(**values)


def test_the_models_load_nothing_of_the_app():
    code = """
import importlib, pkgutil, sys, dopascope
for module in pkgutil.iter_modules(dopascope.__path__):
    importlib.import_module(f"dopascope.{module.name}")
print(sorted({"dash", "flask", "plotly", "pandas"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize("rate", [1e-300, 1e-9, 0.003, 0.5, 0.97, 1 - 1e-9, 1 - 2**-53])
def test_the_closed_forms_binomial_is_exact_at_any_rate(rate):
    n, a = 1499, Decimal(rate)
    exact = [float(math.comb(n, k) * a**k * (1 - a) ** (n - k)) for k in range(n + 1)]
    for jumps in (1, 60, n + 1):
        found = closed_form._binomial(n + 1, jumps, rate)[n]
        assert_allclose(found, exact[:jumps], rtol=0, atol=2e-14)
