"""One small made-up experiment, saved in each of the shapes that labs bring."""

import io
import os
from datetime import UTC, datetime
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from dopascope.recordings import AmbiguityError, ReadOptions, read

TIME = np.round(np.arange(-4, 12) * 0.25, 2)
SIGNAL = np.random.default_rng(0).normal(size=(8, TIME.size)).round(3)
LABELS = {
    "mouse": ["F1"] * 4 + ["M2"] * 4,
    "day": [1, 1, 2, 2] * 2,
    "trial": [1, 2] * 4,
    "condition": ["CS+", "CS-"] * 4,
    "rewarded": [1, 0] * 4,
    "outcome_time_s": [1.5] * 8,
}
CUES = np.array([5.0, 14.3, 22.1, 31.7])
LIST = pd.DataFrame({"cue": CUES})
CLOCK = np.arange(4000) / 100


def public(name):
    if "DOPASCOPE_TEST_RECORDINGS" not in os.environ:
        pytest.skip("needs the public data")
    return Path(os.environ["DOPASCOPE_TEST_RECORDINGS"], name)


def trials(signal=SIGNAL):
    return pd.DataFrame(LABELS | {f"{t:.3f}": signal[:, i] for i, t in enumerate(TIME)})


def guppy():
    frame = pd.DataFrame(SIGNAL.T, columns=100.5 + 30 * np.arange(len(SIGNAL)))
    return frame.assign(timestamps=TIME, mean=SIGNAL.mean(axis=0), err=SIGNAL.std(axis=0))


def ramp(time):
    """A trace whose mean over any centred bin is its value at the centre."""
    return 0.5 * time - 3


def trace():
    return pd.DataFrame({"Time": CLOCK, "Delta F/F": ramp(CLOCK)})


def events():
    onsets = [*CUES, CUES[0] + 2, CUES[2] + 2.5]
    frame = pd.DataFrame({"Event": ["cue"] * 4 + ["reward"] * 2, "Onset": onsets})
    return frame.assign(Offset=frame["Onset"] + 0.5).sort_values("Onset")


def doric():
    pulse = ((CLOCK[:, None] >= CUES - 1e-6) & (CLOCK[:, None] < CUES + 0.5)).any(axis=1)
    rows = (
        f"{t},{ramp(t):.3f},{t % 1:.2f},{high:d},\n"
        for t, high in zip(CLOCK, pulse.tolist(), strict=True)
    )
    header = "---,Analog In. | Ch.1,Analog In. | Ch.1,Digital I/O | Ch.1,\n"
    return header + "Time(s),AIn-1 - Dem (AOut-1),AIn-1 - Dem (AOut-2),DI/O-1,\n" + "".join(rows)


def csv(frame, **how):
    return frame.to_csv(**{"index": False, **how})


def xlsx(**sheets):
    with pd.ExcelWriter(content := io.BytesIO()) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return content.getvalue()


def matlab(**arrays):
    savemat(content := io.BytesIO(), arrays)
    return content.getvalue()


def npz(**arrays):
    np.savez(content := io.BytesIO(), **arrays)
    return content.getvalue()


def hdf5(userblock_size=0, **arrays):
    with h5py.File(content := io.BytesIO(), "w", userblock_size=userblock_size) as root:
        root.update(arrays)
    return content.getvalue()


def matlab_73(**arrays):
    content = hdf5(512, **{name: np.atleast_2d(values).T for name, values in arrays.items()})
    return b"MATLAB 7.3 MAT-file".ljust(512) + content[512:]


def nwb(folder, fill):
    """The path of an NWB file that `fill` has added to."""
    import pynwb

    file = pynwb.NWBFile("A test", "test", datetime(2024, 1, 1, tzinfo=UTC))
    file.subject = pynwb.file.Subject(subject_id="F1")
    fill(file)
    with pynwb.NWBHDF5IO(path := folder / "session.nwb", "w") as writer:
        writer.write(file)
    return path


def upload(content, events=None, max_bytes=None, **options):
    """Read text, bytes or a frame as the page would."""

    def as_file(name, held):
        held = csv(held) if isinstance(held, pd.DataFrame) else held
        return name, held.encode() if isinstance(held, str) else held

    second = None if events is None else as_file("events", events)
    return read(as_file("data", content), second, ReadOptions(**options), max_bytes=max_bytes)


def answered(*files, answers, **options):
    """Each answer must be one that a question offers, or a number that it asks for."""
    for key, value in answers:
        with pytest.raises(AmbiguityError) as asked:
            upload(*files, **options)
        offered = [answer[:2] for answer in asked.value.answers]
        assert (key, value) in offered or (asked.value.key == key and float(value) >= 0)
        options[key] = value
    return upload(*files, **options)


def during(starts, seconds):
    since = CLOCK[:, None] - np.ravel(starts) + 1e-6
    return ((since >= 0) & (since < seconds)).any(axis=1)


def as_csv(recording, subject="M1", without=()):
    labels = {
        "mouse": subject,
        "trial": recording.trial.astype(int),
        "condition": recording.condition,
        "rewarded": recording.reward.astype(int),
        "outcome_time_s": recording.reward_time,
    }
    signal = pd.DataFrame(recording.signal.round(4), columns=[f"{t:.3f}" for t in recording.time])
    table = pd.concat([pd.DataFrame(labels).drop(columns=list(without)), signal], axis=1)
    return table.to_csv(index=False).encode()
