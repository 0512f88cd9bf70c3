import tracemalloc

import numpy as np
import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from dopascope import td
from dopascope.conditioning import Parameters, simulate
from dopascope.parameters import ParameterError
from tests.literal import conditioning as literal

MODELS = list(Parameters.offered())
LINEAR = ["shared", "separate", "kalman", "td"]


def group_of(design, **values):
    (group,) = simulate(Parameters(design=design, **{"learning_rate": 0.2, **values})).groups
    return group


def final(design, **values):
    group = group_of(design, **values)
    return dict(zip(group.cues, group.weights.mean[-1], strict=True))


@pytest.mark.parametrize(
    ("design", "expected", "digits"),
    [
        ("10A+ | 10AB+", {"A": 0.945988, "B": 0.053362}, 6),
        ("20AB+", {"A": 0.499982, "B": 0.499982}, 6),
        ("40A+/40AB-", {"B": -0.967}, 3),
        ("40A+ | 40AB-", {"B": -0.5}, 3),
        ("100A+ | 100B>A-", {"B": -0.5}, 6),
    ],
)
def test_rescorla_wagner_gives_the_known_values(design, expected, digits):
    weights = final(design)
    assert {cue: round(weights[cue], digits) for cue in expected} == expected


@pytest.mark.parametrize("salience", ["A:1.5,B:0.5", " a : 1.5, b:.5 ", {"A": 1.5, "B": 0.5}])
def test_salience_splits_the_reward_in_its_ratio(salience):
    assert final("100AB+", salience=salience) == pytest.approx({"A": 0.75, "B": 0.25})


def test_separate_errors_neither_block_nor_overshadow():
    for design in ("10A+ | 10AB+", "10AB+"):
        assert final(design, model="separate")["B"] == pytest.approx(1 - 0.8**10)
    errors = group_of("A+ | AB+", model="separate").delta.mean
    assert_allclose(errors, [1, (0.8 + 1) / 2])


def test_the_kalman_filter_blocks_backward():
    weight = group_of("10AB+ | 10A+", model="kalman").weight("B").mean
    assert_allclose(weight[[10, 20]], [0.483093, 0.116318], atol=5e-7)


def test_td_learns_second_order_only_in_sequence():
    group = group_of("100A+ | 100B>A-", model="td", learning_rate=0.3)
    burst = group.course.delta_in_time[100:, 4]
    assert (burst.argmax() + 1, round(burst.max(), 6)) == (20, 0.587460)
    assert_allclose(group.weight("B").mean[100:-1], burst, atol=1e-15)
    assert abs(burst[-1]) < 1e-3
    assert final("100A+ | 100AB-", model="td", learning_rate=0.3)["B"] < -0.49


def test_td_with_one_cue_is_the_td_lesson():
    rule = {"learning_rate": 0.3, "discount": 0.9, "trace_decay": 0.5}
    times = {"trial_length": 19, "stimulus_time": 10, "reward_start": 15, "reward_end": 15}
    solved = td.simulate(td.Parameters(time_step=1, trials=30, **times, **rule)).analytic
    assert_allclose(
        group_of("30A+2", model="td", **rule).course.delta_in_time, solved.delta, atol=1e-13
    )


@pytest.mark.parametrize("rate", [0, 0.05, 1, 1.5])
def test_acquisition_and_extinction_follow_the_closed_form(rate):
    group = group_of("100A+2 | A? | 3+ | | 100A-", learning_rate=rate)
    assert_allclose(group.weight("A").mean, group.analytic.mean, atol=1e-13)
    assert_allclose(group.analytic.mean[:101], 2 * (1 - (1 - rate) ** np.arange(101)), atol=1e-13)


def test_partial_reinforcement_has_the_closed_form_mean_and_variance():
    group = group_of("200A+~0.5 | 20A+3~0.2", learning_rate=0.05, runs=4000)
    assert group.analytic.mean[200] == pytest.approx(0.5, abs=1e-4)
    assert group.analytic.sd[200] ** 2 == pytest.approx(0.05 * 0.25 / 1.95)
    assert_allclose(group.weight("A").mean, group.analytic.mean, atol=0.012)
    assert_allclose(group.course.weights[:, 0].std(axis=1), group.analytic.sd, rtol=0.05)


def test_the_closed_form_is_not_offered_where_it_does_not_hold():
    assert group_of("9AB+").analytic is None
    assert group_of("9A+/9A-").analytic is None
    assert group_of("9A+", model="td").analytic is None


blocks = st.builds(
    "{}{}{}".format,
    st.integers(1, 4),
    st.sampled_from(["A", "B", "AB", "B>A", "C>AB", "A>C"]),
    st.sampled_from(["+", "-", "?", "+-2", "+3~0.5", "+@1.2", "+@1.8?"]),
)
phases = st.builds(
    "{}{}".format,
    st.sampled_from(["", "!"]),
    st.lists(blocks, min_size=1, max_size=3).map("/".join),
)
designs = st.lists(phases, min_size=1, max_size=3).map("|".join)
shares = st.floats(0, 1)


@pytest.mark.parametrize("model", LINEAR)
@settings(max_examples=40, derandomize=True, deadline=None)
@given(design=designs, rate=st.floats(0, 0.3), discount=shares, decay=shares, drift=shares)
def test_every_rule_equals_its_literal_loop(model, design, rate, discount, decay, drift):
    salience = {"A": 1.5, "B": 0.5, "C": 1}
    group = group_of(
        design,
        model=model,
        learning_rate=rate,
        salience=salience,
        discount=discount,
        trace_decay=decay,
        drift_variance=drift,
        prior_variance=2,
        noise_variance=0.5,
        runs=3,
    )
    rates = {cue: rate * level for cue, level in salience.items()}
    schedule = group.schedule
    for run, (order, rewards) in enumerate(zip(schedule.order, schedule.reward, strict=True)):
        met = [(schedule.types[kind], reward) for kind, reward in zip(order, rewards, strict=True)]
        trials = [(trial.cues, reward, not trial.probe) for trial, reward in met]
        if model == "td":
            history = check_td(group, run, met, rates, discount, decay)
        elif model == "kalman":
            history = literal.kalman(trials, salience, 2, drift, 0.5)
        else:
            history, deltas = literal.rescorla_wagner(trials, rates, shared=model == "shared")
            assert_allclose(rewards - group.course.response[:, run], deltas, atol=1e-12)
        expected = [[weights[cue] for cue in group.cues] for weights in history]
        assert_allclose(group.course.weights[..., run], expected, atol=1e-12)


def check_td(group, run, met, rates, discount, decay):
    trials = []
    for trial, reward in met:
        onsets = dict.fromkeys(trial.cues, 5) | dict.fromkeys(trial.stages[-1], 10)
        trials.append((onsets, round((trial.time or 1.5) * 10), reward, not trial.probe))
    last = max(15, *(due for _, due, _, _ in trials))
    history, deltas = literal.temporal_difference(trials, rates, discount, decay, last + 5, last)
    when_due = [delta[trial[1]] for delta, trial in zip(deltas, trials, strict=True)]
    assert_allclose(group.course.delta[:, run], when_due, atol=1e-12)
    if run == 0:
        assert_allclose(group.course.delta_in_time, deltas, atol=1e-12)
    return history


@pytest.mark.parametrize("model", LINEAR)
def test_punishment_mirrors_reward(model):
    reward = final("30A+2 | 30AB+2", model=model)
    mirror = {cue: -weight for cue, weight in reward.items()}
    assert reward["A"] > 1
    assert final("30A+-2 | 30AB+-2", model=model) == mirror
    assert final("30A+ | 30AB+", model=model, reward_amount=-2) == mirror


@pytest.mark.parametrize("model", MODELS)
def test_a_probe_measures_and_teaches_nothing(model):
    probed = group_of("30AB+ | !5B?/5AB+? | 9A+", model=model)
    trained = final("30AB+", model=model)
    assert probed.response_to("B") == pytest.approx(trained["B"])
    assert probed.response_to("AB") == pytest.approx(
        group_of("30AB+ | AB?", model=model).response_to("AB")
    )
    assert_allclose(probed.weights.mean[-1], list(final("30AB+ | 9A+", model=model).values()))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("amount", [-2, 0, 0.5])
def test_the_reward_amount_scales_every_response(model, amount):
    design = "!9A+~0.8/9AB- | B?"
    plain, scaled = (group_of(design, model=model, reward_amount=r, runs=4) for r in (1, amount))
    for name in ("weights", "response", "delta"):
        expected = amount * getattr(plain.course, name)
        assert_allclose(getattr(scaled.course, name), expected, atol=1e-14)


def test_td_keeps_little_of_many_long_runs():
    params = Parameters(design="AB+~.5@15 | 99AB+~.5@15", model="td", runs=2500)
    few = simulate(params.replace(runs=2)).groups[0].course
    tracemalloc.start()
    many = simulate(params).groups[0].course
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
    assert_allclose(many.delta_in_time, few.delta_in_time, atol=0)
    assert_allclose(many.delta[:, :2], few.delta, atol=0)
    assert many.delta[-1, -1] != 0


def test_compared_models_meet_the_same_trials():
    params = Parameters(design="!20A+/20AB-", reward_probability=0.5, compare="kalman", seed=7)
    (compared,) = simulate(params).results["kalman"]
    (alone,) = simulate(params.replace(model="kalman", runs=2)).groups
    assert_allclose(compared.weights.example, alone.weights.example, atol=1e-14)
    assert compared.schedule.rewarded.mean() == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize("model", ["shared", "separate", "td"])
def test_divergence_is_explained_and_stays_finite(model):
    run = simulate(Parameters(design="!300AB+/9A- | B?", model=model, learning_rate=10, runs=3))
    assert "diverges" in run.warning
    assert run.groups[0].trials < 309
    orjson.dumps(run.to_dict(), option=orjson.OPT_SERIALIZE_NUMPY)
    assert all(np.isfinite(run.to_table()[f"{name}_mean"]).all() for name in ("weight", "delta"))
    assert simulate(Parameters(model=model, learning_rate=0.5)).warning is None


def test_the_table_keeps_its_columns_and_its_phases():
    plain = simulate(Parameters(design="2A+ | 3AB-")).to_table()
    busy = simulate(Parameters(design="!2A+~0.5/2B- ; 2+", compare="td", runs=20)).to_table()
    assert list(plain) == list(busy)
    assert not set(plain) & set(Parameters.model_fields)
    assert plain["phase"].tolist() == [1, 1, 2, 2, 2] * 2
    assert {len(column) for column in busy.values()} == {20}


@pytest.mark.parametrize(
    ("values", "key", "advice"),
    [
        ({"design": "10A "}, "design", "%2B"),
        ({"design": "10+"}, "design", "no cue"),
        ({"design": "A+|" * 300}, "design", "800"),
        ({"design": "A+@1.23", "compare": "td"}, "design", "multiple of 0.1"),
        ({"design": "A+-1", "model": "pearce-hall"}, "model", "negative amount"),
        ({"design": "A+2", "compare": "latent-cause"}, "compare", "1 or 0, not of 2"),
        ({"model": "anccr"}, "model", "'pearce-hall'"),
        ({"first_attention": 2}, "first_attention", "at most 1"),
        ({"salience": "A=2"}, "salience", "A:1.5"),
        ({"salience": "A:2,A:3"}, "salience", "one number"),
        ({"salience": "A:-1"}, "salience", "from 0"),
    ],
)
def test_bad_input_names_its_cause(values, key, advice):
    with pytest.raises(ParameterError) as caught:
        Parameters(**values)
    assert caught.value.key == key
    assert advice in caught.value.message


def test_a_salience_for_a_cue_that_is_not_there_is_pointed_out():
    assert "set for B, which" in simulate(Parameters(design="5A+", salience="A:2,B:3")).warning
