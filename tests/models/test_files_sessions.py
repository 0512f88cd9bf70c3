"""Traces and spike times, cut into trials around events."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from dopascope.parameters import ParameterError
from dopascope.recordings import AmbiguityError
from tests.support.recordings import CLOCK, CUES, csv, doric, events, ramp, trace, upload, xlsx

TIME = np.arange(-20, 101) * 0.05
EXPECTED = ramp(CUES[:, None] + TIME)
REWARD_TIMES = [2, np.nan, 2.5, np.nan]
SPIKES = np.sort(np.random.default_rng(1).choice(40_000, 300, replace=False))


def asked(*files, **options):
    with pytest.raises(AmbiguityError) as error:
        upload(*files, **options)
    return error.value


def literal_rate(spikes_ms):
    centres = np.round((CUES[:, None] + TIME) * 1000)
    return [[sum(c - 25 <= spikes_ms[spikes_ms < c + 25]) / 0.05 for c in row] for row in centres]


TRACES = {
    "pMAT": trace(),
    "semicolons": csv(trace(), sep=";", decimal=","),
    "titles and remarks": "Mouse,F1\nRate,100\n\n" + csv(trace()) + "Mean,7\nEnd of export\n",
    "row of units": "Time,dFF\nms,%\n" + csv(trace().assign(Time=CLOCK * 1000), header=False),
    "no headings": csv(trace(), header=False),
    "index and raw channels": csv(trace().assign(raw=CLOCK % 3), index=True),
    "channel named by wavelength": trace().rename(columns={"Delta F/F": 470}),
    "newest first": trace()[::-1],
    "workbook": xlsx(trace=trace()),
}


@pytest.mark.parametrize("name", TRACES)
def test_traces(name):
    recording = upload(TRACES[name], events())
    assert_allclose(recording.time, TIME)
    assert_allclose(recording.signal, EXPECTED, atol=1e-12)
    assert recording.reward.tolist() == [1, 0, 1, 0]
    assert_array_equal(recording.reward_time, REWARD_TIMES)


PER_TRIAL = pd.DataFrame({"trial": [1, 2, 3, 4], "cue": CUES, "reward": CUES + REWARD_TIMES})
EVENTS = {
    "semicolons": csv(events(), sep=";", decimal=","),
    "no headings": csv(events().iloc[:, :2], header=False),
    "milliseconds": events().assign(Onset=lambda frame: frame["Onset"] * 1000),
    "grouped thousands": events().assign(Onset=[f"{t * 1000:,.1f}" for t in events()["Onset"]]),
    "out of order": events()[::-1],
    "a row a trial": PER_TRIAL,
    "a row a trial, named times": PER_TRIAL.add_suffix("_time").rename(
        columns={"trial_time": "trial"}
    ),
    "0 for no reward": PER_TRIAL.fillna(0),
    "-1 for no reward": PER_TRIAL.fillna(-1)[["reward", "cue"]].add_suffix(" time"),
    "delays": pd.DataFrame({"onset": CUES, "rewarded": [1, 0] * 2, "reward_delay": REWARD_TIMES}),
    "ragged columns": "tone,sucrose\n5,7\n14.3,24.6\n22.1\n31.7\n",
}


@pytest.mark.parametrize("name", EVENTS)
def test_event_tables(name):
    recording = upload(trace(), EVENTS[name])
    assert_allclose(recording.signal, EXPECTED, atol=1e-12)
    assert recording.reward.tolist() == [1, 0, 1, 0]
    assert_array_equal(recording.reward_time, REWARD_TIMES)


@pytest.mark.parametrize(
    "times", ["5\n14.3\n22.1\n31.7\n", "Cue\n5\n14,3\n22,1\n31,7", "5.0, 14.3, 22.1, 31.7"]
)
def test_a_bare_list_of_times_gives_no_outcomes(times):
    recording = upload(trace(), times)
    assert_allclose(recording.signal, EXPECTED, atol=1e-12)
    assert np.isnan(recording.reward).all()


def test_a_comma_that_could_separate_is_asked_about():
    times = "5,0\n14,3\n22,1\n31,7\n"
    assert asked(trace(), times).key == "decimal"
    assert_allclose(upload(trace(), times, decimal="comma").signal, EXPECTED, atol=1e-12)


def test_several_events_become_conditions():
    log = pd.DataFrame({"code": [1, 2, 1, 2, 9], "time": [*CUES, 7]})
    assert list(asked(trace(), log).candidates) == ["1", "2", "9"]
    recording = upload(trace(), log, event="2,1", reward_event="9")
    assert recording.condition.tolist() == ["1", "2", "1", "2"]
    assert recording.reward.tolist() == [1, 0, 0, 0]
    assert upload(trace(), log, event="2", reward_event="9").reward.tolist() == [0, 0]
    assert upload(trace(), log, event="9", reward_event="9").reward_time.tolist() == [0]


def log_of(**times):
    return pd.DataFrame([(k, t) for k, ts in times.items() for t in ts], columns=["event", "time"])


def test_cues_are_offered_together_and_an_unnamed_reward_is_asked_for():
    log = log_of(**{"CS+": CUES[::2], "CS-": CUES[1::2], "pump": CUES[::2] + 2})
    assert next(iter(asked(trace(), log).candidates)) == "CS+,CS-"
    assert list(asked(trace(), log, event="CS+,CS-").candidates) == ["none", "pump"]


def test_a_trial_type_beside_the_times_is_kept_and_other_columns_are_asked_about():
    table = PER_TRIAL.assign(type=list("ABAB"), side=list("LLRR"))
    assert ("extra", "side", "Other measure") in asked(trace(), table).answers
    recording = upload(trace(), table, extra="side")
    assert recording.condition.tolist() == list("ABAB")
    assert recording.columns["side"].tolist() == list("LLRR")


def test_the_window_does_not_decide_which_trials_were_rewarded():
    log = log_of(cue=CUES, reward=CUES[:3] + 7)
    for options, end in [({}, 9), ({"window_end": 1}, 1)]:
        recording = upload(trace(), log, **options)
        assert_array_equal(recording.reward_time, [7, 7, 7, np.nan])
        assert recording.time[-1] == end


def test_rewards_at_odd_times_between_trials_are_asked_about():
    log = log_of(cue=CUES, reward=CUES[:3] + np.array([2, 6, 8]))
    assert "6 to 8 s after" in asked(trace(), log).question
    assert upload(trace(), log, reward_within=3).reward.tolist() == [1, 0, 0, 0]
    assert upload(trace(), log, reward_within=9).reward.tolist() == [1, 1, 1, 0]


def test_frame_numbers_are_not_taken_for_milliseconds():
    assert asked(trace(), log_of(cue=CUES * 100)).key == "event_time_unit"


def test_doric_takes_events_from_its_digital_channel():
    assert list(asked(doric()).candidates) == ["AIn-1 - Dem (AOut-1)", "AIn-1 - Dem (AOut-2)"]
    assert_allclose(upload(doric(), signal="AIn-1 - Dem (AOut-1)").signal, EXPECTED, atol=1e-12)


def test_events_marked_beside_the_trace():
    marks = np.where(np.isin(CLOCK, CUES), "cue", "")
    assert_allclose(upload(trace().assign(event=marks)).signal, EXPECTED, atol=1e-12)


def test_events_on_another_sheet():
    book = xlsx(trace=trace(), log=events())
    assert list(asked(book, sheet="trace").candidates) == ["log"]
    assert upload(book, sheet="trace", events_sheet="log").reward.tolist() == [1, 0, 1, 0]


def test_a_trace_without_times_keeps_its_gaps():
    values = np.sin(CLOCK)
    values[600:700] = np.nan
    with_times = upload(trace().assign(**{"Delta F/F": values}), events())
    without = csv(pd.DataFrame({"dff": values}), na_rep="NaN")
    assert asked(without, events()).key == "rate"
    assert_allclose(upload(without, events(), rate=100).signal, with_times.signal)
    assert np.isnan(with_times.signal[0, 41:60]).all()


def test_bins_finer_than_the_samples_are_interpolated():
    recording = upload(trace()[::10], events(), bin_width=0.05)
    assert_allclose(recording.signal, EXPECTED, atol=1e-12)
    assert np.diff(upload(trace()[::10], events()).time) == pytest.approx(0.1)


def test_samples_on_the_edges_of_bins_do_not_shift_the_response():
    recording = upload(trace()[5::10], events())
    assert_allclose(recording.signal, ramp(CUES[:, None] + recording.time), atol=1e-12)


def test_trials_beyond_the_recording_are_not_recorded():
    recording = upload(trace(), "cue\n0.5\n20\n\nNaN\n90\n")
    assert np.isnan(recording.signal).sum(axis=1).tolist() == [10, 0, 121]
    with pytest.raises(ParameterError, match="events run from 100 to 200 s"):
        upload(trace(), "cue (s)\n100\n200\n")


def test_a_trace_without_events_is_not_one_long_trial():
    with pytest.raises(ParameterError, match="no event times") as error:
        upload(trace())
    assert error.value.key == "events"


@pytest.mark.parametrize(
    ("content", "times", "cause"),
    [
        (trace()[["Time"]], events(), "no column of signal"),
        (trace(), "cue,reward\nabout 5,7\n14.3,\n22.1,24.6\n", "“about 5” in row 2, column 1"),
        (trace(), "cue_ms,reward_ms\n5000 ms,7000\n9000 ms,\n", "“5000 ms” in row 2, column 1"),
        (trace().assign(LedState=[1, 2] * 2000), events(), "keep='LedState=2'"),
    ],
    ids=["no signal", "word in the first row", "units in cells", "interleaved"],
)
def test_errors_name_the_cause(content, times, cause):
    with pytest.raises(ParameterError, match=cause):
        upload(content, times)


def test_two_sessions_in_one_trace_are_refused():
    with pytest.raises(ParameterError, match="row 4002, column 1, so time runs backwards"):
        upload(pd.concat([trace(), trace()]), events())


NEURONS = pd.DataFrame({"unit": [3, 8] * 150, "time_ms": SPIKES})


@pytest.mark.parametrize(
    ("spikes", "times", "options", "chosen"),
    [
        (pd.DataFrame({"spike_time_ms": SPIKES}), events(), {}, SPIKES),
        (pd.DataFrame({"t": SPIKES / 1000}), pd.DataFrame({"cue": CUES * 1000}), {}, SPIKES),
        ("\n".join(map(str, SPIKES)), events(), {"time_unit": "ms"}, SPIKES),
        (
            "spikes (ms)\n" + "\n".join(f"{t:,}" for t in SPIKES),
            events(),
            {"decimal": "point"},
            SPIKES,
        ),
        (
            pd.DataFrame({"spikes": SPIKES / 1000, "cue": pd.Series(CUES)}, range(300)),
            None,
            {},
            SPIKES,
        ),
        (NEURONS, events(), {"signal": "8"}, SPIKES[1::2]),
        (
            pd.DataFrame(SPIKES.reshape(-1, 2) / 1000, columns=["a", "b"]),
            events(),
            {"signal": "b"},
            SPIKES[1::2],
        ),
    ],
    ids=["ms", "events in ms", "bare", "thousands", "one file", "unit column", "a column each"],
)
def test_spikes_become_firing_rates(spikes, times, options, chosen):
    recording = upload(spikes, times, **options)
    assert (recording.kind, recording.units) == ("spikes", "spikes/s")
    assert_allclose(recording.signal, literal_rate(chosen))


def test_spikes_and_events_in_one_log():
    log = pd.DataFrame({"type": ["spike"] * 300 + ["cue"] * 4, "time": [*SPIKES / 1000, *CUES]})
    assert_allclose(upload(log.sort_values("time")).signal, literal_rate(SPIKES))


def test_questions_about_spikes():
    assert asked("\n".join(map(str, SPIKES)), events()).key == "time_unit"
    assert list(asked(NEURONS, events()).candidates) == ["3", "8"]
    with pytest.raises(ParameterError, match="spike times but no event times"):
        upload(pd.DataFrame({"spike_time_ms": SPIKES}))


@settings(max_examples=25)
@given(st.integers(0, 1000), st.sampled_from([0.02, 0.05, 0.2]))
def test_bins_hold_the_mean_of_their_samples(seed, width):
    random = np.random.default_rng(seed)
    clock = np.cumsum(random.uniform(0.006, 0.008, 5500))
    values = np.where(random.random(clock.size) < 0.01, np.nan, random.normal(size=clock.size))
    recording = upload(pd.DataFrame({"time": clock, "dff": values}), events(), bin_width=width)
    for trial, step in zip(random.integers(0, 4, 20), random.integers(0, 30, 20), strict=True):
        inside = np.abs(clock - CUES[trial] - recording.time[step]) < width / 2
        assert recording.signal[trial, step] == pytest.approx(np.nanmean(values[inside]), abs=1e-9)


def test_event_times_may_be_in_minutes_but_not_on_a_clock_face():
    log = log_of(cue=CUES / 60)
    assert "min" in asked(trace(), log).candidates
    assert_allclose(upload(trace(), log, event_time_unit="min").signal, EXPECTED, atol=1e-9)
    with pytest.raises(ParameterError, match="not hours:minutes:seconds"):
        upload(trace(), "cue\n00:00:05\n00:00:14\n")


def test_a_digital_channel_may_have_any_two_levels():
    high = ((CLOCK[:, None] >= CUES - 1e-6) & (CLOCK[:, None] < CUES + 0.5)).any(axis=1)
    assert_allclose(upload(trace().assign(TTL=3.3 * high)).signal, EXPECTED, atol=1e-12)
