"""Tables of trials × time, however they were saved."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from dopascope.parameters import ParameterError
from dopascope.recordings import AmbiguityError, ReadOptions, Recording, read
from tests.support.recordings import LABELS, SIGNAL, TIME, csv, guppy, public, trials, upload, xlsx

CLEAN = csv(trials())
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
BY_TIME = pd.DataFrame({"time": TIME} | {f"trial_{i + 1}": row for i, row in enumerate(SIGNAL)})


def headed(spell):
    return trials().set_axis([*LABELS, *map(spell, TIME)], axis=1)


def question(content, **options):
    with pytest.raises(AmbiguityError) as asked:
        upload(content, **options)
    return asked.value


SAVED = {
    "clean": CLEAN,
    "tabs": csv(trials(), sep="\t"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas under headings with points": csv(trials(), sep=";", decimal=","),
    "quoted decimal commas": csv(trials(), decimal=","),
    "all quoted": csv(trials(), quoting=1),
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "titles": "Photometry, cohort 2\nRate,4\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "padding": CLEAN.replace(",", " , "),
    "margins": "".join(f",{line[:-1]},,\n" for line in [HEADER, *ROWS]),
    "typographic minus": CLEAN.replace(",-", ",−"),
    "summary columns": trials().assign(mean=SIGNAL.mean(axis=1), SEM=0.1, peak=2.0),
    "summary row and remark": CLEAN + "Mean,,,,,," + ",".join(["0.5"] * 16) + "\nExported today\n",
    "row of units": "".join([HEADER, ",,,,,s" + ",-" * 16 + "\n", *ROWS]),
    "start times": trials().assign(start_time=30.0 * np.arange(8)),
    "invisible characters": CLEAN.replace("F1", "F1\u00a0", 1).replace("0.250", "０.２５０", 1),
    "header repeated": "".join([HEADER, *ROWS[:4], HEADER, *ROWS[4:]]),
    "index column": csv(trials(), index=True),
    "rows out of order": trials().iloc[[3, 1, 2, 0, 7, 6, 5, 4]],
    "columns reversed": trials().iloc[:, ::-1],
    "outcomes as words": trials().assign(rewarded=["Yes", "omitted"] * 4),
    "outcomes as booleans": trials().assign(rewarded=[True, False] * 4),
    "merged subject cells": trials().assign(mouse=["F1", "", "", "", "M2", "", "", ""]),
    "times with units": headed(lambda t: f"{t * 1000:.0f} ms"),
    "times with a prefix": headed(lambda t: f"t={t}"),
    "times as R names them": headed(lambda t: f"X{t}".replace("-", ".")),
    "transposed": csv(trials().T, index=True, header=False),
    "transposed under trial numbers": csv(trials().T, index=True),
    "long": trials().melt(list(LABELS), var_name="time"),
    "long, with an index": csv(trials().melt(list(LABELS), var_name="t"), index=True),
    "workbook": xlsx(data=trials()),
    "workbook with notes": xlsx(notes=pd.DataFrame({"About": ["Cohort 2"]}), data=headed(float)),
}


@pytest.mark.parametrize("name", SAVED)
def test_saved_variants_read_the_same(name):
    recording = upload(SAVED[name])
    assert_array_equal(recording.time, TIME)
    assert_allclose(recording.signal, SIGNAL, rtol=1e-14)
    assert recording.subject.tolist() == LABELS["mouse"]
    assert recording.condition.tolist() == LABELS["condition"]
    assert recording.session.astype(int).tolist() == LABELS["day"]
    assert recording.trial.tolist() == LABELS["trial"]
    assert recording.reward.tolist() == LABELS["rewarded"]
    assert recording.reward_time.tolist() == LABELS["outcome_time_s"]


UNLABELLED = {
    "GuPPy": csv(guppy(), index=True),
    "GuPPy, semicolons": csv(guppy(), index=True, sep=";", decimal=","),
    "GuPPy, saved twice": csv(guppy().reset_index(names="Unnamed: 0"), index=True),
    "time first": BY_TIME,
    "time first, titled": "Cohort 2\n\n" + csv(BY_TIME.assign(Average=1.5)),
    "trials out of order": BY_TIME.iloc[:, ::-1],
    "time in ms": BY_TIME.assign(time=TIME * 1000).rename(columns={"time": "Time (ms)"}),
    "long": BY_TIME.melt("time", var_name="trial"),
    "no headings": csv(BY_TIME, header=False),
    "spaces": csv(BY_TIME, header=False, sep=" "),
    "only times": pd.DataFrame(SIGNAL, columns=TIME),
}


@pytest.mark.parametrize("name", UNLABELLED)
def test_tables_without_labels(name):
    recording = upload(UNLABELLED[name])
    assert_array_equal(recording.time, TIME)
    assert_allclose(recording.signal, SIGNAL, rtol=1e-14)
    assert np.isnan(recording.reward).all()
    assert any("one animal" in sentence for sentence in recording.understood)


@pytest.mark.parametrize("stem", ["photometry.", "TrialData_"])
def test_numbered_samples_need_a_rate_and_a_zero(stem):
    table = pd.DataFrame(SIGNAL, columns=[f"{stem}{i + 1}" for i in range(TIME.size)])
    table = table.assign(start_time=30.0 * np.arange(8))
    assert question(table).key == "rate"
    assert question(table, rate="4").key == "zero"
    recording = upload(table, rate="4", zero="1")
    assert_array_equal(recording.time, TIME)
    assert_allclose(recording.signal, SIGNAL)


@pytest.mark.parametrize("header", [False, True])
def test_a_bare_matrix_is_not_guessed_at(header):
    matrix = csv(pd.DataFrame(SIGNAL.T), header=header, index=header)
    assert list(question(matrix).candidates) == ["rows", "columns"]
    assert_allclose(upload(matrix, orientation="columns", rate=4, zero=1).signal, SIGNAL)
    assert_allclose(upload(matrix, orientation="rows", rate=4, zero=1).signal, SIGNAL.T)


@pytest.mark.parametrize(
    ("content", "key", "answer"),
    [
        (headed(lambda t: t * 1000), "time_unit", "ms"),
        (headed(lambda t: t + 10), "zero", "10"),
        (xlsx(raw=trials().iloc[:3], clean=trials()), "sheet", "Clean"),
        (trials().assign(animal=list("abababab")), "subject_column", "mouse"),
        (CLEAN.replace("F1", "Fé").encode("cp1252"), "encoding", "cp1252"),
        (CLEAN.encode("utf-16"), "encoding", "utf-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_question_names_the_option_that_settles_it(content, key, answer):
    asked = question(content)
    assert asked.key == key
    assert f"Set {key}" in str(asked)
    assert pickle.loads(pickle.dumps(asked)).candidates == asked.candidates
    recording = upload(content, **{key: answer})
    assert_array_equal(recording.time, TIME)
    assert_allclose(recording.signal, SIGNAL)


def test_corrections():
    table = trials().rename(columns={"mouse": "who"})
    assert ("subject_column", "who", "Subject") in question(table).answers
    recording = upload(
        table, subject_column="who", condition_column="none", window_start=0, units="spikes/s"
    )
    assert (recording.subjects, recording.conditions) == (["F1", "M2"], ["all"])
    assert (recording.time[0], recording.kind) == (0, "spikes")
    assert "who" in question(table, subject_column="whom").candidates
    assert_allclose(upload(BY_TIME, ignore="trial_1,trial_8").signal, SIGNAL[1:-1])


@pytest.mark.parametrize("nothing", ["", "NaN", "NA", "#N/A", "-", "inf"])
def test_missing_samples_and_trials_keep_their_place(nothing):
    table, expected = trials().astype(object), SIGNAL.copy()
    table.iloc[1, 8], expected[1, 2] = nothing, np.nan
    table.iloc[5, 6:], expected[5] = nothing, np.nan
    assert_allclose(upload(table).signal, expected)


def test_labels_that_sound_like_summaries_stay():
    table = trials().assign(mouse=["error"] * 4 + ["SD"] * 4)
    assert upload(table).trials == 8


def test_headings_can_name_conditions():
    table = BY_TIME.set_axis(["time", *(f"CS{'+-'[i % 2]} {i}" for i in range(8))], axis=1)
    assert ("condition_column", "heading", "Condition") in question(table).answers
    assert upload(table, condition_column="heading").condition.tolist() == LABELS["condition"]


def test_a_few_seconds_of_many_columns_may_be_trials():
    table = BY_TIME.assign(time=TIME + 1).set_axis(["time", *"abcdefgh"], axis=1)
    assert question(table).key == "shape"
    assert_allclose(upload(table, shape="trials", zero=1).signal, SIGNAL)


def test_an_id_that_counts_the_rows_is_no_animal():
    assert upload(trials().drop(columns=["mouse", "day"]).assign(id=range(8))).subjects == ["all"]


def test_a_table_of_trials_needs_no_events():
    assert any("were not used" in sentence for sentence in upload(CLEAN, "5\n9\n").understood)


def test_long_tables_keep_labels_as_written():
    table = pd.concat([trials()] * 40).assign(mouse=["1.1", "1.10", "007", "Max"] * 80)
    recording = upload(csv(table.drop(columns=["day", "trial"]), sep=";", decimal=","))
    assert recording.subjects == ["1.1", "1.10", "007", "Max"]
    assert recording.trials == 320
    assert_allclose(recording.mean(), SIGNAL.mean(axis=0))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("a,b\nc,d\n", "holds no numbers"),
        (HEADER, "holds no numbers"),
        (CLEAN.replace(str(SIGNAL[2, 1]), "0.1x"), "“0.1x” in row 4, column 8"),
        (csv(BY_TIME).replace(str(SIGNAL[2, 1]), "0.1x"), "“0.1x” in row 3, column 4"),
        (CLEAN.replace(str(SIGNAL[2, 1]), "0,5"), "row 4, column 23, beyond the last heading"),
        (CLEAN + ROWS[0] * 200 + ROWS[0][:-1] + ",1\n", "line 210"),
        (CLEAN.replace("0.250", "0.500", 1), "twice"),
        (
            "trial,time,dff\n1,NaN,0.1\n"
            + "".join(f"{n // 9},{n % 9 / 4},{n * n % 17 / 10}\n" for n in range(9, 45)),
            "has no value in row 2, column 2, where a time should be",
        ),
        (trials().assign(rewarded="maybe"), "“maybe” in row 2, column 5"),
        (xlsx(data=trials())[:900], "not a readable xlsx"),
        (b"\xd0\xcf\x11\xe0....", "Save it as xlsx"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_errors_name_the_cause(content, cause):
    with pytest.raises(ParameterError, match=cause):
        upload(content)


def test_options_are_automatic_when_blank():
    assert ReadOptions(rate="", sheet="auto", orientation=None) == ReadOptions()
    with pytest.raises(ParameterError, match="window_end"):
        ReadOptions(window_start=2, window_end=1)


def test_a_recording_from_arrays_checks_their_shapes():
    with pytest.raises(ValueError, match="signal should be"):
        Recording.of(TIME, SIGNAL.T)
    with pytest.raises(ValueError, match="subject should be"):
        Recording.of(TIME, SIGNAL, subject=["a", "b"])


@settings(max_examples=40)
@given(
    st.integers(1, 130), st.integers(8, 130), st.sampled_from([0.01, 0.05, 1 / 30]), st.booleans()
)
def test_any_size_reads_back_either_way_round(count, samples, step, transposed):
    time = ((np.arange(samples) - 3) * step).round(4)
    signal = np.random.default_rng(count).normal(size=(count, samples))
    table = pd.DataFrame(signal, columns=time, index=[f"trial {i + 1}" for i in range(count)])
    recording = upload(csv(table.T if transposed else table, index=True))
    assert_array_equal(recording.time, time)
    assert_allclose(recording.signal, signal, rtol=1e-11)


@pytest.mark.parametrize(
    ("name", "condition", "after_cue", "after_reward"),
    [
        ("early_training.csv", "CS+", 0.45, 6.47),
        ("trained_and_delayed.csv", "CS+ reward at 3 s", 4.56, 0.87),
    ],
)
def test_mouse_f2_moves_its_response_from_reward_to_cue(name, condition, after_cue, after_reward):
    recording = read(public(name))
    chosen = recording.take((recording.subject == "HJ-FP-F2") & (recording.condition == condition))

    def second_from(start):
        return chosen.mean()[(chosen.time >= start) & (chosen.time < start + 1)].mean()

    baseline = chosen.mean()[chosen.time < 0].mean()
    assert second_from(0) - baseline == pytest.approx(after_cue, abs=0.005)
    assert second_from(3) - baseline == pytest.approx(after_reward, abs=0.005)


@pytest.mark.parametrize(
    ("name", "count", "mice"),
    [
        ("early_training.csv", 108, 2),
        ("trained_and_delayed.csv", 698, 7),
        ("unpredicted_reward.csv", 800, 8),
    ],
)
def test_public_tables_need_no_options(name, count, mice):
    recording = read(public(name))
    assert (recording.trials, len(recording.subjects)) == (count, mice)
    plain = pd.read_csv(public(name)).iloc[:, -recording.time.size :]
    assert_allclose(recording.mean(), plain.mean(), atol=1e-12)


@pytest.mark.parametrize("table", [trials(), BY_TIME])
def test_a_row_that_lost_a_cell_is_named(table):
    lines = [line.split(",") for line in csv(table).splitlines()]
    del lines[3][-4]
    with pytest.raises(ParameterError, match=f"has {len(lines[3])} cells in row 4"):
        upload("\n".join(map(",".join, lines)))


def test_an_outcome_column_that_marks_only_rewards_is_asked_about():
    table = trials().assign(rewarded=[1, None] * 4)
    with pytest.raises(AmbiguityError, match="empty in 4 trials"):
        upload(table)
    assert upload(table, empty_outcome="unrewarded").reward.tolist() == LABELS["rewarded"]
    assert np.isnan(upload(table, empty_outcome="unknown").reward).sum() == 4
