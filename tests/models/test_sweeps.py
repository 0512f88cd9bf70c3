import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import dopascope
from dopascope import bees, conditioning, recordings, td
from dopascope.parameters import ParameterError

BLOCKING = "Blocking: 10A+ | 10AB+ | B? ; Control: 10C+ | 10AB+ | B?"


def test_a_sweep_of_blocking_equals_its_closed_form():
    table = dopascope.sweep(
        conditioning.Parameters(design=BLOCKING),
        learning_rate=np.linspace(0.05, 0.4, 4),
        reward_amount=(amount for amount in (1, -2)),
    )
    assert list(table) == [
        "learning_rate",
        "reward_amount",
        "response: Blocking B?",
        "response: Control B?",
    ]
    assert table.reward_amount.tolist() == [1, -2] * 4
    rate = table.learning_rate
    control = table.reward_amount * (1 - (1 - 2 * rate) ** 10) / 2
    np.testing.assert_allclose(table["response: Control B?"], control, rtol=1e-12)
    np.testing.assert_allclose(table["response: Blocking B?"], control * (1 - rate) ** 10)


def test_the_cue_burst_of_td_is_a_binomial_tail():
    params = td.Parameters(trials=40, reward_start=120, reward_end=120)
    table = dopascope.sweep(params, learning_rate=[0.1, 0.3])
    # The reward has five weights to pass on its way back, each at a chance of ε a trial.
    expected = params.reward_total * binom.sf(4, 39, table.learning_rate)
    np.testing.assert_allclose(table["cue burst: last trial"], expected, rtol=1e-12)
    total = table["reward error: last trial"] / params.reward_total
    np.testing.assert_allclose(total, (1 - table.learning_rate) ** 39, rtol=1e-9)


@pytest.mark.parametrize(
    "pool",
    [
        ThreadPoolExecutor,
        partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context("spawn")),
    ],
)
def test_any_executor_gives_the_same_table(pool):
    params, values = bees.Parameters(runs=20), {"seed": range(70), "actor": ["direct", "indirect"]}
    with pool(2) as executor:
        table = dopascope.sweep(params, executor=executor, **values)
    pd.testing.assert_frame_equal(table, dopascope.sweep(params, **values))


def test_a_missing_measure_is_blank_and_a_warning_is_kept():
    table = dopascope.sweep(
        conditioning.Parameters(), design=["50A+", "50AB+ | B?"], learning_rate=[1.5]
    )
    assert table["response: A?"].isna().tolist() == [False, True]
    assert ["diverges" in warning for warning in table.warning] == [False, True]


def test_theories_that_are_swept_as_objects_keep_their_own_values():
    rules = [dopascope.theories.named("shared")(learning_rate=rate) for rate in (0.25, 0.5)]
    table = dopascope.sweep(conditioning.Parameters(design="A+ | A?"), model=rules)
    assert table.learning_rate.tolist() == table["response: A?"].tolist() == [0.25, 0.5]


def test_a_sweep_can_run_on_a_recording():
    params = recordings.Parameters(mouse=2)
    simulate = partial(recordings.simulate, recording=params.synthetic_mouse())
    table = dopascope.sweep(recordings.Parameters(), simulate=simulate, learning_rate=[0.3])
    assert table["R²"][0] == recordings.simulate(params.replace(learning_rate=0.3)).r2


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"learning_rat": [0.1]}, "did you mean learning_rate"),
        ({"discount": [0.5, 7]}, "discount: .*7"),
        ({"discount": 0.5}, r"discount=\[0.5\]"),
        ({"discount": []}, "at least one"),
        ({"seed": range(2000), "trials": range(1, 2000)}, "limit is 1,000,000"),
    ],
)
def test_bad_values_are_refused_before_any_run(values, cause):
    with pytest.raises(ParameterError, match=cause):
        dopascope.sweep(td.Parameters(), simulate=pytest.fail, **values)


def test_a_run_in_place_of_its_parameters_is_refused():
    with pytest.raises(TypeError, match=r"pass run\.params"):
        dopascope.sweep(td.simulate(td.Parameters(trials=1)), discount=[0.9])


def test_importing_the_kit_loads_neither_plotly_nor_pandas():
    code = "import sys, dopascope; assert not {'plotly', 'pandas', 'dash'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_citation_names_this_version():
    citation = (Path(__file__).parents[2] / "CITATION.cff").read_text(encoding="utf-8")
    assert f"\nversion: {dopascope.__version__}\n" in citation
