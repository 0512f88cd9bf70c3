import subprocess
import sys

import h5py
import numpy as np
import pynwb
import pytest
from numpy.testing import assert_allclose

from dopascope.parameters import ParameterError
from dopascope.recordings import AmbiguityError, ReadOptions, read
from tests.support.recordings import CLOCK, CUES, events, nwb, public, ramp, upload


def add_trace(file):
    data = (ramp(CLOCK) - 1) / 2
    file.add_acquisition(
        pynwb.TimeSeries(name="dff", data=data, unit="z", rate=100.0, conversion=2.0, offset=1.0)
    )


def add_trials(file):
    add_trace(file)
    file.add_trial_column("condition", "The cue")
    file.add_trial_column("reward_time", "When reward came")
    for cue, kind, delay in zip(CUES, "ABAB", [2, np.nan] * 2, strict=True):
        file.add_trial(start_time=cue, stop_time=cue + 5, condition=kind, reward_time=cue + delay)


def add_behavior(file):
    add_trace(file)
    cues = pynwb.TimeSeries(name="tone", data=np.ones(4), unit="n/a", timestamps=CUES)
    file.add_acquisition(pynwb.behavior.BehavioralEvents(time_series=cues))


def add_annotations(file):
    add_trace(file)
    file.add_acquisition(pynwb.misc.AnnotationSeries(name="log", data=["cue"] * 4, timestamps=CUES))


def add_intervals(file):
    add_trace(file)
    edges = np.column_stack([CUES, CUES + 1]).ravel()
    file.add_acquisition(pynwb.misc.IntervalSeries(name="tone", data=[1, -1] * 4, timestamps=edges))


def add_events_table(file):
    add_trace(file)
    table = pynwb.event.EventsTable(name="log", description="Events")
    for cue in CUES:
        table.add_row(timestamp=cue, annotation="cue")
    file.add_events_table(table)


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    return nwb(tmp_path_factory.mktemp("nwb"), add_trials)


def test_a_trials_table_gives_conditions_and_rewards(session):
    for recording in (read(session), upload(session.read_bytes(), max_bytes=10**7)):
        assert_allclose(recording.signal, ramp(CUES[:, None] + recording.time), atol=1e-12)
        assert (recording.subjects, recording.units) == (["F1"], "z")
        assert recording.condition.tolist() == list("ABAB")
        assert_allclose(recording.reward_time, [2, np.nan] * 2)


@pytest.mark.filterwarnings("ignore:.* is deprecated")
@pytest.mark.parametrize("fill", [add_behavior, add_annotations, add_intervals, add_events_table])
def test_other_containers_of_events(tmp_path, fill):
    recording = read(nwb(tmp_path, fill))
    assert_allclose(recording.signal, ramp(CUES[:, None] + recording.time), atol=1e-12)


def test_sorted_spikes_with_events_from_a_table(tmp_path):
    def add_units(file):
        file.add_unit(spike_times=[1.0, 2.0])
        file.add_unit(spike_times=CUES + 0.1)

    content = nwb(tmp_path, add_units).read_bytes()
    with pytest.raises(AmbiguityError, match="'units:0', 'units:1'"):
        upload(content, events())
    recording = upload(content, events(), signal="units:1")
    assert_allclose(recording.mean(), np.where(recording.time == 0.1, 20, 0))


def test_unobserved_and_invalid_time_is_missing(tmp_path):
    def add_unit(file):
        observed = [[cue - 0.025, cue + 3.025] for cue in CUES]
        spikes = (CUES[:, None] + np.arange(61) * 0.05).ravel()
        file.add_unit(spike_times=spikes, obs_intervals=observed)
        file.add_invalid_time_interval(start_time=CUES[1] + 1, stop_time=CUES[1] + 2)

    recording = upload(nwb(tmp_path, add_unit).read_bytes(), events())
    expected = np.tile(np.where((recording.time >= 0) & (recording.time <= 3), 20, np.nan), (4, 1))
    expected[1, (recording.time >= 1) & (recording.time <= 2)] = np.nan
    assert_allclose(recording.signal, expected)


def test_channels_have_their_own_scale_and_a_series_its_own_start(tmp_path):
    def add_channels(file):
        device = file.create_device("probe")
        group = file.create_electrode_group("shank", "", "VTA", device)
        for _ in range(2):
            file.add_electrode(group=group, location="VTA")
        series = pynwb.ecephys.ElectricalSeries(
            name="raw",
            data=np.column_stack([CLOCK, ramp(CLOCK + 2) / 6]),
            electrodes=file.create_electrode_table_region([0, 1], "both"),
            channel_conversion=[1.0, 3.0],
            conversion=2.0,
            starting_time=2.0,
            rate=100.0,
        )
        file.add_acquisition(series)

    recording = upload(nwb(tmp_path, add_channels).read_bytes(), events(), signal="raw:1")
    assert_allclose(recording.signal, ramp(CUES[:, None] + recording.time), atol=1e-12)


@pytest.mark.filterwarnings("ignore:.* is deprecated")
def test_an_event_series_keeps_its_values(tmp_path):
    def add_events(file):
        add_trace(file)
        series = [
            pynwb.TimeSeries(name=name, data=data, unit="n/a", timestamps=CUES + delay)
            for name, data, delay in [
                ("tone", [3, 12, 3, 12], 0),
                ("reward", [2.0, 8, 0, 4], 2),
                ("lick", np.ones(4), 2.3),
            ]
        ]
        file.add_acquisition(pynwb.behavior.BehavioralEvents(time_series=series))

    path = nwb(tmp_path, add_events)
    with pytest.raises(AmbiguityError, match="“tone/data” varies"):
        read(path)
    recording = read(path, options=ReadOptions(condition_column="tone/data"))
    assert recording.condition.tolist() == ["3", "12"] * 2
    assert recording.reward.tolist() == [2, 8, 0, 4]
    assert_allclose(recording.onset, CUES)
    assert recording.sessions[0].experience().cues == ("12", "3", "lick")


def test_reading_needs_no_pynwb_and_so_no_cache_folder(session):
    code = (
        f"import sys, dopascope.files as f; f.read({str(session)!r}); print('pynwb' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def link_out(root, other):
    root["analysis/more"] = h5py.ExternalLink(str(other), "/values")


def store_out(root, other):
    root.create_dataset("analysis/more", (8,), "u1", external=[(str(other), 0, 8)])


def view_out(root, other):
    layout = h5py.VirtualLayout((8,), "f8")
    layout[:] = h5py.VirtualSource(str(other), "values", (8,))
    root.create_virtual_dataset("analysis/more", layout)


def inflate(root, _):
    root.create_dataset("analysis/more", (10**10,), "f8", compression="gzip")


def repeat_text(root, _):
    texts = {"dtype": h5py.string_dtype(), "fillvalue": "a" * 10_000, "chunks": (64,)}
    root.create_dataset("analysis/more", (5000,), **texts)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (link_out, "refers to other files"),
        (store_out, "refers to other files"),
        (view_out, "refers to other files"),
        (inflate, "unpacks to at least 80,000"),
        (repeat_text, "over the limit of 10 MB"),
    ],
)
def test_an_upload_stays_within_itself(session, tmp_path, change, cause):
    with h5py.File(other := tmp_path / "other.h5", "w") as root:
        root["values"] = np.arange(8.0)
    (copy := tmp_path / "copy.nwb").write_bytes(session.read_bytes())
    with h5py.File(copy, "a") as root:
        change(root, other)
    with pytest.raises(ParameterError, match=cause):
        upload(copy.read_bytes(), max_bytes=10**7)


def test_damaged_files_say_so(session, tmp_path):
    with pytest.raises(ParameterError, match="not a readable HDF5 or NWB file"):
        upload(session.read_bytes()[:5000])
    h5py.File(plain := tmp_path / "plain.h5", "w").close()
    with pytest.raises(ParameterError, match="holds no numbers"):
        read(plain)


def test_the_public_session_shows_its_reward_response():
    path = public("sub-HJ-FP-F1_ses-Day1.nwb")
    with pytest.raises(AmbiguityError, match=r"'7' \(Background solenoid: 100 times\)"):
        read(path)
    recording = read(path, options=ReadOptions(event="7"))
    assert recording.trials == 100
    assert (recording.reward_time == 0).all()
    # The file labels its event times milliseconds, but they are seconds.
    assert any("fit it as seconds" in sentence for sentence in recording.understood)
    mean, before = recording.mean(), recording.time < 0
    assert 0.1 < recording.time[mean.argmax()] < 1
    assert mean.max() > mean[before].mean() + 10 * mean[before].std()

    with h5py.File(path) as root:
        log, dff = root["acquisition/eventlog"], root["processing/photometry/dff"]
        rewards = log["eventtime"][:][log["eventindex"][:] == 7]
        clock, values = dff["timestamps"][:], dff["data"][:]
    delays = np.round(clock - rewards[:, None], 9)
    literal = [np.nanmean(values[(delay >= 0.275) & (delay < 0.325)]) for delay in delays]
    assert_allclose(recording.signal[:, recording.time == 0.3].ravel(), literal, atol=1e-9)
