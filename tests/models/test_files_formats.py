"""MATLAB, NumPy, HDF5, pyPhotometry and workbooks, and the formats that are refused."""

import io
import json
import pickle
import struct

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from dopascope.files import AmbiguityError, Reading, Recipe, follow, holds_only_events, read
from dopascope.parameters import ParameterError
from tests.support.recordings import (
    CLOCK,
    CUES,
    LABELS,
    SIGNAL,
    TIME,
    answered,
    csv,
    doric,
    events,
    guppy,
    hdf5,
    matlab,
    matlab_73,
    npz,
    ramp,
    trace,
    trials,
    upload,
)

EXPECTED = ramp(CUES[:, None] + np.arange(-20, 101) * 0.05)
PULSES = ((CLOCK[:, None] >= CUES - 1e-6) & (CLOCK[:, None] < CUES + 0.5)).any(axis=1)
SAVERS = pytest.mark.parametrize("save", [matlab, matlab_73, npz, hdf5])


@SAVERS
@pytest.mark.parametrize("matrix", [SIGNAL, SIGNAL.T])
def test_a_matrix_is_lined_up_with_its_times_and_labels(save, matrix):
    assert_allclose(upload(save(t=TIME, dff=matrix)).signal, SIGNAL)
    recording = upload(save(t=TIME, dff=matrix, rewarded=np.array(LABELS["rewarded"])))
    assert_allclose(recording.time, TIME)
    assert_allclose(recording.signal, SIGNAL)
    assert recording.reward.tolist() == LABELS["rewarded"]


@SAVERS
def test_a_square_matrix_is_asked_about(save):
    content = save(t=TIME[:8], dff=SIGNAL[:, :8])
    with pytest.raises(AmbiguityError, match="square"):
        upload(content)
    assert_allclose(upload(content, orientation="rows").signal, SIGNAL[:, :8])
    assert_allclose(upload(content, orientation="columns").signal, SIGNAL[:, :8].T)


@SAVERS
@pytest.mark.parametrize("samples", [8, TIME.size])
def test_rows_stay_trials_with_their_labels_and_in_a_saved_recipe(save, samples):
    arrays = {"t": TIME[:samples], "dff": SIGNAL[:, :samples]}
    for labels in ({}, {"rewarded": np.array(LABELS["rewarded"])}):
        file, reading = ("a", save(**arrays, **labels)), Reading(Recipe(orientation="rows"))
        for recording in (follow(reading, file), read(file, None, reading.explicit_recipe())):
            assert_allclose(recording.signal, arrays["dff"])
            assert np.isfinite(recording.reward).all() == bool(labels)


@SAVERS
def test_an_array_of_three_dimensions_is_named_with_its_shape(save):
    cube = {"psth": np.stack([SIGNAL] * 3), "time": TIME}
    for others, options in [({}, {}), ({"dff": SIGNAL}, {}), ({}, {"signal": "psth"})]:
        with pytest.raises(ParameterError, match=r"“psth” of 3 × 8 × 16 values.*trials × time"):
            upload(save(**cube, **others), **options)
    assert_allclose(upload(save(**cube, dff=SIGNAL), sheet="dff").signal, SIGNAL)
    assert_allclose(upload(save(time=TIME, dff=SIGNAL, mask=np.ones((2, 2, 2)))).signal, SIGNAL)


@SAVERS
def test_a_vector_with_a_value_for_each_trial_needs_a_role(save):
    content = save(t=TIME, dff=SIGNAL, gotJuice=np.array(LABELS["rewarded"]))
    recording = answered(
        content, answers=[("outcome_column", "gotJuice"), ("unrewarded_code", "0")]
    )
    assert recording.reward.tolist() == LABELS["rewarded"]


@SAVERS
def test_a_session_of_vectors(save):
    recording = upload(save(time=CLOCK, dff=ramp(CLOCK), cue=CUES, reward=CUES[:2] + 2, fs=100))
    assert_allclose(recording.signal, EXPECTED, atol=1e-12)
    assert recording.reward.tolist() == [1, 1, 0, 0]


def test_matlab_structs_and_cells():
    each = zip(SIGNAL, LABELS["condition"], strict=True)
    fields = np.array(list(each), [("dff", object), ("condition", object)])
    cells = np.array(LABELS["condition"], object)
    for content, options in [
        (matlab(data={"t": TIME, "dff": SIGNAL, "condition": cells}), {}),
        (matlab(trials=fields), {"rate": 4, "zero": 1}),
    ]:
        recording = upload(content, **options)
        assert_allclose(recording.signal, SIGNAL)
        assert recording.condition.tolist() == LABELS["condition"]


def add_matlab_73(root, name, value):
    """As MATLAB does: transposed, text as numbers, and each cell as a reference."""
    if isinstance(value, list):
        cells = (add_matlab_73(root, f"#refs#/{name}{i}", each) for i, each in enumerate(value))
        kind, data = "cell", np.array([[cell.ref for cell in cells]], h5py.ref_dtype)
    elif np.asarray(value).dtype.kind == "U":
        kind, data = "char", np.array([[*map(ord, line)] for line in np.ravel(value)], "u2").T
    else:
        kind, data = "double", np.atleast_2d(value).T
    root[name] = data
    root[name].attrs["MATLAB_class"] = np.bytes_(kind)
    return root[name]


@pytest.mark.parametrize("text", [list, np.array], ids=["cellstr", "char matrix"])
def test_matlab_73_cells(text):
    with h5py.File(content := io.BytesIO(matlab_73(t=TIME)), "r+") as root:
        add_matlab_73(root, "dff", list(SIGNAL))
        add_matlab_73(root, "condition", text(LABELS["condition"]))
        add_matlab_73(root, "rewarded", LABELS["rewarded"])
    recording = upload(content.getvalue())
    assert_allclose(recording.signal, SIGNAL)
    assert recording.condition.tolist() == LABELS["condition"]
    assert recording.reward.tolist() == LABELS["rewarded"]


def test_a_matlab_table_is_refused_with_what_to_do():
    def element(kind, body):
        return struct.pack("<II", kind, len(body)) + body + bytes(-len(body) % 8)

    def opaque(name):
        names = b"".join(element(1, text) for text in (name, b"MCOS", b"table"))
        return element(14, element(6, struct.pack("<II", 17, 0)) + names + matlab(x=[7, 2])[128:])

    flags, size = element(6, struct.pack("<II", 2, 0)), element(5, struct.pack("<ii", 1, 1))
    fields = element(5, struct.pack("<i", 8)) + element(1, b"labels\0\0")
    in_a_struct = element(14, flags + size + element(1, b"s") + fields + opaque(b""))
    with h5py.File(v73 := io.BytesIO(matlab_73(t=TIME, dff=SIGNAL, T=[7, 2])), "r+") as root:
        root["T"].attrs.update(MATLAB_class=np.bytes_("table"), MATLAB_object_decode=3)
    plain = matlab(t=TIME, dff=SIGNAL)
    for content in (plain + opaque(b"T"), plain + in_a_struct, v73.getvalue()):
        with pytest.raises(ParameterError, match=r"MATLAB file .it holds a table.*writetable"):
            upload(content)


def test_a_bare_array():
    np.save(content := io.BytesIO(), SIGNAL)
    assert_allclose(upload(content.getvalue(), orientation="rows", rate=4, zero=1).signal, SIGNAL)


def test_doric_groups_have_their_own_clocks():
    slow = CLOCK[::2]
    content = hdf5(
        **{"Signals/AIN01/Time": CLOCK, "Signals/AIN01/Values": ramp(CLOCK)},
        **{"Signals/AIN02/Time": slow, "Signals/AIN02/Values": -slow},
        **{"Signals/DigitalIO/Time": CLOCK, "Signals/DigitalIO/DIO01": 1.0 * PULSES},
    )
    options = {"signal": "AIN01/Values", "control": "AIN02/Values"}
    with pytest.raises(AmbiguityError, match="Signals/DigitalIO"):
        upload(content, **options)
    recording = upload(content, events_sheet="DigitalIO", **options)
    assert_allclose(recording.signal, EXPECTED, atol=1e-12)
    assert_allclose(recording.sessions[0].control[:-1], -CLOCK[:-1])


@pytest.mark.parametrize(("version", "dark"), [("0.3", None), ("1.1.0", 40)])
def test_pyphotometry(version, dark):
    header = {"sampling_rate": 100, "volts_per_division": [0.005] * 2, "version": version}
    text = json.dumps(header | {"mode": "2EX_2EM_pulsed", "subject_ID": "F1"}).encode()
    lit = [2 * (np.arange(CLOCK.size) + (dark or 0)) + PULSES, np.full(CLOCK.size, 200)]
    words = [x for each in lit for x in ([each, 0 * each + 2 * dark] if dark else [each])]
    content = len(text).to_bytes(2, "little") + text + np.array(words, "<u2").T.tobytes()
    recording = upload(content, signal="analog 1")
    assert_allclose(recording.signal, EXPECTED + 3, atol=1e-9)
    assert (recording.subjects, recording.units) == (["F1"], "V")


def test_merged_group_headings():
    book = openpyxl.Workbook()
    groups = [None, "CS+", None, None, None, "CS-"]
    for row in [["Figure 1"], groups, ["Time (s)", *"abcd", *"abcd"]]:
        book.active.append(row)
    for row in np.column_stack([TIME, SIGNAL.T]).tolist():
        book.active.append(row)
    book.active.merge_cells("B2:E2")
    book.save(content := io.BytesIO())
    with pytest.raises(AmbiguityError, match="“upper heading” varies"):
        upload(content.getvalue())
    options = {"condition_column": "upper heading", "subject_column": "heading"}
    recording = upload(content.getvalue(), **options)
    assert recording.subjects == list("abcd")
    assert_allclose(recording.take(recording.condition == "CS-").signal, SIGNAL[4:])


class Trap:
    def __reduce__(self):
        return pytest.fail, ("A pickle was loaded",)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a", b"%PDF-1.7\n\xe2\xe3", "is a PDF"),
        ("a", b"PAR1\x15\x04", "Parquet"),
        ("a.tsq", b"\x0a\0\0\0", "TDT"),
        ("a.txt", b"Start Date: 01/02/25\nBox: 2\nMSN: pav\nA: 1.0\n", "MED-PC"),
        ("a.csv", pickle.dumps(Trap()), "is a pickle"),
        ("a.npz", npz(held=np.array([Trap()])), "allow_pickle"),
        ("a.bin", bytes(range(256)) * 9, "Export it as CSV"),
        ("a.mat", matlab(cube=np.ones((3, 3, 3))), "vectors or matrices"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_refused_at_once(name, content, cause):
    with pytest.raises(ParameterError, match=cause) as refusal:
        read((name, content))
    assert not isinstance(refusal.value, AmbiguityError)


def test_events_are_told_from_recordings():
    spikes = pd.DataFrame({"spike_time": CUES})
    for table in (trace(), trials(), guppy(), spikes, trials().melt(list(LABELS), var_name="t")):
        assert not holds_only_events(("a", csv(table).encode()))
    assert not holds_only_events(("a", doric().encode()))
    for table in (events(), events()[::-1], pd.DataFrame({"cue": np.arange(5, 900, 20)})):
        assert holds_only_events(("a", csv(table).encode()))
