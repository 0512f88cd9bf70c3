"""A study: its paths, its bad files, its preparation, and its effects against pandas and SciPy."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dopascope import study
from dopascope.files import AmbiguityError
from dopascope.parameters import ParameterError
from dopascope.recordings import Recording, Setup
from dopascope.study import Analysis, Naming, Preparation, Recipe, layout
from dopascope.study.preparation import window_mean
from tests.support import studies
from tests.support.recordings import public

RECIPE, CLEANED = Recipe(**studies.KEYS), Preparation(control_fit="subtract")
BOTH = Analysis(response_start=0.25, response_end=0.75, against="trial_number,previous_interval")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mice")
    return folder, studies.write(folder)


@pytest.fixture(scope="module")
def mice(made):
    return study.read(made[0], RECIPE, CLEANED.replace(baseline_start=-1, baseline_end=0))


@pytest.mark.parametrize(
    ("recording", "events"),
    [
        ("{animal}/Day{day}/photometry.mat", "{animal}/Day{day}/eventlog.mat"),
        ("cohort 2/Day{day}/{animal}.csv", "cohort 2/Day{day}/{animal}_events.csv"),
        ("{animal}_day{day}_signal.csv", "{animal}_day{day}_ttl.csv"),
        ("traces/{animal}-session{day}.csv", "events/{animal}-session{day}.csv"),
        ("20240101/{animal}/2024-03-{day:02}/fp.csv", "20240101/{animal}/2024-03-{day:02}/log.csv"),
        ("sub-{animal}/sub-{animal}_ses-{day}_ophys.nwb", ""),
        ("{animal}/{day}/dff.csv", "{animal}/{day}/cues.csv"),
        ("{animal}_{day}.csv", "{animal}_{day}_events.csv"),
    ],
)
@given(st.sets(st.sampled_from(["M1", "M12", "F2", "HJ-FP-3", "rat7"]), min_size=2))
def test_animal_and_day_are_read_from_the_paths(recording, events, animals):
    pairs = {
        (recording.format(animal=a, day=d), events.format(animal=a, day=d)): (a, d)
        for a in animals
        for d in (1, 2, 11)
    }
    days = layout.guess({path for pair in pairs for path in pair if path}, Naming())
    found = {(d.file, d.events): (d.animal, layout.natural(d.day)[-2]) for d in days}
    assert found == pairs


@pytest.mark.parametrize(
    ("paths", "labels"),
    [
        (["m1-2024-01-05-102201.ppd", "m2-2024-01-06-110241.ppd"], "m1 2024-01-05, m2 2024-01-06"),
        (
            ["M1_2024-01-05_10-22-01.csv", "M2_2024-01-05_11-02-41.csv"],
            "M1 2024-01-05, M2 2024-01-05",
        ),
        (["120315/day1.csv", "120316/day1.csv"], "120315 day1, 120316 day1"),
        (["987654/1.csv", "987655/2.csv"], "987654 1, 987655 2"),
        (["M1_cue_day1.csv", "M2_cue_day1.csv"], "M1 day1, M2 day1"),
    ],
)
def test_clock_times_and_numbered_animals_are_not_days(paths, labels):
    assert ", ".join(f"{d.animal} {d.day}" for d in layout.guess(paths, Naming())) == labels


def test_a_phase_of_training_is_no_animal():
    paths = [f"{animal}/{phase}/day1.csv" for animal in "ab" for phase in ("acq", "ext")]
    days = layout.guess(paths, Naming())
    assert [day[:2] for day in days] == [(a, d) for a in "ab" for d in ("acq day1", "ext day1")]


def test_a_pattern_overrules_the_guess():
    days = layout.guess(["3-x9.csv", "4-x9.csv", "notes.txt"], Naming(pattern="{day}-{animal}"))
    assert [day[:2] for day in days] == [("x9", "3"), ("x9", "4")]


def test_effects_are_those_of_pandas_and_scipy(made, mice):
    result = study.analyse(mice, BOTH)
    table, truth = pd.DataFrame(result.trials), made[1]
    np.testing.assert_allclose(table["response"], truth["size"], rtol=0.03)
    for name, effect in result.effects.items():
        np.testing.assert_allclose(table[name], truth[name])
        r = [table[table.animal == a][["response", name]].corr().iloc[0, 1] for a in studies.DAYS]
        np.testing.assert_allclose(effect.r, r)
        assert (effect.test.t, effect.test.p) == pytest.approx(tuple(stats.ttest_1samp(r, 0)))
    assert mice.notes == ["A1 lacks days 3, 4, 5, 6, 7, 8, 9.", "B7 lacks day 2."]


def test_rules_and_days_narrow_the_correlation(mice):
    result = study.analyse(
        mice, BOTH.replace(include="Previous interval > 5, day!=day2", within_days=True)
    )
    table = pd.DataFrame(result.trials).query("previous_interval > 5 and day != 'Day2'")
    own = table[table.animal == "A1"][["day", "response", "trial_number"]].groupby("day")
    expected = own.transform(lambda values: values - values.mean()).corr().iloc[0, 1]
    assert result.effects["trial_number"].r[0] == pytest.approx(expected)


def test_each_animal_counts_once_in_a_grand_mean_whatever_its_brightness(mice):
    recording = mice.recording
    brighter = recording.signal * np.where(recording.subject == "A1", 100, 1)[:, None] + 7
    raw = replace(mice, preparation=Preparation())
    results = [
        study.analyse(replace(raw, recording=replace(recording, signal=s)))
        for s in (recording.signal, brighter)
    ]
    [(name, curves)] = results[0].means.items()
    np.testing.assert_allclose(curves.max(axis=1), 1)
    np.testing.assert_allclose(
        results[1].grand_mean(name), [curves.mean(0), stats.sem(curves)], atol=1e-9
    )


def test_preparation_is_off_until_asked(made, mice):
    plain = study.read(made[0], RECIPE)
    np.testing.assert_array_equal(plain.recording.signal, mice.raw.signal)
    assert plain.recording.signal.min() > 90
    trace = study.read(made[0], RECIPE, CLEANED.replace(z_score=True)).trace[1]
    assert abs(np.corrcoef(trace.after, trace.control)[0, 1]) < 0.02
    assert (trace.after.mean(), trace.after.std()) == pytest.approx((0, 1), abs=0.1)


def test_a_window_counts_each_bin_by_its_share():
    recording = Recording.of([0, 1, 2, 3], [[1, 2, 4, 8], [1, np.nan, np.nan, 8]])
    np.testing.assert_allclose(window_mean(recording, 0, 2, "response"), [2.25, np.nan])


def test_a_zip_gives_the_same_and_a_bad_file_loses_only_itself(made, mice, tmp_path):
    folder = shutil.copytree(made[0], tmp_path / "copy")
    (folder / "B10/Day2/trace.csv").write_bytes(b"\x00\xff")
    (folder / "movie.avi").touch()
    archive = shutil.make_archive(tmp_path / "all", "zip", tmp_path, "copy")
    for source in (archive, [("all.zip", (tmp_path / "all.zip").read_bytes())]):
        zipped = study.read(source, RECIPE, mice.preparation)
        assert list(zipped.failed) == ["copy/B10/Day2/trace.csv"]
        assert "movie.avi" in zipped.notes[-1]
        np.testing.assert_array_equal(zipped.recording.signal, mice.recording.signal[:-24])


def test_corrected_days_are_saved_and_an_unknown_order_is_asked_for(made, mice, tmp_path):
    days = [day._replace(day=name) for day, name in zip(mice.days, ("pre", "post"), strict=False)]
    study.save_days(days, tmp_path / "days.toml")
    assert study.load_days(tmp_path / "days.toml") == days
    with pytest.raises(AmbiguityError, match="session_order"):
        study.read(made[0], RECIPE, days=days)
    twice = [*days, days[0]._replace(file=mice.days[2].file, events=mice.days[2].events)]
    read = study.read(made[0], RECIPE.replace(session_order="file"), days=twice)
    assert read.recording.session[[0, -1]].tolist() == ["pre", "post"]
    assert "already" in read.failed[mice.days[2].file]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"against": "speed"}, "no column “speed”"),
        ({"against": "animal"}, "numbers or two labels"),
        ({"include": "trial>1000"}, "leaves no trial"),
        ({"include": "trial"}, "like latency<2"),
        ({"response_end": 9}, "run from -1 to 2 s"),
    ],
)
def test_a_mistake_is_named(mice, changes, cause):
    with pytest.raises(ParameterError, match=cause):
        study.analyse(mice, Analysis(**changes))


def test_a_dask_cluster_gives_the_same_result(made, mice):
    distributed = pytest.importorskip("distributed")

    def whole(executor=None):
        read = study.read(made[0], RECIPE, CLEANED, days=mice.days[3:], executor=executor)
        fitting = {"theories": ["shared"], "setup": Setup(time_step=0.5), "executor": executor}
        return study.analyse(read, BOTH, **fitting).to_dict()

    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        assert whole(client.get_executor()) == whole()


def test_a_subtracted_baseline_changes_no_fit(tmp_path):
    studies.write(tmp_path, trials=10)

    def scores(**baseline):
        read = study.read(tmp_path / "A2", Recipe(**studies.KEYS), Preparation(**baseline))
        return study.analyse(read, theories="none", setup=Setup(time_step=0.5)).fit.fits[0]

    subtracted = scores(baseline_start=-1, baseline_end=0)
    assert subtracted.baseline_r2 == pytest.approx(scores().baseline_r2, abs=1e-9)


def test_the_two_effects_of_jeong_and_colleagues():
    recipe = Recipe(event=5, after=7, reward_event=7, clock_offset=0, window_start=-2, window_end=2)
    read = study.read(
        public("random_rewards"), recipe, Preparation(baseline_start=-2, baseline_end=-0.5)
    )
    window = {"response_start": -0.5, "response_end": 1, "include": "previous_interval>3"}
    number, interval = study.analyse(read, BOTH.replace(**window)).effects.values()
    assert (len(read.days), read.notes) == (56, ["M7 lacks day 4.", "M8 lacks day 2."])
    assert number.r == pytest.approx(
        [0.113, 0.154, 0.359, 0.685, 0.065, 0.431, 0.29, 0.367], abs=0.01
    )
    assert interval.r == pytest.approx(
        [0.229, 0.205, 0.195, 0.115, 0.316, 0.005, 0.192, 0.197], abs=0.01
    )
