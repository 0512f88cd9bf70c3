"""The dopamine model against literal loops, closed forms and worked values."""

import itertools
import subprocess
import sys
from typing import get_args

import numpy as np
import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, stats

from dopascope import Experience
from dopascope.design import expand, parse
from dopascope.dopamine import Parameters, measures, simulate
from dopascope.dopamine.learners import TD
from dopascope.dopamine.parameters import EXPERIMENT_LABELS, Experiment
from dopascope.experience import Event
from dopascope.parameters import ParameterError
from dopascope.readout import scale_dips
from dopascope.representations import CODE_LABELS
from tests.literal import dopamine as literal
from tests.literal.td import learn_step_by_step

# Each trial type's cues as {name: (onset, last step on)}, its reward's step, and whether it
# learns, on a grid of 0.25 s with the cue at 1 s and the reward at 2 s.
TYPES = {
    "A+": ({"A": (4, 8)}, 8, True),
    "A-": ({"A": (4, 8)}, 8, True),
    "AB+2~0.5": ({"A": (4, 8), "B": (4, 8)}, 8, True),
    "B>A+-1": ({"B": (2, 3), "A": (4, 8)}, 8, True),
    "C+@3": ({"C": (4, 12)}, 12, True),
    "C+0.5@0.25": ({"C": (4, 4)}, 1, True),
    "+~0.7": ({}, 8, True),
    "B?": ({"B": (4, 8)}, 8, False),
    "A+@1.5?": ({"A": (4, 6)}, 6, False),
}
blocks = st.builds("{}{}".format, st.integers(1, 6), st.sampled_from(list(TYPES)))
phases = st.builds(
    "{}{}".format,
    st.sampled_from(["", "!"]),
    st.lists(blocks, min_size=1, max_size=3).map("/".join),
)
groups = st.lists(phases, min_size=1, max_size=3).map("|".join)
designs = st.lists(groups, min_size=1, max_size=2).map(";".join)
shares = st.sampled_from([0.0, 1.0]) | st.floats(0, 1)
learners = st.fixed_dictionaries(
    {
        "design": designs,
        "reset_on_reward": st.booleans(),
        "learning_rate": st.floats(0, 0.1),
        "discount": shares,
        "trace_decay": shares,
        "microstimuli": st.integers(1, 8),
        "microstimulus_width": st.floats(0.02, 0.3),
        "memory_decay": st.floats(0.5, 1),
        "time_step": st.just(0.25),
        "units": st.just(3),
        "seed": st.integers(0, 99),
    }
)


def literal_trials(params, group):
    trials = []
    for label, amount in zip(group["trial_type"], group["reward"], strict=True):
        cues, step, learns = TYPES[label]
        reward = amount * np.eye(params.steps)[step]
        trials.append((literal.features(params, "ABC", cues, reward), reward, learns))
    return trials


@pytest.mark.parametrize("representation", CODE_LABELS)
@pytest.mark.parametrize("kind", ["single", "discounts", "expectiles"])
@settings(max_examples=25)
@given(values=learners)
def test_any_design_equals_the_step_by_step_loop(representation, kind, values):
    params = Parameters(representation=representation, population=kind, **values)
    rate, discount, decay = params.learning_rate, params.discount, params.trace_decay
    for group in simulate(params).to_dict()["groups"]:
        trials = literal_trials(params, group)
        units = {
            "single": lambda t, _: learn_step_by_step(t, rate, discount, decay)[:2],
            "discounts": lambda t, q: learn_step_by_step(
                t, rate, discount ** stats.expon.ppf(q), decay
            )[:2],
            "expectiles": lambda t, q: literal.learn_asymmetrically(
                t, 2 * q * rate, 2 * (1 - q) * rate, discount, decay
            ),
        }
        delta, value = np.mean([units[kind](trials, q) for q in (1 / 6, 1 / 2, 5 / 6)], axis=0)
        assert_allclose(group["delta"], delta, rtol=0, atol=1e-10)
        assert_allclose(group["value"], value, rtol=0, atol=1e-10)


def test_the_expected_ramp_over_every_history_of_rewards():
    kinds = [[Event(0, "A"), Event(3, "reward", r)] for r in (0, 1)]
    theory = TD(learning_rate=0.8, discount=1, time_step=1)
    histories = np.array(list(itertools.product((0, 1), repeat=12)))
    last = theory.run(Experience.of_trials(kinds, histories, 3)).unit_delta[:, -1]
    ramp = scale_dips(last, 1 / 6).mean(axis=0)
    # p(1 − p)(1 − d) at the reward, and ε times as much with each step back.
    assert_allclose(ramp[1:], 5 / 24 * 0.8 ** np.array([2, 1, 0]), atol=1e-5)
    assert ramp.round(3).tolist() == [0.107, 0.133, 0.167, 0.208]
    # Unscaled there is no ramp, only the tail of the learning curve.
    assert_allclose(np.mean(last, axis=0), stats.binom.pmf([3, 2, 1, 0], 11, 0.8) / 2, atol=1e-12)


@pytest.mark.parametrize(("chance", "scale"), [(0.5, 1 / 6), (0.25, 1 / 6), (0.5, 0.5), (0.5, 1)])
def test_the_mean_recording_at_an_uncertain_reward(chance, scale):
    params = Parameters(
        design=f"20000A+~{chance}",
        learning_rate=0.8,
        discount=1,
        negative_scale=scale,
        kernel_time=0,
        gain=0.1,
        averaged_trials=19_900,
    )
    (response,) = simulate(params).responses
    expected = chance * (1 - chance) * (1 - scale)
    assert response.recording[20] - params.baseline == pytest.approx(expected, abs=0.004)


def test_a_delay_line_dips_after_an_early_reward_and_a_reset_costs_the_burst():
    params = Parameters(design="400A+ | A+@1.5?", discount=0.9)
    early = simulate(params).responses[-1]
    assert_allclose(early.delta[[15, 20]], [1, -1], atol=1e-12)
    early = simulate(params.replace(reset_on_reward=True)).responses[-1]
    assert_allclose(early.delta[[15, 20]], [1 - 0.9**5, 0], atol=1e-12)


def test_microstimuli_give_a_shallow_broad_dip():
    params = Parameters(
        design="1000A+ | A?",
        representation="microstimuli",
        time_step=0.05,
        trial_length=5,
        learning_rate=0.01,
        trace_decay=0.95,
    )
    omitted = simulate(params).responses[-1]
    dip = measures.omission_dip(omitted)
    assert (round(omitted.delta.min(), 3), dip.width) == (-0.066, 18)
    assert dip.depth == pytest.approx(2 * -0.066, abs=0.002)  # Two steps make 0.1 s.


def test_second_order_conditioning_peaks_and_then_extinguishes():
    params = Parameters(design="100A+ | 100B>A-", reward_time=1.5, discount=1)
    bursts = measures.by_trial(simulate(params).responses[-1]).cue
    assert (bursts.argmax() + 1, round(bursts.max(), 6)) == (20, 0.587460)


@pytest.mark.parametrize(
    ("values", "onsets"),
    [
        ({"time_step": 0.2}, [3, 5]),
        ({"time_step": 1, "cue_gap": ""}, [0, 1]),
        ({"time_step": 1, "cue_time": 10, "reward_time": 15, "trial_length": 20}, [5, 10]),
        ({"cue_gap": "0.2"}, [8, 10]),
        ({"cue_gap": 0}, [10, 10]),
    ],
)
def test_a_sequence_fits_any_time_step_unless_its_gap_is_given(values, onsets):
    (response,) = simulate(Parameters(design="B>A+", **values)).responses
    assert [cue.onset for cue in response.timing.cues] == onsets


def test_one_discount_is_exponential_and_a_mix_is_hyperbolic():
    params = Parameters(
        design="60A+@2/60B+@5/60C+@9", time_step=0.5, trial_length=9, learning_rate=1, discount=0.9
    )
    steps = np.array([3, 9, 17])  # From the step before the cue.
    bursts = [each.at_cue for each in simulate(params).responses]
    assert_allclose(bursts, np.exp(-steps * 0.5 / params.learner.discount_time))
    assert_allclose(bursts, 0.9**steps)
    mixed = simulate(params.replace(population="discounts", units=200))
    hyperbola = 1 / (1 - np.log(0.9) * steps)
    assert_allclose([each.at_cue for each in mixed.responses], hyperbola, atol=1e-3)


@pytest.mark.parametrize("shape", [measures.exponential, measures.hyperbola])
@pytest.mark.parametrize("bursts", [[0.59, 0.39, 0.17, 0.03], [0.66, 0.51, 0.36, 0.22]])
def test_the_fitted_discount_curves_agree_with_scipy(shape, bursts):
    delays = np.array([2.0, 4, 8, 16])
    (height, rate), _ = optimize.curve_fit(
        lambda d, a, k: a * shape(k * d), delays, bursts, (1, 0.1)
    )
    ours = measures.fit_decay(shape, delays, np.array(bursts))
    assert_allclose(ours(delays), height * shape(rate * delays), atol=1e-4)


def test_units_learn_their_own_optimism_at_even_odds():
    params = Parameters(
        design="!4000A+/4000A-",
        population="expectiles",
        learning_rate=0.01,
        time_step=1,
        averaged_trials=3000,
    )
    units = simulate(params).to_dict()["units"]
    assert_allclose(units["expectile"], units["optimism"])
    assert_allclose(units["reversal_point"], units["optimism"], atol=0.01)


@given(st.lists(st.integers(-20, 20), min_size=1, max_size=8), st.floats(0.01, 0.99))
def test_expectiles_agree_with_scipy(rewards, level):
    chances = np.arange(1.0, len(rewards) + 1)
    ours = measures.expectiles(np.array(rewards, float), chances, np.array([level]))
    assert ours[0] == pytest.approx(stats.expectile(rewards, level, weights=chances), abs=1e-6)


def test_the_readout_never_changes_learning():
    changed = Parameters(negative_scale=0, gain=9, baseline=0, recording="photometry")
    assert_array_equal(simulate(changed).groups[0].delta, simulate(Parameters()).groups[0].delta)


def test_photometry_is_slower_and_has_no_floor():
    params = Parameters(negative_scale=1, trial_length=15)
    free, _, omitted = simulate(params.replace(recording="photometry")).responses
    assert free.recording.sum() * params.time_step == pytest.approx(params.gain)
    assert omitted.recording.min() < -params.baseline
    assert free.recording[25] / free.recording.max() > 0.25
    assert simulate(params).responses[-1].recording.min() == 0


def test_an_omitted_reward_is_due_when_its_own_cue_was_rewarded():
    params = Parameters(design="100A+@1.5/100B+@3 | A?/B?", representation="presence")
    dips = [measures.dip(each, 0).step for each in simulate(params).responses[2:]]
    assert dips == [15, 30]


@pytest.mark.parametrize("representation", CODE_LABELS)
@pytest.mark.parametrize("kind", ["single", "discounts", "expectiles"])
def test_divergence_is_explained_and_the_advice_cures_it(representation, kind):
    params = Parameters(
        design="400AB+ | A?",
        representation=representation,
        population=kind,
        units=2,
        time_step=0.25,
        learning_rate=10,
        discount=0.5,
        trace_decay=0.5,
    )
    run = simulate(params)
    safe = params.learner.safe_learning_rate(
        params.timing.experience(*expand(parse(params.design)))
    )
    assert f"Lower ε below {safe:.3g}" in run.warning
    assert run.groups[0].diverged_at == len(run.groups[0].delta) + 1
    assert all(np.isfinite(each).all() for each in run.groups[0].weights.values())
    assert not run.verdict.findings
    assert simulate(params.replace(learning_rate=safe)).warning is None


@settings(max_examples=300)
@given(
    learners,
    st.sampled_from(get_args(Experiment)),
    st.sampled_from(list(CODE_LABELS)),
    st.sampled_from(["single", "discounts", "expectiles"]),
    st.sampled_from([0, 0.3, 10]),
    st.sampled_from([0.5, 1, 3]),
)
def test_any_design_can_be_held_against_any_experiment(values, experiment, code, kind, rate, cue):
    values |= {"learning_rate": rate, "cue_time": cue}
    run = simulate(
        Parameters(experiment=experiment, representation=code, population=kind, **values)
    )
    text = orjson.dumps(run.to_dict(), default=np.ndarray.tolist).decode()
    for optional in ("discount_time", "diverged_at", "warning"):
        text = text.replace(f'"{optional}":null', "")
    assert "null" not in text  # NaN and infinity are written as null.
    assert "nan" not in text
    rows = sum(animal.delta.size for animal in run.groups)
    assert {len(column) for column in run.to_table().values()} == {rows}


def test_a_design_that_cannot_put_the_question_is_told_what_it_needs():
    verdict = simulate(Parameters(design="10A+ | A?")).verdict
    assert "a reward with no cue, as in +?" in verdict.summary


def test_the_table_names_each_row():
    table = simulate(
        Parameters(design="One: A+2 | A? ; Two: B-", time_step=1, kernel_time=0)
    ).to_table()
    row = {key: column[2] for key, column in table.items()}
    assert row.pop("recorded") == pytest.approx(13)
    assert row == {
        **{"group": "One", "phase": 1, "trial": 1, "trial_type": "A+2"},
        **{"time": 2, "reward": 2, "value": 0, "delta": 2},
    }
    assert table["trial_type"][::4].tolist() == ["A+2", "A?", "B-"]


@pytest.mark.parametrize(
    ("values", "key", "nearest"),
    [
        ({"cue_time": 1.03}, "cue_time", 1.0),
        ({"reward_time": 4}, "reward_time", 3.0),
        ({"design": "A+@1.55"}, "design", None),
        ({"design": "A+@5"}, "trial_length", 5.0),
        ({"design": "D>C>B>A+", "cue_gap": 0.5}, "cue_gap", 0.3),
        ({"design": "B>A+", "cue_gap": 0.55}, "cue_gap", 0.6),
        ({"design": "C>B>A+", "cue_time": 0.1}, "cue_time", 0.2),
        ({"cue_gap": -1}, "cue_gap", None),
        ({"design": "10A"}, "design", None),
    ],
)
def test_times_that_do_not_fit_are_refused_by_name(values, key, nearest):
    with pytest.raises(ParameterError) as caught:
        Parameters(**values)
    assert (caught.value.key, caught.value.nearest) == (key, nearest)


def test_every_experiment_has_a_label():
    assert tuple(EXPERIMENT_LABELS) == get_args(Experiment)


def test_the_import_is_light():
    code = "import sys, dopascope.dopamine; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"dash", "flask", "plotly", "pandas", "scipy.stats", "scipy.signal"} & set(loaded)


def test_a_measure_names_its_phase_as_the_design_counts_them():
    run = simulate(Parameters(design="A? | 100A+ | A?"))
    assert run.measures()["reward error: A? in phase 1"] == 0
    assert run.measures()["reward error: A? in phase 3"] == pytest.approx(-1)
