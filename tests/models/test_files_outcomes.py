"""When each trial's cue came, and whether its reward did."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from dopascope.files import AmbiguityError
from dopascope.recordings import with_outcomes
from tests.support.recordings import CUES, SIGNAL, TIME, answered, ramp, trace, trials, upload

ALIGN = [("cue_time_column", "cue_onset"), ("outcome_time_from", "start")]
CUE_TIMES = pytest.mark.parametrize(
    "cue", [[2.0] * 4, [2.5, 1.25, 2, 1.5], [1, 1.5, 2, 2.25]], ids=["fixed", "drawn", "rising"]
)
PAID = np.array([1, np.nan] * 2)


def one_cue(**columns):
    return trials().drop(columns="rewarded").assign(**{"condition": "tone", **columns})


@CUE_TIMES
@pytest.mark.parametrize("options", [{}, {"event": "CS+,CS-"}, {"clock_offset": -1}])
def test_events_may_time_the_cue_and_reward_from_each_trials_start(cue, options):
    starts = CUES - cue - options.get("clock_offset", 0)
    kind = "type" if "event" in options else "condition"
    table = pd.DataFrame({kind: ["CS+", "CS-"] * 2, "trial_start": starts, "cue_onset": cue})
    table["reward_time"] = np.add(cue, 1) * PAID
    recording = answered(trace(), table, answers=ALIGN, **options)
    assert_allclose(recording.signal, ramp(CUES[:, None] + recording.time), atol=1e-9)
    assert_allclose(recording.reward_time, PAID)
    assert recording.reward.tolist() == [1, 0, 1, 0]
    [session] = recording.sessions
    assert_allclose(session.event_time[session.event_name == "reward"], CUES[::2] + 1)


def test_a_reward_may_be_timed_from_the_cue_or_on_the_sessions_clock():
    table = pd.DataFrame({"TrialStart": CUES - 2, "ToneOn (ms)": 2000})
    align = [("cue_time_column", "ToneOn (ms)")]
    for reward, answers in [
        ({"reward_delay": 3}, [*align, ("outcome_time_from", "cue")]),
        ({"reward": CUES + 3}, align),
    ]:
        recording = answered(trace(), table.assign(**reward), answers=answers, event="TrialStart")
        assert_allclose(recording.onset, CUES)
        assert_allclose(recording.reward_time, 3)


@CUE_TIMES
@pytest.mark.parametrize("layout", ["rows", "long", "no times"])
def test_a_table_may_time_the_cue_and_reward_from_each_trials_start(cue, layout):
    time, cue = TIME + 1, np.array(cue)
    labels = pd.DataFrame({"trial": range(4), "cue_onset": cue, "reward_time": cue + 1})
    names = [f"sample_{i}" for i in range(time.size)] if layout == "no times" else time
    table = labels.join(pd.DataFrame(np.sin(time - cue[:, None]), columns=names))
    if layout == "long":
        table = table.melt(list(labels), var_name="t", value_name="dff")
    recording = answered(table, answers=ALIGN, rate=4)
    on_the_axis = recording.time + cue[:, None]
    was_recorded = (on_the_axis >= 0) & (on_the_axis <= time[-1])
    assert_allclose(recording.signal, np.where(was_recorded, np.sin(recording.time), np.nan))
    assert recording.reward_time.tolist() == [1] * 4


def test_an_aligned_table_may_keep_its_cue_times():
    assert_allclose(upload(trials().assign(cue_onset=30.5 * np.arange(8))).signal, SIGNAL)
    aligned = answered(trials().assign(cue_onset=2), answers=[("ignore", "cue_onset")])
    assert_allclose(aligned.time, TIME)


@pytest.mark.parametrize("nothing", [np.nan, 0, -1])
def test_a_missing_reward_time_may_be_an_omission(nothing):
    events = pd.DataFrame({"cue_onset": CUES, "reward_delay": [1.5, nothing] * 2})
    for files in [(trace(), events), (one_cue(outcome_time_s=[1.5, nothing] * 4),)]:
        recording = with_outcomes(answered(*files, answers=[("empty_outcome", "unrewarded")]))
        assert recording.reward.tolist() == [1, 0] * (recording.trials // 2)
        assert_allclose(recording.reward_time, 1.5)
        assert with_outcomes(upload(*files, empty_outcome="unknown")).reward.all()


def test_a_cs_minus_explains_only_its_own_missing_reward_times():
    table = one_cue(condition=["CS+", "CS-"] * 4, outcome_time_s=np.tile(PAID, 2))
    assert upload(table).reward.tolist() == [1, 0] * 4
    table.loc[2, "outcome_time_s"] = np.nan
    recording = answered(table, answers=[("empty_outcome", "unrewarded")])
    assert recording.reward.tolist() == [1, 0, 0, 0, 1, 0, 1, 0]


@pytest.mark.parametrize(
    ("heading", "marks"),
    [
        ("Omission", [0, 1]),
        ("Omission", [None, 1]),
        ("is_omitted", [False, True]),
        ("NoReward", ["no", "yes"]),
        ("omission", ["no", "omitted"]),
        ("omitted volume", [0, 2.5]),
        ("reward_skipped", [0, 1]),
        ("Auslassung", [0, 1]),
    ],
)
def test_flags_on_omissions_are_not_read_upside_down(heading, marks):
    events = pd.DataFrame({"cue": CUES, "reward_delay": 1.5, heading: marks * 2})
    for files in [(trace(), events), (one_cue(**{heading: marks * 4}),)]:
        recording = answered(*files, answers=[("unrewarded_code", "1")], outcome_column=heading)
        assert with_outcomes(recording).reward.tolist() == [1, 0] * (recording.trials // 2)


def test_flags_on_omissions_are_not_lost_beside_a_size_or_among_empty_cells():
    table = one_cue(condition=["usual", "probe"] * 4, reward=4, omission=[None, 1] * 4)
    answers = [("outcome_column", "omission"), ("unrewarded_code", "1")]
    recording = answered(table, answers=answers, empty_outcome="unrewarded")
    assert with_outcomes(recording).reward.tolist() == [1, 0] * 4


def test_a_log_may_flag_the_rewards_that_it_withheld():
    log = pd.DataFrame({"event": ["cue"] * 4 + ["water"] * 4, "time": [*CUES, *CUES + 2]})
    log["withheld"] = [0] * 6 + [1] * 2
    answers = [("outcome_column", "withheld"), ("unrewarded_code", "1")]
    assert answered(trace(), log, answers=answers).reward.tolist() == [1, 1, 0, 0]


def test_a_trial_that_is_no_omission_is_rewarded_by_its_condition():
    table, flags = one_cue(omission=[0, 0, 1, 0] * 2), [("unrewarded_code", "1")]
    named = answered(table.assign(condition=["CS+", "CS-"] * 4), answers=flags)
    assert with_outcomes(named).reward.tolist() == [1, 0, 0, 0] * 2
    coded = table.assign(condition=["A", "B"] * 4)
    with pytest.raises(AmbiguityError, match="Which conditions are rewarded"):
        with_outcomes(answered(coded, answers=flags))
    assert answered(coded, answers=flags, rewarded="A").reward.tolist() == [1, 0, 0, 0] * 2
    assert with_outcomes(answered(one_cue(omission=0), answers=flags)).reward.all()
