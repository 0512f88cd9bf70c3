"""A number that stands for no value is never averaged into a recording unasked."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from dopascope.files import AmbiguityError
from tests.support.recordings import (
    CLOCK,
    CUES,
    LABELS,
    LIST,
    SIGNAL,
    TIME,
    answered,
    trace,
    trials,
    upload,
)


@pytest.mark.parametrize("code", [-9999, 999, -999.9, -32768])
def test_a_filler_in_a_table_of_trials_is_asked_about_and_then_left_empty(code):
    table, expected = trials(), SIGNAL.copy()
    table.iloc[1:3, -4], expected[1:3, -4] = code, np.nan
    with pytest.raises(AmbiguityError, match="stands in 2 cells") as asked:
        upload(table)
    yes, no = (upload(table, missing=answer) for answer in asked.value.candidates)
    assert_array_equal(yes.signal, expected)
    assert_array_equal(no.signal, np.nan_to_num(expected, nan=code))


def with_filler(table, column, rows):
    table.loc[rows, column] = -9999
    return table


FILLED = {
    "trace": (with_filler(trace(), "Delta F/F", slice(520, 580)), LIST),
    "event times": (trace(), with_filler(LIST.assign(reward=CUES + 1), "reward", 2)),
    "outcome": (with_filler(trials(), "rewarded", 2), None),
    "outcome time": (with_filler(trials(), "outcome_time_s", 1), None),
    "long table": (with_filler(trials().melt(LABELS, var_name="time"), "value", 20), None),
}


@pytest.mark.parametrize(("table", "log"), FILLED.values(), ids=FILLED)
def test_a_filler_reads_as_an_empty_cell_does_once_that_is_confirmed(table, log):
    got = answered(table, log, answers=[("missing", "-9999")])
    expected = upload(*(each.replace(-9999, np.nan) for each in (table, log) if each is not None))
    for name in ("signal", "reward", "reward_time"):
        assert_array_equal(getattr(got, name), getattr(expected, name))


def test_nines_among_values_like_them_raise_no_question():
    counts = trace().assign(**{"Delta F/F": np.random.default_rng(0).integers(0, 1000, CLOCK.size)})
    assert counts["Delta F/F"].max() == 999
    assert upload(counts, LIST).trials == len(CUES)


@pytest.mark.parametrize(("answer", "left"), [("-9999,-999", np.nan), ("-9999,none", -999)])
def test_each_filler_gets_its_own_question(answer, left):
    table = trials()
    table.iloc[0, -2:] = -9999, -999
    recording = answered(table, answers=[("missing", "-9999"), ("missing", answer)])
    assert_array_equal(recording.signal[0, -2:], [np.nan, left])


LAYOUTS = {
    "rows": trials,
    "columns": lambda signal: pd.DataFrame(signal.T, columns=[*"abcdefgh"]).assign(time=TIME),
    "long": lambda signal: trials(signal).melt(LABELS, var_name="time"),
}
DROPPED = {
    "unfilled trials": (SIGNAL, np.s_[-2:], 0),
    "short trials padded": (SIGNAL, np.s_[1::3, -4:], 0),
    "raw light lost": (500 + 10 * SIGNAL, np.s_[2, 5], 0),
    "mice at different levels": (SIGNAL + np.repeat([[200], [520]], 4, axis=0), np.s_[3], 0),
    "the same in dF/F": (SIGNAL / 100, np.s_[2, 5], -1),
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(("signal", "cells", "code"), DROPPED.values(), ids=DROPPED)
def test_a_dropout_is_emptied_while_times_and_outcomes_of_0_stay(layout, signal, cells, code):
    written, emptied = signal.round(6), signal.round(6)
    written[cells], emptied[cells] = code, np.nan
    recording = answered(layout(written), answers=[("missing", str(code))])
    assert_array_equal(recording.signal, emptied)
    assert_array_equal(recording.time, TIME)
    assert_array_equal(recording.reward, upload(layout(signal)).reward)
    assert_array_equal(upload(layout(written), missing="none").signal, written)


def test_an_unfilled_trial_is_seen_in_a_coarse_signal_that_often_repeats():
    signal = (np.random.default_rng(0).normal(size=(60, 100)).cumsum(axis=1) / 10).round(1)
    signal[-1] = 0
    with pytest.raises(AmbiguityError, match="flat stretches"):
        upload(pd.DataFrame(signal, columns=np.arange(-20, 80) / 20))


@pytest.mark.parametrize("channel", ["green", "iso"])
@pytest.mark.parametrize("level", [0, 500])
def test_a_dropout_in_a_trace_reads_as_a_gap(channel, level):
    noise = np.random.default_rng(0).normal(level, 1, (2, CLOCK.size))
    table = pd.DataFrame({"Time": CLOCK, "green": noise[0], "iso": noise[1]})
    options, lost = {"signal": "green", "control": "iso"}, table.index.isin(range(520, 580))
    written, emptied = (table.assign(**{channel: table[channel].mask(lost, x)}) for x in (0, None))
    got = answered(written, LIST, answers=[("missing", "0")], **options)
    expected = upload(emptied, LIST, **options)
    assert_array_equal(got.signal, expected.signal)
    assert_array_equal(got.sessions[0].control, expected.sessions[0].control)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kind", ["rounded", "smooth", "rectified", "counts", "referenced"])
def test_zeros_that_were_measured_raise_no_question(kind, seed):
    rng = np.random.default_rng(seed)
    noise = rng.normal(size=(60, 100))
    signal = {
        "rounded": noise.round(1 + seed % 3),
        "smooth": (noise.cumsum(axis=1) / 10).round(1 + seed % 3),
        "rectified": noise.cumsum(axis=1).clip(0).round(3),
        "counts": 20.0 * rng.poisson(0.2 * 3**seed, noise.shape),
        "referenced": (noise - noise[:, [20]]).round(3),
    }[kind]
    recording = upload(pd.DataFrame(signal, columns=np.arange(-20, 80) / 20))
    assert_array_equal(recording.signal, signal)


def test_the_errors_of_a_simulation_raise_no_question():
    signal = np.zeros((60, 100))
    signal[:, [20, 60]] = np.random.default_rng(0).normal(size=(60, 2)).round(4)
    recording = upload(pd.DataFrame(signal, columns=np.arange(-20, 80) / 20))
    assert_array_equal(recording.signal, signal)


@pytest.mark.parametrize(
    "level",
    [200 + 900 * np.exp(-CLOCK / 10), 100 + 150 * np.sin(CLOCK) ** 20, 500 - 400 * (CLOCK == 0)],
    ids=["bleaching", "transients", "dim first frame"],
)
def test_a_dropout_in_raw_light_does_not_hand_the_signal_to_the_control(level):
    noise = np.random.default_rng(0).normal(0, 2, (2, CLOCK.size))
    table = pd.DataFrame({"Time": CLOCK, "470": level + noise[0], "405": 300 + noise[1]})
    table.loc[520:579, "470"] = 0
    recording = answered(table, LIST, answers=[("signal", "470"), ("missing", "0")])
    assert_allclose(recording.sessions[0].signal, table["470"].replace(0, np.nan))


def test_zeros_that_a_rounded_signal_passes_through_outlive_its_dropout():
    signal = np.random.default_rng(0).normal(size=CLOCK.size).round(1)
    signal[519:541] = 1, *[0] * 20, 1
    recording = answered(trace().assign(**{"Delta F/F": signal}), LIST, answers=[("missing", "0")])
    signal[520:540] = np.nan
    assert np.sum(signal == 0) > 100
    assert_array_equal(recording.sessions[0].signal, signal)


def test_dropouts_are_emptied_before_a_long_table_is_binned():
    rng = np.random.default_rng(0)
    time = np.tile(np.arange(-100, 200) / 100, 4) + rng.uniform(0, 0.004, 1200)
    table = pd.DataFrame({"trial": np.arange(1200) // 300, "time": time})
    table["signal"] = np.where(table.index.isin(range(410, 414)), 0, rng.normal(500, 2, 1200))
    recording = answered(table, answers=[("missing", "0")], bin_width=0.1)
    assert_allclose(recording.signal, 500, atol=5)


@pytest.mark.parametrize("code", [0, -1])
def test_a_padded_list_of_spikes_has_no_burst_at_its_start(code):
    spikes = np.sort(np.random.default_rng(0).uniform(0, 40, 400)).round(4)
    recording = upload(pd.DataFrame({"spike_time": [*spikes, *[code] * 200]}), LIST)
    assert_array_equal(recording.sessions[0].time, spikes)
