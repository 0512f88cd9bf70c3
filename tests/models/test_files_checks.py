"""Files that could be misread get a question, and its answer gives the right recording."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from dopascope.files import AmbiguityError, Reading, Recipe, follow, read
from dopascope.parameters import ParameterError
from dopascope.recordings import with_outcomes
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
    events,
    public,
    ramp,
    trace,
    trials,
    upload,
)

EXPECTED = ramp(CUES[:, None] + np.arange(-20, 101) * 0.05)


def on_and_off(heading, on, off):
    times = np.column_stack([CUES, CUES + 2]).ravel()
    return pd.DataFrame({"Time": times, "Behavior": "tone", heading: [on, off] * 4})


def two_leds(**marks):
    table = pd.concat([trace(), trace().assign(Time=CLOCK + 0.005, **{"Delta F/F": 500})])
    return table.sort_values("Time").assign(**marks)


NOISE = np.random.default_rng(0).normal(0, 0.03, CLOCK.size)
TTL_BIT = 256 * np.repeat(during(CUES, 1), 2)
SESSIONS = {
    "start and stop": (
        trace(),
        on_and_off("Phase of it", "go", "halt"),
        [("keep", "Phase of it=go")],
    ),
    "on and off": (trace(), on_and_off("Pegel", 0, 1), [("keep", "Pegel=0")]),
    "both ends, unmarked": (trace(), on_and_off("x", 1, 1), [("least_gap", "3")]),
    "each event twice": (trace(), pd.concat([LIST, LIST]), [("least_gap", "0.01")]),
    "two LEDs": (two_leds(Lamp=[470, 415] * 4000), LIST, [("keep", "Lamp=470")]),
    "two LEDs, unmarked": (two_leds(), LIST, [("turn", "1/2")]),
    "two LEDs and a TTL bit": (
        two_leds(Flags=np.tile([18, 17], 4000) + TTL_BIT),
        LIST,
        [("keep", "Flags=18,Flags=274")],
    ),
    "one LED and a TTL bit": (trace().assign(Flags=18 + TTL_BIT[::2]), None, []),
    "rests high": (trace().assign(gate=1 * ~during(CUES, 2)), None, [("edge", "falling")]),
    "pulse train": (
        trace().assign(gate=1 * during(CUES[:, None] + 0.3 * np.arange(5), 0.1)),
        None,
        [("least_gap", "0.46")],
    ),
    "a mark that is held": (trace().assign(event=np.where(during(CUES, 1), "cue", "")), None, []),
    "analog pulses": (trace().assign(AIn2=5 * during(CUES, 1) + NOISE), None, []),
    "unknown time heading": (trace().rename(columns={"Time": "Temps"}), LIST, []),
    "padded with zeros": (trace(), "tone,lever\n5,0\n14.3,0\n22.1,0\n31.7,0\n0,0\n0,0\n", []),
    "late clock": (trace().assign(Time=CLOCK + 700), LIST, [("clock_offset", "700")]),
    "sample numbers": (trace(), LIST.assign(cue=CUES * 100), [("event_time_unit", "samples")]),
    "pulses in a file of their own": (trace(), trace()[["Time"]].assign(d=1 * during(CUES, 1)), []),
}


@pytest.mark.parametrize("name", SESSIONS)
def test_sessions(name):
    *files, answers = SESSIONS[name]
    assert_allclose(answered(*files, answers=answers).signal, EXPECTED, atol=1e-9)


def test_a_rate_that_contradicts_the_times():
    recording = answered(trace(), LIST, rate=200, answers=[("rate", "auto")])
    assert_allclose(recording.signal, EXPECTED, atol=1e-12)
    slow = trace().assign(Time=2 * CLOCK)
    recording = answered(slow, LIST, rate=100, answers=[("time_column", "none")])
    assert_allclose(recording.signal, EXPECTED, atol=1e-12)


@pytest.mark.parametrize("column", [np.arange(CLOCK.size) + 7, CLOCK * 1000 + 0.5])
def test_a_counter_or_a_clock_is_no_signal(column):
    with pytest.raises(AmbiguityError, match="counts up"):
        upload(pd.DataFrame({"time": CLOCK, "k": column}), LIST)


def test_a_matrix_may_begin_with_a_label():
    matrix = csv(pd.DataFrame(np.column_stack([LABELS["day"], SIGNAL])), header=False)
    options = {"orientation": "rows", "rate": 4, "zero": 1}
    assert_allclose(answered(matrix, answers=[("ignore", "column 1")], **options).signal, SIGNAL)


def test_spikes_as_sample_numbers():
    spikes = np.sort(np.random.default_rng(2).choice(1_200_000, 400, replace=False))
    in_seconds = upload(pd.DataFrame({"spike_times": spikes / 30_000}), LIST)
    table = pd.DataFrame({"spike_times": spikes})
    assert_allclose(upload(table, LIST, rate=30_000).signal, in_seconds.signal)
    both = answered(
        table, (LIST * 30_000).round(), answers=[("time_unit", "samples"), ("rate", "30000")]
    )
    assert_allclose(both.signal, in_seconds.signal)


def test_two_sources_for_the_reward():
    table = pd.DataFrame({"go": CUES, "feedback": CUES + 1, "volume": [1.5, 0, 3, 0]})
    options = {"event": "go", "reward_event": "feedback", "outcome_column": "volume"}
    recording = answered(trace(), table, answers=[("reward_from", "column")], **options)
    assert recording.reward.tolist() == [1.5, 0, 3, 0]
    assert recording.reward_time.tolist() == [1] * 4
    assert recording.sessions[0].event_name.tolist() == ["go", "reward", "go", "omission"] * 2
    assert upload(trace(), table, reward_from="event", **options).reward.tolist() == [1.5, 1, 3, 1]


def test_a_log_may_flag_withheld_rewards_or_give_their_sizes():
    log = pd.DataFrame({"event": ["cue"] * 4 + ["water"] * 4, "time": [*CUES, *CUES + 2]})
    flagged = log.assign(dry=[0] * 6 + [1] * 2)
    assert answered(trace(), flagged, answers=[("keep", "dry=0")]).reward.tolist() == [1, 1, 0, 0]
    for on_cues in (0, np.nan):
        sized = log.assign(size=[on_cues] * 4 + [2, 8, 0, 2])
        assert upload(trace(), sized).reward.tolist() == [2, 8, 0, 2]


def test_an_id_beside_the_times_is_a_condition():
    table = pd.DataFrame({"odorOn": CUES, "odorOff": CUES + 1, "odorID": [1, 2, 2, 1]})
    recording = upload(trace(), table.assign(waterOn=np.add(CUES, [2, np.nan, np.nan, 2])))
    assert recording.condition.tolist() == list("1221")
    assert recording.reward.tolist() == [1, 0, 0, 1]


def test_codes_without_a_header():
    log = "".join(f"15,{cue},0\n10,{cue + 2:.1f},0\n" for cue in CUES)
    recording = answered(trace(), log, answers=[("event", "15"), ("reward_event", "10")])
    assert recording.reward_time.tolist() == [2] * 4


def test_the_first_lick_after_each_reward():
    licks = [1, CUES[0] + 0.4, CUES[0] + 0.6, CUES[2] + 1, CUES[3] + 0.2]
    log = pd.DataFrame({"event": ["lick"] * 5 + ["reward"] * 4, "time": [*licks, *CUES]})
    recording = upload(trace(), log, event="lick", after="reward")
    assert_allclose(recording.columns["latency"], [0.4, np.nan, 1, 0.2])
    assert_allclose(recording.columns["previous_interval"], [np.nan, *np.diff(CUES)])
    assert_allclose(recording.signal, ramp(recording.onset[:, None] + recording.time), atol=1e-12)
    assert recording.reward_time.tolist() == [0] * 4
    experience = recording.sessions[0].experience()
    assert_allclose(experience.time, np.sort(log["time"]))
    assert (experience.cues, experience.size.sum()) == (("lick",), 4)


def test_names_may_hold_commas_and_numbers_a_decimal_comma():
    log = pd.DataFrame({"event": ["tone, high", "tone, low"] * 2, "time": CUES})
    recording = upload(trace(), log, event="tone, high,tone, low", window_end="2,5")
    assert (recording.conditions, recording.time[-1]) == (["tone, high", "tone, low"], 2.5)
    with pytest.raises(ParameterError, match="rate"):
        Recipe(rate="1,000")


def test_a_control_channel_stays_with_the_session():
    [session] = upload(trace().assign(iso=NOISE), events(), control="iso").sessions
    assert_allclose(session.control, NOISE)


@pytest.mark.parametrize(("delay", "axis", "unit"), [(1.5, "{:.0f} ms", "s"), (1500, "{}", "ms")])
def test_a_reward_time_that_does_not_suit_its_unit(delay, axis, unit):
    scale = 1000 if "ms" in axis else 1
    table = pd.DataFrame(SIGNAL, columns=[axis.format(t * scale) for t in TIME])
    recording = answered(table.assign(reward_time=delay), answers=[("outcome_time_unit", unit)])
    assert recording.reward_time.tolist() == [1.5] * 8


@pytest.mark.parametrize(
    ("days", "answers"),
    [
        ([-3, -2, 0, 1], []),
        (["Day 2", "Day 9", "Day 10", "Day 11"], []),
        (["2023-12-30", "2024-01-02", "2024-01-10", "2024-02-01"], []),
        (["30.12.2023", "02.01.2024", "10.01.2024", "01.02.2024"], []),
        (["120123", "120223", "010524", "020124"], [("session_order", "mdy")]),
        (["03/01/24", "04/01/24", "01/02/24", "02/02/24"], [("session_order", "dmy")]),
    ],
)
def test_days_are_put_in_order(days, answers):
    table = trials().assign(mouse="F1", day=np.repeat(days, 2)).iloc[[4, 5, 0, 1, 6, 7, 2, 3]]
    assert_allclose(answered(table, answers=answers).signal, SIGNAL)


def test_days_that_restart_in_each_phase():
    table = trials().assign(mouse="F1", stage=["pairing"] * 4 + ["extinction"] * 4)
    recording = answered(table[::-1], answers=[("phases", "pairing,extinction")])
    assert_allclose(recording.signal, SIGNAL)
    assert len(set(recording.session)) == 4
    recording = answered(table.drop(columns="stage"), answers=[("session_order", "file")])
    assert_allclose(recording.signal, SIGNAL)


def test_which_conditions_are_rewarded():
    table = trials().drop(columns="rewarded").assign(condition=[0, 1] * 4)
    with pytest.raises(AmbiguityError, match="Which conditions are rewarded"):
        with_outcomes(upload(table))
    assert with_outcomes(upload(table, rewarded="0")).reward.tolist() == LABELS["rewarded"]
    with pytest.raises(AmbiguityError, match="own outcomes differ"):
        upload(trials(), rewarded="CS-")


def test_outcomes_may_be_codes():
    table = trials().assign(rewarded=[1, -1] * 4)
    assert answered(table, answers=[("unrewarded_code", "-1")]).reward.tolist() == [1, 0] * 4
    assert upload(table, unrewarded_code="none").reward.tolist() == [1, -1] * 4


@pytest.mark.parametrize("nothing", [0, np.nan])
def test_a_day_without_rewards_is_unrewarded_rather_than_unknown(nothing):
    assert upload(trace(), LIST.assign(rewardOn=nothing)).reward.tolist() == [0] * 4


def test_a_condition_may_sound_like_a_summary():
    assert upload(trials().assign(condition=["large", "average"] * 4)).trials == 8


def test_session_times_are_no_delays():
    table = trials().assign(outcome_time_s=12.0 * np.arange(1, 9))
    assert np.isnan(answered(table, answers=[("outcome_time_column", "none")]).reward_time).all()


def test_many_numbered_animals_are_not_pooled():
    table = pd.DataFrame(np.tile(SIGNAL, (5, 1)), columns=TIME).assign(Tier=np.arange(40) // 2 * 3)
    assert len(answered(table, answers=[("subject_column", "Tier")]).subjects) == 20


def test_two_channels_side_by_side():
    red, green = (pd.DataFrame(k * SIGNAL, columns=TIME) for k in (2, 1))
    table = red.add_prefix("red_").join(green.add_prefix("green_"))
    assert_allclose(answered(table, answers=[("signal", "green")]).signal, SIGNAL)


def test_other_measures_follow_their_trials():
    recording = upload(trials().assign(latency=np.arange(8) / 7).iloc[[1, 0, *range(2, 8)]])
    assert_allclose(recording.by_subject()[0].columns["latency"], np.arange(4) / 7)


def test_a_saved_recipe_names_the_roles_and_gives_the_same_recording(tmp_path):
    files = ("a.csv", csv(trace()).encode()), ("b.csv", csv(events()).encode())
    first = follow(reading := Reading(Recipe(units='“ΔF” \\ "z"')), *files)
    reading.explicit_recipe().save(path := tmp_path / "recipe.toml")
    recipe = Recipe.load(path)
    assert (recipe.signal, recipe.event_column, recipe.event) == ("Delta F/F", "Event", "cue")
    again = read(*files, recipe)
    assert_array_equal(again.signal, first.signal)
    assert again.units == first.units
    assert Recipe.from_toml("version = 1\nevent = 7\nrate = 20\n") == Recipe(event="7", rate=20)
    for text, cause in [("version = 2", "version 2"), ("rate = 2", "no version"), ("a,b", "not a")]:
        with pytest.raises(ParameterError, match=cause):
            Recipe.from_toml(text)


def test_a_public_day_in_matlab_files():
    from scipy.io import loadmat

    day = public("random_rewards/F1/Day1")
    recipe = Recipe(event="5", after="7", reward_event="7")
    recording = read(day / "photometry.mat", day / "eventlog.mat", recipe)
    code, time, _ = loadmat(day / "eventlog.mat")["eventlog"].T
    rewards, licks = [*time[code == 7], np.inf], time[code == 5]
    firsts = [
        next((lick for lick in licks if start <= lick < end), np.nan)
        for start, end in pairwise(rewards)
    ]
    assert_array_equal(recording.onset, firsts)


@pytest.mark.parametrize("heading", ["reward", "reward_time", "RewardOnset (s)", "outcome_time"])
def test_rising_delays_that_exceed_the_first_onset_are_asked_about(heading):
    delays = [5.1, 5.2, 5.3, 5.4]
    log = LIST.assign(**{heading: delays})
    recording = answered(trace(), log, answers=[("outcome_time_column", heading)])
    assert_array_equal(recording.reward_time, delays)


def test_rewards_that_all_fall_in_the_first_trial_can_be_confirmed():
    log = LIST.assign(reward=[6, 7.5, np.nan, np.nan])
    recording = answered(trace(), log, answers=[("event_time_column", "cue,reward")])
    assert_array_equal(recording.reward, [1, 0, 0, 0])
    assert recording.reward_time[0] == 1


def test_times_are_told_from_delays_in_the_units_that_they_state():
    clocks = upload(trace(), pd.DataFrame({"cue (ms)": 1000 * CUES, "reward (s)": CUES + 2}))
    mixed = upload(trace(), pd.DataFrame({"cue (s)": CUES, "water (ms)": 1000 * (CUES + 2)}))
    for recording in (clocks, mixed):
        assert_array_equal(recording.reward, [1] * 4)
        assert_allclose(recording.reward_time, 2)
    log = pd.DataFrame({"cue (s)": CUES, "reward time (ms)": [2001, 2004, 2010, 2020]})
    assert_allclose(upload(trace(), log).reward_time, [2.001, 2.004, 2.01, 2.02])


def test_a_first_trial_at_time_0_counts_as_a_trial():
    log = pd.DataFrame({"cue": CUES - CUES[0], "reward": [2, 11.3, np.nan, np.nan]})
    assert_array_equal(upload(trace(), log).reward, [1, 1, 0, 0])
