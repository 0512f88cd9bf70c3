"""Habits of labs and their programs that look like something else."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from dopascope.files import AmbiguityError, read
from dopascope.parameters import ParameterError
from tests.support.recordings import (
    CLOCK,
    CUES,
    LABELS,
    LIST,
    SIGNAL,
    TIME,
    answered,
    csv,
    during,
    ramp,
    trace,
    trials,
    upload,
)

WINDOW = np.arange(-20, 101) * 0.05
EXPECTED = ramp(CUES[:, None] + WINDOW)


def headed(spell):
    return trials().set_axis([*LABELS, *map(spell, TIME)], axis=1)


@pytest.mark.parametrize(
    "spell",
    [
        "{:+.2f}".format,
        "t{:+g}s".format,
        lambda t: f"{t:g}".replace("0.", "."),
        lambda t: f"{t:g}".replace("-", "–"),
    ],
    ids=["plus", "stem and plus", "no leading zero", "en dash"],
)
def test_signs_in_headings_lose_no_samples(spell):
    recording = upload(headed(spell))
    assert_allclose(recording.time, TIME)
    assert_allclose(recording.signal, SIGNAL)


@pytest.mark.parametrize(
    "spell",
    [
        lambda t: f"{t:g}".replace("-", "neg"),
        lambda t: f"pre_{4 * t + 5:g}" if t < 0 else f"post_{4 * t + 1:g}",
        lambda t: f"{1000 * t:g} ms" if t < 0 else f"{t:g} s",
    ],
    ids=["neg", "pre and post", "two units"],
)
def test_samples_under_a_second_kind_of_heading_are_not_dropped(spell):
    with pytest.raises(AmbiguityError, match="Which columns hold the signal"):
        upload(headed(spell), rate=4, zero=1)


def test_frames_from_the_cue_are_not_taken_for_seconds():
    frames = headed(lambda t: f"{4 * t:g}")
    recording = answered(frames, answers=[("time_unit", "samples"), ("rate", "4")])
    assert_allclose(recording.time, TIME)


@pytest.mark.parametrize("quoting", [0, 2])
def test_r_writes_no_heading_above_its_row_names(quoting):
    table = pd.DataFrame(SIGNAL, np.arange(1, 9).astype(str), TIME.astype(str))
    recording = upload(csv(table, index=True, index_label=False, sep="\t", quoting=quoting))
    assert_allclose(recording.time, TIME)
    assert_allclose(recording.signal, SIGNAL)


def test_trials_may_be_named_like_summaries():
    names = [f"{kind} {i}" for kind in ("correct", "error") for i in range(4)]
    table = pd.DataFrame(SIGNAL.T, columns=names).assign(time=TIME, SD=0.1, mean=0.2)
    assert_allclose(answered(table, answers=[("condition_column", "heading")]).signal, SIGNAL)


@pytest.mark.parametrize(("name", "role"), [("cue", "condition_column"), ("phase", "phase_column")])
def test_a_mark_on_samples_does_not_cut_a_long_tables_trials_up(name, role):
    long = (
        trials().drop(columns="condition").melt(list(LABELS.keys() - {"condition"}), var_name="t")
    )
    long[name] = 1 * (long["t"].astype(float) >= 0)
    assert_allclose(answered(long, answers=[(role, "none")]).signal, SIGNAL)


@pytest.mark.parametrize(
    ("days", "answers"),
    [
        (["Day1", "Day2", "Day10", "Test"], [("session_order", "number")]),
        (["28-Dec-2023", "05-Jan-2024", "01-Feb-2024", "02-Feb-2024"], []),
        (["March 9, 2024", "March 10, 2024", "April 1, 2024", "May 1, 2024"], []),
    ],
)
def test_days_saved_in_alphabetical_order(days, answers):
    table = trials().assign(mouse="F1", day=np.repeat(days, 2)).sort_values(["day", "trial"])
    assert_allclose(answered(table, answers=answers).signal, SIGNAL)


def test_days_that_restart_while_trial_numbers_run_on():
    table = trials().assign(mouse="F1", trial=np.arange(8))
    assert_allclose(answered(table, answers=[("session_order", "file")]).signal, SIGNAL)
    table["phase"] = np.repeat(["pairing", "extinction"], 4)
    assert_allclose(answered(table, answers=[("phases", "pairing,extinction")]).signal, SIGNAL)


def test_a_fast_trace_in_bare_milliseconds():
    clock = np.arange(80_000) / 2000
    table = pd.DataFrame({"time": 1000 * clock, "dff": ramp(clock)})
    recording = answered(
        table,
        pd.DataFrame({"cue": 1000 * CUES}),
        answers=[("time_unit", "ms"), ("event_time_unit", "ms")],
    )
    assert_allclose(recording.signal, EXPECTED, atol=1e-3)


def test_sample_numbers_near_1_khz_are_not_taken_for_milliseconds():
    clock = np.arange(41_000) / 1017.25
    table = pd.DataFrame({"time": clock, "dff": ramp(clock)})
    cues = pd.DataFrame({"cue": np.round(1017.25 * CUES)})
    recording = answered(table, cues, answers=[("event_time_unit", "samples")])
    assert_allclose(recording.signal, EXPECTED, atol=1e-3)


def test_a_switch_that_bounces_once():
    cues = pd.DataFrame({"cue": [*CUES, CUES[1] + 0.02]})
    recording = answered(trace(), cues, answers=[("least_gap", "0.04")])
    assert_allclose(recording.signal, EXPECTED, atol=1e-9)


@pytest.mark.parametrize(
    ("marks", "answer"),
    [
        ({"type": ["on", "off"] * 6}, ("least_gap", "15")),
        ({"value": [1, 0] * 6}, ("keep", "value=1")),
    ],
)
def test_both_ends_of_a_long_cue(marks, answer):
    slow = trace().assign(Time=6 * CLOCK)
    times = np.column_stack([6 * CUES, 6 * CUES + 10, 6 * CUES + 3, 6 * CUES + 3.1])[:3]
    log = pd.DataFrame({"event": ["tone", "tone", "water", "water"] * 3, "time": times.ravel()})
    log = log.assign(**marks).query("event == 'tone' or index % 2 == 0")
    assert_allclose(answered(slow, log, answers=[answer]).onset, 6 * CUES[:3])


def test_codes_on_one_channel_are_not_one_kind_of_pulse():
    table = trace().assign(port=8 * during(CUES, 1) + during(CUES[:2] + 2, 0.1))
    answers = [("event_column", "port"), ("event", "8"), ("reward_event", "1")]
    assert answered(table, answers=answers).reward.tolist() == [1, 1, 0, 0]


def test_many_numbered_neurons_or_fibres_are_not_pooled():
    times = np.sort(np.random.default_rng(0).uniform(0, 40, 2000))
    spikes = pd.DataFrame({"nid": np.arange(times.size) % 20, "spike_time": times})
    recording = answered(spikes, LIST, answers=[("neuron_column", "nid"), ("signal", "3")])
    assert_allclose(recording.sessions[0].time, times[3::20])
    fibres = pd.concat([trace().assign(box=i, **{"Delta F/F": ramp(CLOCK) + i}) for i in range(14)])
    fibres = fibres.sort_values(["Time", "box"])
    assert_allclose(answered(fibres, LIST, answers=[("keep", "box=0")]).signal, EXPECTED, atol=1e-9)


def test_delays_that_happen_to_rise_are_no_session_times():
    table = pd.DataFrame({"cue": CUES, "water_time": [2, np.nan, 2.1, 2.2]})
    answers = [("outcome_time_column", "water_time"), ("empty_outcome", "unrewarded")]
    recording = answered(trace(), table, answers=answers)
    assert_allclose(recording.reward_time, table["water_time"])


@pytest.mark.parametrize("other", [{"iso_dff": np.sin(CLOCK)}, {}], ids=["control", "dropout"])
def test_a_signal_that_headings_or_levels_hide_is_asked_for(other):
    table = pd.DataFrame({"time": CLOCK, "green": ramp(CLOCK), **other})
    table.loc[:9, "green"] = 0 if other else -500
    answers = [("signal", "green"), *[("missing", "none")] * bool(other)]
    recording = answered(table, LIST, answers=answers)
    assert_allclose(recording.signal, EXPECTED, atol=1e-8)


def test_omissions_may_be_logged_with_the_time_that_reward_was_due():
    table = pd.DataFrame({"cs": CUES, "us": CUES + 2, "trial_type": ["paired", "omission"] * 2})
    recording = answered(trace(), table, answers=[("reward_from", "column")])
    assert recording.reward.tolist() == [1, 0, 1, 0]


def test_several_codes_may_mean_no_reward():
    table = trials().drop(columns="rewarded").assign(outcome=[1, 2, 1, 3] * 2)
    with pytest.raises(AmbiguityError, match="codes, or amounts"):
        upload(table)
    assert upload(table, unrewarded_code="2,3").reward.tolist() == LABELS["rewarded"]


def test_a_trace_along_a_row_is_not_one_trial():
    with pytest.raises(ParameterError, match="along a row"):
        upload(csv(trace().T, header=False), LIST)


@pytest.fixture(scope="module")
def samples():
    return [f"{i / 1000:.3f},{np.sin(i / 50):.15f}" for i in range(250_000)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("late", ["", "time,dff", "200.000,#N/A", "200.000,lost", "200.000,1,2"])
def test_a_file_parsed_in_parts_reads_as_an_upload_does(samples, tmp_path, newline, late):
    rows = ["\ufeffMouse 1", "", "time,dff", *samples[:200_000], late, *samples[200_001:], ""]
    content, cues = newline.join(rows).encode(), ("cues", b"cue\n10\n199\n")
    (path := tmp_path / "trace.gz").write_bytes(content)

    def outcome(source):
        try:
            return read(source, cues).signal.tolist()
        except ParameterError as error:
            return str(error)

    from_disk = outcome(path)
    assert from_disk == outcome((path.name, content))
    if late.endswith(("lost", "1,2")):
        assert re.search("(row|line) 200004", from_disk)
    else:
        assert np.shape(from_disk) == (2, 121)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n", "\n\r"])
@pytest.mark.parametrize(
    "above", ["", "|", "Title|", "Title||", "|Title|||", '"Two|lines"||', ",||"]
)
@pytest.mark.parametrize("index", [False, True])
def test_no_trial_is_lost_to_line_endings_and_rows_above_the_header(newline, above, index):
    text = above + csv(trials(), index=index, lineterminator="|")
    assert_allclose(upload(text.replace("|", newline)).signal, SIGNAL)
