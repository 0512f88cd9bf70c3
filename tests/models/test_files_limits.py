"""Files that are too large, or broken, get a message and cost little."""

import contextlib
import io
import tracemalloc
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dopascope.parameters import ParameterError
from tests.support.recordings import csv, doric, events, guppy, trace, trials, upload, xlsx

LIMIT = 10**6


def padded_workbook():
    content = io.BytesIO(xlsx(data=trials()))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(20 * LIMIT))
    return content.getvalue()


def far_cell():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    "make",
    [lambda: b"1,2\n" * LIMIT, padded_workbook, far_cell, lambda: "1," * 900 + "\n1" * 200_000],
    ids=["large", "packed", "far cell", "one long row"],
)
def test_too_large_is_refused_before_it_is_unpacked(make):
    content = make()
    upload(trials())  # Loads the libraries.
    tracemalloc.start()
    try:
        with pytest.raises(ParameterError, match="over the limit of 1 MB"):
            upload(content, max_bytes=LIMIT)
        assert tracemalloc.get_traced_memory()[1] < 10 * LIMIT
    finally:
        tracemalloc.stop()


def test_cutting_cannot_outgrow_the_limit():
    with pytest.raises(ParameterError, match=r"bin_width: .* over the limit"):
        upload(trace(), events(), max_bytes=LIMIT, bin_width=1e-4, window_end=3600)


SAMPLES = [csv(trials()), csv(guppy(), index=True), csv(trace()[:30]), doric()[:600], csv(events())]
SCRAPS = ["", ",", ";", "\n", '"', "-", "nan", "1e999", "mean", "time", "spike", "\t", "0", "é"]
ANSWERS = [
    {},
    {"shape": "spikes"},
    {"shape": "trace"},
    {"orientation": "columns"},
    {"rate": 4, "zero": 1},
]


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(0, 4))):
        start = draw(st.integers(0, len(text)))
        length = draw(st.sampled_from([0, 1, 5, 40, 5000]))
        text = text[:start] + draw(st.sampled_from(SCRAPS)) + text[start + length :]
    return text


@settings(max_examples=200)
@given(damaged(), st.none() | damaged(), st.sampled_from(ANSWERS))
def test_damage_gives_a_recording_or_a_message(content, times, options):
    with contextlib.suppress(ParameterError):
        recording = upload(content, times, LIMIT, **options)
        assert recording.trials >= 1
        assert recording.time.size >= 2
